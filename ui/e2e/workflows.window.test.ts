import { renameSync } from "node:fs";
import { expect } from "vitest";
import { planOf, tasksOf, test, texts } from "./fixtures";

const listed = (agent, field) => async () =>
  (await agent.call("workflow_list", { status: "all" })).workflows.map(
    (workflow) => workflow[field],
  );

test("a workflow is made from a pasted list, renamed, duplicated, archived and erased", async ({
  app,
  agent,
}) => {
  await app.click('.sidebar [aria-label="New workflow"]');
  await app.fill("Tab");
  await app.paste("# Data\n- [x] Tables\n- Keys\n  - Rotate\n");
  await app.press("Control+Enter");
  await texts(app, ".modal .problem").toEqual(["Name cannot be empty."]);
  await app.press("Shift+Tab", "Draft", "Enter");
  await app.waitFor("h1=Draft");
  expect(await tasksOf(agent, "status", "Draft")).toEqual(["completed", "pending", "pending"]);
  expect(await tasksOf(agent, "parent", "Draft")).toEqual([undefined, undefined, "task-2"]);

  await app.command("Rename");
  await app.fill("Plan");
  await agent.call("workflow_edit", { workflow_id: "Draft", feature_name: "Theirs" });
  await app.press("Enter");
  await texts(app, ".modal .problem").toEqual([expect.stringContaining("Theirs")]);
  await app.press("Enter");
  await app.closed();
  await app.command("Duplicate");
  await app.fill("Enter");
  await app.waitFor("h1=Plan (copy)");
  expect(await tasksOf(agent, "status", "Plan (copy)")).toEqual(Array(3).fill("pending"));

  await app.command("Archive");
  await app.click('[aria-label="Erase for good"]');
  await app.click(".modal .danger");
  await app.waitFor("h1=Plan");
  expect(await listed(agent, "feature_name")()).toEqual(["Plan"]);
});

test("a project folder is set, missed when it moves, and relinked", async ({
  home,
  app,
  agent,
}) => {
  await agent.call("workflow_create", planOf(["A"]));
  const folder = home.subfolder("shop");
  await app.waitFor(".card");
  await app.command("Set project");
  await app.fill(`${folder}-not`, "Enter");
  await texts(app, ".modal .problem").toEqual([expect.stringContaining("not a folder")]);
  await app.press(...Array(4).fill("Backspace"), "Enter");
  await texts(app, ".sidebar h2").toEqual(["shop"]);

  renameSync(folder, `${folder}-moved`);
  await agent.call("workflow_add_task", { workflow_id: "Plan", name: "B" });
  await app.click('[aria-label="Relink"]');
  await app.fill("End", "-moved", "Enter");
  await expect.poll(listed(agent, "project")).toEqual([`${folder}-moved`]);
  await texts(app, ".banner").toEqual([]);
});

test("a copied prompt names what an agent needs to find the task", async ({ app, agent }) => {
  const { workflow_id } = await agent.call("workflow_create", planOf(["Log in"]));
  await app.click(".card");
  await app.click('.task-panel [aria-label="Copy prompt"]');
  await app.waitFor(".toast");
  await app.click(".search-box input");
  await app.press("Control+v");
  await expect
    .poll(() => app.textIn(".search-box input"))
    .toBe(
      `Use Workflow Manager to claim and complete task-1 (“Log in”) in workflow ${workflow_id} (“Plan”).`,
    );
});

test("the header shows the description as plain text, and only where there is room", async ({
  app,
  agent,
}) => {
  const description = "## Goal\n\nRedeem **codes** in the [cart](https://example.com).";
  const shown = () =>
    app.browser.execute(() => {
      const line = document.querySelector(".workflow-description p");
      return line?.clientWidth ? line.textContent.replace(/\s+/g, " ") : "";
    });
  await app.resize(900, 600);
  await agent.call("workflow_create", { ...planOf([]), description });
  await expect.poll(shown).toBe("Goal Redeem codes in the cart.");
  await agent.call("workflow_edit", { workflow_id: "Plan", feature_name: "Long name ".repeat(9) });
  await expect.poll(shown).toBe("");
});
