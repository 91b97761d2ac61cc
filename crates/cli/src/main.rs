//! `workflow-manager`: the MCP sidecar, and the few things that are done from a terminal.

mod brief;
mod config;
mod decide;
mod demo;
mod doctor;
mod install;
mod options;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use workflow_core::project::Launch;
use workflow_mcp::ToolSet;

use options::{Command, Options};

const WRONG_USAGE: u8 = 2;

/// A command's result, for a person and for a script.
struct Report {
    text: String,
    json: Value,
}

fn main() -> ExitCode {
    let options = Options::of_process();
    start_logging();
    let launch = match Launch::of_process(options.data_dir.as_deref(), options.project.as_deref()) {
        Ok(launch) => launch,
        Err(error) => return fail(&options, &error.into(), WRONG_USAGE.into()),
    };
    match run(&options, launch) {
        Ok(code) => code,
        Err(error) => fail(&options, &error, ExitCode::FAILURE),
    }
}

fn run(options: &Options, launch: Launch) -> Result<ExitCode> {
    let report = match &options.command {
        None => return serve(launch, options.tool_set()).map(|()| ExitCode::SUCCESS),
        Some(Command::Brief) => brief::run(&launch)?,
        Some(Command::Decide(decision)) => decide::run(decision, &launch)?,
        Some(Command::Config(request)) => config::run(request, &launch)?,
        Some(Command::Install(request)) => install::run(request, options, &launch)?,
        Some(Command::Uninstall(request)) => install::take_back(request, &launch)?,
        Some(Command::Doctor) => doctor::run(&launch),
        Some(Command::Demo) => demo::run(options.data_dir.is_some().then(|| launch.data_folder()))?,
    };
    let code = if report.json["status"] == "error" { ExitCode::FAILURE } else { ExitCode::SUCCESS };
    let shown = if options.json { report.json.to_string() } else { report.text };
    if shown.is_empty() {
        return Ok(code);
    }
    match writeln!(io::stdout(), "{shown}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(code),
    }
}

fn serve(launch: Launch, tools: ToolSet) -> Result<()> {
    if io::stdin().is_terminal() {
        eprintln!(
            "Waiting for an MCP client to speak on standard input. Press Ctrl-C to stop.\n\
             To set one up: workflow-manager install claude-desktop. For more: --help."
        );
    }
    tracing::info!("Serving the store in {}.", launch.data_folder().display());
    Ok(workflow_mcp::serve_stdio_with(launch, tools)?)
}

fn fail(options: &Options, error: &anyhow::Error, code: ExitCode) -> ExitCode {
    if options.json {
        eprintln!("{}", json!({ "status": "error", "message": error.to_string() }));
    } else {
        eprintln!("error: {error}");
    }
    code
}

/// Logs go to standard error: standard output carries the protocol.
fn start_logging() {
    let wanted = std::env::var("LOG_LEVEL").unwrap_or_default().trim().to_lowercase();
    let level = match wanted.as_str() {
        "error" => LevelFilter::ERROR,
        "" | "warn" | "warning" => LevelFilter::WARN,
        "info" => LevelFilter::INFO,
        "debug" => LevelFilter::DEBUG,
        _ => {
            eprintln!(
                "LOG_LEVEL '{wanted}' is not one of error, warn, info and debug. Using warn."
            );
            LevelFilter::WARN
        }
    };
    // rmcp logs whole messages, and so the user's text, at its higher levels too.
    let protocol_level = if level == LevelFilter::DEBUG { level } else { LevelFilter::ERROR };
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(io::stderr))
        .with(Targets::new().with_default(level).with_target("rmcp", protocol_level))
        .init();
}
