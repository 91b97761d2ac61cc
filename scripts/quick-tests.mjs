// The Rust and unit tests, side by side. Cargo would run one test program after another.
import { execFile, spawnSync } from "node:child_process";
import {
  chmodSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { root, Stop, say, tool } from "./shell.mjs";

const MEMORY = "/dev/shm";
const SCRATCH_BYTES = 2 ** 30;
/** Many tests wait for a child or a lock, and leave their core idle. */
const THREADS = 4 * availableParallelism();
/** Of each property, unless a filter chooses it. */
const FEW_CASES = "10";

/**
 * Tests whose point is their size, by test program. Together they take longer than all the others,
 * so they run only if a filter matches them, and in `npm test`.
 * @type {Record<string, string[]>}
 */
const LARGE = {
  rules: ["scale::", "reports::a_long_chain", "team::three_copies"],
  export: ["the_longest_chain"],
  binary: [
    "limits::",
    "crowd::they_drain",
    "faults::the_log_stays_small",
    "team::agents::four_copies",
    "team::pushing::a_large_entry",
    "team::random::",
    "any_call_of_git",
  ],
};

/** They need a display or the real agent programs, which `npm test` provides. */
const NEED_SETTING_UP = ["**/*.window.test.ts", "ui/e2e/agents.test.ts"];

/** @typedef {{ name: string, program: string, args: string[], cwd: string }} Suite */

/**
 * Builds the test programs. The largest come first, since they tend to run longest.
 * @param {string[]} cargoArgs
 * @param {string} filter
 * @returns {Suite[]}
 */
function rustSuites(cargoArgs, filter) {
  const args = ["test", ...cargoArgs, "--no-run", "--message-format=json-render-diagnostics"];
  const { status, stdout } = spawnSync("cargo", args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new Stop("The tests do not build.");
  /** @param {string} name */
  const chosen = (name) =>
    filter ? [filter] : (LARGE[name] ?? []).flatMap((test) => ["--skip", test]);
  return stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .filter(({ executable, profile }) => executable && profile.test)
    .sort((a, b) => statSync(b.executable).size - statSync(a.executable).size)
    .map(({ target, executable, manifest_path }) => ({
      name: target.name,
      program: executable,
      args: ["--quiet", `--test-threads=${THREADS}`, ...chosen(target.name)],
      cwd: dirname(manifest_path),
    }));
}

/**
 * Rust matches a filter with a test's module and name. Vitest matches either, so files go first.
 * @param {string} filter
 * @returns {Suite}
 */
function unitSuite(filter) {
  const namesFile = ["ui", "scripts"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }))
    .some((file) => /(?<!\.window|e2e.agents)\.test\.ts$/.test(file) && file.includes(filter));
  const chosen = namesFile ? [filter] : ["-t", filter.replace(/\W/g, "\\$&")];
  const excluded = NEED_SETTING_UP.flatMap((files) => ["--exclude", files]);
  const [program, args] = tool("vitest", ["run", ...excluded]);
  return { name: "vitest", program, args: filter ? [...args, ...chosen] : args, cwd: root };
}

/** A folder where fsync costs nothing. A container's is often small, or runs no program. */
function scratchInMemory() {
  if (!statSync(MEMORY, { throwIfNoEntry: false })) return null;
  const { bavail, bsize } = statfsSync(MEMORY);
  if (bavail * bsize < SCRATCH_BYTES) return null;
  const folder = mkdtempSync(join(MEMORY, "workflow-tests-"));
  // Under root, a test of permissions runs the program as another user.
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "probe"), "#!/bin/sh\n", { mode: 0o700 });
  if (spawnSync(join(folder, "probe")).status === 0) return folder;
  rmSync(folder, { recursive: true });
  return null;
}

/**
 * Prints all that a failing suite said, and one line for any other that ran a test.
 * @param {Suite} suite
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<{ name: string, passed: number, hasFailed: boolean }>}
 */
function runSuite({ name, program, args, cwd }, env) {
  const start = Date.now();
  return new Promise((resolve) => {
    execFile(
      program,
      args,
      { cwd, env, maxBuffer: Number.POSITIVE_INFINITY },
      (error, out, err) => {
        const passed = Number(/(?:test result: \w+\.|Tests ) (\d+) passed/.exec(out)?.[1] ?? 0);
        const seconds = ((Date.now() - start) / 1000).toFixed(1);
        if (error) console.log(`${name}: FAILED\n${out}${err || error.message}`);
        else if (passed > 0) console.log(`${name}: ${passed} passed in ${seconds} s`);
        resolve({ name, passed, hasFailed: error !== null });
      },
    );
  });
}

/**
 * @param {string[]} cargoArgs
 * @param {string[]} filters
 */
export async function testQuickly(cargoArgs, [filter = "", ...more]) {
  if (more.length > 0) throw new Stop("Give one filter: part of a test's name or of its file's.");
  const queue = [...rustSuites(cargoArgs, filter), unitSuite(filter)];
  const scratch = scratchInMemory();
  const env = {
    ...(!filter && { PROPTEST_CASES: FEW_CASES }),
    ...process.env,
    NO_COLOR: "1",
    ...(scratch && { TMPDIR: scratch }),
  };
  // Ctrl+C reaches the suites too, and the scratch folder is removed once they have ended.
  process.once("SIGINT", () => queue.splice(0));
  /** @type {Awaited<ReturnType<typeof runSuite>>[]} */
  const results = [];
  const work = async () => {
    for (let suite = queue.shift(); suite; suite = queue.shift()) {
      results.push(await runSuite(suite, env));
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, work));
  if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });

  const failed = results.filter(({ hasFailed }) => hasFailed).map(({ name }) => name);
  if (failed.length > 0) throw new Stop(`Failed: ${failed.join(", ")}.`);
  const passed = results.reduce((sum, result) => sum + result.passed, 0);
  if (passed === 0) throw new Stop(`No test matches '${filter}'.`);
  say(`${passed} tests passed.${filter ? "" : " `npm test` runs all, with more cases."}`);
}
