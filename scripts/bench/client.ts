// A minimal MCP client over stdio. Every server is timed through it, so it does as little as it
// can between writing a request and seeing the end of the reply's line.
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";

const TIMEOUT_MS = 180_000;
const NEWLINE = 0x0a;

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Standard error goes to a file, so that reading it never delays a reply. */
  logFile: string;
}

export interface Call {
  args: object;
  text: string;
  ms: number;
  arrivedAt: number;
}

interface Message {
  id?: number | string;
  method?: string;
  result?: unknown;
  error?: unknown;
}

interface Reply<Result> {
  result: Result;
  sentAt: number;
  arrivedAt: number;
}

interface Waiter {
  resolve(message: Message, arrivedAt: number): void;
  reject(reason: string): void;
}

const running = new Set<ChildProcess>();

export function killRunningServers() {
  for (const child of running) child.kill("SIGKILL");
}

export class Client {
  /** Told of each tool call that succeeds. */
  onCall: (call: Call) => void = () => {};
  readonly spawnedAt: number;
  initializedAt = Number.NaN;
  instructions = "";
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private partialLine: Buffer[] = [];
  private lastId = 0;
  private waiter?: Waiter;

  static async start(launch: Launch): Promise<Client> {
    const client = new Client(launch);
    const { arrivedAt, result } = await client.request<{ instructions?: string }>("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    });
    client.initializedAt = arrivedAt;
    client.instructions = result.instructions ?? "";
    client.send({ method: "notifications/initialized" });
    return client;
  }

  private constructor(private readonly launch: Launch) {
    const { program, args, cwd, env, logFile } = launch;
    const log = openSync(logFile, "w");
    const options = { cwd, env, stdio: ["pipe" as const, "pipe" as const, log] };
    this.spawnedAt = performance.now();
    this.child = spawn(program, args, options);
    closeSync(log);
    running.add(this.child);
    this.child.stdout?.on("data", (chunk: Buffer) => this.read(chunk));
    this.child.stdin?.on("error", (error) => this.waiter?.reject(error.message));
    this.child.on("error", (error) => this.waiter?.reject(error.message));
    this.ended = new Promise((resolve) => {
      this.child.on("close", (code, signal) => {
        running.delete(this.child);
        this.waiter?.reject(`the server ended (${signal ?? code})`);
        resolve();
      });
    });
  }

  get pid() {
    return this.child.pid;
  }

  async listTools(cursor?: string): Promise<unknown[]> {
    type Page = { tools: unknown[]; nextCursor?: string };
    const { tools, nextCursor } = (await this.request<Page>("tools/list", { cursor })).result;
    return nextCursor ? [...tools, ...(await this.listTools(nextCursor))] : tools;
  }

  /** A refusal throws, because it would be quicker and shorter than the work it stands for. */
  async call(name: string, args: object): Promise<Call> {
    type Result = { content: { text?: string }[]; isError?: boolean };
    const request = { name, arguments: args };
    const { result, sentAt, arrivedAt } = await this.request<Result>("tools/call", request);
    const text = result.content.map((block) => block.text ?? "").join("\n");
    if (result.isError) throw new Error(`${name} failed: ${text.slice(0, 500)}`);
    const call = { args, text, ms: arrivedAt - sentAt, arrivedAt };
    this.onCall(call);
    return call;
  }

  /** Lets the server finish its background work and exit. */
  async closeInput() {
    const timer = setTimeout(() => this.child.kill("SIGKILL"), TIMEOUT_MS);
    this.child.stdin?.end();
    await this.ended;
    clearTimeout(timer);
    if (this.child.exitCode !== 0) throw this.failure("it did not exit cleanly");
  }

  async kill() {
    this.child.kill("SIGKILL");
    await this.ended;
  }

  request<Result>(method: string, params: object): Promise<Reply<Result>> {
    const line = encode({ id: ++this.lastId, method, params });
    return new Promise((resolve, reject) => {
      const stopWaiting = () => {
        clearTimeout(timer);
        this.waiter = undefined;
      };
      const fail = (reason: string) => {
        stopWaiting();
        reject(this.failure(`${line.toString("utf8", 0, 200).trim()}: ${reason}`));
      };
      const timer = setTimeout(fail, TIMEOUT_MS, `no reply in ${TIMEOUT_MS / 1000} s`);
      this.waiter = {
        reject: fail,
        resolve: ({ result, error }, arrivedAt) => {
          if (error) return fail(JSON.stringify(error));
          stopWaiting();
          resolve({ result: result as Result, sentAt, arrivedAt });
        },
      };
      const sentAt = performance.now();
      this.child.stdin?.write(line);
    });
  }

  private send(message: object) {
    this.child.stdin?.write(encode(message));
  }

  private read(chunk: Buffer) {
    const arrivedAt = performance.now();
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      const line = Buffer.concat([...this.partialLine, chunk.subarray(from, end)]);
      this.partialLine = [];
      from = end + 1;
      this.receive(decode(line), arrivedAt);
    }
    if (from < chunk.length) this.partialLine.push(chunk.subarray(from));
  }

  private receive(message: Message, arrivedAt: number) {
    const { id, method } = message;
    if (id === undefined) return;
    if (method === "ping") this.send({ id, result: {} });
    else if (method) this.send({ id, error: { code: -32601, message: "Method not found" } });
    else if (id === this.lastId) this.waiter?.resolve(message, arrivedAt);
  }

  private failure(reason: string) {
    const { program, args, logFile } = this.launch;
    const log = readFileSync(logFile, "utf8").slice(-1000);
    return new Error(`${[program, ...args].join(" ")}: ${reason}\n${log}`.trim());
  }
}

function encode(message: object) {
  return Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

/** Some servers print notices among their replies. Those read as empty messages. */
function decode(line: Buffer): Message {
  try {
    return JSON.parse(line.toString()) ?? {};
  } catch {
    return {};
  }
}
