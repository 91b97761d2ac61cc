//! Where the project's own words differ from the team's, agents on a shared workflow must know.

use sha2::Digest;
use workflow_base::wording::quote;

use crate::db::{Rows, Writer};
use crate::model::{Body, Item, Result, Share, SharedItem, Workflow};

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
        writer.warn(format!("{} is saved here, but stays private.", quote(&after.name)));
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
