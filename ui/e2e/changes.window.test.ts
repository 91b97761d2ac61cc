import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ADDED, openChanges, project, REMOVED, REPLY, TOKEN } from "./changesFixtures";
import { focusedCard, tasksOf, test, texts } from "./fixtures";
import { numbered } from "./repository";

test("line comments reach the agent that waits, and the second round shows what changed since", async ({
  app,
  home,
}) => {
  const { main, call, complete, work } = await project(app, home, [
    { name: "Reset", needs_review: true },
  ]);
  const agent = await work(
    { "src/token.ts": TOKEN.replace("4", "8"), "src/mail.ts": "send();\n" },
    { modified_files: ["src/token.ts"] },
  );
  const waiting = call("claim_task", { agent, wait_seconds: 50 });

  await app.press("i");
  await texts(app, ".need .change-total").toEqual(["2 files+2−1"]);
  await texts(app, '.need [data-finding="unreported"] .path').toEqual(["src/mail.ts"]);
  await app.press("d");
  await texts(app, ADDED).toEqual(["send();", "  return random(8);"]);
  await texts(app, `${ADDED} .token.keyword`).toEqual(["return"]);
  await texts(app, ".diff-code-edit").toEqual(["4", "8"]);

  await app.press("n", "n", "j", "j", "Enter", "Why was this wrong?", "Escape");
  await app.press("j", "c", "Use 32");
  await call("add_task", { name: "Later", status: "deferred" });
  await app.press(" bytes.", "Escape", "Escape");
  await texts(app, ".need .actions .button").toEqual(["Send back (2)", "Approve"]);
  await app.click('.need [data-action="changes"]');
  await expect.poll(() => app.textIn('[aria-label="Comment on line 2"]')).toBe("Use 32 bytes.");
  await texts(app, REPLY).toEqual(["Send back (2)", "Approve"]);
  await app.click(`${REPLY}.accent`);

  const place = { path: "src/token.ts", line: 2 };
  expect((await waiting).comments).toEqual([
    {
      ...place,
      removed: true,
      quote: expect.stringContaining("random(4)"),
      text: "Why was this wrong?",
    },
    { ...place, quote: expect.stringContaining("random(8)"), text: "Use 32 bytes." },
  ]);
  await app.waitFor("h2=Nothing needs you");

  main.write({ "src/token.ts": TOKEN.replace("4", "32") });
  await complete({ agent });
  await texts(app, ".need .note-comment .path").toEqual(["src/token.ts:2", "src/token.ts:2"]);
  await app.command("Show changes");
  await texts(app, REMOVED).toEqual(["  return random(4);"]);
  await app.click('[data-scope="since"]');
  await texts(app, REMOVED).toEqual(["  return random(8);"]);
  expect(await app.texts(ADDED)).toEqual(["  return random(32);"]);
  expect(await app.texts(REPLY)).toEqual(["Send back", "Approve"]);
  await app.click('.diff-gutter[data-change-key="I2"]');
  await app.press("Good now.", "Control+Enter");
  await app.command("Approve");
  await app.waitFor("h2=Nothing needs you");
  expect((await call("claim_task", { agent })).warnings).toEqual([
    expect.stringMatching(/src\/token.ts:2 .*random\(32\).*Good now\./),
  ]);
  await app.click('.sidebar [data-tip="Plan"]');
  await texts(app, '[data-card="task-1"] .card-line .badge').toEqual(["Approved"]);
});

test("a completed task is reopened with a comment on an unfolded line", async ({ app, home }) => {
  const before = numbered(60, (line) => `step(${line});`);
  const { agent, call, work } = await project(app, home, ["Steps"], { "steps.js": before });
  const handle = await work({ "steps.js": before.replace("step(30);", "first();\nsecond();") });
  await texts(app, ".card .badge").toEqual(["Reported"]);
  await app.click(".card");
  await app.press("d");
  await texts(app, ".gap span:not(:empty, .gap-steps)").toEqual([
    "26 unchanged lines",
    "The rest of the file",
  ]);

  await app.press("Delete", "Escape");
  expect(await focusedCard(app)).toBe("task-1");
  await app.press("d");
  await app.waitFor(".diff-scroller:focus");
  await app.press("s");
  await texts(app, ".diff-line-compare .diff-code").toEqual(["step(30);", "first();"]);
  await app.click('[aria-label="Show the 20 lines before"]');
  await texts(app, ".gap span:not(:empty, .gap-steps)").toContain("6 unchanged lines");
  await app.command("Fold all files");
  await texts(app, ".diff-code").toEqual([]);
  await app.click(".file-head button");
  await app.browser.execute(() => document.querySelector(".diff-scroller").scrollBy(0, 300));
  await app.click('[aria-label="Show the next 20 lines"]');
  await app.click('.diff-gutter[data-change-key="N34"]');
  await app.press("Drop this.", "Control+Enter");
  await texts(app, REPLY).toEqual(["Reopen (1)"]);
  await app.press("r", "One more thing", "Control+Enter");

  await texts(app, ".task-panel .note-comment :is(code, .markdown)").toEqual([
    "steps.js:35",
    "step(34);",
    "Drop this.",
  ]);
  expect(await tasksOf(agent, "status")).toEqual(["in_progress"]);
  expect((await call("claim_task", { agent: handle })).comments).toEqual([
    { path: "steps.js", line: 35, quote: "step(34);", text: "Drop this." },
  ]);
});

