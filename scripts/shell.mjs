import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** A failure whose message tells the person what to do. */
export class Stop extends Error {}

/** @param {string} text */
export function say(text) {
  console.log(`\n==> ${text}`);
}

/**
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  if (status !== 0)
    throw new Stop(`Failed: ${[program, ...args].join(" ")}\n${error?.message ?? ""}`.trim());
}

/** @param {string[]} args */
export function npm(args) {
  // On Windows `npm` is a shell script, so it is run as npm ran us.
  const cli = process.env.npm_execpath;
  if (cli?.endsWith("npm-cli.js")) run(process.execPath, [cli, ...args]);
  else run("npm", args);
}

/**
 * What a program prints, or null if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout : null;
}

/**
 * A package's command, run through Node because Windows wraps them in shell scripts.
 * @param {string} name
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export function tool(name, args) {
  /** @type {Record<string, string>} */
  const packages = {
    tsc: "typescript",
    biome: "@biomejs/biome",
    tauri: "@tauri-apps/cli",
    mcpb: "@anthropic-ai/mcpb",
  };
  const folder = join(root, "node_modules", packages[name] ?? name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return [process.execPath, [join(folder, bin[name] ?? bin), ...args]];
}
