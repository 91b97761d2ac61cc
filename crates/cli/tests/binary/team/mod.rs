//! Shared workflows, through a real bare repository. Each person has a home and a clone.

mod agents;
mod commands;
mod consent;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
#[path = "../../../../core/tests/rules/team/model.rs"]
mod model;
#[cfg(unix)]
mod privacy;
#[cfg(unix)]
mod pushing;
#[cfg(unix)]
mod random;
mod repairs;
mod repositories;
#[cfg(unix)]
mod signing_in;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::shell::printed;
use crate::support::{BINARY, Scratch, Sidecar, eventually};

struct Person {
    scratch: Scratch,
    clone: PathBuf,
}

impl Person {
    fn new(name: &str, remote: &Path) -> Self {
        let scratch = Scratch::new();
        let identity = format!("[user]\nname = {name}\nemail = {name}@example.com\n");
        fs::write(scratch.home.join(".gitconfig"), identity).unwrap();
        let person = Self { clone: scratch.folder("shop"), scratch };
        person.git(&["clone", "--quiet", remote.to_str().unwrap(), "."]);
        person
    }

    /// A `git` in `~/bin` comes before the real one.
    fn program(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let usual = std::env::var_os("PATH").unwrap();
        let path = [self.scratch.home.join("bin")].into_iter().chain(std::env::split_paths(&usual));
        let mut command = self.scratch.program(program);
        command.env("PATH", std::env::join_paths(path).unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(&self.clone).args(arguments);
        command
    }

    #[track_caller]
    fn git(&self, arguments: &[&str]) -> String {
        printed(self.program("git", arguments).output().unwrap())
    }

    fn attempt(&self, arguments: &[&str]) -> Output {
        self.program(BINARY, arguments).output().unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &[&str]) -> String {
        printed(self.attempt(arguments))
    }

    /// What a command that must fail says on standard error.
    #[track_caller]
    fn refused(&self, arguments: &[&str]) -> String {
        let output = self.attempt(arguments);
        assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stdout));
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat())).unwrap()
    }

    fn sync(&self) -> String {
        self.run(&["sync"])
    }

    fn status(&self) -> Value {
        self.json(&["sync", "--status"])["workflows"][0].clone()
    }

    fn sidecar(&self) -> Sidecar {
        Sidecar::start(&mut self.program(BINARY, &[]))
    }

    fn tasks(&self) -> Value {
        self.json(&["show", "Plan"])["tasks"].take()
    }

    fn names(&self) -> Value {
        crate::support::pluck(&self.tasks(), "name")
    }
}

#[cfg(unix)]
fn write_script(file: &Path, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    // A file that a child of this process still has open for writing could not be run.
    let source = file.with_extension("source");
    fs::write(&source, format!("#!/bin/sh\n{body}\n")).unwrap();
    assert!(Command::new("cp").args([&source, file]).status().unwrap().success());
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

#[cfg(unix)]
impl Person {
    /// `body` runs in place of git, and `git` in it is the real one.
    fn wrap_git(&self, body: &str) {
        write_script(&self.scratch.home.join("bin/git"), &format!("PATH=${{PATH#*:}}\n{body}"));
    }

    fn unwrap_git(&self) {
        let _ = fs::remove_file(self.scratch.home.join("bin/git"));
    }
}

fn sync_in_turn<'a>(people: impl IntoIterator<Item = &'a Person>) {
    people.into_iter().for_each(|person| drop(person.sync()));
}

/// The first shares a workflow of these tasks, and the others join it.
fn team<const N: usize>(names: [&str; N], tasks: Value) -> (Host, [Person; N]) {
    team_on(Host::new(), names, tasks)
}

fn team_on<const N: usize>(host: Host, names: [&str; N], tasks: Value) -> (Host, [Person; N]) {
    let people = names.map(|name| host.person(name));
    people[0].sidecar().call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
    people[0].run(&["share", "Plan", "--yes"]);
    sync_in_turn(people.iter().skip(1).chain(&people));
    (host, people)
}

/// Ann has a workflow of one task, and has yet to share it.
fn before_sharing(task: &str) -> (Host, Person) {
    let host = Host::new();
    let ann = host.person("Ann");
    ann.run(&["create", "Plan", task]);
    (host, ann)
}

struct Host {
    scratch: Scratch,
    remote: PathBuf,
}

impl Host {
    fn new() -> Self {
        let scratch = Scratch::new();
        let host = Self { remote: scratch.folder("shop.git"), scratch };
        host.git(&["init", "--quiet", "--bare"]);
        host
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut command = self.scratch.program("git");
        command.env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&self.remote);
        printed(command.args(arguments).output().unwrap()).trim().to_owned()
    }

    fn person(&self, name: &str) -> Person {
        Person::new(name, &self.remote)
    }

    fn refs(&self) -> String {
        self.git(&["for-each-ref", "--format=%(refname)"])
    }

    fn tip(&self) -> String {
        self.git(&["rev-parse", &self.refs()])
    }

    /// Every entry on the remote, oldest first.
    fn entries(&self) -> Vec<Value> {
        let commits = self.git(&["rev-list", "--reverse", &self.refs()]);
        let files: Vec<String> = commits.lines().map(|id| format!("{id}:changes.jsonl")).collect();
        let arguments: Vec<&str> =
            ["show"].into_iter().chain(files.iter().map(String::as_str)).collect();
        let lines = self.git(&arguments);
        let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line.get("changes").is_some()).collect()
    }

    fn while_away<T>(&self, work: impl FnOnce() -> T) -> T {
        let away = self.remote.with_extension("away");
        fs::rename(&self.remote, &away).unwrap();
        let value = work();
        fs::rename(&away, &self.remote).unwrap();
        value
    }
}
