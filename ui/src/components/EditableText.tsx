import { t } from "i18next";
import { Pencil } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { chordOf } from "../commands/keys";
import { explain } from "../i18n/explain";
import { offerBack } from "../overlays/toast";
import { complain } from "../state/changes";
import { textDrafts, useDraft } from "../state/drafts";
import { afterPress } from "./afterPress";
import { TextButton } from "./Button";
import { IconButton } from "./buttons";
import { focusAtEnd, GrowingText } from "./GrowingText";
import { Clash, Problem } from "./notices";
import "./editable.css";

interface Props<T> {
  draftKey: string;
  label: string;
  placeholder?: string;
  value: T;
  asText: (value: T) => string;
  /** `base` is the value that typing started from. */
  save: (text: string, base: T) => Promise<unknown>;
  /** Enter then starts a new line. */
  isMultiline?: boolean;
  /** Shown in place of the text until it is clicked. */
  rendered?: ReactNode;
  isReadOnly?: boolean;
  className?: string;
}

/** Text that is saved on Enter or on leaving it. What was typed stays until it is saved or dropped. */
export function EditableText<T>(props: Props<T>) {
  const { draftKey, label, value, asText, isMultiline, rendered, isReadOnly } = props;
  const draft = useDraft(textDrafts, draftKey);
  const [isOpen, setIsOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const isDueAgain = useRef(false);
  const stored = JSON.stringify(value);
  const clashes = draft && !draft.isSaving && draft.base !== stored && draft.text !== asText(value);
  const discard = () => textDrafts.set(draftKey, undefined);

  /** `over` is the stored value that the person has agreed to replace. */
  const commit = async (over?: string) => {
    const typed = textDrafts.get(draftKey);
    if (!typed) return;
    if (typed.isSaving) {
      isDueAgain.current = true;
      return;
    }
    const { text, base = stored } = { ...typed, ...(over && { base: over }) };
    if (text === asText(value)) return discard();
    if (base !== stored) return;
    textDrafts.set(draftKey, { text, base, isSaving: true });
    const typedSince = () => textDrafts.get(draftKey)?.text ?? text;
    try {
      await props.save(text, JSON.parse(base));
      if (typedSince() === text) discard();
      else textDrafts.set(draftKey, { text: typedSince(), base: latest.current.stored });
      if (isDueAgain.current) void latest.current.commit();
    } catch (error) {
      textDrafts.set(draftKey, { text: typedSince(), base, error: explain(error) });
      if (!root.current) complain(error);
    }
    isDueAgain.current = false;
  };
  const latest = useRef({ stored, commit });
  latest.current = { stored, commit };
  // A field that is taken off the page gets no word that it was left.
  useEffect(
    () => () => void (textDrafts.get(draftKey)?.error ?? latest.current.commit()),
    [draftKey],
  );

  const drop = () => {
    flushSync(discard);
    if (draft && isMultiline)
      offerBack(() => textDrafts.set(draftKey, { text: draft.text, base: draft.base }));
  };
  const open = () => {
    flushSync(() => setIsOpen(true));
    focusAtEnd(root.current?.querySelector("textarea"));
  };
  const onKey = (event: KeyboardEvent<HTMLElement>) => {
    const chord = chordOf(event);
    const saves = chord === "mod+enter" || (!isMultiline && /^(shift\+)?enter$/.test(chord));
    if (!saves && chord !== "escape") return;
    event.preventDefault();
    if (saves) void commit();
    else drop();
    // With nothing to drop, Escape steps out of the field, and the next one closes its panel.
    if (saves ? rendered : !draft || draft.isSaving || rendered) root.current?.focus();
  };
  const openUnlessReading = (event: MouseEvent) => {
    const isOnLink = event.target instanceof Element && event.target.closest("a");
    if (!isReadOnly && !isOnLink && getSelection()?.isCollapsed !== false) open();
  };

  return (
    <div ref={root} className={`editable ${props.className ?? ""}`} tabIndex={-1}>
      {rendered && !isOpen && !draft ? (
        // biome-ignore lint/a11y: the button inside it is the keyboard's way in.
        <div className="editable-rendered" onClick={openUnlessReading}>
          {rendered}
          {!isReadOnly && (
            <IconButton icon={Pencil} label={t("edit.named", { name: label })} onClick={open} />
          )}
        </div>
      ) : (
        <GrowingText
          value={draft?.text ?? asText(value)}
          data-unsaved={draft ? "" : undefined}
          aria-label={label}
          aria-invalid={Boolean(draft?.error)}
          placeholder={props.placeholder}
          readOnly={isReadOnly}
          onChange={({ target }) =>
            textDrafts.set(draftKey, {
              base: stored,
              ...draft,
              text: target.value,
              error: undefined,
            })
          }
          onKeyDown={onKey}
          onFocus={() => setIsOpen(true)}
          onBlur={() => {
            // Switching to another program saves too, so that Claude reads what is on screen.
            if (!draft?.error) void commit();
            afterPress(() =>
              setIsOpen(document.activeElement === root.current?.querySelector("textarea")),
            );
          }}
        />
      )}
      {clashes ? (
        <Clash
          keepMine={() => {
            void commit(stored);
            root.current?.focus();
          }}
          takeTheirs={() => {
            drop();
            root.current?.focus();
          }}
        >
          {asText(value) || t("app.none")}
        </Clash>
      ) : (
        draft?.error && <Problem text={draft.error} />
      )}
      {draft && !isOpen && !clashes && !draft.error && !draft.isSaving && (
        <p className="editable-unsaved">
          {t("edit.unsaved")}
          <TextButton onClick={() => commit()}>{t("app.save")}</TextButton>
        </p>
      )}
    </div>
  );
}
