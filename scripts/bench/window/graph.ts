import type { AppWindow } from "../../../ui/e2e/window";
import { milliseconds } from "../format";
import { median, percentile } from "../sampling";
import { atMost } from "../verdicts";
import { addPlan, type Bench, openBoard, row, spread, timeClick } from "./setting";

const ROUNDS = 5;
const LEAST_FRAMES = 10;

/** Turns the wheel at every frame until the layout is done. Returns the frames that moved. */
function panUntilSettled(app: AppWindow) {
  return app.browser.execute(async () => {
    const [pane, sheet] = [".react-flow__pane", ".react-flow__viewport"].map((css) =>
      document.querySelector<HTMLElement>(css),
    );
    const [start, frames] = [performance.now(), [] as number[]];
    for (
      let [step, last] = [0, start];
      document.querySelector('.graph[data-settled="false"]');
      step++
    ) {
      const before = sheet?.style.transform;
      pane?.dispatchEvent(
        new WheelEvent("wheel", {
          deltaX: step % 120 < 60 ? 40 : -40,
          bubbles: true,
          cancelable: true,
        }),
      );
      await new Promise(requestAnimationFrame);
      if (sheet?.style.transform === before) continue;
      frames.push(performance.now() - last);
      last = performance.now();
    }
    return { frames, layout: performance.now() - start };
  });
}

export async function measureGraph({ app, agent }: Bench) {
  const [grouped, flat, frames, layouts] = [
    [] as number[],
    [] as number[],
    [] as number[],
    [] as number[],
  ];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const [name, isFlat] = [`Plan ${round}`, round % 2 === 0];
    await addPlan(agent, name, 1000, isFlat ? 0 : 40, round);
    await openBoard(app, name);
    await app.browser.pause(500);
    (isFlat ? flat : grouped).push(await timeClick(app, '[data-tab="graph"]', ".node .node-name"));
    if (!isFlat) continue;
    const panned = await panUntilSettled(app);
    if (panned.frames.length < LEAST_FRAMES)
      throw new Error("The graph did not pan as it laid out.");
    frames.push(...panned.frames);
    layouts.push(panned.layout);
  }
  const late = percentile(frames, 0.95);
  return [
    row(
      "1,000-task graph on screen, in 40 groups",
      spread(grouped),
      atMost(Math.max(...grouped), 1000, "ms"),
    ),
    row(
      "1,000-task graph on screen, with no groups",
      spread(flat),
      atMost(Math.max(...flat), 1000, "ms"),
    ),
    row("Its final layout follows after", spread(layouts)),
    row(
      "A frame of panning meanwhile: median, 95th percentile",
      `${milliseconds(median(frames))}, ${milliseconds(late)}`,
      atMost(late, 100, "ms"),
    ),
  ];
}
