//! `workflow-manager`: the MCP sidecar, and the same operations for a person or a script.

mod arguments;
mod commands;
mod confirm;
mod failure;
mod help;
mod invocation;
mod logging;
mod options;
mod output;
mod task_list;
mod views;

use std::process::ExitCode;

use workflow_core::project::Launch;

use commands::CommandLine;
use invocation::Invocation;

fn main() -> ExitCode {
    let CommandLine { options, command } = match CommandLine::of_process() {
        Ok(line) => line,
        Err(error) if error.use_stderr() => return failure::unreadable_line(&error),
        Err(help) => help.exit(),
    };
    let options = options.with_defaults();
    logging::start();
    let launch = match Launch::of_process(options.data_dir.as_deref(), options.project.as_deref()) {
        Ok(launch) => launch,
        Err(error) => return failure::wrong_usage(&error.to_string(), options.json),
    };
    let invocation = Invocation { options, launch, passed_over: Default::default() };
    commands::run(command, &invocation).unwrap_or_else(|error| failure::report(&error, &invocation))
}
