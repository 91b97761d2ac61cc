// Builds the programs of ours that are measured.
import { spawnSync } from "node:child_process";
import { root, Stop } from "../shell.mjs";
import { progress } from "./progress";

export function buildSidecar() {
  return buildRelease(["-p", "workflow-manager"]);
}

export function buildBareCommit() {
  return buildRelease(["-p", "workflow-core", "--example", "bare_commit"]);
}

/** The executable's path, as Cargo reports it. */
function buildRelease(target: string[]): string {
  const args = ["build", "--locked", "--release", ...target];
  progress(`cargo ${args.join(" ")}`);
  const { status, stdout } = spawnSync(
    "cargo",
    [...args, "--message-format=json-render-diagnostics"],
    { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 26 },
  );
  if (status !== 0) throw new Stop(`Failed: cargo ${args.join(" ")}`);
  const messages = stdout.trim().split("\n");
  const executable = messages
    .map((line) => (JSON.parse(line) as { executable?: string | null }).executable)
    .findLast(Boolean);
  if (!executable) throw new Stop(`No executable came of: cargo ${args.join(" ")}`);
  return executable;
}
