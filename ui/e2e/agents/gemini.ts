// Gemini CLI, and the Gemini API.
import { installed, MCP_SERVER, type Program, streamed, TOKENS, tooManyRequests } from "./program";
import type { Reply } from "./script";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  // With none named, it would first ask one model which other to use.
  model: { name: "gemini-2.5-pro" },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

/** The day's quota. After any other 429 it tries again by itself for minutes. */
const OUT_OF_QUOTA = {
  code: 429,
  status: "RESOURCE_EXHAUSTED",
  message: "Quota exceeded",
  details: [
    {
      "@type": "type.googleapis.com/google.rpc.QuotaFailure",
      violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }],
    },
  ],
};

export const gemini: Program = {
  name: "gemini",
  instructions: "GEMINI.md",
  file: () => installed("@google/gemini-cli/bundle/gemini.js"),
  configure(home, url) {
    home.write(".gemini/settings.json", JSON.stringify(SETTINGS));
    return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" };
  },
  endpoint: /:streamGenerateContent/,
  messages(request) {
    const { contents } = JSON.parse(request) as { contents: { role: string; parts: unknown }[] };
    return contents.map(({ role, parts }) => ({ isModel: role === "model", content: parts }));
  },
  respond(reply) {
    if ("limitedUntil" in reply) return tooManyRequests({ error: OUT_OF_QUOTA });
    const candidate = { content: { role: "model", parts: [part(reply)] }, finishReason: "STOP" };
    const usageMetadata = {
      promptTokenCount: TOKENS.input,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.input + TOKENS.output,
    };
    return streamed([`data: ${JSON.stringify({ candidates: [candidate], usageMetadata })}`]);
  },
};

function part(reply: Exclude<Reply, { limitedUntil: number }>) {
  const call = (name: string, args: object) => ({ functionCall: { name, args } });
  if ("say" in reply) return { text: reply.say };
  if ("read" in reply) return call("read_file", { file_path: reply.read });
  if ("write" in reply) return call("write_file", { file_path: reply.write, content: reply.text });
  if ("shell" in reply) return call("run_shell_command", { command: reply.shell });
  return call(`mcp_${MCP_SERVER}_${reply.tool}`, reply.input);
}
