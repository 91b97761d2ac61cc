//! Lists the commands in `--help` by purpose, which clap cannot do by itself.

use clap::Command;

use crate::options::PROGRAM;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    // Above the numbers that clap gives by itself, so a command with no purpose is in no group.
    SetUp = 1000,
    Plan,
    Work,
    Decide,
    Exchange,
    Share,
    Maintain,
}

const HEADINGS: [(Purpose, &str); 7] = [
    (Purpose::SetUp, "Set up"),
    (Purpose::Plan, "Plan"),
    (Purpose::Work, "Work"),
    (Purpose::Decide, "Decide"),
    (Purpose::Exchange, "Import and export"),
    (Purpose::Share, "Share with a team"),
    (Purpose::Maintain, "Look after the store"),
];

/// For `#[command(..)]`, which calls any method of a [`Command`].
pub(crate) trait Help {
    fn purpose(self, purpose: Purpose) -> Self;
    /// Each is what follows the program's name.
    fn examples(self, examples: &[&str]) -> Self;
}

impl Help for Command {
    fn purpose(self, purpose: Purpose) -> Self {
        self.display_order(purpose as usize)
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
    for (purpose, heading) in HEADINGS {
        groups += &format!("\n{header}{heading}:{header:#}\n");
        for it in program.get_subcommands().filter(|it| it.get_display_order() == purpose as usize)
        {
            let (name, about) = (it.get_name(), it.get_about().cloned().unwrap_or_default());
            groups += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{groups}\n\
         {header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}
