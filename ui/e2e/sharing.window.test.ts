import { rmSync } from "node:fs";
import { expect } from "vitest";
import { column, planOf, texts } from "./fixtures";
import { chip, seenBy, shared, test, workflow_id } from "./sharingFixtures";
import { AppWindow } from "./window";

test("a workflow is shared from the dialog, and changes then travel by themselves", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  await ana.withAgent((call) => call("create", planOf(["Schema", "Endpoint"])));
  await app.waitFor(".card");
  await app.command("Share…");
  await texts(app, ".share-address").toEqual([team.remote]);
  expect((await app.texts(".share-visible li")).join()).toMatch(/2 tasks.*Ana <ana@example.com>/);
  expect(team.refs()).toEqual([]);
  await app.fill("Control+Enter");
  await app.waitFor(chip("synced"));
  expect(team.refs()).toEqual([expect.not.stringContaining("refs/heads/")]);

  await app.command("Settings");
  await app.retype('[aria-label="Sync interval, in seconds"]', "1", "Enter");
  await expect.poll(() => ana.run("config", "sync_seconds")).toMatch(/\b1\b/);
  await app.click('.sidebar [data-tip="Plan"]');
  bo.run("sync");
  bo.run("add", "Plan", "<b>Docs</b>");
  await bo.withAgent((call) => call("claim_task", { workflow_id, task_id: 1, agent: "api" }));
  bo.run("sync");
  await expect.poll(column(app, "ready")).toEqual(["task-2", "task-b1"]);
  await texts(app, '[data-card="task-b1"] .card-name').toEqual(["<b>Docs</b>"]);
  await texts(app, '[data-card="task-1"] .holder-name').toEqual(["api · Bo"]);

  await app.click('[data-card="task-b1"]');
  await app.retype(".task-name textarea", "Guide", "Enter");
  await seenBy(bo, "name").toContain("Guide");
  await app.click(chip("synced"));
  await texts(app, ".sync-people li").toEqual(["Ana (you)", "Bo"]);
  await app.press("Escape");
  await app.click('[data-tab="activity"]');
  await texts(app, '[data-kind="added"]:has(.lucide-user) .activity-sentence').toEqual([
    "Bo added Guide",
  ]);
});

test("context is shared only as far as it is ticked, at first and later", async ({ app, team }) => {
  const { ana, bo } = team;
  const save = (workflow_id, ...names) =>
    ana.withAgent(async (call) => {
      for (const name of names)
        await call("add_code_standard", { workflow_id, name, content: name });
    });
  const his = () =>
    expect.poll(async () => {
      bo.run("sync");
      const context = await bo.withAgent((call) => call("get_context", { workflow_id }));
      return Object.keys(context.code_standards ?? {}).sort();
    });
  ana.run("create", "Own");
  ana.run("create", "Plan", "Schema");
  await save("Own", "Pay", "Tabs");
  await app.click('.sidebar [data-tip="Plan"]');
  await app.waitFor(".card");
  await app.command("Share…");
  await texts(app, ".share-item:has(:checked)").toEqual(["Pay", "Tabs"]);
  await app.click('.share-item [value="Pay"]');
  await app.click(".modal .accent");
  await app.waitFor(chip("synced"));
  await his().toEqual(["Tabs"]);

  await save("Own", "Tests");
  await app.click(".sync-chip");
  await texts(app, ".share-more").toEqual([expect.stringContaining("2 items")]);
  await app.click(".share-more");
  await texts(app, ".share-item:not(:has(:checked))").toEqual(["Pay", "Tests"]);
  await app.click('.share-item [value="Tests"]');
  await app.click(".modal .accent");
  await his().toEqual(["Tabs", "Tests"]);
});

test("the activity tells of sharing and assigning, and that a teammate is in undo's way", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  await shared(app, team, ["One"]);
  ana.run("assign", workflow_id, "1", "Bo");
  ana.run("sync");
  bo.run("sync");
  bo.run("assign", workflow_id, "1");
  bo.run("sync");
  ana.run("sync");
  await app.click('[data-tab="activity"]');
  await texts(app, ".activity-sentence").toEqual([
    "Bo unassigned One",
    "You assigned One to Bo",
    "You shared Plan",
    expect.stringContaining("created the workflow"),
  ]);
  await app.click('[data-kind="edited"] .button');
  await texts(app, ".toast[data-error]").toEqual([
    "A teammate has changed task-1 since, and only they can undo that. Edit the plan instead.",
  ]);
});

