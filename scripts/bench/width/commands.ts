// The rows of the command line.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Case, command, type Scene } from "./case";
import * as steps from "./steps";
import { WORKFLOW } from "./tasks";

const BATCH = { once: true, changes: steps.batchSize };
const LISTED = { ...BATCH, input: steps.checklist };
const WHOLE_PLAN = { once: true, changes: (tasks: number) => tasks };
const WHOLE_STORE = { once: true, changes: () => Number.POSITIVE_INFINITY };
const SHARED = { state: "shared" } as const;
const NAMES_PLAN = { expect: /Warehouse/ };
const NAMES_TASK = { expect: /task-\d/ };

/** Runs other commands first. */
const after =
  (earlier: string[][], args: string[]) =>
  async ({ session }: Scene) => {
    for (const words of earlier) await session.run(words);
    return args;
  };

/** The plan, the task that `step` makes, and then the other arguments. */
const onTask =
  (step: (scene: Scene) => Promise<{ task_id: string }>, ...args: string[]) =>
  async (scene: Scene) => [WORKFLOW, (await step(scene)).task_id, ...args];

const inHome = ({ stage }: Scene, name: string) => join(stage.home.path, name);
const ADD = ["add", WORKFLOW, "One more"];
const INSTALL = ["install", "cursor"];

async function addBatch(scene: Scene) {
  await scene.session.run(["add", WORKFLOW, "-"], steps.checklist(scene));
}

async function backupFile(scene: Scene) {
  const file = inHome(scene, "backup.db");
  rmSync(file, { force: true });
  await scene.session.run(["backup", "--output", file]);
  return [file];
}

const SETTING_UP: Case[] = [
  command("install", "", after([INSTALL, ["uninstall", "cursor"]], ["cursor"])),
  command("uninstall", "", after([INSTALL], ["cursor"])),
  command("doctor", "", after([INSTALL], [])),
  command("demo", "", [], { changes: WHOLE_STORE.changes }),
  command("config", "", ({ round }) => ["lease_minutes", String(90 + round)]),
  command("completions", "", ["bash"]),
];

const READS: Case[] = [
  command("list", "", [], NAMES_PLAN),
  command("list", "all projects", ["--all-projects", "--status", "all"], NAMES_PLAN),
  command("show", "", [WORKFLOW], NAMES_TASK),
  command("show", "JSON", [WORKFLOW, "--json"], NAMES_TASK),
  command("show", "one task", ({ stage }) => [WORKFLOW, stage.openTask], NAMES_TASK),
  ...["text", "mermaid", "dot"].map((format) => command("graph", format, [WORKFLOW, "-f", format])),
  command("next", "", [WORKFLOW], NAMES_TASK),
  command("brief", "", [], NAMES_PLAN),
  command("search", "", ["products"], NAMES_TASK),
  command("history", "the last 20", ["--limit", "20"]),
  command("history", "all of the plan's", [WORKFLOW]),
  ...["json", "markdown", "html", "csv", "mermaid", "dot"].map((format) =>
    command("export", format, [WORKFLOW, "--format", format]),
  ),
  command("export", "all", ["--all"], NAMES_PLAN),
];

