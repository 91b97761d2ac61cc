// What the stand-in model is to do, in the same words for every agent program.

export type Reply =
  | { say: string }
  | { read: string }
  | { write: string; text: string }
  | { shell: string }
  | { tool: string; input: object }
  /** The account's usage limit, with its end in seconds since 1970. */
  | { limitedUntil: number };

/** One for each request. A function holds the reply back until something else has happened. */
export type Step = Reply | (() => Promise<Reply>);

/** By the task's name. */
export type Script = Record<string, Step[]>;

export const HAND_IN = { tool: "workflow_complete_task", input: { notes: "It is written." } };
export const END_TURN = { say: "That is all." };

/** The model is still thinking when something else happens. */
export const NO_REPLY = () => new Promise<Reply>(() => {});

export const ask = (note: string): Reply => ({
  tool: "workflow_update_progress",
  input: { note, status: "blocked" },
});

export const writeAndHandIn = (write: string, text: string): Step[] => [
  { write, text },
  HAND_IN,
  END_TURN,
];
