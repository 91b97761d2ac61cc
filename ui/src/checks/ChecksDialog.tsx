import { t } from "i18next";
import { FolderOpen, LoaderCircle, Play, Plus, ShieldAlert, Trash2 } from "lucide-react";
import type { CheckView, ProjectChecks, WorkflowRef } from "../backend";
import { backend } from "../backend";
import { Button } from "../components/Button";
import { IconButton } from "../components/buttons";
import { Problem } from "../components/notices";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { visible } from "../evidence/visible";
import { explain } from "../i18n/explain";
import { formatSeconds } from "../i18n/time";
import { Modal } from "../overlays/Modal";
import { openOverlay } from "../overlays/overlay";
import { toastWithUndo } from "../overlays/toast";
import { complain } from "../state/changes";
import { useSignal } from "../state/signal";
import { CheckRuns } from "./CheckRuns";
import { NewCheck } from "./NewCheck";
import { changeChecks, useChecks } from "./queries";
import { runChecks, trials } from "./running";

export function openChecks(workflow: WorkflowRef) {
  openOverlay(<ChecksDialog workflow={workflow} />);
}

function ChecksDialog({ workflow }: { workflow: WorkflowRef }) {
  const { data, error, refetch } = useChecks(workflow);
  return (
    <Modal title={t("checks.title")} isWide holdsText>
      {error ? (
        <Failed title={t("checks.failed")} message={explain(error)} retry={refetch} />
      ) : data === undefined ? (
        <Loading />
      ) : data === null ? (
        <Placeholder icon={FolderOpen} title={t("checks.noFolder")}>
          <p>{t("cause.no_project_folder")}</p>
        </Placeholder>
      ) : (
        <Checks workflow={workflow} {...data} />
      )}
    </Modal>
  );
}

const reveal = (part: HTMLElement | null) => part?.scrollIntoView({ block: "nearest" });

function Checks(props: ProjectChecks & { workflow: WorkflowRef }) {
  const { workflow, folder, checks, proposed } = props;
  const trial = useSignal(trials).get(folder);
  const add = (name: string, command: string, seconds: number | null) =>
    changeChecks(backend.addCheck(workflow, name, command, seconds)).catch(complain);
  const remove = ({ name, command, timeout_seconds }: CheckView) =>
    changeChecks(backend.removeCheck(workflow, name)).then(
      () => toastWithUndo(t("checks.removed", { name }), () => add(name, command, timeout_seconds)),
      complain,
    );
  return (
    <>
      <div className="form checks">
        <p className="form-text">{t("checks.about")}</p>
        <p className="checks-caution">
          <ShieldAlert size={16} />
          {t("checks.caution")}
        </p>
        {checks.length > 0 && (
          <ul className="check-list" data-list="checks" aria-label={t("checks.title")}>
            {checks.map((check) => (
              <li key={check.name}>
                <span className="one-line">{check.name}</span>
                <code className="fill">{visible(check.command)}</code>
                <span className="count">
                  {t("checks.limit", { time: formatSeconds(check.timeout_seconds) })}
                </span>
                <IconButton
                  icon={Trash2}
                  label={t("checks.remove", { name: check.name })}
                  onClick={() => remove(check)}
                />
              </li>
            ))}
          </ul>
        )}
        {proposed.length > 0 && (
          <section className="field">
            <h3>{t("checks.proposed")}</h3>
            <ul className="check-list" data-list="proposed">
              {proposed.map(({ name, command, source }) => (
                <li key={command}>
                  <span className="one-line">{name}</span>
                  <code className="fill">{visible(command)}</code>
                  <span className="count">{source}</span>
                  <Button
                    look="quiet"
                    aria-description={command}
                    onClick={() => add(name, command, null)}
                  >
                    <Plus size={14} />
                    {t("checks.add")}
                  </Button>
                </li>
              ))}
            </ul>
          </section>
        )}
        <NewCheck workflow={workflow} />
        {trial && !trial.isRunning && (
          <section ref={reveal} className="field" aria-live="polite">
            <h3>{t("checks.lastRun")}</h3>
            {trial.error && <Problem text={trial.error} />}
            <CheckRuns runs={trial.runs ?? []} />
          </section>
        )}
      </div>
      <footer>
        <span className="count one-line checks-folder">{t("checks.runsIn", { folder })}</span>
        <Button
          data-action="run"
          disabled={checks.length === 0}
          aria-busy={trial?.isRunning}
          onClick={() => runChecks(workflow, folder, () => openChecks(workflow))}
        >
          {trial?.isRunning ? <LoaderCircle size={14} className="spinning" /> : <Play size={14} />}
          {t(trial?.isRunning ? "checks.running" : "checks.run")}
        </Button>
      </footer>
    </>
  );
}
