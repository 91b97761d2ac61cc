import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test, vi } from "vitest";
import { binary } from "../../../ui/e2e/scratch";
import { removeScratchHomes, ScratchHome } from "../folders";
import { type Case, command, labelOf, tool } from "./case";
import { CASES } from "./cases";
import { gitMilliseconds, lockHolds } from "./logs";
import type { Figures } from "./measure";
import { NOT_QUERIES } from "./queries";
import { Session } from "./session";
import { checks, type Outcomes } from "./targets";

// Scratch homes go in the cache folder, which by default is the person's.
await vi.hoisted(async () => {
  process.env.WORKFLOW_BENCH_CACHE = (await import("node:os")).tmpdir();
});

const timed = (kind: Case["kind"]) =>
  [...new Set(CASES.filter((row) => row.kind === kind).map(({ name }) => name))].sort();

describe("the width section has a row for", () => {
  const session = new Session(binary("workflow-manager"), new ScratchHome());
  afterAll(async () => {
    await session.close();
    removeScratchHomes();
  });
  type Tool = { name: string; inputSchema: { properties: object } };
  const listTools = async () => (await (await session.sidecar()).listTools()) as Tool[];

  test("every tool", async () => {
    expect(timed("tool")).toEqual((await listTools()).map(({ name }) => name).sort());
  });

  test("all pages of every tool that has pages", async () => {
    const paged = (await listTools()).filter((tool) => "cursor" in tool.inputSchema.properties);
    const rows = CASES.filter(({ variant }) => variant.endsWith("all pages"));
    expect(new Set(rows.map(({ name }) => name))).toEqual(new Set(paged.map(({ name }) => name)));
  });

  test("every command", async () => {
    // The help's list is laid out by hand, while this one comes from the parser.
    const { text } = await session.run(["completions", "bash"]);
    const words = text.match(/opts="(.+)"/)?.[1]?.split(" ") ?? [];
    const commands = words.filter((word) => !word.startsWith("-") && word !== "help");
    expect(timed("command")).toEqual(commands.sort());
  });

  test("every command of the window, but those listed as no query", () => {
    const bindings = readFileSync("ui/src/backend/bindings.ts", "utf8");
    const commands = [...bindings.matchAll(/__TAURI_INVOKE[^(\n]*\("(\w+)"/g)];
    expect([...timed("window"), ...NOT_QUERIES].sort()).toEqual(
      commands.map(([, name]) => name).sort(),
    );
  });
});

test("no two rows have one name", () => {
  expect(new Set(CASES.map(labelOf)).size).toBe(CASES.length);
});

describe("the targets of the width section", () => {
  const BASE = { ms: 1, firstMs: 1, callMs: 1, megabytes: 10, lockMs: 0 };
  const at = (figures: Partial<Figures>) => ({ ...BASE, ...figures });
  const small = tool("edit", "", {});
  const misses = (outcomes: Outcomes, row = small) =>
    checks(row, outcomes).filter(({ excess }) => excess > 1).length;

  test("ten times the tasks may cost twelve times the time and memory", () => {
    const grown = [{ ms: 12, megabytes: 120 }, { ms: 13 }, { firstMs: 13 }, { megabytes: 121 }];
    expect(grown.map((cost) => misses({ "500": BASE, "5000": at(cost) }))).toEqual([0, 1, 1, 1]);
  });

  test("a year's store may double the time, and a call in the large project take 50 ms", () => {
    expect([2, 2.1].map((ms) => misses({ "50": BASE, year: at({ ms }) }))).toEqual([0, 1]);
    expect([49, 51].map((callMs) => misses({ project: at({ callMs }) }))).toEqual([0, 1]);
  });

  test("the limit on the lock depends on what the call changes", () => {
    const changes = (tasks: number) => tasks;
    const rows = [
      small,
      tool("create", "", {}, { changes }),
      tool("create", "", {}, { changes, isImport: true }),
      command("create", "", [], { changes }),
    ];
    const held = (outcomes: Outcomes) => rows.map((row) => misses(outcomes, row));
    expect(held({ "50": at({ lockMs: 21 }) })).toEqual([1, 1, 1, 1]);
    expect(held({ "500": at({ lockMs: 21 }) })).toEqual([1, 0, 0, 0]);
    expect(held({ "500": at({ lockMs: 251 }) })).toEqual([1, 1, 0, 0]);
  });

  test("a row with no figures is a miss", () => {
    expect(misses({ "50": { fault: "not finished in 20 s" } })).toBe(1);
  });

  test("the logs are read in milliseconds, and a git within another counts once", () => {
    expect(lockHolds("INFO Held the write lock for 412 µs.\n")).toEqual([0.412]);
    const exit = (depth: number) => `d${depth} | main | atexit   |   |  0.250000 |  |  | code:0\n`;
    expect(gitMilliseconds(exit(1) + exit(0) + exit(0))).toBe(500);
  });
});