const WRITES: Case[] = [
  command("create", "a template", ({ round }) => [`Bins ${round}`, "--template", "crud"]),
  command("create", "up to 5,000 tasks", ["New", "-"], LISTED),
  command("add", "one", (scene) => {
    const { name, description, files } = steps.newTask(scene);
    const listed = files.flatMap((file) => ["--file", file]);
    return [WORKFLOW, name, "-d", description, "--after", scene.stage.openTask, ...listed];
  }),
  command("add", "up to 5,000", [WORKFLOW, "-"], LISTED),
  command("archive", "", [WORKFLOW], { once: true }),
  command("unarchive", "", async (scene) => [await steps.archivedPlan(scene)]),
  command("done", "20 files", (scene) => {
    const files = steps.reportedFiles(scene, 20).flatMap((file) => ["--modified", file]);
    return onTask(steps.readyTask, "--notes", steps.noteOf(scene), ...files)(scene);
  }),
  command("undo", "one task", after([ADD], []), { once: true }),
  command("redo", "one task", after([ADD, ["undo"]], []), { once: true }),
  command("undo", "up to 5,000 tasks", (s) => addBatch(s).then(() => []), BATCH),
  command(
    "redo",
    "up to 5,000 tasks",
    (s) => addBatch(s).then(() => after([["undo"]], [])(s)),
    BATCH,
  ),
  command("answer", "", onTask(steps.blockedTask, "The northern one.")),
  command("approve", "", onTask(steps.taskInReview, "Good.")),
  command("send-back", "", onTask(steps.taskInReview, "Add a test.")),
  command("reopen", "", onTask(steps.measuredTask, "Add a test.")),
  command("diff", "", onTask(steps.measuredTask), { expect: /edit_/ }),
  command("verify", "list", ["--list"]),
  command("import", "", ({ stage }) => [stage.planFile("Copy"), "--new"], WHOLE_PLAN),
  command("import", "dry run", ({ stage }) => [stage.planFile("Copy"), "--new", "--dry-run"], {
    changes: WHOLE_PLAN.changes,
  }),
];

const SHARING: Case[] = [
  command("share", "", [WORKFLOW, "--yes"], WHOLE_PLAN),
  command("share", "dry run", [WORKFLOW, "--dry-run"]),
  command("sync", "receive one", [], { ...SHARED, once: true, expect: /1 change received/ }),
  command(
    "sync",
    "send one",
    (s) => after([["sync"], ["add", WORKFLOW, `Bin ${s.round}`]], [])(s),
    {
      ...SHARED,
      expect: /1 change sent/,
    },
  ),
  command("sync", "status", ["--status"], { ...SHARED, ...NAMES_PLAN }),
  command(
    "sync",
    "join",
    after(
      [
        ["archive", WORKFLOW],
        ["purge", WORKFLOW, "--yes"],
      ],
      ["--rejoin"],
    ),
    { ...SHARED, ...WHOLE_PLAN, expect: /joined/ },
  ),
  command("unshare", "", [WORKFLOW], { ...SHARED, once: true }),
  command(
    "assign",
    "",
    ({ stage, round }) => [WORKFLOW, stage.openTask, round % 2 ? "Bo" : "me"],
    SHARED,
  ),
  command("conflicts", "", [WORKFLOW], { ...SHARED, ...NAMES_TASK }),
  command(
    "settle",
    "",
    async ({ session }) => [(await session.json("conflicts")).conflicts[0]?.id ?? "", "take"],
    { ...SHARED, once: true },
  ),
];

const ERRAND = "Errand";
const RUN_ERRAND = [ERRAND, "--command", "echo done > errand.txt", "--yes", "--json"];

/** A run does all that a plan has left, so it gets one of a single task, beside the large one. */
const onErrand = (earlier: string[][], args: string[]) => (scene: Scene) => {
  // A reset does not take back what an earlier round merged.
  rmSync(join(scene.stage.home.project, "errand.txt"), { force: true });
  return after([["create", ERRAND, "Write it down"], ...earlier], args)(scene);
};
const afterRun = (args: string[]) => onErrand([["run", ...RUN_ERRAND]], args);

const RUNS: Case[] = [
  command("run", "a plan of one task", onErrand([], RUN_ERRAND), { once: true, ...NAMES_TASK }),
  command("run", "status", afterRun([ERRAND, "--status"]), { once: true, ...NAMES_TASK }),
  command("merge", "", afterRun([ERRAND]), { once: true }),
];

const UPKEEP: Case[] = [
  command("backup", "", []),
  command("backup", "list", ["--list"]),
  command("restore", "", backupFile, WHOLE_STORE),
  command("check", "", []),
  command(
    "link",
    "",
    (scene) => {
      mkdirSync(inHome(scene, "elsewhere"), { recursive: true });
      return [WORKFLOW, inHome(scene, "elsewhere")];
    },
    { once: true },
  ),
  command("purge", "", async (scene) => [await steps.archivedPlan(scene), "--yes"], WHOLE_STORE),
];

// Merges and installs come last, since they change files that a reset does not put back.
export const COMMAND_CASES = [...READS, ...WRITES, ...SHARING, ...UPKEEP, ...RUNS, ...SETTING_UP];
