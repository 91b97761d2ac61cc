import { useEffect, useRef, useState } from "react";
import {
  backend,
  type ClientChange,
  type ClientPlace,
  type ClientWish,
  isRefusal,
} from "../backend";
import { queryClient } from "../backend/queries";
import { explain } from "../i18n/explain";
import { CLIENTS } from "./queries";

const QUIT_POLL_MS = 1000;

export const PLAIN_INSTALL = {
  kind: "install",
  tools: null,
  data_folder: null,
  hook: null,
} satisfies ClientWish;

type Attempt = { step: "none" | "installing" | "must-quit" } | { step: "failed"; reason: string };

/** Changes a client's files. One that would overwrite them is waited for, until cancelled. */
export function useChange(done: (change: ClientChange) => void) {
  const [attempt, setAttempt] = useState<Attempt>({ step: "none" });
  const latest = useRef(0);
  useEffect(() => () => void latest.current++, []);

  const make = async (place: ClientPlace, wish: ClientWish) => {
    const own = ++latest.current;
    setAttempt({ step: "installing" });
    while (own === latest.current) {
      try {
        const change = await backend.changeClient(place, wish, false);
        await queryClient.invalidateQueries({ queryKey: CLIENTS });
        setAttempt({ step: "none" });
        if (own === latest.current) done(change);
        return;
      } catch (error) {
        if (own !== latest.current) return;
        if (!isRefusal(error, "client_running"))
          return setAttempt({ step: "failed", reason: explain(error) });
        setAttempt({ step: "must-quit" });
        await new Promise((resolve) => setTimeout(resolve, QUIT_POLL_MS));
      }
    }
  };
  const cancel = () => {
    latest.current++;
    setAttempt({ step: "none" });
  };
  return { attempt, make, cancel };
}
