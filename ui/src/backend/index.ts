// The only module that touches the generated bindings.
import {
  type Board,
  commands,
  events,
  type Failure,
  type PackedBoard,
  type PackedDiagram,
  type Problem,
  type WorkflowRef,
} from "./bindings";

export type * from "./bindings";
export { events };

/** A command that the core or the installer turned down, with the reason. */
export class Refusal extends Error {
  constructor(readonly reason: Failure | Problem) {
    super("message" in reason ? reason.message : reason.code);
  }
}

type Reply<T> = { status: "ok"; data: T } | { status: "error"; error: Failure | Problem | string };

function throwing<A extends unknown[], T>(command: (...args: A) => Promise<Reply<T>>) {
  return async (...args: A): Promise<T> => {
    const reply = await command(...args);
    if (reply.status === "ok") return reply.data;
    // Tauri's own complaints, such as an argument that is not Unicode, come as text.
    throw typeof reply.error === "string" ? new Error(reply.error) : new Refusal(reply.error);
  };
}

type Fallible = (...args: never[]) => Promise<Reply<unknown>>;

/** A command that cannot fail has no place here, and using it is a type error. */
type Throwing<C> = C extends (...args: infer A) => Promise<Reply<infer T>>
  ? (...args: A) => Promise<T>
  : never;

function allThrowing<C extends object>(all: C) {
  const wrapped = Object.entries(all).map(([name, run]: [string, Fallible]) => [
    name,
    throwing(run),
  ]);
  return Object.fromEntries(wrapped) as { [Name in keyof C]: Throwing<C[Name]> };
}

function unpack({ board, cards }: PackedBoard): Board {
  return {
    ...board,
    cards: cards.map((card) => ({
      id: card[0],
      name: card[1],
      status: card[2],
      column: card[3],
      group: card[4],
      parent: card[5],
      priority: card[6],
      kind: card[7],
      estimated_minutes: card[8],
      waits_for: card[9],
      started_at: card[10],
      claim: card[11],
      assignee: card[12],
    })),
  };
}

export type Diagram = Omit<PackedDiagram, "board"> & { board: Board };

export const backend = {
  ...allThrowing(commands),
  board: (workflow: WorkflowRef) => throwing(commands.board)(workflow).then(unpack),
  diagram: async (workflow: WorkflowRef): Promise<Diagram> => {
    const diagram = await throwing(commands.diagram)(workflow);
    return { ...diagram, board: unpack(diagram.board) };
  },
  // These cannot fail, so their replies are bare.
  blankDocument: commands.blankDocument,
  pickPath: commands.pickPath,
  pickPaths: commands.pickPaths,
  notify: commands.notify,
  setFrameTheme: commands.setFrameTheme,
  showInTray: commands.showInTray,
  lastCall: commands.lastCall,
  openLink: commands.openLink,
};

export function isRefusal(error: unknown, code: Refusal["reason"]["code"]): boolean {
  return error instanceof Refusal && error.reason.code === code;
}

/** The installer's refusal, if `error` is one. */
export function problemOf(error: unknown): Problem | null {
  return error instanceof Refusal && !("message" in error.reason) ? error.reason : null;
}

/** The core's refusal, if `error` is one. */
export function failureOf(error: unknown): Failure | null {
  return error instanceof Refusal && "message" in error.reason ? error.reason : null;
}
