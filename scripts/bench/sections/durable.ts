// What a durable write costs over stdio, against the least that SQLite could take for one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ScratchHome } from "../folders";
import { milliseconds } from "../format";
import { copiedTasks, followUp, type Plan } from "../plan";
import { progress } from "../progress";
import { type CallName, timeRound } from "../round";
import { median, medians, type Times } from "../sampling";
import { dataFolder, type Sidecar, SidecarSession, wrapTheLog } from "../servers/sidecar";
import type { Row } from "../table";
import { atMostTimes } from "../verdicts";

const OPEN_TASKS = 1000;
const BLOCKS = 20;
const ROUNDS_IN_A_BLOCK = 15;
const WRITES = ["add", "claim", "complete"] as const;

export async function measureDurable(sidecar: Sidecar, bareCommit: string, plan: Plan) {
  progress(`durable: ${sidecar.name}`);
  const home = new ScratchHome();
  const [workflowId] = await sidecar.seedWorkflows(home, [copiedTasks(plan, OPEN_TASKS)]);
  const session = new SidecarSession(await sidecar.start(home), workflowId);
  await wrapTheLog(session.client, home);
  const bare = await startBareCommits(bareCommit, join(dataFolder(home), "bare.db"));

  const commits: number[] = [];
  const rounds: Times<CallName>[] = [];
  // In turns, because the time of a sync drifts.
  for (let block = 0; block < BLOCKS; block++) {
    commits.push(...(await bare.time(ROUNDS_IN_A_BLOCK * WRITES.length)));
    for (let round = 0; round < ROUNDS_IN_A_BLOCK; round++) {
      rounds.push(await timeRound(session, followUp(plan, rounds.length + 1)));
    }
  }
  await bare.close();
  await session.close();

  const [commit, ours] = [median(commits), medians(rounds)];
  return WRITES.map(
    (write): Row => ({
      measure: `Bare SQLite commit → durable ${write}`,
      cells: { [sidecar.name]: `${milliseconds(commit)} → ${milliseconds(ours[write])}` },
      verdict: atMostTimes(ours[write], commit, 4, "a bare commit"),
    }),
  );
}

/** Runs the `bare_commit` example, which exits when its input closes. */
async function startBareCommits(program: string, file: string) {
  const child = spawn(program, [file], { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  // An early exit is reported below, when its output ends.
  child.stdin.on("error", () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async time(count: number) {
      child.stdin.write(`${count}\n`);
      const { done, value } = await lines.next();
      if (done) throw new Error(`${program} ended early.`);
      return (JSON.parse(value) as number[]).map((nanoseconds) => nanoseconds / 1e6);
    },
    async close() {
      child.stdin.end();
      await once(child, "close");
    },
  };
}
