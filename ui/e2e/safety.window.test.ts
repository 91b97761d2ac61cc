import { expect } from "vitest";
import { test, texts } from "./fixtures";

test("markup in a plan stays text", async ({ app, agent }) => {
  const name = '<img src=x onerror="document.title=1"> {{x}} $t(app.name)';
  const description = `**bold** <b>raw</b> [bad](javascript:alert(1)) [good](https://example.com) ![${name}](https://example.com/a.png)`;
  await agent.call("workflow_create", {
    feature_name: name,
    tasks: [{ name, description, group: name }],
  });
  await app.click(".card");
  await texts(app, ".markdown strong").toEqual(["bold"]);
  expect(await app.texts("h1, .lane .one-line:not(.fill), .card-name")).toEqual([
    name,
    name,
    name,
    "No group",
  ]);
  expect(await app.textIn(".task-name textarea")).toBe(name);
  expect((await app.texts(".markdown"))[0]).toContain("<b>raw</b> bad good");
  expect(await app.texts(".markdown a")).toEqual(["good", `Image: ${name}`]);

  const call = (tool, args) => agent.call(`workflow_${tool}`, { workflow_id: name, ...args });
  await call("add_code_standard", { name, content: description });
  await call("claim_task", { agent: name });
  await call("update_progress", { task_id: 1, status: "blocked", note: description });
  for (const [key, shown] of [
    ["1", ".reply"],
    ["2", ".node-name"],
    ["4", ".entry"],
    ["5", ".activity-quote"],
    ["i", ".need"],
  ]) {
    await app.press(key);
    await expect.poll(async () => (await app.texts(shown)).join()).toContain(name);
    expect(await app.texts('main :is(img, b, a[href^="javascript"])')).toEqual([]);
  }
  expect(await app.browser.getTitle()).toBe("Workflow Manager");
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
  await app.takeErrors();
});
