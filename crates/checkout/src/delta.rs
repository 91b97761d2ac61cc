//! Changes to files, and how those of several spans of time add up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checkout::fields;
use crate::lines::merge;
use crate::objects::is_id;
use crate::{Checkout, Result, Snapshot};

pub(crate) const SUBMODULE: &str = "160000";
pub(crate) const REGULAR: &str = "100644";

/// So that no command line is too long for Windows.
pub(crate) const PATHS_PER_COMMAND: usize = 100;

/// A file's mode and content, as git has them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub(crate) mode: String,
    /// An object's id, or for what is not read, any text that changes with it.
    pub id: String,
}

impl Entry {
    /// `None` for the zeros by which git says that there is no file.
    pub(crate) fn new(mode: &str, id: &str) -> Option<Self> {
        (!mode.starts_with('0')).then(|| Self { mode: mode.to_owned(), id: id.to_owned() })
    }

    pub(crate) fn is_blob(&self) -> bool {
        self.mode != SUBMODULE && is_id(&self.id)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub before: Option<Entry>,
    pub after: Option<Entry>,
}

/// By path from the root.
pub type Delta = BTreeMap<String, Change>;

pub(crate) fn reversed(delta: &Delta) -> Delta {
    let back = |it: &Change| Change { before: it.after.clone(), after: it.before.clone() };
    delta.iter().map(|(path, change)| (path.clone(), back(change))).collect()
}

/// One file of git's raw format. A merge has a `before` for each parent.
pub(crate) struct Raw {
    /// The last commit that was named before it.
    pub commit: String,
    pub path: String,
    pub before: Vec<Option<Entry>>,
    pub after: Option<Entry>,
}

impl Raw {
    pub(crate) fn all_in(printed: &[u8]) -> Vec<Self> {
        let (mut fields, mut commit, mut all) = (fields(printed), String::new(), Vec::new());
        while let Some(field) = fields.next() {
            let field = field.trim_start();
            if !field.starts_with(':') {
                commit = field.to_owned();
                continue;
            }
            let words: Vec<&str> = field.trim_start_matches(':').split(' ').collect();
            let (modes, ids) = words.split_at(words.len() / 2);
            let mut before: Vec<_> =
                modes.iter().zip(ids).map(|(m, id)| Entry::new(m, id)).collect();
            let (after, path) = (before.pop().flatten(), fields.next().unwrap_or_default());
            all.push(Self { commit: commit.clone(), path, before, after });
        }
        all
    }

    pub(crate) fn into_change(mut self) -> (String, Change) {
        (self.path, Change { before: self.before.pop().flatten(), after: self.after })
    }
}

impl Checkout {
    /// Every difference between the files of two snapshots, whoever made it.
    pub fn changes(&self, start: &Snapshot, end: &Snapshot) -> Result<Delta> {
        let committed = match (&start.head, &end.head) {
            (from, to) if from == to => Delta::new(),
            (Some(from), Some(to)) => {
                let arguments = ["diff-tree", "-r", "-z", "--ignore-submodules=none", from, to];
                Raw::all_in(&self.ask(&arguments, &[])?).into_iter().map(Raw::into_change).collect()
            }
            (None, Some(to)) => self.files_in(to, &[])?,
            (from, None) => reversed(&self.files_in(from.as_deref().unwrap_or_default(), &[])?),
        };
        let mut delta = reversed(&start.dirty);
        for (path, step) in committed.into_iter().chain(end.dirty.clone()) {
            let after = step.after.clone();
            delta.entry(path).or_insert(step).after = after;
        }
        delta.retain(|path, change| self.is_change(path, change));
        Ok(delta)
    }

    /// A commit's files, as additions. No `paths` means all.
    fn files_in(&self, commit: &str, paths: &[&str]) -> Result<Delta> {
        let listed = self.ask(
            &[&["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--"], paths].concat(),
            &[],
        )?;
        let added = |line: String| {
            let (facts, path) = line.split_once('\t')?;
            let after = Entry::new(facts.split(' ').next()?, facts.rsplit(' ').next()?);
            Some((path.to_owned(), Change { before: None, after }))
        };
        Ok(fields(&listed).filter_map(added).collect())
    }

