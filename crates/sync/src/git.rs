//! Runs the user's `git`, so that it touches nothing of theirs and, unattended, never waits for them.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use workflow_core::model::{Trouble, TroubleKind};

use crate::Manner;
use crate::complaint::gist;
use crate::environment::Environment;

/// A sidecar started from a hook or a rebase inherits these, and they would send git elsewhere.
const INHERITED: [&str; 13] = [
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
];
const SETTINGS: [&str; 7] = [
    "core.hooksPath=/dev/null",
    // Before 2.36, git would take `false` for the name of a program.
    "core.fsmonitor=",
    "gc.auto=0",
    "maintenance.auto=false",
    "fetch.writeCommitGraph=false",
    "push.negotiate=false",
    // They are meant for the user's own pushes, and may open a merge request.
    "push.pushOption=",
];
const NO_PROMPTS: [(&str, &str); 4] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
];
const CEILINGS: &str = "GIT_CEILING_DIRECTORIES";
/// Git could not go on, as opposed to a push that was turned down.
const FATAL: i32 = 128;
const MOST_MESSAGE_BYTES: u64 = 16 * 1024;
const SHORTEST_PAUSE: Duration = Duration::from_micros(250);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
#[cfg(unix)]
const SIGTERM: i32 = 15;

pub(crate) struct Git {
    folder: PathBuf,
    pub manner: Manner,
    /// From the user's configuration.
    pub ssh_command: Option<String>,
    environment: Environment,
    /// Whether the variables that it has borrowed are in use.
    borrows: Cell<bool>,
}

pub(crate) struct Ran {
    pub succeeded: bool,
    pub is_fatal: bool,
    /// A file, so that no helper that outlives git can hold a pipe open.
    pub output: File,
    pub message: String,
}

impl Ran {
    pub(crate) fn text(mut self) -> Result<String, Trouble> {
        let mut bytes = Vec::new();
        self.output.read_to_end(&mut bytes).map_err(other)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub(crate) fn or_trouble(self) -> Result<Self, Trouble> {
        if self.succeeded { Ok(self) } else { Err(other(&self.message)) }
    }
}

pub(crate) fn other(what: impl ToString) -> Trouble {
    Trouble::new(TroubleKind::Other, what.to_string())
}

impl Git {
    pub(crate) fn new(folder: &Path, remote: &str, manner: &Manner) -> Self {
        let mut environment = Environment::new(folder, remote, manner.environment.clone());
        // A terminal has what the person wants git to have.
        if !manner.may_prompt {
            environment.borrow();
        }
        let borrows = Cell::new(!environment.borrowed.is_empty());
        let (folder, manner) = (folder.to_owned(), manner.clone());
        Self { folder, manner, ssh_command: None, environment, borrows }
    }

    pub(crate) fn run(&self, arguments: &[&str], input: &[&[u8]]) -> Result<Ran, Trouble> {
        self.run_once(self.command(arguments), input, false)
    }

    /// For a command that uses the network.
    pub(crate) fn reach(&self, arguments: &[&str]) -> Result<Ran, Trouble> {
        let mut ran = self.run_once(self.command(arguments), &[], true)?;
        // What was borrowed may be out of date, such as the proxy of another network.
        if ran.is_fatal && self.borrows.replace(false) {
            match self.run_once(self.command(arguments), &[], true) {
                Ok(unaided) if !unaided.is_fatal => ran = unaided,
                _ => self.borrows.set(true),
            }
        }
        if ran.succeeded {
            self.environment.remember(self.borrows.get());
            self.manner.heard_from_remote();
        }
        Ok(ran)
    }

