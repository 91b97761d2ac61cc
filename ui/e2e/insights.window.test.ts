import { expect } from "vitest";
import { showPlan, test, texts } from "./fixtures";

const workflow_id = "Plan";

test("the forecast follows the chosen number of agents, and the charts follow an agent's work", async ({
  app,
  agent,
}) => {
  const tasks = ["A", "B", "C"].map((name) => ({ name, estimated_minutes: 60 }));
  await showPlan(app, agent, [
    ...tasks,
    { name: "Last", estimated_minutes: 60, dependencies: [1] },
  ]);
  await app.press("6");
  const forecast = () => app.texts(".forecast-line > *");
  await expect.poll(forecast).toEqual(["About 4 h", "2 h at best, with 2 agents."]);
  await app.click('[aria-label="One agent more"]');
  await expect.poll(forecast).toEqual(["About 2 h", "More agents would not finish sooner."]);

  const claim = await agent.call("workflow_claim_task", { workflow_id, agent: "<i>api</i>" });
  await texts(app, ".timeline-name").toEqual(["<i>api</i>"]);
  await agent.call("workflow_update_progress", {
    task_id: 1,
    agent: claim.agent,
    status: "blocked",
    note: "Which?",
  });
  await texts(app, ".stall-why").toEqual([
    expect.stringMatching(/^Blocked for .* · 1 task waits for it$/),
  ]);
  await agent.call("workflow_report", { workflow_id });
  await agent.call("workflow_complete_task", { workflow_id, task_id: 2 });
  await app.waitFor('[data-chart="burn-up"] [aria-label="1 of 4 tasks done"]');
  expect(await app.texts('[data-chart="tokens"] th')).toEqual(
    expect.arrayContaining(["create", "claim_task", "update_progress"]),
  );

  await app.click(".span");
  await expect.poll(() => app.textIn(".task-name textarea")).toBe("A");
});

test("the sample has something in every chart of times", async ({ app }) => {
  await app.command("Try a sample");
  await app.click('[data-tab="insights"]');
  await app.waitFor('[data-chart="estimates"] .bar.faint');
  expect((await app.texts(".timeline-lane")).length).toBeGreaterThan(1);
  expect((await app.texts(".stalls li")).length).toBeGreaterThan(1);
});
