//! Runs the user's `git`, so that it touches nothing of theirs and, unattended, never waits for them.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::tempfile;

use crate::environment::Environment;
use crate::error::message_of;
use crate::{Error, GitOptions};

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
const NO_REPLACE_OBJECTS: &str = "GIT_NO_REPLACE_OBJECTS";
/// Git could not go on, as opposed to a push that was turned down.
const FATAL: i32 = 128;
const MOST_MESSAGE_BYTES: u64 = 16 * 1024;
const SHORTEST_PAUSE: Duration = Duration::from_micros(250);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
#[cfg(unix)]
const SIGTERM: i32 = 15;

pub struct Git {
    folder: PathBuf,
    pub options: GitOptions,
    /// From the user's configuration.
    pub ssh_command: Option<String>,
    environment: Environment,
    /// Whether the variables that it has borrowed are in use.
    borrows: Cell<bool>,
}

pub struct Output {
    pub succeeded: bool,
    pub is_fatal: bool,
    /// A file, so that no helper that outlives git can hold a pipe open.
    pub stdout: File,
    /// From standard error, fit to be shown.
    pub message: String,
}

impl Output {
    fn bytes(mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.stdout.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn text(self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    pub fn checked(self) -> Result<Self, Error> {
        if self.succeeded { Ok(self) } else { Err(Error::Failed(self.message)) }
    }
}

/// Asks about the person's own history in `folder`, with no use of the network. It gives what git
/// printed, trimmed.
pub fn query(folder: &Path, arguments: &[&str]) -> Result<String, Error> {
    let printed = local(folder, &[], arguments, &[])?;
    Ok(String::from_utf8_lossy(&printed).trim().to_owned())
}

/// The same with further variables and an input, and what it printed as it is.
pub fn local(
    folder: &Path,
    variables: &[(OsString, OsString)],
    arguments: &[&str],
    input: &[u8],
) -> Result<Vec<u8>, Error> {
    let git = Git::new(folder, &GitOptions::local(), Environment::default());
    let mut command = git.command(arguments);
    command.env("GIT_NO_LAZY_FETCH", "1").env_remove(NO_REPLACE_OBJECTS);
    command.envs(variables.iter().cloned());
    git.run_once(command, &[input], false)?.checked()?.bytes()
}

/// For a command that changes a checkout or a branch, and whose failure may be an answer.
pub fn change(
    folder: &Path,
    variables: &[(&str, &str)],
    arguments: &[&str],
    input: &[u8],
) -> Result<Output, Error> {
    let git = Git::new(folder, &GitOptions::for_checkouts(), Environment::default());
    let mut command = git.command(arguments);
    command.envs(variables.iter().copied());
    git.run_once(command, &[input], false)
}

impl Git {
    /// Unattended, it borrows the variables that last reached `remote`.
    pub fn for_remote(folder: &Path, remote: &str, options: &GitOptions) -> Self {
        let mut environment = Environment::new(folder, remote, options.environment.clone());
        // A terminal has what the person wants git to have.
        if !options.may_prompt {
            environment.borrow();
        }
        Self::new(folder, options, environment)
    }

    fn new(folder: &Path, options: &GitOptions, environment: Environment) -> Self {
        let borrows = Cell::new(!environment.borrowed.is_empty());
        let (folder, options) = (folder.to_owned(), options.clone());
        Self { folder, options, ssh_command: None, environment, borrows }
    }

    pub fn run(&self, arguments: &[&str], input: &[&[u8]]) -> Result<Output, Error> {
        self.run_once(self.command(arguments), input, false)
    }

    /// For a command that uses the network.
    pub fn run_remote(&self, arguments: &[&str]) -> Result<Output, Error> {
        let mut output = self.run_once(self.command(arguments), &[], true)?;
        // What was borrowed may be out of date, such as the proxy of another network.
        if output.is_fatal && self.borrows.replace(false) {
            match self.run_once(self.command(arguments), &[], true) {
                Ok(unaided) if !unaided.is_fatal => output = unaided,
                _ => self.borrows.set(true),
            }
        }
        if output.succeeded {
            self.environment.remember(self.borrows.get());
            self.options.heard_from_remote();
        }
        Ok(output)
    }

    fn run_once(
        &self,
        mut command: Command,
        input: &[&[u8]],
        uses_network: bool,
    ) -> Result<Output, Error> {
        let (mut stdin, mut stdout, mut stderr) = (tempfile()?, tempfile()?, tempfile()?);
        input.iter().try_for_each(|part| stdin.write_all(part))?;
        stdin.rewind()?;

        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = self.spawn(command).map_err(|error| match self.folder.is_dir() {
            true => Error::CannotStart(error),
            false => Error::NoFolder,
        })?;
        let started = Instant::now();
        let status = loop {
            // Git itself, not its job: on Windows that lasts as long as a credential helper does.
            if let Some(status) = child.inner_mut().try_wait()? {
                break status;
            }
            if self.options.must_end(started, uses_network) {
                end(child.as_mut());
                return Err(Error::TimedOut { seconds: started.elapsed().as_secs().max(1) });
            }
            std::thread::sleep((started.elapsed() / 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        };
        let mut message = Vec::new();
        stdout.rewind().and_then(|()| stderr.rewind())?;
        stderr.take(MOST_MESSAGE_BYTES).read_to_end(&mut message)?;
        let message = message_of(&String::from_utf8_lossy(&message));
        Ok(Output {
            succeeded: status.success(),
            is_fatal: status.code() == Some(FATAL),
            stdout,
            message,
        })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        if let Some(variables) = &self.environment.replacement {
            command.env_clear().envs(variables);
        }
        command.envs(self.environment.borrowed.iter().filter(|_| self.borrows.get()));
        command.current_dir(&self.folder).env("LC_ALL", "C").env(NO_REPLACE_OBJECTS, "1");
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        for name in INHERITED {
            command.env_remove(name);
        }
        command.envs(ceilings().map(|folders| (CEILINGS, folders)));
        if !self.options.may_prompt {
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
        if !self.options.may_prompt {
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
        let git = Git::new(
            &std::env::temp_dir(),
            &GitOptions::within(Duration::from_secs(10)),
            Environment::default(),
        );
        assert!(git.run_once(command, &[], true).is_ok_and(|output| output.succeeded));
    }
}
