//! The files that a task's folders and globs stand for.

use std::collections::BTreeMap;

use globset::{Glob, GlobSet};
use workflow_outline::can_outline;

use super::summarised::Summarised;
use crate::model::limits;
use crate::project::ProjectFiles;

/// A folder or glob that holds more source files than this says little about any one of them.
const FEW_FILES: usize = 6;

pub(super) const WILD: [char; 3] = ['*', '?', '{'];

/// For each pattern in turn, the matches that are summarised, then the others if they are few.
/// Patterns that start in one folder share one pass over it.
pub(super) fn files_matching(
    patterns: &[String],
    files: &ProjectFiles,
    summarised: &Summarised,
) -> Vec<String> {
    let mut by_folder = BTreeMap::<&str, Vec<(usize, Glob)>>::new();
    for (at, pattern) in patterns.iter().enumerate() {
        let folder = fixed_folder(pattern);
        if let Some(glob) = glob_of(pattern)
            && (files.has_folder(folder) || !summarised.starting_with(folder).is_empty())
        {
            by_folder.entry(folder).or_default().push((at, glob));
        }
    }
    let mut found = vec![[Vec::new(), Vec::new()]; patterns.len()];
    for (folder, globs) in by_folder {
        let Ok(set) = GlobSet::new(globs.iter().map(|(_, glob)| glob)) else { continue };
        let matching = |path: &str| set.matches(path).into_iter().map(|at| globs[at].0);
        for path in summarised.starting_with(folder) {
            matching(path).for_each(|at| found[at][0].push(path.clone()));
        }
        let mut undecided = globs.len();
        for path in files.list_where(folder, |path| set.is_match(path) && can_outline(path)) {
            for at in matching(&path) {
                let few = &mut found[at][1];
                undecided -= usize::from(few.len() == FEW_FILES);
                few.extend((few.len() <= FEW_FILES).then(|| path.clone()));
            }
            if undecided == 0 {
                break;
            }
        }
    }
    let told = |[summarised, others]: [Vec<String>; 2]| {
        summarised
            .into_iter()
            .chain(Some(others).filter(|it| it.len() <= FEW_FILES).into_iter().flatten())
    };
    found.into_iter().flat_map(told).collect()
}

/// For a glob, or for all that is in a folder.
fn glob_of(pattern: &str) -> Option<Glob> {
    // The library recurses over nested braces.
    if pattern.len() > limits::PATH_BYTES || pattern.matches('{').count() > limits::NESTING {
        return None;
    }
    match pattern.contains(WILD) {
        true => Glob::new(pattern).ok(),
        false if ProjectFiles::name_of(pattern).contains('.') => None,
        false => Glob::new(&format!("{}/**", globset::escape(pattern))).ok(),
    }
}

/// The folder in which all of a pattern's matches lie.
fn fixed_folder(pattern: &str) -> &str {
    match pattern.find(WILD) {
        Some(wild) => pattern[..wild].rsplit_once('/').map_or("", |(folder, _)| folder),
        None => pattern,
    }
}
