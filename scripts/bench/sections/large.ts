// Everyday calls on a large store, against the peers.
import { ScratchHome } from "../folders";
import { milliseconds, whole } from "../format";
import { copiedTasks, followUp, type Plan } from "../plan";
import { progress } from "../progress";
import { CALL_LABELS, CALL_NAMES, type CallName, timeRound } from "../round";
import { medians, type SamplingRule, sample, type Times } from "../sampling";
import type { TaskServer } from "../servers/server";
import type { Sidecar } from "../servers/sidecar";
import { cellsOf, type Row } from "../table";
import { fasterThanPeers } from "../verdicts";

const OPEN_TASKS = 10_000;
const RULE: SamplingRule = {
  warmUp: { least: 1, most: 100, seconds: 3 },
  timed: { least: 3, most: 300, seconds: 10 },
};
const TIMES_FASTER = { next: 100, briefing: 100, claim: 50, complete: 50, add: 50 };

export async function measureLarge(sidecar: Sidecar, peers: TaskServer[], plan: Plan) {
  const times = new Map<string, Times<CallName>>();
  for (const server of [sidecar, ...peers]) times.set(server.name, await timeCalls(server, plan));

  return CALL_NAMES.map((call): Row => {
    const [ours = Number.NaN, ...others] = [...times.values()].map((server) => server[call]);
    return {
      measure: `${whole(OPEN_TASKS)} tasks: ${CALL_LABELS[call]}`,
      cells: cellsOf(times, (server) => milliseconds(server[call])),
      verdict: fasterThanPeers(ours, others, TIMES_FASTER[call]),
    };
  });
}

async function timeCalls(server: TaskServer, plan: Plan) {
  const home = new ScratchHome();
  await server.seed(home, copiedTasks(plan, OPEN_TASKS));
  const session = await server.open(home);
  let added = 0;
  const rounds = await sample(RULE, () => timeRound(session, followUp(plan, ++added), home));
  await session.close();
  progress(`large: ${server.name}, ${rounds.length} rounds`);
  return medians(rounds);
}
