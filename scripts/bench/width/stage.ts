// The settings in which rows are timed. Each is seeded once, and put back before every row.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Stop } from "../../shell.mjs";
import { ScratchHome } from "../folders";
import { copiedTask, type Plan } from "../plan";
import { dataFolder } from "../servers/sidecar";
import { lockHolds } from "./logs";
import { makeProject, makeRepository, remoteOf, sourceFile, tableDdl } from "./project";
import { Session } from "./session";
import type { Setting } from "./settings";
import { mirror } from "./snapshot";
import { openTasks, planInProgress, taskId, WORKFLOW } from "./tasks";
import type { QueriedWindow } from "./window";

/** Each task is claimed, noted and completed. With the summaries, that is 30,000 entries. */
const YEAR = { workflows: 300, projects: 20, tasksInEach: 30 };

/** In `shared`, the plan is on the remote, has a conflict, and has a teammate's change to fetch. */
export type State = "private" | "shared";

export class Stage {
  readonly home = new ScratchHome();
  workflowId = "";
  private readonly states = new Map<State, Promise<void>>();
  private opened?: Promise<QueriedWindow>;

  constructor(
    readonly program: string,
    readonly plan: Plan,
    readonly setting: Setting,
    private readonly app = "",
  ) {}

  /** One near the end, which has both dependencies and dependents. */
  get openTask() {
    return taskId(this.setting.tasks - 11);
  }

  /** The last task of the last whole copy that is part of the long chain. */
  get endOfChain() {
    const length = this.plan.tasks.length;
    return taskId(this.setting.tasks - ((this.setting.tasks - length) % (2 * length)));
  }

  /** Returns the path of a file that holds the plan under this name. */
  planFile(name: string) {
    const file = join(this.home.project, `${name}.json`);
    const { tasks, files } = this.setting;
    if (!existsSync(file)) writeFileSync(file, planInProgress(name, this.plan, tasks, files));
    return file;
  }

  /** Whether a window is open that the next row can use. One that it cannot is closed. */
  async keepsWindow() {
    if ((await this.opened)?.hasGrown) await this.closeWindow();
    return this.opened !== undefined;
  }

  window() {
    // Loaded late, since WebDriver makes this process larger, and so slower to spawn others.
    this.opened ??= import("./window").then(({ QueriedWindow }) =>
      QueriedWindow.open(this, this.app),
    );
    return this.opened;
  }

  async closeWindow() {
    const window = await this.opened?.catch(() => undefined);
    this.opened = undefined;
    await window?.close();
  }

  /** Seeds the state if it is new. No process may have the store open. */
  async reset(state: State = "private") {
    if (!this.states.has(state)) this.states.set(state, this.make(state));
    await this.states.get(state);
    for (const [live, saved] of this.folders(state)) mirror(saved, live);
  }

  private async make(state: State) {
    const session = new Session(this.program, this.home);
    try {
      await (state === "private" ? this.seed(session) : this.share(session));
    } finally {
      await session.close();
    }
    for (const [live, saved] of this.folders(state)) mirror(live, saved);
  }

  private folders(state: State) {
    const { home } = this;
    return [dataFolder(home), remoteOf(home), join(home.project, ".git")].map(
      (live, index) => [live, join(home.path, "saved", state, String(index))] as const,
    );
  }

  private async seed(session: Session) {
    const { files, summaries, hasYear } = this.setting;
    makeProject(this.home, files);
    if (hasYear) await this.workForAYear(session);
    const { workflow_id } = await session.call("create", {
      feature_name: WORKFLOW,
      from_file: this.planFile(WORKFLOW),
    });
    this.workflowId = workflow_id;
    if (lockHolds(readFileSync(session.sidecarLog, "utf8")).length === 0)
      throw new Stop(`${this.program} does not log how long it holds the write lock.`);
    for (let number = 0; number < summaries; number++) {
      const { description } = copiedTask(this.plan, number);
      const file_path = sourceFile(number).path;
      await session.call("add_file_summary", { workflow_id, file_path, description });
    }
    const ddl = tableDdl("products") + tableDdl("movements");
    await session.call("add_db_schema", { workflow_id, ddl });
    for (const scope of ["backend", "*.ts", "packages/**/module1/*"]) {
      const standard = { name: `Rules for ${scope}`, content: "Return errors as values." };
      await session.call("add_code_standard", { workflow_id, ...standard, applies_to: [scope] });
    }
    // This builds the index.
    await session.call("search", { query: "ledger" });
  }

  private async workForAYear(session: Session) {
    const tasks = openTasks(this.plan, YEAR.tasksInEach, 1).map((task) => ({ ...task, files: [] }));
    // The last is the plan that is timed.
    for (let number = 1; number < YEAR.workflows; number++) {
      const other = number % YEAR.projects;
      const project = other ? join(this.home.path, "code", `other${other}`) : this.home.project;
      mkdirSync(project, { recursive: true });
      const feature_name = `Feature ${number}`;
      const { workflow_id } = await session.call("create", { feature_name, project, tasks });
      let agent: string | undefined;
      for (const index of tasks.keys()) {
        const claim = await session.call("claim_task", { workflow_id, agent });
        agent = claim.agent;
        const held = { workflow_id, agent, task_id: claim.task.id };
        await session.call("update_progress", { ...held, note: "The tests are written." });
        await session.call("complete_task", { ...held, notes: copiedTask(this.plan, index).note });
      }
    }
  }

  private async share(session: Session) {
    await this.reset("private");
    const teammate = new Session(this.program, new ScratchHome());
    makeRepository(teammate.home, "Bo", remoteOf(this.home));
    const { task_id: task } = await session.json("add", WORKFLOW, "Label the bins");
    await session.run(["share", WORKFLOW, "--yes"]);
    await teammate.run(["sync"]);
    for (const person of [teammate, session]) {
      await person.run(["done", WORKFLOW, task, "--notes", `Done in ${person.home.path}.`]);
      await person.run(["sync"]);
    }
    await teammate.run(["add", WORKFLOW, "Count the stock again"]);
    await teammate.run(["sync"]);
    teammate.home.remove();
  }
}
