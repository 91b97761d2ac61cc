// Shrimp Task Manager, without its optional planning prompts.
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Call, Client } from "../client";
import type { ScratchHome } from "../folders";
import type { Task } from "../plan";
import { type Peer, type PeerSession, startIn, unlessEmpty, withId } from "./server";

const LISTED_ID = /(?<=\*\*ID:\*\* `)[0-9a-f-]{36}/g;
const PASSING_SCORE = 80;

interface TasksFile {
  tasks: { name: string; status: string; summary?: string }[];
}

const tasksFile = (home: ScratchHome) => join(home.project, "tasks.json");

export function shrimp(modules: string, version: string): Peer {
  const script = join(modules, "mcp-shrimp-task-manager", "dist", "index.js");
  const start = (home: ScratchHome) =>
    startIn(home, process.execPath, [script], { DATA_DIR: home.project, TEMPLATES_USE: "en" });
  return {
    name: `Shrimp ${version}`,
    start,
    seed,
    open: async (home) => session(await start(home)),
    stored(home) {
      const { tasks } = JSON.parse(readFileSync(tasksFile(home), "utf8")) as TasksFile;
      return tasks.map(({ name, status, summary }) => ({
        title: name,
        done: status === "completed",
        note: summary,
      }));
    },
  };
}

async function seed(home: ScratchHome, tasks: Task[]) {
  const ids = tasks.map(() => randomUUID());
  const now = new Date();
  const rows = tasks.map(({ title, description, dependencies }, index) => ({
    id: ids[index],
    name: title,
    description,
    status: "pending",
    dependencies: dependencies.map((position) => ({ taskId: ids[position - 1] })),
    createdAt: now,
    updatedAt: now,
    implementationGuide: "",
  }));
  writeFileSync(tasksFile(home), JSON.stringify({ tasks: rows }, null, 2));
}

function session(client: Client): PeerSession {
  const idsIn = (reply: Call) => reply.text.match(LISTED_ID) ?? [];

  function append(tasks: Task[]) {
    const rows = tasks.map(({ title, description, dependencies }) => ({
      name: title,
      description,
      implementationGuide: "",
      dependencies: unlessEmpty(dependencies.map((position) => tasks[position - 1]?.title)),
    }));
    return client.call("split_tasks", { updateMode: "append", tasksRaw: JSON.stringify(rows) });
  }

  /** Most of its refusals are not marked as errors, so success is told by its words. */
  async function callExpecting(words: string, tool: string, args: object) {
    const reply = await client.call(tool, args);
    if (!reply.text.includes(words)) throw new Error(`${tool} refused: ${reply.text}`);
    return reply;
  }

  const begin = (taskId: string) => callExpecting("## Task Execution", "execute_task", { taskId });
  const complete = (taskId: string, summary: string) =>
    callExpecting("marked as completed", "verify_task", { taskId, summary, score: PASSING_SCORE });

  return {
    client,
    close: () => client.kill(),
    begin,
    complete,
    enterPlan: async (tasks) => idsIn(await append(tasks)),
    async add(task) {
      const reply = await append([task]);
      return withId(reply, idsIn(reply).at(-1));
    },
    // It has no call for the next task. The first pending one is ready, as tasks are done in order.
    async next() {
      const reply = await client.call("list_tasks", { status: "pending" });
      return withId(reply, idsIn(reply)[0]);
    },
    async finishAll(notesById) {
      for (const [id, note] of notesById) {
        // It completes only a task that was begun.
        await begin(id);
        await complete(id, note);
      }
    },
  };
}
