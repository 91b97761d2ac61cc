// beads-mcp. Its task calls need a separate database server, so it is only started and listed.
import { join } from "node:path";
import { type Server, startIn } from "./server";

export function beads(commands: string, version: string): Server {
  return {
    name: `beads-mcp ${version}`,
    start: (home) =>
      startIn(home, join(commands, "beads-mcp"), [], { FASTMCP_CHECK_FOR_UPDATES: "off" }),
    seed: async () => {},
  };
}
