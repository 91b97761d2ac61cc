// Comments on a task's lines that have not been sent yet.
import type { LineComment, WorkflowRef } from "../backend";
import { Drafts, keyOf } from "../state/drafts";

export const lineDrafts = new Drafts<LineComment>("line-drafts", (comment) => comment);

export const commentsKey = (workflow: WorkflowRef, task: string) => keyOf(workflow, task, "lines");

/** With the line's text, so that a comment never passes to another line of the same number. */
export function placeOf({ path, line, removed, quote }: Omit<LineComment, "text">): string {
  return JSON.stringify([path, line, Boolean(removed), quote]);
}

export const isWritten = ({ text }: LineComment) => text.trim() !== "";

export const inFileOrder = (a: LineComment, b: LineComment) =>
  a.path.localeCompare(b.path) || a.line - b.line;
