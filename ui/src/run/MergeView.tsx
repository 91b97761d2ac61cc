// All that a run has landed, with its report, and the ways to take it in.
import { t } from "i18next";
import { FileCheck, GitMerge, GitPullRequest, LoaderCircle } from "lucide-react";
import { useMemo, useState } from "react";
import { backend, failureOf, type RunChanges, type WorkflowRef } from "../backend";
import { queryClient } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { RichText } from "../components/RichText";
import { Diffs } from "../diff/Diffs";
import { byFolder } from "../diff/FileList";
import { Total } from "../evidence/badges";
import { UNMERGED } from "../evidence/queries";
import { closeChanges, shownChanges } from "../frame/route";
import { explain } from "../i18n/explain";
import { toast } from "../overlays/toast";
import { complain } from "../state/changes";
import { isBoolean, useRemembered } from "../state/remembered";
import { useRun, useRunChanges, useRunReport } from "./queries";
import { once, useIsUnderWay } from "./requests";
import { Trouble, wordError } from "./Trouble";
import { landedOf, type Wording } from "./wording";
import "../diff/review.css";
import "../diff/lines.css";
import "./merge.css";

export default function MergeView({ workflow }: { workflow: WorkflowRef }) {
  const { data: run, isPending } = useRun(workflow);
  const changes = useRunChanges(workflow, isPending ? undefined : run ? landedOf(run).length : 0);
  const files = useMemo(() => byFolder(changes.data?.files ?? []), [changes.data]);
  const [isSplit, setIsSplit] = useRemembered("split-diff", false, isBoolean);
  const [showsReport, setShowsReport] = useState(false);
  const back = command("closeChanges", closeChanges);
  const split = command("splitDiff", () => setIsSplit(!isSplit), isSplit);
  const report = command("showReport", () => setShowsReport(!showsReport), showsReport);
  const hasLines = files.length > 0 && !showsReport;
  useCommands(() => [back, hasLines && split, report]);

  const body = () => {
    if (showsReport) return <Report workflow={workflow} />;
    const isEmpty = failureOf(changes.error)?.run_problem?.kind === "nothing_to_merge";
    if (changes.error && !isEmpty)
      return (
        <Failed title={t("diff.failed")} message={explain(changes.error)} retry={changes.refetch} />
      );
    if (changes.isPending) return <Loading />;
    if (isEmpty || files.length === 0) {
      return (
        <Placeholder icon={FileCheck} title={t("merging.nothing")}>
          <p>{t("runProblem.nothing_to_merge")}</p>
        </Placeholder>
      );
    }
    const all = changes.data?.total.files ?? 0;
    return (
      <Diffs
        {...{ workflow, files, isSplit }}
        task=""
        isKept
        takesComments={false}
        first={undefined}
      >
        {all > files.length && (
          <p className="muted">{t("diff.unlisted", { listed: files.length, all })}</p>
        )}
      </Diffs>
    );
  };

  return (
    <div className="page merging">
      <header className="bar-header changes-header">
        <CommandButton command={back} />
        <h1 className="one-line">{t("merging.title")}</h1>
        <span className="fill" />
        {changes.data && files.length > 0 && <Total total={changes.data.total} />}
        {hasLines && <CommandButton command={split} look="compact" />}
      </header>
      <div className="changes-scopes">
        {[false, true].map((isReport) => (
          <Button
            key={String(isReport)}
            look="quiet"
            data-scope={isReport ? "report" : "files"}
            aria-pressed={isReport === showsReport}
            onClick={() => setShowsReport(isReport)}
          >
            {t(isReport ? "merging.report" : "merging.diff")}
          </Button>
        ))}
      </div>
      {body()}
      {run && changes.data && changes.data.commits > 0 && (
        <Footer workflow={workflow} branch={run.branch} changes={changes.data} />
      )}
    </div>
  );
}

function Report({ workflow }: { workflow: WorkflowRef }) {
  const { data, error, refetch } = useRunReport(workflow);
  if (error)
    return <Failed title={t("merging.reportFailed")} message={explain(error)} retry={refetch} />;
  if (data === undefined) return <Loading />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it.
    <section className="run-report" aria-label={t("merging.report")} tabIndex={0}>
      <RichText text={data} />
    </section>
  );
}

async function merge(workflow: WorkflowRef) {
  const { into, is_checked } = await backend.mergeRun(workflow);
  if (shownChanges.get()?.task === null) closeChanges();
  const detail = is_checked ? undefined : t("merging.unchecked");
  toast({ text: t("merging.merged", { into }), detail });
  // A merge writes nothing to the store.
  await queryClient.invalidateQueries({ queryKey: UNMERGED });
}

async function openPullRequest(workflow: WorkflowRef) {
  const url = await backend.openPullRequest(workflow);
  const action = { label: t("merging.view"), run: () => backend.openLink(url) };
  toast({ text: t("merging.opened"), detail: url, action });
}

function Footer(props: { workflow: WorkflowRef; branch: string; changes: RunChanges }) {
  const { workflow, branch, changes } = props;
  const [refusal, setRefusal] = useState<Wording>();
  const [isMerging, isOpening] = [
    useIsUnderWay(workflow, "merge"),
    useIsUnderWay(workflow, "pull"),
  ];
  const attempt = (name: string, work: typeof merge) => () => {
    if (isMerging || isOpening) return;
    setRefusal(undefined);
    once(workflow, name, () => work(workflow)).catch((error: unknown) =>
      document.querySelector(".merging") ? setRefusal(wordError(error)) : complain(error),
    );
  };
  const label = t("merging.into", { into: changes.into });
  const merging = { ...command("merge", attempt("merge", merge)), label };
  const opening = command("openPullRequest", attempt("pull", openPullRequest));
  useCommands(() => [merging, opening]);
  const spinner = <LoaderCircle size={14} className="spinning" />;
  return (
    <footer className="changes-footer">
      {refusal && <Trouble {...refusal} role="alert" />}
      <div className="actions">
        <span className="muted one-line fill">
          {t("merging.commits", { count: changes.commits, branch })}
        </span>
        <Button data-action="pull" aria-busy={isOpening} onClick={() => opening.run()}>
          {isOpening ? spinner : <GitPullRequest size={14} />}
          {opening.label}
        </Button>
        <Button
          look="accent"
          data-action="merge"
          aria-busy={isMerging}
          onClick={() => merging.run()}
        >
          {isMerging ? spinner : <GitMerge size={14} />}
          {label}
        </Button>
      </div>
    </footer>
  );
}
