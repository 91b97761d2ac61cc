// Scores the dependencies that workflow_review_plan infers, on plans whose real ones are hidden.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildSidecar } from "./build";
import type { Client } from "./client";
import { ScratchHome } from "./folders";
import { type KnownPlan, type KnownTask, knownPlans } from "./known-plans";
import { runBenchmark } from "./run";
import { Sidecar } from "./servers/sidecar";

const USAGE = `Usage: npx tsx scripts/bench/inference.ts [OPTIONS] FILE…

A FILE is a Task Master tasks.json, or a beads backlog whose name ends in .jsonl.

  --sidecar PATH  Use this sidecar instead of building one
  --show          Print each suggestion`;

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

interface Trial {
  plan: KnownPlan;
  guesses: Guess[];
}

/** So that no rule can score by the order in which the authors listed their tasks. */
function shuffled<Item>(items: Item[]): Item[] {
  let state = 7_919;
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

async function runTrial(client: Client, home: ScratchHome, plan: KnownPlan): Promise<Trial> {
  const tasks = shuffled(plan.tasks);
  const lines = tasks.map(({ name, description, created_at }, at) =>
    JSON.stringify({ id: `item-${at}`, title: name, description, created_at }),
  );
  const from_file = `${randomUUID()}.jsonl`;
  home.write(from_file, lines.join("\n"));
  const { text } = await client.call("workflow_create", { feature_name: from_file, from_file });
  const { workflow_id } = JSON.parse(text) as { workflow_id: string };
  const withId = (id: string) => tasks[Number(id.replace("task-", "")) - 1] as KnownTask;
  const guesses = (await suggestionsFor(client, workflow_id)).map((suggestion) => {
    const [task, dependsOn] = [withId(suggestion.task_id), withId(suggestion.depends_on)];
    return { task, dependsOn, reason: suggestion.reason, isRight: awaitedBy(task).has(dependsOn) };
  });
  await client.call("workflow_delete", { workflow_id });
  return { plan, guesses };
}

function sum<Item>(items: Item[], count: (item: Item) => number) {
  return items.reduce((total, item) => total + count(item), 0);
}

function percent(part: number, whole: number) {
  return whole === 0 ? "" : `${Math.round((100 * part) / whole)}%`;
}

function row(title: string, trials: Trial[]) {
  const guesses = trials.flatMap((trial) => trial.guesses);
  const tasks = sum(trials, ({ plan }) => plan.tasks.length);
  const served = sum(trials, (trial) => new Set(trial.guesses.map((guess) => guess.task)).size);
  const cells = [
    title,
    trials.length,
    trials.filter((trial) => trial.guesses.length > 0).length,
    tasks,
    guesses.length,
    percent(guesses.filter((guess) => guess.isRight).length, guesses.length),
    percent(served, tasks),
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
      `… ${rule}`,
      trials.map((trial) => ({ ...trial, guesses: trial.guesses.filter(isOfRule) })),
    );
  });
}

async function score() {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { sidecar: { type: "string" }, show: flag, help: flag },
  });
  if (values.help || positionals.length === 0) return console.log(USAGE);
  const program = values.sidecar ? resolve(values.sidecar) : buildSidecar();
  const home = new ScratchHome();
  const client = await new Sidecar(program).start(home);

  const trials: Trial[] = [];
  for (const plan of knownPlans(positionals)) trials.push(await runTrial(client, home, plan));
  await client.closeInput();
  for (const { plan, guesses } of values.show ? trials : [])
    for (const { task, dependsOn, isRight } of guesses)
      console.log([plan.kind, plan.title, isRight, task.name, dependsOn.name].join("\t"));

  console.log(
    "| Kind | Plans | With a suggestion | Tasks | Suggestions | Right | Tasks with one |",
  );
  console.log("|---|---|---|---|---|---|---|");
  for (const kind of new Set(trials.map(({ plan }) => plan.kind))) {
    const ofKind = trials.filter(({ plan }) => plan.kind === kind);
    console.log([row(kind, ofKind), ...rowsByRule(ofKind)].join("\n"));
  }
}

await runBenchmark(score);
