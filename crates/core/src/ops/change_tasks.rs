//! The person's edits, on any number of tasks, finished or not.

use serde::Deserialize;
use serde_json::{Value, json};
use workflow_base::wording::quote;

use super::edit_task::edit_fields;
use crate::caller::Caller;
use crate::context::TaskView;
use crate::db::{Outcome, Store};
use crate::model::{Action, At, Cause, Error, Invalid, Refusal, Result, TaskId, parse_minutes};
use crate::rules::{
    Batch, TaskFields, check_link_count, find_tasks, gather_paths, move_by_hand, refuse_cycle,
    write_in,
};

/// A blank text empties its field. The status `in_progress` makes the task the person's, even if
/// an agent holds it.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(default)]
pub struct TaskChange {
    #[serde(flatten)]
    pub fields: TaskFields,
    /// The two numbers as they were typed, such as `2h`.
    pub estimate_text: Option<String>,
    pub order_text: Option<String>,
}

impl From<TaskFields> for TaskChange {
    fn from(fields: TaskFields) -> Self {
        Self { fields, ..Self::default() }
    }
}

impl TaskChange {
    /// The fields to set, and the names of those to empty.
    fn as_edit(&self) -> Result<(TaskFields, Vec<String>)> {
        let Self { mut fields, mut estimate_text, mut order_text } = self.clone();
        let mut clear = Vec::new();
        for (name, text) in [
            ("type", &mut fields.kind),
            ("key", &mut fields.key),
            ("group", &mut fields.group),
            ("parent", &mut fields.parent),
            ("estimated_minutes", &mut estimate_text),
            ("order", &mut order_text),
        ] {
            *text = text.as_ref().map(|text| text.trim().to_owned());
            clear.extend(text.take_if(|text| text.is_empty()).map(|_| name.to_owned()));
        }
        if let Some(name) = fields.key.take_if(|key| TaskId::parse_plain(key).is_some()) {
            return Err(Invalid::ReservedName { name }).at("key");
        }
        if let Some(written) = estimate_text {
            fields.estimated_minutes = Some(parse_minutes(&written)?);
        }
        if let Some(written) = order_text {
            let order = written.parse().map_err(|_| Invalid::NotAWholeNumber { written });
            fields.order = Some(order.at("order")?);
        }
        Ok((fields, clear))
    }

    /// Whether the task has these values. The two types call each field by the same name.
    fn describes(&self, task: &TaskView) -> Result<bool> {
        let (fields, clear) = self.as_edit()?;
        let (then, now) = (json!(fields), json!(task));
        let is_empty = |value: &Value| [json!(""), json!([]), json!(false)].contains(value);
        let is_same = |(name, value): (&String, &Value)| {
            value.is_null() || now.get(name).map_or(is_empty(value), |now| now == value)
        };
        Ok(then.as_object().into_iter().flatten().all(is_same)
            && clear.iter().all(|name| now.get(name).is_none()))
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
    Refusal::ChangedMeanwhile { subject: what.to_string() }.into()
}

pub(super) fn is_changed_meanwhile(error: &Error) -> bool {
    matches!(error.cause(), Cause::Refusal(Refusal::ChangedMeanwhile { .. }))
}

/// All or nothing. `base` is the value that an editor started from: if a task has another by
/// now, the change is refused.
pub fn change_tasks(
    store: &mut Store,
    workflow: &str,
    ids: &[TaskId],
    change: &TaskChange,
    base: Option<&TaskChange>,
) -> Result<Outcome<()>> {
    let (mut fields, clear) = change.as_edit()?;
    let status = fields.status.take();
    let paths = gather_paths(store, &Caller::person(None), Some(workflow), [&fields])?;
    write_in(store, workflow, Action::EditTask, |writer, workflow| {
        let tasks = find_tasks(writer.rows(), workflow, ids)?;
        for task in &tasks {
            if let Some(base) = base
                && !base.describes(&TaskView::of(writer.rows(), task)?)?
            {
                return Err(changed_meanwhile(task.id));
            }
        }
        if let Some(references) = fields.dependencies.as_ref().filter(|_| tasks.len() > 1) {
            let targets =
                Batch::default().targets(writer.rows(), workflow, references).at("task")?;
            check_link_count(writer.rows(), [(tasks.len(), &targets[..])])?;
        }
        let mut relinked = Vec::new();
        for task in tasks.iter().filter(|_| fields != TaskFields::default() || !clear.is_empty()) {
            // An earlier step may have taken it along as a subtask.
            let task = writer.task(task.uuid)?;
            let (_, linker) = edit_fields(
                writer,
                &Caller::person(None),
                workflow,
                &task,
                &fields,
                &clear,
                &paths,
            )?;
            relinked.extend(linker.map(|_| task.uuid));
        }
        refuse_cycle(writer.rows(), relinked)?;
        let Some(status) = status else { return Ok(()) };
        move_by_hand(writer, &find_tasks(writer.rows(), workflow, ids)?, status)
    })
}
