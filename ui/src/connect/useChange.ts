import { t } from "i18next";
import { useEffect, useRef, useState } from "react";
import {
  backend,
  type ClientChange,
  type ClientListing,
  type ClientRequest,
  type ClientTarget,
  isRefusal,
} from "../backend";
import { queryClient } from "../backend/queries";
import { explain } from "../i18n/explain";
import { toast } from "../overlays/toast";
import { Signal, useSignal } from "../state/signal";
import { CLIENTS } from "./queries";

const QUIT_POLL_MS = 1000;

export const PLAIN_INSTALL = {
  kind: "install",
  tools: null,
  data_folder: null,
  hook: null,
} satisfies ClientRequest;

/** The change that waits for its client to quit. It outlives the screen that asked for it. */
export const waitingChange = new Signal<{ client: string } | null>(null);

export const stopWaiting = () => waitingChange.set(null);

/** Null if it was cancelled, or another change to that client took its place. */
async function changeOnceQuit(
  place: ClientTarget,
  wish: ClientRequest,
): Promise<ClientChange | null> {
  const own = { client: place.client };
  if (waitingChange.get()?.client === own.client) stopWaiting();
  const attempt = () =>
    backend.changeClient(place, wish, false).catch((error: unknown) => {
      if (isRefusal(error, "client_running")) return null;
      throw error;
    });
  try {
    let change = await attempt();
    if (!change) waitingChange.set(own);
    while (!change) {
      await new Promise((resolve) => setTimeout(resolve, QUIT_POLL_MS));
      if (waitingChange.get() !== own) return null;
      change = await attempt();
    }
    await queryClient.invalidateQueries({ queryKey: CLIENTS });
    return change;
  } finally {
    if (waitingChange.get() === own) stopWaiting();
  }
}

export function toastChange({ name, is_found }: ClientListing, wish: ClientRequest) {
  const isRemoval = wish.kind === "remove";
  const next = is_found ? "client.restart" : "caution.not_found";
  toast({
    text: t(isRemoval ? "client.removed" : "client.installed", { client: name }),
    detail: t(isRemoval ? "client.plansKept" : next, { client: name }),
  });
}

type Attempt = { step: "none" | "installing" | "must-quit" } | { step: "failed"; reason: string };

/** Changes a client's files. Where the screen has gone by then, a toast tells how it ended. */
export function useChange(client: ClientListing, done: (change: ClientChange) => void) {
  const [attempt, setAttempt] = useState<Attempt>({ step: "none" });
  const mustQuit = useSignal(waitingChange)?.client === client.place.client;
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
    };
  }, []);

  const make = async (place: ClientTarget, wish: ClientRequest) => {
    setAttempt({ step: "installing" });
    try {
      const change = await changeOnceQuit(place, wish);
      setAttempt({ step: "none" });
      if (change && isShown.current) done(change);
      else if (change) toastChange(client, wish);
    } catch (error) {
      const reason = explain(error);
      if (isShown.current) setAttempt({ step: "failed", reason });
      else toast({ text: t("problem.title"), detail: reason, isError: true });
    }
  };
  const cancel = () => {
    if (mustQuit) stopWaiting();
    setAttempt({ step: "none" });
  };
  return { attempt: mustQuit ? ({ step: "must-quit" } satisfies Attempt) : attempt, make, cancel };
}
