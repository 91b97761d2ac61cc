// Whether a call costs more in the largest workflow than in a small one.
import { ScratchHome } from "../folders";
import { milliseconds, whole } from "../format";
import { copiedTask, type Plan } from "../plan";
import { progress } from "../progress";
import { CALL_LABELS, CALL_NAMES, type CallName, timeRound } from "../round";
import { medians, type Times } from "../sampling";
import { type Sidecar, SidecarSession, wrapTheLog } from "../servers/sidecar";
import { type Graph, SHAPES } from "../shapes";
import type { Row } from "../table";
import { atMostTimes } from "../verdicts";

const SMALL = 100;
const LARGE = 100_000;
// A small workflow serves for one block only, so that it stays near its size.
const ROUNDS_IN_A_BLOCK = 10;
const WARM_UP_BLOCKS = 2;
const BLOCKS = WARM_UP_BLOCKS + 20;
// The rounds' adds bring it to the most that a workflow may hold.
const SEEDED_LARGE = LARGE - BLOCKS * ROUNDS_IN_A_BLOCK;

export async function measureScale(sidecar: Sidecar, shapes: string[], plan: Plan) {
  const rows: Row[] = [];
  for (const [shape, { label, draw }] of Object.entries(SHAPES)) {
    if (!shapes.includes(shape)) continue;
    progress(`scale: ${shape}`);
    const smallGraphs = Array.from({ length: BLOCKS }, (_, block) => draw(SMALL, block + 1));
    const { small, large } = await compare(sidecar, smallGraphs, draw(SEEDED_LARGE, 1), plan);
    for (const call of CALL_NAMES) {
      rows.push({
        measure: `${label}, ${whole(SMALL)} → ${whole(LARGE)} tasks: ${CALL_LABELS[call]}`,
        cells: { [sidecar.name]: `${milliseconds(small[call])} → ${milliseconds(large[call])}` },
        verdict: atMostTimes(large[call], small[call], 2, `the cost at ${SMALL}`),
      });
    }
  }
  return rows;
}

async function compare(sidecar: Sidecar, smallGraphs: Graph[], largeGraph: Graph, plan: Plan) {
  const smallStore = await seedStore(sidecar, smallGraphs, plan);
  const largeStore = await seedStore(sidecar, [largeGraph], plan);
  const [small, large] = [await smallStore.open(), await largeStore.open()];
  const smallRounds: Times<CallName>[] = [];
  const largeRounds: Times<CallName>[] = [];
  // In turns, so that whatever else the machine is doing slows both alike.
  for (let block = 0; block < BLOCKS; block++) {
    smallRounds.push(...(await small.timeBlock(block)));
    largeRounds.push(...(await large.timeBlock(0)));
  }
  await small.close();
  await large.close();
  const timed = (rounds: Times<CallName>[]) => rounds.slice(WARM_UP_BLOCKS * ROUNDS_IN_A_BLOCK);
  return { small: medians(timed(smallRounds)), large: medians(timed(largeRounds)) };
}

/** A store with a workflow for each graph. The sidecar that filled it is not the one timed. */
async function seedStore(sidecar: Sidecar, graphs: Graph[], plan: Plan) {
  const home = new ScratchHome();
  const withText = ({ tasks }: Graph) =>
    tasks.map((links, index) => ({ ...copiedTask(plan, index), ...links }));
  const ids = await sidecar.seedWorkflows(home, graphs.map(withText));
  const workflows = graphs.map(({ tasks, added }, index) => ({
    id: ids[index],
    size: tasks.length,
    added,
  }));

  async function open() {
    const client = await sidecar.start(home);
    await wrapTheLog(client, home);
    async function timeBlock(index: number) {
      const workflow = workflows[index];
      if (!workflow) throw new Error(`There is no workflow ${index}.`);
      const session = new SidecarSession(client, workflow.id);
      const rounds: Times<CallName>[] = [];
      while (rounds.length < ROUNDS_IN_A_BLOCK) {
        const position = ++workflow.size;
        const task = { ...copiedTask(plan, position - 1), ...workflow.added(position) };
        rounds.push(await timeRound(session, task));
      }
      return rounds;
    }
    async function close() {
      await client.closeInput();
      home.remove();
    }
    return { timeBlock, close };
  }
  return { open };
}
