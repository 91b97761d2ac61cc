import type { AppWindow } from "../../../ui/e2e/window";
import { milliseconds, whole } from "../format";
import { median } from "../sampling";
import { atMostTimes } from "../verdicts";
import { addPlan, type Bench, openBoard, row } from "./setting";

const ROUNDS = 21;
const SCROLL_STOPS = 20;
const MOST_NODES = 5000;

/** Elements and texts alike, at the fullest of many places from top to bottom. */
async function countNodes(app: AppWindow): Promise<number> {
  return await app.browser.execute(async (stops) => {
    const board = document.querySelector(".board");
    let most = 0;
    for (let stop = 0; board && stop <= stops; stop++) {
      board.scrollTop = (board.scrollHeight * stop) / stops;
      await new Promise((resolve) => setTimeout(resolve, 100));
      let count = 0;
      for (const walker = document.createTreeWalker(document); walker.nextNode(); ) count++;
      most = Math.max(most, count);
    }
    return most;
  }, SCROLL_STOPS);
}

export async function measureBoard({ app, agent }: Bench) {
  await addPlan(agent, "Small", 50, 5);
  await addPlan(agent, "Large", 5000, 40);
  await app.waitFor(".card");
  const times = { Small: [] as number[], Large: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of ["Small", "Large"] as const) {
      // From a nearly empty view, so that neither pays for taking the other down.
      await app.click(".sidebar footer > :last-child");
      await app.browser.pause(250);
      times[name].push(await openBoard(app, name));
    }
  }
  const [small, large, nodes] = [median(times.Small), median(times.Large), await countNodes(app)];
  return [
    row(
      "Open a board: 50 → 5,000 tasks",
      `${milliseconds(small)} → ${milliseconds(large)}`,
      atMostTimes(large, small, 2, "the time at 50"),
    ),
    row("DOM nodes with 5,000 tasks", whole(nodes), {
      target: `< ${whole(MOST_NODES)}`,
      met: nodes < MOST_NODES,
    }),
  ];
}
