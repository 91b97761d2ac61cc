// Puts a folder back as it was, so that no row sees what another has written.
import {
  closeSync,
  copyFileSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";

/** A larger copy is synced at once, or the next timed commit would wait for it. */
const SYNCED_BYTES = 100_000;

/** Makes `to` the same as `from`, and copies only the files that differ in size or time. */
export function mirror(from: string, to: string) {
  mkdirSync(to, { recursive: true });
  const names = new Set(readdirSync(from));
  for (const name of readdirSync(to)) {
    if (!names.has(name)) rmSync(join(to, name), { recursive: true });
  }
  for (const name of names) {
    const [source, target] = [join(from, name), join(to, name)];
    const [wanted, found] = [statSync(source), statSync(target, { throwIfNoEntry: false })];
    if (wanted.isDirectory()) mirror(source, target);
    else if (found?.size !== wanted.size || Math.abs(found.mtimeMs - wanted.mtimeMs) > 0.01) {
      rmSync(target, { force: true });
      copyFileSync(source, target);
      utimesSync(target, wanted.atime, wanted.mtimeMs / 1000);
      if (wanted.size > SYNCED_BYTES && wanted.mode & 0o200) sync(target);
    }
  }
}

function sync(file: string) {
  const handle = openSync(file, "r+");
  fsyncSync(handle);
  closeSync(handle);
}