test("with the remote away, stopping warns of unsent changes, and the remote can be changed", async ({
  app,
  team,
}) => {
  const { ana } = team;
  const other = ana.home.subfolder("other.git");
  ana.git("init", "--quiet", "--bare", other);
  await shared(app, team, ["Schema"]);
  await ana.offline(async () => {
    ana.run("add", "Plan", "Unsent");
    await app.click(chip("failed"));
    await texts(app, ".sync-facts dd").toContain("1 change");
    await app.click("button=Stop sharing");
    await texts(app, ".form-text").toEqual([expect.stringContaining("1 change has not been sent")]);
    await app.click(".modal .accent");
    await app.closed();
    await app.click(".workflow-header .lucide-users");
    await app.click(".modal .accent:enabled");
    await texts(app, ".toast p").toEqual([expect.stringContaining("is shared, but could not be")]);

    await app.click(chip("failed"));
    await app.click(".change-remote");
    await app.waitFor(".share-visible");
    await app.fill("ArrowDown");
    await app.retype(".modal input.code", "orign");
    await texts(app, ".modal .problem").toEqual([expect.stringContaining("no remote “orign”")]);
    await app.press("Control+a");
    await app.paste(other);
    await texts(app, ".share-address").toEqual([other]);
    await app.click(".modal .accent:enabled");
    await app.waitFor(chip("synced"));
    expect(ana.git("ls-remote", other)).toContain("refs/workflow-manager/");
  });
});

test("a ref that has gone stops the sync with its reason, until it is repaired", async ({
  app,
  team,
}) => {
  await shared(app, team, ["Schema"]);
  const [ref] = team.refs();
  team.onRemote("update-ref", "-d", ref);
  await app.waitFor('.sidebar .shared-mark[data-sync="failed"]');
  await app.press("n", "Written meanwhile", "Enter", "Escape");
  await app.command("Repair sync");
  await texts(app, ".trouble h3").toEqual(["The remote no longer has this workflow"]);
  expect(team.refs()).toEqual([]);
  await app.click("button=Repair");
  await app.waitFor('.sync-state[data-sync="synced"]');
  expect(await app.texts(".trouble")).toEqual([]);
  await seenBy(team.bo, "name").toEqual(["Schema", "Written meanwhile"]);
});

test("a teammate's workflow is found from an empty window, erased, and brought back", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  const find = (...keys) => app.fill(...keys, "Enter");
  await app.click(".connect .lucide-user-search");
  await find(ana.home.subfolder("plain"));
  await texts(app, ".problem").toEqual([expect.stringContaining("is a git repository")]);
  await find("Control+a", ana.clone);
  await app.waitFor(".found-nothing");

  await bo.withAgent((call) => call("create", planOf(["Schema"])));
  bo.run("share", "Plan", "--yes");
  await app.press("Enter");
  await texts(app, '[data-found="joined"] h3').toEqual(["Plan"]);
  await app.click(".modal .accent");
  await app.waitFor(chip("synced"));
  await texts(app, ".card-name").toEqual(["Schema"]);

  await app.command("Archive");
  await app.waitFor(".workflow .banner");
  await app.command("Erase");
  await texts(app, ".form-text").toEqual([expect.stringContaining("the remote and your team")]);
  await app.click(".modal .danger");
  await app.closed();
  await app.command("Find shared");
  await find(ana.clone);
  await app.click('[data-found="erased"] button');
  await texts(app, '[data-found="joined"] h3').toEqual(["Plan"]);

  ana.run("config", "sync_seconds", "1");
  bo.run("create", "Later");
  bo.run("share", "Later", "--yes");
  await app.waitFor('.sidebar [data-tip="Later"] .shared-mark');
});

test("tasks are assigned and filtered by person, and a teammate is never shown as you", async ({
  app,
  team,
}) => {
  const { bo } = team;
  await shared(app, team, ["One", "Two", "Three"]);
  await app.click('[data-card="task-1"] .card-mark');
  await app.click('[data-card="task-2"] .card-mark');
  await app.press("a");
  await app.pick("Bo");
  await texts(app, ".card-assignee").toEqual(["Bo", "Bo"]);
  await texts(app, ".toast p").toEqual(["Assigned 2 tasks to Bo"]);
  await app.press("Escape");
  await app.click('[data-card="task-2"]');
  await app.click('.task-choice[aria-description="Assignee"]');
  await app.click(".menu .choice");
  await seenBy(bo, "assignee").toEqual(["Bo", "Ana", undefined]);
  await app.command("Filter by");
  await app.pick("Bo Assignee");
  await texts(app, ".card-id").toEqual(["task-1"]);

  // Only a window starts a task in person.
  const his = await AppWindow.open(bo.home);
  try {
    await his.click('[data-card="task-1"]');
    await his.press("s");
    await his.pick("In progress");
    await texts(his, ".card .holder-name").toEqual(["You"]);
  } finally {
    await his.close();
  }
  bo.run("sync");
  await texts(app, ".card .holder-name").toEqual(["Bo"]);
  await app.click('[data-card="task-1"]');
  await app.waitFor("button=Take over");
  await app.click('[data-tab="insights"]');
  await texts(app, ".timeline-name:has(.lucide-user)").toEqual(["Bo"]);
});

