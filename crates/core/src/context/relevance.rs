//! Judges which context bears on a task.

use workflow_outline::{Schema, can_outline};

use super::globs::files_matching;
use super::mentions::{has_word, names_of_table, paths_in};
use super::scopes;
use super::sources::Sources;
use super::summarised::Summarised;
use crate::model::{Standard, Task, WorkKind, limits};
use crate::project::{Footprint, ProjectFiles, is_glob};

/// Enough of a folder's files to tell which standards apply in it.
const FILES_OF_A_FOLDER: usize = 200;

/// What a task is about.
pub(super) struct Topic<'a> {
    task: &'a Task,
    text: String,
    lowercase: String,
}

impl<'a> Topic<'a> {
    pub(super) fn of(task: &'a Task) -> Self {
        let text = format!("{}\n{}\n{}", task.name, task.description, task.acceptance.join("\n"));
        Self { task, lowercase: text.to_lowercase(), text }
    }

    pub(super) fn may_name_files(&self) -> bool {
        !self.task.files.is_empty() || !paths_in(&self.text).is_empty()
    }

    /// The task's own files, closest first: those that it lists, those that its text names, then
    /// those in its folders and globs.
    pub(super) fn files(&self, sources: &Sources, summarised: &Summarised) -> Vec<String> {
        let files = &sources.files;
        let meant = |written: &&str| files_meant(sources, written, summarised);
        let listed = self.task.files.iter().map(|path| vec![path.as_str()]);
        let written = listed.chain(paths_in(&self.text));
        let mut found: Vec<String> =
            written.filter_map(|readings| readings.iter().find_map(meant)).flatten().collect();
        found.extend(summarised.called_in(&self.text, &self.lowercase));
        let patterns: Vec<String> = self.compared_files().map(|it| files.normalise(it)).collect();
        found.extend(files_matching(&patterns, files, summarised));
        found
    }

    /// The paths that it touches, with a folder standing for the files that it holds.
    pub(super) fn touched(&self, sources: &Sources, own_files: &[String]) -> Vec<String> {
        let opened = |path: &String| {
            let inside: Vec<String> = sources.files.list(path).take(FILES_OF_A_FOLDER).collect();
            if inside.is_empty() { vec![path.clone()] } else { inside }
        };
        let own_files = own_files.iter().take(limits::COMPARED_FILES).cloned();
        self.compared_files().flat_map(opened).chain(own_files).collect()
    }

    fn compared_files(&self) -> impl Iterator<Item = &String> {
        self.task.files.iter().take(limits::COMPARED_FILES)
    }

    pub(super) fn names_table(&self, table: &str) -> bool {
        names_of_table(table).iter().any(|name| has_word(&self.lowercase, name))
    }

    /// Chinese prose calls a table by its comment, such as 订单表.
    pub(super) fn describes(&self, schema: &Schema) -> bool {
        let comment = schema.get("description").and_then(|text| text.as_str()).unwrap_or_default();
        !comment.is_ascii() && comment.chars().count() > 1 && self.text.contains(comment.trim())
    }

    pub(super) fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    pub(super) fn is_under(
        &self,
        standard: &Standard,
        touched: &[String],
        files: &ProjectFiles,
    ) -> bool {
        let is_within = |scope: &str| {
            // A bare word is most likely a type, which a glob such as `**/*.css` says nothing of.
            let is_path = scopes::is_path(scope);
            let as_extension = scope.starts_with('.').then(|| format!("*{scope}"));
            let footprint =
                Footprint::of([scope].into_iter().chain(as_extension.as_deref()).map(|s| (s, ())));
            let mut paths = touched.iter().filter(|path| is_path || !is_glob(path));
            let is_covered = |path: &String| {
                footprint.overlaps(path) && (footprint.covers_file(path) || !files.has(path))
            };
            self.is_of_type(scope, is_path) || paths.any(is_covered)
        };
        let scopes = standard.scopes();
        scopes.is_empty() || scopes.into_iter().any(is_within)
    }

    /// A task with no type has the one that its name tells.
    fn is_of_type(&self, scope: &str, is_path: bool) -> bool {
        match &self.task.kind {
            Some(kinds) => {
                scopes::listed_in(&kinds.to_lowercase()).contains(&&*scope.to_lowercase())
            }
            None => {
                !is_path && WorkKind::of_type(scope) == Some(WorkKind::of(None, &self.task.name))
            }
        }
    }
}

/// The files to brief for `written`, or `None` if it names none of which anything can be told. A
/// name that several have means those with a summary.
pub(super) fn files_meant(
    sources: &Sources,
    written: &str,
    summarised: &Summarised,
) -> Option<Vec<String>> {
    // Most dotted words in prose are no file's name, and are not worth a walk.
    let path = sources.files.normalise(written);
    if !can_outline(&path) && summarised.namesakes_of(&path).is_empty() {
        return None;
    }
    let mut found = sources.resolve(written, summarised);
    if let [only] = &found[..] {
        let can_tell = summarised.contains(only) || (can_outline(only) && sources.files.has(only));
        return can_tell.then_some(found);
    }
    found.retain(|path| summarised.contains(path));
    Some(found)
}
