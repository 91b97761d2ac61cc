// What the tests need to know of a real agent program.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ScratchHome } from "../scratch";
import type { Reply } from "./script";

export const MCP_SERVER = "workflow-manager";
/** What each reply claims to have taken. */
export const TOKENS = { input: 1000, output: 100 };

export interface Message {
  isModel: boolean;
  content: unknown;
}

export interface Response {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export interface Program {
  /** Both its command and the runner's name for it. */
  name: string;
  /** The project's file of instructions that it reads. */
  instructions: string;
  file(): string;
  /** Signs it in with a dummy key, to the model at `url`. Returns the variables that it needs. */
  configure(home: ScratchHome, url: string): Record<string, string>;
  /** The path at which it asks its model. */
  endpoint: RegExp;
  messages(request: string): Message[];
  respond(reply: Reply): Response;
}

export function installed(path: string): string {
  const folder = process.env.WORKFLOW_AGENT_PROGRAMS ?? "target/agent-programs";
  const file = resolve(folder, "node_modules", path);
  if (!existsSync(file)) throw new Error(`There is no ${file}. \`npm test\` installs it.`);
  return file;
}

export const streamed = (events: string[]): Response => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: events.map((event) => `${event}\n\n`).join(""),
});

export const tooManyRequests = (body: object, headers = {}): Response => ({
  status: 429,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(body),
});
