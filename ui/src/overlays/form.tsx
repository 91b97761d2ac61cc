import { type ReactNode, useState } from "react";
import { type Field, FormField, FormFooter, useSubmission } from "./formParts";
import { Modal } from "./Modal";
import { closeOverlay, openOverlay } from "./overlay";
import { offerBack } from "./toast";

interface Form<Name extends string, Result> {
  title: string;
  text?: string;
  fields: Record<Name, Field>;
  /** Stands under the fields. */
  preview?: (values: Record<Name, string>) => ReactNode;
  /** Stands in the footer, as another way on. */
  aside?: (values: Record<Name, string>, cancel: () => void) => ReactNode;
  isWide?: boolean;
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

  const cancel = () => {
    closeOverlay();
    const holdsProse = fields.some(
      ([name, { rows, value = "" }]) => rows && values[name as Name] !== value,
    );
    if (holdsProse) offerBack(() => openOverlay(<FormDialog {...form} typed={values} />));
  };
  const submission = useSubmission(async () => {
    const result = await form.submit(values);
    closeOverlay();
    form.after?.(result);
  });

  return (
    <Modal title={form.title} isWide={form.isWide} holdsText={fields.length > 0} close={cancel}>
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
              onKey={submission.onKey}
            />
          ))}
        {form.preview?.(values)}
      </div>
      <FormFooter
        submission={submission}
        action={form.action}
        isDangerous={form.isDangerous}
        cancel={cancel}
      >
        {form.aside?.(values, cancel)}
      </FormFooter>
    </Modal>
  );
}
