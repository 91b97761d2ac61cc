import { useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { useTaskPanel } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { CommandButton } from "../components/buttons";
import { Failed, Loading } from "../components/Placeholder";
import { closeChanges, type ShownChanges } from "../frame/route";
import { explain } from "../i18n/explain";
import { MarksOf } from "./Marks";
import { useTaskChanges } from "./queries";

/** Reads a task's changes while the code that draws them is loaded. */
export function ChangesView({ workflow, task, file }: ShownChanges) {
  // Not `lazy`: React keeps a fallback on screen for 300 ms, however soon the code comes.
  const code = useQuery({ queryKey: ["diff-code"], queryFn: () => import("../diff/Review") });
  const panel = useTaskPanel(workflow, task);
  const changes = useTaskChanges(workflow, task, panel.data?.status === "in_progress");
  const close = command("closeChanges", closeChanges);
  useCommands(() => [close]);

  const failed = [panel, changes, code].find(({ error }) => error);
  if (failed) {
    return (
      <Failed title={t("diff.failed")} message={explain(failed.error)} retry={failed.refetch}>
        <CommandButton command={close} look="quiet" />
      </Failed>
    );
  }
  return (
    <MarksOf workflow={workflow}>
      {code.data && panel.data && changes.data ? (
        <code.data.Review
          workflow={workflow}
          task={panel.data}
          changes={changes.data}
          file={file}
        />
      ) : (
        <Loading />
      )}
    </MarksOf>
  );
}
