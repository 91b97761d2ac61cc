import { describe, expect, test } from "vitest";
import { readOptions } from "./options";
import { copiedTasks, readPlan } from "./plan";
import { median, medians, sample } from "./sampling";
import { chain, fanIn, fanOut, oneParent, randomGraph, SHAPES } from "./shapes";
import { markdownTable } from "./table";
import { atMost, atMostTimes, both, fasterThanPeers } from "./verdicts";

describe("sampling", () => {
  test("a median is of numbers, odd or even in count", () => {
    expect(median([100, 9, 20])).toBe(20);
    expect(medians([{ add: 4 }, { add: 1 }, { add: 30 }, { add: 2 }])).toEqual({ add: 3 });
    expect(() => median([])).toThrow();
  });

  test("warm-up rounds are dropped, and a server out of time still gives the least", async () => {
    let round = 0;
    const warmUp = { least: 1, most: 2, seconds: 3600 };
    const timed = { least: 3, most: 100, seconds: 0 };
    expect(await sample({ warmUp, timed }, async () => ++round)).toEqual([3, 4, 5]);
  });
});

describe("verdicts", () => {
  test("a limit may be reached but not passed", () => {
    expect([150, 151].map((tokens) => atMost(tokens, 150, "tokens").met)).toEqual([true, false]);
    expect([4, 4.001].map((cost) => atMostTimes(cost, 2, 2, "").met)).toEqual([true, false]);
    expect(both(atMost(1, 1, "tokens"), atMost(18, 17, "calls")).met).toBe(false);
  });

  test("speed is held against the fastest peer, and not judged without one", () => {
    expect(fasterThanPeers(2, [900, 78], 40)).toMatchObject({ met: false, ratio: "39.0×" });
    expect(fasterThanPeers(2, [900, 80], 40).met).toBe(true);
    expect(fasterThanPeers(2, [], 40).met).toBeNull();
  });

  test("the table puts each figure under its server", () => {
    const row = { measure: "Size", cells: { B: "9" }, verdict: atMost(9, 8, "MB") };
    const lastLine = markdownTable(["A", "B"], [row]).split("\n").at(-1);
    expect(lastLine).toBe("| Size |  | 9 | ≤ 8 MB | **missed** |");
  });
});

describe("graphs", () => {
  test.each(Object.entries(SHAPES))("%s links only backwards, within the limit", (_, { draw }) => {
    const { tasks, added } = draw(2500, 1);
    expect(tasks).toHaveLength(2500);
    const faulty = [...tasks, added(2501)].filter(
      ({ dependencies, parent }, index) =>
        dependencies.length > 1000 ||
        [...dependencies, ...(parent ? [parent] : [])].some((other) => other < 1 || other > index),
    );
    expect(faulty).toEqual([]);
  });

  test("an added task keeps to the shape", () => {
    expect(chain(100).added(105).dependencies).toEqual([104]);
    expect(fanOut(100).added(105).dependencies).toEqual([1]);
    expect(oneParent(100).added(105).parent).toBe(1);
    expect(fanIn(100).added(105).dependencies).toEqual([100]);
  });

  test("fans are as wide as a task may wait for", () => {
    const widths = fanIn(2500).tasks.map(({ dependencies }) => dependencies.length);
    expect(widths.filter(Boolean)).toEqual([1000, 1000, 497]);
  });

  test("a random graph depends only on its seed", () => {
    expect(randomGraph(100, 1).tasks).toEqual(randomGraph(100, 1).tasks);
    expect(randomGraph(100, 1).tasks).not.toEqual(randomGraph(100, 2).tasks);
  });

  test("copies of the plan depend only on themselves", () => {
    const plan = readPlan(readOptions([]).planFile);
    const second = copiedTasks(plan, 30).slice(15);
    const shifted = second.map((task) => task.dependencies.map((position) => position - 15));
    expect(shifted).toEqual(plan.tasks.map((task) => task.dependencies));
  });
});
