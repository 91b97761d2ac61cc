// What Cargo knows about the workspace.
import { join } from "node:path";
import { output, Stop } from "./shell.mjs";

/** @returns {{ target_directory: string, packages: { name: string, version: string }[] }} */
function metadata() {
  const json = output("cargo", ["metadata", "--no-deps", "--format-version=1"]);
  if (json === null) throw new Stop("Cargo cannot read the workspace. `cargo check` says why.");
  return JSON.parse(json);
}

/** @param {string[]} parts */
export function inTarget(...parts) {
  return join(metadata().target_directory, ...parts);
}

export function workspaceVersion() {
  const [version, ...others] = new Set(metadata().packages.map(({ version }) => version));
  if (version && others.length === 0) return version;
  throw new Stop("The crates differ in version. Give each `version.workspace = true`.");
}
