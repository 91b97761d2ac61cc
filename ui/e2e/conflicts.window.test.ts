import { expect } from "vitest";
import { texts } from "./fixtures";
import { chip, seenBy, shared, test, workflow_id } from "./sharingFixtures";

test("a conflict appears under Needs you, and settling it reaches the teammate", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  await shared(app, team, ["Schema"]);
  await ana.offline(async () => {
    await app.click(".card");
    await app.retype(".task-name textarea", "Tables", "Enter");
    await app.click(chip("failed"));
    await texts(app, ".trouble h3").toEqual(["The remote cannot be reached"]);
    await texts(app, ".sync-facts dd").toContain("1 change");
    await app.press("Escape");
    await bo.withAgent((call) => call("edit_task", { workflow_id, task_id: 1, name: "<i>DDL" }));
    bo.run("sync");
  });
  await texts(app, ".task-conflict .conflict-side p").toEqual(["<i>DDL", "Tables"]);
  await texts(app, ".sidebar .chip").toEqual(["1"]);

  await app.press("i");
  await texts(app, ".need [data-settle]").toEqual(["Keep the plan’s version", "Use my version"]);
  await app.command("conflict keep");
  await app.waitFor("h2=Nothing needs you");
  await texts(app, ".toast p").toEqual(["Settled a conflict on “<i>DDL”, keeping the plan"]);
  await app.click(".toast .button");
  await app.waitFor("[data-conflict]");
  await app.browser.execute(() => document.activeElement.blur());
  await app.press("ArrowDown", "Tab", "Tab", "Enter");
  await app.waitFor("h2=Nothing needs you");
  expect(await app.texts(".sidebar .chip")).toEqual([]);
  await seenBy(bo, "name").toEqual(["Tables"]);
  expect(bo.run("conflicts")).toContain("No conflicts");
});

test("open conflicts are counted, marked and led to, and those of one task share a card", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  const edit = (who, word, estimated_minutes) =>
    who.withAgent(async (call) => {
      const fields = { name: word, description: word, estimated_minutes };
      await call("edit_task", { workflow_id, task_id: 1, ...fields });
      await call("edit", { workflow_id, description: word });
    });
  await shared(app, team, ["One", "Two"]);
  await bo.offline(async () => {
    await edit(bo, "His", 10);
    await edit(ana, "Hers", 20);
    ana.run("sync");
  });
  bo.run("sync");
  await texts(app, ".conflict-chip").toEqual(["4 conflicts"]);
  await texts(app, ".card:has(.card-conflict) .card-id").toEqual(["task-1"]);
  await app.click('[data-tab="graph"]');
  await texts(app, ".node:has(.card-conflict) .node-name").toEqual(["Hers"]);
  await app.click('[data-tab="board"]');

  await app.click('[data-card="task-1"]');
  await texts(app, ".task-conflict h3").toEqual(["3 conflicts"]);
  expect(await app.texts(".conflict-side")).toEqual([]);
  await app.click("strong=Name");
  await texts(app, ".conflict-side p").toEqual(["Hers", "His"]);
  await app.click('[data-settle="keep"]');
  await texts(app, ".conflict-chip").toEqual(["3 conflicts"]);
  await app.retype(".task-name textarea", "Third", "Enter");

  await app.command("Sync now");
  await texts(app, ".toast").toEqual([expect.stringContaining("3 conflicts need you.")]);
  await app.click("button=Show");
  await texts(app, ".need h2, .need-place").toEqual(
    expect.arrayContaining(["Third", "task-1 · Plan", "Plan", ""]),
  );
  expect(await app.texts(".need")).toHaveLength(2);
  await app.click('.conflict-lines [data-settle="take"]');
  await texts(app, ".need > header > .chip").toEqual(["Conflict", "Conflict"]);
});

test("the header's count of conflicts leads past older questions to the first of them", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  const names = Array.from({ length: 20 }, (_, at) => `Step ${at}`);
  await shared(app, team, names);
  await ana.withAgent(async (call) => {
    for (let task_id = 2; task_id <= names.length; task_id++)
      await call("update_progress", { workflow_id, task_id, status: "blocked", note: "Which?" });
  });
  await bo.offline(async () => {
    await bo.withAgent((call) => call("edit_task", { workflow_id, task_id: 1, name: "His" }));
    await ana.withAgent((call) => call("edit_task", { workflow_id, task_id: 1, name: "Hers" }));
    ana.run("sync");
  });
  bo.run("sync");
  await app.click(".conflict-chip");
  const isInView = () =>
    document.querySelector("[data-conflict]")?.getBoundingClientRect().bottom <= innerHeight;
  await expect.poll(() => app.browser.execute(isInView)).toBe(true);
});

test("a cycle, an edit to a deleted task and a task finished twice each say what to do", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  await shared(app, team, ["One", "Two", "Three", "Four"]);
  await bo.offline(async () => {
    await bo.withAgent(async (call) => {
      await call("edit_task", { workflow_id, task_id: 1, dependencies: [2] });
      await call("edit_task", { workflow_id, task_id: 3, description: "Worth keeping" });
      await call("complete_task", { workflow_id, task_id: 4, notes: "By Bo" });
    });
    await ana.withAgent(async (call) => {
      await call("edit_task", { workflow_id, task_id: 2, dependencies: [1] });
      await call("delete_task", { workflow_id, task_id: 3 });
      await call("complete_task", { workflow_id, task_id: 4, notes: "By Ana" });
    });
    ana.run("sync");
  });
  bo.run("sync");
  await app.press("i");
  await texts(app, ".sidebar .chip").toEqual(["3"]);
  await texts(app, '[data-kind="deleted"] .conflict-side').toEqual([
    "Bo’s versionDescriptionWorth keeping",
  ]);

  await app.click('[data-kind="cycle"] [data-settle="take"]');
  await texts(app, ".toast p").toEqual([expect.stringContaining("That would make a cycle")]);
  await app.dismissToast();
  for (const [kind, label] of [
    ["cycle", "Leave it out"],
    ["deleted", "Add it as a new task"],
    ["finished_twice", "Add the second to the output"],
  ]) {
    await app.click(`button=${label}`);
    await texts(app, `[data-kind="${kind}"]`).toEqual([]);
  }
  await seenBy(bo, "description").toContain("Worth keeping");
  await expect.poll(() => bo.run("sync") + bo.run("show", "Plan", "4")).toMatch(/By Ana.*By Bo/s);
});
