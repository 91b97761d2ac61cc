import { expect } from "vitest";
import { planOf, tasksOf, test, texts } from "./fixtures";

const SUGGESTED = '.graph[data-settled="true"] .link[data-suggested]';

const DRAFT = planOf([
  { name: "Create the invoices table", type: "database" },
  { name: "Add the invoice endpoint", type: "backend" },
  { name: "Build the invoice page", type: "frontend" },
  { name: "Write the invoice guide", type: "docs", description: "Depends on task-3." },
]);

async function openReview(app, agent, plan = DRAFT) {
  await agent.call("workflow_create", plan);
  await app.waitFor(".card");
  await app.press("v");
  await app.waitFor(".review .finding");
}

const places = (app) =>
  app.browser.execute(() =>
    [...document.querySelectorAll(".node")].map((node) =>
      JSON.stringify(node.getBoundingClientRect()),
    ),
  );

test("a dashed edge is accepted or dismissed, and an agent's review honours the dismissal", async ({
  app,
  agent,
}) => {
  await openReview(app, agent);
  const suggested = async () => (await app.texts(SUGGESTED)).length;
  await expect.poll(suggested).toBe(3);
  expect(await tasksOf(agent, "dependencies")).toEqual([[], [], [], []]);

  await app.click('[aria-label="Fit the graph"]');
  const before = await places(app);
  await app.clickAt(await app.pointOf('[data-link="task-1>task-2"]', [0.3, 0.5]));
  await texts(app, ".finding[aria-current]").toEqual([
    expect.stringContaining("Add the invoice endpoint"),
  ]);
  await app.click(".link-accept");
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], ["task-1"], [], []]);
  await expect.poll(suggested).toBe(2);
  expect(await places(app)).toEqual(before);

  await app.clickAt(await app.pointOf('[data-link="task-3>task-4"]', [0.3, 0.5]));
  await app.click(".link-remove");
  await app.waitFor(".review-note .text-button");
  await agent.call("workflow_review_plan", { workflow_id: "Plan", apply: true });
  const applied = await tasksOf(agent, "dependencies");
  expect(applied[2]).toEqual(["task-2"]);
  expect(applied[3]).not.toContain("task-3");
  await expect.poll(suggested).toBe(0);
  await app.waitFor(".review-clear");

  await app.click(".review-note .text-button");
  await app.waitFor('.graph[data-settled="true"] [data-link="task-3>task-4"] + [data-suggested]');
});

test("suggestions are taken by keyboard, one after another, and undone", async ({ app, agent }) => {
  await openReview(app, agent);
  await app.click(".finding-text");
  await app.press("Tab", "Enter");
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], ["task-1"], [], []]);
  await app.waitFor(".finding-text:focus");
  await app.press("Shift+Tab", "Enter");
  await expect
    .poll(() => tasksOf(agent, "dependencies"))
    .toEqual([[], ["task-1"], ["task-2"], ["task-3"]]);
  await app.waitFor(".review-clear");

  await app.press("Control+z");
  await expect.poll(() => tasksOf(agent, "dependencies")).toEqual([[], ["task-1"], [], []]);
});

test("a problem opens its task, and goes once an agent has put it right", async ({
  app,
  agent,
}) => {
  await openReview(
    app,
    agent,
    planOf(["Send the weekly <b>digest</b>", "Send the weekly <b>digest</b>"]),
  );
  expect(await app.texts('[data-problem="duplicate"] .finding-why')).toEqual([
    "It looks like a duplicate of “Send the weekly <b>digest</b>”.",
  ]);
  await app.click('[data-problem="duplicate"] button');
  await app.waitFor(".task-panel");
  await agent.call("workflow_delete_task", { workflow_id: "Plan", task_id: 2 });
  await app.waitFor('.review:not(:has([data-problem="duplicate"]))');
});

test("work that waits for a deferred task is shown as a problem", async ({ app, agent }) => {
  const tasks = [
    { name: "Taxes", status: "deferred" },
    { name: "Receipts", dependencies: ["Taxes"] },
  ];
  await openReview(app, agent, planOf(tasks));
  expect(await app.texts('[data-problem="waits_for_deferred"] .finding-why')).toEqual([
    expect.stringContaining("“Taxes”"),
  ]);
});

test("a suggested group is made with one click", async ({ app, agent }) => {
  const names = ["table", "endpoint", "page"];
  const tasks = ["invoice", "parcel"].flatMap((subject) =>
    names.map((name) => `Add the ${subject} ${name}`),
  );
  await openReview(app, agent, planOf(tasks));
  await app.click("[data-group-basis] .button");
  await expect
    .poll(() => tasksOf(agent, "group"))
    .toEqual([...Array(3).fill("group-1"), ...Array(3).fill(undefined)]);
});
