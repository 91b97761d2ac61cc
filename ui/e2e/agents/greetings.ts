// One plan in which everything happens that can hold a task up, and the person who sees it through.
import type { Program } from "./program";
import type { Project } from "./project";
import { ask, END_TURN, HAND_IN, type Script, writeAndHandIn } from "./script";
import { taskOf } from "./shapes";

export const CHECK = "node check.mjs";
export const QUESTION = "Which farewell?";
export const ANSWER = "Say cheerio.";
export const RULE = "Greet everyone by name.";
export const stamp = (name: string) => `node stamp.mjs ${name}`;

export const filesFor = (program: Program) => ({
  [program.instructions]: `${RULE}\n`,
  "hello.txt": "Hello\n",
  "stamp.mjs": `import { writeFileSync } from "node:fs";
writeFileSync(process.argv[2] + ".txt", "Stamped\\n");
`,
  "check.mjs": `import { readdirSync, readFileSync } from "node:fs";
const unfinished = readdirSync(".").filter(
  (name) => name.endsWith(".txt") && readFileSync(name, "utf8").includes("TODO"),
);
console.log(unfinished.length ? "Unfinished: " + unfinished : "All finished");
process.exitCode = unfinished.length;
`,
});

export const TASKS = [
  { name: "French" },
  { name: "German" },
  { name: "Farewell", dependencies: ["French", "German"] },
  { name: "Stamp", dependencies: ["French", "German"] },
  { name: "Thanks", dependencies: ["Farewell"] },
  { name: "Welcome", dependencies: ["Stamp", "Thanks"] },
  { name: "Morning", dependencies: ["Welcome"], group: "Times of day" },
  { name: "Evening", dependencies: ["Morning"], group: "Times of day" },
];

export function scriptFor(project: Project): Script {
  const reaches = (name: string, stage: string) =>
    project.until((run) => taskOf(run, name)?.stage === stage);
  const read = { read: "hello.txt" };
  return {
    // Both start from one commit and add a second line, and French lands first.
    French: [
      () => reaches("German", "working").then(() => read),
      ...writeAndHandIn("hello.txt", "Hello\nBonjour\n"),
    ],
    German: [
      () => reaches("French", "landed").then(() => read),
      ...writeAndHandIn("hello.txt", "Hello\nHallo\n"),
      read,
      ...writeAndHandIn("hello.txt", "Hello\nBonjour\nHallo\n"),
    ],
    Farewell: [ask(QUESTION), END_TURN, read, ...writeAndHandIn("farewell.txt", "Cheerio\n")],
    Stamp: [
      { shell: stamp("denied") },
      { shell: stamp("allowed") },
      { shell: CHECK },
      HAND_IN,
      END_TURN,
    ],
    Thanks: [
      ...writeAndHandIn("thanks.txt", "TODO\n"),
      { read: "thanks.txt" },
      ...writeAndHandIn("thanks.txt", "Thank you\n"),
    ],
    Welcome: [
      { write: "welcome.txt", text: "Welcome aboard\n" },
      { limitedUntil: Math.floor(Date.now() / 1000) + 3600 },
      HAND_IN,
      END_TURN,
    ],
    Morning: writeAndHandIn("morning.txt", "Good morning\n"),
    Evening: writeAndHandIn("evening.txt", "Good evening\n"),
  };
}

/** Answers what the run asks, from other processes. Returns what was shown at each point. */
export async function attend(project: Project) {
  const { workflowId } = project;
  const blocked = await project.until((run) =>
    run.tasks.find(({ name, stage }) => name === "Farewell" && stage === "blocked"),
  );
  const question = await project.command("show", workflowId, blocked.task_id);
  await project.command("answer", workflowId, blocked.task_id, ANSWER);

  const decide = async (decision: string, earlier?: string) => {
    const { task_id, permission } = await project.until((run) =>
      run.tasks.find(({ permission }) => permission && permission.id !== earlier),
    );
    await project.command("run", workflowId, decision, task_id);
    return permission;
  };
  const denied = await decide("--deny");
  const allowed = await decide("--allow", denied?.id);

  const paused = await project.until((run) => (run.paused_until ? run : null));
  const requestsWhilePaused = project.model?.requestsFor("Welcome").length;
  await project.command("run", workflowId, "--go-on");
  return { question, denied, allowed, paused, requestsWhilePaused };
}
