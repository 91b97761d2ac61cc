//! Whether an agent could start work now, found out with no call of a model.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use workflow_base::wording::list;

use crate::pipes::Pipes;
use crate::programs::{self, Program, Protocol};
use crate::{AgentChoice, Event, Start, TurnEnd};

const LONGEST_START: Duration = Duration::from_secs(30);

/// Each reads on from the agent's name.
#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Unready {
    #[error("is no agent that is known by name. Choose {}, or give its command line.", list(known))]
    Unknown { known: Vec<String> },
    #[error("is not installed. Install it with `{install}`.")]
    Missing { install: String },
    #[error("needs its adapter for the Agent Client Protocol. Install that with `{install}`.")]
    LacksAdapter { install: String },
    #[error("is signed out. Sign in with `{command}`.")]
    SignedOut { command: String },
    #[error("would run any hooks in this repository's {file}. If you trust that file, start it as an \
             ACP command: `{command}`.")]
    LoadsProjectSettings { file: String, command: String },
    #[error("could not be started: {detail}")]
    CannotStart { detail: String },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct AgentStatus {
    pub name: String,
    pub title: String,
    pub unready: Option<Unready>,
    /// An inherited variable whose API key would be billed.
    pub billed_key: Option<String>,
    pub reports_cost: bool,
}

impl AgentChoice {
    fn program(&self) -> Option<&'static Program> {
        if let Self::Named(name) = self { Program::named(name).ok() } else { None }
    }

    fn as_written(&self) -> &str {
        let (Self::Named(text) | Self::Acp(text) | Self::Command(text)) = self;
        text
    }

    pub fn title(&self) -> String {
        self.program().map_or_else(|| format!("`{}`", self.as_written()), |it| it.title.to_owned())
    }

    pub fn signed_out(&self) -> Unready {
        let own = || self.as_written().split_whitespace().next().unwrap_or_default();
        Unready::SignedOut { command: self.program().map_or_else(own, |it| it.sign_in).to_owned() }
    }
}

/// Of each that is known by name.
pub fn statuses(path: &OsStr) -> Vec<AgentStatus> {
    let choices = programs::ALL.map(|program| AgentChoice::Named(program.name.to_owned()));
    std::thread::scope(|scope| {
        let asked = choices.each_ref().map(|it| scope.spawn(move || status_of(it, path, None)));
        asked.into_iter().filter_map(|thread| thread.join().ok()).collect()
    })
}

pub fn status_of(choice: &AgentChoice, path: &OsStr, project: Option<&Path>) -> AgentStatus {
    let program = choice.program();
    let is_set = |name: &&&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    AgentStatus {
        name: program.map_or(choice.as_written(), |it| it.name).to_owned(),
        title: choice.title(),
        unready: try_out(choice, path, project).err(),
        billed_key: program.and_then(|it| it.keys.iter().find(is_set)).map(|it| it.to_string()),
        reports_cost: program.is_some_and(|it| it.protocol == Protocol::Claude),
    }
}

fn try_out(choice: &AgentChoice, path: &OsStr, project: Option<&Path>) -> Result<(), Unready> {
    let cannot_start = |detail: &dyn ToString| Unready::CannotStart { detail: detail.to_string() };
    let empty = tempfile::tempdir().map_err(|error| cannot_start(&error))?;
    let (path, folder) = (path.to_owned(), empty.path().to_owned());
    let mut start = Start { choice: choice.clone(), path, folder, ..Start::default() };
    match choice {
        _ if choice.as_written().trim().is_empty() => return Err(cannot_start(&"it is blank.")),
        AgentChoice::Command(_) => return Ok(()),
        // Its line may name one of the project's files.
        AgentChoice::Acp(_) => start.folder = project.map_or(start.folder, Path::to_owned),
        AgentChoice::Named(name) => {
            let program = Program::named(name)?;
            let file = program.find(&start.path, project)?;
            if program.protocol == Protocol::Claude {
                let is_out = is_claude_signed_out(&file, &start).map_err(|it| cannot_start(&it))?;
                return if is_out { Err(choice.signed_out()) } else { Ok(()) };
            }
        }
    }
    let (mut conversation, started) = (start.open()?, Instant::now());
    while started.elapsed() < LONGEST_START {
        match conversation.next(Duration::from_millis(100)) {
            Some(Event::Opened(_)) => return Ok(()),
            Some(Event::TurnEnded(TurnEnd::SignedOut)) => return Err(choice.signed_out()),
            Some(Event::TurnEnded(TurnEnd::Failed(why) | TurnEnd::Exited(why))) => {
                return Err(cannot_start(&why));
            }
            _ => {}
        }
    }
    Err(cannot_start(&"it does not answer in the Agent Client Protocol."))
}

fn is_claude_signed_out(file: &Path, start: &Start) -> std::io::Result<bool> {
    let (mut command, (sender, lines)) = (Command::new(file), std::sync::mpsc::channel());
    command.args(["auth", "status"]);
    let mut pipes = Pipes::of(command, start, move |line| drop(sender.send(line)))?;
    pipes.close_input();
    let said: String = std::iter::from_fn(|| lines.recv_timeout(LONGEST_START).ok()).collect();
    Ok(serde_json::from_str::<Value>(&said).is_ok_and(|status| status["loggedIn"] == false))
}
