import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startDesktop } from "./desktop";
import { opened, test, texts } from "./fixtures";
import { running } from "./processes";
import { numbered } from "./repository";
import { gateIn, type ScriptedTask, scriptedProject } from "./runFixtures";
import type { ScratchHome } from "./scratch";
import { AppWindow } from "./window";

const START = '[data-action="start"]:enabled';
const LANDED = '[data-section="landed"] .run-row-name';
const entries = (kind: string) => `.transcript [data-kind="${kind}"]`;

/** The window shows the Run tab of a new plan. */
async function project(app: AppWindow, home: ScratchHome, tasks: ScriptedTask[]) {
  const files = { Makefile: "test:\n\t@! grep -s broken state.txt\n" };
  const made = await scriptedProject(home, { folder: "shop", name: "Plan", files, tasks });
  onTestFinished(made.end);
  await app.waitFor(".card");
  await app.click('.run-controls [aria-label="Run"]');
  await app.waitFor(".launch");
  return made;
}

async function useCommand(app: AppWindow, line: string) {
  await app.click('[data-agent="other"]');
  await app.browser.$(".launch select").selectByAttribute("value", "command");
  await app.click(".launch .field:has(select) + .field input");
  await app.paste(line);
}

test("a plain command works a plan from Run to Merge, which spares uncommitted work", async ({
  app,
  home,
}) => {
  const { main, id } = await project(app, home, [
    { name: "First" },
    { name: "Second", dependencies: ["task-1"] },
  ]);
  await texts(app, '[data-caution="checks"]').toEqual([expect.stringContaining("no checks")]);
  await app.click('[data-caution="checks"] .button');
  await texts(app, ".launch-checks code").toEqual(["make test"]);
  await useCommand(app, 'seen=$(ls); echo "$seen" > "$WORKFLOW_TASK_ID.txt"; echo Listed.');
  await app.retype(".launch-figures > :last-child input", "lots");
  await app.click(START);
  await texts(app, ".launch [role=alert]").toEqual([expect.stringContaining("number above 0")]);
  await app.retype(".launch-figures > :last-child input", "5");
  await texts(app, '[data-caution="budget"]').toEqual([expect.stringContaining("reports no cost")]);
  await app.doubleClickAt(await app.pointOf(START));

  await app.waitFor('[data-phase="finished"]');
  await texts(app, LANDED).toEqual(["Second", "First"]);
  expect(await app.texts(".toast")).toEqual([]);
  expect(existsSync(join(main.folder, "task-1.txt"))).toBe(false);

  main.write({ "task-1.txt": "Mine.\n" });
  await app.click('.run-controls [aria-label="Merge"]');
  await texts(app, ".merging .file-head .file-path").toEqual(["task-1.txt", "task-2.txt"]);
  await app.click('[data-action="merge"]');
  await texts(app, ".merging [role=alert] p").toEqual([expect.stringContaining("uncommitted")]);
  expect(readFileSync(join(main.folder, "task-1.txt"), "utf8")).toBe("Mine.\n");

  main.write({ "task-1.txt": null });
  await app.doubleClickAt(await app.pointOf('[data-action="merge"]'));
  await app.waitFor('[data-phase="merged"]');
  await texts(app, ".toast").toEqual([expect.stringContaining("Merged into main.")]);
  expect(readFileSync(join(main.folder, "task-2.txt"), "utf8")).toContain("task-1.txt");
  expect(main.git("branch", "--list", `workflow/${id}`)).toBe("");
  expect(main.git("worktree", "list").split("\n")).toHaveLength(1);
  await texts(app, ".run-controls .button, .unmerged-chip").toEqual([]);
});

