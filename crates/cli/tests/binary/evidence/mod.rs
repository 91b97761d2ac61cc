//! What tasks really did, with real git and real checks.

mod awkward;
mod checks;
mod lazy;
mod random;
mod rounds;
mod sharing;
mod worktrees;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::shell::printed;
use crate::support::{Scratch, Sidecar, pluck};
use crate::tree::Tree;

fn output(sidecar: &mut Sidecar, task: u32) -> Value {
    sidecar.call("get_task_output", json!({ "workflow_id": "Plan", "task_id": task }))
}

fn evidence(sidecar: &mut Sidecar, task: u32) -> Value {
    output(sidecar, task)["evidence"].take()
}

fn complete(sidecar: &mut Sidecar, task: u32) -> Value {
    sidecar.call("complete_task", json!({ "task_id": task, "notes": "Done." }));
    evidence(sidecar, task)
}

fn paths(evidence: &Value) -> Value {
    pluck(&evidence["changes"], "path")
}

/// Each file below a folder, with its mode and content.
fn files_in(folder: &Path, keeps: &dyn Fn(&Path) -> bool) -> BTreeMap<PathBuf, (bool, Vec<u8>)> {
    use std::os::unix::ffi::OsStringExt;
    use std::os::unix::fs::PermissionsExt;
    let (mut files, mut ahead) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(path) = ahead.pop() {
        let (name, facts) =
            (path.strip_prefix(folder).unwrap().to_owned(), path.symlink_metadata().unwrap());
        match fs::read_link(&path) {
            _ if !keeps(&name) => {}
            Ok(target) => drop(files.insert(name, (false, target.into_os_string().into_vec()))),
            Err(_) if facts.is_dir() => {
                ahead.extend(fs::read_dir(&path).unwrap().map(|it| it.unwrap().path()))
            }
            Err(_) => {
                drop(files.insert(
                    name,
                    (facts.permissions().mode() & 0o100 != 0, fs::read(path).unwrap()),
                ))
            }
        }
    }
    files
}
