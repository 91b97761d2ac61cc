import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Neighbour, TaskOutput, TaskPanel, WorkflowRef } from "../backend";
import { Holder } from "../components/Holder";
import { PriorityIcon, StateIcon, stateOf } from "../components/icons";
import { formatDate, formatMinutes } from "../i18n/time";
import { Notes } from "./Notes";
import { Reply } from "./Reply";
import { RichText, Section } from "./sections";

interface Props {
  workflow: WorkflowRef;
  task: TaskPanel;
  select: (task: string) => void;
}

export function TaskDetails({ workflow, task, select }: Props) {
  const { t } = useTranslation();
  const links = (title: string, tasks: Neighbour[]) =>
    tasks.length > 0 && (
      <Section title={title}>
        {tasks.map(({ id, name, ...standing }) => (
          <button
            key={id}
            type="button"
            className="task-link"
            title={name}
            onClick={() => select(id)}
          >
            <StateIcon state={stateOf(standing)} labelled />
            <span className="one-line fill">{name}</span>
            <span className="count">{id}</span>
          </button>
        ))}
      </Section>
    );
  return (
    <div className="task-details">
      <h2>{task.name}</h2>
      <Facts task={task} />
      <Reply workflow={workflow} task={task} />
      <Prose title={t("task.description")} text={task.description} />
      <Items title={t("task.acceptance")} items={task.acceptance} />
      {task.output && <Output output={task.output} />}
      <Notes notes={task.notes} />
      {links(t("task.parent"), task.parent ? [task.parent] : [])}
      {links(t("task.subtasks"), task.subtasks)}
      {links(t("task.waitsFor"), task.waits_for)}
      {links(t("task.frees"), task.frees)}
      <Items title={t("task.files")} items={task.files} arePaths />
    </div>
  );
}

function Facts({ task }: { task: TaskPanel }) {
  const { t } = useTranslation();
  const state = stateOf(task);
  const inherited = task.inherited_priority;
  const date = (time: number | null) => time !== null && formatDate(time);
  const fact = (label: string, value: ReactNode) =>
    value && (
      <>
        <dt>{label}</dt>
        <dd>{value}</dd>
      </>
    );
  return (
    <dl className="task-facts">
      {fact(
        t("task.status"),
        <>
          <StateIcon state={state} />
          {t(`state.${state}`)}
        </>,
      )}
      {fact(
        t(task.status === "completed" ? "task.finisher" : "task.holder"),
        task.claim && task.status !== "cancelled" && (
          <>
            <Holder claim={task.claim} showsAge={task.column !== "done"} />
            {task.claim.lapsed && <span className="task-aside">{t("claim.handedOn")}</span>}
          </>
        ),
      )}
      {fact(t("task.review"), task.needs_review && task.column !== "done" && t("task.needsReview"))}
      {fact(
        t("task.priority"),
        <>
          <PriorityIcon priority={task.priority} />
          {t(`priority.${task.priority}`)}
          {inherited && (
            <span className="task-aside">
              {t("task.inherited", { priority: t(`priority.${inherited}`) })}
            </span>
          )}
        </>,
      )}
      {fact(t("task.group"), task.group_name)}
      {fact(t("task.type"), task.kind)}
      {fact(
        t("task.estimate"),
        task.estimated_minutes !== null && formatMinutes(task.estimated_minutes),
      )}
      {fact(t("task.created"), date(task.created_at))}
      {fact(t("task.started"), date(task.started_at))}
      {fact(t("task.finished"), date(task.finished_at))}
    </dl>
  );
}

function Output({ output }: { output: TaskOutput }) {
  const { t } = useTranslation();
  const repeatsNotes = output.notes.includes(output.summary);
  return (
    <>
      <Prose
        title={t("task.output")}
        text={repeatsNotes ? output.notes : `${output.summary}\n\n${output.notes}`}
      />
      <Items title={t("task.decisions")} items={output.key_decisions} />
      <Items title={t("task.createdFiles")} items={output.created_files} arePaths />
      <Items title={t("task.modifiedFiles")} items={output.modified_files} arePaths />
    </>
  );
}

function Prose({ title, text }: { title: string; text: string }) {
  if (!text.trim()) return null;
  return (
    <Section title={title}>
      <RichText text={text} />
    </Section>
  );
}

function Items({ title, items, arePaths }: { title: string; items: string[]; arePaths?: boolean }) {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul className={arePaths ? "task-paths" : "task-items"}>
        {[...new Set(items)].map((item) => (
          <li key={item}>{arePaths ? <code>{item}</code> : <RichText text={item} />}</li>
        ))}
      </ul>
    </Section>
  );
}
