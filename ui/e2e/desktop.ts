// A desktop around the window: its close button, and the tray.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { startBus } from "./bus";
import type { ScratchHome } from "./scratch";

const SOURCE = fileURLToPath(new URL("desktop.c", import.meta.url));
const ITEM = "org.kde.StatusNotifierItem";

export async function startDesktop(home: ScratchHome) {
  const bus = await startBus(home);
  const { PATH, DISPLAY, XAUTHORITY } = process.env;
  const options = {
    env: { PATH, DISPLAY, XAUTHORITY, ...home.env, ...bus.env },
    encoding: "utf8",
  } as const;
  const run = (program: string, ...args: string[]) => execFileSync(program, args, options).trim();
  const program = join(home.folder, "desktop");
  run(
    "cc",
    SOURCE,
    "-o",
    program,
    ...run("pkg-config", "--cflags", "--libs", "x11", "gio-2.0").split(/\s+/),
  );

  /** The first app's icon is named after its process. */
  const icon = () => bus.heard().match(/org\.kde\.StatusNotifierItem-(\d+)-\d+/) ?? [];
  const pid = () => Number(icon()[1]);
  const callIcon = (...args: string[]) =>
    run("dbus-send", "--print-reply", `--dest=${icon()[0]}`, "/StatusNotifierItem", ...args);
  const search = () => [
    "search",
    "--all",
    "--onlyvisible",
    "--pid",
    String(pid()),
    "--name",
    "Workflow Manager",
  ];
  const shownWindow = () => spawnSync("xdotool", search(), options).stdout.trim();
  return {
    ...bus,
    pid,
    shownWindow,
    pressClose: () => run(program, shownWindow()),
    tooltip: () =>
      callIcon("org.freedesktop.DBus.Properties.Get", `string:${ITEM}`, "string:ToolTip"),
    clickIcon: () => callIcon(`${ITEM}.Activate`, "int32:0", "int32:0"),
    /** Returns what ends it. */
    async startTray() {
      const tray = spawn(program, { env: options.env, stdio: ["ignore", "pipe", "ignore"] });
      onTestFinished(() => void tray.kill());
      await once(tray.stdout, "data");
      return () => tray.kill() && once(tray, "exit");
    },
  };
}
