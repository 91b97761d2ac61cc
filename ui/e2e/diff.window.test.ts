import { expect, onTestFinished } from "vitest";
import { ADDED, openChanges, project, REMOVED, TOKEN } from "./changesFixtures";
import { planOf, test, texts } from "./fixtures";
import { Checkout, numbered } from "./repository";
import { ScratchHome } from "./scratch";

test("markup in a diff or a path stays text, and hidden characters are spelled out", async ({
  app,
  home,
}) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const path = "<b>a b</b> <img src=x>.html";
  const { work } = await project(app, home, ["Page"]);
  await work(
    { [path]: `${markup}\ndiff --git a/x b/x\n@@ -1 +1 @@\nif (admin\u202e) {\n` },
    { modified_files: ["src/token.ts"] },
  );
  await openChanges(app, "completed");
  await app.waitFor(".token.tag");
  expect(await app.texts(ADDED)).toEqual([
    markup,
    "diff --git a/x b/x",
    "@@ -1 +1 @@",
    "if (admin‹U+202E›) {",
  ]);
  expect(await app.texts(".file-path")).toEqual([path]);
  expect(await app.texts(".changes .differences .path")).toEqual([path, "src/token.ts"]);
  expect(await app.texts("main :is(img, b)")).toEqual([]);
});

test("files without lines, and tasks without a diff, say why", async ({ app, home }) => {
  const { call, complete, work } = await project(app, home, ["Tidy", "Think", "Talk"], {
    "gone.txt": "old\n",
    "src/token.ts": TOKEN,
  });
  await work({
    "gone.txt": null,
    "logo.png": new Uint8Array([0, 1, 2]),
    "src/token.ts": null,
    "src/secret.ts": TOKEN,
  });
  await openChanges(app, "completed");
  await texts(app, ".file-head .chip").toEqual(["Deleted", "New", "Renamed from src/token.ts"]);
  expect(await app.texts(`${REMOVED}, .file-remarks`)).toEqual([
    "old",
    "A binary file, so there are no lines to show.",
    "Renamed, with no line changed.",
  ]);
  await app.click('.changes [data-action="checks"]');
  await app.waitFor(".checks-caution");
  await app.press("Escape");
  await app.closed();

  await complete({ task_id: 3 });
  const { agent } = await call("claim_task");
  await complete({ agent, task_id: 2 });
  for (const [task, title] of [
    ["task-2", "No file changed"],
    ["task-3", "Not measured"],
  ]) {
    await app.press("Escape");
    await app.click(`[data-card="${task}"][data-status="completed"]`);
    await app.press("d");
    await texts(app, ".changes .placeholder h2").toEqual([title]);
  }
});

test("a long diff draws only what is in view, and keeps a comment whose line has changed", async ({
  app,
  home,
}) => {
  const { main, call, complete, work } = await project(app, home, [
    { name: "Table", needs_review: true },
  ]);
  const agent = await work({
    "a.ts": numbered(5000, (line) => `row(${line});`),
    "z.ts": "last();\n",
  });
  await openChanges(app, "review");
  await texts(app, ADDED).toContain("row(1);");
  expect((await app.texts(ADDED)).length).toBeLessThan(200);
  await app.press("t");
  await app.pick("z.ts");
  await texts(app, ADDED).toContain("row(5000);");
  await app.press("j", "c", "Rename it", "Escape");

  await app.press("Escape");
  await texts(app, ".task-panel .reply .button").toContain("Send back (1)");
  home.run("send-back", "Plan", "task-1", "Once more.");
  await call("claim_task", { agent });
  main.write({ "z.ts": "final();\n" });
  await complete({ agent });
  await openChanges(app, "review");
  await texts(app, ".stray-comments code").toEqual(["z.ts:1", "last();"]);
  expect(await app.textIn(".stray-comments textarea")).toBe("Rename it");
});

test("work that was done on another computer has its counts, and says where its lines are", async ({
  app,
  home,
}) => {
  const other = new ScratchHome();
  onTestFinished(() => other.remove());
  const main = Checkout.create(other, "shop", { "src/token.ts": TOKEN });
  const agent = await main.agent();
  onTestFinished(() => agent.close());
  await agent.call("workflow_create", planOf(["Reset"]));
  await agent.call("workflow_claim_task", { workflow_id: "Plan" });
  main.write({ "src/token.ts": TOKEN.replace("4", "8") });
  await agent.call("workflow_complete_task", { workflow_id: "Plan", task_id: 1, notes: "Done." });

  home.run("import", home.write("plan.json", other.run("export", "--all")));
  await app.click('.sidebar [data-tip="Plan"]');
  await openChanges(app, "completed");
  await texts(app, ".file-remarks").toEqual(["Its lines are not on this computer."]);
  expect(await app.texts(".file-head .line-counts")).toEqual(["+1−1"]);
});
