//! Finds the gist of an entry, for a front end to put into a sentence.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde_json::Value;
use uuid::Uuid;
use workflow_base::wording::excerpt;

use super::edits::FieldEdit;
use super::names::{Names, Subject};
use crate::db::Rows;
use crate::model::{Action, Actor, Change, Entity, Entry, Result};

/// Fields that change along with a status, and say nothing by themselves.
const BOOKKEEPING: [&str; 4] = ["started_at", "finished_at", "holder", "claimed_at"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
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
pub struct ChangeSummary {
    pub kind: ChangeKind,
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
    fn kind(&self, action: Action) -> Option<(u8, ChangeKind)> {
        let (is_made, is_removed) = (self.before.is_none(), self.after.is_none());
        Some(match self.entity {
            _ if action == Action::ApplyReview => (0, ChangeKind::AppliedReview),
            _ if action == Action::Import => (0, ChangeKind::Imported),
            _ if action == Action::Share => (0, ChangeKind::Shared),
            Entity::Conflict if action == Action::Merge && is_made => (0, ChangeKind::MetConflict),
            _ if action == Action::Merge => return None,
            Entity::Conflict if is_removed => (0, ChangeKind::SettledConflict),
            Entity::Workflow if is_made => (0, ChangeKind::CreatedWorkflow),
            Entity::Workflow => match self.now("archived").and_then(Value::as_bool) {
                Some(true) => (0, ChangeKind::ArchivedWorkflow),
                Some(false) => (0, ChangeKind::RestoredWorkflow),
                None if self.touches("project") => (0, ChangeKind::LinkedProject),
                None => (0, ChangeKind::EditedWorkflow),
            },
            Entity::Project if !is_made => (0, ChangeKind::LinkedProject),
            Entity::Task if action == Action::MoveTask && is_removed => (0, ChangeKind::MovedOut),
            Entity::Task if action == Action::MoveTask && is_made => (0, ChangeKind::MovedIn),
            Entity::Task if is_made => (1, ChangeKind::Added),
            Entity::Task if is_removed => (1, ChangeKind::Deleted),
            Entity::Note if self.became("kind", "question") => (2, ChangeKind::Asked),
            Entity::Note if self.became("kind", "answer") => (2, ChangeKind::Answered),
            Entity::Note if self.became("kind", "sent_back") => (2, ChangeKind::SentBack),
            Entity::Note
                if action == Action::WithdrawQuestion && self.became("kind", "withdrawn") =>
            {
                (2, ChangeKind::WithdrewQuestion)
            }
            Entity::Group if is_removed => (2, ChangeKind::DissolvedGroup),
            Entity::Group if is_made && action == Action::GroupTasks => {
                (2, ChangeKind::CreatedGroup)
            }
            Entity::Task if action == Action::Approve => (3, ChangeKind::Approved),
            Entity::Task if self.is_approval() => (3, ChangeKind::Approved),
            Entity::Task if self.became("status", "completed") => (3, ChangeKind::Completed),
            Entity::Task if self.became("status", "review") => (3, ChangeKind::Submitted),
            Entity::Task if self.is_claim() && action != Action::WithdrawClaim => {
                (if action == Action::CompleteTask { 8 } else { 4 }, ChangeKind::Claimed)
            }
            Entity::Task if self.edited_fields().eq(["order"]) => (6, ChangeKind::Reordered),
            Entity::Task if self.edited_fields().next().is_some() => (5, ChangeKind::Edited),
            Entity::Dependency if is_made => (7, ChangeKind::Linked),
            Entity::Dependency => (7, ChangeKind::Unlinked),
            Entity::Note if self.became("kind", "checkpoint") => (7, ChangeKind::Noted),
            Entity::Output if is_removed => (7, ChangeKind::RemovedOutput),
            Entity::Output => (7, ChangeKind::EditedOutput),
            Entity::Group if self.touches("position") => (7, ChangeKind::ReorderedGroups),
            Entity::Group => (7, ChangeKind::EditedGroup),
            Entity::ContextItem | Entity::SharedItem if is_removed => {
                (7, ChangeKind::RemovedContext)
            }
            Entity::ContextItem | Entity::SharedItem => (7, ChangeKind::SavedContext),
            Entity::Setting => (7, ChangeKind::ChangedSetting),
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
    pub(crate) fn about(&self) -> (Entity, Uuid) {
        match (self.entity, self.refers_to("task"), self.refers_to("project")) {
            (Entity::Note, Some(task), _) => (Entity::Task, task),
            (Entity::Workflow, _, Some(project)) if self.before.is_some() => {
                (Entity::Project, project)
            }
            _ => (self.entity, self.uuid),
        }
    }
}

/// Enough for a task and all its links.
const CHANGES_KEPT: usize = 2_500;

/// An entry with only the changes that could be told of, and counts of them all.
pub(super) struct Gist {
    pub entry: Entry,
    tasks: usize,
    subjects: HashMap<ChangeKind, HashSet<(Entity, Uuid)>>,
}

impl Gist {
    pub(super) fn at(rows: Rows, position: i64) -> Result<Option<Self>> {
        let (mut tasks, mut subjects) = (0, HashMap::<_, HashSet<_>>::new());
        let (mut seen, mut best) = (0, u8::MAX);
        let entry = rows.thinned_entry_at(position, |action, change| {
            tasks += usize::from(change.entity == Entity::Task);
            if let Some((rank, kind)) = change.kind(action).filter(|(rank, _)| *rank <= best) {
                subjects.entry(kind).or_default().insert(change.about());
                if rank < best {
                    (seen, best) = (0, rank);
                }
            }
            seen += 1;
            seen <= CHANGES_KEPT || change.entity == Entity::Unknown
        })?;
        Ok(entry.map(|entry| Self { entry, tasks, subjects }))
    }
}

fn workflow_of(names: &mut Names, entry: &Entry) -> Result<Option<(String, String)>> {
    if entry.workflow.is_nil() {
        return Ok(None);
    }
    Ok(Some((entry.workflow_id(), names.of(Entity::Workflow, entry.workflow)?.name)))
}

impl ChangeSummary {
    pub(super) fn of(names: &mut Names, gist: &Gist) -> Result<Self> {
        let entry = &gist.entry;
        let told = || entry.changes.iter().filter_map(|c| Some((c.kind(entry.action)?, c)));
        let Some(((_, kind), lead)) = told().min_by_key(|((rank, _), _)| *rank) else {
            return Self::of_event(names, entry);
        };
        let (entity, uuid) = match kind {
            ChangeKind::AppliedReview | ChangeKind::Imported | ChangeKind::Shared => {
                (Entity::Workflow, entry.workflow)
            }
            _ => lead.about(),
        };
        let mut summary = Self::plain(kind, names.of(entity, uuid)?);
        summary.count = match kind {
            ChangeKind::Imported => gist.tasks,
            ChangeKind::AppliedReview | ChangeKind::Shared => 1,
            _ => gist.subjects.get(&kind).map_or(0, HashSet::len),
        };

        let other = match kind {
            ChangeKind::Linked | ChangeKind::Unlinked => lead.refers_to("depends_on"),
            ChangeKind::Completed | ChangeKind::Submitted => {
                entry.changes.iter().find(|c| c.uuid != uuid && c.is_claim()).map(|c| c.uuid)
            }
            _ => None,
        };
        summary.other = other.map(|task| names.of(Entity::Task, task)).transpose()?;
        if matches!(kind, ChangeKind::Edited | ChangeKind::EditedWorkflow | ChangeKind::EditedGroup)
        {
            summary.edits = FieldEdit::all_of(names, lead)?;
        }
        if kind == ChangeKind::Edited {
            summary.edits.extend(FieldEdit::of_links(names, entry, uuid)?);
        }
        if kind == ChangeKind::SettledConflict && entry.changes.len() > 1 {
            summary.tell_what_was_taken(names, entry, lead)?;
        }
        summary.workflow = workflow_of(names, entry)?;
        if kind == ChangeKind::Answered && entry.actor != Actor::Person {
            summary.kind = ChangeKind::RelayedAnswer;
        }
        if !matches!(
            kind,
            ChangeKind::CreatedWorkflow
                | ChangeKind::Imported
                | ChangeKind::Shared
                | ChangeKind::MetConflict
                | ChangeKind::MovedIn
        ) {
            let said = entry.changes.iter().filter_map(|c| c.now("text").or(c.now("notes")));
            summary.text = said.filter_map(Value::as_str).next().map(excerpt);
        }
        Ok(summary)
    }

    /// For an entry with no change to tell of.
    fn of_event(names: &mut Names, entry: &Entry) -> Result<Self> {
        let kind = match entry.action {
            Action::Share => ChangeKind::Shared,
            Action::StopSharing => ChangeKind::StoppedSharing,
            Action::RepairLog => ChangeKind::RepairedLog,
            Action::PurgeWorkflow => ChangeKind::ErasedWorkflow,
            _ => ChangeKind::Other,
        };
        let (entity, uuid) =
            entry.changes.first().map_or((Entity::Workflow, entry.workflow), Change::about);
        let subject = names.of(entity, uuid)?;
        Ok(Self { workflow: workflow_of(names, entry)?, ..Self::plain(kind, subject) })
    }

    fn tell_what_was_taken(
        &mut self,
        names: &mut Names,
        entry: &Entry,
        conflict: &Change,
    ) -> Result<()> {
        self.kind = ChangeKind::TookVersion;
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

    fn plain(kind: ChangeKind, subject: Subject) -> Self {
        Self { kind, subject, count: 1, other: None, edits: Vec::new(), text: None, workflow: None }
    }
}
