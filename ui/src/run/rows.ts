// The rows of a run: what it has begun, and what is still to come.
import type { Card, HeldTask, Run, RunTask, Stage } from "../backend";

const SECTIONS = ["you", "agents", "queue", "waiting", "landed", "dropped"] as const;
export type Section = (typeof SECTIONS)[number];

const SECTION_OF: Record<Stage, Section> = {
  preparing: "agents",
  working: "agents",
  queued: "queue",
  checking: "queue",
  blocked: "you",
  review: "you",
  failed: "you",
  interrupted: "waiting",
  landed: "landed",
  dropped: "dropped",
};

export type Row = { id: string; name: string } & (
  | { kind: "begun"; task: RunTask }
  | { kind: "held"; held: HeldTask }
  | { kind: "coming"; card: Card }
);

function inOrder(section: Section, tasks: RunTask[]): RunTask[] {
  if (section === "landed") return tasks.toSorted((a, b) => b.since - a.since);
  if (section !== "queue") return tasks;
  const turn = ({ stage, since }: RunTask) => (stage === "checking" ? 0 : since);
  return tasks.toSorted((a, b) => turn(a) - turn(b));
}

/** Only the sections that have rows. */
export function sectionsOf(run: Run, cards: Card[]): { section: Section; rows: Row[] }[] {
  const known = new Set([...run.tasks, ...run.held].map(({ task_id }) => task_id));
  const coming = cards
    .filter(({ id, status }) => status === "pending" && !known.has(id) && run.phase !== "merged")
    .sort((a, b) => Number(b.column === "ready") - Number(a.column === "ready"));
  const notBegun: Row[] = [
    ...run.held.map((held): Row => ({ kind: "held", id: held.task_id, name: held.name, held })),
    ...coming.map((card): Row => ({ kind: "coming", id: card.id, name: card.name, card })),
  ];
  const held = new Set(run.held.map(({ task_id }) => task_id));
  return SECTIONS.map((section) => {
    const tasks = run.tasks.filter(
      ({ stage, task_id }) => SECTION_OF[stage] === section && !held.has(task_id),
    );
    const begun = inOrder(section, tasks).map(
      (task): Row => ({ kind: "begun", id: task.task_id, name: task.name, task }),
    );
    return { section, rows: section === "waiting" ? [...begun, ...notBegun] : begun };
  }).filter(({ rows }) => rows.length > 0);
}