test("a proposed check runs only when asked, refuses an agent, and then marks its work", async ({
  app,
  home,
}) => {
  const { main, call, complete } = await project(app, home, ["Fix"], {
    Makefile: "test:\n\t@touch ../ran\n\t@sh tests/all.sh\n",
    "tests/all.sh": "echo '<b>1 failed</b>'; exit 1\n",
    "src/token.ts": TOKEN,
  });
  await app.command("Checks");
  await texts(app, ".checks-caution").toEqual([expect.stringContaining("outside any sandbox")]);
  await app.click('[data-list="proposed"] .button');
  await texts(app, '[data-list="checks"] code').toEqual(["make test"]);
  await app.retype(".new-check input", "lint", "Tab", "true", "Tab", "90", "Enter");
  await texts(app, '[data-list="checks"] .count').toEqual(["up to 10 min", "up to 2 min"]);
  await app.click('[aria-label="Remove lint"]');
  await texts(app, '[data-list="checks"] code').toEqual(["make test"]);
  expect(existsSync(join(home.folder, "ran"))).toBe(false);
  await app.dismissToast();
  await app.click('[data-action="run"]');
  await texts(app, ".check-run[open] pre").toEqual([expect.stringContaining("<b>1 failed</b>")]);
  expect(existsSync(join(home.folder, "ran"))).toBe(true);
  await app.press("Escape");
  await app.closed();

  const { agent } = await call("claim_task");
  main.write({ "src/token.ts": TOKEN.replace("4", "8") });
  await expect(complete({ agent })).rejects.toThrow("check_failed");
  await openChanges(app, "in_progress");
  await texts(app, '[data-fact="refused"]').toEqual([expect.stringContaining("once")]);
  expect(await app.texts(".check-run[open] pre")).toEqual([
    expect.stringContaining("<b>1 failed</b>"),
  ]);

  main.write({ "tests/all.sh": "echo passed\n" });
  await complete({ agent });
  await texts(app, ".changes-header .badge").toEqual(["Checked", "Changed tests"]);
  await texts(app, ".file-head:has(.badge) .file-path").toEqual(["tests/all.sh"]);
  await app.press("Escape");
  await texts(app, ".card .badge").toEqual(["Checked", "Changed tests"]);
  await app.press("2");
  await texts(app, ".node .badge").toEqual(["Changed tests", "Checked"]);
  await app.press("6");
  await texts(app, '[data-chart="trust"] :is(th, .bar-line)').toEqual([
    "Approved",
    "0",
    "Checked",
    "1",
    "Reported",
    "0",
  ]);
});

test("work in a worktree is unmerged until the command that is shown has run", async ({
  app,
  home,
}) => {
  const { main, call, complete } = await project(app, home, ["Reset"]);
  const side = main.worktree("reset");
  const { agent } = await call("claim_task", { worktree: side.folder });
  side.commit({ "src/mail.ts": "send();\n" });
  await complete({ agent });
  await texts(app, ".card .badge").toEqual(["Reported", "Unmerged"]);
  expect(await app.texts(".unmerged-chip, .workflow-outlook")).toEqual(["1 unmerged"]);

  await app.click(".unmerged-chip");
  await app.pick("Reset");
  await texts(app, '[data-fact="place"] :is(.chip, .path)').toEqual(["reset", side.folder]);
  await app.waitFor(".merge-command");
  const [command] = await app.texts(".merge-command");
  await app.press("Escape");
  main.git(...command.split(" ").slice(1));
  await texts(app, ".card .badge").toEqual(["Reported"]);
  expect(await app.texts(".unmerged-chip")).toEqual([]);
});
