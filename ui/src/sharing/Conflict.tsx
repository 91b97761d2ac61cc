import { t } from "i18next";
import { ChevronDown, ChevronRight, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { WorkflowRef } from "../backend";
import { Ago } from "../components/Ago";
import { openWorkflow } from "../frame/route";
import { shownValue } from "../i18n/history";
import { NeedTitle } from "../needs/NeedTitle";
import {
  type Bundle,
  bundled,
  bundleKeyOf,
  type ListedConflict,
  useConflictCommands,
  useConflicts,
  wordingOf,
} from "./conflicts";
import { labelOf, Sides } from "./Sides";
import "./conflict.css";

const titleOf = ({ length: count }: unknown[]) =>
  count > 1 ? t("conflict.count", { count }) : t("conflict.label");

interface CardProps {
  conflict: ListedConflict;
  /** Those over other fields of the same thing. */
  others?: ListedConflict[];
}

/** As Needs you lists it. Of several, the next opens as each is settled. */
export function ConflictCard({ conflict, others = [] }: CardProps) {
  const { workflow, workflow_name, task_id, is_present, at } = conflict;
  const conflicts: Bundle<ListedConflict> = [conflict, ...others];
  const name = conflict.name || task_id || t("entry.something");
  const [chosen, choose] = useState<string | null>(conflict.id);
  const open = chosen && (conflicts.find(({ id }) => id === chosen) ?? conflict).id;
  return (
    <article className="need" data-conflict={open ?? conflict.id} data-kind={conflict.kind}>
      <header>
        <span className="chip attention">
          <GitCompareArrows size={14} />
          {titleOf(conflicts)}
        </span>
        <NeedTitle
          name={name}
          place={[task_id, !task_id && name === workflow_name ? null : workflow_name]}
          open={() => openWorkflow(workflow, (is_present && task_id) || undefined)}
        />
        <Ago at={at} />
      </header>
      <Contests {...{ conflicts, open, choose }} />
    </article>
  );
}

/** As a task's panel shows them. Several start folded, to leave the task's fields in view. */
export function TaskConflicts({ workflow, task }: { workflow: WorkflowRef; task: string }) {
  const all = useConflicts(workflow).filter((one) => one.task_id === task && one.is_present);
  const [open, choose] = useState<string | null>(null);
  useConflictCommands(all);
  return bundled(all, bundleKeyOf).map(({ key, items: conflicts }) => (
    <section key={key} className="task-conflict" data-conflict={conflicts[0].id}>
      <h3>{titleOf(conflicts)}</h3>
      <Contests {...{ conflicts, open, choose }} />
    </section>
  ));
}

interface ContestsProps {
  conflicts: Bundle<ListedConflict>;
  open: string | null;
  choose: (id: string | null) => void;
}

/** The reason is given once, and each of several conflicts gets a line that unfolds. */
function Contests({ conflicts, open, choose }: ContestsProps) {
  const [first, second] = conflicts;
  const line = (conflict: ListedConflict) => {
    const { id, differences } = conflict;
    const Chevron = id === open ? ChevronDown : ChevronRight;
    return (
      <li key={id} data-conflict={id}>
        <button
          type="button"
          className="conflict-line"
          aria-expanded={id === open}
          onClick={() => choose(id === open ? null : id)}
        >
          <Chevron size={14} />
          <strong>{differences.map(({ field }) => labelOf(field)).join(" · ")}</strong>
          {id !== open &&
            differences.slice(0, 1).map((difference) => (
              <span key={difference.field} className="conflict-glimpse">
                <span className="one-line">{shownValue(difference, difference.kept)}</span>
                <GitCompareArrows size={12} />
                <span className="one-line">{shownValue(difference, difference.lost)}</span>
              </span>
            ))}
        </button>
        {id === open && <Sides conflict={conflict} />}
      </li>
    );
  };
  return (
    <>
      <p className="conflict-why">
        {second ? t("conflict.whySeveral") : t(`conflict.${wordingOf(first)}.why`)}
      </p>
      {second ? (
        <ul className="conflict-lines">{conflicts.map(line)}</ul>
      ) : (
        <Sides conflict={first} />
      )}
    </>
  );
}
