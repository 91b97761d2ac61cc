import { useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { backend, type ClientListing, type ServerInfo } from "../backend";
import { explain, explainProblem } from "../i18n/explain";
import { formatNumber } from "../i18n/time";

export const CLIENTS = ["clients"];
const WATCH_MS = 2000;

/** A client can write its file back from memory at any time, so a view of them watches it. */
export function useClients(isWatched: boolean) {
  return useQuery({
    queryKey: [...CLIENTS, "list"],
    queryFn: backend.listClients,
    refetchInterval: isWatched && WATCH_MS,
    staleTime: 0,
  });
}

type Health =
  | { state: "absent" | "found" | "checking" }
  | { state: "unused" | "waiting" | "working"; greeting: ServerInfo }
  | { state: "broken"; reason: string };

/** It says "working" only while a handshake backs that up, and the client has started the server. */
export function useHealth(client: ClientListing): Health {
  const { place, commands, problem, is_found, started_at } = client;
  const { data: greeting, error } = useQuery({
    queryKey: [...CLIENTS, "check", place, commands, problem],
    queryFn: () => backend.checkClient(place),
    enabled: !problem && commands.length > 0,
    gcTime: 0,
  });
  if (problem) return { state: "broken", reason: explainProblem(problem) };
  if (commands.length === 0) return { state: is_found ? "found" : "absent" };
  if (error) return { state: "broken", reason: explain(error) };
  if (!greeting) return { state: "checking" };
  return { state: started_at ? "working" : is_found ? "waiting" : "unused", greeting };
}

export function costOf({ tool_count, tool_tokens }: ServerInfo): string {
  const tokens = formatNumber(Math.round(tool_tokens / 100) * 100);
  return t("client.cost", { tools: tool_count, tokens });
}

export const keyOf = ({ place }: ClientListing) => `${place.client} ${place.project}`;
