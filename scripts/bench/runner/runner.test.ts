import { expect, test } from "vitest";
import { bestListSchedule, chainsFrom, listSchedule } from "./schedule";
import { drawJobs } from "./workload";

const job = (seconds: number, ...dependencies: number[]) => ({ seconds, dependencies });

test("a list schedule keeps to the dependencies, the priorities and the number of agents", () => {
  const jobs = [job(2), job(2), job(1), job(5, 3)];
  expect(chainsFrom(jobs)).toEqual([2, 2, 6, 5]);
  expect([1, 2, 3].map((agents) => listSchedule(jobs, agents, [4, 3, 2, 1]))).toEqual([10, 8, 6]);
  expect(listSchedule(jobs, 2, chainsFrom(jobs))).toBe(6);
});

test("the best list schedule is found where the longest chain first is not it", () => {
  const jobs = [3, 3, 2, 2, 2].map((seconds) => job(seconds));
  expect([listSchedule(jobs, 2, chainsFrom(jobs)), bestListSchedule(jobs, 2)]).toEqual([7, 6]);
});

test("the jobs depend only on their seed, link backwards, and all lead to the last", () => {
  const jobs = drawJobs(1);
  expect(jobs).toHaveLength(30);
  expect(jobs).toEqual(drawJobs(1));
  expect(jobs.filter(({ dependencies }, at) => dependencies.some((it) => it > at))).toEqual([]);
  expect(new Set(jobs.flatMap(({ dependencies }) => dependencies)).size).toBe(29);
});
