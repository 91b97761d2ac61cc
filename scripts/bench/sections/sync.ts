// Syncing one change after 50,000 beside the same after 500, through a bare repository.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { ScratchHome } from "../folders";
import { milliseconds, whole } from "../format";
import { copiedTasks, type Plan } from "../plan";
import { progress } from "../progress";
import { medians, sample } from "../sampling";
import type { Sidecar } from "../servers/sidecar";
import type { Row } from "../table";
import { atMostTimes } from "../verdicts";

const [FEW, MANY] = [500, 50_000];
const RULE = { warmUp: 3, timed: 30 };
const MEASURES = { send: "send", receive: "receive", merge: "receive one, merge and send one" };

function run(home: ScratchHome, program: string, args: string[], input = "") {
  return execFileSync(program, args, { cwd: home.project, env: home.env, input, stdio: "pipe" })
    .toString()
    .trim();
}

/** The log of a teammate who adds, starts and completes one task after another. */
function* teammateChanges(plan: Plan, count: number) {
  let previous: string | undefined;
  for (const [index, task] of copiedTasks(plan, Math.ceil(count / 3)).entries()) {
    const [uuid, at] = [randomUUID(), Date.now()];
    const change = (verb: string, entity: string, fields: object) => ({
      do: verb,
      entity,
      uuid,
      fields,
    });
    const { title: name, description } = task;
    const made = { id: `task-b${index + 1}`, name, description, status: "pending", created_at: at };
    const edges = previous ? [change("make", "dependency", { depends_on: previous })] : [];
    yield { action: "add_tasks", changes: [change("make", "task", made), ...edges] };
    const started = change("edit", "task", { status: "in_progress", started_at: at });
    yield { action: "claim_task", changes: [started] };
    const finished = change("edit", "task", { status: "completed", finished_at: at });
    const output = change("make", "output", { notes: task.note });
    yield { action: "complete_task", changes: [finished, output] };
    previous = uuid;
  }
}

/** One commit for each change, which is the most that there can be. */
function growLog(host: ScratchHome, plan: Plan, count: number) {
  const ref = run(host, "git", ["for-each-ref", "--format=%(refname)"]);
  const common = { format: 1, workflow: ref.slice(-36), person: "B", letters: 1 };
  const start = Math.floor(Date.now() / 1000) - count;
  const commits = [...teammateChanges(plan, count)].slice(0, count).map((entry, index) => {
    const header = JSON.stringify({ ...common, number: index + 2 });
    const content = `${header}\n${JSON.stringify({ id: randomUUID(), at: Date.now(), ...entry })}\n`;
    return (
      `commit ${ref}\ncommitter B <> ${start + index} +0000\ndata 0\n` +
      (index === 0 ? `from ${ref}^0\n` : "") +
      `M 100644 inline changes.jsonl\ndata ${Buffer.byteLength(content)}\n${content}\n`
    );
  });
  run(host, "git", ["fast-import", "--quiet"], commits.join(""));
}

function teamAfter(sidecar: Sidecar, plan: Plan, count: number) {
  progress(`sync: ${whole(count)} changes`);
  const [host, first, second] = [new ScratchHome(), new ScratchHome(), new ScratchHome()];
  run(host, "git", ["init", "--bare"]);
  for (const home of [first, second]) run(home, "git", ["clone", host.project, "."]);
  const add = (home: ScratchHome) => run(home, sidecar.program, ["add", "Plan", "One more"]);
  const sync = (home: ScratchHome, expected: string) => {
    const start = performance.now();
    const printed = run(home, sidecar.program, ["sync"]);
    const ms = performance.now() - start;
    if (!printed.includes(expected)) throw new Error(`Expected '${expected}': ${printed}`);
    return ms;
  };
  run(first, sidecar.program, ["create", "Plan", "First"]);
  run(first, sidecar.program, ["share", "Plan", "--yes"]);
  growLog(host, plan, count);
  const join = sync(second, `joined, ${count + 1} changes received.`);
  sync(first, `synced, ${count} changes received.`);
  const round = () => {
    add(first);
    const [send, receive] = [sync(first, "1 change sent."), sync(second, "1 change received.")];
    for (const home of [first, second]) add(home);
    sync(first, "1 change sent.");
    const merge = sync(second, "1 change received, 1 change sent.");
    sync(first, "1 change received.");
    return { send, receive, merge };
  };
  return { join, round, homes: [host, first, second] };
}

export async function measureSync(sidecar: Sidecar, plan: Plan): Promise<Row[]> {
  const [few, many] = [teamAfter(sidecar, plan, FEW), teamAfter(sidecar, plan, MANY)];
  const rounds = await sample(RULE, async () => ({ small: few.round(), large: many.round() }));
  const [small, large] = [medians(rounds.map((r) => r.small)), medians(rounds.map((r) => r.large))];
  for (const home of [...few.homes, ...many.homes]) home.remove();

  const sizes = `after ${whole(FEW)} → ${whole(MANY)} changes`;
  const cells = (...times: number[]) => ({ [sidecar.name]: times.map(milliseconds).join(" → ") });
  const rows = (Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((name) => ({
    measure: `Sync of one change, ${sizes}: ${MEASURES[name]}`,
    cells: cells(small[name], large[name]),
    verdict: atMostTimes(large[name], small[name], 2, `the cost after ${whole(FEW)}`),
  }));
  return [...rows, { measure: `Joining ${sizes}`, cells: cells(few.join, many.join) }];
}
