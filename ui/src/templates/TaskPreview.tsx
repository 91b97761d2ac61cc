import { t } from "i18next";

const MOST_SHOWN = 30;

interface Props {
  names: string[];
  /** What stands for a variable so far. */
  valueOf: (variable: string) => string | undefined;
}

/** A template's tasks, with the places marked that its variables fill. */
export function TaskPreview({ names, valueOf: fillIn }: Props) {
  const lines = names.slice(0, MOST_SHOWN).map((name, line) => ({
    line,
    parts: name.split(/({{[^{}]+}})/).map((text, at) => ({
      at,
      text,
      value: at % 2 === 1 ? fillIn(text.slice(2, -2).trim()) : undefined,
    })),
  }));
  return (
    <div className="field">
      <h3>{t("template.tasks", { count: names.length })}</h3>
      <ol className="gallery-tasks">
        {lines.map(({ line, parts }) => (
          <li key={line}>
            {parts.map(({ at, text, value }) => (value ? <mark key={at}>{value}</mark> : text))}
          </li>
        ))}
      </ol>
      {names.length > MOST_SHOWN && (
        <p className="field-hint">{t("app.andMore", { more: names.length - MOST_SHOWN })}</p>
      )}
    </div>
  );
}
