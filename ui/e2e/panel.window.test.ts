import { expect } from "vitest";
import { planOf, tasksOf, test, texts } from "./fixtures";

const workflow_id = "Plan";
const field = (label) => `.task-panel textarea[aria-label="${label}"]`;

async function openFirst(app, agent, tasks) {
  await agent.call("workflow_create", planOf(tasks));
  await app.click('[data-card="task-1"]');
  await app.waitFor(".task-details");
}

test("every field is edited in place, and What Claude sees is what an agent is sent", async ({
  app,
  agent,
}) => {
  await openFirst(app, agent, ["A", { name: "B", group: "G" }, "C"]);
  for (const [label, ...keys] of [
    ["Name", "Renamed"],
    ["Type", "docs"],
    ["Estimate", "2h"],
    ["Order", "3"],
    ["Key", "first"],
    ["Description", "**Why**"],
    ["Acceptance", "One", "Enter", "Two"],
    ["Files", "a.ts"],
  ])
    await app.retype(field(label), ...keys, "Control+Enter");
  for (const [label, choice] of [
    ["Priority", "High"],
    ["Group", "G"],
    ["Subtask of", "task-2"],
    ["Status", "In progress"],
  ]) {
    await app.click(`.task-choice[aria-description="${label}"]`);
    await app.click(`.choice*=${choice}`);
    await app.closed();
  }
  await app.click(".task-check");
  await app.click('[aria-label="Add a task to wait for"]');
  await app.pick("task-3");
  await app.click('[aria-label="Add a note"]');
  await app.press("Mind the gap", "Enter");
  await app.click('[aria-label="Add a subtask"]');
  await app.press("Part", "Enter");
  await expect
    .poll(() => tasksOf(agent, "parent"))
    .toEqual(["task-2", undefined, undefined, "task-1"]);

  const sent = await agent.call("workflow_get_task_context", { workflow_id, task_id: 1 });
  expect(sent.checkpoints).toEqual(["Mind the gap"]);
  expect(sent.from_user).toEqual(["Mind the gap"]);
  expect(sent.task).toEqual({
    id: "task-1",
    name: "Renamed",
    type: "docs",
    estimated_minutes: 120,
    order: 3,
    key: "first",
    description: "**Why**",
    acceptance: ["One", "Two"],
    files: ["a.ts"],
    priority: "high",
    group: "group-1",
    parent: "task-2",
    status: "in_progress",
    needs_review: true,
    dependencies: ["task-3"],
  });
  await app.click(".briefing button");
  await expect
    .poll(async () => JSON.parse((await app.texts(".briefing pre")).join()))
    .toEqual(sent);
  expect(await app.texts(".briefing .count")).toEqual([
    expect.stringMatching(/about \d{3} tokens/),
  ]);
});

test("a refused edit says why and keeps its text, even through a restart of the page", async ({
  app,
  agent,
}) => {
  await openFirst(app, agent, ["A", "B"]);
  await app.retype(field("Estimate"), "soon", "Enter");
  await texts(app, ".problem").toEqual([expect.stringContaining("such as 45")]);
  await app.click('[data-card="task-2"]');
  await expect.poll(() => app.textIn(field("Name"))).toBe("B");
  await app.browser.refresh();
  await app.click('[data-card="task-1"]');
  await expect.poll(() => app.textIn(field("Estimate"))).toBe("soon");
  await app.waitFor(".editable-unsaved");
});

test("an agent's edit never disturbs the typing, and a clash shows both", async ({
  app,
  agent,
}) => {
  await openFirst(app, agent, ["A"]);
  const edit = (task) => agent.call("workflow_edit_task", { workflow_id, task_id: 1, task });
  await app.retype(field("Description"), "Mne", "ArrowLeft", "ArrowLeft");
  await edit({ name: "Theirs", status: "in_progress" });
  await expect.poll(() => app.textIn(field("Name"))).toBe("Theirs");
  await app.press("i");
  expect(await app.texts(".clash")).toEqual([]);

  await edit({ description: "Their words" });
  await texts(app, ".clash-theirs").toEqual(["Their words"]);
  await app.press("Control+Enter");
  expect([await app.textIn(field("Description")), await tasksOf(agent, "description")]).toEqual([
    "Mine",
    ["Their words"],
  ]);
  await app.click("button=Keep mine");
  await expect.poll(() => tasksOf(agent, "description")).toEqual(["Mine"]);

  await app.retype(field("Name"), "Typed");
  await agent.call("workflow_delete_task", { workflow_id, task_id: 1 });
  await app.waitFor(".task-panel .banner");
  expect(await app.textIn(field("Name"))).toBe("Typed");
});

test("Enter that ends a composition does not submit, and dropped text can be had back", async ({
  app,
  agent,
}) => {
  await openFirst(app, agent, ["A"]);
  await app.retype(field("Name"), "ni");
  await app.browser.execute(() => {
    for (const mark of [{ isComposing: true }, { keyCode: 229 }])
      document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", bubbles: true, ...mark }),
      );
  });
  await app.press("Escape");
  await app.retype(field("Description"), "Long thoughts", "Escape");
  await app.click(".toast .button");
  await app.click(field("Description"));
  await app.press("Control+Enter");
  await expect.poll(() => tasksOf(agent, "description")).toEqual(["Long thoughts"]);
  expect(await tasksOf(agent, "name")).toEqual(["A"]);
});
