import { type KeyboardEvent, useEffect, useRef } from "react";
import { chordOf } from "../commands/keys";
import { explain } from "../i18n/explain";
import { complain } from "../state/changes";
import { textDrafts, useDraft } from "../state/drafts";
import { afterPress } from "./afterPress";
import { focusAtEnd, GrowingText } from "./GrowingText";
import { Problem } from "./notices";

interface Props {
  draftKey: string;
  label: string;
  send: (text: string) => Promise<unknown>;
  /** It takes the focus once it is asked for. Until then it is there only if it holds text. */
  isWanted: boolean;
  /** It is there even when it is empty and not asked for. */
  stays?: boolean;
  close: (isByKey: boolean) => void;
}

/** Texts are sent in the order in which they were typed. */
let sending: Promise<unknown> = Promise.resolve();

/** A line that sends on Enter and is at once ready for the next. */
export function Composer({ draftKey, label, send, isWanted, stays, close }: Props) {
  const draft = useDraft(textDrafts, draftKey);
  const text = draft?.text ?? "";

  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (isWanted) focusAtEnd(field.current);
  }, [isWanted]);
  if (!isWanted && !stays && !draft) return null;

  const onKey = (event: KeyboardEvent<HTMLElement>) => {
    const chord = chordOf(event);
    if (chord === "escape") {
      event.preventDefault();
      close(true);
    }
    if (chord !== "enter" && chord !== "mod+enter") return;
    event.preventDefault();
    if (text.trim() === "") return;
    textDrafts.set(draftKey, undefined);
    sending = sending
      .then(() => send(text))
      .catch((error: unknown) => {
        const both = [text, textDrafts.get(draftKey)?.text].filter(Boolean).join("\n");
        textDrafts.set(draftKey, { text: both, error: explain(error) });
        if (!field.current) complain(error);
      });
  };

  return (
    <div className="composer">
      <GrowingText
        value={text}
        aria-label={label}
        aria-invalid={Boolean(draft?.error)}
        placeholder={label}
        ref={field}
        onChange={({ target }) =>
          textDrafts.set(draftKey, target.value ? { text: target.value } : undefined)
        }
        onKeyDown={onKey}
        onBlur={() =>
          text === "" &&
          document.hasFocus() &&
          afterPress(() => document.activeElement !== field.current && close(false))
        }
      />
      {draft?.error && <Problem text={draft.error} />}
    </div>
  );
}
