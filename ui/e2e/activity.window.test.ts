import { expect } from "vitest";
import { planOf, tasksOf, test, texts } from "./fixtures";

const workflow_id = "Plan";

test("an agent's deletion is told, undone and redone", async ({ app, agent }) => {
  await agent.call(
    "workflow_create",
    planOf(["A", { name: "B", dependencies: ["A"] }, { name: "C", dependencies: ["B"] }]),
  );
  await app.click('[data-tab="activity"]');
  await agent.call("workflow_delete_task", { workflow_id, task_id: "B" });
  await texts(app, ".activity-sentence").toEqual([
    "claude-ai deleted B",
    "claude-ai created the workflow Plan",
  ]);

  await app.click('[data-kind="deleted"] .button');
  await app.waitFor('[data-kind="deleted"][data-undone]');
  expect(await tasksOf(agent, "dependencies")).toEqual([[], ["task-1"], ["task-2"]]);
  expect((await app.texts(".activity-sentence"))[0]).toBe("You undid: deleted B");

  await agent.call("workflow_edit_task", { workflow_id, task_id: "B", priority: "high" });
  await app.waitFor('[data-kind="edited"]');
  await app.click("[data-undone] .button");
  await texts(app, ".toast[data-error]").toEqual([
    "task-2 has changed since. Undo the later change first.",
  ]);
  await app.click('[data-kind="edited"] .button');
  await app.waitFor('[data-kind="edited"][data-undone]');
  await app.click('[data-kind="deleted"][data-undone] .button');
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], ["task-1"]]);
});

test("a long history loads as it is scrolled, and new entries wait meanwhile", async ({
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf([]));
  for (let n = 1; n <= 220; n++)
    await agent.call("workflow_add_task", { workflow_id, name: `T${n}` });
  await app.click('[data-tab="activity"]');
  await app.waitFor(".activity-row");
  const last = async () => {
    await app.browser.execute(() => document.querySelector(".activity").scrollTo(0, 1e6));
    return (await app.texts(".activity-sentence")).at(-1);
  };
  await expect.poll(last).toBe("claude-ai created the workflow Plan");

  await agent.call("workflow_add_task", { workflow_id, name: "Newest" });
  await app.waitFor(".activity-newer");
  expect((await app.texts(".activity-sentence")).at(-1)).toBe(
    "claude-ai created the workflow Plan",
  );
  await app.click(".activity-newer");
  await expect
    .poll(async () => (await app.texts(".activity-sentence"))[0])
    .toBe("claude-ai added Newest");
});
