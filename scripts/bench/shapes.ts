// Dependency graphs that can be drawn at any size. In each, finishing the next task or adding
// one touches about as many others however large the graph is.

/** How a task is tied to others, by their positions. The first is 1. */
export interface Links {
  dependencies: number[];
  parent?: number;
  completed?: boolean;
}

export interface Graph {
  tasks: Links[];
  /** The links of a task that is added later, at `position`. */
  added(position: number): Links;
}

const MOST_DEPENDENCIES = 1000;

function positions(first: number, last: number) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function growing(size: number, links: (position: number) => Links): Graph {
  return { tasks: positions(1, size).map(links), added: links };
}

export function chain(size: number): Graph {
  return growing(size, (position) => ({ dependencies: position === 1 ? [] : [position - 1] }));
}

export function fanOut(size: number): Graph {
  return growing(size, (position) =>
    position === 1 ? { dependencies: [], completed: true } : { dependencies: [1] },
  );
}

/** Runs of free tasks, each followed by a task that waits for the whole run. */
export function fanIn(size: number): Graph {
  const stride = MOST_DEPENDENCIES + 1;
  const tasks = positions(1, size).map((position) => {
    const endsRun = position % stride === 0 || position === size;
    const runStart = position - ((position - 1) % stride);
    return { dependencies: endsRun ? positions(runStart, position - 1) : [] };
  });
  return { tasks, added: () => ({ dependencies: [Math.min(stride, size)] }) };
}

export function oneParent(size: number): Graph {
  return growing(size, (position) =>
    position === 1 ? { dependencies: [] } : { dependencies: [], parent: 1 },
  );
}

/**
 * Each task holds up one to three later ones, anywhere in the graph. Drawing dependencies instead
 * would give the first tasks more dependents the larger the graph is.
 */
export function randomGraph(size: number, seed: number): Graph {
  const between = seededIntegers(seed);
  const draw = (count: number, first: number, last: number) => [
    ...new Set(Array.from({ length: count }, () => between(first, last))),
  ];
  const tasks = positions(1, size).map((): Links => ({ dependencies: [] }));
  for (const position of positions(1, size - 1)) {
    for (const dependent of draw(between(1, 3), position + 1, size)) {
      tasks[dependent - 1]?.dependencies.push(position);
    }
  }
  return { tasks, added: () => ({ dependencies: draw(2, 1, size) }) };
}

/** A linear congruential generator, of which only the good, high bits matter. */
export function seededIntegers(seed: number) {
  let state = Math.imul(seed, 0x9e3779b9);
  return (first: number, last: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return first + Math.floor((state / 2 ** 32) * (last - first + 1));
  };
}

export const SHAPES: Record<string, { label: string; draw(size: number, seed: number): Graph }> = {
  chain: { label: "Chain", draw: chain },
  "fan-out": { label: "Fan out of one root", draw: fanOut },
  "fan-in": { label: "Fans into waiting tasks", draw: fanIn },
  parent: { label: "Subtasks of one parent", draw: oneParent },
  random: { label: "Random graph", draw: randomGraph },
};
