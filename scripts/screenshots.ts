// Retakes the README's picture. Given a folder, it also fills that with every view, in each
// theme, language and size, for a look after a change to the UI.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "../ui/e2e/agent";
import { binary, ScratchHome } from "../ui/e2e/scratch";
import { AppWindow } from "../ui/e2e/window";

interface Look {
  theme: "light" | "dark";
  language: "en" | "zh";
  size: [width: number, height: number];
}

const README_LOOK: Look = { theme: "light", language: "en", size: [1440, 900] };
const OTHER_LOOKS: Look[] = [
  { theme: "dark", language: "zh", size: [1440, 900] },
  { theme: "dark", language: "en", size: [900, 600] },
  { theme: "light", language: "zh", size: [900, 600] },
];

async function addOtherPlans(agent: Agent, home: ScratchHome) {
  const plans = [
    ["blog", "Comments", ["Add the table", "Moderate spam"], 2],
    ["shop-api", "User management", ["Hash passwords", "Log in", "Reset a password"], 2],
    ["shop-api", "Order search", ["Index orders", "Add the endpoint", "Rank results"], 1],
  ] as const;
  for (const [project, feature_name, tasks, done] of plans) {
    await agent.call("workflow_create", { feature_name, tasks, project: home.subfolder(project) });
    for (const task_id of tasks.slice(0, done)) {
      await agent.call("workflow_complete_task", { workflow_id: feature_name, task_id });
    }
  }
}

/** Leaves the sample with an agent at work, a question and a review. Returns its id. */
async function workOnSample(agent: Agent) {
  const { workflows } = await agent.call("workflow_list_minimal");
  const [{ workflow_id }] = workflows as [{ workflow_id: string }];
  const call = (by: Agent, tool: string, args: object) =>
    by.call(`workflow_${tool}`, { workflow_id, ...args });
  await call(agent, "claim_task", { task_id: 5, takeover: true, agent: "payments" });
  for (const note of [
    "The intent is created and stored.",
    "Declined cards are handled. Next: retries.",
  ]) {
    await call(agent, "update_progress", { task_id: 5, note });
  }
  await call(agent, "update_progress", {
    task_id: 11,
    status: "blocked",
    note: "Should guests get a receipt by email too?",
  });
  const { task } = await call(agent, "claim_task", { agent: "storefront" });
  await call(agent, "update_progress", { task_id: (task as { id: string }).id, status: "review" });
  return workflow_id;
}

function addCrowdedPlan(agent: Agent) {
  const long = "Migrate the billing reconciliation job to the new ledger without any downtime";
  const tasks = Array.from({ length: 400 }, (_, index) => ({
    name: index % 3 ? `Step ${index}` : `${long} ${"x".repeat(index % 50)}`,
    group:
      index < 40 || index % 2 ? `Area ${index % 40}${index % 40 ? "" : ` ${long}`}` : undefined,
    type: index % 4 ? "backend" : "infrastructure-and-operations",
    priority: ["low", "medium", "high", "critical"][index % 4],
    status: ["pending", "pending", "completed", "in_progress", "blocked", "cancelled", "pending"][
      index % 7
    ],
    estimated_minutes: 15 * (index % 11),
    dependencies: index > 90 ? [index - 5, index - 4, index - 3] : [],
  }));
  return agent.call("workflow_create", {
    feature_name: `Crowded: ${long}`,
    description: long,
    tasks,
  });
}

async function addLostStore(home: ScratchHome) {
  const folder = home.subfolder("old-project");
  const agent = await Agent.start(home, {
    command: binary("workflow-manager"),
    args: ["-data-dir", folder],
  });
  await agent.call("workflow_list");
  await agent.close();
  rmSync(folder, { recursive: true });
}

async function tour(look: Look, fileFor: (view: string) => string | null) {
  const home = new ScratchHome();
  home.writeClaudeConfig('{\n  "mcpServers": {},\n}');
  const app = await AppWindow.open(home, {
    GTK_THEME: `Adwaita:${look.theme}`,
    ...(look.language === "zh" && home.chineseLocale()),
  });
  const agent = await Agent.start(home);
  const shoot = async (view: string, ready: string) => {
    await app.waitFor(ready);
    await app.browser.pause(500);
    const file = fileFor(view);
    if (file) await app.screenshot(file);
  };
  try {
    await app.browser.setWindowSize(...look.size);
    await shoot("unreadable", '[data-step="failed"]');
    home.writeClaudeConfig("{}");
    await shoot("first-run", '[data-step="offered"]');
    await app.click(".primary");
    await shoot("installed", '[data-step="working"]');
    await app.click(".connect .quiet");
    await app.waitFor(".card");
    const workflow_id = await workOnSample(agent);
    await addOtherPlans(agent, home);
    await shoot("board", '[data-connected="true"]');
    await app.click('[data-card="task-5"]');
    await shoot("panel", ".markdown");
    await app.click('[data-card="task-4"]');
    await shoot("output", ".task-paths");
    const stopping = await Agent.start(home);
    await stopping.call("workflow_claim_task", { workflow_id });
    await stopping.close();
    await app.click(".card:has([data-lapsed])");
    await shoot("stopped", ".task-facts [data-lapsed]");
    await app.click('[data-status="blocked"]');
    await shoot("question", ".reply .markdown");
    await app.click('[data-status="review"]');
    await shoot("review", ".reply .accent");
    await addCrowdedPlan(agent);
    await app.click('[title^="Crowded"]');
    await shoot("crowded", '[data-lane="group-40"]');
    await agent.call("workflow_create", { feature_name: "Empty" });
    await app.click('[title="Empty"]');
    await shoot("empty", ".placeholder h2");
    await app.click(".workflow-header button");
    await shoot("archived", ".workflow-banner");
    await addLostStore(home);
    await app.click(".sidebar-warning + span");
    await shoot("lost-store", '[role="alert"]');
  } finally {
    await agent.close();
    await app.close();
    home.remove();
  }
}

const folder = process.argv[2];
await tour(README_LOOK, (view) => (view === "panel" ? "docs/images/board.png" : null));
if (folder) {
  mkdirSync(folder, { recursive: true });
  for (const look of [README_LOOK, ...OTHER_LOOKS]) {
    await tour(look, (view) =>
      join(folder, `${look.theme}-${look.language}-${look.size[0]}-${view}.png`),
    );
  }
}
