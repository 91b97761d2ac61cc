//! The person's edits: one field at a time, on any number of tasks, finished or not.

use serde::{Deserialize, Serialize};
use workflow_base::wording::quote;

use super::edit_task::edit;
use crate::caller::Caller;
use crate::db::{Outcome, Store};
use crate::model::{
    Action, Cause, Code, Error, GroupId, Priority, Result, Status, Task, TaskId, parse_minutes,
};
use crate::rules::{TaskFields, find_tasks, move_by_hand, refuse_cycle, reserved_name, write_in};

/// A field with its value. A blank text empties the field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "field", content = "value", rename_all = "snake_case")]
pub enum TaskChange {
    Name(String),
    Description(String),
    Type(String),
    Key(String),
    Priority(Priority),
    /// As people write it, such as `2h`.
    Estimate(String),
    Order(String),
    Files(Vec<String>),
    Acceptance(Vec<String>),
    Group(Option<GroupId>),
    Parent(Option<TaskId>),
    NeedsReview(bool),
    /// A git name, or `me`.
    Assignee(String),
    /// `in_progress` makes the task the person's, even if an agent holds it.
    Status(Status),
}

fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn parse_order(written: &str) -> Result<i64> {
    written.parse().map_err(|_| {
        Error::invalid(format!("{} is not a whole number. Give one, such as 3.", quote(written)))
            .because(Cause::NotAWholeNumber)
            .at("order")
    })
}

fn parse_key(written: &str) -> Result<String> {
    match TaskId::parse_plain(written) {
        Some(_) => Err(reserved_name(written).at("key")),
        None => Ok(written.to_owned()),
    }
}

impl TaskChange {
    /// The fields to set, and the names of those to empty first.
    fn as_edit(&self) -> Result<(TaskFields, Vec<String>)> {
        let mut fields = TaskFields::default();
        match self {
            Self::Name(name) => fields.name = Some(name.clone()),
            Self::Description(text) => fields.description = Some(text.clone()),
            Self::Type(kind) => fields.kind = Some(kind.clone()),
            Self::Key(key) => fields.key = filled(key).map(parse_key).transpose()?,
            Self::Priority(priority) => fields.priority = Some(*priority),
            Self::Estimate(time) => {
                fields.estimated_minutes = filled(time).map(parse_minutes).transpose()?;
            }
            Self::Order(order) => fields.order = filled(order).map(parse_order).transpose()?,
            Self::Files(paths) => fields.files = Some(paths.clone()),
            Self::Acceptance(checks) => fields.acceptance = Some(checks.clone()),
            Self::Group(group) => fields.group = group.map(|id| id.to_string()),
            Self::Parent(parent) => fields.parent = parent.map(|id| id.to_string()),
            Self::NeedsReview(is_needed) => fields.needs_review = Some(*is_needed),
            Self::Assignee(name) => fields.assignee = Some(name.clone()),
            Self::Status(status) => fields.status = Some(*status),
        }
        let emptied = match self {
            Self::Type(_) => Some("type"),
            Self::Key(_) => Some("key"),
            Self::Estimate(_) => Some("estimated_minutes"),
            Self::Order(_) => Some("order"),
            Self::Group(None) => Some("group"),
            Self::Parent(None) => Some("parent"),
            _ => None,
        };
        Ok((fields, emptied.map(str::to_owned).into_iter().collect()))
    }

    /// Only what is typed has a draft that could overwrite someone else's words.
    fn is_outdated_by(&self, task: &Task) -> Result<bool> {
        let (then, _) = self.as_edit()?;
        Ok(match self {
            Self::Name(name) => *name != task.name,
            Self::Description(text) => *text != task.description,
            Self::Type(kind) => filled(kind) != task.kind.as_deref(),
            Self::Key(_) => then.key != task.key,
            Self::Estimate(_) => then.estimated_minutes != task.estimated_minutes,
            Self::Order(_) => then.order != task.order,
            Self::Files(paths) => *paths != task.files,
            Self::Acceptance(checks) => *checks != task.acceptance,
            _ => false,
        })
    }
}

/// The name and description that an edit of a workflow or a group started from.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Described {
    pub name: String,
    pub description: String,
}

impl Described {
    /// Fails if a field that is being set has changed since. Each is `(now, is being set)`.
    pub(super) fn check(&self, name: (&str, bool), description: (&str, bool)) -> Result<()> {
        let is_outdated = |then: &str, (now, is_set): (&str, bool)| is_set && then != now;
        match is_outdated(&self.name, name) || is_outdated(&self.description, description) {
            true => Err(changed_meanwhile(quote(&self.name))),
            false => Ok(()),
        }
    }
}

pub(crate) fn changed_meanwhile(what: impl std::fmt::Display) -> Error {
    let reason = format!("{what} was changed meanwhile. Compare the two, then save again.");
    Error::new(Code::Conflict, reason).because(Cause::ChangedMeanwhile)
}

/// All or nothing. `base` is the value that an editor started from: if a task has another by
/// now, the change is refused.
pub fn change_tasks(
    store: &mut Store,
    workflow: &str,
    tasks: &[TaskId],
    change: &TaskChange,
    base: Option<&TaskChange>,
) -> Result<Outcome<()>> {
    let (fields, clear) = change.as_edit()?;
    write_in(store, workflow, Action::EditTask, |writer, workflow| {
        let tasks = find_tasks(writer.rows(), workflow, tasks)?;
        for task in &tasks {
            if base.map_or(Ok(false), |base| base.is_outdated_by(task))? {
                return Err(changed_meanwhile(task.id));
            }
        }
        if let TaskChange::Status(status) = change {
            return move_by_hand(writer, &tasks, *status);
        }
        let mut relinked = Vec::new();
        for task in &tasks {
            // An earlier step may have taken it along as a subtask.
            let task = writer.task(task.uuid)?;
            let (_, linker) =
                edit(writer, &Caller::person(None), workflow, &task, &fields, &clear)?;
            relinked.extend(linker.map(|_| task.uuid));
        }
        refuse_cycle(writer.rows(), relinked)
    })
}
