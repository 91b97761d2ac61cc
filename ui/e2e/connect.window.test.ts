import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Agent } from "./agent";
import { opened, planOf, test, texts } from "./fixtures";
import { binary } from "./scratch";

const COPY = ".workflow-manager/bin/workflow-manager";
const CONFIRM = ".modal footer .button:last-child";

const read = (home, name) => readFileSync(join(home.folder, name), "utf8");
const row = (client, rest = "") => `[data-client="${client}"]${rest}`;
const shown = (app, selector) => async () => (await app.texts(selector)).join("\n");

/** So that no program of this machine is found. */
function pathOfDriverAlone(home) {
  const folder = home.subfolder("tools");
  const driver = execFileSync("sh", ["-c", "command -v WebKitWebDriver"], { encoding: "utf8" });
  execFileSync("ln", ["-s", driver.trim(), folder]);
  return folder;
}

test("a client that was found is installed after its change is shown, and removed", async ({
  home,
}) => {
  const mine = '// Mine\n{ "servers": { "other": { "command": "x" } } }\n';
  const file = ".config/Code/User/mcp.json";
  home.write(file, mine);
  const app = await opened(home);
  await app.click("button=VS Code");
  await expect.poll(shown(app, ".modal option")).toMatch(/Lean: 11 tools, about 1,\d00 tokens/);
  await app.browser.execute(() => document.querySelectorAll("select")[1].focus());
  await app.press("ArrowDown");
  await expect.poll(shown(app, ".file-change ins")).toContain('"lean"');
  const [promised] = await app.texts(".file-change ins");
  expect(read(home, file)).toBe(mine);

  await app.click(CONFIRM);
  await app.waitFor(row("vscode", '[data-health="waiting"]'));
  expect(await shown(app, row("vscode"))()).toContain("11 tools");
  const { servers } = JSON.parse(read(home, file).replace("// Mine", ""));
  expect(servers).toEqual({ other: { command: "x" }, ...JSON.parse(`{${promised}}`) });

  await app.click(row("vscode", ' [data-action="remove"]'));
  await texts(app, ".file-change del").toEqual([promised]);
  await app.click(CONFIRM);
  await app.waitFor(row("vscode", '[data-health="found"]'));
  expect(read(home, file)).toBe(mine);
});

test("Claude Code is installed into one project, with the hook only when ticked", async ({
  home,
  app,
}) => {
  const shop = home.subfolder("<b>shop");
  await app.click("button=All clients");
  await app.click(row("claude-code", ' [data-action="install"]'));
  await app.waitFor('[name="hook"]:not(:checked)');
  await app.browser.execute(() => document.querySelector("select").focus());
  await app.press("ArrowDown");
  await app.retype(".modal .field input", "shop");
  await expect.poll(shown(app, ".modal .problem")).toContain("is not a project’s folder");
  await app.retype(".modal .field input", shop);
  await texts(app, ".file-change figcaption").toEqual([`${shop}/.mcp.json`]);
  await app.click('[name="hook"]');
  await expect.poll(shown(app, ".file-change ins")).toContain("SessionStart");
  await app.click(CONFIRM);

  await app.waitFor(
    row(
      "claude-code",
      '[data-scope="project"]:is([data-health="unused"], [data-health="waiting"])',
    ),
  );
  expect(await app.texts(".client .chip")).toEqual(["<b>shop"]);
  expect(read(home, "<b>shop/.claude/settings.local.json")).toContain('"brief"');
  expect(existsSync(join(home.folder, ".claude.json"))).toBe(false);
});

test("a client that is not here is not called working, and the prompt names one that is", async ({
  home,
}) => {
  home.subfolder(".cursor");
  const app = await opened(home, { PATH: pathOfDriverAlone(home) });
  await app.click("button=All clients");
  await app.click(row("codex", '[data-health="absent"] [data-action="install"]'));
  await app.click(CONFIRM);
  await expect.poll(shown(app, ".toast")).toContain("Codex was not found here");
  await app.waitFor(row("codex", '[data-health="unused"]'));
  expect(await app.texts(".first-prompt")).toEqual([]);

  await app.click(row("cursor", ' [data-action="install"]'));
  await app.click(CONFIRM);
  await expect.poll(shown(app, ".first-prompt h2")).toBe("Open Cursor and say:");
});

