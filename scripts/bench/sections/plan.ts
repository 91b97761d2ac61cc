// The tokens and calls that it takes to enter a plan and finish it, notes included.
import type { Call, Client } from "../client";
import { ScratchHome } from "../folders";
import { whole } from "../format";
import type { Plan, Task } from "../plan";
import { progress } from "../progress";
import type { Peer, PeerSession, StoredTask } from "../servers/server";
import type { Sidecar } from "../servers/sidecar";
import { createPlan, readBack, workThrough } from "../servers/sidecar-plan";
import { cellsOf, type Row } from "../table";
import { countTokens } from "../tokens";
import { atMost, both } from "../verdicts";

interface Cost {
  tokens: number;
  calls: number;
}

type Route = (session: PeerSession, notesById: Map<string, string>) => Promise<void>;

/** The agent remembers the ids and their order, so it never asks and starts nothing it need not. */
const cheapest: Route = (session, notesById) => session.finishAll(notesById);

/** What our route does: the server chooses each task, and shows it as in progress meanwhile. */
const askingForEach: Route = async (session, notesById) => {
  for (let left = notesById.size; left > 0; left--) {
    const { id } = await session.next();
    const note = notesById.get(id) ?? "";
    await session.begin(id);
    await session.complete(id, note);
    await session.keepNote?.(id, note);
  }
};

export async function measurePlan(sidecar: Sidecar, peers: Peer[], plan: Plan): Promise<Row[]> {
  const ours = await ourCost(sidecar, plan);
  const row = async (label: string, route: Route): Promise<Row> => {
    const costs = new Map<string, Cost>([[sidecar.name, ours]]);
    for (const peer of peers) costs.set(peer.name, await peerCost(peer, plan, route));
    return {
      measure: `Plan and finish ${plan.tasks.length} tasks, ${label}: tokens (calls)`,
      cells: cellsOf(costs, ({ tokens, calls }) => `${whole(tokens)} (${calls})`),
    };
  };
  const verdict = both(atMost(ours.tokens, 3200, "tokens"), atMost(ours.calls, 17, "calls"));
  return [
    { ...(await row("peers by their cheapest route", cheapest)), verdict },
    await row("asking for each task", askingForEach),
  ];
}

async function ourCost(sidecar: Sidecar, plan: Plan) {
  const home = new ScratchHome();
  const client = await sidecar.start(home);
  const calls = record(client);
  await workThrough(client, await createPlan(client, plan), async () => home.work());
  await client.closeInput();

  const reader = await sidecar.start(home);
  verify(sidecar.name, await readBack(reader), plan.tasks);
  await reader.closeInput();
  return costOf(sidecar.name, calls, home);
}

async function peerCost(peer: Peer, { tasks }: Plan, route: Route) {
  const home = new ScratchHome();
  await peer.seed(home, []);
  const session = await peer.open(home);
  const calls = record(session.client);
  const ids = await session.enterPlan(tasks);
  await route(session, new Map(ids.map((id, index) => [id, tasks[index]?.note ?? ""])));
  await session.close();
  verify(peer.name, peer.stored(home), tasks);
  return costOf(peer.name, calls, home);
}

function record(client: Client) {
  const calls: Call[] = [];
  client.onCall = (call) => calls.push(call);
  return calls;
}

function verify(server: string, stored: StoredTask[], tasks: Task[]) {
  for (const { title, note } of tasks) {
    if (!stored.some((task) => task.title === title && task.done && task.note === note))
      throw new Error(`${server} does not hold '${title}' as done, with its note.`);
  }
}

async function costOf(server: string, calls: Call[], home: ScratchHome): Promise<Cost> {
  let [sent, received] = [0, 0];
  for (const { args, text } of calls) {
    sent += await countTokens(home.abbreviate(JSON.stringify(args)));
    received += await countTokens(home.abbreviate(text));
  }
  progress(`plan: ${server}, ${whole(sent)} tokens of arguments, ${whole(received)} of replies`);
  return { tokens: sent + received, calls: calls.length };
}
