//! The context that can travel with a shared workflow, and which of it the workflow uses. Where the
//! project's own words differ from the team's, its agents must know.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::relevance::Topic;
use super::sources::Sources;
use super::summarised::Summarised;
use crate::db::{Rows, Writer};
use crate::model::{
    Body, Item, Kind, Output, Result, Scheduled, Share, SharedItem, StoredSummary, Warning,
    Workflow,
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
}

impl Sources {
    /// The reverse: a teammate's summary is filled out from this machine's file, if it is of that.
    pub(crate) fn settled(&self, path: &str, theirs: &StoredSummary) -> Option<StoredSummary> {
        // One that names no version is of none, as if written ahead of its file.
        let version = theirs.fingerprint.as_deref().unwrap_or_default();
        (self.files.fingerprint(path)? == version).then(|| StoredSummary {
            fingerprint: theirs.fingerprint.clone(),
            ..self.summarise(path, theirs.written())
        })
    }
}

/// The items of its project that a workflow's tasks would be briefed with, or have touched. No file
/// is read.
pub(crate) fn used_by(rows: Rows, workflow: &Workflow) -> Result<HashSet<Uuid>> {
    let mut items = rows.context_items(workflow.context_owner())?;
    items.retain(|item| item.body.portable(&item.name).is_some());
    let files = items.extract_if(.., |item| item.body.kind() == Kind::File);
    let files: HashMap<String, Uuid> = files.map(|item| (item.name, item.uuid)).collect();
    let (sources, mut used) = (Sources::in_files(ProjectFiles::default()), HashSet::new());
    if files.is_empty() && items.is_empty() {
        return Ok(used);
    }
    let summarised = Summarised::of(files.keys().cloned().collect());
    for Scheduled { task, .. } in rows.all_scheduled(workflow.uuid)? {
        let subject = Topic::of(&task);
        let mut paths = subject.files(&sources, &summarised);
        let touched = subject.touched(&sources, &paths);
        let output = rows.output(task.uuid)?;
        paths.extend(output.iter().flat_map(Output::files).map(|p| sources.files.normalise(p)));
        used.extend(paths.iter().filter_map(|path| files.get(path)));
        let others = items.extract_if(.., |item| match &item.body {
            Body::Table(table) => {
                subject.names_table(&item.name) || subject.describes(&table.schema)
            }
            Body::Standard(standard) => subject.is_under(standard, &touched, &sources.files),
            Body::File(_) => false,
        });
        used.extend(others.map(|item| item.uuid));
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
