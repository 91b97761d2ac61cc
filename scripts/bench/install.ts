// Installs pinned peers in the cache folder, once.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, Stop } from "../shell.mjs";
import { cacheFolder } from "./folders";
import { progress } from "./progress";

const STDERR = 2;

/** Returns the `node_modules` folder that holds the package. */
export function installFromNpm(name: string, version: string): string {
  const folder = installOnce(name, version, (folder) => {
    writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
    const options = ["--ignore-scripts", "--save-exact", "--no-audit", "--no-fund"];
    const args = ["install", "--prefix", folder, ...options, `${name}@${version}`];
    // On Windows `npm` is a shell script, so it is run as npm ran us.
    const npm = process.env.npm_execpath;
    if (npm?.endsWith("npm-cli.js")) runIn(folder, process.execPath, [npm, ...args]);
    else runIn(folder, "npm", args);
  });
  return join(folder, "node_modules");
}

/** Returns the folder of the package's commands, or null if there is no Python to run them. */
export function installFromPyPi(name: string, version: string): string | null {
  const check = "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 10))";
  const python = ["python3", "python"].find((program) => output(program, ["-c", check]) !== null);
  if (!python) return null;
  const commands = process.platform === "win32" ? "Scripts" : "bin";
  const folder = installOnce(name, version, (folder) => {
    runIn(folder, python, ["-m", "venv", "."]);
    const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    runIn(folder, join(folder, commands, "python"), [...pip, `${name}==${version}`]);
  });
  return join(folder, commands);
}

function installOnce(name: string, version: string, install: (folder: string) => void) {
  const folder = join(cacheFolder, `${name}-${version}`);
  // Written last, so that an interrupted install is done again.
  const stamp = join(folder, ".installed");
  if (existsSync(stamp)) return folder;
  progress(`Installing ${name} ${version} in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  install(folder);
  writeFileSync(stamp, "");
  return folder;
}

function runIn(cwd: string, program: string, args: string[]) {
  const { status, error } = spawnSync(program, args, { cwd, stdio: ["ignore", STDERR, STDERR] });
  if (status !== 0)
    throw new Stop(`Failed: ${[program, ...args].join(" ")}\n${error?.message ?? ""}`.trim());
}
