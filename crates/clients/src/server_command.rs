//! Runs a server as a client would: with a bare environment, and in another folder.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use workflow_base::platform::command_without_window;

use crate::{Handshake, Machine, Problem, ServerInfo};

/// All that it takes to run a server. It is not `Debug`, since environments hold keys.
#[derive(Clone)]
pub struct ServerCommand {
    pub program: PathBuf,
    pub args: Vec<String>,
    /// The whole environment.
    pub env: Vec<(OsString, OsString)>,
    pub folder: PathBuf,
    /// False where each project has a store of its own, and this is for none of them.
    pub has_store: bool,
}

impl ServerCommand {
    /// A virus scanner can hold a new program for many seconds.
    pub const TIMEOUT: Duration = Duration::from_secs(30);

    pub fn of_program(program: &Path, args: &[&str], machine: &Machine) -> Self {
        let inherited = Handshake::INHERITED_VARIABLES.iter();
        let mut env: Vec<_> = inherited
            .filter_map(|name| Some((name.into(), machine.variable(name)?.to_owned())))
            .collect();
        let home = machine.home.folder();
        env.extend(["HOME", "USERPROFILE"].map(|name| (name.into(), home.into())));
        Self {
            program: program.to_owned(),
            args: args.iter().map(|argument| argument.to_string()).collect(),
            env,
            folder: home.ancestors().last().unwrap_or(home).to_owned(),
            has_store: true,
        }
    }

    pub fn handshake(&self) -> Handshake {
        if self.has_store { Handshake::default() } else { Handshake::without_store() }
    }

    pub(crate) fn probe(&self) -> Result<ServerInfo, Problem> {
        let (mut process, mut handshake) = (ServerProcess::start(self)?, self.handshake());
        loop {
            process.send(&handshake.request());
            if let Some(greeting) = handshake.receive(process.next_line()?.as_bytes())? {
                return Ok(greeting);
            }
        }
    }

    pub(crate) fn first_line(&self) -> Result<String, Problem> {
        ServerProcess::start(self)?.next_line()
    }
}

/// It is ended when dropped.
struct ServerProcess {
    child: Child,
    lines: Receiver<String>,
    stderr: Receiver<String>,
}

impl ServerProcess {
    fn start(start: &ServerCommand) -> Result<Self, Problem> {
        let mut command = command_without_window(&start.program);
        command.args(&start.args).env_clear().envs(start.env.clone()).current_dir(&start.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.spawn().map_err(|error| Problem::cannot_start(&start.program, error))?;
        let ((send_line, lines), (send_stderr, stderr)) = (mpsc::sync_channel(1), mpsc::channel());
        if let (Some(output), Some(mut errors)) = (child.stdout.take(), child.stderr.take()) {
            std::thread::spawn(move || {
                let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
                lines.try_for_each(|line| {
                    send_line.send(String::from_utf8_lossy(&line).into_owned())
                })
            });
            std::thread::spawn(move || {
                let mut text = Vec::new();
                let _ = errors.by_ref().take(Problem::STDERR_BYTES as u64).read_to_end(&mut text);
                let _ = send_stderr.send(String::from_utf8_lossy(&text).into_owned());
                // A server that logs much must not stall on a full pipe.
                std::io::copy(&mut errors, &mut std::io::sink())
            });
        }
        Ok(Self { child, lines, stderr })
    }

    /// A write fails when the server has already stopped; what it printed then says why.
    fn send(&mut self, text: &str) {
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(text.as_bytes()));
    }

    fn next_line(&mut self) -> Result<String, Problem> {
        self.lines.recv_timeout(ServerCommand::TIMEOUT).map_err(|error| match error {
            mpsc::RecvTimeoutError::Timeout => Problem::silent(),
            _ => Problem::stopped(
                &self.stderr.recv_timeout(Duration::from_secs(1)).unwrap_or_default(),
            ),
        })
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
