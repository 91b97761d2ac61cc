import type { KeyboardEvent } from "react";
import { chordOf } from "../commands/keys";
import { explain } from "../i18n/explain";
import { textDrafts, useDraft } from "../state/drafts";
import { GrowingText } from "./GrowingText";
import { Problem } from "./notices";

interface Props {
  draftKey: string;
  label: string;
  send: (text: string) => Promise<unknown>;
  /** Makes it take the focus, and is called when the person is done with it. */
  close?: (isByKey: boolean) => void;
}

/** Texts are sent in the order in which they were typed. */
let sending: Promise<unknown> = Promise.resolve();

/** A line that sends on Enter and is at once ready for the next. */
export function Composer({ draftKey, label, send, close }: Props) {
  const draft = useDraft(textDrafts, draftKey);
  const text = draft?.text ?? "";

  const onKey = (event: KeyboardEvent<HTMLElement>) => {
    const chord = chordOf(event);
    if (chord === "escape") {
      event.preventDefault();
      if (close) close(true);
      else event.currentTarget.blur();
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
      });
  };

  return (
    <div className="composer">
      <GrowingText
        value={text}
        aria-label={label}
        aria-invalid={Boolean(draft?.error)}
        placeholder={label}
        autoFocus={Boolean(close)}
        onChange={({ target }) =>
          textDrafts.set(draftKey, target.value ? { text: target.value } : undefined)
        }
        onKeyDown={onKey}
        onBlur={() => text === "" && document.hasFocus() && close?.(false)}
      />
      {draft?.error && <Problem text={draft.error} />}
    </div>
  );
}
