// Plans that fill the window: a few ordinary ones, and one that is too much of everything.
import { rmSync } from "node:fs";
import { Agent } from "./agent";
import { binary, type ScratchHome } from "./scratch";

export async function addOrdinaryPlans(agent: Agent, home: ScratchHome) {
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

const LONG = "Migrate the billing reconciliation job to the new ledger without any downtime";
const STATUSES = [
  "pending",
  "pending",
  "completed",
  "in_progress",
  "pending",
  "cancelled",
  "pending",
];

export async function addCrowdedPlan(agent: Agent) {
  const tasks = Array.from({ length: 400 }, (_, index) => ({
    name: index % 3 ? `Step ${index}` : `${LONG} ${"x".repeat(index % 50)}`,
    description: index === 0 ? `${LONG}.\n\n\`\`\`\n${LONG} ${LONG}\n\`\`\`` : undefined,
    group: index < 360 ? `Area ${Math.floor(index / 9)}${index < 9 ? ` ${LONG}` : ""}` : undefined,
    type: index % 4 ? "backend" : "infrastructure-and-operations",
    priority: ["low", "medium", "high", "critical"][index % 4],
    status: STATUSES[index % STATUSES.length],
    estimated_minutes: 15 * (index % 11),
    dependencies: index > 5 && index % 2 ? [index - 4, Math.ceil(index / 3)] : [],
  }));
  const { workflow_id } = await agent.call("workflow_create", {
    feature_name: `Crowded: ${LONG}`,
    description: LONG,
    tasks,
  });
  const call = (tool: string, args: object) =>
    agent.call(`workflow_${tool}`, { workflow_id, ...args });
  for (let n = 0; n < 20; n++) {
    const file_path = `services/billing/src/reconciliation/${n % 2 ? "job" : "LedgerReconciliationBatchProcessor"}${n}.ts`;
    await call("add_file_summary", { file_path, description: LONG, methods: [LONG, "run()"] });
  }
  const columns = Array.from({ length: 12 }, (_, n) => ({
    name: `column_${n}`,
    type: "varchar(255)",
    nullable: n > 2,
    default: "",
    comment: LONG,
  }));
  await call("add_db_schema", { table_name: "ledger_reconciliation_entries", schema: { columns } });
  for (const task_id of [1, 2, 5, 7, 9, 11]) {
    const claim = await call("claim_task", {
      task_id,
      takeover: true,
      agent: `ledger-migration-agent-${task_id}`,
    });
    await call("update_progress", {
      task_id,
      agent: claim.agent,
      status: task_id % 2 ? "blocked" : "review",
      note: `${LONG}? ${LONG}?`,
    });
  }
  await call("edit_task", { task_id: 4, name: `${LONG}, again`, priority: "low" });
  await call("delete_task", { task_id: 22 });
  return workflow_id;
}

export async function addLostStore(home: ScratchHome) {
  const folder = home.subfolder("old-project");
  const agent = await Agent.start(home, {
    command: binary("workflow-manager"),
    args: ["-data-dir", folder],
  });
  await agent.call("workflow_create", { feature_name: "Lost" });
  await agent.close();
  rmSync(`${folder}/workflow.db`);
}

/** A plan with no dependencies yet, and a project whose files have moved on since they were read. */
export async function addDraftPlan(agent: Agent, home: ScratchHome) {
  const cart = "export class Cart {\n  items: Item[] = [];\n  add(item: Item): void {}\n}\n";
  const created_files = ["cart", "coupon", "price"].map((name) =>
    home.write(`shop-api/src/${name}.ts`, cart),
  );
  const files = ["src/coupon.ts"];
  await agent.call("workflow_create", {
    feature_name: "Coupons",
    project: home.subfolder("shop-api"),
    tasks: [
      { name: "Sketch the cart", type: "design" },
      { name: "Create the coupons table", type: "database" },
      { name: "Add the coupon endpoint", type: "backend", files },
      { name: "Apply a coupon at checkout", type: "backend", files, estimated_minutes: 600 },
      { name: "Build the coupon form", type: "frontend" },
      { name: "Test coupon redemption", type: "test" },
      "Fix stuff",
    ],
  });
  const notes = "We decided that a coupon applies before tax. The cart keeps one coupon at a time.";
  await agent.call("workflow_complete_task", {
    workflow_id: "Coupons",
    task_id: 1,
    notes,
    created_files,
  });
  home.write("shop-api/src/cart.ts", cart.replace("add(", "applyCoupon("));
  rmSync(`${home.folder}/shop-api/src/price.ts`);
}

export const MIGRATION = `SET NAMES utf8mb4;
CREATE TABLE coupons (
  id BIGINT PRIMARY KEY,
  code VARCHAR(32) NOT NULL UNIQUE COMMENT 'What the customer types'
);
ALTER TABLE orders ADD COLUMN coupon_id BIGINT;
INSERT INTO coupons VALUES (1, 'WELCOME');`;
