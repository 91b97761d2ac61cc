import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { startBus } from "./bus";
import { opened, planOf, tasksOf, test, texts } from "./fixtures";
import { binary } from "./scratch";

test("a question is announced, answered by keyboard, and reaches the agent that waits", async ({
  home,
  agent,
}) => {
  const bus = await startBus(home);
  const app = await opened(home, bus.env);
  await agent.call("workflow_create", planOf(["Port"]));

  const { agent: handle } = await agent.call("workflow_claim_task", { workflow_id: "Plan" });
  await app.waitFor(".card");
  await agent.call("workflow_update_progress", {
    agent: handle,
    task_id: 1,
    status: "blocked",
    note: "Is <b>80</b> free?",
  });
  await expect
    .poll(bus.heard)
    .toMatch(/Notify\n.*"Question: Port".*"Is &lt;b&gt;80&lt;\/b&gt; free\?"/s);
  await agent.call("workflow_create", {
    feature_name: "Other",
    tasks: [{ name: "Page", needs_review: true }],
  });
  await agent.call("workflow_complete_task", { workflow_id: "Other", task_id: 1, notes: "Built." });
  await expect.poll(bus.heard).toContain("Ready for review: Page");
  expect(await app.texts(".sidebar .chip")).toEqual(["2"]);

  const waiting = agent.call("workflow_claim_task", { agent: handle, wait_seconds: 20 });
  await app.press("i");
  await app.waitFor(".need");
  await app.press("ArrowDown", "Tab", "Take 8080", "Control+Enter");
  expect((await waiting).answers).toEqual([
    { question: "Is <b>80</b> free?", answer: "Take 8080" },
  ]);
  await texts(app, ".need h2").toEqual(["Page"]);
  await app.press("ArrowDown", "Tab", "Tab", "Enter");
  await app.waitFor("h2=Nothing needs you");
  expect(await tasksOf(agent, "status", "Other")).toEqual(["completed"]);
  expect(bus.heard().match(/member=Notify\n/g)).toHaveLength(2);
});

test("a review has an age, and shows the comment that it was sent back with", async ({
  app,
  agent,
}) => {
  const handIn = (notes) =>
    agent.call("workflow_complete_task", { workflow_id: "Plan", task_id: 1, notes });
  await agent.call("workflow_create", planOf([{ name: "Page", needs_review: true }]));
  await handIn("Built.");
  await app.waitFor(".card");
  await app.press("i");
  await app.waitFor(".need > header time");
  expect(await app.texts(".need .notes")).toEqual([]);
  await app.retype(".need textarea", "Too wide", "Control+Enter");
  await app.waitFor("h2=Nothing needs you");

  await handIn("Narrowed.");
  await texts(app, ".need .notes :is(.one-line, .markdown)").toEqual([
    "You sent it back",
    "Too wide",
  ]);
  await app.waitFor(".need > header time");
});

test("a review shows the decisions that its notes leave out, and the files", async ({
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf([{ name: "Page", needs_review: true }]));
  await agent.call("workflow_complete_task", {
    workflow_id: "Plan",
    task_id: 1,
    notes: "Built. One column.",
    decisions: ["One column.", "No <b>dialog</b>"],
    modified_files: ["web/page.tsx"],
  });
  await app.waitFor(".card");
  await app.press("i");
  await texts(app, ".need-facts :is(li, .path)").toEqual(["No <b>dialog</b>", "web/page.tsx"]);
});

test("a review takes its place by when it was handed in, not by when it was begun", async ({
  app,
  agent,
}) => {
  const call = (tool, args) => agent.call(`workflow_${tool}`, { workflow_id: "Plan", ...args });
  await agent.call("workflow_create", planOf([{ name: "Page", needs_review: true }, "Port"]));
  await call("claim_task", { task_id: 1 });
  await call("update_progress", { task_id: 2, status: "blocked", note: "Which?" });
  await call("complete_task", { task_id: 1, notes: "Built." });
  await texts(app, ".sidebar .chip").toEqual(["2"]);
  await app.press("i");
  await texts(app, ".need h2").toEqual(["Port", "Page"]);
});

test("a second launch hands over to the first and ends", async ({ home }) => {
  const bus = await startBus(home);
  await opened(home, bus.env);
  const { DISPLAY, XAUTHORITY } = process.env;
  const second = spawn(binary("workflow-manager-app"), {
    env: { ...home.env, ...bus.env, DISPLAY, XAUTHORITY },
  });
  onTestFinished(() => void second.kill());
  expect(await once(second, "exit")).toEqual([0, null]);
  await expect.poll(bus.heard).toContain("ExecuteCallback");
});

test("words with an approval reach the agent, and one undo takes both back", async ({
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf([{ name: "Page", needs_review: true }, "Other"]));
  const { agent: handle } = await agent.call("workflow_claim_task", { workflow_id: "Plan" });
  await agent.call("workflow_complete_task", { agent: handle, task_id: 1, notes: "Built." });
  await app.click('[data-column="you"] .card');
  await app.retype(".reply textarea", "Keep to UTC");
  await app.command("Approve");
  await texts(app, ".notes .one-line").toEqual(["You approved it"]);
  const claim = await agent.call("workflow_claim_task", { agent: handle });
  expect(claim.warnings).toEqual([expect.stringContaining("Keep to UTC")]);

  await app.click(".toast .button");
  await expect.poll(() => tasksOf(agent, "status")).toEqual(["review", "in_progress"]);
  await texts(app, ".notes .one-line").toEqual([]);
});

test("an answer that an agent passed on, and a withdrawn question, are shown as that", async ({
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf(["Port"]));
  const claim = await agent.call("workflow_claim_task", { workflow_id: "Plan", agent: "api" });
  for (const update of [
    { status: "blocked", note: "Which port?" },
    { answer: "8080" },
    { status: "blocked", note: "And TLS?" },
    { status: "in_progress" },
  ])
    await agent.call("workflow_update_progress", { agent: claim.agent, task_id: 1, ...update });
  await app.click('[data-column="in_progress"] .card');
  await texts(app, ".notes .one-line").toEqual([
    "api withdrew the question, unanswered",
    "api asked",
    "api passed this on as the answer",
    "api asked",
  ]);
});
