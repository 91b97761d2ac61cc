//! `workflow-manager demo`: the sample workflow, made in a real store and read back from it.

use std::path::Path;

use anyhow::Result;
use workflow_core::views::{self, Offer};
use workflow_core::{Caller, Store, sample};
use workflow_replies::CLAIM_TOOL;

use crate::cli::language_of_locale;
use crate::output::Printout;
use crate::render::board;

/// With no data folder the store is thrown away, so that agents never mistake the sample for
/// the user's own work.
pub(crate) fn run(data_folder: Option<&Path>) -> Result<Printout> {
    let scratch = tempfile::tempdir()?;
    let mut store = Store::open(data_folder.unwrap_or(scratch.path()))?;
    let id = sample::create_sample(&mut store, language_of_locale(), CLAIM_TOOL)?;
    let caller = Caller::person(None);

    let mut text = board::draw(&store, &id, |_| true)?;
    if let Offer::Next { task, reason } =
        views::current_task_alone(&store, &caller, Some(&id))?.offer
    {
        text.gap();
        text.line(format!("Next: {} {}. {reason}", task.id, task.name));
    }
    Ok(Printout::new(text, views::detail(&store, &caller, Some(&id), None, None)?))
}
