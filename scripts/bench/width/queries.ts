// The rows of the window: each of its commands that only reads.
import { dataFolder } from "../servers/sidecar";
import { type Case, type Given, given, type Scene } from "./case";
import { sourceFile, tableDdl } from "./project";
import { archivedPlan, measuredTask } from "./steps";

/** They write, or they ask the system or the person for something. */
export const NOT_QUERIES = `
  add_store forget_store change_setting back_up restore_backup
  create_workflow change_workflow create_sample edit_tasks decide
  save_document delete_document add_files refresh_summaries save_ddl accept_suggestions dismiss
  create_from_template save_template delete_template restore_template
  share stop_sharing sync_now find_shared settle_conflict reverse run_import
  export_workflow export_everything save_svg pick_path pick_paths notify set_frame_theme
  add_check remove_check run_checks change_client set_search_path open_link
  list_agents start_run ask_runner merge_run open_pull_request show_in_tray`
  .trim()
  .split(/\s+/);

/** The page's clock counts whole milliseconds, so a quick query is repeated for this long. */
const REPEATED_MS = 30;

/** Each is given `store`, `workflow` and `task`, and ignores those that it does not take. */
function query(name: string, variant = "", args: Given<object> = {}, expect?: RegExp): Case {
  async function prepare(scene: Scene) {
    const { stage } = scene;
    const store = dataFolder(stage.home);
    const common = { store, workflow: { store, id: stage.workflowId }, task: stage.openTask };
    const [window, sent] = [await stage.window(), { ...common, ...(await given(args, scene)) }];
    return () => window.invoke(name, sent, scene.round === 0 ? 0 : REPEATED_MS);
  }
  return { kind: "window", name, variant, prepare, expect };
}

const STANDARD = { kind: "standard", name: "Naming", content: "Name a quantity after its unit." };
const FILE = { kind: "file", name: sourceFile(0).path };

const importDraft = ({ stage }: Scene) => ({
  draft: {
    path: stage.planFile("Copy"),
    store: dataFolder(stage.home),
    makes_store: false,
    name: "",
    project: null,
    in_order: null,
    as_new: true,
  },
});

const moveToDone = ({ stage }: Scene) => ({
  cards: { tasks: [stage.openTask], column: "done", lane: null, above: null, below: null },
});

/** Of a plan of one task beside the large one, which is run before the first round. */
function afterRun(name: string, expect: RegExp, args: object = {}) {
  let id = "";
  async function ranErrand({ stage, session, round }: Scene) {
    if (round === 0) {
      id = (await session.json("create", `Errand for ${name}`, "Write it down")).workflow_id;
      await session.run(["run", id, "--command", "echo done > errand.md", "--yes"]);
    }
    return { workflow: { store: dataFolder(stage.home), id }, ...args };
  }
  return query(name, "", ranErrand, expect);
}

export const WINDOW_CASES: Case[] = [
  query("list_stores", "", {}, /"workflows":\[\{/),
  query("store_settings"),
  query("backups", "", {}, /\.db/),
  query("recommended_backup", "", {}, /\.db/),
  query("board"),
  query("task_panel"),
  query("waiting_since", "", {}, /task-/),
  query("briefing"),
  query("task_marks", "", (scene) => measuredTask(scene, "Marked"), /task-/),
  query("unmerged"),
  query(
    "task_changes",
    "",
    async (scene) => ({ task: (await measuredTask(scene)).task_id }),
    /edit_/,
  ),
  query(
    "old_source",
    "",
    ({ stage }) => ({ blob: stage.home.git("rev-parse", `HEAD:${FILE.name}`).trim() }),
    /move1/,
  ),
  query("project_checks", "", {}, /"checks"/),
  query("preview_run", "", {}, /"branch"/),
  query("live_runs"),
  afterRun("last_run", /landed/),
  afterRun("transcript", /Write it down/, { task: "task-1", from: 0 }),
  afterRun("can_merge_run", /true/),
  afterRun("run_changes", /errand\.md/),
  query("run_report", "", {}, /Warehouse/),
  query("diagram"),
  query("neighbourhood", "any depth", ({ stage }) => ({ task: stage.endOfChain }), /task-/),
  query("check_move", "", moveToDone),
  query("catalogue", "", { search: "" }, /"name"/),
  query("catalogue", "filtered", { search: "products" }, /"name"/),
  query("open_document", "", FILE, /move1/),
  query("blank_document", "", { kind: "table" }),
  query("document_tokens", "", { draft: { ...STANDARD, applies_to: ["backend"] } }),
  query("preview_ddl", "", { ddl: tableDdl("products") + tableDdl("bins") }, /bins/),
  query("search", "", { query: "products", limit: 50 }, /products/),
  query("review"),
  query("insights"),
  query("forecasts", "1 to 8 agents", { agents: [1, 2, 3, 4, 5, 6, 7, 8] }),
  query("list_templates", "", { language: "en" }, /crud/),
  query("preview_share", "", {}, /Warehouse/),
  query("activity", "the last 100", { limit: 100 }, /"position"/),
  query("preview_import", "", importDraft, /Copy/),
  query("go_server_files"),
  query("last_call"),
  query("list_clients", "", {}, /cursor/),
  query(
    "check_client",
    "",
    async ({ session }) => {
      await session.run(["install", "cursor"]);
      return { place: { client: "cursor", project: null } };
    },
    /^\{/,
  ),
  query("tool_sets"),
  query("search_path"),
  // Last, since the plan stays archived.
  query("erasure", "", (scene) => archivedPlan(scene).then(() => ({})), /Warehouse/),
];
