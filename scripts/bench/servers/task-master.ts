// Task Master, through those of its tools that need no model.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Client } from "../client";
import type { ScratchHome } from "../folders";
import type { Task } from "../plan";
import { addOneByOne, type Peer, type PeerSession, startIn, unlessEmpty, withId } from "./server";

// Its default set cannot add a task.
const WORKING_TOOLS = "add_task,next_task,set_task_status,add_subtask";

interface TasksFile {
  master: { tasks: { title: string; status: string; subtasks: { title: string }[] }[] };
}

const tasksFile = (home: ScratchHome) => join(home.project, ".taskmaster", "tasks", "tasks.json");

export function taskMaster(modules: string, version: string): Peer {
  const script = join(modules, "task-master-ai", "dist", "mcp-server.js");
  const start = (home: ScratchHome, env = {}) =>
    startIn(home, process.execPath, [script], { TASKMASTER_SKIP_AUTO_UPDATE: "1", ...env });
  return {
    name: `Task Master ${version}`,
    start,
    seed,
    open: async (home) => session(await start(home, { TASK_MASTER_TOOLS: WORKING_TOOLS }), home),
    stored(home) {
      const { master } = JSON.parse(readFileSync(tasksFile(home), "utf8")) as TasksFile;
      return master.tasks.map(({ title, status, subtasks }) => ({
        title,
        done: status === "done",
        note: subtasks[0]?.title,
      }));
    },
  };
}

async function seed(home: ScratchHome, tasks: Task[]) {
  const rows = tasks.map(({ title, description, dependencies }, index) => ({
    id: index + 1,
    title,
    description,
    details: "",
    testStrategy: "",
    status: "pending",
    dependencies,
    priority: "medium",
    subtasks: [],
  }));
  const file = tasksFile(home);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ master: { tasks: rows, metadata: {} } }, null, 2));
  const config = { global: { anonymousTelemetry: false } };
  writeFileSync(join(home.project, ".taskmaster", "config.json"), JSON.stringify(config));
}

function session(client: Client, home: ScratchHome): PeerSession {
  const call = (tool: string, args: object) =>
    client.call(tool, { projectRoot: home.project, ...args });
  const dataOf = (text: string) =>
    (JSON.parse(text) as { data: { taskId?: number; nextTask?: { id: number } } }).data;
  const setStatus = (id: string, status: string) => call("set_task_status", { id, status });
  // A status takes no note. A finished subtask holds one for fewer tokens than metadata does.
  const keepNote = (id: string, note: string) =>
    call("add_subtask", { id, title: note, status: "done" });

  async function add({ title, description }: Task, dependencyIds: string[] = []) {
    const dependencies = unlessEmpty(dependencyIds)?.join(",");
    const reply = await call("add_task", { title, description, dependencies });
    return withId(reply, dataOf(reply.text).taskId);
  }

  return {
    client,
    close: () => client.kill(),
    add,
    keepNote,
    begin: (id) => setStatus(id, "in-progress"),
    complete: (id) => setStatus(id, "done"),
    enterPlan: (tasks) => addOneByOne(tasks, add),
    async next() {
      const reply = await call("next_task", {});
      return withId(reply, dataOf(reply.text).nextTask?.id);
    },
    async finishAll(notesById) {
      for (const [id, note] of notesById) await keepNote(id, note);
      await setStatus([...notesById.keys()].join(","), "done");
    },
  };
}
