import type { Document, Revision, WorkflowRef } from "../backend";
import { Drafts, keyOf } from "../state/drafts";
import type { Picked } from "./kinds";

export const drafts = new Drafts<{ document: Document; base: Revision | null; error?: string }>(
  "context-drafts",
  ({ document, base }) => ({ document, base }),
);

export const draftKey = (workflow: WorkflowRef, { kind, name }: Picked) =>
  keyOf(workflow, kind, name ?? "");
