// The compilers and libraries that Rust and Tauri take from the system.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { output, run, Stop, say } from "./shell.mjs";

/**
 * @typedef {"compiler" | "window" | "git" | "window-tests" | "chromium" | "faults" | "wine"
 *   | "resource-compiler" | "bench"} Need
 */
/** @typedef {{ program: string, commands: string[][], packages: Record<Need, string> }} Manager */

/** @type {Manager[]} Packages follow the last command. */
const MANAGERS = [
  {
    program: "apt-get",
    commands: [["update"], ["install", "-y", "--no-install-recommends"]],
    packages: {
      compiler: "build-essential",
      window: "pkg-config libwebkit2gtk-4.1-dev",
      git: "git",
      "window-tests":
        "webkit2gtk-driver xvfb xauth fonts-noto-cjk dbus-daemon dbus-bin xdotool make",
      chromium: "chromium chromium-driver",
      faults: "util-linux strace bindfs faketime",
      wine: "wine wine64 gcc-mingw-w64-x86-64-win32",
      "resource-compiler": "llvm",
      bench: "time util-linux",
    },
  },
  {
    program: "dnf",
    commands: [["install", "-y"]],
    packages: {
      compiler: "gcc",
      window: "pkgconf-pkg-config webkit2gtk4.1-devel",
      git: "git",
      "window-tests":
        "/usr/bin/WebKitWebDriver xorg-x11-server-Xvfb xorg-x11-xauth dbus-daemon dbus-tools xdotool make",
      chromium: "chromium chromedriver",
      faults: "util-linux strace bindfs libfaketime",
      wine: "wine mingw64-gcc",
      "resource-compiler": "llvm",
      bench: "time util-linux",
    },
  },
  {
    program: "pacman",
    commands: [["-S", "--needed", "--noconfirm"]],
    packages: {
      compiler: "base-devel",
      window: "pkgconf webkit2gtk-4.1",
      git: "git",
      "window-tests": "webkitgtk-6.0 xorg-server-xvfb xorg-xauth dbus xdotool make",
      chromium: "chromium",
      faults: "util-linux strace bindfs libfaketime",
      wine: "wine mingw-w64-gcc",
      "resource-compiler": "llvm",
      bench: "time util-linux",
    },
  },
];

/** @param {string} program */
function isOnPath(program) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .some((folder) => existsSync(join(folder, program)));
}

/** @type {Record<Need, { what: string, isPresent: () => boolean }>} */
const LINUX_NEEDS = {
  compiler: { what: "a C compiler", isPresent: () => isOnPath("cc") },
  window: {
    what: "WebKitGTK 4.1 with its headers",
    isPresent: () => output("pkg-config", ["--exists", "webkit2gtk-4.1"]) !== null,
  },
  git: { what: "git", isPresent: () => isOnPath("git") },
  "window-tests": {
    what: "WebKitWebDriver, Xvfb, D-Bus, xdotool and make",
    isPresent: () =>
      [
        "WebKitWebDriver",
        "xvfb-run",
        "xauth",
        "dbus-daemon",
        "dbus-monitor",
        "xdotool",
        "make",
      ].every(isOnPath),
  },
  chromium: { what: "Chromium and its driver", isPresent: () => isOnPath("chromedriver") },
  wine: {
    what: "Wine and MinGW",
    isPresent: () => ["wine", "x86_64-w64-mingw32-gcc"].every(isOnPath),
  },
  "resource-compiler": { what: "llvm-rc", isPresent: () => isOnPath("llvm-rc") },
  bench: { what: "GNU time and prlimit", isPresent: () => ["time", "prlimit"].every(isOnPath) },
  faults: {
    what: "unshare, strace, bindfs and libfaketime",
    isPresent: () => ["unshare", "strace", "bindfs", "faketime"].every(isOnPath),
  },
};

/** @param {Need[]} needs */
export function installSystemPackages(needs) {
  if (process.platform === "darwin") installOnMacOs();
  else if (process.platform === "win32") installOnWindows();
  else installOnLinux(needs.filter((need) => !LINUX_NEEDS[need].isPresent()));
}

/** @param {Need[]} missing */
function installOnLinux(missing) {
  if (missing.length === 0) return;
  const what = missing.map((need) => LINUX_NEEDS[need].what).join("; ");
  const manager = MANAGERS.find(({ program }) => isOnPath(program));
  if (!manager)
    throw new Stop(`Install these with your package manager, then run this again: ${what}.`);

  const packages = missing.flatMap((need) => manager.packages[need].split(" "));
  const commands = manager.commands.map((args) => [manager.program, ...args]);
  commands.at(-1)?.push(...packages);
  const isRoot = process.getuid?.() === 0;
  const canSudo = () =>
    isOnPath("sudo") && (process.stdin.isTTY || output("sudo", ["-n", "true"]) !== null);
  process.env.DEBIAN_FRONTEND = "noninteractive";
  install(
    what,
    isRoot ? commands : commands.map((command) => ["sudo", ...command]),
    isRoot || canSudo(),
  );
}

function installOnMacOs() {
  if (output("xcode-select", ["-p"]) !== null) return;
  install("Apple's command line tools", [["xcode-select", "--install"]], true);
  throw new Stop("Finish the installer that has opened, then run this again.");
}

function installOnWindows() {
  const usesMsvc = output("rustc", ["-vV"])?.includes("msvc");
  const vswhere = join(
    process.env["ProgramFiles(x86)"] ?? "",
    "Microsoft Visual Studio/Installer/vswhere.exe",
  );
  if (
    !usesMsvc ||
    output(vswhere, ["-products", "*", "-find", "VC/Tools/MSVC/**/link.exe"])?.trim()
  )
    return;
  const options =
    "--wait --passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended";
  const command = [
    "winget",
    "install",
    "Microsoft.VisualStudio.2022.BuildTools",
    "--override",
    options,
  ];
  install("Microsoft's C++ build tools", [command], output("winget", ["--version"]) !== null);
}

/**
 * Runs the commands, or else stops with them written out for the person to run.
 * @param {string} what
 * @param {string[][]} commands
 * @param {boolean} mayRun
 */
function install(what, commands, mayRun) {
  const quoted = (/** @type {string} */ word) => (word.includes(" ") ? `"${word}"` : word);
  const written = commands.map((command) => command.map(quoted).join(" ")).join(" && ");
  const byHand = new Stop(`Could not install ${what}. Run this, then try again:\n\n  ${written}`);
  if (!mayRun) throw byHand;
  say(`Installing ${what}:\n    ${written}`);
  try {
    for (const [program = "", ...args] of commands) run(program, args);
  } catch {
    throw byHand;
  }
}
