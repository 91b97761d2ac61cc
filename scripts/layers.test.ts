import { expect, test } from "vitest";
import { faultsInCore, faultsInManifest } from "./layers.mjs";

test.each([
  ["rules/lookup.rs", "use crate::ops::claim_task;"],
  ["rules/lookup.rs", "use crate::{model::Task, views::board};"],
  ["rules/lookup.rs", "fn f() { crate::context::brief() }"],
  ["rules/claims/block.rs", "use super::super::super::ops;"],
  ["db/mod.rs", "use super::rules::find_task;"],
  ["model/task.rs", "use crate::Store;"],
  ["sharing/share.rs", "use crate::transfer::Plan;"],
  ["ops/undo.rs", "impl Writer<'_> {}"],
  ["db/backup.rs", "impl Store {}"],
  ["views/board.rs", "use rusqlite::params;"],
  ["ops/undo.rs", 'Err(Error::invalid("No."))'],
  ["model/warning.rs", '#[error("Call \\\n workflow_edit.")]'],
  ["model/warning.rs", '#[error("Run `workflow-manager sync`.")]'],
  ["extras/mod.rs", ""],
])("%s may not hold %s", (path, source) => {
  expect(faultsInCore(path, source)).toHaveLength(1);
});

test("a file may import from its own layer and those below, and its tests from any", () => {
  const source = `//! See crate::ops.
use super::super::graph::Ancestry;
use crate::db::{Rows, Writer};
use crate::rules::find_task;
const FIELD: &str = "workflow_id";

#[cfg(test)]
mod tests { use crate::ops; }`;
  expect(faultsInCore("rules/claims/block.rs", source)).toEqual([]);
});

test("outline and clients may not depend on the core", () => {
  for (const name of ["outline", "clients"]) {
    expect(faultsInManifest(name, "workflow-base.workspace = true")).toEqual([]);
    expect(faultsInManifest(name, "workflow-core.workspace = true")).toHaveLength(1);
  }
});
