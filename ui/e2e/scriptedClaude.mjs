// Stands in for Claude Code: it speaks stream-json, and takes each task's steps from a script.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("./runFixtures").Step} Step */

const [folder = "", ...args] = process.argv.slice(2);
if (args[0] === "auth") {
  console.log(JSON.stringify({ loggedIn: !existsSync(join(folder, "signed-out")) }));
  process.exit();
}

/** @param {string} file */
const read = (file) => JSON.parse(readFileSync(file, "utf8"));
/** @param {object} line */
const print = (line) => console.log(JSON.stringify(line));
/** @param {string} type @param {object} part */
const message = (type, part) => print({ type, message: { content: [part] } });
/** @param {string} name @param {object} input */
const use = (name, input) => message("assistant", { type: "tool_use", name, input });
/** @param {string} content */
const output = (content, is_error = false) =>
  message("user", { type: "tool_result", content, is_error });

const session_id = args.find((arg) => arg.startsWith("--resume="))?.slice(9) ?? randomUUID();
const heard = new EventEmitter();
let [task, cost, isInterrupted] = [process.env.WORKFLOW_TASK_ID ?? "", 0, false];

/** One of the worker's tools, on the real server. @param {string} name @param {object} input */
async function call(name, input) {
  const { mcpServers } = read(args[args.indexOf("--mcp-config") + 1] ?? "");
  const [server = ""] = Object.keys(mcpServers);
  const { command, args: own, env } = mcpServers[server];
  use(`mcp__${server}__${name}`, input);
  const child = spawn(command, own, {
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  /** @param {object} request */
  const send = (request) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`);
  const hello = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "claude-code", version: "1" },
  };
  send({ id: 1, method: "initialize", params: hello });
  await replies.next();
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name, arguments: input } });
  const { result } = JSON.parse((await replies.next()).value);
  child.stdin.end();
  if (result.isError) output(result.content[0].text, true);
}

/** Returns how the turn ends, if it does. @param {Step} step @returns {Promise<object | undefined>} */
async function take(step) {
  if ("say" in step) message("assistant", { type: "text", text: step.say });
  if ("read" in step) use("Read", { file_path: resolve(step.read) });
  if ("write" in step) {
    use("Write", { file_path: resolve(step.write) });
    mkdirSync(dirname(step.write), { recursive: true });
    writeFileSync(step.write, step.text);
  }
  if ("run" in step) {
    use("Bash", { command: step.run });
    if (step.output) output(step.output, step.fails);
  }
  if ("ask" in step) {
    const request = { subtype: "can_use_tool", tool_name: "Bash", input: { command: step.ask } };
    print({ type: "control_request", request_id: randomUUID(), request });
    const [behavior] = await once(heard, "decision");
    if (behavior) output(`The answer was ${behavior}.`, behavior === "deny");
  }
  if ("until" in step)
    while (!existsSync(join(folder, step.until)) && !isInterrupted) await sleep(50);
  if ("spend" in step) cost += step.spend;
  if ("limit" in step) {
    const resetsAt = Math.round(Date.now() / 1000) + step.limit;
    print({ type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt } });
    print({ type: "assistant", error: "rate_limit", message: { content: [] } });
    return { is_error: true };
  }
  if ("question" in step)
    await call("workflow_update_progress", { status: "blocked", note: step.question });
  if ("done" in step) await call("workflow_complete_task", { notes: step.done });
  return "question" in step || "done" in step ? {} : undefined;
}

/** A task's place in its steps is kept in a file, since a later process may go on from it. @param {string} prompt */
async function turn(prompt) {
  task = prompt.match(/Your task:.*?(task-\d+)/s)?.[1] ?? task;
  isInterrupted = false;
  print({ type: "system", subtype: "init", session_id });
  const [steps, place, before] = [
    read(join(folder, "script.json"))[task],
    join(folder, task),
    cost,
  ];
  let end;
  for (let at = existsSync(place) ? read(place) : 0; at < steps.length && !end; at++) {
    end = await take(steps[at]);
    if (isInterrupted && !end) break;
    writeFileSync(place, String(at + 1));
  }
  const usage = { input_tokens: Math.round((cost - before) * 400_000) };
  print({ type: "result", total_cost_usd: cost, usage, ...end });
}

for await (const line of createInterface(process.stdin)) {
  const { type, message, response } = JSON.parse(line);
  if (type === "user") void turn(message.content);
  else if (type === "control_response") heard.emit("decision", response.response.behavior);
  else {
    isInterrupted = true;
    heard.emit("decision");
  }
}
process.exit();
