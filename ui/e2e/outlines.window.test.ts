import { rmSync } from "node:fs";
import { expect } from "vitest";
import { planOf, test, texts } from "./fixtures";
import { MIGRATION } from "./plans";

async function openContext(app, agent, home) {
  await agent.call("workflow_create", { ...planOf(["A"]), project: home.subfolder("shop") });
  await app.click('[data-tab="context"]');
  await app.waitFor("h2=No context yet");
  return (part) => async () => (await agent.call("workflow_get_context_references"))[part];
}

test("files and a folder are picked and outlined, and one outside the project is refused", async ({
  app,
  agent,
  home,
}) => {
  const read = await openContext(app, agent, home);
  const file = home.write("shop/main.py", "def run(port=80):\n    pass\n");
  for (const name of ["src/a.ts", "src/deep/b.go", "src/notes.txt", "src/node_modules/c.js"])
    home.write(`shop/${name}`, "");

  await app.command("Add files");
  await app.choosePath("Files to outline", file);
  await app.waitFor('.entry[aria-current][data-tip="main.py"]');
  await texts(app, ".document textarea").toContainEqual(expect.stringContaining("run(port"));

  await app.click("button=New");
  await app.click("span=Add a folder…");
  await app.choosePath("Folders to outline", `${home.folder}/shop/src/`);
  await expect.poll(read("available_files")).toEqual(["main.py", "src/a.ts", "src/deep/b.go"]);
  await app.click(".toast .button:not(.square)");
  await expect.poll(read("available_files")).toEqual(["main.py"]);

  await app.click("button=New");
  await app.click("span=Add files…");
  await app.choosePath("Files to outline", home.write("elsewhere/secret.py", "x = 1"));
  await texts(app, '.toast[data-error="true"]').toEqual([
    expect.stringContaining("outside the project"),
  ]);
  expect(await read("available_files")()).toEqual(["main.py"]);
});

test("a file that changes is flagged by itself, and Refresh keeps the written description", async ({
  app,
  agent,
  home,
}) => {
  const read = await openContext(app, agent, home);
  for (const file_path of ["a.go", "b.go", "c.go"]) {
    home.write(`shop/${file_path}`, "package p\nfunc Old() {}\n");
    await agent.call("workflow_add_file_summary", {
      workflow_id: "Plan",
      file_path,
      description: "Mine",
    });
  }
  await app.waitFor('.entry[data-tip="c.go"]');
  for (const name of ["a.go", "b.go"]) home.write(`shop/${name}`, "package p\nfunc Newer() {}\n");
  rmSync(`${home.folder}/shop/c.go`);
  await texts(app, ".entry .chip").toEqual(["Stale", "Stale", "Missing"]);

  await app.click(".editor .banner .button");
  await expect.poll(read("stale_files")).toEqual(["b.go", "c.go"]);
  expect(await agent.call("workflow_get_file_summary", { file_path: "a.go" })).toMatchObject({
    description: "Mine",
    methods: [expect.stringContaining("Newer()")],
  });
  await app.click('.toolbar [aria-label="Refresh 1 stale"]');
  await expect.poll(read("stale_files")).toEqual(["c.go"]);
  await app.press("Control+z");
  await expect.poll(read("stale_files")).toEqual(["b.go", "c.go"]);
  await app.click('.entry[data-tip="c.go"]');
  await app.click('.editor .banner [aria-label="Delete"]');
  await expect.poll(read("available_files")).toEqual(["a.go", "b.go"]);
});

test("pasted DDL shows what it will do, and what is refused stays in the box", async ({
  app,
  agent,
  home,
}) => {
  const read = await openContext(app, agent, home);
  await app.command("Paste DDL");
  await app.fill("SELECT 1", "Control+Enter");
  await texts(app, ".form-problem").toEqual([expect.stringContaining("No table")]);
  expect(await app.textIn(".form textarea")).toBe("SELECT 1");

  await app.press("Control+a");
  await app.paste(`CREATE TABLE ${"t".repeat(1001)} (id int);`);
  await texts(app, ".ddl-reason").toEqual(["A name can have at most 1,000 bytes"]);

  await app.press("Control+a");
  await app.paste(MIGRATION);
  await texts(app, ".ddl-tables > *").toEqual(["1 table", "coupons"]);
  expect(await app.texts('.ddl-preview [data-harmless="false"] > span')).toEqual([
    "Line 6",
    "Its table is not known",
  ]);
  expect(await read("available_schemas")()).toEqual([]);
  await app.press("Control+Enter");
  await app.waitFor('.entry[aria-current][data-tip="coupons"]');
  const { db_schemas } = await agent.call("workflow_get_context");
  expect(db_schemas.coupons.columns[1]).toMatchObject({
    name: "code",
    description: "What the customer types",
  });
});

test("an edit leaves a stale summary stale, and a table follows its files or is flagged", async ({
  app,
  agent,
  home,
}) => {
  const read = await openContext(app, agent, home);
  const ddl = "CREATE TABLE users (id int, mail text);";
  home.write("shop/db/1.sql", ddl);
  home.write("shop/a.go", "package p\nfunc Old() {}\n");
  await agent.call("workflow_add_db_schema", { workflow_id: "Plan", ddl });
  await agent.call("workflow_add_file_summary", {
    workflow_id: "Plan",
    file_path: "a.go",
    methods: ["Old: mine"],
  });
  home.write("shop/a.go", "package p\nfunc Newer() {}\n");
  await app.click('.entry[data-tip="a.go"]');
  await app.waitFor(".editor .banner");
  await app.retype(".document .tall textarea", "Mine", "Control+s");
  await expect
    .poll(() => agent.call("workflow_get_file_summary", { file_path: "a.go" }))
    .toMatchObject({ description: "Mine", stale: true, methods: ["Newer()"] });

  await app.click('.entry[data-tip="users"]');
  const cells = () =>
    app.browser.execute(() =>
      [...document.querySelectorAll<HTMLInputElement>(".document :is(textarea, input)")].map(
        (cell) => cell.value,
      ),
    );
  await expect.poll(cells).toContain("mail");
  home.write("shop/db/2.sql", "ALTER TABLE users RENAME mail TO email;");
  await expect.poll(cells).toContain("email");
  home.write("shop/db/3.sql", "DROP TABLE users;");
  await texts(app, ".entry .chip").toEqual(["Stale", "Stale"]);
  expect(await app.texts(".editor .banner")).toEqual([expect.stringContaining("Paste its DDL")]);
  expect(await read("stale_schemas")()).toEqual(["users"]);
});

test("a standard that applies to nothing is flagged until its scope is mended", async ({
  app,
  agent,
  home,
}) => {
  await openContext(app, agent, home);
  await app.command("New standard");
  await app.waitFor(".document :focus");
  await app.press("Style", "Tab", "Short names", "Tab", "python", "Control+s");
  await texts(app, ".entry .chip").toEqual(["Unused"]);
  await texts(app, ".editor .banner").toEqual([expect.stringContaining("“python”")]);
  await app.retype(".document .field:last-child textarea", "backend, *.py", "Control+s");
  await texts(app, ".entry .chip, .editor .banner").toEqual([]);
});
