// The Markdown table.
import type { Verdict } from "./verdicts";

export interface Row {
  measure: string;
  /** By the server's name. */
  cells: Record<string, string>;
  verdict?: Verdict;
}

export function cellsOf<Figure>(figures: Map<string, Figure>, write: (figure: Figure) => string) {
  return Object.fromEntries([...figures].map(([server, figure]) => [server, write(figure)]));
}

export function markdownTable(servers: string[], rows: Row[]): string {
  const header = ["Measure", ...servers, "Target", "Result"];
  const body = rows.map(({ measure, cells, verdict }) => [
    measure,
    ...servers.map((server) => cells[server] ?? ""),
    verdict?.target ?? "",
    verdict ? result(verdict) : "",
  ]);
  return [header, header.map(() => "---"), ...body]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function result({ met, ratio }: Verdict) {
  if (met === null) return "not compared";
  const word = met ? "met" : "**missed**";
  return ratio ? `${word} (${ratio})` : word;
}
