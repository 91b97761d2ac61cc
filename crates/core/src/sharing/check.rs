//! Holds one arriving change to the rules of a local write. Those that span several changes are
//! checked in `links`.

use uuid::Uuid;
use workflow_base::Timestamp;

use super::record::{Key, typed, value_of};
use crate::context::checked_item;
use crate::db::Writer;
use crate::model::limits::{self, HIGHEST_NUMBER};
use crate::model::{
    At, Conflict, Counted, Entity, Fields, Group, Invalid, LogRule, Note, Output, Result,
    SharedItem, TIMES, Task, TaskId, Workflow,
};

pub(super) fn require(holds: bool, rule: LogRule) -> Result<()> {
    if holds { Ok(()) } else { Err(Invalid::BrokenRule { rule }.into()) }
}

pub(super) fn check_times(times: impl IntoIterator<Item = Timestamp>) -> Result<()> {
    let is_sane = times.into_iter().all(|time| TIMES.contains(&time));
    require(is_sane, LogRule::TimeRange)
}

fn check_number(number: u32) -> Result<()> {
    require((1..=2 * HIGHEST_NUMBER).contains(&number), LogRule::NumberRange)
}

/// Whether a count that stands at `last` may go on from `number`. After a leap to the highest
/// number, the next that this copy gave out would be refused by every other.
pub(super) fn is_in_reach(number: u32, last: u32) -> bool {
    number <= HIGHEST_NUMBER.max(last.saturating_add(limits::TASKS_PER_WORKFLOW as u32))
}

pub(super) fn check_names<'a>(names: impl IntoIterator<Item = &'a Option<String>>) -> Result<()> {
    names.into_iter().try_for_each(|name| limits::optional_name(name.as_deref()).map(drop))
}

/// For what grows call by call, and so has no limit of its own.
fn check_bulk(value: &impl serde::Serialize) -> Result<()> {
    limits::check(Counted::MessageBytes, serde_json::to_vec(value)?.len())
}

/// `now` is what the record is, and `then` what it would become.
pub(super) fn check(
    writer: &Writer,
    key: Key,
    now: Option<&Fields>,
    then: Option<&Fields>,
) -> Result<()> {
    let Some(then) = then else { return check_removal(writer, key) };
    let keeps_id = now.is_none_or(|now| value_of(now, "id") == value_of(then, "id"));
    require(keeps_id, LogRule::FixedId)?;
    let (is_new, fields) = (now.is_none(), then.clone());
    if let Some(task) = key.task().filter(|_| key.entity != Entity::Task) {
        require_task(writer, task)?;
    }
    match key.entity {
        Entity::Workflow => {
            let workflow: Workflow = typed(writer, key, fields)?;
            check_times([workflow.created_at])?;
            check_described(&workflow.name, &workflow.description)
        }
        Entity::Group => check_group(writer, &typed(writer, key, fields)?),
        Entity::Task => check_task(writer, &typed(writer, key, fields)?, is_new),
        Entity::Dependency => {
            require_task(writer, key.other)?;
            limits::check_dependency_count(writer.dependency_count(key.uuid)? + usize::from(is_new))
        }
        Entity::Output => {
            let output: Output = typed(writer, key, fields)?;
            limits::check(Counted::TextBytes, output.notes.len()).at("notes")?;
            limits::check(Counted::TextBytes, output.summary.as_ref().map_or(0, String::len))?;
            check_bulk(&output)
        }
        Entity::Note => {
            let note: Note = typed(writer, key, fields)?;
            let is_free = is_new && !writer.has_note_numbered(note.task, note.number)?;
            require(is_free, LogRule::UniqueNote)?;
            check_number(note.number)?;
            let last = writer.last_note(note.task)?.map_or(0, |last| last.number);
            require(is_in_reach(note.number, last), LogRule::NoteNumber)?;
            check_times([note.at])?;
            limits::check(Counted::TextBytes, note.whole_text().len()).at("note")
        }
        Entity::SharedItem => {
            let item: SharedItem = typed(writer, key, fields)?;
            checked_item(&item.name, &item.body)?;
            let body = item.body.portable(&item.name);
            let due = body.map(|body| SharedItem::new(item.workflow, item.name.clone(), body));
            require(due == Some(item), LogRule::PortableContext)
        }
        _ => {
            let conflict: Conflict = typed(writer, key, fields)?;
            check_names([&Some(conflict.name.clone()), &Some(conflict.person.clone())])?;
            check_times([conflict.at])?;
            check_bulk(&conflict)
        }
    }
}

pub(super) fn require_task(writer: &Writer, task: Uuid) -> Result<()> {
    require(writer.is_task_of(writer.workflow, task)?, LogRule::OwnTask)
}

fn check_described(name: &str, description: &str) -> Result<()> {
    require(limits::name(name).at("name")? == name, LogRule::TrimmedName)?;
    limits::check(Counted::TextBytes, description.len()).at("description")
}

fn check_group(writer: &Writer, group: &Group) -> Result<()> {
    check_described(&group.name, &group.description)?;
    check_number(group.id.number())?;
    let twins = [
        writer.group_with_id(group.workflow, group.id)?,
        writer.group_with_name(group.workflow, &group.name)?,
    ];
    let is_unique = twins.iter().flatten().all(|twin| twin.uuid == group.uuid);
    require(is_unique, LogRule::UniqueGroup)
}

fn check_task(writer: &Writer, task: &Task, is_new: bool) -> Result<()> {
    check_described(&task.name, &task.description)?;
    check_names([&task.key, &task.kind, &task.assignee])?;
    limits::texts(&task.files).at("files")?;
    limits::texts(&task.acceptance).at("acceptance")?;
    check_bulk(&task.origin)?;
    check_number(task.id.number())?;
    let times = [Some(task.created_at), task.started_at, task.claimed_at, task.finished_at];
    let pauses = task.origin.iter().flat_map(|origin| &origin.pauses);
    check_times(times.into_iter().chain(pauses.flat_map(|p| [p.start, p.end])).flatten())?;
    require(task.key.as_deref().and_then(TaskId::parse_plain).is_none(), LogRule::KeyIsNoId)?;
    let is_consistent = task.status.is_finished() == task.finished_at.is_some();
    require(is_consistent, LogRule::FinishingTime)?;
    if task.group.is_some() {
        let is_ours = writer.group(task.group)?.is_some_and(|g| g.workflow == task.workflow);
        require(is_ours, LogRule::OwnGroup)?;
    }
    let is_taken = is_new && writer.task_with_id(task.workflow, task.id)?.is_some();
    require(!is_taken, LogRule::UniqueTask)
}

fn check_removal(writer: &Writer, key: Key) -> Result<()> {
    let is_bare = match key.entity {
        Entity::Workflow => false,
        Entity::Group => writer.counts(key.uuid)?.total() == 0,
        Entity::Task => {
            writer.dependency_count(key.uuid)? == 0
                && !writer.has_dependents(key.uuid)?
                && writer.last_note(key.uuid)?.is_none()
                && writer.output(key.uuid)?.is_none()
        }
        _ => true,
    };
    require(is_bare, LogRule::NothingDangles)
}
