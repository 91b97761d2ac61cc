//! What the rules know of each task's name, and an index from subjects to tasks.

use std::collections::HashMap;

use super::vocabulary::{Class, Word, subjects, words};
use crate::plan::{Status, Task, TaskId};
use crate::schedule::{Node, Snapshot, WorkKind};

pub(super) const MOST_TASKS_READ: usize = 10_000;
const MOST_DESCRIPTION_BYTES: usize = 4_000;
/// A longer name is a description.
const MOST_NAME_WORDS: usize = 40;

pub(super) struct Profile<'a> {
    /// Its index in the plan.
    pub at: usize,
    pub node: &'a Node,
    pub task: &'a Task,
    pub kind: WorkKind,
    /// The name without its fillers and its remarks in brackets.
    pub phrase: Vec<Word>,
    pub subjects: Vec<Word>,
}

pub(super) struct Profiles<'a> {
    pub plan: &'a Snapshot,
    /// In id order. Cancelled tasks are left out, and in a very large plan the completed too.
    pub all: Vec<Profile<'a>>,
    pub is_capped: bool,
    /// Places in `all`.
    by_subject: HashMap<String, Vec<usize>>,
}

impl<'a> Profiles<'a> {
    pub(super) fn of(plan: &'a Snapshot) -> Self {
        let is_large = plan.nodes.len() > MOST_TASKS_READ;
        let mut read = (0..plan.nodes.len()).filter(|&at| match plan.nodes[at].task.status {
            Status::Cancelled => false,
            Status::Completed => !is_large,
            _ => true,
        });
        let all: Vec<Profile> =
            read.by_ref().take(MOST_TASKS_READ).map(|at| Profile::of(plan, at)).collect();
        let mut by_subject: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, profile) in all.iter().enumerate() {
            for subject in &profile.subjects {
                by_subject.entry(subject.stem.clone()).or_default().push(place);
            }
        }
        Self { plan, all, is_capped: read.next().is_some(), by_subject }
    }

    /// The tasks that have this subject in their names.
    pub(super) fn about(&self, subject: &str) -> impl ExactSizeIterator<Item = &Profile<'a>> {
        let places = self.by_subject.get(subject).map_or(&[][..], Vec::as_slice);
        places.iter().map(|&place| &self.all[place])
    }

    /// The rarer a subject, the more it says that two tasks share it.
    pub(super) fn weight(&self, subject: &Word) -> f64 {
        (1.0 + self.all.len() as f64 / self.about(&subject.stem).len().max(1) as f64).ln()
    }

    pub(super) fn with_id(&self, id: TaskId) -> Option<&Profile<'a>> {
        let place = self.all.binary_search_by_key(&id, |profile| profile.task.id).ok()?;
        Some(&self.all[place])
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &Profile<'a>> {
        self.all.iter().filter(|profile| profile.task.status == Status::Pending)
    }

    pub(super) fn unfinished(&self) -> impl Iterator<Item = &Profile<'a>> {
        self.all.iter().filter(|profile| !profile.task.status.is_finished())
    }
}

impl<'a> Profile<'a> {
    fn of(plan: &'a Snapshot, at: usize) -> Self {
        let node = &plan.nodes[at];
        let mut phrase = words(&without_remarks(&node.task.name));
        phrase.truncate(MOST_NAME_WORDS);
        let subjects = subjects(&phrase);
        phrase.retain(|word| word.class != Class::Filler);
        Self { at, node, task: &node.task, kind: node.kind(), phrase, subjects }
    }

    pub(super) fn description(&self) -> &'a str {
        let text = &self.task.description;
        &text[..text.floor_char_boundary(MOST_DESCRIPTION_BYTES)]
    }

    pub(super) fn is_about(&self, subject: &Word) -> bool {
        self.subjects.iter().any(|own| own.stem == subject.stem)
    }
}

fn without_remarks(name: &str) -> String {
    name.split(['(', '（', ')', '）']).step_by(2).collect::<Vec<_>>().join(" ")
}