test("requests for permission are announced, counted, shown whole and decided", async ({
  home,
}) => {
  const desktop = await startDesktop(home);
  const app = await opened(home, desktop.env);
  const long = `echo <b>a</b>\n${numbered(40, (line) => `echo ${line}`)}echo \u202eend`;
  const { open } = await project(app, home, [
    {
      name: "Port",
      steps: [
        { until: "away" },
        { ask: long },
        { ask: "make lint" },
        { ask: "make lint" },
        { ask: "make docs" },
        { write: "port.txt", text: "80\n" },
        { spend: 0.25 },
        { done: "Chosen." },
      ],
    },
  ]);
  await app.click(START);
  await app.waitFor('[data-section="agents"]');
  await app.press("1");
  open("away");
  await expect.poll(desktop.heard).toContain("Permission needed: Port");
  await texts(app, ".card .run-doing").toEqual(["Asks for permission"]);
  await texts(app, ".sidebar .chip").toEqual(["1"]);
  await expect.poll(desktop.tooltip).toContain("1 thing needs you");

  await app.press("i");
  await texts(app, ".need pre").toEqual([long.replace("\u202e", "‹U+202E›")]);
  await app.browser.execute(() => document.querySelector(".needs")?.scrollTo(0, 1e6));
  await app.click('[data-action="deny"]');
  await texts(app, ".need pre").toEqual(["make lint"]);
  // The second click must not answer the request that takes its place.
  await app.doubleClickAt(await app.pointOf('[data-action="allowForRun"]'));
  await texts(app, ".need pre").toEqual(["make docs"]);
  await app.click(".need h2 button");
  await app.waitFor(".run .permission");
  await app.command("Allow once");
  await app.press("1");
  await expect.poll(desktop.heard).toContain("The run has finished: Plan");
  await expect.poll(desktop.tooltip).toContain("Nothing needs you");

  await app.press("3");
  await texts(app, entries("output")).toEqual(
    ["deny", "allow", "allow", "allow"].map((answer) => `The answer was ${answer}.`),
  );
  await texts(app, ".run-task header p").toEqual(["task-1 · 100K tokens · $0.25"]);
});

test("a transcript follows its end only from there, and its agent is told, stopped and answered", async ({
  app,
  home,
}) => {
  const lines = (from: number) =>
    Array.from({ length: 50 }, (_, at) => ({ say: `Line ${from + at}` }));
  const { open } = await project(app, home, [
    {
      name: "Talk",
      steps: [
        { say: "<img src=x> stays text" },
        ...lines(1),
        { until: "more" },
        ...lines(51),
        { until: "ask" },
        { question: "Which port?" },
        { write: "state.txt", text: "broken\n" },
        { done: "Talked." },
        { write: "state.txt", text: "mended\n" },
        { done: "Mended." },
      ],
    },
  ]);
  const scroll = () =>
    app.browser.execute(() => {
      const box = document.querySelector(".transcript > section") as HTMLElement;
      return {
        top: box.scrollTop,
        left: Math.round(box.scrollHeight - box.scrollTop - box.clientHeight),
      };
    });
  await app.click('[data-caution="checks"] .button');
  await app.waitFor(`.launch:has(.launch-checks code) ${START}`);
  await app.press("Control+Enter");
  await texts(app, entries("said")).toHaveLength(51);
  expect((await app.texts(entries("said")))[0]).toBe("<img src=x> stays text");
  await expect.poll(scroll).toMatchObject({ left: 0 });
  await app.browser.execute(() => document.querySelector(".transcript > section")?.scrollTo(0, 40));
  await app.waitFor(".transcript-end");
  open("more");
  await texts(app, entries("said")).toHaveLength(101);
  expect(await scroll()).toMatchObject({ top: 40 });
  await app.click(".transcript-end");

  await app.press("r");
  await app.waitFor(".run-task textarea:focus");
  await app.press("Be <i>brief</i>", "Enter");
  await texts(app, `${entries("told")} p`).toEqual([expect.stringContaining("Be <i>brief</i>")]);
  await expect.poll(scroll).toMatchObject({ left: 0 });

  await app.command("Stop this agent");
  await texts(app, '[data-section="you"] .run-doing').toEqual(["Waits for you"]);
  open("ask");
  await app.click(".run-asking .accent");
  await texts(app, ".run-asking .markdown").toEqual(["Which port?"]);
  await app.retype(".run-asking textarea", "80", "Control+Enter");
  await app.waitFor('[data-phase="finished"]');
  await texts(app, entries("setback")).toEqual([
    expect.stringMatching(/failed a check \(test\).*broken/s),
  ]);
});

