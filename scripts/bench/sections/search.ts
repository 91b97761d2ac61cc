// Search in a store of 100,000 tasks, beside the next task of the same store.
import { ScratchHome } from "../folders";
import { milliseconds, whole } from "../format";
import { copiedTask, type Plan } from "../plan";
import { progress } from "../progress";
import { medians, sample } from "../sampling";
import type { Sidecar } from "../servers/sidecar";
import type { Row } from "../table";
import { atMostTimes } from "../verdicts";

const ENTRIES = 100_000;
const RARE = { english: "quokka", chinese: "袋鼠" };
/** Every task holds each character of the rare Chinese word, though not the word. */
const CHINESE = "把鼠标和包装袋送到仓库。";
const RULE = { warmUp: 20, timed: 200 };
const FEW = { warmUp: 1, timed: 9 };

export async function measureSearch(sidecar: Sidecar, plan: Plan): Promise<Row[]> {
  progress(`search: ${sidecar.name}`);
  const home = new ScratchHome();
  const tasks = Array.from({ length: ENTRIES }, (_, index) => {
    const task = copiedTask(plan, index);
    const rare = index % 20_000 === 7 ? Object.values(RARE).join(" ") : "";
    return { ...task, description: `${task.description} ${CHINESE}${rare}`, dependencies: [] };
  });
  await sidecar.seed(home, tasks);
  const session = await sidecar.open(home);
  const search = async (query: string, least: number) => {
    const { text, ms } = await session.client.call("workflow_search", { query });
    if ((JSON.parse(text) as { results: unknown[] }).results.length < least)
      throw new Error(`A search for ${query} found too little: ${text}`);
    return ms;
  };

  const first = await search(RARE.english, 5);
  let edits = 0;
  const times = medians(
    await sample(RULE, async () => {
      const round = {
        next: (await session.next()).ms,
        english: await search(RARE.english, 5),
        chinese: await search(RARE.chinese, 5),
      };
      const name = `Renamed ${++edits}`;
      await session.client.call("workflow_edit_task", { task_id: ENTRIES - edits, name });
      return { ...round, afterWrite: await search(RARE.english, 5) };
    }),
  );
  const { common } = medians(await sample(FEW, async () => ({ common: await search("仓库", 10) })));
  await session.close();
  home.remove();

  const measure = (what: string) => `Search of ${whole(ENTRIES)} tasks: ${what}`;
  const compared = (what: string, time: number): Row => ({
    measure: measure(`next task → ${what}`),
    cells: { [sidecar.name]: `${milliseconds(times.next)} → ${milliseconds(time)}` },
    verdict: atMostTimes(time, times.next, 10, "a next task"),
  });
  return [
    compared("a rare word", times.english),
    compared("a rare Chinese word", times.chinese),
    compared("a rare word, just after a write", times.afterWrite),
    {
      measure: measure("a word that every task holds"),
      cells: { [sidecar.name]: milliseconds(common) },
    },
    {
      measure: measure("the first, which makes the index"),
      cells: { [sidecar.name]: milliseconds(first) },
    },
  ];
}
