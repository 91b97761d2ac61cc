import { t } from "i18next";
import { Pencil, Plus } from "lucide-react";
import { useEffect, useRef } from "react";
import type { TaskOutput } from "../backend";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { IconButton } from "../components/buttons";
import { RichText } from "../components/RichText";
import { TaskConflicts } from "../sharing/Conflict";
import { useSignal } from "../state/signal";
import { Briefing } from "./Briefing";
import { taskToEdit } from "./commands";
import { Evidence } from "./Evidence";
import { Facts, SmallPrint } from "./Facts";
import { ListField, type TaskProps, TextField } from "./fields";
import { Links } from "./Links";
import { Notes } from "./Notes";
import { Reply, replyCommands } from "./Reply";
import { Section } from "./Section";

interface Props extends TaskProps {
  openTask: (task: string) => void;
  editOutput: () => void;
}

export function TaskDetails({ plan, task, openTask, editOutput }: Props) {
  const props = { plan, task };
  const root = useRef<HTMLDivElement>(null);
  const isAskedFor = useSignal(taskToEdit) === task.id;
  useEffect(() => {
    if (!isAskedFor) return;
    const name = root.current?.querySelector("textarea");
    name?.focus();
    name?.select();
    taskToEdit.set(null);
  }, [isAskedFor]);

  const { description = "", acceptance = [], files = [], output } = task;
  const isReview = task.status === "review";
  const asked = task.question ? "question" : "hold";
  const awaited = isReview ? "review" : task.status === "completed" ? "reopen" : asked;
  useCommands(() =>
    plan.isArchived
      ? []
      : [...replyCommands(plan.ref, task, root.current), command("editOutput", editOutput)],
  );
  return (
    <div ref={root} className="task-details">
      <TextField {...props} field="name" className="task-name" />
      {!plan.isArchived && (
        <Reply
          workflow={plan.ref}
          task={task.id}
          status={task.status}
          hasQuestion={task.question !== null}
        >
          <h3>{t(`reply.${awaited}Title`)}</h3>
          {!isReview && task.question && <RichText text={task.question} />}
          {isReview && output && <RichText text={output.summary} />}
        </Reply>
      )}
      <TaskConflicts workflow={plan.ref} task={task.id} />
      <Evidence {...props} />
      <Facts {...props} />
      <Section title={t("field.description")}>
        <TextField
          {...props}
          field="description"
          placeholder={t("task.descriptionPlaceholder")}
          rendered={description.trim() && <RichText text={description} />}
        />
      </Section>
      <Section title={t("field.acceptance")}>
        <ListField
          {...props}
          field="acceptance"
          placeholder={t("task.acceptancePlaceholder")}
          rendered={acceptance.length > 0 && <Items items={acceptance} />}
        />
      </Section>
      <Section title={t("field.files")}>
        <ListField
          {...props}
          field="files"
          className={files.length > 0 ? "code" : ""}
          placeholder={t("task.filesPlaceholder")}
        />
      </Section>
      <Links {...props} openTask={openTask} />
      <Notes {...props} />
      <Section
        title={t("task.output")}
        action={
          !plan.isArchived && (
            <IconButton
              icon={output ? Pencil : Plus}
              label={t("command.editOutput")}
              onClick={editOutput}
            />
          )
        }
      >
        {output && <Output output={output} />}
      </Section>
      <Briefing {...props} />
      <SmallPrint {...props} />
    </div>
  );
}

function Output({ output }: { output: TaskOutput }) {
  const { summary, notes, key_decisions, created_files, modified_files } = output;
  const paths = (title: string, items: string[]) =>
    items.length > 0 && (
      <>
        <h4>{title}</h4>
        <ul className="task-paths">
          {[...new Set(items)].map((path) => (
            <li key={path}>
              <code>{path}</code>
            </li>
          ))}
        </ul>
      </>
    );
  return (
    <div className="task-output">
      <RichText text={notes.includes(summary) ? notes : `${summary}\n\n${notes}`} />
      {key_decisions.length > 0 && (
        <>
          <h4>{t("field.decisions")}</h4>
          <Items items={key_decisions} />
        </>
      )}
      {paths(t("field.created_files"), created_files)}
      {paths(t("field.modified_files"), modified_files)}
    </div>
  );
}

function Items({ items }: { items: string[] }) {
  return (
    <ul className="task-items">
      {[...new Set(items)].map((item) => (
        <li key={item}>
          <RichText text={item} />
        </li>
      ))}
    </ul>
  );
}
