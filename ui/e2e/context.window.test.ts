import { expect } from "vitest";
import { planOf, test, texts } from "./fixtures";

const workflow_id = "Plan";

async function openContext(app, agent) {
  await agent.call("workflow_create", planOf(["A"]));
  await app.click('[data-tab="context"]');
  await app.waitFor("h2=No context yet");
  return (part) => async () => (await agent.call("workflow_get_context"))[part];
}

test("each kind of context is made here and read back through MCP, then edited and deleted", async ({
  app,
  agent,
}) => {
  const read = await openContext(app, agent);
  const start = async (kind) => {
    await app.command(kind);
    if (kind.includes("output")) await app.pick("task-1");
    await app.waitFor(".document :focus");
  };
  const save = async (name) => {
    await app.press("Control+s");
    await app.waitFor(`.entry[aria-current][data-tip^="${name}"]`);
  };

  await start("New file summary");
  await app.press(
    "src/a.ts",
    "Tab",
    "service",
    "Tab",
    "Signs tokens",
    "Tab",
    "Tab",
    "sign()",
    "Enter",
    "check()",
  );
  await save("src/a.ts");
  expect(await agent.call("workflow_get_file_summary", { file_path: "a.ts" })).toMatchObject({
    file_type: "service",
    description: "Signs tokens",
    methods: ["sign()", "check()"],
  });

  await start("New schema");
  await app.press("users", "Control+s");
  await texts(app, ".problem").toEqual(["Add at least one column, index or relation."]);
  await app.click('[aria-label="Add a row to Columns"]');
  await app.press("id", "Tab", "uuid", "Enter", "email");
  await save("users");
  expect(await read("db_schemas")()).toEqual({
    users: { columns: [{ name: "id", type: "uuid" }, { name: "email" }] },
  });

  await start("New task output");
  await app.press("Built by hand", "Tab", "Tab", "Use JWT");
  await save("task-1");
  expect(await agent.call("workflow_get_task_output", { task_id: 1 })).toMatchObject({
    summary: "Built by hand",
    key_decisions: ["Use JWT"],
  });

  await start("New standard");
  await app.press("Style", "Tab", "Short names");
  await save("Style");
  const cost = async () => Number((await app.texts(".entry[aria-current] .count"))[0]);
  const first = await cost();
  await app.retype(
    ".document .tall textarea",
    "Names explain themselves, and comments say why",
    "Control+s",
  );
  await expect.poll(cost).toBeGreaterThan(first);
  await texts(app, ".editor-tokens").toEqual([`about ${await cost()} tokens`]);
  expect((await agent.call("workflow_get_task_context", { task_id: 1 })).code_standards).toEqual({
    Style: "Names explain themselves, and comments say why",
  });

  await app.click('[aria-label="Delete this context"]');
  await expect.poll(read("code_standards")).toEqual({});
  await app.press("/", "jwt");
  await texts(app, ".entry-name").toEqual(["A"]);
});

test("a document that an agent rewrites under the editor is shown beside the draft", async ({
  app,
  agent,
}) => {
  const read = await openContext(app, agent);
  const write = (content) =>
    agent.call("workflow_add_code_standard", { workflow_id, name: "Style", content });
  await write("First");
  await app.retype(".document .tall textarea", "Mine");
  await write("Theirs");
  await expect.poll(() => app.textIn(".clash .tall textarea")).toBe("Theirs");
  await app.press("!", "Control+s");
  expect(await read("code_standards")()).toEqual({ Style: { content: "Theirs" } });
  await app.click("button=Keep mine");
  await expect.poll(read("code_standards")).toEqual({ Style: { content: "Mine!" } });
});
