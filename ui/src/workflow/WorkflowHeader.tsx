import { t } from "i18next";
import { CommandButton, MenuButton } from "../components/buttons";
import { Fraction } from "../components/icons";
import { PlainText } from "../components/RichText";
import { useMarks } from "../evidence/Marks";
import { UnmergedChip } from "../evidence/UnmergedChip";
import { formatRoughMinutes } from "../i18n/time";
import { RunControls } from "../run/RunControls";
import { ConflictChip } from "../sharing/ConflictChip";
import { ShareButton } from "../sharing/ShareButton";
import { workflowCommands, workflowMenu } from "./commands";
import type { Plan } from "./plan";

export function WorkflowHeader({ plan }: { plan: Plan }) {
  const { board, isArchived } = plan;
  const { name, status, progress, project_is_lost, project_folder } = board.workflow;
  const commands = workflowCommands(plan);
  const { unmerged } = useMarks();
  const outlook =
    status === "completed"
      ? unmerged.size === 0 && t("board.allDone")
      : board.remaining_minutes > 0 &&
        t("board.remaining", {
          time: formatRoughMinutes(board.remaining_minutes),
        });

  return (
    <>
      <header className="bar-header workflow-header">
        <h1 className="one-line" data-tip={name}>
          {name}
        </h1>
        <div className="workflow-description">
          <p className="one-line">{board.description && <PlainText text={board.description} />}</p>
        </div>
        {progress.total > 0 && (
          <div className="workflow-progress">
            <progress
              value={progress.done}
              max={progress.total}
              aria-label={t("board.progress", progress)}
            />
            <Fraction progress={progress} />
            {outlook && <span className="workflow-outlook count">{outlook}</span>}
          </div>
        )}
        <UnmergedChip plan={plan} />
        <ConflictChip workflow={plan.ref} />
        <ShareButton plan={plan} />
        {!isArchived && (
          <CommandButton command={{ ...commands.prompt, label: t("prompt.copy") }} look="compact" />
        )}
        <RunControls plan={plan} />
        <MenuButton label={t("workflow.menu")} sections={() => workflowMenu(plan)} />
      </header>
      {isArchived && (
        <div className="banner">
          <span className="fill">{t("workflow.archived")}</span>
          <CommandButton command={commands.purge} look="quiet" />
          <CommandButton command={commands.restore} look="plain" />
        </div>
      )}
      {project_is_lost && !isArchived && (
        <div className="banner attention">
          <span className="fill">
            {t("workflow.projectLost", { folder: project_folder ?? "" })}
          </span>
          <CommandButton
            command={{ ...commands.project, label: t("workflow.relink") }}
            look="plain"
          />
        </div>
      )}
    </>
  );
}
