// What each system builds, and what the files are called.
import { Stop } from "../shell.mjs";

export const SIDECAR = "workflow-manager";

/** How the name ends, for each of Tauri's formats that is a download. */
const ENDINGS = {
  deb: ".deb",
  rpm: ".rpm",
  appimage: ".AppImage",
  dmg: ".dmg",
  nsis: "-setup.exe",
};

/**
 * @typedef {object} System
 * @property {string} name
 * @property {(keyof typeof ENDINGS)[]} installers
 * @property {(keyof typeof ENDINGS)[]} [onRequest]
 * @property {".tar.gz" | ".zip"} archive
 * @property {string} [exe]
 * @property {string[]} [resources] Linux packages have a place of their own for the licence.
 * @property {string[]} [sidecarOptions] For Cargo.
 * @property {{ target: string, parts: string[] }} [universal]
 * @property {{ format: string, sidecar: string }} [signedIn] Where Tauri signs a copy of the
 *   sidecar, and not the file that it was given.
 */

/** @type {Partial<Record<NodeJS.Platform, System>>} */
const SYSTEMS = {
  linux: { name: "linux", installers: ["deb", "rpm"], onRequest: ["appimage"], archive: ".tar.gz" },
  darwin: {
    name: "macos",
    installers: ["dmg"],
    archive: ".tar.gz",
    resources: ["LICENSE"],
    universal: {
      target: "universal-apple-darwin",
      parts: ["aarch64-apple-darwin", "x86_64-apple-darwin"],
    },
    signedIn: { format: "app", sidecar: `macos/Workflow Manager.app/Contents/MacOS/${SIDECAR}` },
  },
  win32: {
    name: "windows",
    installers: ["nsis"],
    archive: ".zip",
    exe: ".exe",
    resources: ["LICENSE"],
    // A fresh Windows has no Visual C++ runtime. Tauri sees to this for the app only.
    sidecarOptions: ["--config", "build.rustflags=['-Ctarget-feature=+crt-static']"],
  },
};

/** @typedef {ReturnType<typeof planFor>} Plan */

/**
 * The names hold no spaces: GitHub would change them, and the checksums would name no file.
 * @param {{ platform: NodeJS.Platform, host: string, version: string, appImage?: boolean }} build
 */
export function planFor({ platform, host, version, appImage }) {
  const system = SYSTEMS[platform];
  if (!system) throw new Stop(`There are bundles for Linux, macOS and Windows, not ${platform}.`);
  if (appImage && !system.onRequest) throw new Stop("An AppImage can be built on Linux only.");

  const target = system.universal?.target ?? host;
  const edition = `${version}-${system.name}-${target.split("-")[0]}`;
  const server = `${SIDECAR}-server-${edition}`;
  const formats = [...system.installers, ...((appImage && system.onRequest) || [])];
  const exe = system.exe ?? "";
  return {
    platform,
    version,
    universal: system.universal,
    signedIn: system.signedIn,
    resources: system.resources ?? [],
    sidecar: {
      file: `${SIDECAR}${exe}`,
      staged: `${SIDECAR}-${target}${exe}`,
      options: system.sidecarOptions ?? [],
    },
    installers: formats.map((format) => ({
      format,
      ending: ENDINGS[format],
      file: `${SIDECAR}-${edition}${ENDINGS[format]}`,
    })),
    extension: `${server}.mcpb`,
    archive: { folder: server, file: `${server}${system.archive}` },
  };
}

/**
 * @param {string} tag
 * @param {string} version
 */
export function checkTag(tag, version) {
  if (tag === `v${version}`) return;
  throw new Stop(`The tag is "${tag}", but the version in Cargo.toml calls for "v${version}".`);
}
