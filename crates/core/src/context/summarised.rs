//! The paths that have a summary, found without going through them all.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use uuid::Uuid;

use super::mentions::{has_word, is_compound, words_in};
use crate::db::Rows;
use crate::model::Result;
use crate::project::{Globs, ProjectFiles};

pub(super) struct Summarised {
    /// Sorted.
    paths: Vec<String>,
    /// By the longest word in the stem of their name, which any text that names them must have.
    by_word: HashMap<String, Vec<usize>>,
    /// The tasks of a plan often list the same globs.
    by_glob: Mutex<HashMap<String, Vec<usize>>>,
}

fn stem_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn word_of(path: &str) -> String {
    let words = words_in(stem_of(ProjectFiles::name_of(path)));
    words.max_by_key(|word| word.len()).unwrap_or_default().to_ascii_lowercase()
}

impl Summarised {
    /// The last one is kept, since a sidecar asks about one project again and again.
    pub(super) fn in_store(rows: Rows, owner: Uuid) -> Result<Arc<Self>> {
        static LAST: Mutex<Option<(String, Arc<Summarised>)>> = Mutex::new(None);
        let paths = rows.summarised_paths(owner)?;
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, same)) = last.as_ref().filter(|(then, _)| *then == paths) {
            return Ok(same.clone());
        }
        let new = Arc::new(Self::of(serde_json::from_str(&paths)?));
        Ok(last.insert((paths, new)).1.clone())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn of(mut paths: Vec<String>) -> Self {
        paths.sort_unstable();
        let mut by_word = HashMap::<String, Vec<usize>>::with_capacity(paths.len());
        for (at, path) in paths.iter().enumerate() {
            by_word.entry(word_of(path)).or_default().push(at);
        }
        Self { paths, by_word, by_glob: Mutex::default() }
    }

    pub(super) fn contains(&self, path: &String) -> bool {
        self.paths.binary_search(path).is_ok()
    }

    pub(super) fn starting_with(&self, start: &str) -> &[String] {
        let rest = &self.paths[self.paths.partition_point(|path| path.as_str() < start)..];
        &rest[..rest.partition_point(|path| path.starts_with(start))]
    }

    /// Those that a glob or a folder holds. They all start with `folder`.
    pub(super) fn matching(
        &self,
        pattern: &str,
        folder: &str,
        most_alternatives: usize,
    ) -> Vec<String> {
        let near = self.starting_with(folder);
        if near.is_empty() {
            return Vec::new();
        }
        let mut known = self.by_glob.lock().unwrap_or_else(PoisonError::into_inner);
        let places = known.entry(format!("{most_alternatives} {pattern}")).or_insert_with(|| {
            let mut glob = Globs::default();
            glob.add(0, pattern, most_alternatives);
            (0..near.len()).filter(|at| !glob.owners_of(&near[*at]).is_empty()).collect()
        });
        places.iter().map(|at| near[*at].clone()).collect()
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
