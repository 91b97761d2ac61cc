import { t } from "i18next";
import { useEffect, useEffectEvent, useRef } from "react";
import { backend, type LiveRun, type StoreListing, type WorkflowRef } from "../backend";
import { visible } from "../evidence/visible";
import { currentRoute } from "../frame/route";
import { formatTime } from "../i18n/time";
import { notify } from "../needs/useNotifications";
import { keyOf } from "../state/drafts";
import { nameOf, usePermissions } from "./permissions";
import { useLiveRuns } from "./queries";
import { landedOf, sentences, wordProblem } from "./wording";

interface Change<T> {
  came?: (item: T) => void;
  went?: (item: T) => void;
}

/** What is there at the first reading is no news. */
function useNews<T extends { key: string }>(items: T[] | undefined, { came, went }: Change<T>) {
  const seen = useRef<T[]>(undefined);
  const compare = useEffectEvent((before: T[], now: T[]) => {
    const missingFrom = (others: T[]) => (one: T) => !others.some(({ key }) => key === one.key);
    for (const item of now.filter(missingFrom(before))) came?.(item);
    for (const item of before.filter(missingFrom(now))) went?.(item);
  });
  useEffect(() => {
    if (seen.current && items) compare(seen.current, items);
    seen.current = items ?? seen.current;
  }, [items]);
}

function isWatched(workflow: WorkflowRef): boolean {
  const route = currentRoute.get();
  const isOpen = route?.view === "workflow" && keyOf(route.workflow) === keyOf(workflow);
  return isOpen && document.hasFocus() && document.querySelector(".run") !== null;
}

function outlineOf(runs: LiveRun[]) {
  return runs.map(({ store, run: { workflow_id: id, paused_until } }) => ({
    key: keyOf({ store, id }),
    workflow: { store, id },
    paused_until,
  }));
}

async function announceEnd(workflow: WorkflowRef, name: string) {
  // Its store may have gone, and then there is nothing to tell.
  const run = await backend.lastRun(workflow).catch(() => null);
  if (!run || run.phase === "running" || run.phase === "stopped" || isWatched(workflow)) return;
  const landed = t("run.landed", { count: landedOf(run).length });
  const why = run.problem ? wordProblem(run.problem).text : t(`run.endedBody.${run.phase}`);
  notify(
    t("run.notifyEnded", { ended: t(`run.ended.${run.phase}`), name }),
    sentences(landed, why),
  );
}

/** Announces a request for permission, a pause, and an end that the person did not ask for. */
export function useRunNotifications(stores: StoreListing[]) {
  const runs = useLiveRuns(outlineOf);
  useNews(usePermissions(stores), {
    came: ({ workflow, task_name: name, permission: { act } }) => {
      const isListed = currentRoute.get()?.view === "needs" && document.hasFocus();
      if (isListed || isWatched(workflow)) return;
      const body = `${t(`permission.asks.${act.kind}`)} ${visible(act.subject)}`;
      notify(t("permission.notify", { name }), body);
    },
  });
  useNews(
    runs?.filter(({ paused_until }) => paused_until !== null),
    {
      came: ({ workflow, paused_until }) => {
        if (paused_until === null || isWatched(workflow)) return;
        const title = t("run.notifyPaused", { name: nameOf(stores, workflow) });
        notify(title, t("run.pausedUntil", { when: formatTime(paused_until) }));
      },
    },
  );
  useNews(runs, { went: ({ workflow }) => void announceEnd(workflow, nameOf(stores, workflow)) });
}
