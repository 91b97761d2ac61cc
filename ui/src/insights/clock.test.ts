import { expect, test, vi } from "vitest";
import { timeAxis } from "./clock";

vi.mock("../i18n", () => ({ locale: () => "en-GB" }));

const start = new Date(2030, 0, 1, 9, 7).getTime();
const labels = (minutes) => {
  const { ticks, label } = timeAxis(start, start + minutes * 60_000, 5);
  return ticks.map(label);
};

test("ticks fall on round times of the person's own day, whatever the span", () => {
  expect(labels(0)).toEqual(["9:06:00", "9:06:15", "9:06:30", "9:06:45", "9:07:00"]);
  expect(labels(60)).toEqual(["9:15", "9:30", "9:45", "10:00"]);
  expect(labels(4 * 24 * 60)).toEqual(["2 Jan", "3 Jan", "4 Jan", "5 Jan"]);
  expect(labels(5_000_000).length).toBeLessThanOrEqual(5);
});
