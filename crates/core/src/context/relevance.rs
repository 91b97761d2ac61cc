//! Judges which context bears on a task.

use globset::{Glob, GlobSet};
use workflow_outline::{Schema, can_outline};

use super::mentions::{has_word, is_compound, names_of_table, paths_in};
use super::scopes;
use super::sources::Sources;
use crate::model::{Standard, Task, WorkKind, limits};
use crate::project::{Footprint, ProjectFiles};

/// A folder or glob that holds more source files than this says little about any one of them.
const FEW_FILES: usize = 6;

/// Enough of a folder's files to tell which standards apply in it.
const FILES_OF_A_FOLDER: usize = 200;

const WILD: [char; 3] = ['*', '?', '{'];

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
    /// those in its folders and globs. `summarised` is sorted.
    pub(super) fn files(&self, sources: &Sources, summarised: &[String]) -> Vec<String> {
        let files = &sources.files;
        let meant = |written: &&str| files_meant(sources, written, summarised);
        let listed = self.task.files.iter().map(|path| vec![path.as_str()]);
        let written = listed.chain(paths_in(&self.text));
        let mut found: Vec<String> =
            written.filter_map(|readings| readings.iter().find_map(meant)).flatten().collect();
        found.extend(summarised.iter().filter(|path| self.calls_by_name(path)).cloned());

        for pattern in self.compared_files().map(|written| files.normalise(written)) {
            let Some(matcher) = matcher(&pattern) else { continue };
            found.extend(summarised.iter().filter(|path| matcher.is_match(path)).cloned());
            let listed = files.list(fixed_folder(&pattern));
            let matching = listed.filter(|path| matcher.is_match(path) && can_outline(path));
            let matching: Vec<String> = matching.take(FEW_FILES + 1).collect();
            found.extend(Some(matching).filter(|few| few.len() <= FEW_FILES).into_iter().flatten());
        }
        found
    }

    /// By a name that is not shaped like a path: `Makefile`, `Read me.txt` or `UserService`.
    fn calls_by_name(&self, path: &str) -> bool {
        let name = ProjectFiles::name_of(path);
        let stem = name.split('.').next().unwrap_or(name);
        let is_odd = stem == name || name.contains(' ');
        (is_odd && has_word(&self.lowercase, &name.to_lowercase()))
            || (is_compound(stem) && has_word(&self.text, stem) && !self.text.contains(name))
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
            let mut paths = touched.iter().filter(|path| is_path || !path.contains(WILD));
            let is_covered = |path: &String| {
                footprint.overlap_with(path).is_some()
                    && (footprint.covers_file(path) || !files.has(path))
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
    summarised: &[String],
) -> Option<Vec<String>> {
    // Most dotted words in prose are no file's name, and are not worth a walk.
    let path = sources.files.normalise(written);
    let name = ProjectFiles::name_of(&path);
    let is_namesake = |other: &String| ProjectFiles::name_of(other).eq_ignore_ascii_case(name);
    if !can_outline(&path) && !summarised.iter().any(is_namesake) {
        return None;
    }
    let mut found = sources.resolve(written, summarised);
    if let [only] = &found[..] {
        return sources.can_tell_of(only, summarised).then_some(found);
    }
    found.retain(|path| summarised.binary_search(path).is_ok());
    Some(found)
}

/// For a glob, or for all that is in a folder.
fn matcher(pattern: &str) -> Option<GlobSet> {
    // The library recurses over nested braces.
    if pattern.len() > limits::PATH_BYTES || pattern.matches('{').count() > limits::NESTING {
        return None;
    }
    let glob = match pattern.contains(WILD) {
        true => Glob::new(pattern),
        false if ProjectFiles::name_of(pattern).contains('.') => return None,
        false => Glob::new(&format!("{}/**", globset::escape(pattern))),
    };
    // A lone glob would panic where a set reports that it cannot be compiled.
    GlobSet::new([glob.ok()?]).ok()
}

/// The folder in which all of a pattern's matches lie.
fn fixed_folder(pattern: &str) -> &str {
    match pattern.find(WILD) {
        Some(wild) => pattern[..wild].rsplit_once('/').map_or("", |(folder, _)| folder),
        None => pattern,
    }
}
