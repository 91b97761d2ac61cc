// How close a run of scripted agents comes to the best schedule, and what the runner itself costs.
import { setTimeout as sleep } from "node:timers/promises";
import { milliseconds, rounded, whole } from "../format";
import { processorSeconds } from "../machine";
import type { Plan } from "../plan";
import { progress } from "../progress";
import { bestListSchedule, chainsFrom } from "../runner/schedule";
import { Trial, type Turn } from "../runner/trial";
import { drawJobs, type Job } from "../runner/workload";
import { median } from "../sampling";
import type { Sidecar } from "../servers/sidecar";
import type { Row } from "../table";
import { countTokens } from "../tokens";
import { atMost, atMostTimes, type Verdict } from "../verdicts";

const SEED = 1;
const AGENTS = [4, 8];
const TARGETS = { timesBest: 1.15, timesFaster: 2, ownMs: 1000, idlePercent: 1 };
const IDLE_SECONDS = 30;
/** Only their proportions matter, and minutes are whole. */
const withEstimate = ({ seconds }: Job) => ({ estimated_minutes: Math.round(seconds * 10) });
const VARIANTS = { "no estimates": undefined, "true estimates": withEstimate };

type Figure = [measure: string, cell: string, verdict?: Verdict];

const seconds = (value: number) => `${rounded(value)} s`;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export async function measureRun({ name, program }: Sidecar, plan: Plan): Promise<Row[]> {
  const jobs = drawJobs(SEED);
  const turns: Turn[][] = [];
  async function inTrial(label: string, measure: (trial: Trial) => Promise<Figure[]>) {
    progress(`run: ${label}`);
    const trial = new Trial(program);
    const figures = await measure(trial);
    turns.push(trial.turns());
    trial.home.remove();
    return figures;
  }

  const figures = await inTrial("the runner's own time", (trial) => ownTime(trial, plan, jobs));
  for (const agents of AGENTS) {
    const best = bestListSchedule(jobs, agents);
    figures.push([`${agents} agents: the best list schedule`, seconds(best)]);
    for (const [variant, fields] of Object.entries(VARIANTS)) {
      const label = `${agents} agents, ${variant}`;
      const timed = await inTrial(label, async (trial) => {
        await trial.prepare(plan, jobs, fields);
        return judge(label, (await trial.run(agents)) / 1000, best, jobs);
      });
      figures.push(...timed);
    }
  }
  figures.push(...(await inTrial("idle", (trial) => idle(trial, plan))), ...(await prompts(turns)));
  return figures.map(([measure, cell, verdict]) => ({ measure, cells: { [name]: cell }, verdict }));
}

/** No loop of one agent can take less than this. */
const inALoop = (jobs: Job[]) => sum(jobs.map((job) => job.seconds));

function judge(label: string, taken: number, best: number, jobs: Job[]): Figure[] {
  const faster = inALoop(jobs) / taken;
  const target = `≥ ${TARGETS.timesFaster}× as fast`;
  return [
    [label, seconds(taken), atMostTimes(taken, best, TARGETS.timesBest, "the best list schedule")],
    [
      `${label}: against one agent in a loop`,
      `${rounded(faster)}×`,
      { target, met: faster >= TARGETS.timesFaster },
    ],
  ];
}

/** With one agent that does not sleep, whatever is not the agent's time is the runner's. */
async function ownTime(trial: Trial, plan: Plan, jobs: Job[]): Promise<Figure[]> {
  const instant = jobs.map((job) => ({ ...job, seconds: 0 }));
  await trial.prepare(plan, instant);
  const ms = await trial.run(1);
  const turns = trial.turns();
  const each = (ms - sum(turns.map(({ start, end }) => end - start))) / jobs.length;
  const gaps = turns.slice(1).map(({ start }, at) => start - (turns[at]?.end ?? 0));
  const files = whole(trial.home.git("ls-files", "-z").split("\0").length - 1);
  return [
    [
      `${jobs.length} tasks in ${files} files: the sum of their times; the longest chain`,
      `${seconds(inALoop(jobs))}; ${seconds(Math.max(...chainsFrom(jobs)))}`,
    ],
    [
      "The runner's own time for a task, with its check",
      milliseconds(each),
      atMost(each, TARGETS.ownMs, "ms"),
    ],
    [
      "From one agent's end to the next one's start: median; longest",
      `${milliseconds(median(gaps))}; ${milliseconds(Math.max(...gaps))}`,
    ],
  ];
}

async function idle(trial: Trial, plan: Plan): Promise<Figure[]> {
  await trial.prepare(plan, [{ seconds: 0, dependencies: [] }], () => ({ needs_review: true }));
  const review = async () => {
    const inReview = ["show", "--status", "review", "--json"];
    while (!(await trial.person.run(inReview)).text.includes("task-1")) await sleep(500);
    await sleep(1000);
    const before = processorSeconds(trial.runner.commandPid);
    await sleep(IDLE_SECONDS * 1000);
    const after = processorSeconds(trial.runner.commandPid);
    await trial.person.run(["approve", "task-1"]);
    return before === null || after === null ? null : (100 * (after - before)) / IDLE_SECONDS;
  };
  const [, percent] = await Promise.all([trial.run(1), review()]);
  if (percent === null) return [];
  const verdict = atMost(percent, TARGETS.idlePercent, "%");
  return [["A runner that waits for a review: share of a core", `${percent.toFixed(2)}%`, verdict]];
}

/** The runner has no model of its own, so it can spend tokens only by prompting an agent. */
async function prompts(trials: Turn[][]): Promise<Figure[]> {
  const further = trials.flatMap((turns) =>
    turns.filter(({ task }, at) => turns.findIndex((turn) => turn.task === task) < at),
  );
  const tokens = (turns: Turn[]) => Promise.all(turns.map(({ prompt }) => countTokens(prompt)));
  const spent = sum(await tokens(further));
  return [
    ["A task's prompt, median", `${whole(median(await tokens(trials.flat())))} tokens`],
    [
      "Prompts beyond one for each task, in all these runs",
      `${further.length}, of ${whole(spent)} tokens`,
      { target: "none", met: further.length === 0 },
    ],
  ];
}
