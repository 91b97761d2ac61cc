import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Agent } from "./agent";
import { column, opened, planOf, showPlan, tasksOf, test, texts } from "./fixtures";
import { binary, ScratchHome } from "./scratch";

test("a store that goes missing is shown as missing, and returns", async ({ home, app }) => {
  const data = join(home.folder, "data");
  const agent = await Agent.start(home, {
    command: binary("workflow-manager"),
    args: ["-data-dir", data],
  });
  await agent.call("workflow_create", { feature_name: "Away", tasks: ["A"] });
  await agent.close();
  await app.waitFor(".card");

  renameSync(data, `${data}-moved`);
  await expect
    .poll(async () => (await app.texts('main [role="alert"]')).join())
    .toContain("is missing");
  await app.waitFor("span=Store unavailable");
  renameSync(`${data}-moved`, data);
  await expect.poll(column(app, "ready")).toEqual(["task-1"]);

  renameSync(data, `${data}-moved`);
  await app.click("span=Store unavailable");
  await app.click("button=Stop showing this store");
  await app.waitFor(".connect");
});

test("a damaged store is shown as damaged, and its backup restores it", async ({ home, app }) => {
  const data = join(home.folder, "data");
  const entry = { command: binary("workflow-manager"), args: ["-data-dir", data] };
  const agent = await Agent.start(home, entry);
  await agent.call("workflow_create", planOf(["A"]));
  await agent.close();
  await app.waitFor(".card");
  renameSync(data, `${data}-away`);
  await app.waitFor("span=Store unavailable");
  for (const part of ["", "-wal", "-shm"])
    writeFileSync(join(`${data}-away`, `workflow.db${part}`), "Not a database. ".repeat(500));
  renameSync(`${data}-away`, data);

  await texts(app, 'main [role="alert"]').toEqual([expect.stringContaining("is damaged")]);

  await app.click(".backups li .button");
  await app.click(".modal .danger");
  await expect.poll(column(app, "ready")).toEqual(["task-1"]);
});

test("settings reach the store, and a restore reaches a running agent", async ({
  home,
  app,
  agent,
}) => {
  await showPlan(app, agent, ["A"]);
  await app.press("Control+,");
  await app.retype('[aria-label="Lease, in minutes"]', "0", "Enter");
  await texts(app, ".problem").toEqual(["Give a whole number from 1 to 10080."]);
  await app.press("Backspace", "15", "Enter");
  await expect.poll(() => home.run("config", "lease_minutes")).toBe("lease_minutes = 15\n");

  await app.click('[aria-label="Back up now"]');
  await app.waitFor('[data-occasion="manual"]');
  await agent.call("workflow_add_task", { workflow_id: "Plan", name: "Later" });
  await app.click('[data-occasion="manual"] .button');
  await app.click(".modal .danger");
  await app.waitFor('[data-occasion="before_restore"]');
  expect(await tasksOf(agent, "name")).toEqual(["A"]);
  expect((await agent.call("workflow_add_task", { workflow_id: "Plan", name: "B" })).task_id).toBe(
    "task-3",
  );
  await app.waitFor(".sidebar-row*=0/2");
});

test("the chosen language and theme apply at once and are remembered", async ({ app }) => {
  const look = () =>
    app.browser.execute(() => [
      document.documentElement.lang,
      getComputedStyle(document.body).backgroundColor,
    ]);
  await app.press("Control+,");
  await app.click('[data-choice="dark"]');
  await app.click('[data-choice="zh"]');
  await app.waitFor("h1=设置");
  await app.retype('[aria-label="认领时限（分钟）"]', "x", "Enter");
  await texts(app, ".problem").toEqual(["请填写 1 到 10080 之间的整数。"]);
  await app.browser.refresh();
  await expect.poll(look).toEqual(["zh-Hans", "rgb(19, 20, 24)"]);
});

test("the window follows a Chinese system", async ({ home }) => {
  const app = await opened(home, home.chineseLocale());
  await app.click('[aria-label="试试示例工作流"]');
  await texts(app, "h1").toEqual(["示例：下单结算"]);
  expect(await app.texts(".card .next")).toEqual(["下一个"]);
});

test("a store is added by its project's folder, or by its file", async ({ home, app }) => {
  const other = new ScratchHome();
  onTestFinished(() => other.remove());
  for (const [name, folder, typed] of [
    ["Cart", "shop/.workflow", "shop"],
    ["Posts", "data", "data/workflow.db"],
  ]) {
    other.run("create", name, "--data-dir", home.subfolder(folder));
    await app.command("Add a store");
    await app.fill(`~/${typed}`, "Enter");
    await app.waitFor(`.sidebar [data-tip="${name}"]`);
    await app.closed();
  }
});
