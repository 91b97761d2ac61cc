import { expect } from "vitest";
import { column, focusedCard, showPlan, tasksOf, test, texts } from "./fixtures";

test("a plan is made, moved, linked, edited and undone by keyboard alone", async ({
  app,
  agent,
}) => {
  await app.press("Shift+N");
  await app.fill("Plan", "Enter");
  await app.waitFor("h2=No tasks yet");
  await app.press("n", "A", "Enter", "B", "Enter", "C", "Enter");
  await expect.poll(column(app, "ready")).toEqual(["task-1", "task-2", "task-3"]);
  await app.press("Escape", "m", "ArrowDown", "ArrowDown", "Enter");
  await expect.poll(column(app, "ready")).toEqual(["task-2", "task-3", "task-1"]);

  await app.press("m", "ArrowLeft");
  await texts(app, ".drag-refusal").toEqual([expect.stringContaining("nothing to wait for")]);
  await app.press("ArrowRight", "ArrowRight");
  await app.waitFor('.cell[data-drop="allowed"]');
  await app.press("Enter");
  await expect.poll(column(app, "in_progress")).toEqual(["task-1"]);
  await expect.poll(() => focusedCard(app)).toBe("task-1");

  await app.press("ArrowLeft", "w");
  await app.pick("task-1");
  await expect.poll(column(app, "waiting")).toEqual(["task-2"]);
  await app.press("e");
  await app.waitFor(".task-name textarea:focus");
  await app.press("Second", "Enter");
  await expect.poll(() => tasksOf(agent, "name")).toEqual(["A", "Second", "C"]);
  await app.press("Escape", "Escape");
  await expect.poll(() => focusedCard(app)).toBe("task-2");

  await app.press("Control+z", "Control+z");
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], [], []]);
  await app.press("Control+Shift+z");
  await expect.poll(column(app, "waiting")).toEqual(["task-2"]);
  expect(await tasksOf(agent, "name")).toEqual(["A", "B", "C"]);

  await app.press("2");
  await app.waitFor('.graph[data-settled="true"] .node');
  await app.press("ArrowDown", "w");
  await app.pick("task-2");
  await app.waitFor('.graph[data-settled="true"] [data-link="task-2>task-3"]');
  await app.press("ArrowLeft", "ArrowLeft", "w");
  await app.pick("task-3");
  await app.waitFor(".graph-cycle");

  await app.press("5");
  await app.waitFor(".activity-row");
  await app.press("ArrowDown", "Enter");
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], ["task-1"], []]);
});

test("keys act on the task in the panel, and the cursor outlives its card", async ({
  app,
  agent,
}) => {
  await showPlan(app, agent, ["A", "B", "C", "D"]);
  await app.press("ArrowDown", "x", "t");
  await app.pick("task-3");
  await expect.poll(() => focusedCard(app)).toBe("task-3");
  await app.press("Delete");
  await expect.poll(column(app, "ready")).toEqual(["task-1", "task-2", "task-4"]);
  await app.press("ArrowDown");
  expect(await focusedCard(app)).toBe("task-4");
});

test("an open picker takes in what arrives, below the line that Enter would take", async ({
  app,
  agent,
}) => {
  const lines = (selector) => expect.poll(() => app.texts(`${selector} .choice-text`));
  await showPlan(app, agent, ["Read the log"]);
  await app.press("t");
  await app.waitFor(".picker-query input:focus");
  await app.press("log");
  await agent.call("workflow_add_task", { workflow_id: "Plan", name: "Log in" });
  await lines(".choice").toEqual(["Read the log", "Log in"]);
  await lines(".choice[data-highlighted]").toEqual(["Read the log"]);

  await app.press("Escape", "Control+k");
  await app.waitFor(".picker-query input:focus");
  await app.press("fold all");
  await lines(".choice").toEqual([]);
  await agent.call("workflow_edit_task", { workflow_id: "Plan", task_id: 1, group: "Data" });
  await lines(".choice").toHaveLength(2);
});
