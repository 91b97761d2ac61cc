import { expect } from "vitest";
import { planOf, tasksOf, test, texts } from "./fixtures";

const node = (number) => `[data-node="task-${number}"]`;
const SETTLED = '.graph[data-settled="true"]';
const CHAIN = [
  { name: "A", group: "One" },
  { name: "B", group: "One", dependencies: ["A"] },
  { name: "C", group: "Two", dependencies: ["B"] },
  { name: "D" },
];

const marked = (app, css) => () =>
  app.browser.execute(
    (css) =>
      [...document.querySelectorAll(`[data-node]${css}`)].map((node) => node.dataset.node).sort(),
    css,
  );

async function openGraph(app, agent, tasks) {
  await agent.call("workflow_create", planOf(tasks));
  await app.click('[data-tab="graph"]');
  await app.waitFor(`${SETTLED} .node`);
}

async function drawEdge(app, from, to) {
  await app.drag(await app.pointOf(node(from)), await app.pointOf(node(to)));
  await app.drop();
}

test("an edge is drawn and removed by hand, and a cycle is refused and shown", async ({
  app,
  agent,
}) => {
  await openGraph(app, agent, CHAIN);
  await drawEdge(app, 3, 1);
  await texts(app, ".graph-cycle").toEqual([
    expect.stringContaining("task-1 → task-2 → task-3 → task-1"),
  ]);
  expect(await marked(app, '[data-tone="cycle"]')()).toEqual(["task-1", "task-2", "task-3"]);
  expect(await app.texts('.link[data-tone="cycle"]')).toHaveLength(3);
  expect(await tasksOf(agent, "dependencies")).toEqual([[], ["task-1"], ["task-2"], []]);

  await drawEdge(app, 3, 4);
  await expect
    .poll(() => tasksOf(agent, "dependencies"))
    .toEqual([[], ["task-1"], ["task-2"], ["task-3"]]);
  await app.waitFor(`${SETTLED} [data-link="task-3>task-4"]`);
  expect(await app.texts(".graph-cycle")).toEqual([]);

  await app.press("0");
  // The second click lands on the button that the first one brings up, and must not press it.
  await app.doubleClickAt(await app.pointOf('[data-link="task-1>task-2"]'));
  await app.browser.pause(600);
  expect((await tasksOf(agent, "dependencies"))[1]).toEqual(["task-1"]);
  await app.click(".link-remove");
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], [], ["task-2"], ["task-3"]]);
});

test("the graph marks the critical path, dims, focuses and folds, and a status moves nothing", async ({
  app,
  agent,
}) => {
  await openGraph(app, agent, CHAIN);
  expect(await marked(app, "[data-critical]")()).toEqual(["task-1", "task-2", "task-3"]);
  const places = () => Promise.all([1, 2, 3, 4].map((number) => app.pointOf(node(number))));
  const before = await places();
  await agent.call("workflow_complete_task", { workflow_id: "Plan", task_id: "A" });
  await expect.poll(marked(app, "[data-critical]")).toEqual(["task-2", "task-3"]);
  expect(await places()).toEqual(before);

  await app.click(node(1));
  await expect.poll(marked(app, '[data-tone="dim"]')).toEqual(["task-4"]);
  await app.press("Escape", "f");
  await app.click(".graph-notice .button");
  await expect.poll(marked(app, "")).toEqual(["task-1", "task-2"]);
  await app.press("f");
  await app.click('[aria-label="Hide done"]');
  await expect.poll(marked(app, "")).toEqual(["task-2", "task-3", "task-4"]);

  await app.click(`${SETTLED} .box-name[data-group="group-1"]`);
  await texts(app, ".folded").toEqual(["One1/2"]);
  expect(await app.texts(".link")).toHaveLength(1);
});

test("a large graph opens folded, and unfolds the group of a task that is sought", async ({
  app,
  agent,
}) => {
  const tasks = Array.from({ length: 300 }, (_, n) => ({
    name: `T${n}`,
    group: `G${Math.floor(n / 30)}`,
    dependencies: n > 2 ? [n - 2] : [],
  }));
  await openGraph(app, agent, tasks);
  expect(await marked(app, "")()).toEqual([]);
  await app.press("t");
  await app.pick("task-250");
  await app.waitFor(`${SETTLED} ${node(250)}[data-cursor]`);
  const [{ x }, panel] = [await app.pointOf(node(250)), await app.pointOf(".task-panel", [0, 0])];
  expect(x).toBeLessThan(panel.x);
});

test("the saved picture is well-formed, whatever the names hold", async ({ app, agent }) => {
  const name = '<a>&"\u0007汉';
  await openGraph(app, agent, [
    { name, group: name },
    { name: "B", dependencies: [1] },
  ]);
  // The system's dialog is out of the driver's reach, so the picture is taken on its way there.
  await app.browser.execute(() => {
    const send = window.fetch;
    window.fetch = (url, request) => {
      if (!`${url} ${request?.body}`.includes("save_svg")) return send(url, request);
      const sent = JSON.parse(request.body);
      window.saved = (sent.args ?? sent).svg;
      return new Promise(() => {});
    };
  });
  await app.command("Save as SVG");
  const read = () =>
    app.browser.execute(() => {
      const picture = new DOMParser().parseFromString(window.saved ?? "", "image/svg+xml");
      return [...picture.querySelectorAll("text, parsererror")].map((text) => text.textContent);
    });
  await app.browser.waitUntil(() => app.browser.execute(() => Boolean(window.saved)));
  expect(await read()).toEqual(['<a>&" 汉', "task-1 · Ready", '<a>&" 汉', "task-2 · Waiting", "B"]);
});

test("the graph opens with no task under the minimap or the zoom bar", async ({ app, agent }) => {
  await app.resize(900, 600);
  const tasks = Array.from({ length: 28 }, (_, at) => ({
    name: `Step ${at}`,
    dependencies: at < 7 ? [] : [at - 6],
  }));
  await openGraph(app, agent, tasks);
  const covered = () => {
    const boxes = (css) =>
      [...document.querySelectorAll(css)].map((one) => one.getBoundingClientRect());
    const tools = boxes(".react-flow__minimap, .graph-zoom");
    return boxes("[data-node]").filter((task) =>
      tools.some(
        (tool) => task.left < tool.right && task.right > tool.left && task.bottom > tool.top,
      ),
    ).length;
  };
  await expect.poll(() => app.browser.execute(covered)).toBe(0);
});
