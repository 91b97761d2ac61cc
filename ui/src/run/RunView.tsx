import { t } from "i18next";
import { Bot, GitBranch } from "lucide-react";
import { useEffect, useMemo } from "react";
import type { Run } from "../backend";
import { Boundary } from "../components/Boundary";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import type { RunAim } from "../frame/route";
import { explain } from "../i18n/explain";
import type { Plan } from "../workflow/plan";
import { Toolbar } from "../workflow/Toolbar";
import { Launch } from "./Launch";
import { useRun } from "./queries";
import { RunBanner } from "./RunBanner";
import { RunList } from "./RunList";
import { sectionsOf } from "./rows";
import { TaskPane } from "./TaskPane";
import { usageOf } from "./wording";
import "./run.css";

interface Props {
  plan: Plan;
  aim: RunAim;
  setAim: (aim: RunAim) => void;
}

export function RunView({ plan, aim, setAim }: Props) {
  const { data: run, error, refetch } = useRun(plan.ref);
  const hasLaunched = aim.isLaunching && run?.phase === "running";
  useEffect(() => {
    if (hasLaunched) setAim({});
  }, [hasLaunched, setAim]);

  if (error) return <Failed title={t("run.failed")} message={explain(error)} retry={refetch} />;
  if (run === undefined) return <Loading />;
  if (run && (!aim.isLaunching || hasLaunched)) return <Progress {...{ plan, run, aim, setAim }} />;
  return <Launch plan={plan} hasRun={run !== null} leave={() => setAim({})} />;
}

function Progress({ plan, run, aim, setAim }: Props & { run: Run }) {
  const sections = useMemo(() => sectionsOf(run, plan.board.cards), [run, plan]);
  const rows = sections.flatMap((section) => section.rows);
  const row = rows.find(({ id }) => id === aim.task) ?? rows.find(({ kind }) => kind === "begun");
  // Once a task is on show it stays, whatever becomes of the first row.
  const shown = row?.id;
  useEffect(() => {
    if (shown !== aim.task) setAim({ task: shown });
  }, [shown, aim.task, setAim]);
  const isRunning = run.phase === "running";

  return (
    <div className="run">
      <Toolbar>
        <p className="run-totals count">
          <GitBranch size={14} />
          <span className="one-line">{run.branch}</span>
          {usageOf(run, run.options.budget_usd).map((part) => (
            <span key={part}>{part}</span>
          ))}
        </p>
      </Toolbar>
      <RunBanner plan={plan} run={run} />
      <div className="run-panes">
        <RunList sections={sections} chosen={shown} choose={(task) => setAim({ task })} />
        <Boundary resetKey={shown}>
          {row ? (
            <TaskPane key={row.id} {...{ plan, row, isRunning }} />
          ) : (
            <Placeholder icon={Bot} title={t(isRunning ? "run.starting" : "run.nothingBegun")} />
          )}
        </Boundary>
      </div>
    </div>
  );
}
