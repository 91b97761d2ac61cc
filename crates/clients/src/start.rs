//! Starts an entry as its client would: with a bare environment, and in another folder.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{Client, Entry, Greeting, Handshake, Machine, Problem, Target, platform};

const COMPLAINT_BYTES: u64 = 2_000;

/// All that it takes to run a server. It is not `Debug`, since environments hold keys.
#[derive(Clone)]
#[non_exhaustive]
pub struct Start {
    pub program: PathBuf,
    pub args: Vec<String>,
    /// The whole environment.
    pub env: Vec<(OsString, OsString)>,
    pub folder: PathBuf,
    /// False where each project has a store of its own, and this is for none of them.
    pub has_store: bool,
}

impl Target {
    pub(crate) fn start_of(&self, entry: &Entry, machine: &Machine) -> Start {
        let expand = |text: &String| self.expanded(text, machine);
        let command = expand(&entry.command);
        let mut start = Start::of_program(
            &machine.find_program(&command).unwrap_or(command.into()),
            &[],
            machine,
        );
        let mut entry = entry.clone();
        // With no project open there is nothing to fill in, so such options are left out.
        let is_per_project = |text: &String| {
            self.project.is_none() && self.opens_projects() && needs_project(&expand(text), machine)
        };
        start.has_store = !entry.store().as_ref().is_some_and(is_per_project);
        for option in ["--data-dir", "--project"] {
            if entry.option(option).as_ref().is_some_and(is_per_project) {
                entry.remove_option(option);
            }
        }
        entry.env.retain(|name, _| start.has_store || name != Entry::STORE_VARIABLE);
        // A project's file may be a stranger's, and a variable can load code into a program.
        entry.env.retain(|name, _| self.project.is_none() || name == Entry::STORE_VARIABLE);
        start.args = entry.args.iter().map(expand).collect();
        start.env.extend(entry.env.iter().map(|(name, value)| (name.into(), expand(value).into())));
        start.folder = self.project.clone().unwrap_or(start.folder);
        start
    }

    /// Claude Desktop has no open folder, and fills in no variable.
    fn opens_projects(&self) -> bool {
        self.client.id != Client::CLAUDE_DESKTOP.id
    }

    /// The data folder that an entry names, if that is one and the same wherever it is started.
    pub(crate) fn store_of(&self, entry: &Entry, machine: &Machine) -> Option<PathBuf> {
        let written = self.expanded(&entry.store()?, machine);
        let folder = machine.home.expand(&written, self.project.as_deref()).ok()?;
        let folder = self.project.clone().unwrap_or_default().join(folder);
        folder.is_absolute().then(|| dunce::canonicalize(&folder).unwrap_or(folder))
    }

    /// An entry's data folder, if its client gives the server no way to tell where that is.
    pub(crate) fn unusable_store(&self, entry: &Entry, machine: &Machine) -> Option<String> {
        entry.store().filter(|folder| !self.opens_projects() && needs_project(folder, machine))
    }

    /// `${NAME}`, `${env:NAME}` and `${NAME:-default}`. One that has no value stays as it is.
    pub(crate) fn expanded(&self, text: &str, machine: &Machine) -> String {
        let value_of = |written: &str| -> Option<String> {
            let (name, default) =
                written.split_once(":-").map_or((written, None), |(n, d)| (n, Some(d)));
            let value = match name.trim_start_matches("env:") {
                "userHome" | "HOME" => Some(machine.home.folder().as_os_str()),
                "workspaceFolder" => self.project.as_deref().map(Path::as_os_str),
                name => machine.variable(name),
            };
            value.map(|value| value.to_string_lossy().into_owned()).or(default.map(str::to_owned))
        };
        let mut pieces = text.split("${");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let filled = piece
                .split_once('}')
                .filter(|_| self.opens_projects())
                .and_then(|(name, rest)| Some(value_of(name)? + rest));
            done + &filled.unwrap_or_else(|| format!("${{{piece}"))
        })
    }
}

fn needs_project(folder: &str, machine: &Machine) -> bool {
    !machine.home.expand(folder, None).is_ok_and(|folder| folder.has_root())
}

impl Start {
    /// A virus scanner can hold a new program for many seconds.
    pub const PATIENCE: Duration = Duration::from_secs(30);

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

    pub fn shake_hands(&self) -> Result<Greeting, Problem> {
        let (mut running, mut handshake) = (Running::start(self)?, self.handshake());
        loop {
            running.send(&handshake.request());
            if let Some(greeting) = handshake.receive(running.next_line()?.as_bytes())? {
                return Ok(greeting);
            }
        }
    }

    pub(crate) fn first_line(&self) -> Result<String, Problem> {
        Running::start(self)?.next_line()
    }
}

/// It is ended when dropped.
struct Running {
    child: Child,
    lines: Receiver<String>,
    complaint: Receiver<String>,
}

impl Running {
    fn start(start: &Start) -> Result<Self, Problem> {
        let mut command = Command::new(&start.program);
        command.args(&start.args).env_clear().envs(start.env.clone()).current_dir(&start.folder);
        platform::hide_console(
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()),
        );
        let mut child =
            command.spawn().map_err(|error| Problem::cannot_start(&start.program, error))?;
        let ((say, lines), (complain, complaint)) = (mpsc::sync_channel(1), mpsc::channel());
        if let (Some(output), Some(mut errors)) = (child.stdout.take(), child.stderr.take()) {
            std::thread::spawn(move || {
                let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
                lines.try_for_each(|line| say.send(String::from_utf8_lossy(&line).into_owned()))
            });
            std::thread::spawn(move || {
                let mut text = Vec::new();
                let _ = errors.by_ref().take(COMPLAINT_BYTES).read_to_end(&mut text);
                let _ = complain.send(String::from_utf8_lossy(&text).into_owned());
                // A server that logs much must not stall on a full pipe.
                std::io::copy(&mut errors, &mut std::io::sink())
            });
        }
        Ok(Self { child, lines, complaint })
    }

    /// A write fails when the server has already stopped; what it printed then says why.
    fn send(&mut self, text: &str) {
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(text.as_bytes()));
    }

    fn next_line(&mut self) -> Result<String, Problem> {
        self.lines.recv_timeout(Start::PATIENCE).map_err(|error| match error {
            mpsc::RecvTimeoutError::Timeout => Problem::silent(),
            _ => Problem::stopped(
                &self.complaint.recv_timeout(Duration::from_secs(1)).unwrap_or_default(),
            ),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
