import { t } from "i18next";
import {
  type Cause,
  type Failure,
  failureOf,
  type Problem,
  problemOf,
  type Warning,
} from "../backend";
import { inOneLine, wordProblem } from "../run/wording";
import { en } from "./en";

const NAMED_TASKS = 4;

export function isIn<T extends object>(catalogue: T, key: string): key is string & keyof T {
  return Object.hasOwn(catalogue, key);
}

export const isField = (name: string) => isIn(en.field, name);

function shortened(tasks: string[]): string[] {
  return tasks.length > NAMED_TASKS + 1 ? [...tasks.slice(0, NAMED_TASKS), "…"] : tasks;
}

/** As the graph's arrows run: from a task to the one that waits for it. */
function pathOf([first = "", ...awaited]: string[]): string {
  return [...shortened([first, ...awaited.toReversed()]), first].join(" → ");
}

export function explainCycle(tasks: string[]): string {
  return t("cause.cycle", { path: pathOf(tasks) });
}

/** Nothing for a kind that has no sentence here. */
export function explainCause(cause: Cause, argument = ""): string | undefined {
  if (cause.kind === "cycle") return explainCycle(cause.tasks);
  if (cause.kind === "ddl_over_limit") return t(`ddl.limit.${cause.limit}`);
  if (cause.kind === "over_limit" && cause.counted.startsWith("dependencies_")) {
    return t("failure.tooManyLinks", { replace: cause });
  }
  if (!isIn(en.cause, cause.kind)) return undefined;
  const name = argument.split(".").at(-1) ?? "";
  const values = {
    ...cause,
    field: isField(name) ? t(`field.${name}`) : t("field.any"),
    ...(cause.kind === "waits" && { blockers: shortened(cause.blockers).join(", ") }),
    ...(cause.kind === "missing_variables" && { names: cause.names.join(", ") }),
    ...(cause.kind === "no_plan_found" && { why: t(`importing.noPlan.${cause.found}`) }),
    ...(cause.kind === "no_tasks_in_plan" && {
      why: t(cause.passed_over.length > 0 ? "importing.allPassedOver" : "importing.emptyPlan"),
    }),
  };
  return t(`cause.${cause.kind}`, { replace: values });
}

export function explainFailure(failure: Failure): string {
  const { cause, code, argument, message, run_problem } = failure;
  if (run_problem) return inOneLine(wordProblem(run_problem));
  const worded = cause && explainCause(cause, argument);
  return worded ?? (code === "not_found" ? t("failure.gone") : t("failure.other", { message }));
}

/** Each kind once. Those with no sentence here are meant for agents. */
export function explainWarnings(warnings: Warning[]): string {
  const kinds = [...new Set(warnings.map(({ kind }) => kind))];
  return kinds.flatMap((kind) => (isIn(en.warning, kind) ? t(`warning.${kind}`) : [])).join(" ");
}

export function explainProblem(problem: Problem): string {
  return t(`problem.${problem.code}`, { replace: problem });
}

/** An error whose message is already in the person's language. */
export class Explained extends Error {}

/** Why something failed, and what to do, in the person's language. */
export function explain(error: unknown): string {
  if (error instanceof Explained) return error.message;
  const failure = failureOf(error);
  if (failure) return explainFailure(failure);
  const problem = problemOf(error);
  if (problem) return explainProblem(problem);
  return t("failure.other", { message: error instanceof Error ? error.message : String(error) });
}
