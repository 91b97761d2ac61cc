// Inputs that are small or ordinary to send, and once took seconds or gigabytes.
import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { whole } from "../format";
import { dataFolder } from "../servers/sidecar";
import { type Case, command, type Scene, tool } from "./case";
import { SETTINGS, type Setting } from "./settings";
import { claimedTask, readyTask } from "./steps";
import { WORKFLOW } from "./tasks";

/** The project's folder for a row's own files. */
export const EXTRA = "extra";

const BRIEFED = { expect: /"task":\{/ };
const TASK = "extreme";

const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));

const after = (setUp: Case["setUp"], ...rows: Case[]) => rows.map((row) => ({ ...row, setUp }));
const addTask = (fields: object) => (scene: Scene) => readyTask(scene, { key: TASK, ...fields });
const removeData = (name: string) => async (scene: Scene) =>
  rmSync(join(dataFolder(scene.stage.home), name), { recursive: true });

const allPages = (name: string, expect: RegExp) =>
  tool(name, "all pages", {}, { allPages: true, expect });
const WHOLE_READS = [
  allPages("get_detail", /"tasks"/),
  allPages("show_dependency_graph", /"graph"/),
  allPages("review_plan", /"forecast"/),
  allPages("get_context", /"file_summaries"/),
];

const search = (variant: string) =>
  tool("search", variant, { query: "products" }, { expect: /"snippet"/ });

async function purgeOne({ session }: Scene) {
  await session.run(["archive", "Feature 20"]);
  await session.run(["purge", "Feature 20", "--yes"]);
}

const YEAR = [
  allPages("get_context", /"file_summaries"/),
  command("export", "all", ["--all"], { expect: /Feature 299/ }),
  ...after(removeData("workflow.db.search"), search("the first")),
  ...after(purgeOne, search("the first after a purge")),
  ...after(removeData("backups"), command("add", "the day's first write", [WORKFLOW, "One more"])),
];

const LARGE_PROJECT = [
  ...[5, 20, 200].flatMap((count) =>
    after(
      addTask({ files: times(count, (at) => `**/module${at * 13}/*.ts`) }),
      tool("claim_task", `${count} globs`, { task_id: TASK }, BRIEFED),
    ),
  ),
  ...after(
    addTask({ description: "It runs on Node.js.", files: [] }),
    tool("get_task_context", '"Node.js" in the description', { task_id: TASK }, BRIEFED),
  ),
];

function writeDump({ stage: { home } }: Scene) {
  home.write(`${EXTRA}/dump.sql`, "INSERT INTO products VALUES (1, 'A-1', 5);\n".repeat(100_000));
  // The rest is a hole, which takes as long to hash and no time to write.
  truncateSync(join(home.project, EXTRA, "dump.sql"), 2 ** 30);
  return { description: "Load dump.sql into the test database." };
}

const DUMP = [
  ...after(
    (scene) => addTask(writeDump(scene))(scene),
    tool("get_task_context", "names a 1 GiB file", { task_id: TASK }, BRIEFED),
    tool("claim_task", "names a 1 GiB file", { task_id: TASK }, BRIEFED),
  ),
  tool(
    "complete_task",
    "the next task names a 1 GiB file",
    async (scene) => {
      const held = await claimedTask(scene);
      await readyTask({ ...scene, round: 1 }, writeDump(scene));
      return { ...held, notes: "The database is ready.", claim_next: true };
    },
    { expect: /dump\.sql/ },
  ),
  tool("complete_task", "reports a 1 GiB file", async (scene) => ({
    ...(await claimedTask(scene, writeDump(scene))),
    notes: "Loaded dump.sql.",
    modified_files: [`${EXTRA}/dump.sql`],
  })),
];

const BUNDLES = tool(
  "complete_task",
  "twenty 2 MB bundles, with claim_next",
  async (scene) => {
    const created_files = times(20, (bundle) => {
      const code = (at: number) => `function f${bundle}_${at}(a,b){return a.map(c=>c*b+${at})}`;
      const path = `${EXTRA}/bundle${bundle}.js`;
      // Just under the 2 MiB past which a file is not outlined.
      const text = times(45_000, code).join(";");
      scene.stage.home.write(path, text.slice(0, text.lastIndexOf(";", 2_000_000)));
      return path;
    });
    const held = await claimedTask(scene);
    await readyTask({ ...scene, round: 1 }, { dependencies: [held.task_id] });
    return { ...held, notes: "Built the bundles.", created_files, claim_next: true };
  },
  { expect: /bundle0/ },
);

const TWO_GROUPS = {
  feature_name: "Two groups",
  tasks: [
    ...times(1000, (at) => ({ name: `a${at}`, group: "First" })),
    ...times(1000, (at) => ({ name: `b${at}`, group: "Second", dependencies: ["First"] })),
  ],
};

const GROUPS = [
  tool("create", "a group of 1,000 waits for another", TWO_GROUPS, { expect: /"task_count":2000/ }),
  ...after(
    ({ session }) => session.call("create", TWO_GROUPS),
    command("history", "the last 20, after those groups", ["--limit", "20"], {
      expect: /Two groups/,
    }),
  ),
];

function createWithBraces({ session }: Scene) {
  // No two tasks overlap, so every pair of globs has to be compared.
  const glob = (task: number, at: number) =>
    `{src,lib,test}/{a,b,c}/**/{x,y}*${at}_${task}.{ts,tsx,js}`;
  const tasks = times(12, (task) => ({
    name: `Rework area ${task}`,
    files: times(200, (at) => glob(task, at)),
  }));
  return session.call("create", { feature_name: "Braces", tasks });
}

const BRACES = after(
  createWithBraces,
  tool(
    "claim_task",
    "the second, among 12 tasks of 200 brace globs",
    async ({ session }) => {
      await session.call("claim_task", { workflow_id: "Braces" });
      return { workflow_id: "Braces" };
    },
    BRIEFED,
  ),
  tool("review_plan", "12 tasks of 200 brace globs", { workflow_id: "Braces" }),
);

const COPIED_TABLES =
  `CREATE TABLE t(${times(1000, (at) => `c${at} int`).join()});\n` +
  times(3000, (at) => `CREATE TABLE u${at}(LIKE t);`).join("\n");

const DDL = [
  tool("add_db_schema", "3,000 tables like one of 1,000 columns", { ddl: COPIED_TABLES }),
  tool("get_file_summary", "3,000 tables like one of 1,000 columns", ({ stage }) => {
    stage.home.write(`${EXTRA}/tables.sql`, COPIED_TABLES);
    return { file_path: `${EXTRA}/tables.sql` };
  }),
  ...[2000, 9000].map((count) =>
    tool("add_db_schema", `${whole(count)} ALTER TABLE ADD`, {
      ddl: `CREATE TABLE t(id int);${times(count, (at) => `ALTER TABLE t ADD c${at} int;`).join("")}`,
    }),
  ),
];

const MANY_SUMMARIES = {
  label: "5,000 tasks and 3,000 summaries",
  tasks: 5000,
  files: 3000,
  summaries: 3000,
};

export const EXTREMES: [Setting, Case[]][] = [
  [SETTINGS["50"], [...DUMP, BUNDLES, ...GROUPS, ...BRACES, ...DDL]],
  [SETTINGS.project, LARGE_PROJECT],
  [SETTINGS.year, YEAR],
  [MANY_SUMMARIES, [...WHOLE_READS, command("share", "", [WORKFLOW, "--yes"])]],
  [SETTINGS["50000"], WHOLE_READS],
];
