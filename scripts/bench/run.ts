// Runs a benchmark as a program, and leaves no server or scratch folder behind.
import { Stop } from "../shell.mjs";
import { killRunningServers } from "./client";
import { removeScratchHomes } from "./folders";

export async function runBenchmark(benchmark: () => Promise<void>) {
  process.on("exit", () => {
    killRunningServers();
    removeScratchHomes();
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  try {
    await benchmark();
  } catch (error) {
    console.error(error instanceof Stop ? error.message : error);
    process.exit(1);
  }
}
