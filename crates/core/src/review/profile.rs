//! What the rules know of each task's name.

use super::lexicon::{Cue, NameWord, WordClass, subjects, words};
use super::stage::WorkStage;
use crate::model::{Status, Task, TaskId, WorkKind, without_remarks};
use crate::rules::{Node, Snapshot};

pub(super) const MOST_TASKS_READ: usize = 10_000;

const MOST_DESCRIPTION_BYTES: usize = 4_000;

/// A longer name is a description.
pub(super) const MOST_NAME_WORDS: usize = 40;

pub(super) struct Profile<'a> {
    /// Its index in the plan.
    pub at: usize,
    pub node: &'a Node,
    pub task: &'a Task,
    pub kind: WorkKind,
    pub stage: WorkStage,
    /// The name without its fillers and its remarks in brackets.
    pub phrase: Vec<NameWord>,
    pub subjects: Vec<NameWord>,
}

pub(super) struct Profiles<'a> {
    pub plan: &'a Snapshot,
    /// In id order. Cancelled tasks are left out, and in a very large plan the completed too.
    pub all: Vec<Profile<'a>>,
    pub is_capped: bool,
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
        Self { plan, all, is_capped: read.next().is_some() }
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
        let stage = WorkStage::of(&node.task, node.kind(), &phrase);
        phrase.retain(|word| word.class != WordClass::Filler);
        Self { at, node, task: &node.task, kind: stage.kind(), stage, phrase, subjects }
    }

    pub(super) fn description(&self) -> &'a str {
        let text = &self.task.description;
        &text[..text.floor_char_boundary(MOST_DESCRIPTION_BYTES)]
    }

    pub(super) fn is_about(&self, subject: &NameWord) -> bool {
        self.subjects.iter().any(|own| own.stem == subject.stem)
    }

    pub(super) fn has(&self, cue: Cue) -> bool {
        self.phrase.iter().any(|word| word.cue() == Some(cue))
    }
}
