import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { column, opened, planOf, tasksOf, test, texts } from "./fixtures";
import { BEADS, CHECKLIST, chooseFile, DELETED_ISSUE, goWorkflow } from "./sources";

const ACTION = ".modal footer .accent";
const read = (file) => readFileSync(file, "utf8");
const summary = (app) => () => app.texts(".import-summary > *");
const refusal = (app) => async () => (await app.texts('.import-drop [role="alert"]')).join();
const sidebar = (app) => () => app.texts(".sidebar-list > section .sidebar-row .one-line");

async function preview(app, file) {
  await app.command("Import…");
  await chooseFile(app, file);
  await app.waitFor(".import-summary");
}

test("a plan is previewed with its findings, imported as one change, and undone", async ({
  app,
  agent,
  home,
}) => {
  // The name says nothing of the format.
  const file = home.write("cart.txt", BEADS);
  await preview(app, file);
  expect(await app.texts(".import-source .chip")).toEqual(["beads"]);
  expect(await summary(app)()).toEqual([
    "Makes the workflow “cart”",
    "4 tasks (1 completed) · 2 dependencies",
  ]);
  await texts(app, ".import-name").toHaveLength(4);
  await app.click('[data-list="repairs"]');
  await expect
    .poll(async () => (await app.texts(".import-finding")).sort())
    .toEqual([
      expect.stringMatching(/^shop-[23].*would close a cycle/),
      expect.stringMatching(/^shop-4.*shop-404' is dropped/),
    ]);
  await app.press("ArrowRight");
  await texts(app, ".import-finding").toEqual([
    expect.stringMatching(/^shop-5.*not a task \(message\)/),
    expect.stringMatching(/^shop-9.*deleted or archived/),
  ]);
  expect(await sidebar(app)()).toEqual([]);

  await app.retype(".import-side input", "Plan", "Enter");
  await texts(app, ".toast p").toEqual([expect.stringContaining("mported 4 tasks")]);
  await expect.poll(column(app, "done")).toEqual(["task-1"]);
  expect(await tasksOf(agent, "name")).toEqual(
    ["Design", "Build", "Price", "Ship"].map((verb) => `${verb} the cart`),
  );
  await expect.poll(sidebar(app)).toEqual(["Plan"]);

  await app.press("Control+z");
  await expect.poll(sidebar(app)).toEqual([]);
  await app.press("Control+y");
  await expect.poll(sidebar(app)).toEqual(["Plan"]);
  expect(await tasksOf(agent, "name")).toHaveLength(4);
  expect(read(file)).toBe(BEADS);
});

test("importing again adds only what is new, unless a copy is asked for", async ({
  app,
  agent,
  home,
}) => {
  const file = home.write("todo.md", CHECKLIST);
  const names = () => tasksOf(agent, "name", "Launch");
  await preview(app, file);
  await app.fill("Enter");
  await app.waitFor('h1[data-tip="Launch"]');

  await preview(app, file);
  expect(await summary(app)()).toEqual(["Nothing is new for “Launch”", "3 tasks already here"]);
  await texts(app, `${ACTION}:focus`).toEqual(["Open the workflow"]);
  await app.press("Enter");
  await app.closed();
  expect(await names()).toHaveLength(3);

  appendFileSync(file, "- [ ] Tell everyone\n");
  await preview(app, file);
  await texts(app, ".import-name").toEqual(["Tell everyone"]);
  await app.click(ACTION);
  await app.closed();
  expect(await names()).toHaveLength(4);
  await app.press("Control+z");
  await expect.poll(names).toHaveLength(3);

  await preview(app, file);
  await app.click('[name="as-new"]');
  await expect.poll(summary(app)).toContain("Makes the workflow “Launch”");
  await app.retype(".import-side input", "Relaunch", "Enter");
  await expect.poll(async () => (await sidebar(app)()).sort()).toEqual(["Launch", "Relaunch"]);
  expect(await names()).toHaveLength(3);
});

test("a checklist's order is a choice, and is marked as inferred wherever it shows", async ({
  app,
  home,
}) => {
  await preview(app, home.write("todo.md", CHECKLIST));
  await texts(app, ".import-name").toContain("Write the <b>landing</b> page");
  expect(await app.texts(".import-task .inferred")).toEqual([]);
  await app.click('[name="in-order"]');
  await texts(app, ".import-task .inferred").toEqual([
    "after task-1 · inferred",
    "after task-2 · inferred",
  ]);
  await app.press("Enter");
  await expect.poll(column(app, "waiting")).toEqual(["task-3"]);

  await app.click('[data-tab="graph"]');
  await texts(app, ".link[data-inferred]").toHaveLength(2);
  expect(await app.texts(".graph-legend")).toEqual(["Inferred"]);
  await app.click('.graph[data-settled="true"] [data-node="task-2"]');
  await texts(app, ".task-link:has(.inferred) .count").toEqual(["task-1", "task-3"]);
});

test("a source with no tasks is refused with the reason, in the person's language", async ({
  home,
}) => {
  const app = await opened(home, home.chineseLocale());
  await app.click('.sidebar [aria-label="导入"]');
  await chooseFile(app, home.write("notes.md", "Only thoughts.\n"));
  await expect.poll(refusal(app)).toMatch(/^没有找到任务。.*清单项/);
  await chooseFile(app, home.write("plan.xlsx", "PK\x03\x04\0\0\0\x08\0\0\x01\x02"));
  await expect.poll(refusal(app)).toContain("另存为 CSV");
  await chooseFile(app, home.write("issues.jsonl", DELETED_ISSUE));
  await expect.poll(refusal(app)).toContain("所有记录都被跳过");
  await texts(app, ".import-finding").toEqual([expect.stringMatching(/^shop-9.*已删除/)]);
  expect(await sidebar(app)()).toEqual([]);
});

test("a project's folder gives each of its plans, and one undo takes all back", async ({
  app,
  home,
}) => {
  home.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  home.write("shop/.beads/issues.jsonl", BEADS);
  home.write("shop/specs/launch/tasks.md", CHECKLIST);
  await app.command("Import…");
  await app.click("button=Choose a folder…");
  await app.choosePath("Choose a folder to import", `${home.folder}/shop/`);
  await expect.poll(summary(app)).toContain("Makes 2 workflows");
  expect(await app.textIn(".import-side .field:has(.button) input")).toBe(`${home.folder}/shop`);
  await app.click(ACTION);
  await texts(app, ".toast p").toEqual(["Imported 7 tasks into 2 workflows"]);
  await expect.poll(sidebar(app)).toHaveLength(2);
  await app.click(".toast .button:not(.square)");
  await expect.poll(sidebar(app)).toEqual([]);
});

test("the Go server's files are offered, in the default folder and in one that is added", async ({
  home,
}) => {
  const file = home.write(".workflow-manager/workflows/orders.json", goWorkflow("Orders"));
  const app = await opened(home);
  await texts(app, ".go-offer").toEqual([expect.stringContaining("1 file")]);
  await app.command("Import the Go");
  await expect.poll(summary(app)).toContain("Makes the workflow “Orders”");
  await app.click(ACTION);
  await expect.poll(column(app, "ready")).toEqual(["task-2"]);
  await texts(app, ".go-offer").toEqual([]);
  expect(read(file)).toBe(goWorkflow("Orders"));

  home.write("data/billing.json", goWorkflow("Billing"));
  const data = join(home.folder, "data");
  await app.command("Add a store");
  await app.fill(data, "Enter");
  await app.waitFor(".import-remark");
  expect(readdirSync(data)).toEqual(["billing.json"]);
  await app.click(ACTION);
  await app.waitFor('h1[data-tip="Billing"]');
  expect(readdirSync(data)).toContain("workflow.db");
});

test("a long import shows its progress, and goes on once its dialog is closed", async ({
  app,
  home,
}) => {
  const rows = Array.from({ length: 7000 }, (_, n) => `Step ${n},Area ${n % 20}`);
  await preview(app, home.write("long.csv", ["Name,Group", ...rows].join("\n")));
  await app.browser.execute(() => {
    window.shares = new Set();
    // From inside the page, since a fast machine may finish between two steps of the driver.
    const react = () => {
      const leave = document.querySelector(".modal footer:has(progress) > .button");
      leave?.click();
      if (leave) document.querySelector(".sidebar footer .sidebar-row:last-child").click();
      window.shares.add(document.querySelector(".import-running progress")?.value);
    };
    const everything = { subtree: true, childList: true, attributes: true };
    new MutationObserver(react).observe(document.body, everything);
  });
  await app.fill("Enter");
  await app.waitFor("h1=Settings");
  await app.waitFor('.sidebar [data-tip="long"]');
  await texts(app, ".import-running").toEqual([]);
  const shares = await app.browser.execute(() => [...window.shares]);
  expect(shares.filter((share) => share > 0 && share < 1).length).toBeGreaterThan(1);
  expect(await app.texts("h1")).toEqual(["Settings"]);
});

test("each export is written where the person says, and JSON is recognised again", async ({
  app,
  agent,
  home,
}) => {
  await agent.call("workflow_create", planOf(["设计 <A>", { name: "B", dependencies: [1] }]));
  await agent.call("workflow_create", { feature_name: "Other", tasks: ["C"] });
  await app.click('.sidebar [data-tip="Plan"]');
  await app.waitFor('h1[data-tip="Plan"]');
  const saveAs = async (name) => {
    const file = join(home.folder, name);
    await app.choosePath("Export", file);
    await texts(app, ".toast p").toEqual([`Saved to ${file}`]);
    return read(file);
  };
  for (const [format, name, pattern] of [
    ["an HTML", "plan.html", /^<!doctype html>.*设计 &lt;A&gt;/is],
    ["a Markdown", "plan.md", /^# Plan/],
    ["CSV", "plan.csv", /^\uFEFF"ID","Name",.*设计 <A>/s],
    ["Mermaid", "plan.mmd", /flowchart.*-->/s],
    ["DOT", "plan.dot", /^digraph.*->/s],
  ]) {
    await app.command(`Export as ${format}`);
    expect(await saveAs(name)).toMatch(pattern);
  }

  await app.click(".workflow-header > :last-child");
  await app.click("span=Export…");
  await app.pick("JSON");
  expect(JSON.parse(await saveAs("plan.json"))).toMatchObject({
    version: 2,
    workflows: [{ feature_name: "Plan" }],
  });
  await app.command("Export everything");
  expect(JSON.parse(await saveAs("all.json")).workflows).toHaveLength(2);
  await preview(app, join(home.folder, "all.json"));
  expect(await summary(app)()).toEqual(["Nothing is new", "3 tasks already here"]);
});