test("an entry that vanished or points nowhere is noticed at opening, and repaired", async ({
  home,
  agent,
}) => {
  await agent.call("workflow_create", planOf(["One"]));
  home.subfolder(".codex");
  home.run("install", "cursor");
  home.run("install", "codex");
  home.write(".cursor/mcp.json", "{}");
  rmSync(join(home.folder, COPY));

  const app = await opened(home);
  await expect.poll(shown(app, ".repair-notice p")).toBe("Cursor cannot reach your plans");
  await app.click(".repair-notice .button");
  await expect.poll(shown(app, ".modal")).toContain("The entry is missing from");
  await app.click(CONFIRM);
  await texts(app, ".repair-notice").toEqual([]);
  const entry = JSON.parse(read(home, ".cursor/mcp.json")).mcpServers["workflow-manager"];
  const cursor = await Agent.start(home, entry);
  onTestFinished(() => cursor.close());
  expect(await cursor.call("workflow_get_current_task")).toMatchObject({ task: { name: "One" } });

  await app.click(".sidebar footer .sidebar-row");
  await app.waitFor(row("codex", '[data-health="waiting"]'));
  rmSync(join(home.folder, COPY));
  await expect.poll(shown(app, row("codex"))).toContain("which is not there");
  await app.click(row("codex", ' [data-action="repair"]'));
  await app.click(CONFIRM);
  await app.waitFor(row("codex", '[data-health="waiting"]'));
});

test.for([
  ["0.0.1", true],
  ["999.0.0", false],
])("at opening, a copy of version %s is replaced: %s", async ([version, isReplaced], { home }) => {
  home.run("install", "cursor");
  const script = `#!/bin/sh\necho workflow-manager ${version}\n`;
  rmSync(join(home.folder, COPY));
  chmodSync(home.write(COPY, script), 0o755);
  const app = await opened(home);
  const size = () => statSync(join(home.folder, COPY)).size;
  if (isReplaced) await expect.poll(size).toBe(statSync(binary("workflow-manager")).size);
  else {
    await app.waitFor(row("cursor", '[data-health="broken"]'));
    await app.click(row("cursor", ' [data-action="repair"]'));
    await app.click(CONFIRM);
    await app.closed();
    expect(read(home, COPY)).toBe(script);
  }
});

test("the command is put on the PATH when asked, and taken off again", async ({ home }) => {
  home.write(".bashrc", "# mine\n");
  // A package's own copy, in /usr/bin, would leave nothing to offer.
  const PATH = pathOfDriverAlone(home);
  const app = await opened(home, { SHELL: "/bin/bash", PATH });
  await app.click("button=All clients");
  await app.click("button=Add to PATH");
  await expect.poll(shown(app, ".terminal")).toContain("in new terminals");
  const ask = ["-c", ". ~/.bashrc; workflow-manager --version"];
  expect(execFileSync("/bin/bash", ask, { env: { ...home.env, PATH }, encoding: "utf8" })).toBe(
    home.run("--version"),
  );
  await app.click(".terminal .button");
  await expect.poll(() => read(home, ".bashrc")).toBe("# mine\n");
});

test("a setting that bars the server is named, and no repair is promised", async ({ home }) => {
  home.write(".gemini/settings.json", '{ "mcp": { "excluded": ["workflow-manager"] } }');
  home.run("install", "gemini");
  const app = await opened(home);
  await app.waitFor(row("gemini", '[data-health="broken"]'));
  expect(await shown(app, row("gemini"))()).toContain("The setting mcp.excluded");
  expect(await app.texts(row("gemini", " button"))).toEqual(["Remove", "Change"]);
  await app.press("i");
  await app.waitFor("h1=Needs you");
  expect(await app.texts(".repair-notice")).toEqual([]);
});
