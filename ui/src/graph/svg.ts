// The graph as a picture that stands alone, in the colours of the current theme.
import { t } from "i18next";
import { stateOf } from "../components/icons";
import type { GraphNode, LinkEdge } from "./elements";
import { NODE, type Rect } from "./layout/shapes";

const MARGIN = 24;
const INSET = 10;
const STATE_COLOURS = {
  waiting: "--text-muted",
  ready: "--accent-text",
  in_progress: "--busy",
  blocked: "--attention",
  review: "--attention",
  completed: "--success",
  cancelled: "--text-muted",
  deferred: "--text-muted",
};

function element(
  name: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  // XML allows no control characters, even escaped.
  node.append(
    ...children.map((child) =>
      typeof child === "string" ? child.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ") : child,
    ),
  );
  return node;
}

export function svgOf(
  title: string,
  bounds: Rect,
  { nodes, edges }: { nodes: GraphNode[]; edges: LinkEdge[] },
): string {
  const styles = getComputedStyle(document.documentElement);
  const token = (name: string) => styles.getPropertyValue(name).trim();
  const ruler = document.createElement("canvas").getContext("2d");
  if (ruler) ruler.font = `13px ${token("--font")}`;
  const fits = (text: string, width: number) => (ruler?.measureText(text).width ?? 0) <= width;
  /** The start of `text` that fits, broken at a space where there is one, and the rest. */
  const split = (text: string, width: number): [string, string] => {
    if (fits(text, width)) return [text, ""];
    const characters = [...text].slice(0, width / 3);
    while (characters.length > 1 && !fits(`${characters.join("")}…`, width)) characters.pop();
    const start = characters.join("").replace(/(\S)\s+\S{0,12}$/, "$1");
    return [start, text.slice(start.length).trim()];
  };
  const label = (text: string, x: number, y: number, width: number, colour: string, size = 13) => {
    const [start, rest] = split(text, width);
    return element(
      "text",
      { x, y, fill: token(colour), "font-size": size },
      rest ? `${start}…` : start,
    );
  };

  const drawNode = (node: GraphNode) => {
    const [{ x, y }, { width = NODE.width, height = NODE.height }] = [node.position, node];
    const isCritical = node.type !== "box" && node.data.isCritical;
    const fill = token(node.type === "box" ? "--well" : "--surface");
    const frame = element("rect", {
      x,
      y,
      width,
      height,
      rx: 8,
      fill,
      stroke: token(isCritical ? "--text" : "--line-strong"),
      "stroke-width": isCritical ? 2 : 1,
    });
    const line = (text: string, row: number, colour: string, size?: number) =>
      label(text, x + INSET, y + 20 + 17 * row, width - 2 * INSET, colour, size);
    if (node.type === "task") {
      const { card } = node.data;
      const state = stateOf(card);
      return element(
        "g",
        {},
        element("title", {}, card.name),
        frame,
        line(`${card.id} · ${t(`state.${state}`)}`, 0, STATE_COLOURS[state], 12),
        ...split(card.name, width - 2 * INSET)
          .filter(Boolean)
          .map((part, row) => line(part, row + 1, "--text")),
      );
    }
    const { name, lane } = node.data.bundle;
    const progress =
      node.type === "folded"
        ? [line(t("board.progress", lane.progress), 1, "--text-muted", 12)]
        : [];
    return element("g", {}, frame, line(name, 0, "--text"), ...progress);
  };
  const drawEdge = ({ data }: LinkEdge) =>
    element("path", {
      d: data?.path.d ?? "",
      fill: "none",
      stroke: token(data?.isCritical ? "--text" : "--edge"),
      "stroke-width": data?.isCritical ? 2.5 : 1.25,
      "stroke-dasharray": data?.isInferred ? "1.5 2.5" : data?.isDashed ? "4 3" : "none",
    });

  const page = {
    x: bounds.x - MARGIN,
    y: bounds.y - MARGIN,
    width: bounds.width + 2 * MARGIN,
    height: bounds.height + 2 * MARGIN,
  };
  const svg = element(
    "svg",
    {
      viewBox: Object.values(page).join(" "),
      width: page.width,
      height: page.height,
      "font-family": token("--font"),
    },
    element("title", {}, title),
    element("rect", { ...page, fill: token("--canvas") }),
    ...nodes.filter(({ type }) => type === "box").map(drawNode),
    ...edges.filter(({ data }) => !data?.isSuggested).map(drawEdge),
    ...nodes.filter(({ type }) => type !== "box").map(drawNode),
  );
  return `${new XMLSerializer().serializeToString(svg)}\n`;
}
