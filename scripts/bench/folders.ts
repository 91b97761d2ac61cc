// Where the benchmark keeps things, all of it outside the checkout.
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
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

/** Every project from then on is a clone of this repository. */
export function cloneProjectsFrom(folder: string | undefined) {
  repository = folder;
}

let repository: string | undefined;

const EDITED_FILES = 3;

/** An empty home folder with one project, at `~/code/app`. */
export class ScratchHome {
  readonly path: string;
  readonly project: string;
  /** The tracked source files, as of the clone or `findSources`. */
  sources: string[] = [];
  private edits = 0;

  constructor() {
    mkdirSync(runFolder, { recursive: true });
    this.path = realpathSync(mkdtempSync(join(runFolder, "home-")));
    this.project = join(this.path, "code", "app");
    mkdirSync(this.project, { recursive: true });
    if (repository) {
      this.git("clone", "--quiet", repository, ".");
      this.findSources();
    }
  }

  git(...args: string[]) {
    const options = {
      cwd: this.project,
      env: this.env,
      stdio: "pipe",
      maxBuffer: 2 ** 28,
    } as const;
    return execFileSync("git", args, options).toString();
  }

  findSources() {
    const tracked = this.git("ls-files", "-z").split("\0");
    this.sources = tracked.filter((path) => /\.(py|ts|js|rs|go|java|c)$/.test(path));
  }

  /** What an agent does between a claim and a completion. Outside a repository, nothing. */
  work() {
    for (let left = this.sources.length > 0 ? EDITED_FILES : 0; left > 0; left--) {
      const path = this.sources[(this.edits++ * 37) % this.sources.length] ?? "";
      appendFileSync(join(this.project, path), `\nedit_${this.edits} = ${this.edits};\n`);
    }
  }

  /** And what it often does next. */
  commit() {
    if (this.sources.length === 0) return;
    const identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"];
    this.git(
      ...identity,
      "-c",
      "gc.auto=0",
      "commit",
      "--quiet",
      "--all",
      "--allow-empty",
      "--message",
      "Work",
    );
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
