// The real window, and how a query of its page is timed. It needs WebKitWebDriver, and so Linux.
import { copyFileSync, mkdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { descendants, running } from "../../../ui/e2e/processes";
import { ScratchHome } from "../../../ui/e2e/scratch";
import { AppWindow } from "../../../ui/e2e/window";
import { resetPeakMemory, residentMegabytes } from "../machine";
import type { Timing } from "./case";
import type { Stage } from "./stage";

const APP = "workflow-manager-app";
const POLL_MS = 40;
const MOST_GROWTH = 1.1;
const SETTLING = { stepMs: 300, mostSteps: 30 };

type Answer = { text: string; ms: number } | { failure: string };

interface Page {
  __TAURI_INTERNALS__: { invoke(command: string, args: object): Promise<unknown> };
  benchAnswer?: Answer;
}

export class QueriedWindow {
  private megabytesAtRest = 0;

  private constructor(
    private readonly window: AppWindow,
    private readonly pid: number,
  ) {}

  static async open({ home, program }: Stage, app: string) {
    // The app looks for the sidecar beside itself.
    const folder = join(home.path, "programs");
    mkdirSync(folder, { recursive: true });
    copyFileSync(app, join(folder, APP));
    copyFileSync(program, join(folder, "workflow-manager"));
    process.env.WORKFLOW_BINARIES = folder;
    // The stage's variables replace all that this one gives.
    const unused = new ScratchHome();
    unused.remove();
    const window = await AppWindow.open(unused, { ...home.env, USERPROFILE: home.path });
    const pid = descendants(window.driver.pid).find(
      ({ pid }) => readlinkSync(`/proc/${pid}/exe`) === join(folder, APP),
    )?.pid;
    if (pid) return new QueriedWindow(window, pid).settled();
    await window.close();
    throw new Error("The app's process was not found.");
  }

  /** Waits for the page's own first queries. */
  private async settled() {
    for (let step = 0; step < SETTLING.mostSteps; step++) {
      const before = running(this.pid)?.ticks ?? 0;
      await this.window.browser.pause(SETTLING.stepMs);
      if ((running(this.pid)?.ticks ?? 0) - before <= 1) break;
    }
    this.megabytesAtRest = residentMegabytes(this.pid) ?? 0;
    return this;
  }

  /** Memory that the app keeps after one row would count as the next one's. */
  get hasGrown() {
    return (residentMegabytes(this.pid) ?? 0) > this.megabytesAtRest * MOST_GROWTH;
  }

  /** The mean time until the page has the reply, over as many calls as fill `repeatedMs`. */
  async invoke(command: string, args: object, repeatedMs: number): Promise<Timing> {
    const { browser } = this.window;
    resetPeakMemory(this.pid);
    // The answer is polled for, so that the driver is free to close a window that gives none.
    await browser.execute(
      (command, json, repeatedMs) => {
        const page = window as unknown as Page;
        page.benchAnswer = undefined;
        setTimeout(async () => {
          const start = performance.now();
          try {
            for (let calls = 1; !page.benchAnswer; calls++) {
              const reply = await page.__TAURI_INTERNALS__.invoke(command, JSON.parse(json));
              const ms = performance.now() - start;
              if (ms < repeatedMs) continue;
              page.benchAnswer = { ms: ms / calls, text: JSON.stringify(reply).slice(0, 10_000) };
            }
          } catch (error) {
            page.benchAnswer = { failure: JSON.stringify(error) };
          }
        });
      },
      command,
      JSON.stringify(args),
      repeatedMs,
    );
    for (;;) {
      await browser.pause(POLL_MS);
      const answer = await browser.execute(() => (window as unknown as Page).benchAnswer);
      if (!answer) continue;
      if ("failure" in answer) throw new Error(`${command} failed: ${answer.failure}`);
      const megabytes = residentMegabytes(this.pid, "peak");
      // The app logs no holds of the lock.
      return { ...answer, megabytes, lockMs: 0 };
    }
  }

  close() {
    return this.window.close();
  }
}
