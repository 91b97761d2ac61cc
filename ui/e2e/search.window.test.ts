import { expect } from "vitest";
import { Agent } from "./agent";
import { showPlan, test, texts } from "./fixtures";
import { binary } from "./scratch";

async function search(app, text) {
  await app.closed();
  await app.press("Control+k");
  await app.waitFor(".picker-query input:focus");
  await app.paste(text);
}

test("the palette finds tasks, notes and context in every store, and goes there by keyboard", async ({
  app,
  agent,
  home,
}) => {
  await showPlan(app, agent, ["Feed <img src=x> the okapi"]);
  const args = ["-data-dir", home.subfolder("other")];
  const other = await Agent.start(home, { command: binary("workflow-manager"), args });
  await other.call("workflow_create", { feature_name: "Zoo", tasks: ["Cages", "Keys"] });
  await other.call("workflow_complete_task", {
    workflow_id: "Zoo",
    task_id: 1,
    notes: "给用户留了一把钥匙",
  });
  await other.call("workflow_add_code_standard", {
    workflow_id: "Zoo",
    name: "Manners",
    content: "Greet each okapi",
  });
  await other.close();
  await app.waitFor('.sidebar [data-tip="Zoo"]');

  await search(app, "okapi");
  await texts(app, ".hit-title").toEqual(["Feed <img src=x> the okapi", "Manners"]);
  expect(await app.texts(".hit mark")).toEqual(["okapi", "okapi"]);
  await app.press("ArrowDown", "Enter");
  await app.waitFor('.entry[aria-current][data-tip="Manners"]');
  expect(await app.texts("h1")).toEqual(["Zoo"]);

  await search(app, "用户");
  await app.waitFor('[data-highlighted] [data-hit="note"]');
  await app.press("Enter");
  await texts(app, ".task-output").toEqual([expect.stringContaining("一把钥匙")]);

  await search(app, 'zebra"');
  await texts(app, ".picker-note").toEqual(["Nothing matches."]);
});
