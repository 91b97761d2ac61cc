//! `workflow-manager conflicts` and `settle`.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use workflow_base::wording::quote;
use workflow_core::model::ConflictKind;
use workflow_core::sharing::{self, ConflictView, Settlement};
use workflow_core::{Caller, Code, Error};

use crate::cli::Cli;
use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Conflicts {
    /// The workflow's id or name [default: all that `list` shows]
    workflow: Option<String>,
}

#[derive(Args)]
pub(crate) struct Settle {
    /// The conflict's id, as `conflicts` shows it
    conflict: String,

    /// keep leaves the plan as it is; take applies the side that lost
    #[arg(value_parser = ["keep", "take"])]
    how: String,
}

pub(crate) fn run(request: &Conflicts, cli: &Cli) -> Result<Printout> {
    let workflow = request.workflow.as_deref();
    let conflicts = match cli.store_to_read(workflow)? {
        Some(store) => sharing::conflicts(&store, &cli.person(), workflow)?,
        None => Vec::new(),
    };
    let mut text = Text::default();
    for conflict in &conflicts {
        describe(conflict, &mut text);
        text.gap();
    }
    text.line(match conflicts.is_empty() {
        true => "No conflicts here.".to_owned(),
        false => format!("Settle each with `{}`, or take.", cli.suggest("settle ID keep")),
    });
    Ok(Printout::new(text, json!({ "conflicts": conflicts })))
}

fn describe(conflict: &ConflictView, text: &mut Text) {
    let ConflictView { id, workflow_name, task_id, name, person, .. } = conflict;
    let subject =
        format!("{}{}", task_id.map(|id| format!("{id} ")).unwrap_or_default(), quote(name));
    let (what, taking) = match conflict.kind {
        ConflictKind::Cycle => {
            (format!("A link by {person} would close a cycle"), "makes the link")
        }
        ConflictKind::Deleted if task_id.is_some() => {
            (format!("{person} wrote on it, and another deleted that"), "makes a new task of it")
        }
        ConflictKind::Deleted => {
            (format!("{person} edited it, and another deleted it"), "saves it again")
        }
        ConflictKind::FinishedTwice => {
            (format!("{person} finished it too"), "adds this to its output")
        }
        ConflictKind::Renumbered => ("A copy of the store gave out its id first".to_owned(), ""),
        ConflictKind::Field => (format!("The edit by {person} came second"), "puts it in place"),
    };
    text.line(format!("{id}  {subject} in {}", quote(workflow_name)));
    text.line(match conflict.can_take {
        true => format!("  {what}. take {taking}."),
        false => format!("  {what}."),
    });
    for difference in &conflict.differences {
        let field = difference.field.replace('_', " ");
        let is_contest = conflict.kind == ConflictKind::Field || !difference.kept.is_empty();
        let kept = is_contest.then_some(("kept", &difference.kept));
        for (side, value) in kept.into_iter().chain([("lost", &difference.lost)]) {
            let mut lines = value.lines();
            text.line(format!("  {field}, {side}: {}", lines.next().unwrap_or("(empty)")));
            lines.for_each(|line| text.line(format!("    {line}")));
        }
    }
}

pub(crate) fn settle(Settle { conflict, how }: &Settle, cli: &Cli) -> Result<Printout> {
    let mut store = cli.store()?;
    let all = sharing::conflicts(&store, &Caller::person(None), None)?;
    let found = all.into_iter().find(|open| open.id == conflict.trim()).ok_or_else(|| {
        let command = cli.suggest("conflicts");
        let reason = format!(
            "No conflict {}. Someone may have settled it: see `{command}`.",
            quote(conflict)
        );
        Error::new(Code::NotFound, reason)
    })?;
    let (settlement, effect) = match how.as_str() {
        "take" => (Settlement::Take, format!("The change by {} is applied", found.person)),
        _ => (Settlement::Keep, "The plan stays as it is".to_owned()),
    };
    let outcome = sharing::settle_conflict(&mut store, &found.workflow_id, &found.id, settlement)?;
    let undo = cli.suggest(&format!("undo {}", outcome.position.unwrap_or_default()));
    let text = Text::from_iter([format!("Settled. {effect}. Take that back with `{undo}`.")]);
    let fields = json!({ "conflict": found.id, "workflow_id": found.workflow_id, "position": outcome.position });
    Ok(Printout::of_change(text, fields).warn(&outcome.warnings))
}
