//! Gives a project the context that was made apart from it.

use std::collections::HashMap;

use uuid::Uuid;

use super::outlining::stored_summary;
use super::sources::Sources;
use crate::db::{Rows, Writer};
use crate::model::{Body, Item, Kind, Result, Warning};
use crate::project::{Disk, ProjectFiles, ProjectFolder};

/// The summaries of a workflow that has no project, each with the name and body that it would have
/// in `folder`.
#[derive(Default)]
pub(crate) struct Placed(HashMap<Uuid, (Item, String, Body)>);

impl Placed {
    pub(crate) fn of(
        rows: Rows,
        disk: &Disk,
        workflow: Uuid,
        folder: &ProjectFolder,
    ) -> Result<Self> {
        let sources = Sources::in_files(ProjectFiles::of(disk, folder));
        let place = |item: Item| {
            let (name, stored) = (sources.files.normalise(&item.name), stored_summary(&item)?);
            // What someone wrote may be of any version of the file, and so gets no stamp.
            let stored = match stored.is_automatic() {
                true => sources.summarise(&name, stored.written()),
                false => stored.clone(),
            };
            Some((item.uuid, (item, name, Body::File(stored))))
        };
        Ok(Self(rows.context_items(workflow)?.into_iter().filter_map(place).collect()))
    }
}

/// `from` is a workflow that had no project, or a project that was made in this one's folder before
/// it got there.
pub(crate) fn hand_over(
    writer: &mut Writer,
    from: Uuid,
    project: Uuid,
    Placed(mut placed): Placed,
) -> Result<()> {
    let mut replaced = Vec::new();
    for item in writer.context_items(from)? {
        let (mut name, body) = match placed.remove(&item.uuid) {
            Some((as_read, name, body)) if as_read == item => (name, body),
            _ => (item.name.clone(), item.body.clone()),
        };
        let kind = body.kind();
        if let Some(earlier) = writer.context_item(project, kind, &name)? {
            let is_written = |body: &Body| !matches!(body, Body::File(it) if it.is_automatic());
            if earlier.body == body || (is_written(&earlier.body) && !is_written(&body)) {
                writer.delete(&item)?;
                continue;
            }
            if kind == Kind::Standard {
                // Both may hold, whereas a file or a table has one state: the later.
                name = free_name(writer.rows(), [project, from], &name)?;
            } else {
                replaced.extend(is_written(&earlier.body).then(|| name.clone()));
                writer.delete(&earlier)?;
            }
        }
        writer.update(&item, &Item { uuid: item.uuid, owner: project, name, body })?;
    }
    if !replaced.is_empty() {
        writer.warn(Warning::ContextReplaced { names: replaced });
    }
    Ok(())
}

fn free_name(rows: Rows, owners: [Uuid; 2], name: &str) -> Result<String> {
    let [one, other] = owners.map(|owner| rows.context_names(owner, Kind::Standard));
    let taken = [one?, other?].concat();
    let mut numbered = (2..).map(|number| format!("{name} ({number})"));
    Ok(numbered.find(|name| !taken.contains(name)).unwrap_or_default())
}