test("a teammate who joins while the assignee is being picked is offered", async ({
  app,
  team,
}) => {
  const { ana, bo } = team;
  await ana.withAgent((call) => call("create", planOf(["One"])));
  ana.run("share", "Plan", "--yes");
  await app.waitFor(chip("synced"));
  await app.click(".card");
  await app.press("a");
  await app.waitFor(".picker-query input:focus");
  await app.press("Bo");
  await texts(app, ".picker-list .choice").toEqual([]);
  bo.run("sync");
  ana.run("sync");
  await texts(app, ".choice[data-highlighted]").toEqual(["Bo"]);
  await app.press("Enter");
  await texts(app, ".card-assignee").toEqual(["Bo"]);
});

test("stopping leaves a whole copy, and sharing again goes on from there", async ({
  app,
  team,
}) => {
  const { bo } = team;
  await shared(app, team, ["Schema"]);
  await app.command("Stop sharing");
  await texts(app, ".sync-chip, .shared-mark").toEqual([]);
  await app.press("n", "Alone", "Enter", "Escape");
  await texts(app, ".card-name").toEqual(["Schema", "Alone"]);
  bo.run("add", "Plan", "Meanwhile");
  await seenBy(bo, "name").toEqual(["Schema", "Meanwhile"]);
  await app.browser.pause(2500);
  expect(await app.texts(".card-name")).toEqual(["Schema", "Alone"]);
  await seenBy(bo, "name").toEqual(["Schema", "Meanwhile"]);

  await app.command("Find shared");
  await app.fill("Control+Enter");
  await app.click('[data-found="unshared"] button');
  await texts(app, ".share-visible li").toContainEqual(expect.stringContaining("not yet sent"));
  await app.click(".modal .accent");
  await texts(app, ".card-name").toContain("Meanwhile");
  await seenBy(bo, "name").toContain("Alone");
});

test("a workflow with no repository or no remote is led to one, and told what a move takes along", async ({
  app,
  agent,
  team,
}) => {
  await agent.call("workflow_create", planOf(["Schema"]));
  team.ana.git("remote", "remove", "origin");
  await app.waitFor(".card");
  await app.command("Share…");
  await app.click("button=Set project folder");
  await app.fill(team.ana.clone, "Enter");
  await app.closed();
  await app.command("Share…");
  await app.waitFor(".modal .accent:disabled");
  await app.fill(team.remote);
  await texts(app, ".share-address").toEqual([team.remote]);
  await app.click('[name="branch"]');
  await app.press("Enter");
  await app.waitFor(chip("synced"));
  expect(team.refs()).toEqual([expect.stringMatching(/^refs\/heads\//)]);

  await app.command("Stop sharing");
  await app.waitFor(".workflow-header .lucide-users");
  await app.command("Share again");
  await app.fill("Control+a", team.ana.home.subfolder("elsewhere.git"));
  await texts(app, ".share-visible li").toContainEqual(expect.stringContaining("former remote"));
});

test("a remote that hangs holds up nothing else", async ({ app, team }) => {
  await shared(app, team, ["Schema"]);
  const gate = team.bo.home.write("closed", "");
  const wait = `for i in $(seq 600); do [ -e '${gate}' ] || break; sleep 0.1; done`;
  team.ana.git("config", "remote.origin.uploadpack", `${wait}; git-upload-pack`);
  await app.command("Sync now");
  await app.waitFor(chip("syncing"));
  await app.press("n", "Meanwhile", "Enter", "Escape");
  await texts(app, ".card-name").toEqual(["Schema", "Meanwhile"]);
  await app.waitFor(chip("syncing"));
  rmSync(gate);
  await app.waitFor(chip("synced"));
  await seenBy(team.bo, "name").toEqual(["Schema", "Meanwhile"]);
});
