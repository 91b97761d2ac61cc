import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { expect, onTestFinished } from "vitest";
import { Agent } from "./agent";
import { column, opened, test, texts } from "./fixtures";
import { binary } from "./scratch";
import { AppWindow } from "./window";

const INSTALL = "button=Install into Claude Desktop";
const INSTALLED = '[data-step="installed"]';

const entryIn = (home) => JSON.parse(home.readClaudeConfig()).mcpServers["workflow-manager"];
const notice = (app) => async () => (await app.texts(".notice")).join();

async function runningDesktop(home) {
  const program = join(home.subfolder("lib"), "claude-desktop");
  copyFileSync(binary("workflow-manager"), program);
  const claude = spawn(program, { env: home.env });
  onTestFinished(() => void claude.kill());
  await once(claude, "spawn");
  return claude;
}

test("install, plan, work, close everything and resume", async ({ home }) => {
  home.writeClaudeConfig('{ "theme": "dark", "mcpServers": { "other": { "command": "x" } } }');
  let app = await AppWindow.open(home);
  onTestFinished(() => app.close());
  await app.click(INSTALL);
  await app.waitFor(INSTALLED);
  expect(await notice(app)()).toContain("answered with 28 tools");
  expect(JSON.parse(home.readClaudeConfig())).toMatchObject({
    theme: "dark",
    mcpServers: { other: { command: "x" } },
  });
  expect(entryIn(home).command).toBe(join(home.folder, ".workflow-manager/bin/workflow-manager"));
  await app.click("button=Copy");
  await app.waitFor("button=Copied");
  expect(await app.texts('[data-connected="false"]')).toHaveLength(1);

  let claude = await Agent.start(home, entryIn(home));
  onTestFinished(() => claude.close());
  const { workflow_id } = await claude.call("workflow_create", {
    feature_name: "Login",
    tasks: [
      { name: "Users table", group: "Data" },
      { name: "Endpoint", group: "API", dependencies: [1] },
      { name: "Page", dependencies: [2] },
    ],
  });
  await expect.poll(column(app, "ready")).toEqual(["task-1"]);
  expect(await column(app, "waiting")()).toEqual(["task-2", "task-3"]);
  expect(await app.texts(".lane h3")).toEqual(["Data0/1", "API0/1", "No group0/1"]);
  await app.waitFor('[data-connected="true"]');

  await app.click('[data-card="task-1"]');
  await claude.call("workflow_complete_task", {
    workflow_id,
    task_id: "task-1",
    notes: "Made it. Decided on UUID keys.",
  });
  await expect.poll(column(app, "done")).toEqual(["task-1"]);
  await app.waitFor('[data-column="ready"] [data-card="task-2"] .next');
  await texts(app, ".task-items li").toEqual(["Decided on UUID keys."]);
  await texts(app, ".sidebar [aria-current]").toEqual(["Login1/3"]);

  await claude.close();
  await app.close();
  app = await AppWindow.open(home);
  claude = await Agent.start(home, entryIn(home));
  await expect.poll(column(app, "ready")).toEqual(["task-2"]);
  expect(await claude.call("workflow_get_current_task")).toMatchObject({
    workflow_id,
    task: { id: "task-2" },
  });
  for (const task_id of ["task-2", "task-3"])
    await claude.call("workflow_complete_task", { workflow_id, task_id });
  await texts(app, ".workflow-outlook").toEqual(["All done"]);
});

test("the Go server's data folder is kept, and its plans are shown", async ({ home, app }) => {
  const args = ["-data-dir", join(home.subfolder("shop"), ".workflow")];
  const go = { command: "/old/workflow-manager", args, env: { LOG_LEVEL: "error" } };
  home.writeClaudeConfig(JSON.stringify({ mcpServers: { "workflow-manager": go } }));
  await app.click(INSTALL);
  await app.waitFor(INSTALLED);
  expect(entryIn(home)).toMatchObject({ args, env: go.env });

  const claude = await Agent.start(home, entryIn(home));
  onTestFinished(() => claude.close());
  await claude.call("workflow_create", { feature_name: "Cart", tasks: ["Totals"] });
  await expect.poll(column(app, "ready")).toEqual(["task-1"]);
  await texts(app, ".sidebar h2").toEqual(["shop"]);
});

