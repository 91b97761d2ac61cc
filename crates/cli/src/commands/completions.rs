//! `workflow-manager completions`.

use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;

use crate::options::PROGRAM;
use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Completions {
    shell: Shell,
}

pub(crate) fn run(request: &Completions, mut program: Command) -> Printout {
    // Into memory, since the generator panics when a pipe closes.
    let mut script = Vec::new();
    clap_complete::generate(request.shell, &mut program, PROGRAM, &mut script);
    // For Bash it spells the hyphen in our name in two ways, so that no subcommand would match.
    let script =
        String::from_utf8_lossy(&script).replace("workflow__subcmd__manager", "workflow__manager");
    let json = json!({ "shell": request.shell.to_string(), "script": script });
    Printout::new(Text::of_lines(&script), json)
}
