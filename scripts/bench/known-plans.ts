// Reads other tools' plans and backlogs, whose authors' dependencies are the answers to score by.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const ID_MENTION =
  /\b(?:sub)?tasks?[\s#-]*(?:ID:?\s*)?\d+(?:\.\d+)*(?:(?:\s*(?:,|and|&|-)\s*)+#?\d+(?:\.\d+)*)*|#\d+/gi;
const MOST_TAGS = 3;
const FEWEST_TASKS = 5;
const FEWEST_ITEMS = 10;
const MOST_ITEMS = 1000;
const SHORT_BACKLOG = 14;

export interface KnownTask {
  name: string;
  description: string;
  /** Of a backlog's item. A plan is written all at once. */
  created_at?: string;
  dependencies: KnownTask[];
}

export interface KnownPlan {
  kind: "Feature plans" | "Whole backlogs" | "Open items" | "Runs of 14";
  title: string;
  tasks: KnownTask[];
}

interface TaskMasterTag {
  tasks: {
    id: number | string;
    title?: string;
    description?: string;
    details?: string;
    dependencies?: (number | string)[];
  }[];
}

interface Bead {
  id: string;
  title?: string;
  description?: string;
  status?: string;
  issue_type?: string;
  created_at: string;
  dependencies?: { depends_on_id: string; type: string }[];
}

function knownTask(title: string, text: string): KnownTask {
  const [name, description] = [title, text].map((it) => it.replace(ID_MENTION, "a task").trim());
  return { name: name ?? "", description: description ?? "", dependencies: [] };
}

const hasLink = (tasks: KnownTask[]) => tasks.some((task) => task.dependencies.length > 0);

function featurePlan(title: string, tag: TaskMasterTag): KnownPlan {
  const written = tag.tasks.filter((task) => task.title);
  const tasks = written.map((task) =>
    knownTask(task.title ?? "", `${task.description ?? ""}\n${task.details ?? ""}`),
  );
  const byId = new Map(written.map(({ id }, index) => [String(id), tasks[index]]));
  written.forEach(({ dependencies }, index) => {
    // Task Master sometimes joins several ids in one string.
    const ids = (dependencies ?? []).flatMap((id) => String(id).split(","));
    tasks[index]?.dependencies.push(...ids.flatMap((id) => byId.get(id.trim()) ?? []));
  });
  return { kind: "Feature plans", title, tasks };
}

function taskMasterPlans(file: string): KnownPlan[] {
  const content = JSON.parse(readFileSync(file, "utf8"));
  const tags = Object.entries<TaskMasterTag>(Array.isArray(content.tasks) ? { content } : content);
  return tags
    .filter(([, tag]) => Array.isArray(tag?.tasks))
    .map(([name, tag]) => featurePlan(`${basename(file)}, ${name}`, tag))
    .filter(({ tasks }) => tasks.length >= FEWEST_TASKS && hasLink(tasks))
    .slice(0, MOST_TAGS);
}

/** An epic is replaced by its items, which inherit its dependencies and its dependents. */
function itemsOf(beads: Bead[]): Map<Bead, KnownTask> {
  const byId = new Map(beads.map((bead) => [bead.id, bead]));
  const linked = (bead: Bead, type: string) =>
    (bead.dependencies ?? []).flatMap(
      (link) => (link.type === type && byId.get(link.depends_on_id)) || [],
    );
  const lineage = (bead: Bead) => {
    const above = new Set([bead]);
    for (const one of above) for (const parent of linked(one, "parent-child")) above.add(parent);
    return [...above];
  };
  const parents = new Set(beads.flatMap((bead) => linked(bead, "parent-child")));
  const leaves = beads.filter((bead) => !parents.has(bead) && bead.issue_type !== "epic");
  const items = new Map<Bead, KnownTask>();
  const within = new Map<Bead, KnownTask[]>(beads.map((bead) => [bead, []]));
  for (const bead of leaves.slice(0, MOST_ITEMS)) {
    const item = knownTask(bead.title ?? "", bead.description ?? "");
    items.set(bead, Object.assign(item, { created_at: bead.created_at }));
    for (const holder of lineage(bead)) within.get(holder)?.push(item);
  }
  for (const [bead, item] of items) {
    const awaited = lineage(bead).flatMap((holder) => linked(holder, "blocks"));
    item.dependencies = awaited.flatMap((other) => within.get(other) ?? []);
  }
  return items;
}

function backlogs(file: string): KnownPlan[] {
  const lines = readFileSync(file, "utf8").split("\n");
  const beads = lines
    .filter((line) => line.startsWith("{"))
    .map((line): Bead => JSON.parse(line))
    .filter((bead) => bead.title && bead.status !== "tombstone")
    .sort((one, other) => Date.parse(one.created_at) - Date.parse(other.created_at));
  const items = itemsOf(beads);
  const [title, tasks] = [basename(file), [...items.values()]];
  if (tasks.length < FEWEST_ITEMS || !hasLink(tasks)) return [];
  const open = [...items].filter(([bead]) => bead.status !== "closed").map(([, item]) => item);
  const plans: KnownPlan[] = [{ kind: "Whole backlogs", title, tasks }];
  if (open.length > 1) plans.push({ kind: "Open items", title, tasks: open });
  for (let end = SHORT_BACKLOG; end <= tasks.length; end += SHORT_BACKLOG)
    plans.push({ kind: "Runs of 14", title, tasks: tasks.slice(end - SHORT_BACKLOG, end) });
  return plans;
}

/** A plan that shares most of its names with an earlier one, as a fork's does, is left out. */
export function knownPlans(files: string[]): KnownPlan[] {
  const seen: Set<string>[] = [];
  const isNew = ({ tasks }: KnownPlan) => {
    const names = new Set(tasks.map((task) => task.name));
    const shared = (other: Set<string>) => [...names].filter((name) => other.has(name)).length;
    const isCopy = seen.some((other) => 2 * shared(other) > names.size);
    seen.push(names);
    return !isCopy;
  };
  return files.flatMap((file) => {
    if (!file.endsWith(".jsonl")) return taskMasterPlans(file).filter(isNew);
    const plans = backlogs(file);
    return plans.slice(0, 1).every(isNew) ? plans : [];
  });
}
