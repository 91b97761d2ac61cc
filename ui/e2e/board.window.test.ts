import { expect } from "vitest";
import { column, focusedCard, planOf, showPlan, tasksOf, test, texts } from "./fixtures";

test("the sample opens, folds, archives and comes back", async ({ app }) => {
  await app.click('[aria-label="Try a sample workflow"]');
  await expect.poll(column(app, "you")).toEqual(["task-6", "task-11"]);
  expect(await column(app, "done")()).toEqual(["task-4"]);
  await app.click('[data-lane="group-1"] h3 button');
  await expect.poll(column(app, "done")).toEqual(["task-1", "task-2", "task-3", "task-4"]);
  await app.click('[aria-label="Group lanes"]');
  await texts(app, ".lane h3").toEqual([]);
  expect(await app.texts(".board-head .count")).toEqual(["5", "1", "1", "2", "4"]);

  await app.command("Archive");
  await texts(app, ".sidebar summary").toEqual(["Archive1"]);
  await app.click('[aria-label="Restore"]');
  await texts(app, ".sidebar summary, .banner").toEqual([]);
});

test("an agent's writes take neither the view nor the focus", async ({ app, agent }) => {
  const { workflow_id } = await agent.call("workflow_create", {
    feature_name: "First",
    tasks: ["A", "B"],
  });
  await app.waitFor(".card");
  for (const key of ["ArrowDown", "Enter", "ArrowDown"]) await app.browser.keys(key);
  await expect.poll(() => app.textIn(".task-name textarea")).toBe("B");

  await agent.call("workflow_create", { feature_name: "Second" });
  await agent.call("workflow_edit_task", { workflow_id, task_id: "B", status: "in_progress" });
  await expect.poll(column(app, "in_progress")).toEqual(["task-2"]);
  await app.waitFor('.sidebar [data-tip="Second"]');
  expect([await app.texts("h1"), await focusedCard(app)]).toEqual([["First"], "task-2"]);

  await agent.call("workflow_delete_task", { workflow_id, task_id: "B" });
  await texts(app, ".task-panel h2").toEqual(["This task was deleted."]);
  await app.browser.keys("Escape");
  await texts(app, ".task-panel").toEqual([]);
});

test("the board ends up true after a burst of writes", async ({ app, agent }) => {
  const { workflow_id } = await agent.call("workflow_create", { feature_name: "Burst" });
  await app.waitFor("h2=No tasks yet");
  for (let n = 1; n <= 200; n++)
    await agent.call("workflow_add_task", { workflow_id, task: `Step ${n}` });
  await texts(app, ".board-head .count").toEqual(["0", "200", "0", "0", "0"]);
});

test("new work unfolds a finished lane", async ({ app, agent }) => {
  const tasks = [{ name: "A", group: "Old", status: "done" }, "B"];
  const { workflow_id } = await agent.call("workflow_create", { feature_name: "Plan", tasks });
  await app.waitFor('[data-lane="group-1"] [aria-expanded="false"]');
  await agent.call("workflow_add_task", { workflow_id, name: "C", group: "Old" });
  await expect.poll(column(app, "ready")).toEqual(["task-3", "task-2"]);
});

const cell = (lane, name) => `[data-lane="${lane}"] [data-column="${name}"]`;
const card = (number) => `[data-card="task-${number}"]`;

test("a dragged card changes status, group and order, and a refusal shows before the drop", async ({
  app,
  agent,
}) => {
  const tasks = [
    { name: "A", group: "One" },
    { name: "B", group: "One" },
    { name: "C", group: "One", dependencies: ["A"] },
    { name: "D", group: "Two" },
  ];
  await agent.call("workflow_create", planOf(tasks));

  await app.drag(await app.pointOf(card(3)), await app.pointOf(cell("group-1", "in_progress")));
  await texts(app, ".drag-refusal").toEqual(["task-3 still waits for task-1."]);
  await app.drop();
  await app.waitFor(".toast[data-error]");
  expect(await tasksOf(agent, "status")).toEqual(Array(4).fill("pending"));

  await app.drag(await app.pointOf(card(2)), await app.pointOf(card(1), [0.5, 0.1]));
  await app.waitFor('.drop-line[data-drop="allowed"]');
  await app.drop();
  await expect.poll(column(app, "ready")).toEqual(["task-2", "task-1", "task-4"]);
  expect((await agent.call("workflow_get_current_task_minimal")).task.name).toBe("B");

  await app.drag(await app.pointOf(card(1)), await app.pointOf(cell("group-2", "done")));
  await agent.call("workflow_add_task", { workflow_id: "Plan", name: "Meanwhile" });
  await app.waitFor(card(5));
  await app.drop();
  await texts(app, `${cell("group-2", "done")} .card-id`).toEqual(["task-1"]);
  expect(await tasksOf(agent, "status")).toEqual(["completed", ...Array(4).fill("pending")]);
  expect(await app.texts(".task-panel")).toEqual([]);
});

test("many cards are filtered, selected and changed as one", async ({ app, agent }) => {
  const tasks = [
    { name: "Api one", type: "api" },
    { name: "Api two", type: "api" },
    { name: "Page", type: "web" },
  ];
  await showPlan(app, agent, tasks);
  await app.press("Control+a");
  await app.waitFor("strong=3 selected");
  await app.click('[aria-label="Filter"]');
  await app.click(".choice*=api");
  await expect.poll(column(app, "ready")).toEqual(["task-1", "task-2"]);
  expect(await app.texts(".board-bar")).toEqual([]);

  for (const number of [1, 2]) await app.click(`${card(number)} .card-mark`);
  await app.click('.board-bar [aria-label="Priority"]');
  await app.pick("High");
  await expect.poll(() => tasksOf(agent, "priority")).toEqual(["high", "high", undefined]);
  await app.drag(await app.pointOf(card(1)), await app.pointOf(cell("all", "in_progress")));
  await app.drop();
  await texts(app, ".card .holder-name").toEqual(["You", "You"]);
  await app.press("Delete");
  await app.waitFor("h2=No task matches");
  await app.press("Control+z");
  await expect.poll(() => tasksOf(agent, "name")).toEqual(["Api one", "Api two", "Page"]);
});

