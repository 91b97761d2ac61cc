// The two downloads that hold the server without the app.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, tool } from "../shell.mjs";
import { SIDECAR } from "./plan.mjs";

/** @typedef {import("./plan.mjs").Plan} Plan */
/** @typedef {{ sidecar: string, staging: string, out: string }} Paths */

/** @param {Plan} plan */
function manifestFor(plan) {
  const { productName, bundle } = JSON.parse(readFileSync(join(root, "tauri.conf.json"), "utf8"));
  return {
    manifest_version: "0.3",
    name: SIDECAR,
    display_name: productName,
    version: plan.version,
    description: bundle.shortDescription,
    author: { name: bundle.publisher },
    license: bundle.license,
    icon: "icon.png",
    server: {
      type: "binary",
      entry_point: plan.sidecar.file,
      mcp_config: { command: `\${__dirname}/${plan.sidecar.file}`, args: [] },
    },
    // The server lists these itself, so the manifest has no copy to go stale.
    tools_generated: true,
    prompts_generated: true,
    compatibility: { platforms: [plan.platform] },
  };
}

/**
 * @param {string} folder
 * @param {Plan} plan
 * @param {string} sidecar
 */
function gather(folder, plan, sidecar) {
  mkdirSync(folder);
  copyFileSync(sidecar, join(folder, plan.sidecar.file));
  copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"));
}

/**
 * Claude Desktop's extension. The official packer refuses a manifest that is not valid.
 * @param {Plan} plan
 * @param {Paths} paths
 */
export function packExtension(plan, { sidecar, staging, out }) {
  const folder = join(staging, "extension");
  gather(folder, plan, sidecar);
  copyFileSync(join(root, "src-tauri/icons/icon.png"), join(folder, "icon.png"));
  writeFileSync(join(folder, "manifest.json"), `${JSON.stringify(manifestFor(plan), null, 2)}\n`);
  run(...tool("mcpb", ["pack", folder, join(out, plan.extension)]));
}

/**
 * @param {Plan} plan
 * @param {Paths} paths
 */
export function packArchive(plan, { sidecar, staging, out }) {
  const { folder, file } = plan.archive;
  gather(join(staging, folder), plan, sidecar);
  // Git's tar may come first on a Windows PATH, and cannot write a zip.
  const windows = process.env.SystemRoot;
  const tar = windows ? join(windows, "System32", "tar.exe") : "tar";
  run(tar, ["-a", "-c", "-f", join(out, file), "-C", staging, folder]);
}
