// Scores the dependencies that workflow_review_plan infers, on plans whose real ones are hidden.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Stop } from "../shell.mjs";
import { buildSidecar } from "./build";
import type { Client } from "./client";
import { ScratchHome } from "./folders";
import { readPlan } from "./plan";
import { runBenchmark } from "./run";
import { Sidecar } from "./servers/sidecar";

const USAGE = `Usage: npx tsx scripts/bench/inference.ts [OPTIONS] [TASKS_JSON…]

Each Task Master tasks.json gives one plan for each tag: its top-level tasks.

  --sidecar PATH  Use this sidecar instead of building one
  --no-built-in   Leave out the 15-task plan
  --show          Print each suggestion of the first shuffle`;

const SEEDS = [1, 2, 3, 4, 5];
const ID_MENTION =
  /\b(?:sub)?tasks?[\s#-]*(?:ID:?\s*)?\d+(?:\.\d+)*(?:(?:\s*(?:,|and|&|-)\s*)+#?\d+(?:\.\d+)*)*|#\d+/gi;

interface KnownTask {
  name: string;
  description: string;
  dependencies: KnownTask[];
}

interface KnownPlan {
  title: string;
  tasks: KnownTask[];
}

interface TaskMasterTag {
  tasks: {
    id: number | string;
    title: string;
    description?: string;
    details?: string;
    dependencies?: (number | string)[];
  }[];
}

interface Suggestion {
  task_id: string;
  depends_on: string;
  reason: string;
}

interface Guess {
  task: KnownTask;
  dependsOn: KnownTask;
  reason: string;
  isRight: boolean;
}

/** One shuffle of one plan. */
interface Trial {
  tasks: number;
  rightPairs: number;
  guesses: Guess[];
}

function planOf(title: string, { tasks }: TaskMasterTag): KnownPlan {
  const known = tasks.map(({ title, description = "", details = "" }) => ({
    name: title.replace(ID_MENTION, "a task"),
    description: `${description}\n${details}`.replace(ID_MENTION, "a task").trim(),
    dependencies: [] as KnownTask[],
  }));
  const byId = new Map(tasks.map(({ id }, index) => [String(id), known[index]]));
  tasks.forEach(({ dependencies = [] }, index) => {
    // Task Master sometimes joins several ids in one string.
    const ids = dependencies.flatMap((id) => String(id).split(","));
    known[index]?.dependencies.push(...ids.flatMap((id) => byId.get(id.trim()) ?? []));
  });
  return { title, tasks: known };
}

function taskMasterPlans(file: string): KnownPlan[] {
  const content = JSON.parse(readFileSync(file, "utf8"));
  if (Array.isArray(content.tasks)) return [planOf(basename(file), content)];
  const tags = Object.entries<TaskMasterTag>(content).filter(([, tag]) => tag?.tasks?.length > 1);
  if (tags.length === 0) throw new Stop(`${file} holds no Task Master plan.`);
  return tags.map(([name, tag]) => planOf(`${basename(file)}, ${name}`, tag));
}

function builtInPlan(): KnownPlan {
  const { tasks } = readPlan(fileURLToPath(new URL("plan.json", import.meta.url)));
  return planOf("15-task plan", { tasks: tasks.map((task, at) => ({ ...task, id: at + 1 })) });
}

function shuffled<Item>(items: Item[], seed: number): Item[] {
  let state = seed;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state;
  };
  const keyed = items.map((item) => ({ item, key: next() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** All that a task waits for, directly or not. */
function awaitedBy(task: KnownTask) {
  const awaited = new Set(task.dependencies);
  for (const other of awaited) for (const further of other.dependencies) awaited.add(further);
  awaited.delete(task);
  return awaited;
}

async function suggestionsFor(client: Client, workflow_id: string) {
  const suggestions: Suggestion[] = [];
  let cursor: string | undefined;
  do {
    const { text } = await client.call("workflow_review_plan", { workflow_id, cursor });
    const page = JSON.parse(text) as { suggested_dependencies: Suggestion[]; next_cursor?: string };
    suggestions.push(...page.suggested_dependencies);
    cursor = page.next_cursor;
  } while (cursor);
  return suggestions;
}

async function runTrial(client: Client, plan: KnownPlan, seed: number): Promise<Trial> {
  const tasks = shuffled(plan.tasks, seed * 7_919);
  const { text } = await client.call("workflow_create", {
    feature_name: `${plan.title} ${seed}`,
    tasks: tasks.map(({ name, description }) => ({ name, description })),
  });
  const { workflow_id } = JSON.parse(text) as { workflow_id: string };
  const withId = (id: string) => tasks[Number(id.replace("task-", "")) - 1] as KnownTask;
  const guesses = (await suggestionsFor(client, workflow_id)).map((suggestion) => {
    const [task, dependsOn] = [withId(suggestion.task_id), withId(suggestion.depends_on)];
    return { task, dependsOn, reason: suggestion.reason, isRight: awaitedBy(task).has(dependsOn) };
  });
  return { tasks: tasks.length, rightPairs: sum(tasks, (task) => awaitedBy(task).size), guesses };
}

function sum<Item>(items: Item[], count: (item: Item) => number) {
  return items.reduce((total, item) => total + count(item), 0);
}

function percent(part: number, whole: number) {
  return whole === 0 ? "" : `${Math.round((100 * part) / whole)}%`;
}

/** Counts are means over the shuffles. */
function row(title: string, trials: Trial[]) {
  const guesses = trials.flatMap((trial) => trial.guesses);
  const tasks = sum(trials, (trial) => trial.tasks);
  const served = sum(trials, (trial) => new Set(trial.guesses.map((guess) => guess.task)).size);
  const pairs = (trial: Trial) => trial.tasks * (trial.tasks - 1);
  const cells = [
    title,
    tasks / SEEDS.length,
    guesses.length / SEEDS.length,
    percent(guesses.filter((guess) => guess.isRight).length, guesses.length),
    percent(served, tasks),
    percent(
      sum(trials, (trial) => trial.rightPairs),
      sum(trials, pairs),
    ),
    percent(
      sum(trials, (t) => (t.guesses.length * t.rightPairs) / pairs(t)),
      guesses.length,
    ),
  ];
  return `| ${cells.join(" | ")} |`;
}

/** A reason starts with the same words for each suggestion of one rule. */
function rowsByRule(trials: Trial[]) {
  const ruleOf = (guess: Guess) => guess.reason.replace(/[:.].*/, "");
  const rules = new Set(trials.flatMap((trial) => trial.guesses.map(ruleOf)));
  return [...rules].map((rule) => {
    const isOfRule = (guess: Guess) => ruleOf(guess) === rule;
    return row(
      rule,
      trials.map((trial) => ({ ...trial, guesses: trial.guesses.filter(isOfRule) })),
    );
  });
}

async function score() {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { sidecar: { type: "string" }, "no-built-in": flag, show: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  const plans = positionals.flatMap(taskMasterPlans);
  if (!values["no-built-in"]) plans.push(builtInPlan());
  const program = values.sidecar ? resolve(values.sidecar) : buildSidecar();
  const client = await new Sidecar(program).start(new ScratchHome());

  const rows = [
    "| Plan | Tasks | Suggestions | Right | Tasks with one | Chance | Chance, by suggestions |",
    "|---|---|---|---|---|---|---|",
  ];
  const pooled: Trial[] = [];
  for (const plan of plans) {
    const trials: Trial[] = [];
    for (const seed of SEEDS) trials.push(await runTrial(client, plan, seed));
    for (const { task, dependsOn, reason, isRight } of (values.show && trials[0]?.guesses) || [])
      console.log([isRight ? "right" : "wrong", task.name, dependsOn.name, reason].join("\t"));
    rows.push(row(plan.title, trials));
    pooled.push(...trials);
  }
  await client.closeInput();
  console.log([...rows, row("Pooled", pooled), ...rowsByRule(pooled)].join("\n"));
}

await runBenchmark(score);
