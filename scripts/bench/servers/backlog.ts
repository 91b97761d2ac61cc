// Backlog.md at its quickest: its native program without the Node launcher, and no git.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Stop } from "../../shell.mjs";
import type { Call, Client } from "../client";
import type { ScratchHome } from "../folders";
import type { Task } from "../plan";
import { addOneByOne, type Peer, type PeerSession, startIn, unlessEmpty, withId } from "./server";

const tasksFolder = (home: ScratchHome) => join(home.project, "backlog", "tasks");

export function backlog(modules: string, version: string): Peer {
  const native = readdirSync(modules).find((name) => name.startsWith("backlog.md-"));
  if (!native) throw new Stop("Backlog.md has no build for this system. Use --no-peers.");
  const program = join(modules, native, process.platform === "win32" ? "backlog.exe" : "backlog");
  const start = (home: ScratchHome) => startIn(home, program, ["mcp", "start"]);
  return {
    name: `Backlog.md ${version}`,
    start,
    open: async (home) => session(await start(home)),
    async seed(home, tasks) {
      const init = ["init", "app", "--no-git", "--defaults", "--integration-mode", "none"];
      execFileSync(program, init, { cwd: home.project, env: home.env, stdio: "pipe" });
      for (const [index, task] of tasks.entries()) writeTask(home, task, index + 1);
    },
    stored: (home) =>
      readdirSync(tasksFolder(home)).map((name) => {
        const text = readFileSync(join(tasksFolder(home), name), "utf8");
        return {
          title: text.match(/^title: (['"]?)(.*)\1$/m)?.[2] ?? "",
          done: /^status: Done$/m.test(text),
          note: text.match(/FINAL_SUMMARY:BEGIN -->\n(.*)\n<!-- SECTION:FINAL_SUMMARY/s)?.[1],
        };
      }),
  };
}

/** Writes the file that `task_create` would, since thousands of those calls would take hours. */
function writeTask(home: ScratchHome, { title, description, dependencies }: Task, number: number) {
  const lines = [
    "---",
    `id: TASK-${number}`,
    `title: ${JSON.stringify(title)}`,
    "status: To Do",
    "assignee: []",
    `created_date: '${new Date().toISOString().slice(0, 10)}'`,
    "labels: []",
    `dependencies: [${dependencies.map((position) => `TASK-${position}`).join(", ")}]`,
    `ordinal: ${number * 1000}`,
    "---",
    "",
    "## Description",
    "",
    "<!-- SECTION:DESCRIPTION:BEGIN -->",
    description,
    "<!-- SECTION:DESCRIPTION:END -->",
    "",
  ];
  const name = `task-${number} - ${title.replace(/\W+/g, "-")}.md`;
  writeFileSync(join(tasksFolder(home), name), lines.join("\n"));
}

function session(client: Client): PeerSession {
  // The number alone serves as an id, and is fewer tokens.
  const withFirstId = (reply: Call) => withId(reply, reply.text.match(/TASK-(\d+)/)?.[1]);
  const complete = (id: string, finalSummary: string) =>
    client.call("task_edit", { id, status: "Done", finalSummary });

  async function add({ title, description }: Task, dependencyIds: string[] = []) {
    const dependencies = unlessEmpty(dependencyIds);
    return withFirstId(await client.call("task_create", { title, description, dependencies }));
  }

  return {
    client,
    close: () => client.kill(),
    add,
    complete,
    next: async () => withFirstId(await client.call("task_list", { ready: true, limit: 1 })),
    begin: (id) => client.call("task_edit", { id, status: "In Progress" }),
    enterPlan: (tasks) => addOneByOne(tasks, add),
    async finishAll(notesById) {
      for (const [id, note] of notesById) await complete(id, note);
    },
  };
}