test("a run pauses at a limit, is stopped, and is taken up with its work", async ({ home }) => {
  const desktop = await startDesktop(home);
  const app = await opened(home, desktop.env);
  const { open } = await project(app, home, [
    {
      name: "Slow",
      steps: [
        { write: "half.txt", text: "Half.\n" },
        { until: "limit" },
        { limit: 3600 },
        { say: "Back." },
        { until: "rest" },
        { done: "Whole." },
      ],
    },
  ]);
  await app.click(START);
  await texts(app, ".run-doing").toEqual(["Editing half.txt"]);
  await app.press("1");
  open("limit");
  await expect.poll(desktop.heard).toContain("Paused at a usage limit: Plan");
  await app.click(".run-figures");
  await app.click('[data-phase="paused"] [aria-label="Go on now"]');
  await texts(app, entries("said")).toEqual(["Back."]);

  await app.doubleClickAt(await app.pointOf('.run-controls [data-action="stop"]'));
  await app.waitFor('[data-phase="stopped"]');
  const [kept = ""] = await app.texts(".run-kept .path");
  expect(readFileSync(join(kept, "half.txt"), "utf8")).toBe("Half.\n");
  await app.click('[aria-label="Take up the run"]');
  await app.click(START);
  open("rest");
  await texts(app, LANDED).toEqual(["Slow"]);
});

test("work that is approved while the run is stopped lands when it is taken up", async ({
  app,
  home,
}) => {
  const steps = [{ write: "page.txt", text: "Page.\n" }, { done: "Built." }];
  await project(app, home, [{ name: "Page", needs_review: true, steps }]);
  await app.click(START);
  await app.waitFor(".run-asking .evidence");
  await app.command("Stop all agents");
  await app.waitFor('[data-phase="stopped"]');
  await app.command("Approve");
  await texts(app, ".toast").toEqual([expect.stringContaining("once its work has landed")]);
  await app.waitFor('[data-section="waiting"]');

  await app.press("Shift+R");
  await app.click(START);
  await texts(app, LANDED).toEqual(["Page"]);
});

test("closing the window leaves it in the tray if there is one, and never stops a run", async ({
  home,
}) => {
  const desktop = await startDesktop(home);
  const first = await AppWindow.open(home, desktop.env);
  // By then it has no session left to end.
  onTestFinished(() => first.close().catch(() => {}));
  const { open } = await project(first, home, [
    { name: "Long", steps: [{ until: "away" }, { ask: "make" }, { done: "Made." }] },
  ]);
  await first.click(START);
  await first.waitFor('[data-section="agents"]');
  const endTray = await desktop.startTray();

  desktop.pressClose();
  await expect.poll(desktop.heard).toContain("The run goes on");
  await expect.poll(desktop.shownWindow).toBe("");
  open("away");
  await expect.poll(desktop.heard).toContain("Permission needed: Long");
  await expect.poll(desktop.tooltip).toContain("1 thing needs you");
  desktop.clickIcon();
  await expect.poll(desktop.shownWindow).not.toBe("");

  await endTray();
  desktop.pressClose();
  await expect.poll(() => running(desktop.pid())).toBeUndefined();
  const app = await opened(home);
  await app.click(".run-figures");
  await app.click('[data-action="allowOnce"]');
  await texts(app, LANDED).toEqual(["Long"]);
});

test("what keeps a run from starting is said with its remedy, and a pull request is opened", async ({
  app,
  home,
}) => {
  home.write("scripted/signed-out", "");
  const { main, id } = await project(app, home, [
    { name: "Only", steps: [{ write: "only.txt", text: "Only.\n" }, { done: "Written." }] },
  ]);
  main.commit({ "package-lock.json": "{}\n" });
  await app.click(".launch-proposal");
  expect(await app.textIn(".launch-fields > .field:last-child input")).toBe("npm ci");
  await texts(app, ".launch .command-line code").toEqual(["claude auth login"]);
  await app.waitFor('[data-action="start"]:disabled');
  rmSync(gateIn(home, "signed-out"));
  await app.click(".agents-title button");
  await app.waitFor(START);
  await app.retype(".launch-fields > .field:last-child input", "echo no way; false");
  await app.click(START);
  await texts(app, ".run-trouble .output").toEqual([expect.stringContaining("no way")]);

  await app.click('[aria-label="Take up the run"]');
  await app.retype(".launch-fields > .field:last-child input", "true");
  await app.click(START);
  await app.waitFor('[data-phase="finished"]');
  const remote = home.subfolder("remote.git");
  main.git("init", "--quiet", "--bare", remote);
  main.git("remote", "add", "origin", remote);
  chmodSync(home.write(".local/bin/gh", "#!/bin/sh\necho https://example.com/pull/1\n"), 0o755);
  await app.command("Review and merge");
  await app.click('[data-action="pull"]');
  await texts(app, ".toast").toEqual([expect.stringContaining("https://example.com/pull/1")]);
  expect(main.git("--git-dir", remote, "show", `workflow/${id}:only.txt`)).toBe("Only.");
});
