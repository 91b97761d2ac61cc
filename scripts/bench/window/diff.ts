import { Checkout, type Files, numbered } from "../../../ui/e2e/repository";
import { atMost } from "../verdicts";
import { type Bench, openBoard, row, spread, timeClick } from "./setting";

const ROUNDS = 7;
const TARGET_MS = 300;

const SHAPES = [
  { name: "one file", files: 1, lines: 5000 },
  { name: "100 files", files: 100, lines: 50 },
];

/** Half of a diff's lines are removed ones, and half are added. */
function sources({ name, files, lines }: (typeof SHAPES)[number], ledger: string): Files {
  const text = numbered(
    lines / 2,
    (line) =>
      `export const total${line} = await ${ledger}.sum("account-${line}", { rounded: true });`,
  );
  return Object.fromEntries(
    Array.from({ length: files }, (_, at) => [`${name}/area${at % 10}/totals${at}.ts`, text]),
  );
}

export async function measureDiff({ app, home }: Bench) {
  const before = Object.assign({}, ...SHAPES.map((shape) => sources(shape, "books")));
  const main = Checkout.create(home, "ledger", before);
  const agent = await main.agent();
  try {
    for (const shape of SHAPES) {
      const workflow_id = shape.name;
      await agent.call("workflow_create", {
        feature_name: workflow_id,
        tasks: ["Move the totals"],
      });
      await agent.call("workflow_claim_task", { workflow_id });
      main.commit(sources(shape, "ledger"));
      await agent.call("workflow_complete_task", { workflow_id, task_id: 1, notes: "Moved." });
    }
  } finally {
    await agent.close();
  }

  const rows = [];
  for (const { name } of SHAPES) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Each round is a first opening, which also loads the diff's code.
      await app.browser.refresh();
      await app.browser.execute("window.__name = (value) => value");
      await openBoard(app, name);
      await app.click(".card");
      await app.browser.pause(500);
      times.push(await timeClick(app, '[data-action="changes"]', ".diff-code-delete"));
    }
    rows.push(
      row(
        `5,000-line diff on screen, in ${name}`,
        spread(times),
        atMost(Math.max(...times), TARGET_MS, "ms"),
      ),
    );
  }
  return rows;
}
