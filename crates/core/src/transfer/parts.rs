//! What a past import did to each of its workflows, which is what undoing it takes back.

use crate::db::Store;
use crate::model::{Action, Entity, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct ImportPart {
    pub feature_name: String,
    /// It made the workflow or brought it back, so undoing it archives that.
    pub opened_workflow: bool,
    pub task_count: usize,
}

/// Empty unless the entry at `position` is of an import.
pub fn parts_of_import(store: &Store, position: i64) -> Result<Vec<ImportPart>> {
    store.read(|rows| {
        let mut entries = rows.entries_beside(position)?;
        entries.extend(rows.entry_at(position)?);
        entries.retain(|entry| entry.action == Action::Import);
        entries.sort_by_key(|entry| entry.position);
        let mut parts = Vec::new();
        for entry in entries {
            let count = |entity| entry.changes.iter().filter(|c| c.entity == entity).count();
            parts.extend(rows.workflow(entry.workflow)?.map(|workflow| ImportPart {
                feature_name: workflow.name,
                opened_workflow: count(Entity::Workflow) > 0,
                task_count: count(Entity::Task),
            }));
        }
        Ok(parts)
    })
}
