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

use crate::shell::{Shell, printed};
use crate::support::{Scratch, Sidecar, pluck};

/// A folder of a repository, and a terminal in it.
#[derive(Clone)]
struct Tree<'a> {
    scratch: &'a Scratch,
    root: PathBuf,
}

impl<'a> Tree<'a> {
    /// With no commit.
    fn empty(scratch: &'a Scratch) -> Self {
        let identity =
            "[user]\nname = Tests\nemail = tests@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(scratch.home.join(".gitconfig"), identity).unwrap();
        let tree = Self { scratch, root: scratch.folder("shop") };
        tree.sh("git init -q");
        tree
    }

    fn with(scratch: &'a Scratch, files: &[(&str, &str)]) -> Self {
        let tree = Self::empty(scratch);
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree.commit("Start");
        tree
    }

    fn worktree(&self, name: &str) -> Self {
        self.sh(&format!("git worktree add -q -b {name} ../{name}"));
        Self { root: self.scratch.home.join(name), ..self.clone() }
    }

    fn path(&self) -> std::ffi::OsString {
        std::env::var_os("PATH").unwrap()
    }

    #[track_caller]
    fn sh(&self, line: &str) -> String {
        let mut shell = self.scratch.program("sh");
        printed(
            shell
                .env("PATH", self.path())
                .current_dir(&self.root)
                .args(["-ec", line])
                .output()
                .unwrap(),
        )
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    fn commit(&self, message: &str) {
        self.sh(&format!("git add -A; git commit -q --allow-empty -m '{message}'"));
    }

    fn shell(&self) -> Shell<'a> {
        Shell { scratch: self.scratch, folder: self.root.clone() }
    }

    fn add_check(&self, command: &str, more: &[&str]) {
        let mut add =
            self.shell().command(&[&["verify", "--add", "tests", command], more].concat());
        printed(add.env("PATH", self.path()).output().unwrap());
    }

    fn sidecar(&self) -> Sidecar {
        Sidecar::start(self.scratch.command().env("PATH", self.path()).current_dir(&self.root))
    }

    /// A sidecar that has made a plan of these tasks.
    fn planned(&self, tasks: Value) -> Sidecar {
        let mut sidecar = self.sidecar();
        sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
        sidecar
    }

    /// The same, at work on the first.
    fn claimed(&self, tasks: Value) -> Sidecar {
        let mut sidecar = self.planned(tasks);
        sidecar.call("claim_task", json!({ "task_id": 1 }));
        sidecar
    }

    /// The added and removed lines of a task's patch.
    fn changed_lines(&self, task: &str, more: &[&str]) -> Vec<String> {
        let patch = self.shell().run(&[&["diff", "Plan", task], more].concat());
        let is_changed = |line: &&str| {
            line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
        };
        patch.lines().filter(is_changed).map(str::to_owned).collect()
    }
}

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
