// A scripted agent for `run --command`. It edits its task's files, and takes its task's time.
import { appendFileSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {{ seconds: number, files: string[], line: string, needs: string[] }} Assignment */

const [assignmentsFile = "", logFile = ""] = process.argv.slice(2);
/** @type {Record<string, Assignment>} */
const assignments = JSON.parse(readFileSync(assignmentsFile, "utf8"));
const task = process.env.WORKFLOW_TASK_ID ?? "";
const own = assignments[task];
if (!own) throw new Error(`There is nothing to do for '${task}'.`);

const prompt = await text(process.stdin);
for (const id of own.needs) {
  const { files = [], line = "" } = assignments[id] ?? {};
  if (!files.every((file) => readFileSync(file, "utf8").includes(line))) {
    throw new Error(`${task} was started without the work of ${id}.`);
  }
}
for (const file of own.files) appendFileSync(file, own.line);
// Counted from the start of the process, so that Node's own start is part of the task's time.
await sleep(Math.max(0, own.seconds * 1000 - performance.now()));
const start = performance.timeOrigin;
const turn = { task, prompt, start, end: start + performance.now() };
appendFileSync(logFile, `${JSON.stringify(turn)}\n`);
console.log(`Edited ${own.files.join(", ")}.`);
