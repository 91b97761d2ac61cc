// The tour's stops on a run, from Run to Merge.
import { gateIn, scriptedProject } from "./runFixtures";
import { suite, TASKS } from "./runPlan";
import type { ScratchHome } from "./scratch";
import type { AppWindow } from "./window";

type Stop = (name: string, ready: string) => Promise<void>;

const name = "Team invitations";
const row = (task: number, section: string) =>
  `[data-task="task-${task}"][data-section="${section}"]`;

export async function runTour(app: AppWindow, home: ScratchHome, stop: Stop) {
  const files = {
    Makefile: "test:\n\t@sh tests/all.sh\n",
    "package-lock.json": "{}\n",
    "tests/all.sh": suite(gateIn(home, "checking"), gateIn(home, "rest")),
  };
  const { main, open, end } = await scriptedProject(home, {
    folder: "teams-api",
    name,
    files,
    tasks: TASKS,
  });
  try {
    main.write({ "notes.txt": "Ask about seats.\n" });
    await app.click(`.sidebar [data-tip="${name}"]`);
    await app.waitFor(`h1[data-tip="${name}"]`);
    await launch(app, stop);

    await app.waitFor(
      `.run:has(${row(5, "queue")}):has(${row(6, "agents")}):has(${row(7, "agents")})`,
    );
    await app.click(row(3, "agents"));
    await app.waitFor('.transcript [data-failed] ~ [data-kind="output"]');
    await app.click(".run-task textarea");
    await app.paste("Say who sent the invitation, and let replies go to them.");
    await app.press("Enter", "Escape");
    await app.waitFor('[data-kind="told"] ~ [data-kind="prompt"]');
    open("told");
    await stop(
      "run",
      '[data-kind="told"] ~ [data-kind="said"] + [data-kind="act"] + [data-kind="act"]',
    );
    open("ask");
    await app.click(row(7, "agents"));
    await stop("run-permission", ".permission");
    await app.click('[data-tab="board"]');
    await stop("run-board", '.card [data-asks="true"]');
    await app.press("i");
    await app.waitFor(".need");
    await app.browser.execute(() => document.querySelector(".needs")?.scrollTo(0, 1e6));
    await stop("needs-permission", ".need .permission");
    await app.click(".need:has(.permission) h2 button");
    await app.click('[data-action="allowOnce"]');
    await app.waitFor('[data-kind="decided"]');

    open("limit");
    await stop("run-paused", '[data-phase="paused"]');
    await app.click('[data-phase="paused"] [data-action="stop"]');
    await stop("run-stopped", '[data-phase="stopped"]');
    open("rest");
    await app.click('[data-phase="stopped"] .accent');
    await stop("run-take-up", '[data-action="start"]:enabled');
    await app.click('[data-action="start"]');
    await finish(app, stop);
  } finally {
    end();
  }
}

async function launch(app: AppWindow, stop: Stop) {
  await app.click('[data-tab="run"]');
  await stop("run-launch", '.launch:has([data-action="start"]:enabled) [data-caution="checks"]');
  await app.click('[data-caution="checks"] .button');
  await app.retype(".launch-figures > :first-child input", "5");
  await app.retype(".launch-figures > :last-child input", "10");
  await app.click('[data-agent="other"]');
  await stop("run-other", '.launch:has([data-caution="budget"]) .launch-checks code');
  await app.click('[data-agent="claude"]');
  await app.click('[data-action="start"]');
}

async function finish(app: AppWindow, stop: Stop) {
  await app.click(row(8, "you"));
  await stop("run-review", ".run-asking .evidence");
  await app.click(".run-asking .accent");
  await app.waitFor('[data-phase="finished"] .accent');
  await app.dismissToast();
  await stop("run-finished", '[data-phase="finished"]');
  await app.click('[data-phase="finished"] .accent');
  await stop("run-changes", ".merging .diff .token");
  await app.click('[data-scope="report"]');
  await stop("run-report", ".run-report .markdown");
  await app.click('[data-action="merge"]');
  await stop("run-merged", '[data-phase="merged"]');
  await app.dismissToast();
}
