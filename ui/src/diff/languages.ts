import { refractor } from "refractor";
import dart from "refractor/dart";
import docker from "refractor/docker";
import elixir from "refractor/elixir";
import graphql from "refractor/graphql";
import groovy from "refractor/groovy";
import hcl from "refractor/hcl";
import powershell from "refractor/powershell";
import protobuf from "refractor/protobuf";
import scala from "refractor/scala";
import toml from "refractor/toml";
import tsx from "refractor/tsx";

const BEYOND_THE_COMMON = [
  dart,
  docker,
  elixir,
  graphql,
  groovy,
  hcl,
  powershell,
  protobuf,
  scala,
  toml,
  tsx,
];
for (const grammar of BEYOND_THE_COMMON) refractor.register(grammar);

// Most extensions are a grammar's name already.
refractor.alias({
  bash: ["zsh"],
  c: ["h"],
  cpp: ["cc", "cxx", "hpp", "hh"],
  elixir: ["ex", "exs"],
  groovy: ["gradle"],
  hcl: ["tf"],
  javascript: ["mjs", "cjs"],
  json: ["jsonc", "jsonl"],
  markup: ["vue", "svelte", "htm"],
  powershell: ["ps1"],
  protobuf: ["proto"],
  rust: ["rs"],
  typescript: ["mts", "cts"],
});

export { refractor };

/** By a file's extension, or by its whole name if it has none. */
export function languageOf(path: string): string | undefined {
  const name = path.toLowerCase().split(/[./]/).at(-1);
  return refractor.listLanguages().find((language) => language === name);
}
