//! Lists the commands in `--help` by purpose, which clap cannot do by itself.

use clap::Command;

use crate::options::PROGRAM;

const HEADINGS: [&str; 8] = [
    "Set up",
    "Plan",
    "Work",
    "Run",
    "Decide",
    "Import and export",
    "Share",
    "Look after the store",
];
/// Above the display orders that clap gives by itself, so a command with no heading is in no group.
const FIRST_ORDER: usize = 1000;

/// For `#[command(..)]`, which calls any method of a [`Command`].
pub(crate) trait Help {
    fn heading(self, heading: &str) -> Self;
    /// Each is what follows the program's name.
    fn examples(self, examples: &[&str]) -> Self;
}

impl Help for Command {
    fn heading(self, heading: &str) -> Self {
        self.display_order(HEADINGS.iter().position(|it| *it == heading).map(|at| FIRST_ORDER + at))
    }

    fn examples(self, examples: &[&str]) -> Self {
        let lines: String = examples.iter().map(|line| format!("\n  {PROGRAM} {line}")).collect();
        self.after_help(format!("Example:{lines}"))
    }
}

pub(crate) fn grouped(program: Command) -> Command {
    let (header, literal) =
        (*program.get_styles().get_header(), program.get_styles().get_literal());
    let width = program.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or_default();
    let mut groups = String::new();
    for (order, heading) in (FIRST_ORDER..).zip(HEADINGS) {
        groups += &format!("\n{header}{heading}:{header:#}\n");
        for it in program.get_subcommands().filter(|it| it.get_display_order() == order) {
            let (name, about) = (it.get_name(), it.get_about().cloned().unwrap_or_default());
            groups += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{groups}\n\
         {header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}
