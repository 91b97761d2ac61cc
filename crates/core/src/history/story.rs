//! Finds the gist of an entry, for a front end to put into a sentence.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;
use uuid::Uuid;
use workflow_base::wording::excerpt;

use super::names::{Names, Subject};
use super::{Action, Change, Entity, Entry, FieldEdit};
use crate::{Actor, Result};

/// Fields that change along with a status, and say nothing by themselves.
const BOOKKEEPING: [&str; 4] = ["started_at", "finished_at", "holder", "claimed_at"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Deed {
    CreatedWorkflow,
    EditedWorkflow,
    ArchivedWorkflow,
    RestoredWorkflow,
    LinkedProject,
    Added,
    Edited,
    Reordered,
    Deleted,
    Linked,
    Unlinked,
    Claimed,
    Noted,
    Asked,
    Answered,
    Completed,
    Submitted,
    Approved,
    SentBack,
    CreatedGroup,
    EditedGroup,
    ReorderedGroups,
    DissolvedGroup,
    SavedContext,
    RemovedContext,
    EditedOutput,
    RemovedOutput,
    ChangedSetting,
    /// Its subject is the workflow.
    AppliedReview,
    /// Its subject is the workflow, and its count that of the tasks added.
    Imported,
    /// Its subject is the workflow.
    Shared,
    /// By keeping the plan as it was.
    SettledConflict,
    Other,
    /// A change lost to a teammate's, and is not in the plan.
    MetConflict,
    /// Settled a conflict the other way.
    TookVersion,
    /// Its subject is the workflow.
    StoppedSharing,
    /// Its subject is the workflow.
    RepairedLog,
    /// Seen only where the workflow has come back since.
    ErasedWorkflow,
    /// An agent said what the person had answered.
    RelayedAnswer,
    WithdrewQuestion,
    /// To another workflow.
    MovedOut,
    MovedIn,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct Story {
    pub deed: Deed,
    /// The first of the things that it was done to, and how many there were.
    pub subject: Subject,
    pub count: usize,
    /// The other end of a dependency, the task that was claimed on completing this one, or the one
    /// that was made of a conflict.
    pub other: Option<Subject>,
    /// Those of the subject.
    pub edits: Vec<FieldEdit>,
    /// The start of a note, a question or an answer.
    pub text: Option<String>,
    /// The id and name of the workflow, unless the change was to the whole store.
    pub workflow: Option<(String, String)>,
}

impl Change {
    fn now(&self, field: &str) -> Option<&Value> {
        self.after.as_ref()?.get(field)
    }

    fn became(&self, field: &str, word: &str) -> bool {
        self.now(field).is_some_and(|value| value == word)
    }

    /// What this change would be told as, had it come alone. Earlier kinds lead an entry.
    fn deed(&self, action: Action) -> Option<(u8, Deed)> {
        let (is_made, is_removed) = (self.before.is_none(), self.after.is_none());
        Some(match self.entity {
            _ if action == Action::ApplyReview => (0, Deed::AppliedReview),
            _ if action == Action::Import => (0, Deed::Imported),
            _ if action == Action::Share => (0, Deed::Shared),
            Entity::Conflict if action == Action::Merge && is_made => (0, Deed::MetConflict),
            _ if action == Action::Merge => return None,
            Entity::Conflict if is_removed => (0, Deed::SettledConflict),
            Entity::Workflow if is_made => (0, Deed::CreatedWorkflow),
            Entity::Workflow => match self.now("archived").and_then(Value::as_bool) {
                Some(true) => (0, Deed::ArchivedWorkflow),
                Some(false) => (0, Deed::RestoredWorkflow),
                None if self.touches("project") => (0, Deed::LinkedProject),
                None => (0, Deed::EditedWorkflow),
            },
            Entity::Project if !is_made => (0, Deed::LinkedProject),
            Entity::Task if action == Action::MoveTask && is_removed => (0, Deed::MovedOut),
            Entity::Task if action == Action::MoveTask && is_made => (0, Deed::MovedIn),
            Entity::Task if is_made => (1, Deed::Added),
            Entity::Task if is_removed => (1, Deed::Deleted),
            Entity::Note if self.became("kind", "question") => (2, Deed::Asked),
            Entity::Note if self.became("kind", "answer") => (2, Deed::Answered),
            Entity::Note if self.became("kind", "sent_back") => (2, Deed::SentBack),
            Entity::Note
                if action == Action::WithdrawQuestion && self.became("kind", "withdrawn") =>
            {
                (2, Deed::WithdrewQuestion)
            }
            Entity::Group if is_removed => (2, Deed::DissolvedGroup),
            Entity::Group if is_made && action == Action::GroupTasks => (2, Deed::CreatedGroup),
            Entity::Task if action == Action::Approve => (3, Deed::Approved),
            Entity::Task if self.is_approval() => (3, Deed::Approved),
            Entity::Task if self.became("status", "completed") => (3, Deed::Completed),
            Entity::Task if self.became("status", "review") => (3, Deed::Submitted),
            Entity::Task if self.is_claim() && action != Action::WithdrawClaim => {
                (if action == Action::CompleteTask { 8 } else { 4 }, Deed::Claimed)
            }
            Entity::Task if self.edited_fields().eq(["order"]) => (6, Deed::Reordered),
            Entity::Task if self.edited_fields().next().is_some() => (5, Deed::Edited),
            Entity::Dependency if is_made => (7, Deed::Linked),
            Entity::Dependency => (7, Deed::Unlinked),
            Entity::Note if self.became("kind", "checkpoint") => (7, Deed::Noted),
            Entity::Output if is_removed => (7, Deed::RemovedOutput),
            Entity::Output => (7, Deed::EditedOutput),
            Entity::Group if self.touches("position") => (7, Deed::ReorderedGroups),
            Entity::Group => (7, Deed::EditedGroup),
            Entity::ContextItem | Entity::SharedItem if is_removed => (7, Deed::RemovedContext),
            Entity::ContextItem | Entity::SharedItem => (7, Deed::SavedContext),
            Entity::Setting => (7, Deed::ChangedSetting),
            _ => return None,
        })
    }

    fn is_approval(&self) -> bool {
        let was = self.before.as_ref().and_then(|before| before.get("status"));
        was.is_some_and(|was| was == "review") && self.became("status", "completed")
    }

    fn is_claim(&self) -> bool {
        self.entity == Entity::Task
            && self.now("holder").is_some_and(Value::is_string)
            && (self.became("status", "in_progress") || !self.touches("status"))
    }

    pub(super) fn edited_fields(&self) -> impl Iterator<Item = &str> {
        let edit = self.before.as_ref().filter(|_| self.after.is_some());
        let names = edit.into_iter().flat_map(|fields| fields.keys()).map(String::as_str);
        names.filter(|name| !BOOKKEEPING.contains(name))
    }

    /// A note is about its task.
    pub(super) fn about(&self) -> (Entity, Uuid) {
        match (self.entity, self.refers_to("task"), self.refers_to("project")) {
            (Entity::Note, Some(task), _) => (Entity::Task, task),
            (Entity::Workflow, _, Some(project)) if self.before.is_some() => {
                (Entity::Project, project)
            }
            _ => (self.entity, self.uuid),
        }
    }
}

fn workflow_of(names: &mut Names, entry: &Entry) -> Result<Option<(String, String)>> {
    if entry.workflow.is_nil() {
        return Ok(None);
    }
    Ok(Some((entry.workflow_id(), names.of(Entity::Workflow, entry.workflow)?.name)))
}

impl Story {
    pub(super) fn of(names: &mut Names, entry: &Entry) -> Result<Self> {
        let told = || entry.changes.iter().filter_map(|c| Some((c.deed(entry.action)?, c)));
        let Some(((_, deed), lead)) = told().min_by_key(|((rank, _), _)| *rank) else {
            return Self::of_event(names, entry);
        };
        let about = |change: &Change| match deed {
            Deed::AppliedReview | Deed::Imported | Deed::Shared => {
                (Entity::Workflow, entry.workflow)
            }
            _ => change.about(),
        };
        let (entity, uuid) = about(lead);
        let mut story = Self::plain(deed, names.of(entity, uuid)?);
        let alike = told().filter(|((_, other), _)| *other == deed).map(|(_, c)| about(c));
        story.count = match deed {
            Deed::Imported => entry.changes.iter().filter(|c| c.entity == Entity::Task).count(),
            _ => alike.collect::<HashSet<_>>().len(),
        };

        let other = match deed {
            Deed::Linked | Deed::Unlinked => lead.refers_to("depends_on"),
            Deed::Completed | Deed::Submitted => {
                entry.changes.iter().find(|c| c.uuid != uuid && c.is_claim()).map(|c| c.uuid)
            }
            _ => None,
        };
        story.other = other.map(|task| names.of(Entity::Task, task)).transpose()?;
        if matches!(deed, Deed::Edited | Deed::EditedWorkflow | Deed::EditedGroup) {
            story.edits = FieldEdit::all_of(names, lead)?;
        }
        if deed == Deed::Edited {
            story.edits.extend(FieldEdit::of_links(names, entry, uuid)?);
        }
        if deed == Deed::SettledConflict && entry.changes.len() > 1 {
            story.tell_what_was_taken(names, entry, lead)?;
        }
        story.workflow = workflow_of(names, entry)?;
        if deed == Deed::Answered && entry.actor != Actor::Person {
            story.deed = Deed::RelayedAnswer;
        }
        if !matches!(
            deed,
            Deed::CreatedWorkflow
                | Deed::Imported
                | Deed::Shared
                | Deed::MetConflict
                | Deed::MovedIn
        ) {
            let said = entry.changes.iter().filter_map(|c| c.now("text").or(c.now("notes")));
            story.text = said.filter_map(Value::as_str).next().map(excerpt);
        }
        Ok(story)
    }

    /// For an entry with no change to tell of.
    fn of_event(names: &mut Names, entry: &Entry) -> Result<Self> {
        let deed = match entry.action {
            Action::Share => Deed::Shared,
            Action::StopSharing => Deed::StoppedSharing,
            Action::RepairLog => Deed::RepairedLog,
            Action::PurgeWorkflow => Deed::ErasedWorkflow,
            _ => Deed::Other,
        };
        let (entity, uuid) =
            entry.changes.first().map_or((Entity::Workflow, entry.workflow), Change::about);
        let subject = names.of(entity, uuid)?;
        Ok(Self { workflow: workflow_of(names, entry)?, ..Self::plain(deed, subject) })
    }

    fn tell_what_was_taken(
        &mut self,
        names: &mut Names,
        entry: &Entry,
        conflict: &Change,
    ) -> Result<()> {
        self.deed = Deed::TookVersion;
        for change in &entry.changes {
            match (change.entity, &change.before) {
                (Entity::Task, None) => self.other = Some(names.of(Entity::Task, change.uuid)?),
                (Entity::Task | Entity::Group | Entity::Workflow, Some(_))
                    if Some(change.uuid) == conflict.refers_to("record") =>
                {
                    self.edits = FieldEdit::all_of(names, change)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn plain(deed: Deed, subject: Subject) -> Self {
        Self { deed, subject, count: 1, other: None, edits: Vec::new(), text: None, workflow: None }
    }
}
