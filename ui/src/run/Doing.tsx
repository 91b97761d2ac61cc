// What a task's agent is doing now, for its row in the run and its card on the board.
import { t } from "i18next";
import {
  CircleAlert,
  CircleCheck,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleX,
  Eye,
  GitMerge,
  Hand,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import { createContext, type ReactNode, useContext, useMemo } from "react";
import type { RunTask, Stage, WorkflowRef } from "../backend";
import { lastPartOf } from "../components/paths";
import { visible } from "../evidence/visible";
import { formatMinutes, useMinutesSince } from "../i18n/time";
import { useRun } from "./queries";
import "./parts.css";

const QUIET_MINUTES = 2;
const COMMIT_DIGITS = 8;
/** More than a row shows. */
const SUBJECT_CHARACTERS = 200;

const ICONS: Record<Stage | "asking", LucideIcon> = {
  preparing: LoaderCircle,
  working: CircleDot,
  asking: Hand,
  queued: GitMerge,
  checking: GitMerge,
  blocked: CircleQuestionMark,
  review: Eye,
  failed: CircleAlert,
  interrupted: CirclePause,
  landed: CircleCheck,
  dropped: CircleX,
};

export function StageIcon({ task }: { task: RunTask }) {
  const stage = task.permission ? "asking" : task.stage;
  const Icon = ICONS[stage];
  const className = stage === "preparing" ? "stage-icon spinning" : "stage-icon";
  return <Icon size={14} className={className} data-stage={stage} />;
}

export const isActive = ({ stage }: RunTask) =>
  stage === "preparing" || stage === "working" || stage === "queued" || stage === "checking";

export const hasAgent = ({ stage }: RunTask) => stage === "preparing" || stage === "working";

export function doingOf({ stage, act, permission, commit }: RunTask): string {
  if (permission) return t("permission.waits");
  if (stage === "landed") return commit?.slice(0, COMMIT_DIGITS) ?? t("run.unchanged");
  if (stage !== "working" || !act) return t(`run.stage.${stage}`);
  if (act.kind === "report") return t("act.report");
  const isPath = act.kind === "read" || act.kind === "edit";
  const subject = isPath ? lastPartOf(act.subject) : act.subject.slice(0, SUBJECT_CHARACTERS);
  return `${t(`act.${act.kind}`)} ${visible(subject)}`;
}

/** Nothing while the agent shows signs of life, or waits for the person. */
export function Quiet({ task }: { task: RunTask }) {
  const minutes = useMinutesSince(task.active_at);
  if (task.stage !== "working" || task.permission || minutes < QUIET_MINUTES) return null;
  return <span className="run-quiet">{t("run.quiet", { time: formatMinutes(minutes) })}</span>;
}

const ActiveTasks = createContext<ReadonlyMap<string, RunTask>>(new Map());

export function ActiveTasksOf(props: { workflow: WorkflowRef; children: ReactNode }) {
  const run = useRun(props.workflow).data;
  const tasks = run?.phase === "running" ? run.tasks : undefined;
  const value = useMemo(
    () => new Map(tasks?.filter(isActive).map((task) => [task.task_id, task])),
    [tasks],
  );
  return <ActiveTasks value={value}>{props.children}</ActiveTasks>;
}

export const useActiveTask = (id: string) => useContext(ActiveTasks).get(id);
