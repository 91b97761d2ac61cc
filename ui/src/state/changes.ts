// Every write of the window ends here: it is shown, told, and can be taken back.
import { t } from "i18next";
import { backend, type Direction, type Saved } from "../backend";
import { refreshStore } from "../backend/live";
import { currentRoute } from "../frame/route";
import { explain, explainWarnings } from "../i18n/explain";
import { sentenceOf } from "../i18n/history";
import { currentToast, type Toast, toast } from "../overlays/toast";

interface UndoStep {
  store: string;
  position: number;
  told?: string;
}

/** What Undo and Redo would take next, last first. Only this window's own changes are here. */
const stacks: Record<Direction, UndoStep[]> = { undo: [], redo: [] };
const OPPOSITE = { undo: "redo", redo: "undo" } as const;
/** The last toast that offered a step. */
let offered: { store: string; toast: Toast } | undefined;

function drop(keep: (step: UndoStep) => boolean) {
  stacks.undo = stacks.undo.filter(keep);
  stacks.redo = stacks.redo.filter(keep);
}

/** After a restore, a position may name another change. */
export function forgetChanges(store: string) {
  drop((step) => step.store !== store);
  if (offered?.store === store && currentToast.get() === offered.toast) currentToast.set(null);
}

function announce(text: string, { warnings }: Saved, step: UndoStep, offer: Direction) {
  const detail = explainWarnings(warnings);
  const action = { label: t(`command.${offer}`), run: () => reverse(step, offer) };
  offered = { store: step.store, toast: { text, detail, action } };
  toast(offered.toast);
}

interface Telling {
  /** Spares the toast. */
  quietly?: boolean;
  /** Stands in for the change's own summary. */
  told?: string;
}

/** Throws a refusal, for the editor to show beside what was typed. */
export async function save(store: string, write: Promise<Saved>, { quietly, told }: Telling = {}) {
  const saved = await write.catch(async (error: unknown) => {
    // A refusal often means that the page is behind.
    await refreshStore(store);
    throw error;
  });
  if (saved.position !== null && saved.summary) {
    const step = { store, position: saved.position, told };
    stacks.undo.push(step);
    stacks.redo = [];
    if (!quietly || explainWarnings(saved.warnings))
      announce(told ?? sentenceOf(saved.summary), saved, step, "undo");
  }
  await refreshStore(store);
  return saved;
}

export function complain(error: unknown) {
  toast({ text: explain(error), isError: true });
}

/** For an action with no editor: a refusal becomes a toast. */
export function attempt(store: string, write: Promise<Saved>): Promise<Saved | undefined> {
  return save(store, write).catch((error: unknown) => void complain(error));
}

export async function reverse(step: UndoStep, direction: Direction) {
  // A step that is refused leaves the stack too, or it would bar all that lie under it.
  drop(({ store, position }) => store !== step.store || position !== step.position);
  try {
    const saved = await backend.reverse(step.store, step.position, direction);
    stacks[OPPOSITE[direction]].push(step);
    const [route, [id, name] = []] = [currentRoute.get(), saved.summary?.workflow ?? undefined];
    const isElsewhere = id && (route?.view !== "workflow" || route.workflow.id !== id);
    const what =
      step.told ??
      (saved.summary ? sentenceOf(saved.summary) : "") +
        (isElsewhere ? t("activity.elsewhere", { name }) : "");
    announce(t(`activity.${direction}Done`, { what }), saved, step, OPPOSITE[direction]);
  } catch (error) {
    complain(error);
  }
  await refreshStore(step.store);
}

let reversing = Promise.resolve();

/** Presses in quick succession take their steps one after the other. */
export function reverseLast(direction: Direction) {
  reversing = reversing.then(() => {
    const step = stacks[direction].at(-1);
    return step ? reverse(step, direction) : toast({ text: t(`activity.${direction}Nothing`) });
  });
}
