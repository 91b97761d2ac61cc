// What a server's tool list costs in every conversation.
import { ScratchHome } from "../folders";
import { whole } from "../format";
import { progress } from "../progress";
import type { Server } from "../servers/server";
import type { Sidecar } from "../servers/sidecar";
import type { Row } from "../table";
import { countTokens } from "../tokens";
import { atMost } from "../verdicts";

export async function measureTools(sidecar: Sidecar, peers: Server[]): Promise<Row[]> {
  const standard = await list(sidecar);
  const lean = await list(sidecar, (home) => sidecar.start(home, ["--tools", "lean"]));
  const cells = { [sidecar.name]: standard.cell };
  for (const peer of peers) cells[peer.name] = (await list(peer)).cell;
  return [
    {
      measure: "`tools/list`, default set: tokens (tools)",
      cells,
      verdict: atMost(standard.tokens, 3400, "tokens"),
    },
    {
      measure: "`tools/list`, lean set: tokens (tools)",
      cells: { [sidecar.name]: lean.cell },
      verdict: atMost(lean.tokens, 1600, "tokens"),
    },
  ];
}

async function list(server: Server, start = (home: ScratchHome) => server.start(home)) {
  progress(`tools: ${server.name}`);
  const home = new ScratchHome();
  await server.seed(home, []);
  const client = await start(home);
  const tools = await client.listTools();
  await client.kill();
  const tokens = await countTokens(home.abbreviate(JSON.stringify(tools)));
  return { tokens, cell: `${whole(tokens)} (${tools.length})` };
}
