//! What holds for a whole store: its settings, its projects and the end of its history.

use workflow_base::Home;

use crate::db::Store;
use crate::model::{Mark, MissingProject, Result, Setting};
use crate::project::ProjectFolder;
use crate::rules::{missing_projects_in, stored_at};

pub fn setting(store: &Store, setting: &Setting) -> Result<u32> {
    store.read(|rows| setting.value(rows))
}

pub fn missing_projects(store: &Store) -> Result<Vec<MissingProject>> {
    store.read(missing_projects_in)
}

/// The project that a person means by a folder: the one that the store knows there, or else the
/// one that an agent started in that folder would have.
pub fn project_meant(store: &Store, written: &str, home: &Home) -> Result<ProjectFolder> {
    let named = ProjectFolder::named(written, home)?;
    let is_known = store.read(|rows| stored_at(rows, &named))?.is_some();
    ProjectFolder::meant_by_agent(written, is_known.then_some(&named), home)
}

/// Up to `limit` entries after `position`, oldest first.
pub fn marks_after(store: &Store, position: i64, limit: u32) -> Result<Vec<Mark>> {
    store.read(|rows| rows.marks_after(position, limit))
}

/// The position of the newest entry; 0 before the first write.
pub fn history_position(store: &Store) -> Result<i64> {
    store.read(|rows| rows.last_position())
}
