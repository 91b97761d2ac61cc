// What measuring a task's real changes adds to a claim and to a completion, against `git status`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "../client";
import { ScratchHome } from "../folders";
import { milliseconds, whole } from "../format";
import { copiedTasks, type Plan } from "../plan";
import { progress } from "../progress";
import { median, medians, sample } from "../sampling";
import type { Claim, Sidecar } from "../servers/sidecar";
import type { Row } from "../table";
import { atMost } from "../verdicts";
import { lockHolds } from "../width/logs";
import { makeProject } from "../width/project";

const SIZES = [1000, 60_000];
const RULE = { warmUp: 2, timed: 15 };
const ALLOWANCE_MS = 30;
const CALLS = { claim: "a claim", goOn: "a completion with `claim_next`" } as const;

export async function measureEvidence(sidecar: Sidecar, plan: Plan, isCloned: boolean) {
  const row = (measure: string, cell: string): Row => ({
    measure,
    cells: { [sidecar.name]: cell },
  });
  const rows: Row[] = [];
  for (const size of isCloned ? [undefined] : SIZES) {
    const home = new ScratchHome();
    if (size) {
      makeProject(home, size);
      home.git("config", "--global", "--remove-section", "trace2");
      home.findSources();
    }
    const files = `${whole(home.git("ls-files", "-z").split("\0").length - 1)} files`;
    progress(`evidence: ${files}`);
    const outside = await timeCalls(sidecar, home, plan, { inProject: false, commits: false });
    rows.push(row(`${files}, outside any project: a claim; going on`, pair(outside)));
    for (const commits of [true, false]) {
      const inside = await timeCalls(sidecar, home, plan, { inProject: true, commits });
      const label = `${files}, ${commits ? "each task committed" : "nothing committed"}`;
      rows.push(row(`${label}: \`git status\``, milliseconds(inside.status)));
      for (const call of ["claim", "goOn"] as const) {
        const added = inside[call] - outside[call];
        const verdict = atMost(added, 2 * inside.status + ALLOWANCE_MS, "ms");
        rows.push({ ...row(`${label}: ${CALLS[call]} adds`, milliseconds(added)), verdict });
      }
      const held = `${milliseconds(outside.lock)} → ${milliseconds(inside.lock)}`;
      rows.push(row(`${label}: write lock, outside → inside`, held));
    }
    home.remove();
  }
  return rows;
}

const pair = ({ claim, goOn }: { claim: number; goOn: number }) =>
  `${milliseconds(claim)}; ${milliseconds(goOn)}`;

/** Each round claims a task, edits, goes on to the next, edits again, and completes that. */
async function timeCalls(
  { program }: Sidecar,
  home: ScratchHome,
  plan: Plan,
  { inProject, commits }: { inProject: boolean; commits: boolean },
) {
  const [cwd, logFile] = [inProject ? home.project : home.path, join(home.path, "stderr.log")];
  const env = { ...home.env, LOG_LEVEL: "info" };
  const client = await Client.start({ program, args: [], cwd, env, logFile });
  const call = async (tool: string, args: object) => {
    const { text, ms } = await client.call(`workflow_${tool}`, args);
    return { ms, reply: JSON.parse(text) as Claim & Reply };
  };
  const tasks = copiedTasks(plan, 2 * (RULE.warmUp + RULE.timed) + 1).map(({ title }, index) => ({
    name: title,
    dependencies: [index, index - 1].filter((position) => position > 0),
  }));
  const { workflow_id } = (await call("create", { feature_name: `Plan ${commits}`, tasks })).reply;
  const log = () => lockHolds(readFileSync(logFile, "utf8"));
  const earlier = log().length;
  const work = () => {
    if (inProject) home.work();
    if (commits) home.commit();
  };
  let agent: string | undefined;
  const rounds = await sample(RULE, async () => {
    const claim = await call("claim_task", { workflow_id, agent });
    agent = claim.reply.agent;
    work();
    const task_id = claim.reply.task?.id;
    const done = { workflow_id, agent, notes: "Done." };
    const goOn = await call("complete_task", { ...done, task_id, claim_next: true });
    work();
    await call("complete_task", { ...done, task_id: goOn.reply.next?.task?.id });
    const { evidence } = (await call("get_task_output", { workflow_id, task_id })).reply;
    if (inProject && !evidence?.changes?.length) throw new Error(`${task_id} was not measured.`);
    const started = performance.now();
    home.git("status", "--porcelain");
    return { claim: claim.ms, goOn: goOn.ms, status: performance.now() - started };
  });
  await client.closeInput();
  return { ...medians(rounds), lock: median(log().slice(earlier)) };
}

interface Reply {
  workflow_id?: string;
  next?: Claim;
  evidence?: { changes?: unknown[] };
}
