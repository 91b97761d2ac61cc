import { t } from "i18next";
import { FileText, FolderOpen, Import, TriangleAlert } from "lucide-react";
import { backend, failureOf } from "../backend";
import { Button } from "../components/Button";
import { lastPartOf } from "../components/paths";
import { explain } from "../i18n/explain";
import { Rows, rowsOfFindings } from "./rows";

const PLACES = [
  ["task_master", ".taskmaster/"],
  ["beads", ".beads/"],
  ["backlog_md", "backlog/"],
  ["shrimp", "tasks.json"],
  ["spec_kit", "specs/"],
  ["kiro", ".kiro/specs/"],
  ["checklist", "*.md"],
  ["csv", "*.csv, *.tsv"],
  ["workflow_manager", "*.json"],
  ["go_server", ".workflow/"],
] as const;

interface Refused {
  path: string;
  error: unknown;
}

interface Props {
  /** The last choice, if it was refused. */
  refused?: Refused;
  choose: (path: string) => void;
}

/** Asks for a file or a folder, and says which are understood. */
export function SourceChoice({ refused, choose }: Props) {
  const browse = async (kind: "file" | "folder") => {
    const path = await backend.pickPath(t(`importing.pick.${kind}`), kind === "folder");
    if (path) choose(path);
  };
  const cause = failureOf(refused?.error)?.cause;
  const passedOver = cause?.kind === "no_tasks_in_plan" ? cause.passed_over : [];
  return (
    <div className="form" data-takes-drop>
      <div className="import-drop" data-refused={refused ? true : undefined}>
        {refused ? (
          <Refusal {...refused} />
        ) : (
          <>
            <Import size={24} strokeWidth={1.5} className="muted" />
            <h3>{t("importing.invite")}</h3>
            <p className="muted">{t("importing.promise")}</p>
          </>
        )}
        <div className="actions">
          <button
            type="button"
            className="button"
            data-first
            // biome-ignore lint/a11y/noAutofocus: a refusal appears after its dialog has opened.
            autoFocus
            onClick={() => browse("file")}
          >
            <FileText size={14} />
            {t("importing.chooseFile")}
          </button>
          <Button onClick={() => browse("folder")}>
            <FolderOpen size={14} />
            {t("importing.chooseFolder")}
          </Button>
        </div>
      </div>
      {passedOver.length > 0 ? (
        <div className="import-list import-refused">
          <Rows label={t("importing.tab.passedOver")} rows={rowsOfFindings(passedOver)} />
        </div>
      ) : (
        <KnownFormats />
      )}
    </div>
  );
}

function Refusal({ path, error }: Refused) {
  return (
    <>
      <TriangleAlert size={24} strokeWidth={1.5} />
      <h3 title={path}>{t("importing.refused", { name: lastPartOf(path) })}</h3>
      <p role="alert">{explain(error)}</p>
    </>
  );
}

function KnownFormats() {
  return (
    <>
      <p className="field-hint">{t("importing.detected")}</p>
      <dl className="import-formats">
        {PLACES.map(([format, place]) => (
          <div key={format}>
            <dt>{t(`importing.format.${format}`)}</dt>
            <dd className="one-line muted">{place}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
