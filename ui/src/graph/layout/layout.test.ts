import { expect, test } from "vitest";
import { arrange } from "./arrange";
import { blocksOf, unpack } from "./blocks";
import { draft } from "./draft";
import { layered } from "./layered";
import { NODE } from "./shapes";
import { wrap } from "./wrap";

function structure(size, boxOf, linksOf) {
  const ids = Array.from({ length: size }, (_, n) => n);
  const edges = ids.flatMap((n) =>
    [...new Set(linksOf(n))]
      .filter((from) => from >= 0 && from !== n)
      .map((from) => ({ id: `${from}>${n}`, from: `n${from}`, to: `n${n}` })),
  );
  return { nodes: ids.map((n) => ({ id: `n${n}`, box: boxOf(n) })), edges };
}

const SHAPES = {
  chain: structure(
    40,
    () => null,
    (n) => [n - 1],
  ),
  "chain of boxes": structure(
    60,
    (n) => `b${Math.floor(n / 3)}`,
    (n) => [n - 1],
  ),
  unlinked: structure(
    90,
    (n) => (n % 3 ? `b${n % 3}` : null),
    () => [],
  ),
  mixed: structure(
    70,
    (n) => (n % 7 ? `b${Math.floor(n / 15)}` : null),
    (n) => (n % 4 ? [n - 2, ((n * 7) % Math.max(n, 1)) - 5] : []),
  ),
  "folded groups in a cycle": structure(
    5,
    () => null,
    (n) => [(n + 4) % 5],
  ),
};

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function layOut(place, shape) {
  const blocks = blocksOf(shape);
  return unpack(blocks, wrap(blocks, shape.edges, place(blocks, shape.edges)), false);
}

test.for(Object.entries(SHAPES))(
  "nothing overlaps in the layout or the draft of: %s",
  ([, shape]) => {
    for (const place of [layered, draft]) {
      const { nodes, boxes } = layOut(place, shape);
      const rectOf = ({ id }) => ({ ...nodes.get(id), ...NODE });
      const unboxed = shape.nodes.filter(({ box }) => box === null).map(rectOf);
      for (const rects of [shape.nodes.map(rectOf), [...boxes.values(), ...unboxed]])
        expect(
          rects.filter((one) => rects.some((other) => one !== other && overlap(one, other))),
        ).toEqual([]);
      expect(nodes.size).toBe(shape.nodes.length);
    }
  },
);

test.for(["chain", "chain of boxes", "unlinked"])(
  "the layout is about as wide as a window: %s",
  (name) => {
    const { width, height } = layOut(layered, SHAPES[name]).bounds;
    expect(Math.max(width / height, height / width)).toBeLessThan(3);
  },
);

test("a large graph comes as a draft first, and its layout does not sprawl", () => {
  const [first, last, ...more] = arrange(
    structure(
      300,
      () => null,
      (n) => [n - 1 - ((n * 7) % 31), n - 1 - ((n * 11) % 37)],
    ),
  );
  expect([first.isDraft, last.isDraft, more]).toEqual([true, false, []]);
  expect(last.bounds.height).toBeLessThanOrEqual(3 * first.bounds.height);
  expect(last.nodes).not.toEqual(first.nodes);
});

test("a chain too long for the layered layout is still laid out", () => {
  const last = [
    ...arrange(
      structure(
        2900,
        () => null,
        (n) => [n - 1],
      ),
    ),
  ].at(-1);
  expect([last.isDraft, new Set([...last.nodes.values()].map(JSON.stringify)).size]).toEqual([
    false,
    2900,
  ]);
});
