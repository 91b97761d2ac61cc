// The real agent programs that ui/e2e/agents.test.ts runs. They take 400 MB, so they are kept out
// of package.json.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npm, say } from "./shell.mjs";

const PINNED = { "@anthropic-ai/claude-code": "2.1.358", "@google/gemini-cli": "0.72.0" };

/** @param {string} folder */
export function installAgentPrograms(folder) {
  const manifest = JSON.stringify({ private: true, dependencies: PINNED });
  // Written last, so that an interrupted install is done again.
  const stamp = join(folder, ".installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === manifest) return;

  say("Installing Claude Code and Gemini CLI for the tests. They need no account.");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), manifest);
  npm(["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]);
  writeFileSync(stamp, manifest);
}
