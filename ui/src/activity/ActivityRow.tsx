import { t } from "i18next";
import { ArrowRight, Bot, GitCompareArrows, Redo2, Undo2, User } from "lucide-react";
import { Fragment } from "react";
import type { Activity, FieldEdit, Subject } from "../backend";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { isField } from "../i18n/explain";
import { editsToShow, nameOf, partsOf, shownValue } from "../i18n/history";
import { reverse } from "../state/changes";

const ICONS = { undo: Undo2, redo: Redo2 };

interface Props {
  store: string;
  entry: Activity;
  openTask: (task: string) => void;
}

export function ActivityRow({ store, entry, openTask }: Props) {
  const { position, at, who, is_by_agent, reverses, summary, offers } = entry;
  const ActorIcon = summary.kind === "met_conflict" ? GitCompareArrows : is_by_agent ? Bot : User;
  const Icon = reverses ? ICONS[reverses] : ActorIcon;
  const Offer = offers && ICONS[offers];
  const subject = (part: Subject) => {
    const { task } = part;
    if (!task || part.is_gone) return <strong data-tip={part.name}>{nameOf(part)}</strong>;
    return (
      <button
        type="button"
        className="activity-task"
        data-tip={`${task} ${part.name}`}
        onClick={() => openTask(task)}
      >
        {nameOf(part)}
      </button>
    );
  };

  return (
    <div
      className="activity-row"
      data-kind={summary.kind}
      data-undone={offers === "redo" || undefined}
      data-reversal={reverses ?? undefined}
    >
      <span className="activity-icon" data-agent={is_by_agent}>
        <Icon size={14} />
      </span>
      <div className="activity-text">
        <p className="activity-sentence">
          <strong>{who ?? t("claim.you")}</strong>
          {reverses ? t(`activity.${reverses}Of`) : " "}
          {partsOf(summary).map((part, index) => (
            <Fragment key={index}>{typeof part === "string" ? part : subject(part)}</Fragment>
          ))}
        </p>
        {!reverses && editsToShow(summary).map((edit) => <Edit key={edit.field} edit={edit} />)}
        {!reverses && summary.text && <p className="activity-quote">{summary.text}</p>}
      </div>
      {offers === "redo" && <span className="chip">{t("activity.undone")}</span>}
      <Ago at={at} />
      <span className="activity-action">
        {offers && Offer && (
          <Button look="quiet" data-stop onClick={() => reverse({ store, position }, offers)}>
            <Offer size={14} />
            {t(`command.${offers}`)}
          </Button>
        )}
      </span>
    </div>
  );
}

function Edit({ edit }: { edit: FieldEdit }) {
  return (
    <p className="activity-edit">
      <span className="activity-field">
        {isField(edit.field) ? t(`field.${edit.field}`) : edit.field}
      </span>
      {edit.field === "dependencies" ? (
        <>
          {edit.before && <del className="one-line">{`− ${edit.before}`}</del>}
          {edit.after && <ins className="one-line">{`+ ${edit.after}`}</ins>}
        </>
      ) : (
        <>
          <del className="one-line">{shownValue(edit, edit.before)}</del>
          <ArrowRight size={12} />
          <ins className="one-line">{shownValue(edit, edit.after)}</ins>
        </>
      )}
    </p>
  );
}
