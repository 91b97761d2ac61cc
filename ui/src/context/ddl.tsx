// The dialog that turns pasted SQL into schemas, and shows first what it will do.
import { t } from "i18next";
import { Table2 } from "lucide-react";
import { useDeferredValue } from "react";
import { backend } from "../backend";
import { useDdlPreview } from "../backend/queries";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";
import { openForm } from "../overlays/form";
import { save } from "../state/changes";
import type { Plan } from "../workflow/plan";

const MOST_LISTED = 50;

/** `show` gets the first table that was saved. */
export function pasteDdl(plan: Plan, show: (table: string) => void) {
  openForm({
    title: t("ddl.title"),
    isWide: true,
    fields: {
      ddl: {
        label: t("field.ddl"),
        rows: 10,
        isCode: true,
        placeholder: t("ddl.placeholder"),
        hint: t("ddl.hint"),
      },
    },
    preview: ({ ddl }) => <Preview plan={plan} ddl={ddl} />,
    action: t("app.save"),
    submit: ({ ddl }) => save(plan.ref.store, backend.saveDdl(plan.ref, ddl)),
    after: ({ made }) => made && show(made),
  });
}

function Preview({ plan, ddl }: { plan: Plan; ddl: string }) {
  const { data, error } = useDdlPreview(plan.ref, useDeferredValue(ddl));
  if (error) return <Problem text={explain(error)} />;
  if (!data || ddl.trim() === "") return null;
  const skipped = data.skipped.toSorted((a, b) => Number(a.is_harmless) - Number(b.is_harmless));
  return (
    <div className="ddl-preview" role="status">
      <p className="ddl-tables">
        <span>{t("ddl.tables", { count: data.tables.length })}</span>
        {data.tables.map((table) => (
          <span key={table} className="chip">
            <Table2 size={12} />
            {table}
          </span>
        ))}
        {data.dropped.map((table) => (
          <span key={table} className="chip attention">
            {t("ddl.dropped", { table })}
          </span>
        ))}
      </p>
      {skipped.length > 0 && (
        <details open={!skipped.every((one) => one.is_harmless)}>
          <summary>{t("ddl.skipped", { count: skipped.length })}</summary>
          <ul>
            {skipped.slice(0, MOST_LISTED).map((one) => (
              <li key={`${one.line} ${one.statement}`} data-harmless={one.is_harmless}>
                <span className="count">{t("ddl.line", { line: one.line })}</span>
                <code className="one-line">{one.statement}</code>
                <span className="ddl-reason">
                  {typeof one.reason === "string"
                    ? t(`ddl.reason.${one.reason}`)
                    : t(`ddl.limit.${one.reason.over_limit}`)}
                </span>
              </li>
            ))}
            {skipped.length > MOST_LISTED && (
              <li className="muted">{t("app.andMore", { more: skipped.length - MOST_LISTED })}</li>
            )}
          </ul>
        </details>
      )}
    </div>
  );
}
