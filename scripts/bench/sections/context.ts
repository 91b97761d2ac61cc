// The replies that exist to save tokens, each at its largest while the plan is worked through.
import type { Client } from "../client";
import { ScratchHome } from "../folders";
import { whole } from "../format";
import type { Plan, Task } from "../plan";
import { progress } from "../progress";
import type { Sidecar } from "../servers/sidecar";
import { createPlan, workThrough } from "../servers/sidecar-plan";
import type { Row } from "../table";
import { countTokens } from "../tokens";
import { atMost } from "../verdicts";
import cached from "./context.json";

const TOKEN_TARGETS = {
  workflow_get_current_task_minimal: 150,
  workflow_get_context_references: 150,
  workflow_get_file_summary: 120,
};

type Tool = keyof typeof TOKEN_TARGETS;

export async function measureContext(sidecar: Sidecar, plan: Plan): Promise<Row[]> {
  progress(`context: ${sidecar.name}`);
  const largest = new Map<string, number>();
  // A held task lengthens some replies, but is never the one offered. So both ways are tried.
  for (const work of [workThrough, workWithoutClaims]) {
    const home = new ScratchHome();
    const client = await sidecar.start(home);
    const tasks = await createPlan(client, plan);
    await cacheContext(client, home);

    const read = async (tool: Tool, args = {}) => {
      const tokens = await countTokens(home.abbreviate((await client.call(tool, args)).text));
      largest.set(tool, Math.max(tokens, largest.get(tool) ?? 0));
    };
    const readAll = async () => {
      await read("workflow_get_current_task_minimal");
      await read("workflow_get_context_references");
      for (const { file_path } of cached.summaries) {
        await read("workflow_get_file_summary", { file_path });
      }
    };
    await readAll();
    await work(client, tasks, readAll);
    await client.closeInput();
  }

  return Object.entries(TOKEN_TARGETS).map(([tool, limit]) => {
    const tokens = largest.get(tool) ?? Number.NaN;
    return {
      measure: `\`${tool}\`, largest reply: tokens`,
      cells: { [sidecar.name]: whole(tokens) },
      verdict: atMost(tokens, limit, "tokens"),
    };
  });
}

async function cacheContext(client: Client, home: ScratchHome) {
  for (const summary of cached.summaries) {
    home.write(summary.file_path, `// ${summary.description}\n`);
    await client.call("workflow_add_file_summary", summary);
  }
  await client.call("workflow_add_db_schema", cached.table);
}

async function workWithoutClaims(
  client: Client,
  tasks: Map<string, Task>,
  afterEachCall: () => Promise<void>,
) {
  for (const [task_id, { note }] of tasks) {
    await client.call("workflow_complete_task", { task_id, notes: note });
    await afterEachCall();
  }
}
