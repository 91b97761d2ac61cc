import { onTestFinished } from "vitest";
import { planOf } from "./fixtures";
import { Checkout, type Files } from "./repository";
import type { ScratchHome } from "./scratch";
import type { AppWindow } from "./window";

export const TOKEN = "export function token() {\n  return random(4);\n}\n";
export const ADDED = ".diff-code-insert";
export const REMOVED = ".diff-code-delete";
export const REPLY = ".changes-footer .button";

/** An agent in a new repository has made a plan of these tasks, and the window shows it. */
export async function project(
  app: AppWindow,
  home: ScratchHome,
  tasks: unknown[],
  files: Files = { "src/token.ts": TOKEN },
) {
  const main = Checkout.create(home, "shop", files);
  const agent = await main.agent();
  onTestFinished(() => agent.close());
  await agent.call("workflow_create", planOf(tasks));
  await app.waitFor(".card");
  const call = (tool: string, args?: object) =>
    agent.call(`workflow_${tool}`, { workflow_id: "Plan", ...args });
  const complete = (args: object) => call("complete_task", { task_id: 1, notes: "Done.", ...args });
  const work = async (edits: Files, report?: object) => {
    const { agent: handle } = await call("claim_task");
    main.write(edits);
    await complete({ agent: handle, ...report });
    return handle;
  };
  return { main, agent, call, complete, work };
}

export async function openChanges(app: AppWindow, status: string) {
  await app.click(`.card[data-status="${status}"]`);
  await app.click('.task-panel [data-action="changes"]');
  await app.waitFor(".diff-scroller:focus");
}
