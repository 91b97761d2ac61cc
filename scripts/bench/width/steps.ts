// Untimed steps that give a row something to work on.
import { copiedTask } from "../plan";
import type { Scene } from "./case";
import { DONE_SHARE, fileOfTask, openTasks, taskFields, taskId, WORKFLOW } from "./tasks";

const MOST_TASKS_IN_A_CALL = 5000;

/** As many tasks as the plan has, or as a call may hold. */
export const batchSize = (tasks: number) => Math.min(tasks, MOST_TASKS_IN_A_CALL);

export function batch({ stage: { plan, setting } }: Scene) {
  return openTasks(plan, batchSize(setting.tasks), setting.files);
}

export function checklist(scene: Scene) {
  return batch(scene)
    .map(({ name }) => `- [ ] ${name}\n`)
    .join("");
}

/** Like the plan's own tasks, and ready, since it waits for two that are done. */
export function newTask({ stage: { plan, setting }, round }: Scene) {
  const fields = taskFields(plan, round, setting.files);
  return { ...fields, name: `Follow-up ${round}`, dependencies: [taskId(1), taskId(2)] };
}

/** Adds a task that is the next to be claimed, and another that waits for it. */
export async function readyTask(scene: Scene, fields = {}) {
  const first = { ...newTask(scene), priority: "critical", ...fields };
  const second = {
    ...newTask(scene),
    name: `Check ${first.name}`,
    priority: "low",
    dependencies: [first.name],
  };
  const workflow_id = scene.stage.workflowId;
  const { task_id } = await scene.session.call("add_task", { workflow_id, tasks: [first, second] });
  return { workflow_id, task_id };
}

export async function claimedTask(scene: Scene, fields = {}) {
  const task = await readyTask(scene, fields);
  return { ...task, agent: (await scene.session.call("claim_task", task)).agent };
}

/** Another agent is at work, so that a claim has files to keep clear of. */
export async function besideAnAgent(scene: Scene) {
  if (scene.round === 0) await claimedTask(scene, { name: "Work in flight" });
}

export async function blockedTask(scene: Scene) {
  const held = await claimedTask(scene);
  await scene.session.call("update_progress", { ...held, status: "blocked", note: "Which site?" });
  return held;
}

export async function taskInReview(scene: Scene) {
  const held = await claimedTask(scene, { needs_review: true });
  await scene.session.call("complete_task", { ...held, notes: noteOf(scene) });
  return held;
}

/** A task that has edited a few files, and is completed. */
export async function measuredTask(scene: Scene, title = "Measured") {
  const held = await claimedTask(scene, { name: `${title} ${scene.round}` });
  scene.stage.home.findSources();
  scene.stage.home.work();
  await scene.session.call("complete_task", { ...held, notes: noteOf(scene) });
  scene.stage.home.git("checkout", "--quiet", ".");
  return held;
}

/** Leaves the plan's review a dependency to suggest, among the first open tasks. */
export async function hintAtDependency({ stage, session }: Scene) {
  const done = stage.setting.tasks * DONE_SHARE;
  const task = { description: `After ${taskId(done + 1)}.`, dependencies: [] };
  const task_id = taskId(done + 2);
  await session.call("edit_task", { workflow_id: stage.workflowId, task_id, task });
}

/** A link between two tasks that each have half of the chain before them and half after. */
export function linkInChain({ stage: { plan, setting } }: Scene) {
  const stride = 2 * plan.tasks.length;
  const first = Math.ceil(setting.tasks / 2 / stride) * stride + 1;
  const dependencies = [first - 1 - plan.tasks.length, first - stride].map(taskId);
  return { task_id: taskId(first), task: { dependencies } };
}

/** A new plan whose groups and dependencies are all left to its review. */
export async function unlinkedPlan(scene: Scene) {
  const tasks = batch(scene).map(({ name, description, files }, index) => ({
    name,
    description: index % 5 === 0 ? description : `${description} After ${taskId(index)}.`,
    files,
  }));
  return (await scene.session.call("create", { feature_name: "Unlinked", tasks })).workflow_id;
}

export async function archivedPlan({ session }: Scene) {
  await session.run(["archive", WORKFLOW]);
  return WORKFLOW;
}

export const noteOf = ({ stage, round }: Scene) => copiedTask(stage.plan, round).note;

/** Paths of files that the plan names, as an agent reports them. */
export function reportedFiles({ stage, round }: Scene, count: number) {
  const path = (_: unknown, at: number) => fileOfTask(round * count + at, stage.setting.files).path;
  return Array.from({ length: count }, path);
}
