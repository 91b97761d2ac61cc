// Keeps the arrows of the architecture running one way. It reads the sources, and builds nothing.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, Stop } from "./shell.mjs";

/** Lowest first. A module imports only from earlier rows, so those of one row are strangers. */
const CORE = [
  ["model"],
  ["project"],
  ["caller"],
  ["db"],
  ["rules"],
  ["evidence"],
  ["context"],
  ["templates"],
  ["views"],
  ["ops"],
  ["report", "review", "run", "sample", "sharing", "transfer"],
];

/** The same for crates. */
const CRATES = [
  ["base", "process"],
  ["git", "outline", "clients", "checks", "agents"],
  ["checkout"],
  ["core"],
  ["exchange"],
  ["replies"],
  ["sync"],
  ["mcp", "runner"],
  ["cli", "properties"],
];

/** What the core's root re-exports. @type {Record<string, string>} */
const AT_ROOT = { Caller: "caller", Store: "db", Outcome: "db", Error: "model", Result: "model" };

/**
 * @param {string[][]} layers
 * @param {string} from
 * @param {string} to
 */
function isUpward(layers, from, to) {
  const rank = (/** @type {string} */ name) => layers.findIndex((row) => row.includes(name));
  return from !== to && rank(to) >= rank(from);
}

/**
 * The first names of the paths that start at the crate's root, by `crate::` or by enough `super::`.
 * @param {string} code
 * @param {number} depth Of the file's module below the root.
 */
function rootsNamed(code, depth) {
  const start = new RegExp(`(?:\\bcrate::|(?:super::){${depth}})(\\{[^;]*|\\w+)`, "g");
  return [...code.matchAll(start)].flatMap(([, named = ""]) =>
    [...named.matchAll(/(?:^\{?|,)\s*(\w+)/g)].map(([, name = ""]) => AT_ROOT[name] ?? name),
  );
}

/**
 * @param {string} path Within `crates/core/src`, with `/`.
 * @param {string} source
 * @returns {string[]} The rules that the file breaks.
 */
export function faultsInCore(path, source) {
  const [layer = "", ...rest] = path.replace(/(\/mod)?\.rs$/, "").split("/");
  if (layer === "lib") return [];
  if (!CORE.flat().includes(layer)) return ["is in no layer"];
  const code = (source.split("#[cfg(test)]\nmod ")[0] ?? "").replaceAll(/^\s*\/\/.*$/gm, "");
  const above = rootsNamed(code, rest.length + 1).filter((to) => isUpward(CORE, layer, to));
  const texts = [...code.matchAll(/"(?:\\.|[^"\\])*"/gs)].join();
  /** @type {[unknown, string][]} */
  const rules = [
    [above.length, `imports ${[...new Set(above)].join(" and ")}, which is not below it`],
    // A method needs no import, and so would hide an arrow.
    [layer !== "db" && /^impl\S* (Store|Rows|Writer)\b/m.test(code), "adds methods to the store"],
    [path !== "db/store.rs" && /^impl Store\b/m.test(code), "adds methods to Store"],
    [layer !== "db" && /\brusqlite\b/.test(code), "uses SQLite outside db"],
    [/(?<!:)\bError::(new|invalid)\(/.test(code), "has an error with no cause"],
    [/workflow-manager |\bworkflow_(?!id|counters)[a-z]/.test(texts), "names a tool or a command"],
  ];
  return rules.filter(([isBroken]) => isBroken).map(([, rule]) => rule);
}

/**
 * @param {string} name A folder in `crates`.
 * @param {string} manifest
 */
export function faultsInManifest(name, manifest) {
  if (!CRATES.flat().includes(name)) return ["is in no layer"];
  const used = [...manifest.matchAll(/^workflow-(\w+)/gm)].map(([, other = ""]) => other);
  const above = used.filter((other) => isUpward(CRATES, name, other));
  return above.map((other) => `depends on ${other}, which is not below it`);
}

export function checkLayers() {
  const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");
  const sources = readdirSync(join(root, "crates/core/src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".rs"))
    .map((path) => path.replaceAll("\\", "/"));
  const faults = [
    ...sources.flatMap((path) => {
      const file = `crates/core/src/${path}`;
      return faultsInCore(path, read(file)).map((fault) => `${file} ${fault}.`);
    }),
    ...readdirSync(join(root, "crates")).flatMap((name) => {
      const found = faultsInManifest(name, read(`crates/${name}/Cargo.toml`));
      return found.map((fault) => `crates/${name} ${fault}.`);
    }),
  ];
  if (faults.length > 0) throw new Stop(`${faults.join("\n")}\nSee docs/architecture.md.`);
}
