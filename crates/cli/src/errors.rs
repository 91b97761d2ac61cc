//! Errors for a person at a terminal. The core words its own for models, with tools' arguments.

use std::process::ExitCode;

use workflow_base::wording::list;
use workflow_core::model::{
    Ambiguous, Cause, Choices, Invalid, NotFound, Refusal, Setting, Storage,
};
use workflow_core::{Code, Error, Store, db};
use workflow_replies::Envelope;
use workflow_replies::advice::{self, HOW_TO_START_AFRESH};

use crate::cli::{Cli, shell_word};
use crate::output::{Text, eprint_json, eprint_text};

const USAGE_ERROR: u8 = 2;

/// A tool's argument, and what a person types in its place. Others become `--their-name`.
const TYPED_AS: &[(&str, &str)] = &[
    ("command", "COMMAND"),
    ("workflow_id", ""),
    ("task_id", ""),
    ("task", ""),
    ("tasks", ""),
    ("feature_name", "NAME"),
    ("name", "NAME"),
    ("answer", "TEXT"),
    ("comment", "COMMENT"),
    ("assignee", "PERSON"),
    ("query", "WORDS"),
    ("list", "Standard input"),
    ("group_id", "--group"),
    ("dependencies", "--depends-on"),
    ("files", "--file"),
    ("decisions", "--decision"),
    ("created_files", "--created"),
    ("modified_files", "--modified"),
    ("variables", "--var"),
];

/// Wrong usage that only shows once a command runs.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(pub String);

pub(crate) fn usage_error(message: &str, as_json: bool) -> ExitCode {
    print(message, Some(Code::InvalidArgument), as_json);
    USAGE_ERROR.into()
}

/// Printed by us, since clap repeats what was typed and knows nothing of `--json`.
pub(crate) fn parse_error(error: &clap::Error) -> ExitCode {
    let message = error.render().to_string();
    let as_json = std::env::args_os().any(|argument| argument == "--json");
    usage_error(message.trim_start_matches("error: ").trim_end(), as_json)
}

pub(crate) fn report(error: &anyhow::Error, cli: &Cli) -> ExitCode {
    let as_json = cli.options.json;
    match error.downcast_ref::<Error>() {
        Some(error) => print(&explain(error, cli), Some(error.code()), as_json),
        None if error.is::<UsageError>() => return usage_error(&error.to_string(), as_json),
        None => print(&error.to_string(), None, as_json),
    }
    ExitCode::FAILURE
}

fn print(message: &str, code: Option<Code>, as_json: bool) {
    match as_json {
        true => eprint_json(&Envelope::of_error(code, message)),
        false => eprint_text(Text::of_lines(&format!("error: {message}"))),
    }
}

pub(crate) fn explain(error: &Error, cli: &Cli) -> String {
    match error.cause() {
        Cause::Refusal(Refusal::Archived { .. }) => format!(
            "The workflow is archived, so nothing was changed. Bring it back with `{}`.",
            cli.suggest("unarchive WORKFLOW")
        ),
        Cause::Refusal(Refusal::NotArchived { .. }) => format!(
            "Only an archived workflow can be purged. Archive it with `{}`.",
            cli.suggest("archive WORKFLOW")
        ),
        Cause::Ambiguous(Ambiguous::ActiveWorkflows { choices, .. })
        | Cause::Invalid(Invalid::WorkflowRequired { choices })
        | Cause::NotFound(NotFound::ActiveWorkflow { choices, .. }) => {
            no_workflow_named(choices, cli)
        }
        // Only `done` meets it.
        Cause::Refusal(Refusal::Finished { task, .. }) => format!(
            "{task} is cancelled, so it cannot be completed. Any notes were kept on it. Reopen it \
             in the window, or add a new task."
        ),
        Cause::Invalid(Invalid::MissingVariables { names, .. }) => {
            let flags: Vec<_> = names.iter().map(|name| format!("--var {name}=VALUE")).collect();
            format!("The template needs {}.", flags.join(" "))
        }
        Cause::Storage(Storage::StoreDamaged { .. }) => {
            lost_store("is damaged, and was left as it is", cli)
        }
        Cause::Storage(Storage::StoreMissing | Storage::StoreAbsent { .. }) => {
            format!("{} {HOW_TO_START_AFRESH}.", lost_store("is missing or empty", cli))
        }
        _ => with_typed_argument(error),
    }
}

fn no_workflow_named(choices: &Choices, cli: &Cli) -> String {
    match choices {
        Choices::Among(workflows) => format!("Name the workflow: {}.", list(workflows)),
        _ => format!(
            "No workflow is active here. See all with `{}`. {}",
            cli.suggest("list --all-projects --status all"),
            cli.how_to_start()
        ),
    }
}

fn lost_store(state: &str, cli: &Cli) -> String {
    let folder = cli.launch.data_folder();
    let list = cli.suggest("backup --list");
    let fix = match db::recommended_backup(folder) {
        Some(newest) => format!(
            "Go back to its newest sound backup:\n  {}\nOr choose another from `{list}`.",
            cli.suggest(&format!("restore {}", shell_word(&newest.name))),
        ),
        None if !db::backups(folder).is_empty() => format!(
            "Each of its backups is damaged, or is from before a restore. Choose one from `{list}`, \
             and run `{}`.",
            cli.suggest("restore FILE")
        ),
        None => format!(
            "It has no backups. If you keep one elsewhere, run `{}`.",
            cli.suggest("restore FILE")
        ),
    };
    format!("The store {} {state}. {fix}", folder.join(Store::FILE_NAME).display())
}

pub(crate) fn with_typed_argument(error: &Error) -> String {
    let reason = advice::reason(error);
    let parts = error.argument().split('.').filter_map(typed).collect::<Vec<_>>();
    if parts.is_empty() { reason } else { format!("{}: {reason}", parts.join(", ")) }
}

/// `part` is one step of an argument's path, such as `tasks[2]`.
fn typed(part: &str) -> Option<String> {
    let (name, index) = part.trim_end_matches(']').split_once('[').unwrap_or((part, ""));
    let shown = match (name, index.parse::<usize>()) {
        ("", _) => return None,
        ("tasks", Ok(index)) => format!("Task {} of the list", index + 1),
        ("subtasks", Ok(index)) => format!("its subtask {}", index + 1),
        _ => match TYPED_AS.iter().find(|(argument, _)| *argument == name) {
            Some((_, shown)) => (*shown).to_owned(),
            None if Setting::named(name).is_ok() => name.to_owned(),
            None => format!("--{}", name.replace('_', "-")),
        },
    };
    Some(shown).filter(|shown| !shown.is_empty())
}
