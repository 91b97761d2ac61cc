// The sidecar and the commands of one home folder, started as they are needed.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "../client";
import type { ScratchHome } from "../folders";

export const isLinux = process.platform === "linux";
// A command has ended before /proc can be asked for its peak memory. So that takes GNU time, on
// Linux, whose figure is that of the largest process, which may be a git that the command ran.
const hasGnuTime = isLinux && spawnSync("time", ["--format=%M", "true"]).status === 0;
const LOGGING = { LOG_LEVEL: "info" };

const commands = new Set<ChildProcess>();
process.on("exit", () => commands.forEach(killWithChildren));

function killWithChildren(child: ChildProcess) {
  if (isLinux && child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
  else child.kill("SIGKILL");
}

/** The fields of replies that the rows go on from. */
export interface Reply {
  workflow_id: string;
  task_id: string;
  task_ids: string[];
  agent: string;
  task: { id: string };
  conflicts: { id: string }[];
}

export class Session {
  readonly sidecarLog: string;
  readonly commandLog: string;
  private client?: Promise<Client>;
  private command?: ChildProcess;

  /** `capBytes` limits each process's address space. It needs prlimit, and so Linux. */
  constructor(
    private readonly program: string,
    readonly home: ScratchHome,
    private readonly capBytes?: number,
  ) {
    this.sidecarLog = join(home.path, "sidecar.log");
    this.commandLog = join(home.path, "command.log");
  }

  /** Of the latest command. */
  get commandPid() {
    return this.command?.pid;
  }

  sidecar() {
    const [program, ...args] = this.capped([]);
    const { project: cwd, env } = this.home;
    const launch = { program, args, cwd, env: { ...env, ...LOGGING }, logFile: this.sidecarLog };
    this.client ??= Client.start(launch);
    return this.client;
  }

  /** Tools go without their prefix. */
  async call(tool: string, args: object) {
    const { text } = await (await this.sidecar()).call(`workflow_${tool}`, args);
    return JSON.parse(text) as Reply;
  }

  /** A command that fails throws, as a refused tool call does. */
  async run(args: string[], input = "") {
    const peakFile = join(this.home.path, "peak.log");
    const [program, ...rest] = hasGnuTime
      ? ["time", "--quiet", "--format=%M", `--output=${peakFile}`, ...this.capped(args)]
      : this.capped(args);
    const log = openSync(this.commandLog, "w");
    const child = spawn(program, rest, {
      cwd: this.home.project,
      env: { ...this.home.env, ...LOGGING },
      stdio: ["pipe", "pipe", log],
      detached: isLinux,
    });
    // Only now, because the time to fork depends on the size of this process.
    const start = performance.now();
    closeSync(log);
    commands.add(child);
    this.command = child;
    const chunks: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.stdin?.on("error", (error) => appendFileSync(this.commandLog, error.message));
    child.stdin?.end(input || undefined);
    const [code, signal] = await once(child, "close");
    const ms = performance.now() - start;
    commands.delete(child);
    const text = Buffer.concat(chunks).toString();
    if (code !== 0) {
      const said = text.slice(0, 500) + readFileSync(this.commandLog, "utf8").slice(-500);
      throw new Error(`${args[0]} ended with ${signal ?? code}: ${said}`);
    }
    const megabytes = hasGnuTime ? (Number(readFileSync(peakFile, "utf8")) * 1024) / 1e6 : null;
    return { text, ms, megabytes };
  }

  async json(...args: string[]) {
    return JSON.parse((await this.run([...args, "--json"])).text) as Reply;
  }

  /** Lets the sidecar finish its background work. */
  async close() {
    await (await this.client)?.closeInput();
    this.client = undefined;
  }

  async kill() {
    const { command } = this;
    if (command && commands.has(command)) {
      killWithChildren(command);
      await once(command, "close");
    }
    await (await this.client?.catch(() => undefined))?.kill();
    this.client = undefined;
  }

  private capped(args: string[]): [string, ...string[]] {
    if (!this.capBytes) return [this.program, ...args];
    return ["prlimit", `--as=${this.capBytes}`, "--core=0", this.program, ...args];
  }
}
