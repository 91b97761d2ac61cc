// `npm run bench`: drives the release sidecar and its peers over stdio, and prints the tables.
import { buildBareCommit, buildSidecar } from "./build";
import { cacheFolder, cloneProjectsFrom } from "./folders";
import { currentLoad, describeMachine } from "./machine";
import { readOptions, type SectionName, USAGE } from "./options";
import { readPlan } from "./plan";
import { progress } from "./progress";
import { runBenchmark } from "./run";
import { measureContext } from "./sections/context";
import { measureDurable } from "./sections/durable";
import { measureEvidence } from "./sections/evidence";
import { measureExtremes } from "./sections/extremes";
import { measureImport } from "./sections/import";
import { measureLarge } from "./sections/large";
import { measurePlan } from "./sections/plan";
import { measureRun } from "./sections/run";
import { measureScale } from "./sections/scale";
import { measureScenario } from "./sections/scenario";
import { measureSearch } from "./sections/search";
import { measureStart } from "./sections/start";
import { measureSync } from "./sections/sync";
import { measureTools } from "./sections/tools";
import { measureWidth } from "./sections/width";
import { installPeers, NO_PEERS } from "./servers/peers";
import { Sidecar } from "./servers/sidecar";
import { markdownTable, type Row } from "./table";

const SECTIONS_WITH_PEERS: SectionName[] = ["tools", "plan", "start", "large"];

async function bench() {
  const options = readOptions(process.argv.slice(2));
  if (options.help) return console.log(USAGE);
  const { sections } = options;
  cloneProjectsFrom(options.repository);
  const plan = readPlan(options.planFile);
  const sidecar = new Sidecar(options.sidecar ?? buildSidecar());
  const bareCommit = sections.includes("durable") ? (options.bareCommit ?? buildBareCommit()) : "";
  const needsPeers = sections.some((section) => SECTIONS_WITH_PEERS.includes(section));
  const peers = options.withPeers && needsPeers ? installPeers() : NO_PEERS;

  // In running order. Starts come first, because a larger process takes longer to spawn another.
  const measures: [SectionName, () => Promise<Row[]>][] = [
    ["start", () => measureStart(sidecar, peers, plan)],
    ["durable", () => measureDurable(sidecar, bareCommit, plan)],
    ["large", () => measureLarge(sidecar, peers.driven, plan)],
    ["scale", () => measureScale(sidecar, options.shapes, plan)],
    ["evidence", () => measureEvidence(sidecar, plan, options.repository !== undefined)],
    ["search", () => measureSearch(sidecar, plan)],
    ["import", () => measureImport(sidecar, plan)],
    ["sync", () => measureSync(sidecar, plan)],
    ["run", () => measureRun(sidecar, plan)],
    ["tools", () => measureTools(sidecar, peers.all)],
    ["plan", () => measurePlan(sidecar, peers.driven, plan)],
    ["context", () => measureContext(sidecar, plan)],
    ["scenario", () => measureScenario(sidecar)],
  ];
  const loadAtStart = currentLoad();
  const rows = new Map<SectionName, Row[]>();
  for (const [section, measure] of measures) {
    if (sections.includes(section)) rows.set(section, await measure());
  }
  // These have columns of their own.
  const reports: string[] = [];
  if (sections.includes("width")) reports.push(await measureWidth(sidecar, plan, options));
  if (sections.includes("extremes")) reports.push(await measureExtremes(sidecar, plan, options));
  progress("Done.");

  const servers = [sidecar, ...peers.all].map((server) => server.name);
  const inTableOrder = sections.flatMap((section) => rows.get(section) ?? []);
  console.log([describeMachine(cacheFolder, loadAtStart), ...peers.skipped].join(" "));
  if (rows.size > 0) console.log(`\n${markdownTable(servers, inTableOrder)}`);
  for (const report of reports) console.log(`\n${report}`);
}

await runBenchmark(bench);
