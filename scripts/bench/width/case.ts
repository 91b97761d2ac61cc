// What a row of the table is, and how each kind is timed.
import { readFileSync } from "node:fs";
import { resetPeakMemory, residentMegabytes } from "../machine";
import { follow, lockHolds } from "./logs";
import type { Session } from "./session";
import type { Stage, State } from "./stage";

export interface Scene {
  stage: Stage;
  session: Session;
  /** Counts from 0. A write puts it in its text, so that it is never taken for a retry. */
  round: number;
}

export interface Timing {
  text: string;
  ms: number;
  /** Where `ms` is the sum of several calls. */
  slowestCallMs?: number;
  megabytes: number | null;
  /** The longest hold of the write lock, or 0. */
  lockMs: number;
}

export interface Traits {
  /** What the reply must hold, where a call could succeed without doing the work. */
  expect?: RegExp;
  /** It cannot be repeated, so each round gets the store afresh and a new process. */
  once?: boolean;
  /** About how many rows it changes in a plan of that many tasks, if that can reach 100. */
  changes?: (tasks: number) => number;
  isImport?: boolean;
  state?: State;
}

export interface Case extends Traits {
  kind: "tool" | "command" | "request" | "window";
  name: string;
  variant: string;
  /** Comes first in an extreme, in processes of its own whose memory is not capped. */
  setUp?(scene: Scene): Promise<unknown>;
  /** Does what must come first, untimed, and returns the part to time. */
  prepare(scene: Scene): Promise<() => Promise<Timing>>;
}

/** A value, or the untimed steps that lead to it. */
export type Given<Value> = Value | ((scene: Scene) => Value | Promise<Value>);

export async function given<Value>(value: Given<Value>, scene: Scene): Promise<Value> {
  return value instanceof Function ? await value(scene) : value;
}

export function labelOf({ kind, name, variant }: Case) {
  return `${kind} ${name}${variant && `, ${variant}`}`;
}

export function isChosen(row: Case, parts: string[]) {
  return parts.some((part) => labelOf(row).includes(part));
}

type Arguments = Record<string, unknown>;
type Call = Pick<Timing, "text" | "ms" | "slowestCallMs">;

async function inSidecar(session: Session, work: () => Promise<Call>): Promise<Timing> {
  const { pid } = await session.sidecar();
  const logged = follow(session.sidecarLog);
  resetPeakMemory(pid);
  const call = await work();
  const lockMs = Math.max(0, ...lockHolds(logged()));
  return { ...call, megabytes: residentMegabytes(pid, "peak"), lockMs };
}

const TAKE_NO_WORKFLOW = ["create", "list", "list_minimal"];

/** A call on the stage's plan. `name` goes without its prefix. */
export function tool(
  name: string,
  variant: string,
  args: Given<Arguments>,
  { allPages, ...traits }: Traits & { allPages?: boolean } = {},
): Case {
  async function prepare(scene: Scene) {
    const { session, stage } = scene;
    const client = await session.sidecar();
    const workflow_id = TAKE_NO_WORKFLOW.includes(name) ? undefined : stage.workflowId;
    const sent = { workflow_id, ...(await given(args, scene)) };
    // The new process is as warm as one that an agent has begun to use.
    if (traits.once) await session.call("get_current_task", { workflow_id: stage.workflowId });
    const read = async (): Promise<Call> => {
      const first = await client.call(`workflow_${name}`, sent);
      let [{ text, ms }, slowestCallMs] = [first, first.ms];
      while (allPages) {
        const cursor = (JSON.parse(text) as { next_cursor?: string }).next_cursor;
        if (!cursor) break;
        const page = await client.call(`workflow_${name}`, { ...sent, cursor });
        [text, ms, slowestCallMs] = [page.text, ms + page.ms, Math.max(slowestCallMs, page.ms)];
      }
      return { text: first.text, ms, ...(allPages && { slowestCallMs }) };
    };
    return () => inSidecar(session, read);
  }
  return { kind: "tool", name: `workflow_${name}`, variant, prepare, ...traits };
}

/** Two rows: the first page, and all of them. */
export function paged(name: string, variant: string, args: Given<Arguments>, expect: RegExp) {
  const prefix = variant && `${variant}, `;
  return [
    tool(name, `${prefix}first page`, args, { expect }),
    tool(name, `${prefix}all pages`, args, { expect, allPages: true }),
  ];
}

/** An MCP request that is no tool call. */
export function request(name: string, variant: string, params: Given<Arguments>): Case {
  async function prepare(scene: Scene) {
    const [client, sent] = [await scene.session.sidecar(), await given(params, scene)];
    const ask = async () => {
      const { result, sentAt, arrivedAt } = await client.request(name, sent);
      return { text: JSON.stringify(result), ms: arrivedAt - sentAt };
    };
    return () => inSidecar(scene.session, ask);
  }
  return { kind: "request", name, variant, prepare };
}

/** The time is that of the whole process. */
export function command(
  name: string,
  variant: string,
  args: Given<string[]>,
  { input = "", ...traits }: Traits & { input?: Given<string> } = {},
): Case {
  async function prepare(scene: Scene) {
    const { session } = scene;
    const [words, text] = [await given(args, scene), await given(input, scene)];
    return async () => {
      const ran = await session.run([name, ...words], text);
      const lockMs = Math.max(0, ...lockHolds(readFileSync(session.commandLog, "utf8")));
      return { ...ran, lockMs };
    };
  }
  return { kind: "command", name, variant, prepare, ...traits };
}