    fn run_once(
        &self,
        mut command: Command,
        input: &[&[u8]],
        uses_network: bool,
    ) -> Result<Ran, Trouble> {
        let file = || tempfile::tempfile().map_err(other);
        let (mut given, mut output, mut errors) = (file()?, file()?, file()?);
        input.iter().try_for_each(|part| given.write_all(part)).map_err(other)?;
        given.rewind().map_err(other)?;

        command.stdin(given).stdout(output.try_clone().map_err(other)?);
        command.stderr(errors.try_clone().map_err(other)?);
        let mut child = self.spawn(command).map_err(|error| match self.folder.is_dir() {
            true => Trouble::new(TroubleKind::NoGit, error.to_string()),
            false => Trouble::new(TroubleKind::NoRepository, ""),
        })?;
        let started = Instant::now();
        let status = loop {
            // Git itself, not its job: on Windows that lasts as long as a credential helper does.
            if let Some(status) = child.inner_mut().try_wait().map_err(other)? {
                break status;
            }
            if self.manner.must_end(started, uses_network) {
                end(child.as_mut());
                let detail = format!("no answer in {} s", started.elapsed().as_secs().max(1));
                return Err(Trouble::new(TroubleKind::Unreachable, detail));
            }
            std::thread::sleep((started.elapsed() / 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        };
        let mut message = Vec::new();
        output.rewind().and_then(|()| errors.rewind()).map_err(other)?;
        errors.take(MOST_MESSAGE_BYTES).read_to_end(&mut message).map_err(other)?;
        let message = gist(&String::from_utf8_lossy(&message));
        Ok(Ran {
            succeeded: status.success(),
            is_fatal: status.code() == Some(FATAL),
            output,
            message,
        })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        if let Some(variables) = &self.environment.stand_in {
            command.env_clear().envs(variables);
        }
        command.envs(self.environment.borrowed.iter().filter(|_| self.borrows.get()));
        command.current_dir(&self.folder).env("LC_ALL", "C").env("GIT_NO_REPLACE_OBJECTS", "1");
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        for name in INHERITED {
            command.env_remove(name);
        }
        command.envs(ceilings().map(|folders| (CEILINGS, folders)));
        if !self.manner.may_prompt {
            command.envs(NO_PROMPTS);
            command.envs(self.batch_ssh().map(|ssh| ("GIT_SSH_COMMAND", ssh)));
        }
        command
    }

    /// The user's own command, with its questions turned off. `None` leaves a program alone whose
    /// options are unknown.
    fn batch_ssh(&self) -> Option<String> {
        let variable = |name| self.environment.get(name, self.borrows.get());
        let own = variable("GIT_SSH_COMMAND").and_then(|command| command.into_string().ok());
        let command = match own.or(self.ssh_command.clone()) {
            None if variable("GIT_SSH").is_some() => return None,
            own => own.unwrap_or_else(|| "ssh".to_owned()),
        };
        let is_ssh = |word: &str| {
            let name =
                word.trim_matches(['"', '\'']).rsplit(['/', '\\']).next().unwrap_or_default();
            ["ssh", "ssh.exe"].contains(&name.to_lowercase().as_str())
        };
        command.split_whitespace().any(is_ssh).then(|| format!("{command} -o BatchMode=yes"))
    }

    /// Unattended, it has no terminal to ask at, and can be ended with all that it starts.
    fn spawn(&self, command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        let mut command = CommandWrap::from(command);
        if !self.manner.may_prompt {
            #[cfg(unix)]
            command.wrap(process_wrap::std::ProcessSession);
            #[cfg(windows)]
            command
                .wrap(process_wrap::std::CreationFlags(CREATE_NO_WINDOW))
                .wrap(process_wrap::std::JobObject);
        }
        command.spawn()
    }
}

/// A home folder that is kept in git is no project's repository. The user's own ceilings stay.
fn ceilings() -> Option<OsString> {
    let own = std::env::var_os(CEILINGS);
    let own = own.iter().flat_map(std::env::split_paths);
    std::env::join_paths(std::env::home_dir().into_iter().chain(own)).ok()
}

fn end(child: &mut dyn ChildWrapper) {
    // Asked first, git removes its lock files.
    #[cfg(unix)]
    if child.signal(SIGTERM).is_ok() {
        std::thread::sleep(Duration::from_millis(100));
    }
    let _ = child.kill();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_that_stays_behind_does_not_hold_up_the_command() {
        let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
        match cfg!(windows) {
            true => command.args(["/c", "start", "/b", "ping", "-n", "15", "127.0.0.1"]),
            false => command.args(["-c", "sleep 15 &"]),
        };
        let git =
            Git::new(&std::env::temp_dir(), "origin", &Manner::within(Duration::from_secs(10)));
        assert!(git.run_once(command, &[], true).is_ok_and(|ran| ran.succeeded));
    }
}
