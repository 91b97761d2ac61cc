// A model on loopback that follows a script, and keeps what it was told.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Program } from "./program";
import { END_TURN, type Script } from "./script";

const BRIEFING = /"task":\{"id":"task-\d+","name":"([^"]+)"/g;

export interface Request {
  /** The names of those briefed in this conversation. It is at work on the last. */
  tasks: string[];
  /** Since the model last spoke: a prompt, or a tool's result. */
  news: string;
  /** With the system prompt and the tools. */
  whole: string;
}

export class ScriptedModel {
  readonly requests: Request[] = [];
  /** The news of requests for which the script had no step. Each would have cost tokens. */
  readonly unscripted: string[] = [];
  private readonly server = createServer((request, response) => this.serve(request, response));

  constructor(
    private readonly program: Program,
    private readonly script: Script,
  ) {}

  /** Returns its address. */
  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** One for each of the task's steps so far. */
  requestsFor(task: string) {
    return this.requests.filter(({ tasks }) => tasks.at(-1) === task);
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const whole = await text(request).catch(() => "");
    if (!whole || !this.program.endpoint.test(request.url ?? "")) {
      return response.writeHead(404).end();
    }
    const { status, headers, body } = this.program.respond(await this.replyTo(whole));
    return response.writeHead(status, headers).end(body);
  }

  private replyTo(whole: string) {
    const messages = this.program.messages(whole);
    const news = wordsOf(messages.slice(messages.findLastIndex(({ isModel }) => isModel) + 1));
    const tasks = [...wordsOf(messages).matchAll(BRIEFING)].map(([, name = ""]) => name);
    const task = tasks.at(-1) ?? "";
    const step = this.script[task]?.[this.requestsFor(task).length];
    this.requests.push({ tasks, news, whole });
    if (!step) this.unscripted.push(`${task}: ${news}`);
    return typeof step === "function" ? step() : (step ?? END_TURN);
  }
}

/** Every string in it, however the API nests them. */
function wordsOf(value: unknown): string {
  if (typeof value === "string") return value;
  return value instanceof Object ? Object.values(value).map(wordsOf).join("\n") : "";
}
