//! Judges which cached context bears on a task.

use globset::{Glob, GlobMatcher};
use uuid::Uuid;

use super::items::Body;
use super::{DependencyOutput, Item, Kind, Standard};
use crate::Result;
use crate::plan::Task;
use crate::store::Rows;

/// What a task is about.
pub(super) struct Subject<'a> {
    task: &'a Task,
    text: String,
    globs: Vec<GlobMatcher>,
    dependency_files: Vec<String>,
}

fn matcher(pattern: &str) -> Option<GlobMatcher> {
    Glob::new(pattern).ok().map(|glob| glob.compile_matcher())
}

impl<'a> Subject<'a> {
    pub(super) fn of(task: &'a Task, outputs: &[DependencyOutput]) -> Self {
        let patterns = task.files.iter().filter(|path| path.contains(['*', '?', '{']));
        Self {
            task,
            text: format!("{}\n{}\n{}", task.name, task.description, task.acceptance.join("\n"))
                .to_lowercase(),
            globs: patterns.filter_map(|pattern| matcher(pattern)).collect(),
            dependency_files: outputs.iter().flat_map(|output| output.files.clone()).collect(),
        }
    }

    /// Summaries and schemas are judged by name, so only those that are wanted are read.
    pub(super) fn items(&self, rows: Rows, owner: Uuid) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for (kind, name) in rows.context_index(owner)? {
            let is_wanted = match kind {
                Kind::File => self.touches(&name),
                Kind::Table => self.mentions(&name),
                Kind::Standard => true,
            };
            if is_wanted {
                items.extend(rows.context_item(owner, kind, &name)?);
            }
        }
        items.retain(|item| match &item.body {
            Body::Standard(Standard { applies_to, .. }) => {
                applies_to.is_empty() || applies_to.iter().any(|scope| self.is_within(scope))
            }
            _ => true,
        });
        Ok(items)
    }

    fn touches(&self, path: &str) -> bool {
        self.task.files.iter().chain(&self.dependency_files).any(|file| file == path)
            || self.globs.iter().any(|glob| glob.is_match(path))
            || self.mentions(path.rsplit('/').next().unwrap_or(path))
    }

    fn is_within(&self, scope: &str) -> bool {
        self.task.kind.as_ref().is_some_and(|kind| kind.to_lowercase() == scope.to_lowercase())
            || matcher(scope)
                .is_some_and(|glob| self.task.files.iter().any(|file| glob.is_match(file)))
    }

    /// Whole words only. Chinese has no spaces, so any of its characters is a boundary.
    fn mentions(&self, name: &str) -> bool {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        self.text.match_indices(&name.to_lowercase()).any(|(at, found)| {
            !self.text[..at].ends_with(is_word)
                && !self.text[at + found.len()..].starts_with(is_word)
        })
    }
}
