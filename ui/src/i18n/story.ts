// Puts what a change did into a sentence.
import { t } from "i18next";
import type { FieldEdit, Story, Subject } from "../backend";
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
  return short || task || t("deed.something");
}

/** The one field that a change edited, if it edited no other. */
function onlyEdit({ edits }: Story) {
  return edits.length === 1 ? edits[0] : undefined;
}

/** Blank if the change took an assignee off, and nothing if it was no assignment. */
function assigneeOf(story: Story) {
  const edit = onlyEdit(story);
  return story.deed === "edited" && edit?.field === "assignee" ? edit.after : undefined;
}

/** Those that say more than the sentence does. */
export function editsToShow(story: Story) {
  return assigneeOf(story) === undefined ? story.edits : story.edits.filter(({ before }) => before);
}

function wordingOf(story: Story) {
  const person = assigneeOf(story);
  if (person !== undefined) return person ? "assigned" : "unassigned";
  if (story.deed === "met_conflict" && story.count > 1) return "metConflicts";
  return story.deed === "took_version" && story.other ? "tookAsTask" : story.deed;
}

/** The sentence without its doer, as words with the subjects in between. */
export function partsOf(story: Story): (string | Subject)[] {
  const { deed, subject, count, other } = story;
  const [first, person] = [`${SLOT}subject${SLOT}`, assigneeOf(story)];
  const several =
    person === undefined
      ? t("deed.several", { first, more: count - 1 })
      : t("deed.tasks", { number: count });
  const replace = {
    subject: count > 1 ? several : first,
    first,
    number: count,
    other: `${SLOT}other${SLOT}`,
    person: `${SLOT}person${SLOT}`,
    setting: isField(subject.name) ? t(`field.${subject.name}`) : t("deed.something"),
  };
  const goesOn = other && (deed === "completed" || deed === "submitted");
  // An import counts its tasks, where every other deed counts its subjects.
  const sentence =
    deed === "imported" && count > 0
      ? t("deed.importedTasks", { count, subject: first })
      : t(`deed.${wordingOf(story)}`, { replace }) +
        (goesOn ? t("deed.andClaimed", { replace }) : "");
  const slots: Partial<Record<string, Subject | string | null>> = { subject, other, person };
  return sentence.split(SLOT).map((part, at) => (at % 2 && slots[part]) || part);
}

export function sentenceOf(story: Story): string {
  const words = (part: string | Subject) =>
    typeof part === "string" ? part : t("deed.quoted", { name: nameOf(part) });
  const edit = onlyEdit(story);
  const told = partsOf(story).map(words).join("").trim();
  const sentence =
    edit && ["status", "priority", "group"].includes(edit.field)
      ? t("deed.withValue", { told, value: shownValue(edit, edit.after) })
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