test("a task is added in place, whatever an agent does to the lanes meanwhile", async ({
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf([]));
  await app.click(".placeholder .accent");
  await app.press("One", "Enter", "Tw");
  await app.waitFor(".card");
  await agent.call("workflow_add_task", { workflow_id: "Plan", name: "Theirs", group: "New" });
  await app.waitFor('[data-lane="group-1"]');
  await app.press("o", "Enter");
  await expect.poll(() => tasksOf(agent, "name")).toEqual(["One", "Theirs", "Two"]);

  const long = "x".repeat(501);
  await app.paste(long);
  await app.press("Enter");
  await texts(app, ".composer .problem").toEqual([expect.stringContaining("500")]);
  expect(await app.textIn(".composer textarea")).toBe(long);
});

test("groups are made, renamed, reordered and dissolved", async ({ app, agent }) => {
  await agent.call("workflow_create", planOf([{ name: "A", group: "One" }]));
  const groups = async () =>
    (await agent.call("workflow_get_task_groups")).groups.map(({ name }) => name);
  const choose = async (lane, action) => {
    await app.clickAt(await app.pointOf(`[data-lane="${lane}"] h3 button`), "right");
    await app.click(`.choice*=${action}`);
  };
  await app.waitFor(".card");
  await app.command("New group");
  await app.fill("one", "Enter");
  await texts(app, ".modal .problem").toEqual(["“One” is in use. Choose another name."]);
  await app.press(" more", "Enter");
  await app.closed();
  await choose("group-2", "Move up");
  await expect.poll(groups).toEqual(["one more", "One"]);
  await texts(app, ".lane h3").toEqual(["one more", "One0/1", "No group"]);
  await choose("group-2", "Rename");
  await app.fill("First", "Enter");
  await app.closed();
  await choose("group-1", "Dissolve");
  await expect.poll(groups).toEqual(["First"]);
  expect(await tasksOf(agent, "group")).toEqual([undefined]);
});

test("a large board draws only what is in view, and holds still while lanes above it grow", async ({
  app,
  agent,
}) => {
  const tasks = Array.from({ length: 2000 }, (_, n) => ({
    name: `T${n}`,
    group: `G${Math.floor(n / 50)}`,
  }));
  await showPlan(app, agent, tasks);
  await app.press("t");
  await app.pick("task-1500");
  const before = await app.pointOf(card(1500));
  expect((await app.texts(".card")).length).toBeLessThan(30);

  await agent.call("workflow_add_task", {
    workflow_id: "Plan",
    tasks: ["X", "Y"].map((name) => ({ name, group: "G0" })),
  });
  await texts(app, ".board-head .count").toContain("2002");
  expect(await app.pointOf(card(1500))).toEqual(before);
});

test("a card tells its estimate from its age, in both languages", async ({ app, agent }) => {
  const durations = () => app.texts(".card :is(.card-estimate, .holder-age)");
  await app.browser.execute(() => {
    const now = Date.now;
    Date.now = () => now() + 5.5 * 3_600_000;
  });
  await agent.call("workflow_create", planOf([{ name: "A", estimated_minutes: 45 }]));
  await agent.call("workflow_claim_task", { workflow_id: "Plan" });
  await expect.poll(durations).toEqual(["~45 min", "for 5 h"]);
  await app.command("Change language");
  await app.click(".picker-list .choice:last-child");
  await expect.poll(durations).toEqual(["~45 分钟", "已 5 小时"]);
});

test("a tooltip repeats a text only where that is cut", async ({ app, agent }) => {
  const long = "A name that goes on well past the room for it ".repeat(3).trim();
  await agent.call("workflow_create", { feature_name: long, tasks: ["Short", long] });
  const tooltipAt = async (selector) => {
    const point = await app.pointOf(selector);
    await app.dragOn(point);
    await app.waitFor(`${selector}:hover`);
    return app.browser.execute(
      ({ x, y }) => document.elementFromPoint(x, y).closest("[title]")?.title ?? null,
      point,
    );
  };
  expect(await tooltipAt('[data-card="task-1"] .card-name')).toBeNull();
  expect(await tooltipAt('[data-card="task-2"] .card-name')).toBe(long);
  expect(await tooltipAt('.sidebar [data-tip="Needs you"]')).toBeNull();
  expect(await tooltipAt(".sidebar-list .sidebar-row")).toBe(long);
  expect(await tooltipAt(".sidebar-caption .button")).toBe("Import");
});

test("a task is parked with its subtasks, and moved to another workflow", async ({
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf([{ name: "Export", subtasks: ["CSV"] }, "Import"]));
  await app.click('[data-card="task-1"]');
  await agent.call("workflow_create", { feature_name: "Backlog" });
  await app.command("Set status");
  await app.pick("Deferred");
  await texts(app, '[data-column="waiting"] .card-note').toEqual(["Deferred", "Deferred"]);
  expect(await app.texts(".sidebar .chip")).toEqual([]);

  await app.command("Move to another workflow");
  await app.pick("Backlog");
  await expect.poll(() => tasksOf(agent, "status", "Backlog")).toEqual(["deferred", "deferred"]);
  await texts(app, ".card-name").toEqual(["Import"]);
  await app.press("Control+z");
  await expect.poll(() => tasksOf(agent, "name")).toEqual(["Export", "Import", "CSV"]);
});
