import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { NoteView } from "../backend";
import { formatDate, useAgo } from "../i18n/time";
import { RichText, Section } from "./sections";
import "./notes.css";

const SHOWN_AT_FIRST = 10;

/** Checkpoints, questions and answers, newest first. */
export function Notes({ notes }: { notes: NoteView[] }) {
  const { t } = useTranslation();
  const [showsAll, setShowsAll] = useState(false);
  if (notes.length === 0) return null;
  const shown = notes.slice(showsAll ? 0 : -SHOWN_AT_FIRST).toReversed();
  const hidden = notes.length - shown.length;
  return (
    <Section title={t("notes.title")}>
      <ol className="notes">
        {shown.map((note) => (
          <Note key={note.number} note={note} />
        ))}
      </ol>
      {hidden > 0 && (
        <button type="button" className="button quiet" onClick={() => setShowsAll(true)}>
          {t("board.showMore", { hidden })}
        </button>
      )}
    </Section>
  );
}

function Note({ note }: { note: NoteView }) {
  const { t } = useTranslation();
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
