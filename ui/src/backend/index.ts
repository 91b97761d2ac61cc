// The only module that touches the generated bindings.
import { commands, events, type Failure, type Problem } from "./bindings";

export type * from "./bindings";
export { events };

/** A command that the core or the installer turned down, with the reason. */
export class Refusal extends Error {
  constructor(readonly reason: Failure | Problem) {
    super("message" in reason ? reason.message : reason.code);
  }
}

type Reply<T> = { status: "ok"; data: T } | { status: "error"; error: Failure | Problem };

function throwing<A extends unknown[], T>(command: (...args: A) => Promise<Reply<T>>) {
  return async (...args: A): Promise<T> => {
    const reply = await command(...args);
    if (reply.status === "error") throw new Refusal(reply.error);
    return reply.data;
  };
}

export const backend = {
  listStores: throwing(commands.listStores),
  forgetStore: throwing(commands.forgetStore),
  board: throwing(commands.board),
  taskPanel: throwing(commands.taskPanel),
  createSample: throwing(commands.createSample),
  archiveWorkflow: throwing(commands.archiveWorkflow),
  restoreWorkflow: throwing(commands.restoreWorkflow),
  decide: throwing(commands.decide),
  isRegistered: throwing(commands.isRegistered),
  checkClaudeDesktop: throwing(commands.checkClaudeDesktop),
  installClaudeDesktop: throwing(commands.installClaudeDesktop),
  lastCall: commands.lastCall,
  openLink: commands.openLink,
};

export function isRefusal(error: unknown, code: Refusal["reason"]["code"]): boolean {
  return error instanceof Refusal && error.reason.code === code;
}
