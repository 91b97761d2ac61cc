// The Go server's own example: 15 tasks in 4 groups, which share three large Java files.
import type { Call, Client } from "../client";
import { ScratchHome } from "../folders";
import { whole } from "../format";
import { progress } from "../progress";
import { JAVA_FILES } from "../scenario/java";
import plan from "../scenario/plan.json";
import type { Sidecar } from "../servers/sidecar";
import type { Row } from "../table";
import { countTokens } from "../tokens";
import { atMost } from "../verdicts";

interface Briefing {
  agent: string;
  task: { id: string; name: string; files: string[] } | null;
  file_summaries?: Record<string, { methods: string[] }>;
}

export async function measureScenario(sidecar: Sidecar): Promise<Row[]> {
  progress(`scenario: ${sidecar.name}`);
  const home = new ScratchHome();
  const sizes = new Map<string, number>();
  for (const [path, text] of Object.entries(JAVA_FILES)) {
    home.write(path, text);
    sizes.set(path, await countTokens(text));
  }
  const client = await sidecar.start(home);
  const calls: Call[] = [];
  client.onCall = (call) => calls.push(call);
  let tokens = await countTokens(JSON.stringify(await client.listTools()) + client.instructions);
  await workThePlan(client);
  await client.closeInput();
  for (const { args, text } of calls)
    tokens +=
      (await countTokens(JSON.stringify(args))) + (await countTokens(home.abbreviate(text)));

  const reading = plan.tasks.flatMap(({ files }) => files.map((path) => sizes.get(path) ?? 0));
  return [
    {
      measure: `The Go server's scenario, files of ${[...sizes.values()].map(whole).join(", ")} tokens: tokens (calls)`,
      cells: { [sidecar.name]: `${whole(tokens)} (${calls.length})` },
      verdict: atMost(tokens, 10_000, "tokens"),
    },
    {
      measure: "Its tasks each reading their files instead: tokens",
      cells: { [sidecar.name]: whole(reading.reduce((sum, size) => sum + size)) },
    },
  ];
}

/** No task starts until the conversation holds the outline of each of its files. */
async function workThePlan(client: Client) {
  const call = async (tool: string, args: object) =>
    JSON.parse((await client.call(`workflow_${tool}`, args)).text);
  const tasks = plan.tasks.map(({ notes: _, ...task }) => task);
  await call("create", { feature_name: plan.feature_name, tasks });
  await call("add_db_schema", { ddl: plan.ddl });
  await call("add_code_standard", plan.standard);

  const held = new Set<string>();
  const hold = (path: string, outline: { methods: string[] }) => {
    if (outline.methods.length === 0) throw new Error(`The outline of ${path} has no methods.`);
    held.add(path);
  };
  let briefing: Briefing = await call("claim_task", {});
  for (let left = tasks.length; left > 0; left--) {
    const { agent, task, file_summaries = {} } = briefing;
    if (!task) throw new Error(`No task was handed out, with ${left} left.`);
    for (const [path, outline] of Object.entries(file_summaries)) hold(path, outline);
    for (const file_path of task.files.filter((path) => !held.has(path)))
      hold(file_path, await call("get_file_summary", { file_path }));
    const notes = plan.tasks.find(({ name }) => name === task.name)?.notes;
    briefing = (await call("complete_task", { task_id: task.id, agent, notes, claim_next: true }))
      .next;
  }
}
