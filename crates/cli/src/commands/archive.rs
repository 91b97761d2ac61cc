//! `workflow-manager archive`, `unarchive` and `purge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::ops::{self, WorkflowEdit};
use workflow_core::{Caller, Outcome, Store, views};

use crate::arguments::WorkflowArg;
use crate::cli::{Cli, label};
use crate::confirm::Confirmation;
use crate::output::{Printout, Text, counted};
use crate::render::activity;

#[derive(Args)]
pub(crate) struct Purge {
    #[command(flatten)]
    on: WorkflowArg,

    /// Do not ask. Needed where there is no terminal
    #[arg(short, long)]
    yes: bool,
}

pub(crate) fn run(on: &WorkflowArg, cli: &Cli) -> Result<Printout> {
    change(on, cli, ops::archive_workflow, |id, label| {
        let command = cli.suggest(&format!("unarchive {id}"));
        (format!("Archived {label}. Bring it back with `{command}`."), "is archived already")
    })
}

pub(crate) fn unarchive(on: &WorkflowArg, cli: &Cli) -> Result<Printout> {
    let edit = WorkflowEdit { unarchive: true, ..WorkflowEdit::default() };
    let unarchive = |store: &mut Store, person: &Caller, id: &str| {
        ops::edit_workflow(store, person, Some(id), &edit)
    };
    change(on, cli, unarchive, |_, label| (format!("Brought back {label}."), "is not archived"))
}

pub(crate) fn purge(request: &Purge, cli: &Cli) -> Result<Printout> {
    let (mut store, person) = (cli.store()?, cli.person());
    let id = cli.workflow_id(&store, Some(&request.on.workflow))?;
    let erasure = ops::erasure(&store, &person, &id)?;
    let label = label(&id, &erasure.name);
    let unsent: Vec<String> = erasure.unsent.iter().map(activity::describe).collect();

    let mut effects = Text::from_iter([format!("This erases {label} with its history, for good.")]);
    effects.line("A project's summaries, schemas and standards stay.");
    let mut declined = "Nothing was erased.".to_owned();
    if erasure.unsent_count > 0 {
        let count = erasure.unsent_count as usize;
        let changes = counted(count, "change");
        effects.line(format!("Your team never got {changes}, which would be lost:"));
        unsent.iter().for_each(|change| effects.indented(change));
        if count > unsent.len() {
            effects.indented(&format!("and {} more", count - unsent.len()));
        }
        if cli.options.json {
            declined += &format!(" Your team never got {changes}: {}.", unsent.join("; "));
        }
    }
    if !request.yes {
        list_backups(&mut effects, &erasure.backups);
    }
    Confirmation { effects, question: "Erase it?", declined: &declined }.ask(request.yes, cli)?;

    let erased = ops::erase_workflow(&mut store, &person, &id)?;
    let message = match erasure.was_shared {
        true => format!("Erased {label} here. The remote keeps what was sent to it."),
        false => format!("Erased {label}."),
    };
    let mut text = Text::from_iter([message.clone()]);
    list_backups(&mut text, &erased.value);
    let backups: Vec<_> = erased.value.iter().map(|file| file.to_string_lossy()).collect();
    let unsent = (erasure.unsent_count > 0)
        .then_some(object! { unsent, unsent_count: erasure.unsent_count });
    let fields = object! { workflow_id: id, message, backups, ..unsent };
    Ok(Printout::of_change(text, fields).warn(&erased.warnings))
}

fn list_backups(text: &mut Text, backups: &[PathBuf]) {
    text.line(match backups {
        [] => "None of the store's backups holds it.",
        _ => "These backups hold it until you delete them:",
    });
    backups.iter().for_each(|file| text.indented(&file.display().to_string()));
}

/// `words` gives the sentence for a change, and the workflow's state if there was none to make.
fn change<T>(
    on: &WorkflowArg,
    cli: &Cli,
    make: impl FnOnce(&mut Store, &Caller, &str) -> workflow_core::Result<Outcome<T>>,
    words: impl FnOnce(&str, &str) -> (String, &'static str),
) -> Result<Printout> {
    let mut store = cli.store()?;
    let id = cli.workflow_id(&store, Some(&on.workflow))?;
    let card = views::workflow_cards(&store)?.into_iter().find(|card| card.id == id);
    let label = label(&id, &card.map(|card| card.name).unwrap_or_default());
    let outcome = make(&mut store, &cli.person(), &id)?;
    let (changed, state) = words(&id, &label);
    let message = if outcome.position.is_some() { changed } else { format!("{label} {state}.") };
    let fields = workflow_replies::workflows::archived(id, &message);
    Ok(Printout::of_change(Text::from_iter([&message]), fields).warn(&outcome.warnings))
}