test("a running Claude Desktop is asked to quit, and a lost entry is noticed", async ({
  home,
  app,
}) => {
  home.writeClaudeConfig("{}");
  const claude = await runningDesktop(home);
  await app.click(INSTALL);
  await expect.poll(notice(app)).toContain("Quit Claude Desktop to finish");
  expect(home.readClaudeConfig()).toBe("{}");
  home.writeClaudeConfig('{ "savedOnQuit": true }');
  claude.kill();
  await app.waitFor(INSTALLED);
  expect(JSON.parse(home.readClaudeConfig()).savedOnQuit).toBe(true);

  home.writeClaudeConfig("{}");
  await expect.poll(notice(app)).toContain("The entry is gone");
});

test("it waits for Claude itself to start the server, and after a while helps to find out why", async ({
  home,
  app,
}) => {
  home.writeClaudeConfig("{}");
  await app.click(INSTALL);
  await expect.poll(notice(app)).toContain("Installed, waiting for Claude");
  const other = await Agent.start(home, entryIn(home), new Client({ name: "codex", version: "1" }));
  await other.call("workflow_list");
  await other.close();
  expect(await app.texts('[data-action="why"]')).toEqual([]);

  home.ageInstalls();
  await app.click('.install[data-health="waiting"] [data-action="why"]');
  await texts(app, ".silence .path").toEqual([
    join(home.folder, ".config/Claude/logs/mcp-server-workflow-manager.log"),
    home.claudeConfig,
  ]);
  const [offered] = await app.texts(".silence pre");
  await app.press("Escape");

  const claude = await Agent.start(home, JSON.parse(offered).mcpServers["workflow-manager"]);
  onTestFinished(() => claude.close());
  await app.waitFor('.install[data-health="working"]');
});

test("an install that waits for Claude Desktop outlives its screen, until it is cancelled", async ({
  home,
  app,
}) => {
  home.writeClaudeConfig("{}");
  let claude = await runningDesktop(home);
  await app.click(INSTALL);
  await app.waitFor('[data-step="must-quit"]');
  await app.click(".connect .actions .button");
  await app.waitFor(".card");
  await app.waitFor(".repair-notice[data-waiting]");
  claude.kill();
  await texts(app, ".toast p").toContain("Installed into Claude Desktop");
  expect(await app.texts(".repair-notice")).toEqual([]);
  const installed = home.readClaudeConfig();
  expect(entryIn(home).command).toContain(".workflow-manager/bin");

  claude = await runningDesktop(home);
  await app.click(".sidebar footer .sidebar-row");
  await app.click('[data-client="claude-desktop"] [data-action="remove"]');
  await app.click(".modal footer .danger");
  await app.waitFor(".modal .notice");
  await app.press("Escape");
  await app.closed();
  await app.click(".clients > .notice .button");
  claude.kill();
  await once(claude, "exit");
  await app.browser.pause(2500);
  expect(home.readClaudeConfig()).toBe(installed);
});

test("an unreadable file or a server that does not start is never shown as working", async ({
  home,
  app,
}) => {
  const broken = '{\n  "a": 1,\n}';
  home.writeClaudeConfig(broken);
  await app.click(INSTALL);
  await expect.poll(notice(app)).toContain("Line 3 of");
  expect(readFileSync(home.claudeConfig, "utf8")).toBe(broken);

  const go = { command: "go", args: ["--project", "/no/such/folder"] };
  home.writeClaudeConfig(JSON.stringify({ mcpServers: { "workflow-manager": go } }));
  await app.click(INSTALL);
  await expect.poll(notice(app)).toContain("'/no/such/folder' is not a folder");
  expect(await app.texts(INSTALLED)).toEqual([]);

  go.args = ["-data-dir", join(home.claudeConfig, "below-a-file")];
  home.writeClaudeConfig(JSON.stringify({ mcpServers: { "workflow-manager": go } }));
  await app.click(INSTALL);
  await expect.poll(notice(app)).toContain("Cannot write");
});

test("the backup's path wraps between its parts, in a fixed-width font even in Chinese", async ({
  home,
}) => {
  home.writeClaudeConfig('{ "theme": "dark" }');
  const app = await opened(home, home.chineseLocale());
  await app.click(".primary");
  await app.waitFor(".notice code");
  const [backup] = await app.texts(".notice code");
  expect(readFileSync(backup, "utf8")).toBe('{ "theme": "dark" }');
  const parts = await app.browser.execute(() =>
    [...document.querySelectorAll(".notice code > *")].map((part) => {
      const { width, height } = part.getBoundingClientRect();
      return `${(width / part.textContent.length).toFixed(1)} by ${height}`;
    }),
  );
  expect(parts.length).toBeGreaterThan(3);
  expect(new Set(parts).size).toBe(1);
});
