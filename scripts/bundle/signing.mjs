// Turns the secrets that are set into what Tauri needs in order to sign.
import { Stop } from "../shell.mjs";

const CERTIFICATE = ["APPLE_CERTIFICATE", "APPLE_CERTIFICATE_PASSWORD"];
const NOTARY = ["APPLE_ID", "APPLE_PASSWORD", "APPLE_TEAM_ID"];
const IDENTITY = "APPLE_SIGNING_IDENTITY";
const THUMBPRINT = "WINDOWS_CERTIFICATE_THUMBPRINT";

/** @typedef {{ summary: string, secrets: Record<string, string>, config: object }} Signing */

/**
 * Removes the secrets from an environment, and returns those that have a value. GitHub passes
 * an unset secret as an empty string, which Tauri would try to import as a certificate.
 * @param {NodeJS.ProcessEnv} environment
 */
export function takeSecrets(environment) {
  /** @type {Record<string, string>} */
  const secrets = {};
  for (const name of [...CERTIFICATE, ...NOTARY, IDENTITY, THUMBPRINT]) {
    const value = environment[name];
    if (value?.trim()) secrets[name] = value;
    delete environment[name];
  }
  return secrets;
}

/**
 * @param {NodeJS.Platform} platform
 * @param {Record<string, string>} secrets
 * @returns {Signing}
 */
export function signingFor(platform, secrets) {
  if (platform === "darwin") return onMacOs(secrets);
  const certificateThumbprint = secrets[THUMBPRINT];
  if (platform !== "win32" || !certificateThumbprint) {
    return { summary: "unsigned", secrets: {}, config: {} };
  }
  const windows = {
    certificateThumbprint,
    digestAlgorithm: "sha256",
    // With a timestamp, the signature outlives the certificate.
    timestampUrl: "http://timestamp.digicert.com",
    tsp: true,
  };
  return { summary: "signed", secrets: {}, config: { windows } };
}

/**
 * @param {Record<string, string>} secrets
 * @returns {Signing}
 */
function onMacOs(secrets) {
  const signs = hasAll(CERTIFICATE, secrets) || IDENTITY in secrets;
  const notarises = hasAll(NOTARY, secrets);
  if (signs) return { summary: notarises ? "signed and notarised" : "signed", secrets, config: {} };
  if (notarises) throw new Stop(`Only a signed app can be notarised. Set ${CERTIFICATE[0]} too.`);
  // With no signature at all, Apple silicon calls a download damaged and offers no way to open it.
  return { summary: "signed ad hoc", secrets: {}, config: { macOS: { signingIdentity: "-" } } };
}

/**
 * Half of a group is a mistake, which must not end in a quietly unsigned release.
 * @param {string[]} group
 * @param {Record<string, string>} secrets
 */
function hasAll(group, secrets) {
  const missing = group.filter((name) => !(name in secrets));
  if (missing.length === 0 || missing.length === group.length) return missing.length === 0;
  throw new Stop(`Set all of ${group.join(", ")}, or none. Missing: ${missing.join(", ")}.`);
}
