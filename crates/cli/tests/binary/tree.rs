//! A real git repository for a test.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::shell::{Shell, printed};
use crate::support::{Scratch, Sidecar};

/// A folder of a repository, and a terminal in it.
#[derive(Clone)]
pub struct Tree<'a> {
    pub scratch: &'a Scratch,
    pub root: PathBuf,
}

impl<'a> Tree<'a> {
    /// With no commit.
    pub fn empty(scratch: &'a Scratch) -> Self {
        let identity =
            "[user]\nname = Tests\nemail = tests@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(scratch.home.join(".gitconfig"), identity).unwrap();
        let tree = Self { scratch, root: scratch.folder("shop") };
        tree.sh("git init -q");
        tree
    }

    pub fn with(scratch: &'a Scratch, files: &[(&str, &str)]) -> Self {
        let tree = Self::empty(scratch);
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree.commit("Start");
        tree
    }

    pub fn worktree(&self, name: &str) -> Self {
        self.sh(&format!("git worktree add -q -b {name} ../{name}"));
        Self { root: self.scratch.home.join(name), ..self.clone() }
    }

    pub fn path(&self) -> std::ffi::OsString {
        std::env::var_os("PATH").unwrap()
    }

    #[track_caller]
    pub fn sh(&self, line: &str) -> String {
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

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub fn commit(&self, message: &str) {
        self.sh(&format!("git add -A; git commit -q --allow-empty -m '{message}'"));
    }

    pub fn shell(&self) -> Shell<'a> {
        Shell { scratch: self.scratch, folder: self.root.clone() }
    }

    pub fn add_check(&self, command: &str, more: &[&str]) {
        let mut add =
            self.shell().command(&[&["verify", "--add", "tests", command], more].concat());
        printed(add.env("PATH", self.path()).output().unwrap());
    }

    pub fn sidecar(&self) -> Sidecar {
        Sidecar::start(self.scratch.command().env("PATH", self.path()).current_dir(&self.root))
    }

    /// A sidecar that has made a plan of these tasks.
    pub fn planned(&self, tasks: Value) -> Sidecar {
        let mut sidecar = self.sidecar();
        sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
        sidecar
    }

    /// The same, at work on the first.
    pub fn claimed(&self, tasks: Value) -> Sidecar {
        let mut sidecar = self.planned(tasks);
        sidecar.call("claim_task", json!({ "task_id": 1 }));
        sidecar
    }

    /// The added and removed lines of a task's patch.
    pub fn changed_lines(&self, task: &str, more: &[&str]) -> Vec<String> {
        let patch = self.shell().run(&[&["diff", "Plan", task], more].concat());
        let is_changed = |line: &&str| {
            line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
        };
        patch.lines().filter(is_changed).map(str::to_owned).collect()
    }
}
