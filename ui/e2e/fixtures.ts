import { test as base } from "vitest";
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

/** The ids of the cards in a column. */
export function column(app: AppWindow, name: string) {
  return () => app.texts(`[data-column="${name}"] .card-id`);
}

export const planOf = (tasks: unknown[]) => ({ feature_name: "Plan", tasks });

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
