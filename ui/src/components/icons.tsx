import { t } from "i18next";
import {
  ArrowDown,
  ArrowUp,
  ChevronsUp,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleX,
  Equal,
  Eye,
  type LucideIcon,
} from "lucide-react";
import type { Column, Priority, Progress, Status } from "../backend";
import "./icons.css";

/** A status, with pending told apart into waiting and ready. */
export type State = Exclude<Status, "pending"> | "waiting" | "ready";

export function stateOf({ status, column }: { status: Status; column: Column }): State {
  if (status !== "pending") return status;
  return column === "ready" ? "ready" : "waiting";
}

const STATE_ICONS: Record<State, LucideIcon> = {
  waiting: CircleDashed,
  ready: Circle,
  in_progress: CircleDot,
  blocked: CircleQuestionMark,
  review: Eye,
  completed: CircleCheck,
  cancelled: CircleX,
  deferred: CirclePause,
};

const PRIORITY_ICONS: Record<Priority, LucideIcon> = {
  critical: ChevronsUp,
  high: ArrowUp,
  medium: Equal,
  low: ArrowDown,
};

/** `labelled` is for an icon that has no words beside it. */
export function StateIcon({ state, labelled }: { state: State; labelled?: boolean }) {
  const Icon = STATE_ICONS[state];
  const label = labelled ? { role: "img", "aria-label": t(`state.${state}`) } : {};
  return <Icon size={14} className="state-icon" data-state={state} {...label} />;
}

export function PriorityIcon({ priority }: { priority: Priority }) {
  const Icon = PRIORITY_ICONS[priority];
  const label = t("priority.label", { priority: t(`priority.${priority}`) });
  return (
    <span
      className="priority-icon"
      data-priority={priority}
      role="img"
      aria-label={label}
      title={label}
    >
      <Icon size={14} strokeWidth={2.25} />
    </span>
  );
}

export function ProgressRing({ progress: { done, total } }: { progress: Progress }) {
  return (
    <svg className="progress-ring" width={14} height={14} viewBox="0 0 24 24" aria-hidden="true">
      <circle cx={12} cy={12} r={10} />
      {done > 0 && (
        <circle cx={12} cy={12} r={10} pathLength={total} strokeDasharray={`${done} ${total}`} />
      )}
    </svg>
  );
}

export function Fraction({ progress: { done, total } }: { progress: Progress }) {
  return (
    <span className="count" title={t("board.progress", { done, total })}>{`${done}/${total}`}</span>
  );
}
