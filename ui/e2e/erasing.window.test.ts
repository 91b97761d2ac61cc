import { expect } from "vitest";
import { texts } from "./fixtures";
import { shared, test } from "./sharingFixtures";

test("erasing first names the unsent changes, and the backups that hold the workflow", async ({
  app,
  team,
}) => {
  const { ana } = team;
  await shared(app, team, ["Form"]);
  await ana.offline(async () => {
    ana.run("add", "Plan", "Never sent");
    ana.run("archive", "Plan");
    ana.run("backup");
    await app.click('[aria-label="Erase for good"]');
    await texts(app, ".erasure.unsent li").toEqual([expect.stringContaining("Never sent")]);
    const { backups } = JSON.parse(ana.run("backup", "--list", "--json"));
    await texts(app, ".erasure.held li").toEqual(backups.map(({ name }) => name));
    await app.click(".modal .danger");
    await app.closed();
  });
  expect(JSON.parse(ana.run("list", "--status", "all", "--json")).workflows).toEqual([]);
});
