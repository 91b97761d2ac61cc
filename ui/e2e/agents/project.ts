// A project in a scratch home, with a plan, and a real agent program that talks to a script.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { running } from "../processes";
import { Checkout, type Files } from "../repository";
import { binary, ScratchHome } from "../scratch";
import { ScriptedModel } from "./model";
import type { Program } from "./program";
import type { Script } from "./script";
import type { RunRecord, Summary } from "./shapes";

const WORKFLOW = "Greetings";
const POLL_MS = 200;
/** Short of the test's own timeout, which would not say where the run had got to. */
const PATIENCE_MS = 90_000;

interface Ending {
  code: number | string;
  stdout: string;
  stderr: string;
}

export class Project {
  readonly home = new ScratchHome();
  readonly checkout: Checkout;
  model?: ScriptedModel;
  workflowId = "";
  private env: Record<string, string> = {};
  /** Of the latest runner, once it has ended. */
  private ending?: Ending;

  constructor(
    private readonly program: Program,
    files: Files,
  ) {
    this.home.write(".gitconfig", "[user]\nname = Ana\nemail = ana@example.com\n");
    this.checkout = Checkout.create(this.home, "app", files);
  }

  /** Saves the plan, and starts the model. */
  async prepare(tasks: object[], script: Script) {
    const planner = await this.checkout.agent();
    const created = await planner.call("workflow_create", { feature_name: WORKFLOW, tasks });
    this.workflowId = String(created.workflow_id);
    await planner.close();

    const { home, program } = this;
    this.model = new ScriptedModel(program, script);
    const url = await this.model.listen();
    symlinkSync(program.file(), join(home.subfolder("bin"), program.name));
    this.env = {
      ...home.env,
      PATH: [home.subfolder("bin"), process.env.PATH].join(delimiter),
      TMPDIR: home.subfolder("tmp"),
      GIT_CONFIG_NOSYSTEM: "1",
      // The model refuses to be a proxy, so a call to the program's maker goes nowhere.
      HTTPS_PROXY: url,
      NO_PROXY: "127.0.0.1",
      ...program.configure(home, url),
    };
    return this.model;
  }

  /** Runs one of the person's commands, and returns what it printed. */
  async command(...args: string[]) {
    const { code, stdout, stderr } = await this.execute(args);
    if (code !== 0) throw new Error(`${args.join(" ")} ended with ${code}: ${stdout}${stderr}`);
    return stdout;
  }

  /** Resolves when the runner has ended. */
  async run(...args: string[]) {
    this.ending = undefined;
    const chosen = ["--agent", this.program.name, "--yes", "--json"];
    this.ending = await this.execute(["run", WORKFLOW, ...chosen, ...args]);
    const { code, stdout, stderr } = this.ending;
    const summary = JSON.parse(stdout.trim().split("\n").at(-1) || "null") as Summary | null;
    return { code, summary, stderr };
  }

  async status() {
    return JSON.parse(await this.command("run", WORKFLOW, "--status", "--json")) as RunRecord;
  }

  /** What `find` first gives of the run. It fails with the reason if that can no longer come. */
  async until<Found>(find: (run: RunRecord) => Found) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const { ending } = this;
      const { code, stdout } = await this.execute(["run", WORKFLOW, "--status", "--json"]);
      // There is no run to show until the runner has begun.
      const run = code === 0 ? (JSON.parse(stdout) as RunRecord | null) : null;
      const found = run?.tasks && find(run);
      if (found) return found;
      const hasFailed = run?.tasks?.some(({ stage }) => stage === "failed");
      if (ending || hasFailed || Date.now() > deadline) {
        const facts = { ending, run, unscripted: this.model?.unscripted };
        throw new Error(`Never came: ${find}\n${JSON.stringify(facts, null, 1)}`);
      }
      await sleep(POLL_MS);
    }
  }

  /** Those that were given this home, even if their parents are gone. */
  processes() {
    return readdirSync("/proc").flatMap((name) => {
      try {
        const variables = readFileSync(`/proc/${name}/environ`, "utf8").split("\0");
        const pid = Number(name);
        if (!variables.includes(`HOME=${this.home.folder}`) || !running(pid)) return [];
        return { pid, command: readFileSync(`/proc/${pid}/cmdline`, "utf8") };
      } catch {
        return [];
      }
    });
  }

  remove() {
    for (const { pid } of this.processes()) if (running(pid)) process.kill(pid, "SIGKILL");
    this.model?.close();
    this.home.remove();
  }

  private execute(args: string[]) {
    const options = { cwd: this.checkout.folder, env: this.env };
    return new Promise<Ending>((resolve) => {
      execFile(binary("workflow-manager"), args, options, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? String(error.signal)) : 0, stdout, stderr }),
      ).stdin?.end();
    });
  }
}
