// A repository whose plan a scripted Claude Code works, step by step as a test lets it.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Checkout, type Files } from "./repository";
import type { ScratchHome } from "./scratch";

export type Step =
  | { say: string }
  | { read: string }
  | { write: string; text: string }
  /** Only shown. */
  | { run: string; output?: string; fails?: boolean }
  /** A command that needs the person's permission. */
  | { ask: string }
  /** Waits until the gate of that name is opened. */
  | { until: string }
  /** In dollars. */
  | { spend: number }
  /** A usage limit that ends in so many seconds. */
  | { limit: number }
  | { question: string }
  | { done: string };

export interface ScriptedTask {
  name: string;
  steps?: Step[];
  [field: string]: unknown;
}

const PROGRAM = fileURLToPath(new URL("scriptedClaude.mjs", import.meta.url));
const SCRIPTS = "scripted";

export const gateIn = (home: ScratchHome, name: string) => join(home.folder, SCRIPTS, name);

export async function scriptedProject(
  home: ScratchHome,
  {
    folder,
    name,
    files,
    tasks,
  }: { folder: string; name: string; files: Files; tasks: ScriptedTask[] },
) {
  const steps = tasks.map((task, at) => [`task-${at + 1}`, task.steps]);
  home.write(`${SCRIPTS}/script.json`, JSON.stringify(Object.fromEntries(steps)));
  const line = [process.execPath, PROGRAM, home.subfolder(SCRIPTS)].map((word) => `'${word}'`);
  chmodSync(home.write(".local/bin/claude", `#!/bin/sh\nexec ${line.join(" ")} "$@"\n`), 0o755);
  // Ahead of any real one.
  home.write(".profile", 'PATH="$HOME/.local/bin:$PATH"\n');

  const main = Checkout.create(home, folder, files);
  main.git("config", "user.name", "Test");
  main.git("config", "user.email", "test@example.com");
  const agent = await main.agent();
  const plan = { feature_name: name, tasks: tasks.map(({ steps, ...task }) => task) };
  const id = String(
    (await agent.call("workflow_create", plan).finally(() => agent.close())).workflow_id,
  );
  return {
    main,
    id,
    open: (gate: string) => home.write(`${SCRIPTS}/${gate}`, ""),
    /** A runner outlives the window, so whoever may have left one running ends it. */
    end() {
      try {
        home.run("run", id, "--stop");
      } catch {
        // It has ended by itself.
      }
    },
  };
}
