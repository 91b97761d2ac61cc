// The fields, buttons and behaviour of a dialog that is filled in and sent.

import { t } from "i18next";
import { FolderOpen, LoaderCircle } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { backend } from "../backend";
import { chordOf } from "../commands/keys";
import { Button } from "../components/Button";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";

export interface Field {
  label: string;
  value?: string;
  placeholder?: string;
  hint?: string;
  /** Makes it a text area of that many lines. */
  rows?: number;
  isCode?: boolean;
  isFolder?: boolean;
  isHidden?: boolean;
  options?: { value: string; label: string }[];
}

/** If `send`, or any other work that is run, throws, the reason is kept for the footer. */
export function useSubmission(send: () => Promise<void>) {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  const run = async (work: () => Promise<void>) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      setState({});
    } catch (error) {
      setState({ error: explain(error) });
    }
  };
  // Not a form element, whose own Enter would also submit in the middle of a composition.
  const onKey = (event: KeyboardEvent) => {
    const chord = chordOf(event);
    if (chord === "mod+enter" || (chord === "enter" && event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      void run(send);
    }
  };
  return { ...state, run, onKey, submit: () => run(send) };
}

interface FooterProps {
  submission: ReturnType<typeof useSubmission>;
  action: string;
  isDangerous?: boolean;
  isDisabled?: boolean;
  cancel: () => void;
  cancelLabel?: string;
  /** Stands at the start, where there is no problem to tell. */
  children?: ReactNode;
}

export function FormFooter(props: FooterProps) {
  const { submission, action, isDangerous, isDisabled, cancel, cancelLabel, children } = props;
  const { error, isBusy, submit } = submission;
  return (
    <footer>
      <div className="form-problem fill">{error ? <Problem text={error} /> : children}</div>
      <Button data-first onClick={cancel}>
        {cancelLabel ?? t("app.cancel")}
      </Button>
      <Button
        look={isDangerous ? "danger" : "accent"}
        disabled={isDisabled}
        aria-busy={isBusy}
        onClick={submit}
      >
        {isBusy && <LoaderCircle size={14} className="spinning" />}
        {action}
      </Button>
    </footer>
  );
}

interface FieldProps {
  field: Field;
  value: string;
  change: (value: string) => void;
  onKey: (event: KeyboardEvent) => void;
  /** For a field that appears after its dialog has opened. */
  takesFocus?: boolean;
}

export function FormField({ field, value, change, onKey, takesFocus }: FieldProps) {
  const id = useId();
  const { label, placeholder, hint, rows, isCode, isFolder, options } = field;
  const shared = {
    id,
    value,
    className: isCode ? "input code" : "input",
    spellCheck: isCode ? false : undefined,
    autoFocus: takesFocus,
    onKeyDown: onKey,
    onChange: (event: { target: { value: string } }) => change(event.target.value),
  };
  const browse = async () => change((await backend.pickPath(label, true)) ?? value);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="field-line">
        {options ? (
          <select {...shared}>
            {options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </select>
        ) : rows ? (
          <textarea {...shared} rows={rows} placeholder={placeholder} />
        ) : (
          <input {...shared} placeholder={placeholder} onFocus={(event) => event.target.select()} />
        )}
        {isFolder && (
          <Button aria-label={t("app.browse")} data-tip={t("app.browse")} onClick={browse}>
            <FolderOpen size={14} />
            <span className="browse-label">{t("app.browse")}</span>
          </Button>
        )}
      </div>
      {hint && <p className="field-hint">{hint}</p>}
    </div>
  );
}

interface CheckProps {
  name: string;
  label: string;
  hint: string;
  isChecked: boolean;
  change: (isChecked: boolean) => void;
  onKey: (event: KeyboardEvent) => void;
}

export function CheckField({ name, label, hint, isChecked, change, onKey }: CheckProps) {
  return (
    <label className="check-field">
      <input
        type="checkbox"
        name={name}
        checked={isChecked}
        onChange={() => change(!isChecked)}
        onKeyDown={onKey}
      />
      <span>
        {label}
        <span className="field-hint">{hint}</span>
      </span>
    </label>
  );
}
