// One run of scripted agents, in a repository of its own.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ScratchHome } from "../folders";
import { copiedTask, type Plan } from "../plan";
import { makeProject, nameAuthor } from "../width/project";
import { Session } from "../width/session";
import { taskId } from "../width/tasks";
import type { Job } from "./workload";

const AGENT = fileURLToPath(new URL("agent.mjs", import.meta.url));
const MADE_UP_FILES = 1000;
const FILES_IN_A_TASK = 3;

/** One prompt to an agent. The times are in milliseconds. */
export interface Turn {
  task: string;
  prompt: string;
  start: number;
  end: number;
}

export class Trial {
  readonly home = new ScratchHome();
  /** The runner's, so that the person's commands can go beside it. */
  readonly runner: Session;
  readonly person: Session;
  private readonly assignmentsFile = join(this.home.path, "assignments.json");
  private readonly logFile = join(this.home.path, "turns.jsonl");
  private start = "";
  private edited = 0;

  constructor(program: string) {
    this.runner = new Session(program, this.home);
    this.person = new Session(program, this.home);
    if (existsSync(join(this.home.project, ".git"))) nameAuthor(this.home, "Ana");
    else {
      makeProject(this.home, MADE_UP_FILES);
      this.home.git("config", "--global", "--remove-section", "trace2");
      this.home.findSources();
    }
  }

  /** Saves a task for each job, with `fields` added, and the project's check. */
  async prepare(plan: Plan, jobs: Job[], fields: (job: Job) => object = () => ({})) {
    const { sources } = this.home;
    this.edited = jobs.length * FILES_IN_A_TASK;
    const stride = Math.floor(sources.length / this.edited);
    if (stride === 0) throw new Error(`The repository needs ${this.edited} source files.`);
    const filesOf = (at: number) =>
      sources.filter((_, file) => file % (stride * jobs.length) === at).slice(0, FILES_IN_A_TASK);
    const assignments = jobs.map(({ seconds, dependencies }, at) => {
      const line = `\nedit_${at + 1} = ${at + 1};\n`;
      const needs = dependencies.map(taskId);
      return [taskId(at + 1), { seconds, files: filesOf(at), line, needs }];
    });
    writeFileSync(this.assignmentsFile, JSON.stringify(Object.fromEntries(assignments)));

    const tasks = jobs.map((job, at) => {
      const { title: name, description } = copiedTask(plan, at);
      const { dependencies } = job;
      return { name, description, dependencies, files: filesOf(at), ...fields(job) };
    });
    await this.person.call("create", { feature_name: plan.title, tasks });
    await this.person.close();
    this.start = this.home.git("rev-parse", "HEAD").trim();
    // It looks for conflict markers and stray white space in all that has changed.
    await this.person.run(["verify", "--add", "tidy", `git diff --check ${this.start}`]);
  }

  /** Returns the time of the whole command, once all the work is seen to be on its branch. */
  async run(agents: number) {
    const words = [process.execPath, AGENT, this.assignmentsFile, this.logFile];
    const command = words.map((word) => `"${word}"`).join(" ");
    const options = ["--agents", String(agents), "--command", command, "--yes", "--json"];
    const { text, ms } = await this.runner.run(["run", ...options]);
    const { branch } = JSON.parse(text.trim().split("\n").at(-1) ?? "") as { branch: string };
    const changed = this.home.git("diff", "--name-only", "-z", this.start, branch);
    const count = changed.split("\0").length - 1;
    if (count !== this.edited) throw new Error(`${count} of ${this.edited} files landed.`);
    return ms;
  }

  /** In the order that they ended. */
  turns() {
    const lines = readFileSync(this.logFile, "utf8").trim().split("\n");
    return lines.map((line) => JSON.parse(line) as Turn);
  }
}
