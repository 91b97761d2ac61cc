// The command line.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Stop } from "../shell.mjs";
import { SHAPES } from "./shapes";
import { SETTING_NAMES } from "./width/settings";

export const SECTIONS = [
  "tools",
  "plan",
  "context",
  "scenario",
  "start",
  "large",
  "scale",
  "search",
  "durable",
  "evidence",
  "import",
  "sync",
  "run",
  "width",
  "extremes",
] as const;
export type SectionName = (typeof SECTIONS)[number];

const DEADLINE_SECONDS = 20;

export const USAGE = `Usage: npm run bench -- [OPTIONS]

  --only A,B          Only these sections: ${SECTIONS.join(", ")}
  --shapes A,B        Only these graphs in the scale section: ${Object.keys(SHAPES).join(", ")}
  --rows A,B          Only the rows of width and extremes whose names hold one of these
  --settings A,B      Only these columns of the width section: ${SETTING_NAMES.join(", ")}
  --deadline SECONDS  How long one of those rows may take (default ${DEADLINE_SECONDS})
  --no-peers          Measure the sidecar alone
  --sidecar PATH      Use this sidecar instead of building one
  --app PATH          Use this app for the width section (Linux). With --sidecar, none is built
  --bare-commit PATH  Use this build of the bare_commit example
  --repository DIR    Make each project a clone of this git repository, and edit it in each task
  --plan FILE         Use this plan instead of scripts/bench/plan.json

Peers and scratch stores go in WORKFLOW_BENCH_CACHE, or else ~/.cache/workflow-manager-bench.`;

export function readOptions(args: string[]) {
  const values = parse(args);
  return {
    help: values.help ?? false,
    sections: choose(values.only, SECTIONS),
    shapes: choose(values.shapes, Object.keys(SHAPES)),
    rows: values.rows?.split(",") ?? [""],
    settings: choose(values.settings, SETTING_NAMES),
    deadlineSeconds: seconds(values.deadline ?? String(DEADLINE_SECONDS)),
    withPeers: !values["no-peers"],
    sidecar: existingFile(values.sidecar),
    app: existingFile(values.app),
    bareCommit: existingFile(values["bare-commit"]),
    repository: existingFile(values.repository),
    planFile: existingFile(values.plan) ?? fileURLToPath(new URL("plan.json", import.meta.url)),
  };
}

export type Options = ReturnType<typeof readOptions>;

function parse(args: string[]) {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const options = {
    help: flag,
    only: text,
    shapes: text,
    rows: text,
    settings: text,
    deadline: text,
    "no-peers": flag,
    sidecar: text,
    app: text,
    "bare-commit": text,
    repository: text,
    plan: text,
  };
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new Stop(`${(error as Error).message}\n\n${USAGE}`);
  }
}

function choose<Name extends string>(list: string | undefined, all: readonly Name[]): Name[] {
  const wanted = list?.split(",") ?? all;
  const unknown = wanted.find((name) => !all.includes(name as Name));
  if (unknown !== undefined) throw new Stop(`'${unknown}' is not one of: ${all.join(", ")}.`);
  return all.filter((name) => wanted.includes(name));
}

function seconds(text: string) {
  if (!(Number(text) > 0)) throw new Stop(`'${text}' is not a number of seconds.`);
  return Number(text);
}

function existingFile(path: string | undefined) {
  if (path === undefined) return undefined;
  // npm runs its scripts in the checkout's root, wherever the person typed the command.
  const file = resolve(process.env.INIT_CWD ?? ".", path);
  if (!existsSync(file)) throw new Stop(`There is no file ${file}.`);
  return file;
}
