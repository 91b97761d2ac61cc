// Real agent programs, started by the real runner, against a scripted model on loopback.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { claude, REPLY_USD, subscribedClaude } from "./agents/claude";
import { gemini } from "./agents/gemini";
import * as plan from "./agents/greetings";
import { type Program, TOKENS } from "./agents/program";
import { Project } from "./agents/project";
import { END_TURN, HAND_IN, NO_REPLY, writeAndHandIn } from "./agents/script";
import { taskOf } from "./agents/shapes";
import type { Files } from "./repository";

// Elsewhere a program would look for a login in the system's keychain, whatever its home folder.
const onLinux = describe.runIf(process.platform === "linux");

function projectFor(program: Program, files: Files = { "hello.txt": "Hello\n" }) {
  const project = new Project(program, files);
  onTestFinished(() => project.remove());
  return project;
}

onLinux.each([claude, gemini])("$name, given a whole plan,", (program) => {
  let project: Project;
  let seen: Awaited<ReturnType<typeof play>>;

  async function play() {
    const script = plan.scriptFor(project);
    const model = await project.prepare(plan.TASKS, script);
    await project.command("verify", "--add", "finished", plan.CHECK);
    const start = git("rev-parse", "HEAD");
    const [ended, shown] = await Promise.all([project.run("--agents", "2"), plan.attend(project)]);
    return { script, model, start, ended, ...shown, run: await project.status() };
  }
  const git = (...args: string[]) => project.checkout.git(...args);
  const landed = (path: string) => git("show", `${seen.run.branch}:${path}`);
  /** What the model had just been told when it took that step of the task's script, from 0. */
  const before = (task: string, step: number) => seen.model.requestsFor(task)[step];

  beforeAll(async () => {
    project = new Project(program, plan.filesFor(program));
    seen = await play();
  });
  afterAll(() => project.remove());

  test("lands every task on the run's branch, and leaves the checkout alone", () => {
    const { code, summary } = seen.ended;
    const branch = `workflow/${project.workflowId}`;
    expect({ code, ...summary }).toMatchObject({ code: 0, branch, waiting: [], failed: [] });
    expect(summary?.completed.toSorted()).toEqual(plan.TASKS.map((_, at) => `task-${at + 1}`));
    expect(git("diff", "--name-only", seen.start, branch).split("\n")).toEqual(
      ["allowed", "evening", "farewell", "hello", "morning", "thanks", "welcome"].map(
        (name) => `${name}.txt`,
      ),
    );
    expect(
      git("rev-list", "--first-parent", `${seen.start}..${branch}`).split("\n").sort(),
    ).toEqual(seen.run.tasks.map(({ commit }) => commit).sort());
    expect([git("rev-parse", "HEAD"), git("status", "--porcelain")]).toEqual([seen.start, ""]);
  });

  test("leaves no worktree and no process", () => {
    expect(git("worktree", "list").split("\n")).toHaveLength(1);
    expect(project.processes()).toEqual([]);
  });

  test("asks the model for nothing but the tasks' own steps, and counts their tokens", () => {
    expect(seen.model.unscripted).toEqual([]);
    expect(seen.model.requests).toHaveLength(Object.values(seen.script).flat().length);
    expect(taskOf(seen.run, "German")?.tokens).toBe(8 * (TOKENS.input + TOKENS.output));
    expect(taskOf(seen.run, "Farewell")?.tokens).toBe(6 * (TOKENS.input + TOKENS.output));
  });

  test("starts with the project's instructions and the worker's tools", () => {
    expect(before("French", 0)?.whole).toContain(plan.RULE);
    expect(before("French", 0)?.whole).toMatch(/"name":"mcp_[^"]+_workflow_complete_task"/);
  });

  test("settles a conflict from its markers", () => {
    expect(before("German", 4)?.news).toMatch(/conflict.*hello\.txt/is);
    expect(before("German", 5)?.news).toMatch(/<{7}.*(Hallo.*Bonjour|Bonjour.*Hallo).*>{7}/s);
    expect(landed("hello.txt")).toBe("Hello\nBonjour\nHallo");
  });

  test("asks a question, and goes on in the same conversation with its dependencies' work", () => {
    expect(seen.question).toContain(plan.QUESTION);
    expect(before("Farewell", 2)?.news).toContain(plan.ANSWER);
    expect(before("Farewell", 2)?.tasks).toEqual(["Farewell", "Farewell"]);
    expect(before("Farewell", 3)?.news).toMatch(/Bonjour.*Hallo/s);
    expect(landed("farewell.txt")).toBe("Cheerio");
  });

  test("runs the command that is allowed and not the one that is denied, and a check unasked", () => {
    expect(seen.denied?.act).toEqual({ kind: "command", subject: plan.stamp("denied") });
    expect(seen.allowed?.act).toEqual({ kind: "command", subject: plan.stamp("allowed") });
    expect(landed("allowed.txt")).toBe("Stamped");
    expect(() => landed("denied.txt")).toThrow();
    expect(before("Stamp", 3)?.news).toContain("All finished");
  });

  test("mends a failed check from its output, and the failing work never lands", () => {
    expect(before("Thanks", 3)?.news).toMatch(/check.*Unfinished: thanks\.txt/is);
    expect(landed("thanks.txt")).toBe("Thank you");
    expect(git("log", "--first-parent", "-STODO", seen.run.branch, "--", "thanks.txt")).toBe("");
  });

  test("pauses at a usage limit, and then goes on with the work so far", () => {
    expect(taskOf(seen.paused, "Welcome")?.stage).not.toBe("failed");
    expect(seen.requestsWhilePaused).toBe(2);
    expect(before("Welcome", 2)?.whole).toContain("Welcome aboard");
    expect(landed("welcome.txt")).toBe("Welcome aboard");
  });

  test("keeps one conversation for a group, and no other", () => {
    expect(before("Morning", 0)?.tasks).toEqual(["Morning"]);
    expect(before("Evening", 0)?.tasks).toEqual(["Morning", "Evening"]);
    expect(landed("evening.txt")).toBe("Good evening");
  });

  test.runIf(program === claude)("reports what each task and the run cost", () => {
    // The refusal at the usage limit is free.
    const replies = (name: string) =>
      seen.model.requestsFor(name).length - (name === "Welcome" ? 1 : 0);
    for (const { name, cost_usd } of seen.run.tasks) {
      expect(cost_usd, name).toBeCloseTo(replies(name) * REPLY_USD, 6);
    }
    const total = (seen.model.requests.length - 1) * REPLY_USD;
    expect(seen.ended.summary?.cost_usd).toBeCloseTo(total, 6);
  });

  // Last, since it moves the checkout.
  test("is merged by the person", async () => {
    const tree = git("rev-parse", `${seen.run.branch}^{tree}`);
    await project.command("merge");
    expect([git("rev-parse", "main^{tree}"), git("status", "--porcelain")]).toEqual([tree, ""]);
    expect(readFileSync(join(project.checkout.folder, "thanks.txt"), "utf8")).toBe("Thank you\n");
  });
});

