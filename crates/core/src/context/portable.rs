//! The context that can travel with a shared workflow, and which of it the workflow uses. Where the
//! project's own words differ from the team's, its agents must know.

use std::collections::HashSet;

use super::relevance::Topic;
use super::sources::Sources;
use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{
    Body, Item, Kind, Output, Result, Share, SharedItem, StoredSummary, Task, Warning, Workflow,
};
use crate::project::{ProjectFiles, leads_outside};

impl Body {
    /// What someone wrote, and of which version of the file. Each machine outlines its own files,
    /// and a path outside the project means nothing on another.
    pub(crate) fn portable(&self, name: &str) -> Option<Self> {
        let Self::File(stored) = self else { return Some(self.clone()) };
        let fingerprint = stored.fingerprint.clone();
        (!leads_outside(name) && !stored.is_automatic()).then(|| {
            Self::File(StoredSummary { fingerprint, ..StoredSummary::of(stored.written()) })
        })
    }

    /// The reverse: a summary is filled out from this machine's file, if it is of that.
    pub(crate) fn settled_in(self, rows: Rows, workflow: &Workflow, name: &str) -> Result<Self> {
        let Self::File(stored) = self else { return Ok(self) };
        let sources = Sources::of(rows, &Caller::person(None), workflow)?;
        let here = sources.summarise(name, stored.written());
        // One that names no version is of none, as if written ahead of its file.
        let version = stored.fingerprint.as_deref().unwrap_or_default();
        Ok(Self::File(match here.fingerprint.as_deref() == Some(version) {
            true => StoredSummary { fingerprint: stored.fingerprint, ..here },
            false => stored,
        }))
    }
}

/// Those of `items` that one of `tasks` would be briefed with, or has touched. No file is read.
pub(crate) fn used_by(rows: Rows, tasks: &[Task], mut items: Vec<Item>) -> Result<Vec<Item>> {
    let (sources, mut used) = (Sources::in_files(rows, ProjectFiles::default()), Vec::new());
    items.sort_by(|one, other| one.name.cmp(&other.name));
    for task in tasks {
        if items.is_empty() {
            break;
        }
        let subject = Topic::of(task);
        let summarised = items.iter().filter(|item| item.body.kind() == Kind::File);
        let summarised: Vec<String> = summarised.map(|item| item.name.clone()).collect();
        let mut files = subject.files(&sources, &summarised);
        let touched = subject.touched(&sources, &files);
        let output = rows.output(task.uuid)?;
        files.extend(output.iter().flat_map(Output::files).map(|p| sources.files.normalise(p)));
        let files: HashSet<String> = files.into_iter().collect();
        used.extend(items.extract_if(.., |item| match &item.body {
            Body::File(_) => files.contains(&item.name),
            Body::Table(table) => {
                subject.names_table(&item.name) || subject.describes(&table.schema)
            }
            Body::Standard(standard) => subject.is_under(standard, &touched, &sources.files),
        }));
    }
    Ok(used)
}

/// What the team has under the name of `own`, if that is in private words.
pub(crate) fn teams_version(
    rows: Rows,
    workflow: &Workflow,
    share: &Share,
    own: &Item,
) -> Result<Option<Body>> {
    let Some(words) = SharedItem::of(workflow, own) else { return Ok(None) };
    Ok(match rows.shared_item(words.uuid)? {
        Some(theirs) if words.adds_to(&theirs) && !is_unsent(rows, share, own)? => {
            Some(theirs.body)
        }
        _ => None,
    })
}

/// Whoever saves `after` through a shared workflow would take it that the team gets it.
pub(crate) fn warn_if_kept_back(
    writer: &mut Writer,
    workflow: &Workflow,
    before: Option<&Item>,
    after: &Item,
) -> Result<()> {
    let shared = |item| SharedItem::of(workflow, item);
    let (Some(was), Some(is)) = (before.and_then(shared), shared(after)) else { return Ok(()) };
    let Some(share) = writer.active_share(workflow.uuid)? else { return Ok(()) };
    let is_published = writer.shared_item(was.uuid)?.is_some_and(|theirs| !was.adds_to(&theirs));
    if !is_published
        && inherits_privacy(&share, &is, &was)
        && (share.progress.withheld.contains(&was) || !is_unsent(writer.rows(), &share, after)?)
    {
        writer.warn(Warning::StaysPrivate { name: after.name.clone() });
    }
    Ok(())
}

/// Whether it was saved through the workflow since the last sync, which will judge that save.
fn is_unsent(rows: Rows, share: &Share, item: &Item) -> Result<bool> {
    let entries = rows.own_entries_after(share.workflow, share.progress.cursor)?;
    let last = entries.iter().rfind(|it| it.changes.iter().any(|change| change.uuid == item.uuid));
    Ok(last.is_some_and(|entry| entry.workflow == share.workflow))
}

/// Whether `is` stays private if `was` is: the person has declined it, or it keeps its notes.
pub(crate) fn inherits_privacy(share: &Share, is: &SharedItem, was: &SharedItem) -> bool {
    let keeps_notes = match (&is.body, &was.body) {
        (Body::Table(is), Body::Table(was)) => is.keeps_a_note_of(was),
        _ => false,
    };
    keeps_notes || share.progress.withheld.contains(was)
}

impl SharedItem {
    /// `None` for what cannot travel with `workflow`.
    pub(crate) fn of(workflow: &Workflow, item: &Item) -> Option<Self> {
        let body = item.body.portable(&item.name)?;
        (item.owner == workflow.context_owner())
            .then(|| Self::new(workflow.uuid, item.name.clone(), body))
    }
}
