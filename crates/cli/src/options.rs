//! The command line.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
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

    /// Take back what install wrote to a client. Plans and the installed copy stay
    #[command(after_help = "Example:\n  workflow-manager uninstall cursor --scope project")]
    Uninstall(OnClient),

    /// Start each client's entry as the client would, check the stores, and give each fault's fix
    #[command(after_help = "Example:\n  workflow-manager doctor")]
    Doctor,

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
    #[command(flatten)]
    pub on: OnClient,

    /// Claude Code only: also run `brief` when a conversation starts or is compacted
    #[arg(long, conflicts_with = "no_hook")]
    pub hook: bool,

    /// Take that hook out again
    #[arg(long)]
    pub no_hook: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Scope {
    /// In every project
    User,
    /// In the project named by --project, or else the one around the working directory
    Project,
}

#[derive(Args)]
pub(crate) struct OnClient {
    #[arg(value_parser = client_parser())]
    pub client: Client,

    /// Where the client is to have the server
    #[arg(long, value_enum, default_value_t = Scope::User)]
    pub scope: Scope,

    /// Show the change without making it
    #[arg(long)]
    pub dry_run: bool,

    /// If the client is running, wait for it to quit. In a terminal this is the default
    #[arg(long)]
    pub wait: bool,
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.iter().map(|client| client.id))
        .try_map(|id| Client::with_id(&id).ok_or("unknown client"))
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
