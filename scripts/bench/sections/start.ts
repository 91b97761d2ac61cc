// How soon a server answers after it is spawned on an existing store, and how large it is then.
import { ScratchHome } from "../folders";
import { milliseconds, rounded } from "../format";
import { residentMegabytes } from "../machine";
import { followUp, type Plan } from "../plan";
import { progress } from "../progress";
import { medians, type SamplingRule, sample, type Times } from "../sampling";
import type { Peers } from "../servers/peers";
import type { Server, TaskServer } from "../servers/server";
import type { Sidecar } from "../servers/sidecar";
import { cellsOf, type Row } from "../table";
import { atMost, fasterThanPeers } from "../verdicts";

// Servers take turns, so that a slow spell of the machine does not fall on one alone.
const TURNS = 10;
const TURN: SamplingRule = { warmUp: 1, timed: { least: 1, most: 10, seconds: 0.5 } };

type Start = Times<"ready" | "answered">;

export async function measureStart(sidecar: Sidecar, peers: Peers, plan: Plan): Promise<Row[]> {
  const driven: TaskServer[] = [sidecar, ...peers.driven];
  const entrants = [sidecar, ...peers.all].map((server) => ({
    server,
    taskServer: driven.find((other) => other === server),
    home: new ScratchHome(),
    starts: [] as Start[],
  }));
  for (const { server, home } of entrants) await server.seed(home, plan.tasks);
  for (let turn = 1; turn <= TURNS; turn++) {
    progress(`start: turn ${turn} of ${TURNS}`);
    for (const { server, taskServer, home, starts } of entrants) {
      const start = () => (taskServer ? startAndAsk(taskServer, home) : startOnly(server, home));
      starts.push(...(await sample(TURN, start)));
    }
  }

  const initialize = new Map<string, number>();
  const firstCall = new Map<string, number>();
  const memory = new Map<string, number>();
  for (const { server, taskServer, home, starts } of entrants) {
    const { ready, answered } = medians(starts);
    initialize.set(server.name, ready);
    if (!taskServer) continue;
    firstCall.set(server.name, answered);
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

async function startOnly(server: Server, home: ScratchHome) {
  const client = await server.start(home);
  await client.kill();
  return { ready: client.initializedAt - client.spawnedAt, answered: Number.NaN };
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
