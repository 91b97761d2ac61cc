import { t } from "i18next";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { NoteView } from "../backend";
import { IconButton } from "../components/buttons";
import { Composer } from "../components/Composer";
import { RichText } from "../components/RichText";
import { formatDate, useAgo } from "../i18n/time";
import { keyOf } from "../state/drafts";
import type { TaskProps } from "./fields";
import { Section } from "./Section";
import "./notes.css";

const SHOWN_PER_STEP = 10;

/** Checkpoints, questions and answers, newest first. */
export function Notes({ plan, task }: TaskProps) {
  const [limit, setLimit] = useState(SHOWN_PER_STEP);
  const [isWriting, setIsWriting] = useState(false);
  const shown = task.notes.slice(-limit).toReversed();
  const hidden = task.notes.length - shown.length;
  return (
    <Section
      title={t("notes.title")}
      action={
        !plan.isArchived && (
          <IconButton icon={Plus} label={t("notes.add")} onClick={() => setIsWriting(true)} />
        )
      }
    >
      {isWriting && (
        <Composer
          draftKey={keyOf(plan.ref, task.id, "note")}
          label={t("notes.placeholder")}
          send={(text) => plan.save({ kind: "note", task: task.id, text }, { quietly: true })}
          close={() => setIsWriting(false)}
        />
      )}
      <ol className="notes">
        {shown.map((note) => (
          <Note key={note.number} note={note} />
        ))}
      </ol>
      {hidden > 0 && (
        <button
          type="button"
          className="task-inline"
          onClick={() => setLimit(limit + 5 * SHOWN_PER_STEP)}
        >
          {t("app.showMore", { hidden })}
        </button>
      )}
    </Section>
  );
}

function Note({ note }: { note: NoteView }) {
  const heading = t(`notes.${note.kind}`, { name: note.author ?? t("claim.you") });
  return (
    <li data-kind={note.kind}>
      <header>
        <span className="one-line fill">{heading}</span>
        <time title={formatDate(note.at)}>{useAgo(note.at)}</time>
      </header>
      {note.text && <RichText text={note.text} />}
    </li>
  );
}
