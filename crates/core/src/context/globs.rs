//! The files that a task's folders and globs stand for.

use std::cell::RefCell;
use std::collections::BTreeMap;

use workflow_outline::can_outline;

use super::summarised::Summarised;
use crate::project::{Globs, ProjectFiles, WILD, alternatives_for_each};

/// A folder or glob that holds more source files than this says little about any one of them.
const FEW_FILES: usize = 6;

/// For each pattern in turn, the matches that are summarised, then the others if they are few.
/// Patterns that start in one folder share one pass over it.
pub(super) fn files_matching(
    patterns: &[String],
    files: &ProjectFiles,
    summarised: &Summarised,
) -> Vec<String> {
    let most = alternatives_for_each(patterns.iter().map(String::as_str));
    let mut by_folder = BTreeMap::<&str, Globs>::new();
    for (at, pattern) in patterns.iter().enumerate().filter(|_| files.has_root()) {
        by_folder.entry(fixed_folder(pattern)).or_default().add(at, pattern, most);
    }
    let mut found = vec![Vec::new(); patterns.len()];
    for (folder, globs) in by_folder.into_iter().filter(|(_, globs)| !globs.is_empty()) {
        let globs = RefCell::new(globs);
        let owners_of = |path: &str| globs.borrow_mut().owners_of(path);
        for path in
            files.list_where(folder, |path| !owners_of(path).is_empty() && can_outline(path))
        {
            for at in owners_of(&path) {
                found[at].push(path.clone());
                if found[at].len() > FEW_FILES {
                    globs.borrow_mut().remove(at);
                }
            }
            if globs.borrow().is_empty() {
                break;
            }
        }
    }
    let told = |(pattern, others): (&String, Vec<String>)| {
        let few = Some(others).filter(|it| it.len() <= FEW_FILES).into_iter().flatten();
        summarised.matching(pattern, fixed_folder(pattern), most).into_iter().chain(few)
    };
    patterns.iter().zip(found).flat_map(told).collect()
}

/// The folder in which all of a pattern's matches lie.
fn fixed_folder(pattern: &str) -> &str {
    match pattern.find(WILD) {
        Some(wild) => pattern[..wild].rsplit_once('/').map_or("", |(folder, _)| folder),
        None => pattern,
    }
}