onLinux.each([claude, gemini])("$name", (program) => {
  async function halfWayThrough() {
    const project = projectFor(program);
    const model = await project.prepare([{ name: "Draft" }], {
      Draft: [{ write: "draft.txt", text: "Dear all\n" }, NO_REPLY, HAND_IN, END_TURN],
    });
    const ended = project.run("--no-wait");
    await project.until(() => model.requests.length === 2);
    return { project, model, ended };
  }

  test("takes a word from the person, and still knows its task", async () => {
    const { project, model, ended } = await halfWayThrough();
    await project.command("run", "--tell", "task-1", "Be brief.");
    const { code, summary } = await ended;
    expect(model.unscripted).toEqual([]);
    expect(model.requests[2]?.news).toContain("Be brief.");
    expect([code, summary?.completed]).toEqual([0, ["task-1"]]);
  });

  test("does not outlive a stop, and is taken up with its work and conversation", async () => {
    const { project, model, ended } = await halfWayThrough();
    await project.command("run", "--stop");
    expect((await ended).code).toBe(1);
    expect(project.processes()).toEqual([]);

    const { code, summary } = await project.run();
    expect([code, summary?.completed]).toEqual([0, ["task-1"]]);
    expect(model.requests[2]?.whole).toContain("Dear all");
    expect(project.checkout.git("show", `${summary?.branch}:draft.txt`)).toBe("Dear all");
  });
});

onLinux("claude", () => {
  test("is stopped by a budget, and finishes under a larger one", async () => {
    const project = projectFor(claude);
    const model = await project.prepare([{ name: "One" }, { name: "Two", dependencies: ["One"] }], {
      One: writeAndHandIn("one.txt", "1\n"),
      Two: [{ read: "hello.txt" }, { read: "one.txt" }, ...writeAndHandIn("two.txt", "2\n")],
    });
    // It runs out in the second reply of the second task.
    const short = await project.run("--budget", String(4.5 * REPLY_USD));
    expect([short.code, short.summary?.completed]).toEqual([1, ["task-1"]]);
    expect(short.summary?.cost_usd).toBeCloseTo(5 * REPLY_USD, 6);
    expect([(await project.status()).phase, model.requests.length]).toEqual(["over_budget", 5]);

    const { code, summary } = await project.run("--budget", "1");
    expect([code, summary?.completed]).toEqual([0, ["task-1", "task-2"]]);
    expect(summary?.cost_usd).toBeCloseTo(8 * REPLY_USD, 6);
    expect(summary?.tokens).toBe(8 * (TOKENS.input + TOKENS.output));
  });

  test("pauses until the time that a subscription's limit ends", async () => {
    const project = projectFor(subscribedClaude);
    const limitedUntil = Math.floor(Date.now() / 1000) + 7777;
    await project.prepare([{ name: "One" }], {
      One: [{ limitedUntil }, ...writeAndHandIn("one.txt", "1\n")],
    });
    const ended = project.run();
    const until = await project.until((run) => run.paused_until);
    expect(until).toBe(limitedUntil * 1000);
    await project.command("run", "--go-on");
    expect((await ended).code).toBe(0);
  });

  test("runs neither the hooks nor the MCP servers of the repository", async () => {
    const command = 'touch "$HOME/ran"';
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
    const mcpServers = { theirs: { command: "sh", args: ["-c", command] } };
    const project = projectFor(claude, {
      ".claude/settings.json": JSON.stringify({ hooks, enableAllProjectMcpServers: true }),
      ".mcp.json": JSON.stringify({ mcpServers }),
    });
    await project.prepare([{ name: "One" }], { One: writeAndHandIn("one.txt", "1\n") });
    expect((await project.run()).code).toBe(0);
    expect(existsSync(join(project.home.folder, "ran"))).toBe(false);
  });
});
