//! Runs subcommands as a person or a script does.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::support::Scratch;

pub struct Shell<'a> {
    pub scratch: &'a Scratch,
    pub folder: PathBuf,
}

impl Shell<'_> {
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.scratch.command();
        command.current_dir(&self.folder).args(arguments);
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        printed(self.command(arguments).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> String {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        printed(child.wait_with_output().unwrap())
    }

    /// The error of a command that must exit with `code` and print no result.
    #[track_caller]
    pub fn refused(&self, arguments: &[&str], code: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{error}");
        error
    }

    /// The names of a workflow's tasks, run together.
    pub fn tasks(&self, workflow: &str) -> String {
        let tasks = self.json(&["show", workflow])["tasks"].take();
        tasks.as_array().unwrap().iter().filter_map(|task| task["name"].as_str()).collect()
    }
}

#[track_caller]
pub fn printed(output: Output) -> String {
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {error}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// The commands in the groups of `--help`, each as often as it is listed.
pub fn commands_in_help(scratch: &Scratch) -> Vec<String> {
    let help = scratch.run(&["--help"]);
    let groups = help.lines().take_while(|line| *line != "Options:");
    groups.filter_map(|line| Some(line.strip_prefix("  ")?.split(' ').next()?.to_owned())).collect()
}
