// How soon a server answers after it is spawned on an existing store, and how large it is then.
import { ScratchHome } from "../folders";
import { milliseconds, rounded } from "../format";
import { residentMegabytes } from "../machine";
import { followUp, type Plan } from "../plan";
import { progress } from "../progress";
import { medians, type SamplingRule, sample } from "../sampling";
import type { Peers } from "../servers/peers";
import type { Server, TaskServer } from "../servers/server";
import type { Sidecar } from "../servers/sidecar";
import { cellsOf, type Row } from "../table";
import { atMost, fasterThanPeers } from "../verdicts";

const RULE: SamplingRule = {
  warmUp: { least: 1, most: 5, seconds: 1 },
  timed: { least: 5, most: 50, seconds: 4 },
};

export async function measureStart(sidecar: Sidecar, peers: Peers, plan: Plan): Promise<Row[]> {
  const initialize = new Map<string, number>();
  const firstCall = new Map<string, number>();
  const memory = new Map<string, number>();
  const driven: TaskServer[] = [sidecar, ...peers.driven];

  for (const server of [sidecar, ...peers.all]) {
    const home = new ScratchHome();
    await server.seed(home, plan.tasks);
    const taskServer = driven.find((other) => other === server);
    if (!taskServer) {
      initialize.set(server.name, (await timeStarts(server, () => startOnly(server, home))).ready);
      continue;
    }
    const times = await timeStarts(server, () => startAndAsk(taskServer, home));
    initialize.set(server.name, times.ready);
    firstCall.set(server.name, times.answered);
    const megabytes = await memoryInUse(taskServer, home, plan);
    if (megabytes !== null) memory.set(server.name, megabytes);
  }

  const timeRow = (measure: string, times: Map<string, number>): Row => {
    const [ours = Number.NaN, ...others] = times.values();
    const verdict = fasterThanPeers(ours, others, 40);
    return { measure, cells: cellsOf(times, milliseconds), verdict };
  };
  const ourMemory = memory.get(sidecar.name);
  return [
    timeRow("Spawn to the `initialize` reply", initialize),
    timeRow("Spawn to the first next task", firstCall),
    {
      measure: "Resident after a read and a write",
      cells: cellsOf(memory, (megabytes) => `${rounded(megabytes)} MB`),
      verdict: ourMemory === undefined ? undefined : atMost(ourMemory, 15, "MB"),
    },
  ];
}

async function timeStarts<Name extends string>(
  server: Server,
  start: () => Promise<Record<Name, number>>,
) {
  const starts = await sample(RULE, start);
  progress(`start: ${server.name}, ${starts.length} starts`);
  return medians(starts);
}

async function startOnly(server: Server, home: ScratchHome) {
  const client = await server.start(home);
  await client.kill();
  return { ready: client.initializedAt - client.spawnedAt };
}

async function startAndAsk(server: TaskServer, home: ScratchHome) {
  const session = await server.open(home);
  const { arrivedAt } = await session.next();
  await session.close();
  const { spawnedAt, initializedAt } = session.client;
  return { ready: initializedAt - spawnedAt, answered: arrivedAt - spawnedAt };
}

async function memoryInUse(server: TaskServer, home: ScratchHome, plan: Plan) {
  const session = await server.open(home);
  await session.next();
  await session.add(followUp(plan, 1));
  const megabytes = residentMegabytes(session.client.pid);
  await session.close();
  return megabytes;
}
