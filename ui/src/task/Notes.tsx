import { t } from "i18next";
import { useState } from "react";
import type { NoteView } from "../backend";
import { Ago } from "../components/Ago";
import { ShowMore } from "../components/Button";
import { Composer } from "../components/Composer";
import { RichText } from "../components/RichText";
import { CommentPlace } from "../evidence/CommentPlace";
import { placeOf } from "../evidence/comments";
import { keyOf } from "../state/drafts";
import type { TaskProps } from "./fields";
import { Section } from "./Section";
import { useAdding } from "./useAdding";
import "./notes.css";

const SHOWN_PER_STEP = 10;

/** Checkpoints, questions, answers, holds and comments, newest first. */
export function Notes({ plan, task }: TaskProps) {
  const [limit, setLimit] = useState(SHOWN_PER_STEP);
  const { button, composer } = useAdding(plan, "addNote");
  const shown = task.notes.slice(-limit).toReversed();
  const hidden = task.notes.length - shown.length;
  return (
    <Section title={t("notes.title")} action={button}>
      <Composer
        {...composer}
        draftKey={keyOf(plan.ref, task.id, "note")}
        label={t("notes.placeholder")}
        send={(text) => plan.save({ kind: "note", task: task.id, text }, { quietly: true })}
      />
      <ol className="notes">
        {shown.map((note) => (
          <Note key={note.number} note={note} />
        ))}
      </ol>
      <ShowMore hidden={hidden} show={() => setLimit(limit + 5 * SHOWN_PER_STEP)} />
    </Section>
  );
}

export function Note({ note }: { note: NoteView }) {
  const { kind, author: name } = note;
  const shown = kind === "answer" && note.is_by_agent ? "relayed" : kind;
  const heading = name === null ? t(`notes.own.${kind}`) : t(`notes.${shown}`, { name });
  return (
    <li data-kind={shown}>
      <header>
        <span className="one-line fill">{heading}</span>
        <Ago at={note.at} />
      </header>
      {note.text && <RichText text={note.text} />}
      {note.comments.map((comment) => (
        <div key={placeOf(comment)} className="note-comment">
          <CommentPlace comment={comment} />
          <RichText text={comment.text} />
        </div>
      ))}
    </li>
  );
}
