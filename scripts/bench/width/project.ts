// A project's folder: a git repository of source files, with a bare repository as its remote.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ScratchHome } from "../folders";

export const remoteOf = (home: ScratchHome) => join(home.path, "remote.git");
export const gitTraceOf = (home: ScratchHome) => join(home.path, "git-trace.log");

export function sourceFile(number: number) {
  const module = `module${Math.floor(number / 20)}`;
  const folder = `packages/area${Math.floor(number / 1000)}/src/${module}`;
  return { module, folder, name: `part${number}.ts`, path: `${folder}/part${number}.ts` };
}

export function sourceText(number: number, methods = 8) {
  const method = (_: unknown, at: number) =>
    `  move${at}(sku: string, amount: number): number {\n` +
    `    return this.ledger.add(sku, amount * ${at});\n  }\n`;
  return (
    `import type { Ledger } from "./part${number + 1}";\n\nexport class Part${number} {\n` +
    `  constructor(private ledger: Ledger) {}\n${Array.from({ length: methods }, method).join("")}}\n`
  );
}

export function tableDdl(name: string) {
  return `CREATE TABLE ${name} (id bigint PRIMARY KEY, sku text NOT NULL UNIQUE, amount integer);\n`;
}

export function nameAuthor(home: ScratchHome, person: string) {
  const config = `[user]\nname = ${person}\nemail = ${person}@example.com\n[gc]\nauto = 0\n`;
  writeFileSync(join(home.path, ".gitconfig"), config);
}

export function makeRepository(home: ScratchHome, person: string, remote: string) {
  nameAuthor(home, person);
  home.git("init");
  home.git("remote", "add", "origin", remote);
}

export function makeProject(home: ScratchHome, files: number) {
  makeRepository(home, "Ana", remoteOf(home));
  home.git("init", "--bare", remoteOf(home));
  for (let number = 0; number < files; number++) {
    home.write(sourceFile(number).path, sourceText(number));
  }
  home.write(".gitignore", "node_modules/\ndist/\n");
  home.write("db/migrations/001_stock.sql", tableDdl("products") + tableDdl("movements"));
  // Straight into one pack, as in a clone, instead of a loose object for each file.
  home.git("-c", "core.bigFileThreshold=1", "add", "--all");
  home.git("commit", "--quiet", "--message", "Add the sources");
  home.git("config", "--global", "trace2.perfBrief", "true");
  home.git("config", "--global", "trace2.perfTarget", gitTraceOf(home));
}
