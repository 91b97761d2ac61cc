// The rows of the MCP server.
import { type Case, paged, request, type Scene, tool } from "./case";
import { sourceFile, tableDdl } from "./project";
import * as steps from "./steps";
import { taskId } from "./tasks";

const BRIEFED = /"task":\{/;
const APPLIED = /"applied":\{"dependencies":[1-9]/;
const BATCH = { once: true, changes: steps.batchSize };
const WHOLE_PLAN = { once: true, changes: (tasks: number) => tasks };

const openTask = ({ stage }: Scene) => ({ task_id: stage.openTask });
const lastFile = ({ stage }: Scene) => sourceFile(stage.setting.files - 1);

async function claim(scene: Scene) {
  await steps.besideAnAgent(scene);
  await steps.readyTask(scene);
  return {};
}

async function completion(scene: Scene, files: number, claim_next = false) {
  if (claim_next) await steps.besideAnAgent(scene);
  return {
    ...(await steps.claimedTask(scene)),
    notes: steps.noteOf(scene),
    decisions: ["Amounts are whole numbers."],
    modified_files: steps.reportedFiles(scene, files),
    claim_next,
  };
}

const READS: Case[] = [
  ...paged("list", "", { status: "all" }, /Warehouse/),
  ...paged("list", "all projects", { status: "all", all_projects: true }, /Warehouse/),
  ...paged("list_minimal", "all projects", { status: "all", all_projects: true }, /Warehouse/),
  ...paged("get_detail", "", {}, /Warehouse/),
  ...paged("get_detail", "ready", { status: "ready" }, /Warehouse/),
  ...paged("get_current_task", "", {}, /"in_flight"/),
  ...paged("get_current_task_minimal", "", {}, /"in_flight"/),
  ...paged("get_task_context", "", openTask, /"file_summaries"/),
  ...["text", "mermaid", "dot"].flatMap((format) =>
    paged("show_dependency_graph", format, { format }, /"graph"/),
  ),
  tool("show_dependency_graph", "one task", openTask, { expect: /"graph"/ }),
  ...paged("get_task_groups", "", {}, /"task_ids"/),
  ...paged("get_context", "", {}, /part\d+\.ts/),
  ...paged("get_context_references", "", {}, /part\d+\.ts/),
  ...paged("get_file_summary", "a bare name", (s) => ({ file_path: lastFile(s).name }), /move1/),
  tool("get_file_summary", "a path", { file_path: sourceFile(0).path }, { expect: /move1/ }),
  ...paged("get_task_output", "", { task_id: taskId(3) }, /"key_decisions":\["/),
  ...paged("search", "a common word", { query: "products", limit: 100 }, /"snippet"/),
  tool("search", "a phrase", { query: '"product catalogue 1"' }, { expect: /"snippet"/ }),
  ...paged("review_plan", "", { agents: 4 }, /"forecast"/),
  tool("report", "stats", { format: "stats" }, { expect: /"throughput"/ }),
  tool("report", "markdown", { format: "markdown" }, { expect: /"report"/ }),
];

const PLANNING: Case[] = [
  tool("create", "a template", ({ round }) => ({
    feature_name: `Bins ${round}`,
    template: "crud",
  })),
  tool(
    "create",
    "up to 5,000 tasks",
    (s) => ({ feature_name: "New", tasks: steps.batch(s) }),
    BATCH,
  ),
  tool(
    "create",
    "from a file",
    ({ stage }) => ({ feature_name: "Copy", from_file: stage.planFile("Copy") }),
    { ...WHOLE_PLAN, isImport: true, expect: /"task_count":50/ },
  ),
  tool("edit", "", ({ round }) => ({ description: `Stock tracking, draft ${round}` })),
  tool("edit", "remove a group", { remove: ["Stock records 3"] }, { once: true }),
  tool("delete", "", {}, { once: true }),
  tool("add_task", "one", (s) => ({ task: steps.newTask(s) })),
  tool("add_task", "up to 5,000", (s) => ({ tasks: steps.batch(s) }), BATCH),
  tool("edit_task", "text", (s) => ({ ...openTask(s), task: { name: `Recount ${s.round}` } })),
  tool("edit_task", "a dependency on the long chain", async (s) => ({
    ...(await steps.readyTask(s, { priority: "low" })),
    task: { dependencies: [s.stage.endOfChain] },
  })),
  tool("edit_task", "a dependency in the middle of the long chain", steps.linkInChain, {
    once: true,
  }),
  tool(
    "edit_task",
    "a priority that the long chain inherits",
    ({ stage }) => ({ task_id: stage.endOfChain, task: { priority: "critical" } }),
    { once: true, changes: (tasks) => tasks / 3 },
  ),
  tool("edit_task", "move", async (s) => ({
    ...(await steps.readyTask(s)),
    move_to: (await s.session.call("create", { feature_name: `Later ${s.round}` })).workflow_id,
  })),
  tool("delete_task", "", steps.readyTask, { expect: /"rewired"/ }),
  tool("create_task_group", "5 tasks", ({ stage, round }) => ({
    name: `Sprint ${round}`,
    task_ids: [0, 1, 2, 3, 4].map((back) => taskId(stage.setting.tasks - back)),
  })),
  tool(
    "create_task_group",
    "up to 5,000 tasks",
    ({ stage: { setting } }) => ({
      name: "Everything",
      task_ids: Array.from({ length: steps.batchSize(setting.tasks) }, (_, back) =>
        taskId(setting.tasks - back),
      ),
    }),
    BATCH,
  ),
  tool("review_plan", "apply one", (s) => steps.hintAtDependency(s).then(() => ({ apply: true })), {
    once: true,
    expect: APPLIED,
  }),
  tool(
    "review_plan",
    "apply to up to 5,000 unlinked tasks",
    async (s) => ({ workflow_id: await steps.unlinkedPlan(s), apply: true }),
    { ...BATCH, expect: APPLIED },
  ),
];

const WORKING: Case[] = [
  tool("claim_task", "the next", claim, { expect: BRIEFED }),
  tool("claim_task", "by id", steps.readyTask, { expect: BRIEFED }),
  tool(
    "claim_task",
    "takeover",
    async (s) => ({ task_id: (await steps.claimedTask(s)).task_id, takeover: true }),
    { expect: BRIEFED },
  ),
  tool("claim_task", "shared", claim, { expect: BRIEFED, state: "shared" }),
  tool("update_progress", "a note", async (s) => ({
    ...(await steps.claimedTask(s)),
    note: steps.noteOf(s),
  })),
  tool("update_progress", "a question", async (s) => ({
    ...(await steps.claimedTask(s)),
    status: "blocked",
    note: "Which site comes first?",
  })),
  tool("update_progress", "an answer", async (s) => ({
    ...(await steps.blockedTask(s)),
    answer: "The northern one.",
  })),
  tool("complete_task", "", (s) => completion(s, 0), { expect: /"unblocked"/ }),
  tool("complete_task", "20 files and claim_next", (s) => completion(s, 20, true), {
    expect: BRIEFED,
  }),
  tool("add_file_summary", "", (s) => ({
    file_path: lastFile(s).name,
    description: `Moves stock, draft ${s.round}.`,
  })),
  tool("add_db_schema", "20 tables", ({ round }) => ({
    ddl: Array.from({ length: 20 }, (_, at) => tableDdl(`bins_${round}_${at}`)).join(""),
  })),
  tool("add_code_standard", "", (s) => ({
    name: `Naming ${s.round}`,
    content: "Name a quantity after its unit.",
    applies_to: ["backend", `**/${lastFile(s).module}/*.ts`],
  })),
];

const prompt = (name: string, args: (scene: Scene) => object) =>
  request("prompts/get", name, (scene) => ({ name, arguments: args(scene) }));
const ofPlan = ({ stage }: Scene) => ({ workflow_id: stage.workflowId });

const REQUESTS: Case[] = [
  request("tools/list", "", {}),
  request("resources/list", "", {}),
  request("resources/read", "a report", ({ stage }) => ({
    uri: `workflow://reports/${stage.workflowId}`,
  })),
  request("resources/read", "a template", { uri: "workflow://templates/crud" }),
  prompt("generate_tasks", () => ({ feature_name: "Returns" })),
  prompt("resume_work", ofPlan),
  prompt("expand_task", (s) => ({ ...ofPlan(s), ...openTask(s) })),
  prompt("summarize_task", (s) => ({ ...ofPlan(s), task_id: taskId(3) })),
];

export const TOOL_CASES = [...READS, ...PLANNING, ...WORKING, ...REQUESTS];
