// Our own server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../client";
import type { ScratchHome } from "../folders";
import type { Task } from "../plan";
import type { Links } from "../shapes";
import { type Session, startIn, type TaskServer, unlessEmpty, withId } from "./server";

/** Their dependencies too must be within the limit of one call. */
const TASKS_IN_A_CALL = 500;
const MOST_WRITES_TO_WRAP_THE_LOG = 2000;

type LinkedTask = Pick<Task, "title" | "description"> & Links;

export interface Claim {
  agent?: string;
  task?: { id: string } | null;
}

export const dataFolder = (home: ScratchHome) => join(home.path, ".workflow-manager");

export class Sidecar implements TaskServer {
  readonly name: string = "Workflow Manager";

  constructor(readonly program: string) {}

  start(home: ScratchHome, args: string[] = []) {
    return startIn(home, this.program, args);
  }

  async open(home: ScratchHome) {
    return new SidecarSession(await this.start(home));
  }

  async seed(home: ScratchHome, tasks: LinkedTask[]) {
    await this.seedWorkflows(home, [tasks]);
  }

  /** Returns the workflows' ids, once the sidecar has taken the day's backup and gone. */
  async seedWorkflows(home: ScratchHome, workflows: LinkedTask[][]) {
    const client = await this.start(home);
    const ids: string[] = [];
    for (const tasks of workflows) {
      const workflow_id = await createEmptyWorkflow(client, `Seeded ${ids.length + 1}`);
      // The keys let a task name others in its own call.
      const keyed = tasks.map((task, index) => ({ key: taskId(index + 1), ...fieldsOf(task) }));
      for (let from = 0; from < keyed.length; from += TASKS_IN_A_CALL) {
        const batch = keyed.slice(from, from + TASKS_IN_A_CALL);
        await client.call("workflow_add_task", { workflow_id, tasks: batch });
      }
      ids.push(workflow_id);
    }
    await client.closeInput();
    return ids;
  }
}

/** One agent at work on one workflow. With no id, that is the project's only active one. */
export class SidecarSession implements Session {
  private agent?: string;

  constructor(
    readonly client: Client,
    private readonly workflowId?: string,
  ) {}

  next() {
    return this.callForTask("workflow_get_current_task_minimal");
  }

  nextWithBriefing() {
    return this.callForTask("workflow_get_current_task");
  }

  /** The claim chooses its own task, as an agent's would. */
  async begin(expectedId: string) {
    const reply = await this.callForTask("workflow_claim_task", { agent: this.agent });
    if (reply.id !== expectedId) throw new Error(`Claimed ${reply.id}, not ${expectedId}.`);
    this.agent = (JSON.parse(reply.text) as Claim).agent;
    return reply;
  }

  complete(task_id: string, notes: string) {
    return this.call("workflow_complete_task", { task_id, notes, agent: this.agent });
  }

  async add(task: LinkedTask) {
    const reply = await this.call("workflow_add_task", { task: fieldsOf(task) });
    return withId(reply, (JSON.parse(reply.text) as { task_id?: string }).task_id);
  }

  close() {
    return this.client.closeInput();
  }

  private call(tool: string, args: object) {
    return this.client.call(tool, { workflow_id: this.workflowId, ...args });
  }

  private async callForTask(tool: string, args = {}) {
    const reply = await this.call(tool, args);
    return withId(reply, (JSON.parse(reply.text) as Claim).task?.id);
  }
}

/**
 * Writes to a spare workflow until SQLite begins to reuse its log. A commit that grows the file
 * syncs more slowly, so times from before and after that point cannot be compared.
 */
export async function wrapTheLog(client: Client, home: ScratchHome) {
  const spare = new SidecarSession(client, await createEmptyWorkflow(client, "Warm-up"));
  const log = join(dataFolder(home), "workflow.db-wal");
  // The fourth word of the log's header counts its restarts.
  const hasWrapped = () => readFileSync(log).readUInt32BE(12) > 0;
  for (let writes = 0; writes < MOST_WRITES_TO_WRAP_THE_LOG; writes++) {
    await spare.add({ title: `Warm-up ${writes}`, description: "", dependencies: [] });
    if (writes % 10 === 0 && hasWrapped()) return;
  }
  throw new Error(`${log} is still growing after ${MOST_WRITES_TO_WRAP_THE_LOG} writes.`);
}

async function createEmptyWorkflow(client: Client, feature_name: string) {
  const { text } = await client.call("workflow_create", { feature_name });
  return (JSON.parse(text) as { workflow_id: string }).workflow_id;
}

function taskId(position: number) {
  return `task-${position}`;
}

function fieldsOf({ title, description, dependencies, parent, completed }: LinkedTask) {
  return {
    name: title,
    description,
    dependencies: unlessEmpty(dependencies.map(taskId)),
    parent: parent && taskId(parent),
    status: completed ? "completed" : undefined,
  };
}
