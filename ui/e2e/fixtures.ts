import { test as base, expect, onTestFinished } from "vitest";
import { Agent } from "./agent";
import { ScratchHome } from "./scratch";
import { AppWindow } from "./window";

interface Fixtures {
  home: ScratchHome;
  app: AppWindow;
  agent: Agent;
}

export const test = base.extend<Fixtures>({
  home: async ({ onTestFinished }, use) => {
    const home = new ScratchHome();
    // Such hooks run last to first, so whatever the test itself started has ended by then.
    onTestFinished(() => home.remove());
    await use(home);
  },
  app: async ({ home }, use) => {
    const app = await AppWindow.open(home);
    await use(app);
    await app.close();
  },
  agent: async ({ home }, use) => {
    const agent = await Agent.start(home);
    await use(agent);
    await agent.close();
  },
});

/** A window with variables of its own, or for a home that the test has prepared. */
export async function opened(home: ScratchHome, env: Record<string, string> = {}) {
  const app = await AppWindow.open(home, env);
  onTestFinished(() => app.close());
  return app;
}

/** Expects the text of everything that matches, sooner or later. */
export const texts = (app: AppWindow, selector: string) => expect.poll(() => app.texts(selector));

/** The ids of the cards in a column. */
export function column(app: AppWindow, name: string) {
  return () => app.texts(`[data-column="${name}"] .card-id`);
}

export const planOf = (tasks: unknown[]) => ({ feature_name: "Plan", tasks });

/** An agent makes a plan of these tasks, and the window shows its board. */
export async function showPlan(app: AppWindow, agent: Agent, tasks: unknown[]) {
  await agent.call("workflow_create", planOf(tasks));
  await app.waitFor(".card");
}

/** One field of each task, as an agent reads it, by id. */
export async function tasksOf(agent: Agent, field: string, workflow_id = "Plan") {
  const { tasks } = await agent.call("workflow_get_detail", { workflow_id });
  return (tasks as Record<string, unknown>[])
    .sort((a, b) => String(a.id).localeCompare(String(b.id), "en", { numeric: true }))
    .map((task) => task[field]);
}

export function focusedCard(app: AppWindow) {
  return app.browser.execute(() => document.activeElement?.getAttribute("data-card"));
}
