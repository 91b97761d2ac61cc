import { t } from "i18next";
import { Columns3, Plus, X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Grid } from "../backend";
import { chordOf } from "../commands/keys";
import { IconButton } from "../components/buttons";
import { openForm } from "../overlays/form";

const KNOWN = [
  "columns",
  "indexes",
  "relations",
  "name",
  "type",
  "description",
  "references",
] as const;

/** Agents name their own sections and headings, and those are shown as they are. */
function titleOf(name: string): string {
  const known = KNOWN.find((word) => word === name);
  return known ? t(`schema.${known}`) : name;
}

const CHARACTERS = { fewest: 12, most: 48 };

/** Shares of the table's width, by the longest text of each column. */
function widthsOf({ headings, rows }: Grid): string[] {
  const lengths = headings.map((_, column) =>
    Math.min(
      CHARACTERS.most,
      rows.reduce(
        (most, { cells }) => Math.max(most, cells[column]?.length ?? 0),
        CHARACTERS.fewest,
      ),
    ),
  );
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return lengths.map((length) => `${(100 * length) / total}%`);
}

export function GridEditor({
  grid,
  change,
}: {
  grid: Grid;
  change: ((grid: Grid) => void) | null;
}) {
  const body = useRef<HTMLTableSectionElement>(null);
  const { headings, rows } = grid;
  const title = titleOf(grid.name);
  // Taken once, so that the columns stay still under the typing.
  const [widths] = useState(() => widthsOf(grid));
  const focus = (row: number, column: number) =>
    body.current?.rows[row]?.cells[column]?.querySelector("input")?.focus();

  const addRow = () => {
    flushSync(() =>
      change?.({ ...grid, rows: [...rows, { origin: null, cells: headings.map(() => "") }] }),
    );
    focus(rows.length, 0);
  };
  const addHeading = () =>
    openForm({
      title: t("schema.addHeading"),
      fields: { name: { label: t("field.name"), placeholder: t("schema.headingPlaceholder") } },
      action: t("app.add"),
      submit: async ({ name }) => name.trim(),
      after: (name) => {
        if (name === "" || headings.includes(name)) return;
        change?.({
          ...grid,
          headings: [...headings, name],
          rows: rows.map((row) => ({ ...row, cells: [...row.cells, ""] })),
        });
      },
    });
  const onKey = (event: KeyboardEvent, row: number, column: number) => {
    const step = { arrowup: -1, arrowdown: 1, enter: 1 }[chordOf(event)];
    if (!step) return;
    event.preventDefault();
    if (event.key === "Enter" && row === rows.length - 1) addRow();
    else focus(row + step, column);
  };

  return (
    <section className="field grid" data-grid={grid.name}>
      <header>
        <h3 className="fill one-line">{title}</h3>
        {change && rows.length > 0 && (
          <IconButton icon={Columns3} label={t("schema.addHeading")} onClick={addHeading} />
        )}
        {change && (
          <IconButton icon={Plus} label={t("schema.addRow", { title })} onClick={addRow} />
        )}
      </header>
      {rows.length > 0 && (
        <div className="grid-frame">
          <table>
            <thead>
              <tr>
                {headings.map((heading, column) => (
                  <th key={heading} scope="col" style={{ width: widths[column] }}>
                    {titleOf(heading)}
                  </th>
                ))}
                {change && <td className="grid-end" />}
              </tr>
            </thead>
            <tbody ref={body}>
              {rows.map((row, at) => (
                <tr key={at}>
                  {headings.map((heading, column) => (
                    <td key={heading}>
                      <input
                        aria-label={t("schema.cell", { heading: titleOf(heading), row: at + 1 })}
                        spellCheck={false}
                        readOnly={!change}
                        value={row.cells[column] ?? ""}
                        onKeyDown={(event) => onKey(event, at, column)}
                        onChange={({ target }) =>
                          change?.({
                            ...grid,
                            rows: rows.with(at, {
                              ...row,
                              cells: row.cells.with(column, target.value),
                            }),
                          })
                        }
                      />
                    </td>
                  ))}
                  {change && (
                    <td className="grid-end">
                      <IconButton
                        icon={X}
                        label={t("schema.removeRow", { row: at + 1 })}
                        onClick={() => change({ ...grid, rows: rows.toSpliced(at, 1) })}
                      />
                    </td>
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
