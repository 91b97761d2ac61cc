// Puts what a change did into a sentence.
import { t } from "i18next";
import type { ChangeSummary, FieldEdit, Subject } from "../backend";
import { isField } from "./explain";
import { formatMinutes } from "./time";

export const STATUSES = [
  "pending",
  "in_progress",
  "blocked",
  "review",
  "completed",
  "deferred",
  "cancelled",
] as const;
export const PRIORITIES = ["critical", "high", "medium", "low"] as const;
const NAME_CHARACTERS = 48;
/** Stands where a subject goes, so that no name is ever read as part of the sentence. */
const SLOT = "\u0001";

export function nameOf({ task, name }: Subject): string {
  const characters = [...name];
  const short =
    characters.length > NAME_CHARACTERS
      ? `${characters.slice(0, NAME_CHARACTERS).join("")}…`
      : name;
  return short || task || t("entry.something");
}

/** The one field that a change edited, if it edited no other. */
function onlyEdit({ edits }: ChangeSummary) {
  return edits.length === 1 ? edits[0] : undefined;
}

/** Blank if the change took an assignee off, and nothing if it was no assignment. */
function assigneeOf(summary: ChangeSummary) {
  const edit = onlyEdit(summary);
  return summary.kind === "edited" && edit?.field === "assignee" ? edit.after : undefined;
}

/** Those that say more than the sentence does. */
export function editsToShow(summary: ChangeSummary) {
  return assigneeOf(summary) === undefined
    ? summary.edits
    : summary.edits.filter(({ before }) => before);
}

function wordingOf(summary: ChangeSummary) {
  const person = assigneeOf(summary);
  if (person !== undefined) return person ? "assigned" : "unassigned";
  if (summary.kind === "met_conflict" && summary.count > 1) return "metConflicts";
  return summary.kind === "took_version" && summary.other ? "tookAsTask" : summary.kind;
}

/** The sentence without its actor, as words with the subjects in between. */
export function partsOf(summary: ChangeSummary): (string | Subject)[] {
  const { kind, subject, count, other } = summary;
  const [first, person] = [`${SLOT}subject${SLOT}`, assigneeOf(summary)];
  const several =
    person === undefined
      ? t("entry.several", { first, more: count - 1 })
      : t("entry.tasks", { number: count });
  const replace = {
    subject: count > 1 ? several : first,
    first,
    number: count,
    other: `${SLOT}other${SLOT}`,
    person: `${SLOT}person${SLOT}`,
    setting: isField(subject.name) ? t(`field.${subject.name}`) : t("entry.something"),
  };
  const goesOn = other && (kind === "completed" || kind === "submitted");
  // An import counts its tasks, where every other kind counts its subjects.
  const sentence =
    kind === "imported" && count > 0
      ? t("entry.importedTasks", { count, subject: first })
      : t(`entry.${wordingOf(summary)}`, { replace }) +
        (goesOn ? t("entry.andClaimed", { replace }) : "");
  const slots: Partial<Record<string, Subject | string | null>> = { subject, other, person };
  return sentence.split(SLOT).map((part, at) => (at % 2 && slots[part]) || part);
}

export function sentenceOf(summary: ChangeSummary): string {
  const words = (part: string | Subject) =>
    typeof part === "string" ? part : t("entry.quoted", { name: nameOf(part) });
  const edit = onlyEdit(summary);
  const told = partsOf(summary).map(words).join("").trim();
  const sentence =
    edit && ["status", "priority", "group"].includes(edit.field)
      ? t("entry.withValue", { told, value: shownValue(edit, edit.after) })
      : told;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

export function shownValue({ field }: Pick<FieldEdit, "field">, value: string): string {
  const status = STATUSES.find((word) => field === "status" && word === value);
  const priority = PRIORITIES.find((word) => field === "priority" && word === (value || "medium"));
  if (status) return t(`status.${status}`);
  if (priority) return t(`priority.${priority}`);
  if (field === "needs_review") return t(value ? "app.yes" : "app.no");
  if (field === "assignee" && value === "") return t("people.anyone");
  if (value === "") return t("app.none");
  return field === "estimated_minutes" ? formatMinutes(Number(value)) : value;
}
