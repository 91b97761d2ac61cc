import { t } from "i18next";
import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Neighbour } from "../backend";
import { ShowMore } from "../components/Button";
import { IconButton } from "../components/buttons";
import { Composer } from "../components/Composer";
import { StateIcon, stateOf } from "../components/icons";
import { pick } from "../overlays/picker";
import { keyOf } from "../state/drafts";
import { taskChoices } from "./choices";
import { pickDependency } from "./commands";
import type { TaskProps } from "./fields";
import { link } from "./link";
import { Section } from "./Section";
import { useAdding } from "./useAdding";

const SHOWN_AT_FIRST = 8;
const SHOWN_PER_STEP = 50;

interface Props extends TaskProps {
  openTask: (task: string) => void;
}

/** The tasks above, beneath, before and after this one. */
export function Links({ plan, task, openTask }: Props) {
  const adding = useAdding(plan, "addSubtask");
  const button = (label: string, icon: typeof Plus, run: () => unknown) =>
    !plan.isArchived && <IconButton icon={icon} label={label} onClick={run} />;
  const unlink = (to: string, from: string, other: string) =>
    button(t("task.unlink", { task: other }), X, () =>
      plan.attempt({ kind: "unlink", task: to, depends_on: from }),
    );
  const pickDependent = () =>
    pick(t("task.pickDependent", { task: task.id }), () =>
      taskChoices(plan, (to) => link(plan, task.id, to), [
        task.id,
        ...task.frees.map(({ id }) => id),
      ]),
    );

  return (
    <>
      {task.part_of && (
        <Section title={t("field.parent")}>
          <List tasks={[task.part_of]} openTask={openTask} />
        </Section>
      )}
      <Section
        title={t("task.waitsFor")}
        action={button(t("task.addDependency"), Plus, () =>
          pickDependency(plan, task.id, task.dependencies),
        )}
      >
        <List
          tasks={task.waits_for}
          openTask={openTask}
          end={(id) => (task.dependencies.includes(id) ? unlink(task.id, id, id) : null)}
        />
      </Section>
      <Section title={t("task.frees")} action={button(t("task.addDependent"), Plus, pickDependent)}>
        <List tasks={task.frees} openTask={openTask} end={(id) => unlink(id, task.id, id)} />
      </Section>
      <Section title={t("task.subtasks")} action={adding.button}>
        <List tasks={task.subtasks} openTask={openTask} />
        <Composer
          {...adding.composer}
          draftKey={keyOf(plan.ref, task.id, "subtask")}
          label={t("task.subtaskName")}
          send={(text) => plan.save({ kind: "add", text, group: null, parent: task.id })}
        />
      </Section>
    </>
  );
}

interface ListProps {
  tasks: Neighbour[];
  openTask: (task: string) => void;
  end?: (task: string) => ReactNode;
}

function List({ tasks, openTask, end }: ListProps) {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  return (
    <>
      {tasks.slice(0, limit).map(({ id, name, is_inferred, ...state }) => (
        <div key={id} className="task-link">
          <button type="button" data-tip={name} onClick={() => openTask(id)}>
            <StateIcon state={stateOf(state)} labelled />
            <span className="one-line fill">{name}</span>
            {is_inferred && (
              <span className="chip inferred" title={t("inferred.why")}>
                {t("inferred.label")}
              </span>
            )}
            <span className="count">{id}</span>
          </button>
          {end?.(id)}
        </div>
      ))}
      <ShowMore hidden={tasks.length - limit} show={() => setLimit(limit + SHOWN_PER_STEP)} />
    </>
  );
}
