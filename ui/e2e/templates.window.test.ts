import { expect } from "vitest";
import { tasksOf, test, texts } from "./fixtures";

test("a built-in template is chosen, previewed and filled in by keyboard", async ({
  app,
  agent,
}) => {
  await app.command("New from a template");
  await app.waitFor(".gallery input:focus");
  await app.press("Enter");
  await texts(app, ".form-problem").toEqual(["Name cannot be empty."]);
  await app.press("<b>Crash</b>", "Shift+Tab", "ArrowDown", "ArrowDown");
  await texts(app, '.gallery [aria-selected="true"] .one-line').toEqual(["Bug fix"]);
  const previewed = await app.texts(".gallery-tasks li");
  expect(previewed.join()).toContain("<b>Crash</b>");
  await app.press("Tab", "Enter");
  await texts(app, "h1").toEqual(["<b>Crash</b>"]);
  expect(await tasksOf(agent, "name", "<b>Crash</b>")).toEqual(previewed);
});

test("a workflow is saved as a template that an agent uses, and its deletion is undone", async ({
  app,
  agent,
  home,
}) => {
  const tasks = [
    { name: "List each invoice", status: "completed" },
    { name: "Ship Billing", dependencies: [1] },
  ];
  await agent.call("workflow_create", { feature_name: "Billing", tasks });
  await app.waitFor(".card");
  await app.command("Save as a template");
  await app.fill("Module", "Tab", "Tab", "receipt = entity", "Control+Enter");
  await texts(app, ".form-problem").toEqual(["“receipt” is nowhere in this workflow."]);
  await app.press("Control+a", "invoice = entity", "Control+Enter");
  await app.waitFor(".toast");

  const use = (feature_name) =>
    agent.call("workflow_create", {
      feature_name,
      template: "module",
      variables: { entity: "order" },
    });
  await use("Sales");
  expect(await tasksOf(agent, "name", "Sales")).toEqual(["List each order", "Ship Sales"]);
  expect(await tasksOf(agent, "status", "Sales")).toEqual(["pending", "pending"]);

  home.write(".workflow-manager/templates/broken.json", "{");
  await app.command("New from a template");
  await app.click('.gallery [data-tip="Module"]');
  expect(await app.texts(".gallery-side .problem")).toEqual([
    expect.stringContaining("broken.json"),
  ]);
  await app.click(".gallery-about .button");
  await app.waitFor('.gallery:not(:has([data-tip="Module"]))');
  await expect(use("Gone")).rejects.toThrow("bug");
  await app.click(".gallery-note .text-button");
  await app.waitFor('.gallery [data-tip="Module"]');
  expect(await use("Back")).toMatchObject({ task_count: 2 });
});
