// The unit of timed work: take the next task, finish it and add another, so that the number of
// open tasks stays the same and no call can be answered from the one before.
import type { ScratchHome } from "./folders";
import type { Task } from "./plan";
import type { Session } from "./servers/server";
import { SidecarSession } from "./servers/sidecar";

export const CALL_LABELS = {
  next: "next task",
  briefing: "next task with its briefing",
  claim: "claim or start",
  complete: "complete",
  add: "add",
};

export type CallName = keyof typeof CALL_LABELS;
export const CALL_NAMES = Object.keys(CALL_LABELS) as CallName[];

export async function timeRound(
  session: Session,
  added: Task,
  home?: ScratchHome,
): Promise<Record<CallName, number>> {
  const next = await session.next();
  // A peer has one way to ask, and both of ours are held against it.
  const briefing = session instanceof SidecarSession ? await session.nextWithBriefing() : next;
  const claim = await session.begin(next.id);
  home?.work();
  const complete = await session.complete(next.id, added.note);
  home?.commit();
  const add = await session.add(added);
  return {
    next: next.ms,
    briefing: briefing.ms,
    claim: claim.ms,
    complete: complete.ms,
    add: add.ms,
  };
}
