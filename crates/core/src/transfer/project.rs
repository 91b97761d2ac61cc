//! The project to propose for an import, where the person is in none.

use std::path::Path;

use workflow_base::Home;

use super::import::Import;
use crate::db::Store;
use crate::model::Result;
use crate::project::{ProjectFolder, host_of};

/// The project into which the same file went before, so that its tasks are recognised, or else
/// the one that the file lies in. `None` for our own exports, which name theirs.
pub fn likely_project(
    store: &Store,
    import: &Import,
    home: &Home,
) -> Result<Option<ProjectFolder>> {
    let source = import.plans.iter().find(|plan| !plan.is_own());
    let Some(file) = source.and_then(|plan| Some(&plan.source.as_ref()?.path)) else {
        return Ok(None);
    };
    let earlier = store.read(|rows| {
        let mut workflows = rows.all_workflows()?;
        workflows.retain(|w| w.origin.as_ref().is_some_and(|origin| origin.path == *file));
        let latest = workflows.iter().max_by_key(|w| (!w.archived, w.created_at));
        rows.project(latest.and_then(|workflow| workflow.project))
    })?;
    let named = |folder: &str| ProjectFolder::named(folder, home).ok();
    let file = Path::new(file);
    Ok(earlier
        .and_then(|project| project.folders.iter().rev().find_map(|folder| named(folder)))
        .or_else(|| named(&file.ancestors().find_map(host_of)?.to_string_lossy()))
        .or_else(|| ProjectFolder::repository_of(file, home)))
}
