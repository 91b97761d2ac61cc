//! Finds the person's coding agents, and holds a conversation with one. It starts their own program,
//! signed in as it is, and never handles a login or a token.

mod acp;
mod claude;
mod command;
mod event;
mod pipes;
mod programs;
mod readiness;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use event::{Act, ActKind, Event, TurnEnd, Usage};
pub use programs::search_path;
use programs::{Program, Protocol};
pub use readiness::{AgentStatus, Unready, status_of, statuses};

/// A parent's, which would send the agent's git elsewhere, or have it refuse to start.
const NOT_INHERITED: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CLAUDECODE"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum AgentChoice {
    /// One of those in `programs.rs`.
    Named(String),
    /// A shell line that speaks the Agent Client Protocol.
    Acp(String),
    /// A shell line that reads a prompt, works, and exits.
    Command(String),
}

impl Default for AgentChoice {
    fn default() -> Self {
        Self::Named(programs::ALL[0].name.to_owned())
    }
}

impl AgentChoice {
    /// Whether it has tools, and remembers its last turn.
    pub fn converses(&self) -> bool {
        !matches!(self, Self::Command(_))
    }
}

/// An MCP server for the agent, whose tools it may call unasked.
#[derive(Debug, Clone)]
pub struct ToolServer {
    pub name: &'static str,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default)]
pub struct Start {
    pub choice: AgentChoice,
    pub path: OsString,
    pub folder: PathBuf,
    pub variables: Vec<(String, String)>,
    pub server: Option<ToolServer>,
    /// A file that it may write for the agent to read.
    pub scratch: PathBuf,
    /// The id of an earlier conversation in the same folder.
    pub resumes: Option<String>,
    pub budget_usd: Option<f64>,
}

/// Dropping it ends the agent, and all that it has started.
pub trait Conversation {
    /// Begins a turn, which [`Event::TurnEnded`] ends.
    fn prompt(&mut self, text: &str);

    /// Asks it to end its turn. If it cannot be asked, this is false, and it has to be dropped.
    fn interrupt(&mut self) -> bool;

    /// Answers an [`Event::Asks`]. A `refusal` is the reason to give the agent.
    fn decide(&mut self, id: &str, refusal: Option<&str>);

    fn next(&mut self, wait: Duration) -> Option<Event>;
}

impl Start {
    pub fn open(&self) -> Result<Box<dyn Conversation>, Unready> {
        let opened: io::Result<Box<dyn Conversation>> = match &self.choice {
            AgentChoice::Command(line) => Ok(Box::new(command::Plain::new(line, self))),
            AgentChoice::Acp(line) => acp::open(workflow_process::shell(line), None, self),
            AgentChoice::Named(name) => {
                let program = Program::named(name)?;
                let mut command = Command::new(program.find(&self.path, Some(&self.folder))?);
                command.args(program.arguments);
                match program.protocol {
                    Protocol::Claude => claude::open(command, self),
                    Protocol::Acp { mode } => acp::open(command, Some(mode), self),
                }
            }
        };
        opened.map_err(|error| Unready::CannotStart { detail: error.to_string() })
    }

    fn prepare(&self, command: &mut Command) {
        command.current_dir(&self.folder).env("PATH", &self.path).envs(self.variables.clone());
        for name in NOT_INHERITED {
            command.env_remove(name);
        }
    }
}