    /// Adds a later `step` to `delta`. What others changed in between is left out of the sum, by
    /// making the same change to its `before`.
    pub(crate) fn append(&self, delta: &mut Delta, step: Delta) -> Result<()> {
        let gaps = step.iter().filter_map(|(path, step)| {
            let gap = Change { before: delta.get(path)?.after.clone(), after: step.before.clone() };
            Some((path.clone(), gap))
        });
        self.leave_out(delta, &gaps.collect())?;
        for (path, step) in step {
            let after = step.after.clone();
            delta.entry(path).or_insert(step).after = after;
        }
        Ok(())
    }

    /// Two spans of one task's work as one, which ends at the files of `end`.
    pub fn sum(&self, earlier: &Delta, later: &Delta, end: &Snapshot) -> Result<Delta> {
        if earlier.is_empty() {
            return Ok(later.clone());
        }
        let mut sum = earlier.clone();
        self.append(&mut sum, later.clone())?;
        self.bring_up_to(&mut sum, end)?;
        sum.retain(|_, change| change.before != change.after);
        Ok(sum)
    }

    /// Makes `delta` end at the files of `end`, again leaving out what others have done since.
    pub(crate) fn bring_up_to(&self, delta: &mut Delta, end: &Snapshot) -> Result<()> {
        let clean = delta.keys().filter(|path| !end.dirty.contains_key(*path));
        let mut now = Delta::new();
        for paths in Vec::from_iter(clean.map(String::as_str)).chunks(PATHS_PER_COMMAND) {
            now.extend(
                end.head
                    .as_ref()
                    .map(|it| self.files_in(it, paths))
                    .transpose()?
                    .into_iter()
                    .flatten(),
            );
        }
        let unchanged = |path: &String| {
            let entry = end.dirty.get(path).or(now.get(path)).and_then(|it| it.after.clone());
            (path.clone(), Change { before: entry.clone(), after: entry })
        };
        self.append(delta, delta.keys().map(unchanged).collect())
    }

    /// Takes the changes of `others` out of `delta`, which has them, by making them to its `before`.
    pub fn leave_out(&self, delta: &mut Delta, others: &Delta) -> Result<()> {
        let mut merges = Vec::new();
        for (path, other) in others.iter().filter(|(_, other)| other.before != other.after) {
            let Some(own) = delta.get_mut(path).filter(|own| own.before != other.after) else {
                continue;
            };
            match (&other.before, &other.after) {
                (Some(base), Some(theirs)) if own.before != other.before => {
                    merges.push((path, base, own.before.clone(), theirs));
                }
                _ => own.before.clone_from(&other.after),
            }
        }
        let entries = merges.iter().flat_map(|(_, base, ours, theirs)| {
            [Some(*base), ours.as_ref(), Some(*theirs)].into_iter().flatten()
        });
        let texts = self.texts(entries.filter(|it| it.is_blob()).map(|it| it.id.as_str()))?;
        let text = |entry: &Entry| texts.get(&entry.id).map(Vec::as_slice);
        // What cannot be merged stays in the delta: it is better shown than hidden.
        let merged = merges.iter().filter_map(|(path, base, ours, theirs)| {
            let own = ours.as_ref().map_or(Some(&[][..]), text)?;
            let mode =
                ours.as_ref().filter(|it| it.mode != base.mode).unwrap_or(theirs).mode.clone();
            let content = merge(text(base)?, own, text(theirs)?);
            (ours.is_some() || !content.is_empty()).then_some(((*path, mode), content))
        });
        let (files, contents): (Vec<_>, Vec<_>) = merged.unzip();
        for ((path, mode), id) in files.into_iter().zip(self.store(&contents)?) {
            delta.entry(path.clone()).or_default().before = Some(Entry { mode, id });
        }
        delta.retain(|_, change| change.before != change.after);
        Ok(())
    }
}
