import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { root, tool } from "../shell.mjs";
import { checkTag, planFor } from "./plan.mjs";
import { packExtension } from "./server.mjs";
import { signingFor, takeSecrets } from "./signing.mjs";

const HOSTS = {
  linux: "x86_64-unknown-linux-gnu",
  darwin: "aarch64-apple-darwin",
  win32: "x86_64-pc-windows-msvc",
};

const plan = (platform, options = {}) =>
  planFor({ platform, host: HOSTS[platform], version: "1.2.3", ...options });
const files = ({ installers, extension, archive }) => [
  ...installers.map(({ file }) => file),
  extension,
  archive.file,
];
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

describe("what is built", () => {
  test("on Linux", () => {
    expect(files(plan("linux"))).toEqual([
      "workflow-manager-1.2.3-linux-x86_64.deb",
      "workflow-manager-1.2.3-linux-x86_64.rpm",
      "workflow-manager-server-1.2.3-linux-x86_64.mcpb",
      "workflow-manager-server-1.2.3-linux-x86_64.tar.gz",
    ]);
    expect(files(plan("linux", { appImage: true }))).toContain(
      "workflow-manager-1.2.3-linux-x86_64.AppImage",
    );
    expect(plan("linux").sidecar.staged).toBe("workflow-manager-x86_64-unknown-linux-gnu");
  });

  test.for(["aarch64-apple-darwin", "x86_64-apple-darwin"])("on macOS, from %s", (host) => {
    const mac = plan("darwin", { host });
    expect(files(mac)).toEqual([
      "workflow-manager-1.2.3-macos-universal.dmg",
      "workflow-manager-server-1.2.3-macos-universal.mcpb",
      "workflow-manager-server-1.2.3-macos-universal.tar.gz",
    ]);
    expect(mac.universal.parts).toEqual(["aarch64-apple-darwin", "x86_64-apple-darwin"]);
    expect(mac.sidecar.staged).toBe("workflow-manager-universal-apple-darwin");
    expect(mac.signedIn.sidecar).toContain(
      `/${readJson(root, "tauri.conf.json").productName}.app/`,
    );
  });

  test("on Windows", () => {
    expect(files(plan("win32"))).toEqual([
      "workflow-manager-1.2.3-windows-x86_64-setup.exe",
      "workflow-manager-server-1.2.3-windows-x86_64.mcpb",
      "workflow-manager-server-1.2.3-windows-x86_64.zip",
    ]);
    expect(plan("win32").sidecar.staged).toBe("workflow-manager-x86_64-pc-windows-msvc.exe");
  });

  test("what cannot be built is refused", () => {
    expect(() => plan("darwin", { appImage: true })).toThrow("Linux only");
    expect(() => plan("freebsd")).toThrow("not freebsd");
  });

  test.for([
    ["linux", "workflow-manager"],
    ["darwin", "workflow-manager"],
    ["win32", "workflow-manager.exe"],
  ])("the official packer takes the extension for %s", ([platform, program]) => {
    const staging = mkdtempSync(join(tmpdir(), "workflow-bundle-"));
    onTestFinished(() => rmSync(staging, { recursive: true }));
    const [sidecar, unpacked] = [join(staging, "built"), join(staging, "unpacked")];
    writeFileSync(sidecar, "the server", { mode: 0o755 });
    mkdirSync(unpacked);

    packExtension(plan(platform), { sidecar, staging, out: staging });
    execFileSync(...tool("mcpb", ["unpack", join(staging, plan(platform).extension), unpacked]));

    const { version, server, compatibility } = readJson(unpacked, "manifest.json");
    expect([version, compatibility.platforms]).toEqual(["1.2.3", [platform]]);
    expect(server.mcp_config.command).toBe(`\${__dirname}/${program}`);
    expect(readFileSync(join(unpacked, program), "utf8")).toBe("the server");
    expect(statSync(join(unpacked, program)).mode & 0o100).toBe(statSync(sidecar).mode & 0o100);
  });
});

describe("the version", () => {
  test("is not repeated where it would override Cargo's", () => {
    expect(readJson(root, "tauri.conf.json")).not.toHaveProperty("version");
    expect(readJson(root, "package.json")).not.toHaveProperty("version");
  });

  test("is the only tag that is accepted", () => {
    checkTag("v1.2.3", "1.2.3");
    for (const tag of ["1.2.3", "v1.2.30", "v1.2", ""]) {
      expect(() => checkTag(tag, "1.2.3")).toThrow('calls for "v1.2.3"');
    }
  });
});

describe("signing", () => {
  const certificate = { APPLE_CERTIFICATE: "p12", APPLE_CERTIFICATE_PASSWORD: "secret" };
  const notary = { APPLE_ID: "id", APPLE_PASSWORD: "secret", APPLE_TEAM_ID: "team" };

  test("secrets that arrive empty never reach Tauri", () => {
    const environment = { PATH: "bin", APPLE_CERTIFICATE: "", APPLE_CERTIFICATE_PASSWORD: "" };
    const { secrets, config } = signingFor("darwin", takeSecrets(environment));
    expect({ ...environment, ...secrets }).toEqual({ PATH: "bin" });
    expect(config).toEqual({ macOS: { signingIdentity: "-" } });
  });

  test("secrets that are set are kept from the compiler, and given to Tauri", () => {
    const environment = { ...certificate, ...notary };
    expect(signingFor("darwin", takeSecrets(environment))).toEqual({
      summary: "signed and notarised",
      secrets: { ...certificate, ...notary },
      config: {},
    });
    expect(environment).toEqual({});
  });

  test.for([
    [{ APPLE_CERTIFICATE: "p12" }, "Missing: APPLE_CERTIFICATE_PASSWORD."],
    [{ ...certificate, APPLE_ID: "id" }, "Missing: APPLE_PASSWORD, APPLE_TEAM_ID."],
    [notary, "Only a signed app"],
  ])("an incomplete set is refused: %o", ([secrets, reason]) => {
    expect(() => signingFor("darwin", secrets)).toThrow(reason);
  });

  test("Windows signs only with a thumbprint", () => {
    const config = (value) =>
      signingFor("win32", takeSecrets({ WINDOWS_CERTIFICATE_THUMBPRINT: value })).config;
    expect(config("")).toEqual({});
    expect(config("A1").windows.certificateThumbprint).toBe("A1");
  });
});
