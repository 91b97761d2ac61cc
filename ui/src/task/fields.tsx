// A task's typed fields, each saved against the value that typing started from.
import { t } from "i18next";
import type { ReactNode } from "react";
import type { TaskChange, TaskPanel } from "../backend";
import { EditableText } from "../components/EditableText";
import { fromLines, toLines } from "../components/lines";
import { formatMinutes } from "../i18n/time";
import { keyOf } from "../state/drafts";
import type { Plan } from "../workflow/plan";

export interface TaskProps {
  plan: Plan;
  task: TaskPanel;
}

interface Look {
  placeholder?: string;
  rendered?: ReactNode;
  className?: string;
}

/** For each field, the part of a change that takes its text. */
const CHANGED_AS = {
  name: "name",
  description: "description",
  type: "type",
  key: "key",
  order: "order_text",
  estimated_minutes: "estimate_text",
} as const satisfies Partial<Record<keyof TaskPanel, keyof TaskChange>>;

type TypedField = keyof typeof CHANGED_AS;

export const typed = (field: TypedField, text: string): TaskChange => ({
  [CHANGED_AS[field]]: text,
});

function textOf(task: TaskPanel, field: TypedField): string {
  const value = task[field] ?? "";
  return field === "estimated_minutes" && value !== ""
    ? formatMinutes(Number(value))
    : String(value);
}

function editing({ plan, task }: TaskProps, field: string) {
  return {
    draftKey: keyOf(plan.ref, task.id, field),
    isReadOnly: plan.isArchived,
    send: (change: TaskChange, base: TaskChange) =>
      plan.save({ kind: "change", tasks: [task.id], change, base }, { quietly: true }),
  };
}

export function TextField({
  field,
  plan,
  task,
  ...look
}: TaskProps & Look & { field: TypedField }) {
  const { send, ...props } = editing({ plan, task }, field);
  return (
    <EditableText
      {...props}
      {...look}
      label={t(`field.${field}`)}
      value={textOf(task, field)}
      asText={String}
      isMultiline={field === "description"}
      save={(value, base) => send(typed(field, value), typed(field, base))}
    />
  );
}

export function ListField({
  field,
  plan,
  task,
  ...look
}: TaskProps & Look & { field: "files" | "acceptance" }) {
  const { send, ...props } = editing({ plan, task }, field);
  return (
    <EditableText
      {...props}
      {...look}
      label={t(`field.${field}`)}
      value={task[field] ?? []}
      asText={toLines}
      isMultiline
      save={(text, base) => send({ [field]: fromLines(text) }, { [field]: base })}
    />
  );
}
