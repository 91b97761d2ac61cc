//! Gives a project the context that was made apart from it.

use uuid::Uuid;
use workflow_base::wording::{list, quote};

use super::sources::Sources;
use crate::db::{Rows, Writer};
use crate::model::{Body, Caveat, Item, Kind, Result};
use crate::project::{ProjectFiles, ProjectFolder};

/// `from` is a workflow that had no project, or a project that was made in `folder` before this one
/// got there.
pub(crate) fn hand_over(
    writer: &mut Writer,
    from: Uuid,
    project: Uuid,
    folder: &ProjectFolder,
) -> Result<()> {
    let sources = Sources::in_files(writer.rows(), ProjectFiles::of(folder));
    let (had_no_files, mut replaced) = (writer.workflow(from)?.is_some(), Vec::new());
    for item in writer.context_items(from)? {
        let (kind, mut name, mut body) = (item.body.kind(), item.name.clone(), item.body.clone());
        if let Body::File(stored) = &mut body
            && had_no_files
        {
            name = sources.files.normalise(&name);
            // What someone wrote may be of any version of the file, and so gets no stamp.
            if stored.is_automatic() {
                *stored = sources.summarise(&name, stored.written());
            }
        }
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
                replaced.extend(is_written(&earlier.body).then(|| quote(&name)));
                writer.delete(&earlier)?;
            }
        }
        writer.update(&item, &Item { uuid: item.uuid, owner: project, name, body })?;
    }
    if !replaced.is_empty() {
        let warning = format!(
            "The project's earlier {} was replaced by what came with the workflow.",
            list(replaced)
        );
        writer.warn_of(Caveat::ContextReplaced, warning);
    }
    Ok(())
}

fn free_name(rows: Rows, owners: [Uuid; 2], name: &str) -> Result<String> {
    let [one, other] = owners.map(|owner| rows.context_names(owner, Kind::Standard));
    let taken = [one?, other?].concat();
    let mut numbered = (2..).map(|number| format!("{name} ({number})"));
    Ok(numbered.find(|name| !taken.contains(name)).unwrap_or_default())
}
