import { t } from "i18next";
import { useEffect, useRef } from "react";
import { backend, type StoreChanged, type StoreListing } from "../backend";
import { currentRoute } from "../frame/route";
import { keyOf } from "../state/drafts";
import { allNeeds, isConflict, type Stored } from "./needs";

const BODY_CHARACTERS = 200;

export function notify(title: string, body: string) {
  void backend.notify(title, [...body].slice(0, BODY_CHARACTERS).join(""));
}

function wordsOf(need: Stored) {
  if (isConflict(need)) return { title: t("conflict.notify", { name: need.name }), text: null };
  const { status, task_name: name, text } = need;
  const title = t(status === "review" ? "needs.notifyReview" : "needs.notifyQuestion", { name });
  return { title, text };
}

function announce([first, ...others]: Stored[]) {
  const isInView = currentRoute.get()?.view === "needs" && document.hasFocus();
  if (!first || isInView) return;
  const { title, text } = wordsOf(first);
  const body =
    others.length > 0
      ? t("needs.notifyMore", { more: others.length })
      : (text ?? first.workflow_name);
  notify(title, body);
}

/** Announces what agents newly ask, and new conflicts. Returns what must be told of every change to a store. */
export function useNotifications(stores: StoreListing[] | undefined) {
  const seen = useRef<Set<string> | null>(null);
  /** The workflows whose latest change came from an agent or a sync. */
  const busy = useRef(new Set<string>());
  useEffect(() => {
    if (!stores) return;
    const needs = allNeeds(stores);
    const mark = (need: Stored) =>
      isConflict(need) ? need.key : `${need.key}${need.status}${need.text}`;
    const before = seen.current;
    seen.current = new Set(needs.map(mark));
    if (before)
      announce(
        needs.filter(
          (need) =>
            !before.has(mark(need)) &&
            (isConflict(need) || !need.is_sample) &&
            busy.current.has(keyOf(need.workflow)),
        ),
      );
  }, [stores]);

  return ({ store, workflows, by_agent }: StoreChanged) => {
    for (const id of workflows) {
      if (by_agent) busy.current.add(keyOf({ store, id }));
      else busy.current.delete(keyOf({ store, id }));
    }
  };
}
