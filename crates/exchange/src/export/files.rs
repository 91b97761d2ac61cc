//! The files that a workflow's tasks created or modified.

use std::collections::BTreeMap;

use workflow_core::model::TaskId;
use workflow_core::report::FullReport;

use crate::report::words::Words;

const LISTED_TASKS: usize = 8;

#[derive(Default)]
pub(super) struct FileTouches {
    /// By any task, even if another then modified it.
    pub is_created: bool,
    tasks: Vec<TaskId>,
}

/// By path.
pub(super) type Files<'a> = BTreeMap<&'a str, FileTouches>;

pub(super) fn touched(full: &FullReport) -> Files<'_> {
    let mut files = Files::new();
    for (task, work) in full.graph.tasks.iter().zip(&full.work) {
        for (paths, is_created) in [(&work.created_files, true), (&work.modified_files, false)] {
            for path in paths {
                let file = files.entry(path).or_default();
                file.is_created |= is_created;
                if file.tasks.last() != Some(&task.id) {
                    file.tasks.push(task.id);
                }
            }
        }
    }
    files
}

impl FileTouches {
    pub(super) fn change(&self, words: Words) -> String {
        if self.is_created { words.created() } else { words.modified() }
    }

    pub(super) fn tasks(&self, words: Words, written: impl Fn(&TaskId) -> String) -> String {
        let listed: Vec<_> = self.tasks.iter().take(LISTED_TASKS).map(written).collect();
        let list = listed.join(&words.comma());
        match self.tasks.len() - listed.len() {
            0 => list,
            more => words.and_more(list, more),
        }
    }
}
