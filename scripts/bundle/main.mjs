// Builds every download for the current system into dist/.
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { addRustTargets, setUp } from "../setup.mjs";
import { output, root, run, Stop, say, tool } from "../shell.mjs";
import { inTarget, workspaceVersion } from "../workspace.mjs";
import { checkTag, planFor, SIDECAR } from "./plan.mjs";
import { packArchive, packExtension } from "./server.mjs";
import { signingFor, takeSecrets } from "./signing.mjs";

/** @typedef {import("./plan.mjs").Plan} Plan */

/** @param {string[]} args */
export function bundle(args) {
  const options = parse(args);
  // Taken first, so that no compiler or build script inherits them.
  const signing = signingFor(process.platform, takeSecrets(process.env));
  setUp(["compiler", "window"]);
  const version = workspaceVersion();
  if (options.tag !== undefined) checkTag(options.tag, version);
  const host = output("rustc", ["--print", "host-tuple"])?.trim() ?? "";
  const plan = planFor({ platform: process.platform, host, version, appImage: options.appimage });
  addRustTargets(plan.universal?.parts ?? []);

  const out = join(root, "dist");
  const staging = inTarget("staging");
  const bundles = inTarget(plan.universal?.target ?? "", "release", "bundle");
  for (const folder of [out, staging, bundles]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }

  say(`Building version ${version}, ${signing.summary}. The first time is slow.`);
  const staged = join(staging, plan.sidecar.staged);
  buildSidecar(plan, staged);
  // Without -p, Cargo would build the sidecar again, with the app's features.
  tauri(plan, "build", ["--no-bundle", "--", "--locked", "-p", "workflow-manager-app"]);

  say("Packing.");
  packInstallers(plan, staging, signing);
  for (const { format, ending, file } of plan.installers) {
    copyFileSync(fileEndingIn(ending, join(bundles, format)), join(out, file));
  }
  const sidecar = plan.signedIn ? join(bundles, plan.signedIn.sidecar) : staged;
  packExtension(plan, { sidecar, staging, out });
  packArchive(plan, { sidecar, staging, out });

  say(`Done, in ${out}:`);
  for (const file of readdirSync(out)) {
    console.log(`  ${file}  ${(statSync(join(out, file)).size / 1e6).toFixed(1)} MB`);
  }
}

/** @param {string[]} args */
function parse(args) {
  try {
    return parseArgs({ args, options: { appimage: { type: "boolean" }, tag: { type: "string" } } })
      .values;
  } catch (error) {
    const reason = error instanceof Error ? error.message : error;
    throw new Stop(`${reason}\nUsage: npm run bundle -- [--appimage] [--tag vVERSION]`);
  }
}

/**
 * @param {Plan} plan
 * @param {string} destination
 */
function buildSidecar({ sidecar, universal }, destination) {
  const build = ["build", "--locked", "--release", "-p", SIDECAR, ...sidecar.options];
  if (!universal) {
    run("cargo", build);
    return copyFileSync(inTarget("release", sidecar.file), destination);
  }
  run("cargo", [...build, ...universal.parts.flatMap((part) => ["--target", part])]);
  const parts = universal.parts.map((part) => inTarget(part, "release", sidecar.file));
  run("lipo", ["-create", ...parts, "-output", destination]);
}

/**
 * The sidecar is named only here. In tauri.conf.json it would have to exist for every build,
 * and Tauri would copy it over the one that Cargo has just made.
 * @param {Plan} plan
 * @param {string} staging
 * @param {import("./signing.mjs").Signing} signing
 */
function packInstallers(plan, staging, signing) {
  const formats = [plan.signedIn?.format ?? [], plan.installers.map(({ format }) => format)].flat();
  const config = {
    bundle: { externalBin: [join(staging, SIDECAR)], resources: plan.resources, ...signing.config },
  };
  const args = ["--bundles", formats.join(","), "--config", JSON.stringify(config)];
  Object.assign(process.env, signing.secrets);
  tauri(plan, "bundle", args);
  takeSecrets(process.env);
}

/**
 * @param {Plan} plan
 * @param {string} command
 * @param {string[]} args
 */
function tauri({ universal }, command, args) {
  run(...tool("tauri", [command, ...(universal ? ["--target", universal.target] : []), ...args]));
}

/**
 * @param {string} ending
 * @param {string} folder
 */
function fileEndingIn(ending, folder) {
  const file = readdirSync(folder).find((name) => name.endsWith(ending));
  if (!file) throw new Stop(`Tauri left no *${ending} in ${folder}.`);
  return join(folder, file);
}
