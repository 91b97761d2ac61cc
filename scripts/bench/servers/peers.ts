// The other task servers, and the versions that are measured.
import { installFromNpm, installFromPyPi } from "../install";
import { backlog } from "./backlog";
import { beads } from "./beads";
import type { Peer, Server } from "./server";
import { shrimp } from "./shrimp";
import { taskMaster } from "./task-master";

export interface Peers {
  all: Server[];
  /** Those whose task calls are measured. */
  driven: Peer[];
  /** A sentence for each that was left out. */
  skipped: string[];
}

export const NO_PEERS: Peers = { all: [], driven: [], skipped: [] };

export function installPeers(): Peers {
  const driven = [
    fromNpm("task-master-ai", "0.43.1", taskMaster),
    fromNpm("mcp-shrimp-task-manager", "1.0.21", shrimp),
    fromNpm("backlog.md", "1.52.0", backlog),
  ];
  const version = "1.3.2";
  const commands = installFromPyPi("beads-mcp", version);
  if (commands) return { all: [...driven, beads(commands, version)], driven, skipped: [] };
  const reason = "beads-mcp was skipped: it needs Python 3.10 or later, with venv.";
  return { all: driven, driven, skipped: [reason] };
}

function fromNpm(name: string, version: string, make: (modules: string, version: string) => Peer) {
  return make(installFromNpm(name, version), version);
}
