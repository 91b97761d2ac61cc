// The project's commands. Plain JavaScript with no packages, because it installs them.
import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { installAgentPrograms } from "./agent-programs.mjs";
import { bundle } from "./bundle/main.mjs";
import { fuzz, lintFuzz } from "./fuzz.mjs";
import { checkLayers } from "./layers.mjs";
import { lintOtherSystems, testUnderWine } from "./other-systems.mjs";
import { testQuickly } from "./quick-tests.mjs";
import { setUp } from "./setup.mjs";
import { root, run, Stop, say, tool } from "./shell.mjs";
import { inTarget } from "./workspace.mjs";

const isLinux = process.platform === "linux";
const exe = process.platform === "win32" ? ".exe" : "";
const extra = process.argv.slice(3);
const WORKSPACE = ["--workspace", "--locked", "--features", "embedded-ui"];

function buildUi() {
  run(...tool("vite", ["build", "ui", "--logLevel", "warn"]));
}

function buildForTests() {
  setUp(
    isLinux ? ["compiler", "window", "git", "window-tests", "chromium"] : ["compiler", "window"],
  );
  buildUi();
  run("cargo", ["build", ...WORKSPACE, "--all-targets"]);
  process.env.WORKFLOW_BINARIES = inTarget("debug");
}

/** @param {[string, string[]]} command */
function onVirtualDisplay([program, args]) {
  run("xvfb-run", ["-a", "-s", "-screen 0 1600x1000x24", program, ...args]);
}

function start() {
  const hasDisplay = !isLinux || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  setUp(hasDisplay ? ["compiler", "window"] : ["compiler"]);
  say("Building. The first time takes several minutes.");
  // The sidecar is optimised because it gets installed. The window is not, to open sooner.
  run("cargo", ["build", "--locked", "--release", "-p", "workflow-manager"]);
  const sidecar = inTarget("release", `workflow-manager${exe}`);
  if (!hasDisplay) {
    say("There is no display, so here is a sample workflow in the terminal.\n");
    run(sidecar, ["demo"]);
    say("To register the server:");
    console.log(`  Claude Desktop:  "${sidecar}" install claude-desktop`);
    console.log(`  Claude Code:     "${sidecar}" install claude-code`);
    return;
  }
  buildUi();
  run("cargo", ["build", "--locked", "--features", "embedded-ui", "-p", "workflow-manager-app"]);
  // The app installs the sidecar that it finds beside itself.
  const app = `workflow-manager-app${exe}`;
  rmSync(inTarget("start"), { recursive: true, force: true });
  mkdirSync(inTarget("start"));
  copyFileSync(sidecar, inTarget("start", `workflow-manager${exe}`));
  copyFileSync(inTarget("debug", app), inTarget("start", app));
  say("Opening Workflow Manager.");
  run(inTarget("start", app), []);
}

function test() {
  buildForTests();
  run("cargo", ["test", ...WORKSPACE]);
  if (isLinux) {
    process.env.WORKFLOW_AGENT_PROGRAMS = inTarget("agent-programs");
    installAgentPrograms(process.env.WORKFLOW_AGENT_PROGRAMS);
    return onVirtualDisplay(tool("vitest", ["run", ...extra]));
  }
  say("The tests in the real window need WebKitWebDriver, so they run on Linux only.");
  run(...tool("vitest", ["run", "--exclude", "**/*.window.test.ts", ...extra]));
}

function testQuick() {
  setUp(["compiler", "window", "git"]);
  // The app embeds the page, but no test here looks at it, and a new one would rebuild the app.
  if (!existsSync(join(root, "ui", "dist", "index.html"))) buildUi();
  process.env.WORKFLOW_BINARIES = inTarget("debug");
  return testQuickly(WORKSPACE, extra);
}

function lint() {
  setUp(["compiler", "window", "linters"]);
  checkLayers();
  run("cargo", ["fmt", "--all", "--check"]);
  run(...tool("biome", ["ci", "--error-on-warnings"]));
  run(...tool("tsc", []));
  run("cargo", ["clippy", "--workspace", "--locked", "--all-targets", "--", "-D", "warnings"]);
  lintFuzz();
}

function generate() {
  buildForTests();
  process.env.UPDATE_GENERATED = "1";
  run("cargo", ["test", ...WORKSPACE, "up_to_date"]);
}

function screenshots() {
  if (!isLinux) throw new Stop("Screenshots need WebKitWebDriver, so they are taken on Linux.");
  buildForTests();
  onVirtualDisplay(tool("tsx", ["scripts/screenshots.ts", ...extra]));
}

function buildReleaseApp() {
  setUp(["compiler", "window", "window-tests"]);
  buildUi();
  const app = ["--features", "embedded-ui", "-p", "workflow-manager-app"];
  run("cargo", ["build", "--locked", "--release", ...app]);
  return inTarget("release", "workflow-manager-app");
}

function bench() {
  setUp(["compiler", "git", "npm", "bench"]);
  /** @param {string} name */
  const has = (name) => extra.some((arg) => arg.split("=")[0] === name);
  const timesWidth = !has("--help") && (!has("--only") || /\bwidth\b/.test(extra.join(" ")));
  // A sidecar that is given may be of another version than the app that would be built.
  const buildsApp = isLinux && timesWidth && !has("--app") && !has("--sidecar");
  const app = buildsApp ? ["--app", buildReleaseApp()] : [];
  // It builds the sidecar itself, since its options say which builds are needed.
  const command = tool("tsx", ["scripts/bench/main.ts", ...extra, ...app]);
  if (!buildsApp && !(isLinux && has("--app"))) return run(...command);
  setUp(["window-tests"]);
  onVirtualDisplay(command);
}

function faults() {
  if (!isLinux) throw new Stop("The fault campaign mounts file systems, so it runs on Linux.");
  setUp(["compiler", "window", "faults"]);
  buildUi();
  run("cargo", ["build", "--locked", "--release", "-p", "workflow-manager"]);
  process.env.WORKFLOW_SIDECAR = inTarget("release", "workflow-manager");
  const campaign = ["test", ...WORKSPACE, "--bench", "campaign"];
  run("cargo", [...campaign, "--no-run"]);
  const oneByOne = ["--", "--nocapture", "--test-threads=1", ...extra];
  run("unshare", ["--user", "--map-root-user", "--mount", "cargo", ...campaign, ...oneByOne]);
}

function benchWindow() {
  if (!isLinux)
    throw new Stop("The window's benchmark needs WebKitWebDriver, so it runs on Linux.");
  buildReleaseApp();
  run("cargo", ["build", "--locked", "--release", "-p", "workflow-manager"]);
  process.env.WORKFLOW_BINARIES = inTarget("release");
  onVirtualDisplay(tool("tsx", ["scripts/bench/window/main.ts", ...extra]));
}

/** @type {Record<string, () => void | Promise<void>>} */
const commands = {
  start,
  test,
  "test-quick": testQuick,
  lint,
  "test-wine": () => testUnderWine(extra),
  "lint-systems": lintOtherSystems,
  bundle: () => bundle(extra),
  generate,
  screenshots,
  bench,
  faults,
  fuzz: () => fuzz(extra),
  "bench-window": benchWindow,
};
try {
  const command = commands[process.argv[2] ?? ""];
  if (!command) throw new Stop(`Name one of: ${Object.keys(commands).join(", ")}.`);
  await command();
} catch (error) {
  if (!(error instanceof Stop)) throw error;
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
