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

const TEXTS = {
  name: { label: "name", read: (task) => task.name },
  description: { label: "description", read: (task) => task.description },
  type: { label: "type", read: (task) => task.kind ?? "" },
  key: { label: "key", read: (task) => task.key ?? "" },
  order: { label: "order", read: (task) => String(task.order ?? "") },
  estimate: {
    label: "estimated_minutes",
    read: (task) => (task.estimated_minutes === null ? "" : formatMinutes(task.estimated_minutes)),
  },
} as const satisfies Record<string, { label: string; read: (task: TaskPanel) => string }>;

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
}: TaskProps & Look & { field: keyof typeof TEXTS }) {
  const { send, ...props } = editing({ plan, task }, field);
  return (
    <EditableText
      {...props}
      {...look}
      label={t(`field.${TEXTS[field].label}`)}
      value={TEXTS[field].read(task)}
      asText={String}
      isMultiline={field === "description"}
      save={(value, base) => send({ field, value }, { field, value: base })}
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
      value={task[field]}
      asText={toLines}
      isMultiline
      save={(text, base) => send({ field, value: fromLines(text) }, { field, value: base })}
    />
  );
}
