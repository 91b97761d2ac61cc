import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { binary, type ScratchHome } from "./scratch";

interface Entry {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** The official TypeScript SDK, talking to a real sidecar. */
export class Agent {
  private constructor(readonly client: Client) {}

  static async start(
    home: ScratchHome,
    entry: Entry = { command: binary("workflow-manager") },
    client = new Client({ name: "claude-ai", version: "1" }),
  ) {
    const env = { ...home.env, ...entry.env };
    await client.connect(new StdioClientTransport({ ...entry, env, cwd: home.folder }));
    return new Agent(client);
  }

  async call(name: string, args: Record<string, unknown> = {}): Promise<Record<string, unknown>> {
    const { content, isError } = CallToolResultSchema.parse(
      await this.client.callTool({ name, arguments: args }),
    );
    const text = content[0]?.type === "text" ? content[0].text : "";
    if (isError) throw new Error(text);
    return JSON.parse(text);
  }

  close() {
    return this.client.close();
  }
}
