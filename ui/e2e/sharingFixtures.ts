// A window whose person has a teammate, for the tests of sharing and of conflicts.
import { expect } from "vitest";
import { test as base, planOf } from "./fixtures";
import { Team } from "./team";

export const test = base.extend({
  team: async ({ home }, use) => {
    const team = new Team(home);
    await use(team);
    team.remove();
  },
});

export const workflow_id = "Plan";
export const chip = (state) => `.sync-chip[data-sync="${state}"]`;

/** One field of each task, as Bo has it once he has synced. */
export function seenBy(bo, field) {
  return expect.poll(() => {
    bo.run("sync");
    return JSON.parse(bo.run("show", "Plan", "--json")).tasks.map((task) => task[field]);
  });
}

/** Ana has shared a plan of these tasks, Bo has joined it, and her window asks every second. */
export async function shared(app, { ana, bo }, tasks) {
  await ana.withAgent((call) => call("create", planOf(tasks)));
  ana.run("config", "sync_seconds", "1");
  ana.run("share", "Plan", "--yes");
  bo.run("sync");
  // Joining is a commit too, which she must have before a test tampers with the remote.
  ana.run("sync");
  await app.click('.sidebar [data-tip="Plan"]');
  await app.waitFor(chip("synced"));
}
