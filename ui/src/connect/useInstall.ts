import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { backend, type Greeting, type Installed, isRefusal } from "../backend";

const QUIT_POLL_MS = 1000;
const ENTRY_POLL_MS = 2000;

export type InstallState =
  | { step: "offered"; vanished: boolean }
  | { step: "installing" | "checking" | "must-quit" }
  | { step: "working"; greeting: Greeting; installed: Installed | null }
  | { step: "failed"; error: Error };

type Attempt = { step: "none" | "installing" | "must-quit" } | { step: "failed"; error: Error };

/** Installs into Claude Desktop, and says "working" only while a handshake backs that up. */
export function useInstall() {
  const [attempt, setAttempt] = useState<Attempt>({ step: "none" });
  const [installed, setInstalled] = useState<Installed | null>(null);
  const [installs, setInstalls] = useState(0);

  // Claude Desktop can write its file back from memory at any time, so the entry is watched.
  const registered = useQuery({
    queryKey: ["registered", installs],
    queryFn: backend.isRegistered,
    refetchInterval: ENTRY_POLL_MS,
    gcTime: 0,
  });
  const handshake = useQuery({
    queryKey: ["handshake", installs, registered.data],
    queryFn: backend.checkClaudeDesktop,
    enabled: registered.data === true,
    gcTime: 0,
  });

  useEffect(() => {
    if (attempt.step !== "installing" && attempt.step !== "must-quit") return;
    let isCurrent = true;
    const install = async () => {
      try {
        const result = await backend.installClaudeDesktop();
        setInstalled(result);
        setInstalls((count) => count + 1);
        setAttempt({ step: "none" });
      } catch (error) {
        if (!isCurrent) return;
        if (isRefusal(error, "client_running")) setAttempt({ step: "must-quit" });
        else
          setAttempt({
            step: "failed",
            error: error instanceof Error ? error : new Error(String(error)),
          });
      }
    };
    const timer = setTimeout(install, attempt.step === "must-quit" ? QUIT_POLL_MS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [attempt]);

  const state = (): InstallState => {
    if (attempt.step === "failed") return attempt;
    if (attempt.step !== "none") return { step: attempt.step };
    const error = registered.error ?? handshake.error;
    if (error) return { step: "failed", error };
    if (handshake.data) return { step: "working", greeting: handshake.data, installed };
    if (registered.data === false || handshake.data === null)
      return { step: "offered", vanished: installed !== null };
    return { step: "checking" };
  };
  return {
    state: state(),
    install: () => setAttempt({ step: "installing" }),
    cancel: () => setAttempt({ step: "none" }),
  };
}
