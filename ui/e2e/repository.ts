// A real git repository in a scratch home, and agents that work in it.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Agent } from "./agent";
import { binary, type ScratchHome } from "./scratch";

/** Null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

export class Checkout {
  private constructor(
    private readonly home: ScratchHome,
    readonly folder: string,
  ) {}

  static create(home: ScratchHome, name: string, files: Files) {
    const checkout = new Checkout(home, home.subfolder(name));
    checkout.git("init", "--quiet", "--initial-branch=main");
    checkout.commit(files);
    return checkout;
  }

  git(...args: string[]): string {
    const env = { ...this.home.env, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...author, ...args], {
      env,
      cwd: this.folder,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  write(files: Files) {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.folder, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file);
      else writeFileSync(file, content);
    }
  }

  commit(files: Files) {
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message=Work");
  }

  worktree(branch: string) {
    const folder = `${this.folder}-${branch}`;
    this.git("worktree", "add", "--quiet", "-b", branch, folder);
    return new Checkout(this.home, folder);
  }

  agent() {
    const entry = { command: binary("workflow-manager"), args: ["--project", this.folder] };
    return Agent.start(this.home, entry);
  }
}

export const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
