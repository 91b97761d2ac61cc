import { expect } from "vitest";
import { Agent } from "./agent";
import { column, planOf, tasksOf, test, texts } from "./fixtures";

const workflow_id = "Plan";

test("a card shows its holder and age, and that the holder has stopped", async ({
  app,
  agent,
  home,
}) => {
  await agent.call("workflow_create", planOf(["A", "B"]));
  const worker = await Agent.start(home);
  const label = "<b>api</b> {{name}}";
  const claim = await worker.call("workflow_claim_task", { workflow_id, agent: label });
  await worker.call("workflow_update_progress", { agent: claim.agent, task_id: 1, note: "Half." });
  await texts(app, ".card :is(.holder-name, .holder-age)").toEqual([label, "for <1 min"]);
  await app.click('[data-card="task-1"]');
  await texts(app, ".notes .markdown").toEqual(["Half."]);
  expect(await app.texts('[data-card="task-2"] .next')).toEqual(["Next"]);

  await worker.close();
  await texts(app, ".card .holder-age").toEqual(["stopped"]);
  expect(await app.texts('[data-card="task-1"] .next')).toEqual(["Next"]);

  const heir = await agent.call("workflow_claim_task", { workflow_id });
  await texts(app, ".card .holder-name").toEqual([heir.agent]);
});

test("an answer typed in the panel wakes the agent that asked", async ({ app, agent }) => {
  await agent.call("workflow_create", planOf(["A", "B"]));
  const { agent: handle } = await agent.call("workflow_claim_task", { workflow_id });
  const asked = { agent: handle, task_id: 1 };
  await agent.call("workflow_update_progress", {
    ...asked,
    status: "blocked",
    note: "Which port?",
  });
  const waiting = agent.call("workflow_claim_task", { ...asked, wait_seconds: 50 });
  await app.click('[data-column="you"] .card');
  await texts(app, ".reply .markdown").toEqual(["Which port?"]);

  await app.click(".reply textarea");
  for (const key of ["808", "ArrowLeft", "Escape", "0"]) await app.browser.keys(key);
  await app.click("button=Answer");
  expect((await waiting).answers).toEqual([{ question: "Which port?", answer: "8008" }]);
  await texts(app, ".reply").toEqual([]);
});

test("a task in review is sent back, then approved", async ({ app, agent }) => {
  await agent.call("workflow_create", planOf([{ name: "A", needs_review: true }]));
  const { agent: handle } = await agent.call("workflow_claim_task", { workflow_id });
  await agent.call("workflow_complete_task", { agent: handle, task_id: 1, notes: "Done." });
  await app.click('[data-column="you"] .card');
  await app.click(".reply textarea");
  await app.browser.keys("More");
  await app.click("button=Send back");
  await expect.poll(column(app, "in_progress")).toEqual(["task-1"]);

  await agent.call("workflow_complete_task", { agent: handle, task_id: 1, notes: "More." });
  await app.click("button=Approve");
  await expect.poll(column(app, "done")).toEqual(["task-1"]);
});

test("a blocked card is let go without words, and an approval keeps its comment", async ({
  app,
  agent,
}) => {
  await agent.call(
    "workflow_create",
    planOf([
      { name: "A", status: "blocked" },
      { name: "B", status: "review" },
    ]),
  );
  await app.click('.sidebar [data-tip="Needs you"]');
  await app.click("button=Unblock");
  await texts(app, ".need h2").toEqual(["B"]);
  await app.retype(".reply textarea", "Rename it later");
  await app.click("button=Approve");
  await expect.poll(() => tasksOf(agent, "status")).toEqual(["pending", "completed"]);
  expect((await agent.call("workflow_get_task_output", { task_id: "B" })).checkpoints).toEqual([
    "Rename it later",
  ]);
  await app.waitFor("h2=Nothing needs you");
  await app.press("Control+z");
  await texts(app, ".toast p").toEqual(["Undone: Approved “B”, in “Plan”"]);
});
