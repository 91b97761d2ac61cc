import { t } from "i18next";
import { useState } from "react";
import { backend, type WorkflowRef } from "../backend";
import { Button } from "../components/Button";
import { Problem } from "../components/notices";
import { Explained } from "../i18n/explain";
import { type Field, FormField, useSubmission } from "../overlays/formParts";
import { changeChecks } from "./queries";

const BLANK = { name: "", command: "", seconds: "" };

export function NewCheck({ workflow }: { workflow: WorkflowRef }) {
  const [values, setValues] = useState(BLANK);
  const { error, isBusy, submit, onKey } = useSubmission(async () => {
    const seconds = values.seconds.trim();
    if (!/^\d{0,9}$/.test(seconds)) throw new Explained(t("cause.not_a_whole_number"));
    await changeChecks(
      backend.addCheck(workflow, values.name, values.command, seconds ? Number(seconds) : null),
    );
    setValues(BLANK);
  });
  const field = (name: keyof typeof BLANK, looks: Field) => (
    <FormField
      field={looks}
      value={values[name]}
      change={(value) => setValues({ ...values, [name]: value })}
      onKey={onKey}
      takesFocus={name === "name"}
    />
  );
  return (
    <>
      <div className="new-check">
        {field("name", { label: t("field.name") })}
        {field("command", { label: t("checks.command"), isCode: true })}
        {field("seconds", { label: t("checks.seconds"), placeholder: t("checks.optional") })}
        <Button aria-busy={isBusy} disabled={!values.name || !values.command} onClick={submit}>
          {t("checks.add")}
        </Button>
      </div>
      {error && <Problem text={error} />}
    </>
  );
}
