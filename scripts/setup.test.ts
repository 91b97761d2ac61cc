import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";

const PACKAGES = "build-essential pkg-config libwebkit2gtk-4.1-dev";
const RECORD = 'echo "$@" >> "$PATH/log"';

/** Runs the set-up as an ordinary user, on a PATH that holds only these shell scripts. */
function setUpWith(programs) {
  const folder = mkdtempSync(join(tmpdir(), "workflow-path-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "log"), "");
  for (const [name, body] of Object.entries(programs)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }
  const script = `process.getuid = () => 1000;
    (await import("./scripts/system-packages.mjs")).installSystemPackages(["compiler", "window"]);`;
  const result = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    env: { PATH: folder },
    encoding: "utf8",
  });
  return { ...result, log: readFileSync(join(folder, "log"), "utf8") };
}

describe.runIf(process.platform === "linux")("system packages", () => {
  test("what is missing is announced and installed", () => {
    const { status, stdout, log } = setUpWith({ "apt-get": "", sudo: RECORD });
    expect(status).toBe(0);
    expect(stdout).toContain("Installing a C compiler; WebKitGTK 4.1");
    expect(log).toContain(
      `apt-get update\napt-get install -y --no-install-recommends ${PACKAGES}\n`,
    );
  });

  test("nothing is installed when nothing is missing", () => {
    expect(setUpWith({ "apt-get": "", sudo: RECORD, cc: "", "pkg-config": "" })).toMatchObject({
      status: 0,
      stdout: "",
      log: "",
    });
  });

  test.for([
    [
      { "apt-get": "" },
      `sudo apt-get update && sudo apt-get install -y --no-install-recommends ${PACKAGES}`,
    ],
    [
      { dnf: "", cc: "", sudo: "exit 1" },
      "sudo dnf install -y pkgconf-pkg-config webkit2gtk4.1-devel",
    ],
    [{}, "Install these with your package manager"],
  ])("where it cannot be done, the command is printed: %o", ([programs, advice]) => {
    const { status, stderr } = setUpWith(programs);
    expect(status).toBe(1);
    expect(stderr).toContain(advice);
  });
});
