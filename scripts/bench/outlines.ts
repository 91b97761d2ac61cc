// What outlines cost beside their files, as workflow_get_file_summary sends them.
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Stop } from "../shell.mjs";
import { buildSidecar } from "./build";
import type { Client } from "./client";
import { ScratchHome } from "./folders";
import { rounded, whole } from "./format";
import { residentMegabytes } from "./machine";
import { runBenchmark } from "./run";
import { median } from "./sampling";
import { Sidecar } from "./servers/sidecar";
import { countTokens } from "./tokens";

const USAGE = `Usage: npx tsx scripts/bench/outlines.ts [--sidecar PATH] FOLDER

Each subfolder of FOLDER is one row, and every file below it is outlined.`;

interface Cost {
  file: number;
  outline: number;
}

function row(name: string, costs: Cost[]) {
  const sum = (part: keyof Cost) => costs.reduce((all, cost) => all + cost[part], 0);
  const shares = [
    sum("outline") / sum("file"),
    median(costs.map((cost) => cost.outline / cost.file)),
  ];
  const counts = [costs.length, sum("file"), sum("outline")].map(whole);
  return `| ${[name, ...counts, ...shares.map((share) => `${rounded(100 * share)}%`)].join(" | ")} |`;
}

async function tokensOfOutline(
  client: Client,
  file_path: string,
  cursor?: string,
): Promise<number> {
  const { text } = await client.call("workflow_get_file_summary", { file_path, cursor });
  const { next_cursor } = JSON.parse(text) as { next_cursor?: string };
  return (
    (await countTokens(text)) +
    (next_cursor ? await tokensOfOutline(client, file_path, next_cursor) : 0)
  );
}

await runBenchmark(async () => {
  const options = { sidecar: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!positionals[0]) throw new Stop(USAGE);
  const home = new ScratchHome();
  cpSync(positionals[0], home.project, { recursive: true });
  const client = await new Sidecar(values.sidecar ? resolve(values.sidecar) : buildSidecar()).start(
    home,
  );
  await client.call("workflow_create", { feature_name: "Outlines" });

  console.log("| Language | Files | Their tokens | Outlines' tokens | Share | Median file |");
  console.log("|---|---|---|---|---|---|");
  const all: Cost[] = [];
  for (const language of readdirSync(home.project)) {
    const folder = join(home.project, language);
    if (!statSync(folder).isDirectory()) continue;
    const costs: Cost[] = [];
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      const file = join(folder, name);
      if (!statSync(file).isFile() || statSync(file).size === 0) continue;
      const file_path = relative(home.project, file);
      const outline = await tokensOfOutline(client, file_path);
      costs.push({ file: await countTokens(readFileSync(file, "utf8")), outline });
    }
    console.log(row(language, costs));
    all.push(...costs);
  }
  const megabytes = residentMegabytes(client.pid);
  await client.closeInput();
  console.log(row("All", all));
  console.log(row("All but the largest file", all.toSorted((a, b) => b.file - a.file).slice(1)));
  if (megabytes !== null) console.log(`\nResident at the end: ${rounded(megabytes)} MB`);
});
