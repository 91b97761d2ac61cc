// Claude Code, and Anthropic's Messages API.
import { randomUUID } from "node:crypto";
import { installed, MCP_SERVER, type Program, streamed, TOKENS, tooManyRequests } from "./program";
import type { Reply } from "./script";

const MODEL = "claude-opus-5-6";
/** By the list prices that Claude Code has for that model. */
export const REPLY_USD = 0.006;

export const claude: Program = {
  name: "claude",
  instructions: "CLAUDE.md",
  file: () => installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  configure: (_, url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_MODEL: MODEL,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  }),
  endpoint: /^\/v1\/messages(\?|$)/,
  messages(request) {
    const { messages } = JSON.parse(request) as { messages: { role: string; content: unknown }[] };
    return messages.map(({ role, content }) => ({ isModel: role === "assistant", content }));
  },
  respond(reply) {
    if ("limitedUntil" in reply) return limited(reply.limitedUntil);
    if ("say" in reply) {
      return message({ type: "text", text: "" }, { type: "text_delta", text: reply.say });
    }
    const [name, input] = toolCall(reply);
    const block = { type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} };
    return message(block, { type: "input_json_delta", partial_json: JSON.stringify(input) });
  },
};

/** Only to a subscription does Claude Code say when a limit ends. */
export const subscribedClaude: Program = {
  ...claude,
  configure(home, url) {
    const { ANTHROPIC_API_KEY: _, ...env } = claude.configure(home, url);
    return { ...env, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
  },
};

function toolCall(reply: Exclude<Reply, { say: string } | { limitedUntil: number }>) {
  if ("read" in reply) return ["Read", { file_path: reply.read }];
  if ("write" in reply) return ["Write", { file_path: reply.write, content: reply.text }];
  if ("shell" in reply) return ["Bash", { command: reply.shell }];
  return [`mcp__${MCP_SERVER}__${reply.tool}`, reply.input];
}

function message(block: { type: string; [field: string]: unknown }, delta: object) {
  const usage = { input_tokens: TOKENS.input, output_tokens: 0 };
  const start = { id: `msg_${randomUUID()}`, role: "assistant", model: MODEL, content: [], usage };
  const events = {
    message_start: { message: { type: "message", ...start } },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: {
      delta: { stop_reason: block.type === "text" ? "end_turn" : "tool_use" },
      usage: { output_tokens: TOKENS.output },
    },
    message_stop: {},
  };
  return streamed(
    Object.entries(events).map(
      ([type, fields]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}`,
    ),
  );
}

function limited(until: number) {
  const error = { type: "rate_limit_error", message: "Rate limited" };
  return tooManyRequests(
    { type: "error", error },
    {
      // Too long for Claude Code to wait and try again by itself.
      "retry-after": "3600",
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(until),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
  );
}
