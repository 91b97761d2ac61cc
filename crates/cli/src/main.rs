//! `workflow-manager`: the MCP sidecar, and the same operations for a person or a script.

mod arguments;
mod cli;
mod commands;
mod confirm;
mod errors;
mod help;
mod logging;
mod options;
mod output;
mod render;
mod task_list;

use std::process::ExitCode;

use workflow_core::project::Launch;

use cli::Cli;
use commands::CommandLine;

fn main() -> ExitCode {
    let CommandLine { options, command } = match CommandLine::of_process() {
        Ok(line) => line,
        Err(error) if error.use_stderr() => return errors::parse_error(&error),
        Err(help) => help.exit(),
    };
    let options = options.with_defaults();
    logging::start();
    let launch = match Launch::of_process(options.data_dir.as_deref(), options.project.as_deref()) {
        Ok(launch) => launch,
        Err(error) => {
            return errors::usage_error(&errors::with_typed_argument(&error), options.json);
        }
    };
    let cli = Cli { options, launch, guess: Default::default() };
    commands::run(command, &cli).unwrap_or_else(|error| errors::report(&error, &cli))
}
