import { t } from "i18next";
import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { RunTask } from "../backend";
import { headingOf } from "../commands/keys";
import { useIdleArrows } from "../commands/useIdleArrows";
import { ShowMore } from "../components/Button";
import { StateIcon, stateOf } from "../components/icons";
import { useAge } from "../i18n/time";
import { doingOf, isActive, Quiet, StageIcon } from "./Doing";
import type { Row, Section } from "./rows";
import { formatCost, formatTokens, listOf } from "./wording";

/** A large plan has thousands that wait or have landed. */
const FIRST_SHOWN: Partial<Record<Section, number>> = { waiting: 5, landed: 20 };
const SHOWN_PER_STEP = 100;

interface Props {
  sections: { section: Section; rows: Row[] }[];
  chosen: string | undefined;
  choose: (task: string) => void;
}

export function RunList({ sections, chosen, choose }: Props) {
  const list = useRef<HTMLElement>(null);
  const [limits, setLimits] = useState(FIRST_SHOWN);
  useIdleArrows(() => list.current?.querySelector<HTMLElement>("[aria-current]")?.focus());
  const followArrow = (event: KeyboardEvent) => {
    const heading = headingOf(event);
    if (heading !== "up" && heading !== "down") return;
    event.preventDefault();
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>(".run-row")];
    const at = rows.findIndex((row) => row.dataset.task === chosen);
    const next = rows[heading === "down" ? at + 1 : at - 1];
    next?.focus();
    next?.click();
  };

  // One flat list, so that a row that moves to another section keeps the focus.
  return (
    <nav ref={list} className="run-list" aria-label={t("run.tasks")} onKeyDown={followArrow}>
      {sections.flatMap(({ section, rows }) => {
        const limit = limits[section] ?? rows.length;
        const shown = rows.filter(
          ({ id, kind }, at) =>
            at < limit || id === chosen || (section === "waiting" && kind !== "coming"),
        );
        return [
          <h2 key={section}>
            {t(`run.section.${section}`)}
            <span className="count">{rows.length}</span>
          </h2>,
          ...shown.map((row) => (
            <button
              key={row.id}
              type="button"
              className="run-row"
              data-task={row.id}
              data-section={section}
              aria-current={row.id === chosen || undefined}
              tabIndex={row.id === chosen ? 0 : -1}
              onClick={() => choose(row.id)}
            >
              <RowContents row={row} />
            </button>
          )),
          <ShowMore
            key={`more-${section}`}
            hidden={rows.length - shown.length}
            show={() => setLimits({ ...limits, [section]: limit + SHOWN_PER_STEP })}
          />,
        ];
      })}
    </nav>
  );
}

function noteOf(row: Row): string {
  if (row.kind === "begun") return doingOf(row.task);
  if (row.kind === "held") return t("run.lacks", { tasks: listOf(row.held.lacks) });
  const [tasks, ...others] = row.card.waits_for;
  if (!tasks) return t(`state.${stateOf(row.card)}`);
  const more = others.length;
  return t(more > 0 ? "board.waitsForMore" : "board.waitsFor", { tasks, more });
}

function RowContents({ row }: { row: Row }) {
  const task = row.kind === "begun" ? row.task : undefined;
  return (
    <>
      {task && <StageIcon task={task} />}
      {row.kind === "held" && <CircleAlert size={14} className="stage-icon" data-stage="held" />}
      {row.kind === "coming" && <StateIcon state={stateOf(row.card)} />}
      <span className="run-row-line">
        <span className="run-row-name one-line fill">{row.name}</span>
        {task && isActive(task) && <Elapsed task={task} />}
      </span>
      <span className="run-row-line run-row-note">
        <span>{row.id}</span>
        <span className="run-doing one-line fill" data-asks={Boolean(task?.permission)}>
          {noteOf(row)}
        </span>
        {task && isActive(task) && <Quiet task={task} />}
        {task && <Spent task={task} />}
      </span>
    </>
  );
}

function Elapsed({ task }: { task: RunTask }) {
  return <span className="count">{useAge(task.since)}</span>;
}

function Spent({ task: { cost_usd, tokens } }: { task: RunTask }) {
  const spent = cost_usd !== null ? formatCost(cost_usd) : tokens ? formatTokens(tokens) : null;
  return spent && <span className="count">{spent}</span>;
}
