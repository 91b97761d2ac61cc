// A walk through every view: empty, with the sample, and crowded. Screenshots and the
// accessibility test both take it.
import type { Agent } from "./agent";
import { changesTour } from "./changesTour";
import { addCrowdedPlan, addDraftPlan, addLostStore, addOrdinaryPlans, MIGRATION } from "./plans";
import { runTour } from "./runTour";
import type { ScratchHome } from "./scratch";
import { sharingTour } from "./sharingTour";
import { BEADS, chooseFile, DELETED_ISSUE } from "./sources";
import type { AppWindow } from "./window";

interface Parts {
  app: AppWindow;
  agent: Agent;
  home: ScratchHome;
}

const SETTLED = '.graph[data-settled="true"] .node';
const CHARTED = '[data-chart="forecast"] .recharts-label';
const FOOTER = ".sidebar footer .sidebar-row";

/** `look` is called at each stop, once it is on screen. */
export async function tour({ app, agent, home }: Parts, look: (stop: string) => Promise<void>) {
  const stop = async (name: string, ready: string) => {
    await app.waitFor(ready);
    await look(name);
  };
  const tab = (name: string) => app.click(`[data-tab="${name}"]`);
  const needs = () => app.click(".sidebar-top > :last-child");
  const settings = () => app.click(`${FOOTER}:last-child`);
  const closeDialog = async () => {
    await app.press("Escape");
    await app.closed();
  };

  home.write(".claude.json", "{}");
  home.write(".cursor/mcp.json", "{}");
  home.write(".codex/config.toml", "");
  await stop("first-run", ".connect-found");
  await needs();
  await stop("empty-needs", ".placeholder h2");
  await settings();
  await stop("empty-settings", ".setting-number");
  await app.click(`${FOOTER}:first-child`);
  await app.click(".primary");
  await stop("installed", '[data-step="installed"]');
  home.ageInstalls();
  await app.click('[data-action="why"]');
  await stop("silence", ".silence");
  await closeDialog();

  await app.click(".connect .actions .button");
  await app.waitFor(".card");
  await addOrdinaryPlans(agent, home);
  await stop("board", '[data-tip="Order search"]');
  await app.click('[data-card="task-5"]');
  await stop("panel", ".notes .markdown");
  await app.click(".briefing button");
  await app.waitFor(".briefing pre");
  await app.browser.execute(() => document.querySelector(".briefing")?.scrollIntoView());
  await stop("briefing", ".briefing pre");
  await app.click(".briefing button");
  await app.press("Escape");
  await app.click('[data-card="task-11"]');
  await app.click(".task-choice");
  await stop("question", ".menu");
  await closeDialog();
  await app.press("Escape");
  await app.drag(
    await app.pointOf('[data-card="task-7"]'),
    await app.pointOf('[data-lane="group-2"] [data-column="ready"]'),
  );
  await stop("drag", ".drag-refusal");
  await app.press("Escape");
  await app.drop();
  await app.click('[data-card="task-8"] .card-mark');
  await app.press("ArrowLeft", "x", "Control+k");
  await stop("palette", ".picker-list .choice");
  await closeDialog();
  await app.press("p");
  await app.waitFor(".picker-list .choice");
  await app.press("Enter");
  await stop("selection", ".toast");
  await app.press("Control+z", "Escape", "?");
  await stop("keys", ".keys-help");
  await closeDialog();
  await app.dismissToast();

  await tab("graph");
  await stop("graph", SETTLED);
  await app.press("t");
  await app.pick("task-5");
  await stop("graph-selected", '.node[data-tone="dim"]');
  await app.press("w");
  await app.pick("task-12");
  await app.click(".task-panel > header > :last-child");
  await stop("graph-cycle", ".graph-cycle");
  await tab("context");
  await stop("context-file", ".document");
  await app.click('.entry[data-tip="orders"]');
  await stop("context-schema", ".grid table");
  await tab("activity");
  await stop("activity", ".activity-row");
  await tab("insights");
  await stop("insights", CHARTED);
  await app.browser.execute(() => document.querySelector(".stalls")?.scrollIntoView());
  await stop("insights-end", CHARTED);
  await needs();
  await stop("needs", ".need .markdown");

  await addDraftPlan(agent, home);
  await app.click('.sidebar [data-tip="Coupons"]');
  await app.waitFor('h1[data-tip="Coupons"]');
  await app.press("v");
  await app.click(".finding button");
  await stop("review", '.graph[data-settled="true"] .link-accept');
  await tab("insights");
  await stop("early-insights", CHARTED);
  await tab("context");
  await stop("context-stale", ".editor .banner");
  await app.click(".toolbar > :last-child");
  await app.click(".menu .choice:nth-child(3)");
  await app.waitFor(".form textarea:focus");
  await app.paste(MIGRATION);
  await stop("ddl", ".ddl-preview li");
  await closeDialog();
  await app.dismissToast();
  await app.press("Control+k");
  await app.waitFor(".picker-query input:focus");
  await app.press("coupon");
  await stop("search", '[data-hit="decision"] mark');
  await closeDialog();
  await app.click(".workflow-header > :last-child");
  await app.click(".menu .choice:has(.lucide-layout-template)");
  await stop("save-template", ".form input:focus");
  await app.press("Enter");
  await app.closed();
  await app.dismissToast();
  await app.press("Shift+N");
  await app.click(".use-template");
  await stop("templates", ".gallery input:focus");
  await closeDialog();
  await app.click(".sidebar-caption .button");
  await stop("import", ".import-formats");
  await chooseFile(app, home.write("deleted.jsonl", DELETED_ISSUE));
  await stop("import-refused", ".import-finding");
  await chooseFile(app, home.write("cart.jsonl", BEADS));
  await stop("import-preview", ".import-task");
  await app.click('[data-list="repairs"]');
  await stop("import-repairs", ".import-finding");
  await closeDialog();
  await runTour(app, home, stop);
  await changesTour(app, home, stop);

  await app.press("Shift+N");
  await stop("new-workflow", ".form input:focus");
  await app.press("Empty", "Enter");
  await app.waitFor('h1[data-tip="Empty"]');
  await stop("empty-board", ".placeholder h2");
  await app.dismissToast();
  await tab("graph");
  await stop("empty-graph", ".placeholder h2");
  await tab("run");
  await stop("empty-run", ".placeholder h2");
  await tab("context");
  await stop("empty-context", ".placeholder .actions");
  await tab("insights");
  await stop("empty-insights", ".placeholder h2");
  await tab("activity");
  await app.click(".activity-row .button");
  await stop("empty-activity-archived", ".workflow .banner");
  await app.dismissToast();

  const workflow_id = await addCrowdedPlan(agent);
  await app.click('.sidebar [data-tip^="Crowded"]');
  await app.click(".lane-head > .button");
  await stop("crowded-board", ".composer textarea");
  await app.press("Escape");
  await app.click('[data-card="task-1"]');
  await app.click(".task-name textarea");
  await app.press("!");
  await agent.call("workflow_edit_task", { workflow_id, task_id: 1, name: "Renamed by an agent" });
  await stop("crowded-panel", ".clash");
  await app.click(".clash .button");
  await app.press("Escape");
  await tab("graph");
  await stop("crowded-graph", SETTLED);
  await app.press("v");
  await app.waitFor(".finding");
  await stop("crowded-review", SETTLED);
  await tab("insights");
  await stop("crowded-insights", CHARTED);
  await tab("context");
  await app.waitFor(".entry");
  await app.press("/", "ledger_rec");
  await app.click('.context-entries:not(:has(.entry-folder)) .entry[data-tip^="ledger_rec"]');
  await app.press("/", "Escape");
  await stop("crowded-context", ".context:has(.grid table):has(.entry-folder)");
  await tab("activity");
  await stop("crowded-activity", ".activity-edit");
  await needs();
  await stop("crowded-needs", ".need .markdown");
  await addLostStore(home);
  await app.click(".sidebar-warning + span");
  await stop("lost-store", ".backups li");
  await settings();
  await stop("crowded-settings", ".backups li");

  home.run("install", "codex", "--tools", "lean");
  home.run("install", "gemini", "--scope", "project", "--project", home.subfolder("shop"));
  home.run("install", "cursor");
  home.write(".cursor/mcp.json", "{}");
  await app.click(`${FOOTER}:first-child`);
  await stop("clients", '.clients:has([data-scope="project"]):not(:has([data-health="checking"]))');
  await app.click('[data-client="claude-code"] .button');
  await app.click('[name="hook"]');
  await stop("client-change", ".file-change + .file-change");
  await closeDialog();
  await settings();
  await stop("repair-notice", ".repair-notice");
  await sharingTour(app, home, stop);
}
