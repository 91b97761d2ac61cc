//! `workflow-manager`, with no command.

use std::io::{self, BufRead, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use serde_json::Value;
use workflow_clients::{Client, Machine};
use workflow_core::project::{Launch, ProjectFolder};

use crate::cli::Cli;
use crate::output::{Printout, Text, eprint_text};

pub(crate) fn run(
    Cli { options, launch, .. }: &Cli,
    answer_hook: fn(&Value, &Launch) -> Result<Printout>,
) -> Result<ExitCode> {
    if io::stdin().is_terminal() {
        eprint_text(Text::from_iter([
            "Waiting for an MCP client to speak on standard input. Press Ctrl-C to stop.",
            "To set one up: workflow-manager install claude-desktop. For more: --help.",
        ]));
    }
    tracing::info!("Serving the store in {}.", launch.data_folder().display());
    match hook_input() {
        Some(input) => answer_hook(&input, launch)?.print(false)?,
        None => workflow_mcp::serve(launch.clone(), options.tool_set(), note_start)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// VS Code, and Claude Code before 2.1.139, start a hook without its arguments. Nothing is taken
/// from the input.
fn hook_input() -> Option<Value> {
    let input: Value = serde_json::from_slice(io::stdin().lock().fill_buf().ok()?).ok()?;
    input["hook_event_name"].is_string().then_some(input)
}

fn note_start(launch: &Launch, client: &str, roots: &[String]) -> io::Result<()> {
    let Some(client) = Client::calling_itself(client) else { return Ok(()) };
    let (project, machine) = (launch.project(roots), Machine::current(launch.home().clone()));
    let project = project.as_ref().map(ProjectFolder::root);
    client.note_start(&std::env::current_exe()?, project, &machine)
}
