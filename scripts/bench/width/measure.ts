// Times one row in one setting.
import { median, sample } from "../sampling";
import type { Case, Timing } from "./case";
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

export interface Limits {
  deadlineSeconds: number;
  capBytes?: number;
}

class Late extends Error {}

export async function measure(row: Case, stage: Stage, limits: Limits): Promise<Outcome> {
  const newSession = () => new Session(stage.program, stage.home, limits.capBytes);
  let session = newSession();
  let rounds = 0;
  async function round() {
    if (rounds === 0 || row.once) {
      await session.kill();
      await stage.reset(row.state);
      session = newSession();
    }
    const preparing = row.prepare({ stage, session, round: rounds++ });
    const timed = await within(PREPARATION_SECONDS, "not prepared", preparing);
    const traced = follow(gitTraceOf(stage.home));
    const timing = await within(limits.deadlineSeconds, "not finished", timed());
    if (row.expect && !row.expect.test(timing.text))
      throw new Error(`Expected ${row.expect} in: ${timing.text.slice(0, 300)}`);
    // A sidecar may also run git in the background, beside a call that waits for none.
    const [callMs, gitMs] = [timing.slowestCallMs ?? timing.ms, gitMilliseconds(traced())];
    return { ...timing, text: "", callMs: gitMs < callMs ? callMs - gitMs : callMs };
  }
  // A setting that cannot be seeded ends the run.
  await stage.reset();
  try {
    const start = performance.now();
    const first = await round();
    const seconds = SECONDS_FOR_A_ROW - (performance.now() - start) / 1000;
    const least = row.once || first.ms > SLOW_MS ? 0 : 1;
    const timed = { least, most: MOST_WARM_ROUNDS, seconds };
    return summarise(first, await sample({ warmUp: 0, timed }, round));
  } catch (error) {
    const { message } = error as Error;
    return { fault: error instanceof Late ? message : `failed: ${message}` };
  } finally {
    await session.kill();
  }
}

type Round = Timing & { callMs: number };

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
    wasRefused: first.wasRefused,
  };
}

async function within<Value>(seconds: number, fault: string, work: Promise<Value>) {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Late(`${fault} in ${seconds} s`)), seconds * 1000);
  });
  return await Promise.race([work, late]).finally(() => clearTimeout(timer));
}
