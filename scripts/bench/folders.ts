// Where the benchmark keeps things, all of it outside the checkout.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const cacheFolder = resolve(
  process.env.WORKFLOW_BENCH_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "workflow-manager-bench"),
);

// Not in the system's temporary folder, which is often in memory, where a sync costs nothing.
const runFolder = join(cacheFolder, `run-${process.pid}`);

export function removeScratchHomes() {
  rmSync(runFolder, { recursive: true, force: true, maxRetries: 3 });
}

/** An empty home folder with one project, at `~/code/app`. */
export class ScratchHome {
  readonly path: string;
  readonly project: string;

  constructor() {
    mkdirSync(runFolder, { recursive: true });
    this.path = realpathSync(mkdtempSync(join(runFolder, "home-")));
    this.project = join(this.path, "code", "app");
    mkdirSync(this.project, { recursive: true });
  }

  /** Built from nothing, so that no key or setting of the person's reaches a server. */
  get env(): Record<string, string> {
    const { PATH = "", SystemRoot } = process.env;
    const windows = SystemRoot && { SystemRoot, USERPROFILE: this.path };
    return { PATH, HOME: this.path, DO_NOT_TRACK: "1", ...windows };
  }

  /** `path` is from the project's folder. */
  write(path: string, text: string) {
    const file = join(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  remove() {
    rmSync(this.path, { recursive: true, force: true });
  }

  /** Keeps the folder's long, random name out of token counts. */
  abbreviate(text: string) {
    const insideJson = JSON.stringify(this.path).slice(1, -1);
    return text.replaceAll(insideJson, "~").replaceAll(this.path, "~");
  }
}
