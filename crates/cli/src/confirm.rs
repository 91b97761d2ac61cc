//! Gets the person's consent to what cannot be taken back.

use std::io::{self, BufRead, IsTerminal};

use workflow_core::{Code, Error, Result};

use crate::cli::Cli;
use crate::output::{Text, eprint_text};

pub(crate) struct Confirmation<'a> {
    /// What would happen. It goes to standard error.
    pub effects: Text,
    /// Such as "Share it?"
    pub question: &'a str,
    /// Such as "Nothing was shared."
    pub declined: &'a str,
}

impl Confirmation<'_> {
    /// `yes` is the command's `--yes`. Without it, only an answer at a terminal is consent.
    pub(crate) fn ask(self, yes: bool, cli: &Cli) -> Result<()> {
        let asks = !yes && io::stdin().is_terminal() && io::stderr().is_terminal();
        if asks || !cli.options.json {
            eprint_text(self.effects);
        }
        if yes || (asks && agrees(self.question)) {
            return Ok(());
        }
        let fix = match asks {
            true => "",
            false => " There is no terminal to ask at. If the user agrees, run it with --yes.",
        };
        Err(Error::new(Code::Conflict, format!("{}{fix}", self.declined)))
    }
}

fn agrees(question: &str) -> bool {
    eprint!("{question} [y/N] ");
    let answer = io::stdin().lock().lines().next().and_then(io::Result::ok).unwrap_or_default();
    ["y", "yes", "是"].contains(&answer.trim().to_lowercase().as_str())
}
