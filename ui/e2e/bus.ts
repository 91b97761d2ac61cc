import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import type { ScratchHome } from "./scratch";

/** A session bus of the test's own, and all that is said on it. */
export async function startBus(home: ScratchHome) {
  const address = `unix:path=${home.folder}/bus`;
  const env = { ...home.env, PATH: process.env.PATH, DBUS_SESSION_BUS_ADDRESS: address };
  const config = `${home.folder}/bus.conf`;
  const policy =
    '<allow own="*"/><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/>';
  writeFileSync(
    config,
    `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  let heard = "";
  for (const [program, ...args] of [
    ["dbus-daemon", `--config-file=${config}`, "--print-address"],
    ["dbus-monitor", "--session"],
  ] as const) {
    const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    onTestFinished(() => void child.kill());
    child.stdout.on("data", (text) => {
      heard += text;
    });
    await once(child.stdout, "data");
  }
  return { env: { DBUS_SESSION_BUS_ADDRESS: address }, heard: () => heard };
}
