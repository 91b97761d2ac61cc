import { t } from "i18next";
import { useId } from "react";
import type { Document } from "../backend";
import { GrowingText } from "../components/GrowingText";
import { fromLines, toLines } from "../components/lines";
import type { Strings } from "../i18n/en";
import { GridEditor } from "./GridEditor";

interface Props {
  document: Document;
  /** Null where it is only to be read. */
  change: ((document: Document) => void) | null;
}

interface Look {
  label: keyof Strings["field"];
  hint?: string;
  /** `line` takes no line breaks, and `code` is set in a fixed width. */
  style?: "line" | "line code" | "code" | "tall";
}

type KeysOf<D, V> = { [K in keyof D]: D[K] extends V ? K : never }[keyof D];

export function DocumentForm({ document, change }: Props) {
  const fieldsOf = <D extends Document>(own: D) => ({
    text: (name: KeysOf<D, string>, look: Look) => (
      <Field
        {...look}
        text={String(own[name])}
        change={change && ((text) => change({ ...own, [name]: text }))}
      />
    ),
    list: (name: KeysOf<D, string[]>, look: Look) => (
      <Field
        hint={t("context.oneALine")}
        {...look}
        text={toLines(own[name] as string[])}
        change={change && ((text) => change({ ...own, [name]: fromLines(text) }))}
      />
    ),
  });

  const fields = () => {
    switch (document.kind) {
      case "file": {
        const hint = t("context.outlineHint");
        const { text, list } = fieldsOf(document);
        return (
          <>
            {text("name", { label: "file_path", style: "line code", hint: t("context.pathHint") })}
            {text("file_type", {
              label: "file_type",
              style: "line",
              hint: t("context.fileTypeHint"),
            })}
            {text("description", { label: "description", style: "tall" })}
            {list("fields", { label: "fields", style: "code", hint })}
            {list("methods", { label: "methods", style: "code", hint })}
            {list("dependencies", { label: "dependencies", style: "code", hint })}
          </>
        );
      }
      case "table":
        return (
          <>
            {fieldsOf(document).text("name", { label: "table_name", style: "line code" })}
            {document.grids.map((grid, at) => (
              <GridEditor
                key={grid.name}
                grid={grid}
                change={
                  change &&
                  ((next) => change({ ...document, grids: document.grids.with(at, next) }))
                }
              />
            ))}
          </>
        );
      case "standard": {
        const { text, list } = fieldsOf(document);
        return (
          <>
            {text("name", { label: "name", style: "line" })}
            {text("content", { label: "content", style: "tall" })}
            {list("applies_to", { label: "applies_to", hint: t("context.appliesToHint") })}
          </>
        );
      }
      case "output": {
        const { text, list } = fieldsOf(document);
        return (
          <>
            {text("notes", { label: "notes", style: "tall" })}
            {text("summary", { label: "summary", hint: t("context.summaryHint") })}
            {list("decisions", { label: "decisions" })}
            {list("created_files", { label: "created_files", style: "code" })}
            {list("modified_files", { label: "modified_files", style: "code" })}
          </>
        );
      }
    }
  };
  return <div className="document">{fields()}</div>;
}

function Field({
  label,
  hint,
  style,
  text,
  change,
}: Look & { text: string; change: ((text: string) => void) | null }) {
  const id = useId();
  const isLine = style?.startsWith("line");
  return (
    <div className="field">
      <label htmlFor={id}>{t(`field.${label}`)}</label>
      <GrowingText
        id={id}
        className={style}
        value={text}
        placeholder={change ? hint : undefined}
        readOnly={!change}
        spellCheck={!style?.includes("code")}
        onChange={({ target }) =>
          change?.(isLine ? target.value.replaceAll("\n", "") : target.value)
        }
      />
    </div>
  );
}
