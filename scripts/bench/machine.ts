// What the operating system says about this machine and its processes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { arch, availableParallelism, cpus, loadavg, release, type } from "node:os";
import { descendants } from "../../ui/e2e/processes";
import { output } from "../shell.mjs";

export function currentLoad() {
  return process.platform === "win32" ? "unknown" : (loadavg()[0] ?? 0).toFixed(1);
}

export function describeMachine(folder: string, loadAtStart: string) {
  return [
    `${cpus()[0]?.model.trim() ?? "Unknown CPU"}, ${availableParallelism()} cores`,
    `${type()} ${release()} ${arch()}`,
    `Node ${process.versions.node}`,
    `file system ${fileSystem(folder)}`,
    `load ${loadAtStart} before and ${currentLoad()} after.`,
  ].join("; ");
}

function fileSystem(folder: string) {
  if (process.platform === "linux") {
    return output("df", ["--output=fstype", folder])?.trim().split("\n")[1] ?? "unknown";
  }
  const device = output("df", ["-P", folder])?.split("\n")[1]?.split(" ")[0];
  const mounts = output("mount", [])?.split("\n");
  const mount = mounts?.find((line) => line.startsWith(`${device} `));
  return mount?.match(/\((\w+)/)?.[1] ?? "unknown";
}

/** Null where the system has neither /proc nor ps. Only /proc tells the peak. */
export function residentMegabytes(pid: number | undefined, when: "now" | "peak" = "now") {
  const status = `/proc/${pid}/status`;
  const line = when === "now" ? /^VmRSS:\s*(\d+)/m : /^VmHWM:\s*(\d+)/m;
  const kibibytes = existsSync(status)
    ? readFileSync(status, "utf8").match(line)?.[1]
    : when === "now" && output("ps", ["-o", "rss=", "-p", String(pid)]);
  return kibibytes ? (Number(kibibytes) * 1024) / 1e6 : null;
}

/** Starts the process's peak again from its present size. Only Linux can. */
export function resetPeakMemory(pid: number | undefined) {
  if (process.platform === "linux") writeFileSync(`/proc/${pid}/clear_refs`, "5");
}

/** Of a process and all that it has started, running or ended. Only Linux tells. */
export function processorSeconds(pid: number | undefined) {
  if (process.platform !== "linux") return null;
  const ticks = [pid, ...descendants(pid).map((child) => child.pid)].flatMap((each) => {
    const fields = readFileSync(`/proc/${each}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    // User and system time, its own and then that of the children that it has collected.
    return fields.slice(11, 15).map(Number);
  });
  return ticks.reduce((sum, count) => sum + count, 0) / 100;
}
