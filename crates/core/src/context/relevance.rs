//! Judges which context bears on a task.

use std::cell::LazyCell;
use std::collections::HashSet;

use globset::{Glob, GlobMatcher};

use super::lookup::ends_with_path;
use super::{Sources, Standard};
use crate::claims::Footprint;
use crate::plan::Task;

/// A folder or glob that holds more source files than this says little about any one of them.
const FEW_FILES: usize = 6;
const WILD: [char; 3] = ['*', '?', '{'];

/// What a task is about.
pub(super) struct Subject<'a> {
    task: &'a Task,
    text: String,
    lowercase: String,
}

impl<'a> Subject<'a> {
    pub(super) fn of(task: &'a Task) -> Self {
        let text = format!("{}\n{}\n{}", task.name, task.description, task.acceptance.join("\n"));
        Self { task, lowercase: text.to_lowercase(), text }
    }

    /// The words of its text that are shaped like a file's path.
    pub(super) fn paths_named(&self) -> impl Iterator<Item = &str> {
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "._-/\\@".contains(c);
        let words = self.text.split(move |c| !is_in_path(c)).map(|word| word.trim_end_matches('.'));
        words.filter(|word| word.rfind('.').is_some_and(|dot| dot > 0))
    }

    /// The task's own files, closest first: those that it lists, those that its text names, then
    /// those in its folders and globs. `summarised` is sorted.
    pub(super) fn files(&self, sources: &Sources, summarised: &[String]) -> Vec<String> {
        let files = &sources.files;
        let is_known = |path: &String| {
            summarised.binary_search(path).is_ok() || (sources.is_source(path) && files.has(path))
        };
        let (mut found, patterns): (Vec<String>, Vec<String>) =
            self.task.files.iter().cloned().partition(is_known);

        let on_disk = LazyCell::new(|| files.list("").collect::<Vec<_>>());
        let mut named: Vec<String> = self.paths_named().map(|path| files.normalise(path)).collect();
        let mut seen = HashSet::new();
        named.retain(|path| seen.insert(path.clone()));
        for path in named {
            let ends_so = |other: &&String| ends_with_path(other, &path);
            if is_known(&path) {
                found.push(path);
            } else if sources.is_source(&path) && !summarised.iter().any(|other| ends_so(&other)) {
                let fitting: Vec<&String> = on_disk.iter().filter(ends_so).take(2).collect();
                found.extend(fitting.first().filter(|_| fitting.len() == 1).copied().cloned());
            }
        }
        found.extend(summarised.iter().filter(|path| self.names_file(path)).cloned());

        for (pattern, matcher) in patterns.iter().filter_map(|p| Some((p, matcher(p)?))) {
            found.extend(summarised.iter().filter(|path| matcher.is_match(path)).cloned());
            let listed = files.list(fixed_folder(pattern));
            let matching = listed.filter(|path| matcher.is_match(path) && sources.is_source(path));
            let matching: Vec<String> = matching.take(FEW_FILES + 1).collect();
            found.extend(Some(matching).filter(|few| few.len() <= FEW_FILES).into_iter().flatten());
        }
        found
    }

    /// By its name, or by a name such as `UserService` that is no ordinary word. A name that is
    /// written with another folder before it means another file.
    fn names_file(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.split('.').next().unwrap_or(name);
        let is_compound = stem.trim_matches('_').contains('_')
            || stem
                .as_bytes()
                .windows(2)
                .any(|p| p[0].is_ascii_lowercase() && p[1].is_ascii_uppercase());
        if !self.mentions(name) {
            return is_compound && has_word(&self.text, stem);
        }
        let (path, name) = (path.to_lowercase(), name.to_lowercase());
        let spellings = self.paths_named().map(|word| word.to_lowercase().replace('\\', "/"));
        let mut spellings =
            spellings.filter(|word| *word == name || ends_with_path(word, &name)).peekable();
        spellings.peek().is_none()
            || spellings.any(|word| {
                word == path || ends_with_path(&path, &word) || ends_with_path(&word, &path)
            })
    }

    /// `sales.orders` is also called `orders`.
    pub(super) fn names_table(&self, table: &str) -> bool {
        self.mentions(table.rsplit('.').next().filter(|last| !last.is_empty()).unwrap_or(table))
    }

    /// `files` are those that [`Subject::files`] found.
    pub(super) fn is_under(&self, standard: &Standard, files: &[String]) -> bool {
        let paths = || self.task.files.iter().chain(files).map(String::as_str);
        let is_within = |scope: &String| {
            if self.task.kind.as_ref().is_some_and(|k| k.to_lowercase() == scope.to_lowercase()) {
                return true;
            }
            // A bare word is most likely a type, which a glob such as `**/*.css` says nothing of.
            let is_path = scope.contains(['/', '.', '*']);
            let footprint = Footprint::of([(scope.as_str(), ())]);
            paths()
                .filter(|path| is_path || !path.contains(WILD))
                .any(|path| footprint.overlap_with(path).is_some())
        };
        standard.applies_to.is_empty() || standard.applies_to.iter().any(is_within)
    }

    fn mentions(&self, name: &str) -> bool {
        has_word(&self.lowercase, &name.to_lowercase())
    }
}

/// Chinese has no spaces, so any of its characters is a boundary.
fn has_word(text: &str, word: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.match_indices(word).any(|(at, found)| {
        !text[..at].ends_with(is_word) && !text[at + found.len()..].starts_with(is_word)
    })
}

/// For a glob, or for all that is in a folder.
fn matcher(pattern: &str) -> Option<GlobMatcher> {
    let glob = match pattern.contains(WILD) {
        true => Glob::new(pattern),
        false if pattern.rsplit('/').next().is_some_and(|name| name.contains('.')) => return None,
        false => Glob::new(&format!("{}/**", globset::escape(pattern))),
    };
    glob.ok().map(|glob| glob.compile_matcher())
}

/// The folder in which all of a pattern's matches lie.
fn fixed_folder(pattern: &str) -> &str {
    match pattern.find(WILD) {
        Some(wild) => pattern[..wild].rsplit_once('/').map_or("", |(folder, _)| folder),
        None => pattern,
    }
}
