import { expect, test } from "vitest";
import { blocksOf } from "./blocks";
import { linesOfGaps, newLineOf, oldLineOf, patchOf } from "./patch";

const HEAD = "diff --git a/f b/f\n--- a/f\n+++ b/f\n";
const fileOf = (patch) => ({ path: "f", kind: "modified", old_blob: "1", patch });
const linesOf = (blocks) => blocks.flatMap((block) => block.lines ?? []);

test("with every gap unfolded, the two sides are the whole old and new file", () => {
  const old = [..."abcdefghijklmnopqrst"];
  const file = fileOf(
    `${HEAD}@@ -2,6 +2,8 @@\n b\n c\n d\n+X\n+Y\n e\n f\n g\n@@ -11,7 +13,6 @@\n k\n l\n m\n-n\n o\n p\n q\n`,
  );
  const hidden = (blocks) => blocks.filter(({ kind }) => kind === "gap").map((gap) => gap.hidden);
  expect(hidden(blocksOf(file, false))).toEqual([1, 3, null]);

  const shown = { 0: { top: 0, bottom: 20 }, 1: { top: 2, bottom: 20 }, 2: { top: 20, bottom: 0 } };
  const blocks = blocksOf(file, false, { lines: linesOfGaps(file, `${old.join("\n")}\n`), shown });
  const side = (numberOf) =>
    linesOf(blocks)
      .filter(numberOf)
      .map((line) => [numberOf(line), line.content]);
  const counted = (texts) => [...texts].map((text, at) => [at + 1, text]);
  expect(hidden(blocks)).toEqual([]);
  expect(side(oldLineOf)).toEqual(counted(old));
  expect(side(newLineOf)).toEqual(counted("abcdXYefghijklmopqrst"));
});

test("side by side, no block ends between a removed line and its replacement", () => {
  const file = fileOf(`${HEAD}@@ -1,31 +1,31 @@\n a\n${"-b\n".repeat(30)}${"+c\n".repeat(30)}`);
  const blocks = blocksOf(file, true).map((block) =>
    block.lines.map((line) => line.content).join(""),
  );
  expect(blocks).toEqual([`a${"bc".repeat(10)}`, "bc".repeat(10), "bc".repeat(10)]);
});

test("a change that no line shows is noted", () => {
  const modes = "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n";
  expect(patchOf(fileOf(modes)).modes).toEqual({ from: "100644", to: "100755" });
  const ending = `${HEAD}@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n`;
  expect(patchOf(fileOf(ending)).lastNewline).toBe("removed");
});
