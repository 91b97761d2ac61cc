//! The paths that have a summary, found without going through them all.

use std::collections::{BTreeSet, HashMap};

use super::mentions::{has_word, is_compound, words_in};
use crate::project::ProjectFiles;

pub(super) struct Summarised {
    /// Sorted.
    paths: Vec<String>,
    /// By the longest word in the stem of their name, which any text that names them must have.
    by_word: HashMap<String, Vec<usize>>,
}

fn stem_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn word_of(path: &str) -> String {
    let words = words_in(stem_of(ProjectFiles::name_of(path)));
    words.max_by_key(|word| word.len()).unwrap_or_default().to_ascii_lowercase()
}

impl Summarised {
    pub(super) fn of(mut paths: Vec<String>) -> Self {
        paths.sort_unstable();
        let mut by_word = HashMap::<String, Vec<usize>>::with_capacity(paths.len());
        for (at, path) in paths.iter().enumerate() {
            by_word.entry(word_of(path)).or_default().push(at);
        }
        Self { paths, by_word }
    }

    pub(super) fn contains(&self, path: &String) -> bool {
        self.paths.binary_search(path).is_ok()
    }

    pub(super) fn starting_with(&self, start: &str) -> &[String] {
        let rest = &self.paths[self.paths.partition_point(|path| path.as_str() < start)..];
        &rest[..rest.partition_point(|path| path.starts_with(start))]
    }

    /// Those with the same last name, in any letter case.
    pub(super) fn namesakes_of(&self, path: &str) -> Vec<String> {
        let name = ProjectFiles::name_of(path);
        let alike = self.by_word.get(&word_of(path)).into_iter().flatten();
        let alike = alike.map(|at| &self.paths[*at]);
        alike.filter(|it| ProjectFiles::name_of(it).eq_ignore_ascii_case(name)).cloned().collect()
    }

    /// Those that a text calls by a name that is not shaped like a path: `Makefile`, `Read me.txt`
    /// or `UserService`.
    pub(super) fn called_in(&self, text: &str, lowercase: &str) -> Vec<String> {
        let is_called = |path: &&String| {
            let name = ProjectFiles::name_of(path);
            let stem = stem_of(name);
            let is_odd = stem == name || name.contains(' ');
            (is_odd && has_word(lowercase, &name.to_lowercase()))
                || (is_compound(stem) && has_word(text, stem) && !text.contains(name))
        };
        let words: BTreeSet<&str> = words_in(lowercase).chain([""]).collect();
        let likely = words.into_iter().filter_map(|word| self.by_word.get(word)).flatten();
        let likely = BTreeSet::from_iter(likely).into_iter().map(|at| &self.paths[*at]);
        likely.filter(is_called).cloned().collect()
    }
}
