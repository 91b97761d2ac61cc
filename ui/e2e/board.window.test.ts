import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Agent } from "./agent";
import { column, test } from "./fixtures";
import { binary } from "./scratch";
import { AppWindow } from "./window";

const focusedCard = (app) => app.browser.execute(() => document.activeElement.dataset.card);

test("the sample opens, folds, archives and comes back", async ({ app }) => {
  await app.click("button=Try a sample workflow");
  await expect.poll(column(app, "you")).toEqual(["task-11"]);
  expect(await column(app, "done")()).toEqual(["task-4"]);
  await app.click('[data-lane="group-1"] h3 button');
  await expect.poll(column(app, "done")).toEqual(["task-1", "task-2", "task-3", "task-4"]);
  await app.click('[aria-label="Group lanes"]');
  await expect.poll(() => app.texts(".lane")).toEqual([]);
  expect(await app.texts(".card")).toHaveLength(13);

  await app.click('[aria-label="Archive"]');
  await expect.poll(() => app.texts(".sidebar summary")).toEqual(["Archive1"]);
  await app.click("button=Restore");
  await expect.poll(() => app.texts(".sidebar summary, .workflow-banner")).toEqual([]);
});

test("an agent's writes take neither the view nor the focus", async ({ app, agent }) => {
  const { workflow_id } = await agent.call("workflow_create", {
    feature_name: "First",
    tasks: ["A", "B"],
  });
  await app.waitFor(".card");
  for (const key of ["ArrowDown", "Enter", "ArrowDown"]) await app.browser.keys(key);
  await expect.poll(() => app.texts(".task-details h2")).toEqual(["B"]);

  await agent.call("workflow_create", { feature_name: "Second" });
  await agent.call("workflow_edit_task", { workflow_id, task_id: "B", status: "in_progress" });
  await expect.poll(column(app, "in_progress")).toEqual(["task-2"]);
  await app.waitFor('.sidebar [title="Second"]');
  expect([await app.texts("h1"), await focusedCard(app)]).toEqual([["First"], "task-2"]);

  await agent.call("workflow_delete_task", { workflow_id, task_id: "B" });
  await expect.poll(() => app.texts(".task-panel h2")).toEqual(["This task was deleted."]);
  await app.browser.keys("Escape");
  await expect.poll(() => app.texts(".task-panel")).toEqual([]);
});

test("the board ends up true after a burst of writes", async ({ app, agent }) => {
  const { workflow_id } = await agent.call("workflow_create", { feature_name: "Burst" });
  await app.waitFor("h2=No tasks yet");
  for (let n = 1; n <= 200; n++)
    await agent.call("workflow_add_task", { workflow_id, task: `Step ${n}` });
  await expect.poll(() => app.texts(".board-head .count")).toEqual(["0", "200", "0", "0", "0"]);
  await app.click("button=Show more (175)");
  await expect.poll(() => app.texts(".card")).toHaveLength(50);
});

test("markup in a plan stays text", async ({ app, agent }) => {
  const name = '<img src=x onerror="document.title=1"> {{x}} $t(app.name)';
  const description = `**bold** <b>raw</b> [bad](javascript:alert(1)) [good](https://example.com) ![${name}](https://example.com/a.png)`;
  await agent.call("workflow_create", {
    feature_name: name,
    tasks: [{ name, description, group: name }],
  });
  await app.click(".card");
  await expect.poll(() => app.texts(".markdown strong")).toEqual(["bold"]);
  expect(await app.texts("h1, .card-name, .task-details h2")).toEqual([name, name, name]);
  expect((await app.texts(".markdown"))[0]).toContain("<b>raw</b> bad good");
  expect(await app.texts(".markdown a")).toEqual(["good", `Image: ${name}`]);
  expect(await app.texts("main img, main b")).toEqual([]);
});

test("the page can run no inline script, start no program and open no local file", async ({
  app,
}) => {
  const outcomes = await app.browser.executeAsync(async (done) => {
    const violation = new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (event) =>
        resolve(event.effectiveDirective),
      );
    });
    document.head.append(
      Object.assign(document.createElement("script"), { text: "window.ran = true" }),
    );
    const invoke = (command, args) =>
      window.__TAURI_INTERNALS__.invoke(command, args).catch(String);
    done([
      await violation,
      Boolean(window.ran),
      await invoke("plugin:shell|execute", { program: "true", args: [], options: {} }),
      await invoke("open_link", { url: "file:///nothing-here" }),
    ]);
  });
  expect(outcomes).toEqual([
    expect.stringContaining("script-src"),
    false,
    expect.stringContaining("not allowed"),
    false,
  ]);
});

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

test("new work unfolds a finished lane", async ({ app, agent }) => {
  const tasks = [{ name: "A", group: "Old", status: "done" }, "B"];
  const { workflow_id } = await agent.call("workflow_create", { feature_name: "Plan", tasks });
  await app.waitFor('[data-lane="group-1"] [aria-expanded="false"]');
  await agent.call("workflow_add_task", { workflow_id, name: "C", group: "Old" });
  await expect.poll(column(app, "ready")).toEqual(["task-3", "task-2"]);
});

test("the window follows a Chinese system", async ({ home }) => {
  const app = await AppWindow.open(home, home.chineseLocale());
  onTestFinished(() => app.close());
  await app.click("button=试试示例工作流");
  await expect.poll(() => app.texts("h1")).toEqual(["示例：下单结算"]);
  expect(await app.texts(".card-next")).toEqual(["下一个"]);
});
