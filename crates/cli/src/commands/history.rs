//! `workflow-manager history`, `undo` and `redo`.

use std::collections::HashSet;

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::{Value, json};
use workflow_base::wording::quote;
use workflow_core::model::{Cause, Direction, Invalid, Refusal};
use workflow_core::views::{self, Activity, ChangeKind};
use workflow_core::{Code, Error, ops, transfer};

use crate::cli::Cli;
use crate::errors::explain;
use crate::output::{Fit, Line, Printout, Table, Text, Tone, local_time};
use crate::render::activity;

const TERMINAL_LIMIT: u32 = 20;

#[derive(Args)]
pub(crate) struct History {
    /// The workflow's id or name [default: all that `list` shows, and the archived]
    workflow: Option<String>,

    /// The same, as `undo` takes it
    #[arg(short, long = "workflow", value_name = "WORKFLOW", conflicts_with = "workflow")]
    workflow_option: Option<String>,

    /// At most this many changes [default: 20 on a terminal, else all]
    #[arg(short = 'n', long, value_name = "COUNT", value_parser = value_parser!(u32).range(1..))]
    limit: Option<u32>,

    /// Only changes before this one
    #[arg(long, value_name = "POSITION")]
    before: Option<i64>,
}

#[derive(Args)]
pub(crate) struct Reverse {
    /// The change's position, as `history` shows it [default: this project's latest]
    position: Option<i64>,

    /// The latest in this workflow instead
    #[arg(short, long, conflicts_with = "position")]
    workflow: Option<String>,
}

pub(crate) fn run(request: &History, cli: &Cli) -> Result<Printout> {
    let limit =
        request.limit.unwrap_or(if cli.is_interactive() { TERMINAL_LIMIT } else { u32::MAX });
    let workflow = request.workflow.as_deref().or(request.workflow_option.as_deref());
    // One more tells whether there are older ones.
    let asked = limit.saturating_add(1);
    let mut changes = match (cli.store_to_read(workflow)?, workflow) {
        (None, _) => Vec::new(),
        (Some(store), None) => {
            views::project_activity(&store, &cli.person(), request.before, asked)?
        }
        (Some(store), named) => {
            views::activity(&store, &cli.workflow_id(&store, named)?, request.before, asked)?
        }
    };
    let has_more = changes.len() > limit as usize;
    changes.truncate(limit as usize);

    let mut text = Text::default();
    match changes.last() {
        None => text.line("No changes here."),
        Some(oldest) => {
            text.table(table(&changes));
            if has_more {
                text.gap();
                text.line(format!("For older changes, add --before {}.", oldest.position));
            }
        }
    }
    let history: Value = changes.iter().map(fields).collect();
    Ok(Printout::new(text, json!({ "history": history, "has_more": has_more })))
}

fn fields(activity: &Activity) -> Value {
    let summary = &activity.summary;
    json!({
        "position": activity.position,
        "at": activity.at.rfc3339(),
        "who": activity.who,
        "workflow_id": summary.workflow.as_ref().map(|(id, _)| id),
        "task_id": summary.subject.task,
        "deed": summary.kind,
        "message": activity::describe(activity),
        "reverses": activity.reverses,
        "offers": activity.offers,
    })
}

fn table(changes: &[Activity]) -> Table {
    let workflows: HashSet<_> =
        changes.iter().flat_map(|change| &change.summary.workflow).collect();
    let mut columns =
        vec![("#", Fit::Number), ("WHEN", Fit::Whole), ("WHO", Fit::Cut), ("WHAT", Fit::Cut)];
    if workflows.len() > 1 {
        columns.insert(2, ("WORKFLOW", Fit::Cut));
    }
    let mut table = Table::titled(&columns);
    for change in changes {
        let description = activity::describe(change);
        let mut cells = vec![
            Line::from(change.position),
            Tone::Faint.of(local_time(change.at)),
            change.who.as_deref().unwrap_or("you").into(),
            match change.offers {
                Some(Direction::Redo) => Tone::Faint.of(format!("(undone) {description}")),
                _ => description.into(),
            },
        ];
        if workflows.len() > 1 {
            cells.insert(2, change.summary.workflow.as_ref().map_or("", |(_, name)| name).into());
        }
        table.row(cells);
    }
    table
}

pub(crate) fn reverse(request: &Reverse, direction: Direction, cli: &Cli) -> Result<Printout> {
    let (verb, done, opposite) = match direction {
        Direction::Undo => ("undo", "Undid", "redo"),
        Direction::Redo => ("redo", "Redid", "undo"),
    };
    let (mut store, workflow) = (cli.store()?, request.workflow.as_deref());
    let position = match request.position {
        Some(position) => position,
        None => views::latest_to_reverse(&store, &cli.person(), workflow, direction)?.ok_or_else(
            || {
                let place = match (workflow, cli.person().project) {
                    (Some(_), _) => "in this workflow",
                    (None, Some(_)) => "in this project",
                    (None, None) => "outside projects. Run this in a project, or add --workflow",
                };
                Error::new(Code::NotFound, format!("There is nothing to {verb} {place}."))
            },
        )?,
    };
    // Read first: afterwards, what it names may be gone.
    let summary = views::entry_summary(&store, position)?;
    let outcome = match direction {
        Direction::Undo => ops::undo(&mut store, position),
        Direction::Redo => ops::redo(&mut store, position),
    };
    let outcome = outcome.map_err(|error| refusal(error, position, direction, cli))?;

    let description = summary.as_ref().map(activity::sentence).unwrap_or_default();
    let is_creation =
        summary.as_ref().is_some_and(|summary| summary.kind == ChangeKind::CreatedWorkflow);
    let effect = match direction {
        Direction::Undo if is_creation => " It is archived.",
        _ => "",
    };
    let workflow = summary.and_then(|summary| summary.workflow);
    let place =
        workflow.as_ref().map(|(_, name)| format!(" in {}", quote(name))).unwrap_or_default();
    let message = match &transfer::parts_of_import(&store, position)?[..] {
        [] => format!("{done} change {position}{place}: {description}.{effect}"),
        parts => format!(
            "{done} change {position}, an import: {}.",
            activity::reversal(parts, direction)
        ),
    };
    let way_back =
        format!("Take that back with `{}`.", cli.suggest(&format!("{opposite} {position}")));
    let id = workflow.map(|(id, _)| id);
    let fields = json!({ "position": position, "workflow_id": id, "message": message });
    Ok(Printout::of_change(Text::from_iter([message, way_back]), fields).warn(&outcome.warnings))
}

fn refusal(error: Error, position: i64, direction: Direction, cli: &Cli) -> Error {
    let reason = match (error.cause(), direction) {
        _ if matches!(error.code(), Code::Storage | Code::NotFound) => return error,
        (Cause::Refusal(Refusal::AlreadyThatWay), Direction::Undo) => {
            "It is undone already.".to_owned()
        }
        (Cause::Refusal(Refusal::AlreadyThatWay), Direction::Redo) => {
            "It is not undone.".to_owned()
        }
        (Cause::Invalid(Invalid::Irreversible), _) => {
            "A purge, a restore and a teammate's change are final, and sharing has commands of its \
             own. For an undo or a redo, give the position of the change that it reversed."
                .to_owned()
        }
        (Cause::Refusal(Refusal::OvertakenByTeammate { .. }), _) => format!(
            "{} To reverse another change, give its position from `{}`.",
            explain(&error, cli),
            cli.suggest("history")
        ),
        _ => explain(&error, cli),
    };
    Error::new(error.code(), format!("Change {position} cannot be reversed. {reason}"))
}
