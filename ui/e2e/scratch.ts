import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";

export function binary(name: "workflow-manager" | "workflow-manager-app"): string {
  const extension = process.platform === "win32" ? ".exe" : "";
  return resolve(process.env.WORKFLOW_BINARIES ?? "target/debug", name + extension);
}

/** A home folder of its own, so that nothing touches the real user's files. */
export class ScratchHome {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "workflow-home-")));
  readonly claudeConfig = join(this.folder, ".config/Claude/claude_desktop_config.json");
  readonly env = { HOME: this.folder, USERPROFILE: this.folder };

  subfolder(name: string): string {
    const folder = join(this.folder, name);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Returns the file's whole path. */
  write(name: string, text: string): string {
    const file = join(this.subfolder(dirname(name)), basename(name));
    writeFileSync(file, text);
    return file;
  }

  /** The variables of a Chinese system. WebKit needs only the locale's name to exist. */
  chineseLocale(): Record<string, string> {
    const LOCPATH = this.subfolder("locales");
    const builtIn = ["/usr/lib/locale/C.utf8", "/usr/lib/locale/C.UTF-8"].find(existsSync);
    if (builtIn) symlinkSync(builtIn, join(LOCPATH, "zh_CN.UTF-8"));
    return { LOCPATH, LC_ALL: "zh_CN.UTF-8" };
  }

  /** Runs one of the sidecar's commands here, and returns what it printed. */
  run(...args: string[]): string {
    return execFileSync(binary("workflow-manager"), args, {
      env: this.env,
      cwd: this.folder,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** As if each had been made an hour ago. */
  ageInstalls() {
    const [folder, then] = [this.subfolder(".workflow-manager/clients"), Date.now() / 1000 - 3600];
    for (const receipt of readdirSync(folder)) utimesSync(join(folder, receipt), then, then);
  }

  writeClaudeConfig(text: string) {
    mkdirSync(dirname(this.claudeConfig), { recursive: true });
    writeFileSync(this.claudeConfig, text);
  }

  readClaudeConfig(): string {
    return readFileSync(this.claudeConfig, "utf8");
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
