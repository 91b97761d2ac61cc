// A plan's way through our server, as its instructions teach it.
import type { Client } from "../client";
import type { Plan, Task } from "../plan";
import { type StoredTask, unlessEmpty } from "./server";
import type { Claim } from "./sidecar";

/** Returns the tasks by their ids. */
export async function createPlan(client: Client, plan: Plan): Promise<Map<string, Task>> {
  const tasks = plan.tasks.map(({ title, description, group, dependencies }) => ({
    name: title,
    description,
    group,
    dependencies: unlessEmpty(dependencies),
  }));
  const { text } = await client.call("workflow_create", { feature_name: plan.title, tasks });
  const { task_ids } = JSON.parse(text) as { task_ids: string[] };
  return new Map(task_ids.map((id, index) => [id, plan.tasks[index] as Task]));
}

/** One claim, then a completion for each task that also claims the next. */
export async function workThrough(
  client: Client,
  tasks: Map<string, Task>,
  afterEachCall = async () => {},
) {
  let claim = JSON.parse((await client.call("workflow_claim_task", {})).text) as Claim | undefined;
  await afterEachCall();
  for (let left = tasks.size; left > 0; left--) {
    const task_id = claim?.task?.id;
    if (!task_id) throw new Error(`No task was handed out, with ${left} left.`);
    const args = { task_id, notes: tasks.get(task_id)?.note, claim_next: true };
    const { text } = await client.call("workflow_complete_task", args);
    claim = (JSON.parse(text) as { next?: Claim }).next;
    await afterEachCall();
  }
}

export async function readBack(client: Client): Promise<StoredTask[]> {
  type Detail = { tasks: { id: string; name: string; status: string }[] };
  const detail = JSON.parse((await client.call("workflow_get_detail", {})).text) as Detail;
  const stored: StoredTask[] = [];
  for (const { id, name, status } of detail.tasks) {
    const { text } = await client.call("workflow_get_task_output", { task_id: id });
    const { notes } = JSON.parse(text) as { notes: string };
    stored.push({ title: name, done: status === "completed", note: notes });
  }
  return stored;
}
