//! The command line.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use workflow_clients::Client;
use workflow_mcp::ToolSet;

/// Plans that outlive a conversation. With no command, serves MCP on standard input and output.
#[derive(Parser)]
#[command(
    name = "workflow-manager",
    version,
    after_help = "Example:\n  workflow-manager -data-dir ~/shop/.workflow"
)]
pub(crate) struct Options {
    /// Use the store DIR/workflow.db. Also -data-dir, or WORKFLOW_DATA_DIR [default: ~/.workflow-manager]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<String>,

    /// The project's folder [default: the one that the client has open]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<String>,

    /// Which tools are listed. lean has only the working loop, in half the tokens [default: standard]
    #[arg(long, global = true, value_name = "SET", value_parser = ["standard", "lean"])]
    pub tools: Option<String>,

    /// Print a command's result as JSON
    #[arg(long, global = true)]
    pub json: bool,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Copy this program to ~/.workflow-manager/bin and register it with a client
    #[command(after_help = "Example:\n  workflow-manager install claude-desktop --dry-run")]
    Install(Install),

    /// Show a sample workflow. It is kept only if you name a data folder
    #[command(after_help = "Example:\n  workflow-manager demo")]
    Demo,

    /// Print a few lines on this project's unfinished work, or nothing if there is none
    #[command(after_help = "Example:\n  workflow-manager brief --project ~/shop")]
    Brief,

    #[command(flatten)]
    Decide(Decision),

    /// Show or change the store's settings
    #[command(after_help = "Example:\n  workflow-manager config lease_minutes 120")]
    Config(Config),
}

#[derive(Subcommand)]
pub(crate) enum Decision {
    /// Answer the question of a blocked task
    #[command(after_help = "Example:\n  workflow-manager answer Login task-3 \"Use cookies\"")]
    Answer {
        #[command(flatten)]
        on: OnTask,
        /// Your answer
        #[arg(allow_hyphen_values = true)]
        text: String,
    },

    /// Complete a task that is in review
    #[command(after_help = "Example:\n  workflow-manager approve Login task-3")]
    Approve(OnTask),

    /// Return a task that is in review to its agent
    #[command(after_help = "Example:\n  workflow-manager send-back Login task-3 \"Add a test\"")]
    SendBack {
        #[command(flatten)]
        on: OnTask,
        /// What has to change
        #[arg(allow_hyphen_values = true)]
        comment: String,
    },
}

#[derive(Args)]
pub(crate) struct OnTask {
    /// The workflow's id or name
    pub workflow: String,
    /// The task's id, key or name
    pub task: String,
}

#[derive(Args)]
pub(crate) struct Config {
    /// lease_minutes: how long a claim lasts with no word from its agent.
    /// backups_kept: how many automatic backups stay
    pub key: Option<String>,
    /// The new value
    pub value: Option<String>,
}

#[derive(Args)]
pub(crate) struct Install {
    #[arg(value_parser = client_parser())]
    pub client: Client,

    /// Show the change without making it
    #[arg(long)]
    pub dry_run: bool,

    /// If the client is running, wait for it to quit. In a terminal this is the default
    #[arg(long)]
    pub wait: bool,
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.iter().map(|client| client.id)).try_map(|id| {
        Client::ALL.iter().find(|client| client.id == id).copied().ok_or("unknown client")
    })
}

impl Options {
    pub(crate) fn tool_set(&self) -> ToolSet {
        if self.tools.as_deref() == Some("lean") { ToolSet::Lean } else { ToolSet::Standard }
    }

    pub(crate) fn of_process() -> Self {
        let mut options = Self::parse_from(std::env::args_os().map(with_two_dashes));
        // Clients write an unused setting as an empty string.
        let is_set = |value: &String| !value.trim().is_empty();
        let from_variable = || std::env::var("WORKFLOW_DATA_DIR").ok().filter(is_set);
        options.data_dir = options.data_dir.filter(is_set).or_else(from_variable);
        options.project = options.project.filter(is_set);
        options
    }
}

/// Go programs spell long options with one dash, and existing configurations do too.
fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(text) if matches!(text.split('=').next(), Some("-data-dir" | "-project")) => {
            format!("-{text}").into()
        }
        _ => argument,
    }
}
