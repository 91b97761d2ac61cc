// Installs what a command needs and the machine lacks, saying what it is doing.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npm, output, root, run, Stop, say } from "./shell.mjs";
import { installSystemPackages } from "./system-packages.mjs";

/** @typedef {import("./system-packages.mjs").Need | "linters" | "npm"} Need */

/** @param {Need[]} needs */
export function setUp(needs) {
  if (output("cargo", ["--version"]) === null) {
    throw new Stop("Rust is not installed. Get it from https://rustup.rs, then run this again.");
  }
  installSystemPackages(needs.filter((need) => need !== "linters" && need !== "npm"));
  if (needs.includes("window") || needs.includes("npm")) installNpmPackages();
  if (
    needs.includes("linters") &&
    ["fmt", "clippy"].some((name) => output("cargo", [name, "--version"]) === null)
  ) {
    say("Installing rustfmt and clippy.");
    run("rustup", ["component", "add", "rustfmt", "clippy"]);
  }
}

/** @param {string[]} targets */
export function addRustTargets(targets) {
  const missing = targets.filter((target) => {
    const library = output("rustc", ["--print", "target-libdir", "--target", target]);
    return !library || !existsSync(library.trim());
  });
  if (missing.length === 0) return;
  say(`Installing Rust's library for ${missing.join(" and ")}.`);
  run("rustup", ["target", "add", ...missing]);
}

function installNpmPackages() {
  const wanted = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  const stamp = join(root, "node_modules", ".installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;

  say("Installing the npm packages.");
  npm(["ci", "--include=dev", "--ignore-scripts"]);
  writeFileSync(stamp, wanted);
}
