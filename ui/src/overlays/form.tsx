import { t } from "i18next";
import { FolderOpen, LoaderCircle } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { backend } from "../backend";
import { chordOf } from "../commands/keys";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";
import { Modal } from "./Modal";
import { closeOverlay, openOverlay } from "./overlay";
import { offerBack } from "./toast";

interface Field {
  label: string;
  value?: string;
  placeholder?: string;
  hint?: string;
  /** Makes it a text area of that many lines. */
  rows?: number;
  isFolder?: boolean;
  isHidden?: boolean;
  options?: { value: string; label: string }[];
}

interface Form<Name extends string, Result> {
  title: string;
  text?: string;
  fields: Record<Name, Field>;
  action: string;
  isDangerous?: boolean;
  /** If it throws, the form stays open with the reason. */
  submit: (values: Record<Name, string>) => Promise<Result>;
  /** Runs once the form has closed. */
  after?: (result: Result) => void;
}

export function openForm<Name extends string, Result>(form: Form<Name, Result>) {
  openOverlay(<FormDialog {...form} />);
}

function FormDialog<Name extends string, Result>({
  typed,
  ...form
}: Form<Name, Result> & { typed?: Record<Name, string> }) {
  const fields = Object.entries<Field>(form.fields);
  const [values, setValues] = useState(
    () =>
      typed ??
      (Object.fromEntries(fields.map(([name, { value = "" }]) => [name, value])) as Record<
        Name,
        string
      >),
  );
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});

  const cancel = () => {
    closeOverlay();
    const holdsProse = fields.some(
      ([name, { rows, value = "" }]) => rows && values[name as Name] !== value,
    );
    if (holdsProse) offerBack(() => openOverlay(<FormDialog {...form} typed={values} />));
  };
  const submit = async () => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      const result = await form.submit(values);
      closeOverlay();
      form.after?.(result);
    } catch (error) {
      setState({ error: explain(error) });
    }
  };
  // Not a form element, whose own Enter would also submit in the middle of a composition.
  const onKey = (event: KeyboardEvent) => {
    const chord = chordOf(event);
    if (chord === "mod+enter" || (chord === "enter" && event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      void submit();
    }
  };

  return (
    <Modal title={form.title} holdsText={fields.length > 0} close={cancel}>
      <div className="form">
        {form.text && <p className="form-text">{form.text}</p>}
        {fields
          .filter(([, field]) => !field.isHidden)
          .map(([name, field]) => (
            <FormField
              key={name}
              field={field}
              value={values[name as Name]}
              change={(value) => setValues((now) => ({ ...now, [name]: value }))}
              onKey={onKey}
            />
          ))}
      </div>
      <footer>
        <div className="form-problem fill">{state.error && <Problem text={state.error} />}</div>
        <button type="button" className="button" data-first onClick={cancel}>
          {t("app.cancel")}
        </button>
        <button
          type="button"
          className={form.isDangerous ? "button danger" : "button accent"}
          aria-busy={state.isBusy}
          onClick={submit}
        >
          {state.isBusy && <LoaderCircle size={14} className="spinning" />}
          {form.action}
        </button>
      </footer>
    </Modal>
  );
}

interface FieldProps {
  field: Field;
  value: string;
  change: (value: string) => void;
  onKey: (event: KeyboardEvent) => void;
}

function FormField({ field, value, change, onKey }: FieldProps) {
  const id = useId();
  const { label, placeholder, hint, rows, isFolder, options } = field;
  const shared = {
    id,
    value,
    className: "input",
    onKeyDown: onKey,
    onChange: (event: { target: { value: string } }) => change(event.target.value),
  };
  const browse = async () => change((await backend.pickFolder()) ?? value);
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
          <button type="button" className="button" onClick={browse}>
            <FolderOpen size={14} />
            {t("app.browse")}
          </button>
        )}
      </div>
      {hint && <p className="field-hint">{hint}</p>}
    </div>
  );
}
