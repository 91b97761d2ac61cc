import {
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import type { Agent } from "./agent";
import { column, planOf, tasksOf, test, texts } from "./fixtures";
import type { ScratchHome } from "./scratch";
import type { AppWindow } from "./window";

const dataOf = (home: ScratchHome) => join(home.folder, ".workflow-manager");
const alertOf = (app: AppWindow) => async () => (await app.texts('main [role="alert"]')).join();

const FAULTS = {
  truncated: (file: string) => truncateSync(file),
  overwritten: (file: string) => writeFileSync(file, "Not a database. ".repeat(500)),
  deleted: (file: string) => rmSync(file),
};

/** How to open each view, and the text in it that says "before" or "after" the backup. */
const VIEWS = {
  panel: {
    open: (app: AppWindow) => app.click('[data-card="task-1"]'),
    text: (app: AppWindow) => app.textIn(".task-name textarea"),
  },
  graph: {
    open: (app: AppWindow) => app.press("2"),
    text: async (app: AppWindow) => (await app.texts(".node-name")).join(),
  },
  editor: {
    open: (app: AppWindow) => app.press("4"),
    text: (app: AppWindow) => app.textIn(".editor .field:nth-child(2) textarea"),
  },
};

/** The agent goes on working after a backup. Returns that backup's file. */
async function workPastBackup(home: ScratchHome, agent: Agent): Promise<string> {
  const call = (tool: string, args: object) =>
    agent.call(`workflow_${tool}`, { workflow_id: "Plan", ...args });
  await agent.call("workflow_create", planOf(["before"]));
  await call("add_code_standard", { name: "Style", content: "before" });
  const { file } = JSON.parse(home.run("backup", "--json"));
  await call("edit_task", { task_id: 1, name: "after" });
  await call("add_code_standard", { name: "Style", content: "after" });
  await call("add_task", { name: "second" });
  return file;
}

/** The same sidecar works on what was restored, and the window follows it. */
async function expectWorkToGoOn(app: AppWindow, agent: Agent) {
  // Its first call may only tell it that the file was replaced.
  await tasksOf(agent, "name").catch(() => null);
  expect(await tasksOf(agent, "name")).toEqual(["before"]);
  const added = await agent.call("workflow_add_task", { workflow_id: "Plan", name: "third" });
  expect(["task-1", "task-2"]).not.toContain(added.task_id);
  await app.waitFor(".sidebar-row*=0/2");
}

test.for(["panel", "graph", "editor"] as const)(
  "a restore from the command line reaches the open %s, and is backed up first",
  async (name, { home, app, agent }) => {
    const backup = await workPastBackup(home, agent);
    await app.waitFor(".card");
    await VIEWS[name].open(app);
    await expect.poll(() => VIEWS[name].text(app)).toContain("after");

    home.run("restore", backup);
    await expect.poll(() => VIEWS[name].text(app)).toBe("before");
    await expectWorkToGoOn(app, agent);

    await app.command("Settings");
    await app.click('[data-occasion="before_restore"] .button');
    await app.click(".modal .danger");
    await app.closed();
    await app.click('.sidebar-row[data-tip="Plan"]');
    await texts(app, ".card-name").toEqual(["after", "second"]);
  },
);

test.for([
  ["truncated", "panel", "window"],
  ["truncated", "editor", "command line"],
  ["overwritten", "graph", "window"],
  ["overwritten", "panel", "command line"],
  ["deleted", "editor", "window"],
  ["deleted", "graph", "command line"],
] as const)(
  "a store that is %s under the open %s is shown as failed, until the %s restores it",
  async ([fault, name, restorer], { home, app, agent }) => {
    const backup = await workPastBackup(home, agent);
    await app.waitFor(".card");
    await VIEWS[name].open(app);
    await expect.poll(() => VIEWS[name].text(app)).toContain("after");

    FAULTS[fault](join(dataOf(home), "workflow.db"));
    await expect.poll(alertOf(app)).toMatch(/is (damaged|missing).*[Rr]estore a backup/);
    await app.waitFor('.sidebar-row[aria-current="page"] .sidebar-warning');
    expect(await app.texts(".workflow, .task-panel, .sidebar-hint")).toEqual([]);
    await expect(tasksOf(agent, "name")).rejects.toThrow(/store/i);

    if (restorer === "window") {
      await app.click('[data-occasion="manual"] .button');
      await app.click(".modal .danger");
    } else home.run("restore", backup);
    await expect.poll(() => VIEWS[name].text(app)).toBe("before");
    await expectWorkToGoOn(app, agent);
  },
);

test("a deleted store's latest work is offered first, though no backup was taken of it", async ({
  home,
  app,
  agent,
}) => {
  await workPastBackup(home, agent);
  await texts(app, ".card-name").toEqual(["after", "second"]);
  FAULTS.deleted(join(dataOf(home), "workflow.db"));
  await app.click('.backups li:first-child[data-occasion="rescued"] .accent');
  await app.click(".modal .danger");
  await texts(app, ".card-name").toEqual(["after", "second"]);
});

test("a plan that can no longer be read is not shown as it last was", async ({ home, app }) => {
  home.run("create", "Plan", "A");
  await app.click('.sidebar-row[data-tip="Plan"]');
  await app.waitFor(".card");
  const [data, copy] = [dataOf(home), join(home.subfolder("copy"), "workflow.db")];
  home.run("backup", "--output", copy);
  // The list of workflows reads no group, and so is spared.
  const stored = /(CREATE TABLE task_groups [^;]+?)description/g;
  writeFileSync(copy, readFileSync(copy, "latin1").replace(stored, "$1xxxxxxxxxxx"), "latin1");
  renameSync(data, `${data}-moved`);
  renameSync(dirname(copy), data);
  await expect.poll(alertOf(app)).toContain("could not be read");
  await texts(app, ".card, .sidebar-warning").toEqual([]);
});

test("a restore ends undo, and keeps text that was being typed", async ({ home, app, agent }) => {
  const backup = await workPastBackup(home, agent);
  await app.click('[data-card="task-1"]');
  await app.retype(".task-name textarea", "mine", "Enter");
  await expect.poll(() => tasksOf(agent, "name")).toEqual(["mine", "second"]);
  await app.waitFor(".task-name textarea:not([data-unsaved])");
  await app.retype(".task-name textarea", "unsaved");

  home.run("restore", backup);
  await texts(app, ".card-name").toEqual(["before"]);
  expect(await app.textIn(".task-name textarea")).toBe("unsaved");
  await app.command("Undo");
  await expect
    .poll(async () => (await app.texts(".toast")).join())
    .toContain("Nothing of yours to undo");
  expect(await tasksOf(agent, "name")).toEqual(["before"]);
});

test("a default store that vanishes with its backups does not come back empty by itself", async ({
  home,
  app,
}) => {
  const data = dataOf(home);
  home.run("create", "Plan", "A");
  await app.click('.sidebar-row[data-tip="Plan"]');
  await app.waitFor(".card");
  renameSync(data, `${data}-moved`);
  await expect.poll(alertOf(app)).toContain("is missing, along with any backups");
  await app.press("i");
  await app.waitFor("h2=A store cannot be opened");
  expect(existsSync(data)).toBe(false);

  await app.click("button=Show the store");
  renameSync(`${data}-moved`, data);
  await expect.poll(column(app, "ready")).toEqual(["task-1"]);
});

test("the folder that holds unsaved text is its owner's alone", async ({ home, app }) => {
  await app.waitFor(".connect");
  const folder = join(home.folder, ".local/share/dev.workflow-manager.desktop");
  expect(statSync(folder).mode & 0o777).toBe(0o700);
});
