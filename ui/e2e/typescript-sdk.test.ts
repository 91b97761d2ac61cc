import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect } from "vitest";
import { Agent } from "./agent";
import { test } from "./fixtures";

test("the official SDK plans, works and resumes in a new connection", async ({ home }) => {
  const today = await Agent.start(home);
  expect((await today.client.listTools()).tools).toHaveLength(28);
  const prompt = await today.client.getPrompt({
    name: "generate_tasks",
    arguments: { feature_name: "登录" },
  });
  expect(prompt.messages[0].content.text).toContain("登录");

  const tasks = [{ name: "建表" }, { name: "接口", dependencies: ["建表"] }];
  const { workflow_id } = await today.call("workflow_create", { feature_name: "登录", tasks });
  await today.call("workflow_complete_task", {
    workflow_id,
    task_id: "task-1",
    notes: "决定用 UUID。",
  });
  await expect(
    today.call("workflow_delete_task", { workflow_id, task_id: "task-1" }),
  ).rejects.toThrow("conflict");
  await today.close();

  const tomorrow = await Agent.start(home);
  expect(await tomorrow.call("workflow_get_current_task")).toMatchObject({
    progress: "1/2",
    task: { name: "接口" },
    dependency_outputs: [{ id: "task-1", decisions: ["决定用 UUID。"] }],
  });
  await tomorrow.close();
});

test("the project follows the SDK's roots as they change", async ({ home }) => {
  let folder = home.subfolder("商店 one");
  const client = new Client(
    { name: "editor", version: "1" },
    { capabilities: { roots: { listChanged: true } } },
  );
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: [{ uri: pathToFileURL(folder).href }],
  }));
  const agent = await Agent.start(home, undefined, client);
  expect((await agent.call("workflow_create", { feature_name: "A" })).message).toContain(
    "商店 one",
  );

  folder = home.subfolder("blog");
  await client.sendRootsListChanged();
  await expect.poll(() => agent.call("workflow_list")).toEqual({ workflows: [] });
  await agent.close();
});
