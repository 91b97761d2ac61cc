// The tour's stops on sharing: from the dialog, through conflicts and a failure, to finding more.
import type { ScratchHome } from "./scratch";
import { Team } from "./team";
import type { AppWindow } from "./window";

type Stop = (name: string, ready: string) => Promise<void>;

const workflow_id = "Gift cards";
const RETRY = "Charge the card first, then the gift card. If the provider times out, retry";
const TASKS = [
  { name: "Create the gift card table", type: "database" },
  { name: "Redeem a gift card", type: "backend", description: `${RETRY} once.` },
  { name: "Show the balance", type: "frontend", estimated_minutes: 45 },
  { name: "Email the buyer", type: "backend", estimated_minutes: 30 },
  { name: "Print a voucher", type: "frontend" },
  { name: "Expire old cards", type: "backend" },
  { name: "Audit redemptions", type: "test" },
];

export async function sharingTour(app: AppWindow, home: ScratchHome, stop: Stop) {
  const team = new Team(home);
  try {
    await share(app, team, stop);
    await collide(app, team, stop);
    await repairAndFind(app, team, stop);
  } finally {
    team.remove();
  }
}

async function closeDialog(app: AppWindow) {
  await app.press("Escape");
  await app.closed();
}

async function share(app: AppWindow, { ana, bo }: Team, stop: Stop) {
  await ana.withAgent(async (call) => {
    await call("create", { feature_name: workflow_id, tasks: TASKS });
    const file_path = ana.home.write("storefront/src/cards.ts", "export class GiftCard {}\n");
    await call("add_file_summary", { workflow_id, file_path, description: "A card's balance" });
    const schema = { columns: [{ name: "code", type: "text" }] };
    await call("add_db_schema", { workflow_id, table_name: "gift_cards", schema });
    await call("add_code_standard", { workflow_id, name: "Money", content: "Count in cents." });
    const notes = "Added gift_cards, with a unique code.";
    await call("complete_task", { workflow_id, task_id: 1, notes, created_files: [file_path] });
  });
  ana.run("config", "sync_seconds", "1");
  await app.click(`.sidebar [data-tip="${workflow_id}"]`);
  await app.waitFor(`h1[data-tip="${workflow_id}"]`);
  await app.click(".workflow-header .lucide-users");
  await stop("share", ".share-visible");
  await app.click(".modal footer .accent");
  await app.waitFor('.sync-chip[data-sync="synced"]');
  await app.dismissToast();

  bo.run("sync");
  bo.run("add", workflow_id, "Refund to a gift card");
  bo.run("assign", workflow_id, "3", "me");
  bo.run("assign", workflow_id, "4", "Ana");
  await bo.withAgent((call) => call("claim_task", { workflow_id, task_id: 3, agent: "ui" }));
  bo.run("sync");
  await stop("shared-board", '[data-card="task-3"] .holder');
}

async function collide(app: AppWindow, { ana, bo }: Team, stop: Stop) {
  await ana.offline(async () => {
    await ana.withAgent(async (call) => {
      const description = `${RETRY} three times, a second apart.`;
      await call("edit_task", { workflow_id, task_id: 2, description, estimated_minutes: 90 });
      await call("edit_task", { workflow_id, task_id: 5, description: "As a PDF, on A5." });
      await call("edit_task", { workflow_id, task_id: 6, dependencies: [7] });
    });
    await app.click('.sync-chip[data-sync="failed"]');
    await stop("sync-failed", ".trouble");
    await closeDialog(app);
    await bo.withAgent(async (call) => {
      const description = `${RETRY} twice, and tell the buyer.`;
      await call("edit_task", { workflow_id, task_id: 2, description, estimated_minutes: 120 });
      await call("edit_task", { workflow_id, task_id: 7, dependencies: [6] });
      await call("delete_task", { workflow_id, task_id: 5 });
    });
    bo.run("sync");
  });
  await app.click('.sync-chip[data-sync="synced"]');
  await stop("sync-status", ".sync-facts .text-button:not(.change-remote)");
  await app.click(".sync-facts .text-button:not(.change-remote)");
  await app.waitFor(".needs");
  await app.browser.waitUntil(() =>
    app.browser.execute(() => {
      // They are the newest, and rows are drawn only once they come into view.
      const card = document.querySelector("[data-conflict]");
      if (card) card.scrollIntoView();
      else document.querySelector(".needs")?.scrollBy(0, 400);
      return card !== null;
    }),
  );
  await stop("conflicts", '[data-kind="field"] .conflict-side');
  await app.click('[data-kind="field"] h2 button');
  await stop("conflict-panel", ".task-conflict");
  await app.click(".conflict-line");
  await app.click('.task-conflict [data-settle="take"]');
  await app.dismissToast();
  await app.click(".task-panel > header > :last-child");
  await app.click('[data-tab="graph"]');
  await stop("conflict-graph", ".node .card-conflict");
}

async function repairAndFind(app: AppWindow, team: Team, stop: Stop) {
  const [ref = ""] = team.refs();
  team.onRemote("update-ref", ref, `${ref}~1`);
  await app.click('.sync-chip[data-sync="failed"]');
  await stop("sync-repair", '[data-trouble="rewound"]');
  await app.click(".modal footer .accent");
  await app.waitFor('.sync-state[data-sync="synced"]');
  await app.click(".modal footer .quiet");
  await app.waitFor(".workflow-header .lucide-users");
  await app.dismissToast();
  await app.click('[data-tab="activity"]');
  await stop("shared-activity", '[data-kind="stopped_sharing"]');

  team.bo.run("create", "Loyalty points");
  team.bo.run("share", "Loyalty points", "--yes");
  await app.click(".sidebar-caption .lucide-user-search");
  await stop("find", ".find-shared");
  await app.click(".modal footer .accent");
  await stop("found", '[data-found="joined"]');
  await closeDialog(app);
}
