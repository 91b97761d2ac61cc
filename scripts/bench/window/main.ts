// `npm run bench:window`: times the built app in its real window, and prints one table.
import { Agent } from "../../../ui/e2e/agent";
import { ScratchHome } from "../../../ui/e2e/scratch";
import { AppWindow } from "../../../ui/e2e/window";
import { currentLoad, describeMachine } from "../machine";
import { progress } from "../progress";
import { markdownTable, type Row } from "../table";
import { measureBoard } from "./board";
import { measureDiff } from "./diff";
import { measureGraph } from "./graph";
import { measureIdle } from "./idle";
import { measureBurst, measureWrites } from "./live";
import { type Bench, COLUMN } from "./setting";

const SECTIONS: Record<string, (bench: Bench) => Promise<Row[]>> = {
  writes: measureWrites,
  burst: measureBurst,
  board: measureBoard,
  graph: measureGraph,
  diff: measureDiff,
  idle: measureIdle,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const loadAtStart = currentLoad();
const rows: Row[] = [];
for (const name of wanted) {
  const measure = SECTIONS[name];
  if (!measure) throw new Error(`'${name}' is not one of: ${Object.keys(SECTIONS).join(", ")}.`);
  progress(name);
  const home = new ScratchHome();
  const [app, agent] = [await AppWindow.open(home), await Agent.start(home)];
  try {
    await app.resize(1440, 900);
    await app.browser.setTimeout({ script: 120_000 });
    // tsx wraps each named function in a helper, which the page must have too.
    await app.browser.execute("window.__name = (value) => value");
    rows.push(...(await measure({ app, agent, home })));
  } finally {
    await agent.close();
    await app.close();
    home.remove();
  }
}
console.log(`${describeMachine(".", loadAtStart)}\n\n${markdownTable([COLUMN], rows)}`);
