// Times one row in one setting.
import { median, sample } from "../sampling";
import type { Case, Scene, Timing } from "./case";
import { follow, gitMilliseconds } from "./logs";
import { gitTraceOf } from "./project";
import { Session } from "./session";
import type { Stage } from "./stage";

const MOST_WARM_ROUNDS = 5;
const SECONDS_FOR_A_ROW = 0.6;
/** A first round that takes longer is the only one. */
const SLOW_MS = 2000;
const PREPARATION_SECONDS = 120;

export interface Figures {
  /** The median of the rounds after the first, if there are any. */
  ms: number;
  firstMs: number;
  /** Of the slowest single call, less the time of any git that it ran. */
  callMs: number;
  megabytes: number | null;
  lockMs: number;
  wasRefused?: boolean;
}

/** Figures, or why there are none. */
export type Outcome = Figures | { fault: string };

type Round = Timing & { callMs: number };

class Late extends Error {}

export async function measure(row: Case, stage: Stage, deadlineSeconds: number): Promise<Outcome> {
  const session = new Session(stage.program, stage.home);
  let rounds = 0;
  async function next() {
    // Queries change nothing, so they share a window, which would take seconds to open for each.
    if ((rounds === 0 || row.once) && !(await stage.keepsWindow())) {
      await session.kill();
      await stage.reset(row.state);
    }
    return timeRound(row, { stage, session, round: rounds++ }, deadlineSeconds);
  }
  try {
    const start = performance.now();
    const first = await next();
    const least = row.once || first.ms > SLOW_MS ? 0 : 1;
    const seconds = SECONDS_FOR_A_ROW - (performance.now() - start) / 1000;
    const timed = { least, most: MOST_WARM_ROUNDS, seconds };
    return summarise(first, await sample({ warmUp: 0, timed }, next));
  } catch (error) {
    await stage.closeWindow();
    return faultOf(error);
  } finally {
    await session.kill();
  }
}

/** One cold round. The input may be refused, but only as too large. */
export async function measureOnce(
  row: Case,
  stage: Stage,
  deadlineSeconds: number,
  capBytes: number,
): Promise<Outcome> {
  await stage.reset();
  const free = new Session(stage.program, stage.home);
  const capped = new Session(stage.program, stage.home, capBytes);
  const start = performance.now();
  try {
    await untimed(row.setUp?.({ stage, session: free, round: 0 }));
    await free.close();
    return summarise(
      await timeRound(row, { stage, session: capped, round: 0 }, deadlineSeconds),
      [],
    );
  } catch (error) {
    if (!(error as Error).message.includes('"code":"too_large"')) return faultOf(error);
    // Any step may be the one that is refused, so they all count.
    const ms = performance.now() - start;
    return { ms, firstMs: ms, callMs: ms, megabytes: null, lockMs: 0, wasRefused: true };
  } finally {
    await Promise.all([free.kill(), capped.kill()]);
  }
}

async function timeRound(row: Case, scene: Scene, deadlineSeconds: number): Promise<Round> {
  const timed = await untimed(row.prepare(scene));
  const traced = follow(gitTraceOf(scene.stage.home));
  const timing = await within(deadlineSeconds, "not finished", timed());
  if (row.expect && !row.expect.test(timing.text))
    throw new Error(`Expected ${row.expect} in: ${timing.text.slice(0, 300)}`);
  // A sidecar may also run git in the background, beside a call that waits for none.
  const [callMs, gitMs] = [timing.slowestCallMs ?? timing.ms, gitMilliseconds(traced())];
  return { ...timing, text: "", callMs: gitMs < callMs ? callMs - gitMs : callMs };
}

function faultOf(error: unknown) {
  const { message } = error as Error;
  return { fault: error instanceof Late ? message : `failed: ${message}` };
}

function summarise(first: Round, later: Round[]): Figures {
  const typical = (figure: "ms" | "callMs" | "lockMs") =>
    median((later.length > 0 ? later : [first]).map((round) => round[figure]));
  const peaks = [first, ...later].flatMap(({ megabytes }) => megabytes ?? []);
  return {
    ms: typical("ms"),
    firstMs: first.ms,
    callMs: typical("callMs"),
    megabytes: peaks.length > 0 ? Math.max(...peaks) : null,
    // Other writers wait for a cold call too.
    lockMs: Math.max(first.lockMs, typical("lockMs")),
  };
}

function untimed<Value>(work: Value) {
  return within(PREPARATION_SECONDS, "not prepared", work);
}

async function within<Value>(seconds: number, fault: string, work: Value) {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Late(`${fault} in ${seconds} s`)), seconds * 1000);
  });
  return await Promise.race([work, late]).finally(() => clearTimeout(timer));
}
