//! Runs, with real git, real checks and scripted agents.

mod conversations;
mod ending;
#[cfg(target_os = "linux")]
mod kills;
mod landing;
mod scheduling;
mod starting;
mod worktrees;

use std::fs;
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Scratch, eventually};
use crate::tree::Tree;

/// What each script starts with. `$n` is the task's number, and `$turn` counts its prompts.
const PRELUDE: &str = r#"n=${WORKFLOW_TASK_ID#task-}
note() { echo "$*" >> "$HOME/notes"; }
await() { until [ -e "$HOME/$1" ]; do sleep 0.02; done; }
next_turn() { echo >> "$HOME/turns-$n"; turn=$(($(wc -l < "$HOME/turns-$n"))); }
"#;

struct Project<'a> {
    tree: Tree<'a>,
    branch: String,
}

impl<'a> Deref for Project<'a> {
    type Target = Tree<'a>;

    fn deref(&self) -> &Tree<'a> {
        &self.tree
    }
}

/// Dropping it kills the runner, so that a test that fails leaves none behind.
struct Running(Option<Child>);

impl Running {
    /// Its last line, with its exit code.
    fn outcome(mut self) -> Value {
        eventually("the run end", || self.0.as_mut().unwrap().try_wait().unwrap().is_some());
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        let mut outcome: Value = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
        outcome["exit"] = json!(output.status.code());
        outcome
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = (child.kill(), child.wait());
        }
    }
}

impl<'a> Project<'a> {
    fn new(scratch: &'a Scratch, tasks: Value) -> Self {
        Self::of(Tree::with(scratch, &[("list.txt", "start\n")]), tasks)
    }

    fn of(tree: Tree<'a>, tasks: Value) -> Self {
        let plan = tree.sidecar().call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
        Self { branch: format!("workflow/{}", plan["workflow_id"].as_str().unwrap()), tree }
    }

    /// Puts a script on the `PATH`.
    fn install(&self, name: &str, script: &str) {
        let file = self.scratch.folder("bin").join(name);
        // Written by another process, since one of ours that forked meanwhile would hold it open.
        fs::write(file.with_extension("source"), format!("#!/bin/sh\n{PRELUDE}{script}\n"))
            .unwrap();
        self.sh(&format!("cp ~/bin/{name}.source ~/bin/{name}"));
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.shell().command(arguments);
        let own = [self.scratch.folder("bin"), "/usr/bin".into(), "/bin".into()];
        command
            .env("PATH", std::env::join_paths(own).unwrap())
            .env("SIDECAR", crate::support::binary());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn spawn(&self, arguments: &[&str]) -> Running {
        Running(Some(self.command(&[arguments, &["--json"]].concat()).spawn().unwrap()))
    }

    /// With `script` as a plain command.
    fn start(&self, script: &str, more: &[&str]) -> Running {
        self.install("agent", &format!("next_turn; cat > \"$HOME/prompt-$n-$turn\"\n{script}"));
        self.spawn(&[&["run", "Plan", "--yes", "--command", "agent"], more].concat())
    }

    fn run(&self, script: &str, more: &[&str]) -> Value {
        self.start(script, &[more, &["--no-wait"]].concat()).outcome()
    }

    fn status(&self) -> Value {
        let printed = self.command(&["run", "Plan", "--status", "--json"]).output().unwrap().stdout;
        serde_json::from_slice(&printed).unwrap_or_default()
    }

    #[track_caller]
    fn await_task(&self, task: u32, holds: impl Fn(&Value) -> bool) -> Value {
        let mut seen = Value::Null;
        eventually(&format!("task-{task} get there"), || {
            seen = task_in(&self.status(), task);
            holds(&seen)
        });
        seen
    }

    #[track_caller]
    fn await_stage(&self, task: u32, stage: &str) -> Value {
        self.await_task(task, |it| it["stage"] == stage)
    }

    #[track_caller]
    fn await_file(&self, name: &str) {
        eventually(name, || self.scratch.home.join(name).exists());
    }

    fn signal(&self, name: &str) {
        fs::write(self.scratch.home.join(name), "").unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.scratch.home.join(name)).unwrap_or_default()
    }

    fn notes(&self) -> Vec<String> {
        self.read("notes").lines().map(str::to_owned).collect()
    }

    fn on_branch(&self, path: &str) -> String {
        self.sh(&format!("git show {}:{path}", self.branch))
    }

    fn files_on_branch(&self) -> String {
        self.sh(&format!("git ls-tree -r --name-only {} | xargs", self.branch)).trim().to_owned()
    }

    /// The tasks' numbers, oldest first.
    fn landed(&self) -> Vec<u32> {
        let subjects = self.sh(&format!("git log --reverse --format=%s {}", self.branch));
        let number = |line: &str| line.strip_prefix("task-")?.split(':').next()?.parse().ok();
        subjects.lines().filter_map(number).collect()
    }

    fn worktrees(&self) -> usize {
        self.sh("git worktree list").lines().count() - 1
    }

    fn output(&self, task: u32) -> Value {
        self.sidecar().call("get_task_output", json!({ "workflow_id": "Plan", "task_id": task }))
    }

    fn statuses(&self) -> Value {
        crate::support::pluck(&self.shell().json(&["show", "Plan"])["tasks"], "status")
    }
}

fn task_in(run: &Value, task: u32) -> Value {
    let mut tasks = run["tasks"].as_array().into_iter().flatten();
    tasks.find(|it| it["task_id"] == format!("task-{task}")).cloned().unwrap_or_default()
}

/// Each writes a file of its own.
const WRITE: &str = "echo $n > $n.txt; echo Wrote $n.";
