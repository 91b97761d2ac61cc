//! Edits one unfinished task.

use serde::Deserialize;

use super::hand_in::Examined;
use super::move_tasks::{Moved, destination, relocate};
use crate::caller::Caller;
use crate::db::{Outcome, Store, Writer};
use crate::evidence::FileLists;
use crate::model::{
    Action, Actor, At, Dependency, Invalid, Notice, Refusal, Result, Status, Task, TaskId, Warning,
    Workflow,
};
use crate::project::{Disk, KeptPaths};
use crate::rules::{
    AwaitedReviews, Batch, Identity, Linker, Purpose, Target, TaskFields, assign, assign_subtasks,
    describe_dependencies, find_cycle_anywhere, find_or_create_group, find_target, find_task,
    gather_paths, is_reworded, move_to_group, open_target, refuse_new_acceptance, save_task,
    set_status, warn_if_claimed_elsewhere, warn_if_parent_is_finished,
};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct TaskEdit {
    /// The fields to set, once those in `clear` are emptied.
    pub task: TaskFields,
    pub clear: Vec<String>,
    /// Another workflow of the project. The task moves first, so the fields refer to that one.
    pub move_to: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Edited {
    pub task_id: TaskId,
    /// What the task now waits for, in words, when the edit set that.
    pub dependencies: Option<Notice>,
    pub unblocked: Vec<TaskId>,
    pub moved: Option<Moved>,
}

pub fn edit_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    edit: &TaskEdit,
) -> Result<Outcome<Edited>> {
    let paths = gather_paths(store, caller, workflow, [&edit.task])?;
    let hands_in = matches!(edit.task.status, Some(Status::Completed | Status::Review));
    let examined =
        Examined::of(store, &Disk::beside(store), caller, &FileLists::default(), |rows| {
            if !hands_in {
                return Ok(None);
            }
            let workflow =
                find_target(rows, caller, workflow, caller.handle.as_deref(), Purpose::Write)?
                    .workflow;
            find_task(rows, &workflow, task).map(|task| Some((workflow, task)))
        })?;
    let verdict = examined.verdict();
    let status = edit.task.status.map(|wanted| verdict.status(wanted));
    let edit = &TaskEdit { task: TaskFields { status, ..edit.task.clone() }, ..edit.clone() };
    let written = store.write(caller, Action::EditTask, |writer| {
        let rows = writer.rows();
        let Target { mut workflow, identity } =
            open_target(writer, caller, workflow, None, Purpose::Write)?;
        let mut task = find_task(rows, &workflow, task)?;
        authorise(&task, edit)?;
        let hands_in = hands_in && !task.is_done();
        if hands_in {
            verdict.allow(&task)?;
        }

        let to = edit.move_to.as_ref().map(|named| destination(rows, caller, &workflow, named));
        let mut moved = None;
        if let Some(to) = to.transpose().at("move_to")?.filter(|to| *to != workflow) {
            let done = relocate(writer, caller, &[task.clone()], &to).at("move_to")?;
            task = find_task(rows, &to, &done.task_ids[&task.id].to_string())?;
            (workflow, moved) = (to, Some(done));
        }
        let task = record(writer, caller, &identity, &workflow, &task, edit, &paths)?;
        if hands_in {
            verdict.record(writer, task.uuid)?;
        }

        let unblocked = writer.settle()?;
        Ok(Edited {
            task_id: task.id,
            dependencies: match edit.sets_dependencies() {
                true => describe_dependencies(rows, &task)?,
                false => None,
            },
            unblocked: moved.as_ref().map_or(unblocked, |moved| moved.unblocked.clone()),
            moved,
        })
    });
    examined.settle(store, written).map(|(outcome, _)| outcome)
}

impl TaskEdit {
    fn clears(&self, field: &str) -> bool {
        self.clear.iter().any(|cleared| cleared == field)
    }

    fn sets_dependencies(&self) -> bool {
        self.task.dependencies.is_some() || self.clears("dependencies")
    }
}

fn authorise(task: &Task, edit: &TaskEdit) -> Result<()> {
    refuse_finished(task)?;
    if edit.task == TaskFields::default() && edit.clear.is_empty() && edit.move_to.is_none() {
        return Err(Invalid::NoTaskEdit).at("task");
    }
    if !edit.task.subtasks.is_empty() {
        return Err(Invalid::SubtasksInEdit { task: task.id }).at("task.subtasks");
    }
    Ok(())
}

/// A cycle, or a review that is skipped, shows only in the links that result.
fn record(
    writer: &mut Writer,
    caller: &Caller,
    identity: &Identity,
    workflow: &Workflow,
    before: &Task,
    edit: &TaskEdit,
    paths: &KeptPaths,
) -> Result<Task> {
    let (rows, fields) = (writer.rows(), &edit.task);
    let sets_parent = fields.parent.is_some() || edit.clears("parent");
    let relinked = (edit.sets_dependencies() || sets_parent).then_some(before.uuid);
    let relinked = relinked.into_iter().chain(before.parent.filter(|_| sets_parent));
    let reviews = AwaitedReviews::of(rows, caller, workflow.uuid, relinked)?;
    let others = TaskFields { status: None, ..fields.clone() };
    let (after, linker) =
        edit_fields(writer, caller, workflow, before, &others, &edit.clear, paths)?;
    if let Some(linker) = linker
        && let Some(cycle) = find_cycle_anywhere(rows, [after.uuid])?
    {
        let argument_of = |uuid| (uuid == after.uuid).then(|| "task".to_owned());
        return Err(linker.refuse(rows, &cycle, &Batch::default(), argument_of)?);
    }
    reviews.require(rows, &[]).at("task")?;
    if let Some(status) = fields.status_for(caller, &after) {
        if Some(status) != fields.status {
            writer.warn(Warning::SentToReview { task: after.id });
        }
        if status != after.status {
            warn_if_claimed_elsewhere(writer, caller, &after)?;
        }
        set_status(writer, caller, identity, &after, status).at("task.status")?;
    }
    Ok(after)
}

/// All but the status. Returns the task as it now is and, if it has new links, their linker. The
/// caller must then look for a cycle, which costs as much for many tasks as for one.
pub(super) fn edit_fields(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    before: &Task,
    fields: &TaskFields,
    clear: &[String],
    paths: &KeptPaths,
) -> Result<(Task, Option<Linker>)> {
    let mut after = before.clone();
    let mut dependencies = fields.dependencies.as_deref();
    for (index, field) in clear.iter().enumerate() {
        match field.as_str() {
            "dependencies" => dependencies = dependencies.or(Some(&[])),
            _ => clear_field(caller, &mut after, field).at(format_args!("clear[{index}]"))?,
        }
    }
    fields.apply(caller, &mut after, paths, writer.now).at("task")?;
    set_fields(writer, caller, workflow, fields, before, &mut after).at("task")?;
    let linker = set_links(writer, workflow, before, &after, dependencies)?;
    Ok((after, linker))
}

pub(super) fn refuse_finished(task: &Task) -> Result<()> {
    if !task.status.is_finished() {
        return Ok(());
    }
    Err(Refusal::FinishedIsFixed { task: task.id, status: task.status }).at("task_id")
}

fn clear_field(caller: &Caller, task: &mut Task, field: &str) -> Result<()> {
    match field {
        "description" => task.description.clear(),
        "type" => task.kind = None,
        "priority" => task.priority = None,
        "order" => task.order = None,
        "estimated_minutes" => task.estimated_minutes = None,
        "files" => task.files.clear(),
        "acceptance" => task.acceptance.clear(),
        "group" => task.group = None,
        "parent" => task.parent = None,
        "key" => task.key = None,
        "assignee" => task.assignee = None,
        "needs_review" if caller.actor == Actor::Person => task.needs_review = false,
        "needs_review" => return Err(Refusal::ReviewWaived.into()),
        _ => return Err(Invalid::CannotClear { field: field.to_owned() }.into()),
    }
    Ok(())
}

fn set_fields(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    fields: &TaskFields,
    before: &Task,
    after: &mut Task,
) -> Result<()> {
    let rows = writer.rows();
    if let Some(parent) = &fields.parent {
        let parent = rows.task(Batch::default().task(rows, workflow, parent).at("parent")?)?;
        if after.parent.replace(parent.uuid) != Some(parent.uuid) {
            after.group = parent.group.or(after.group);
        }
    }
    if let Some(group) = &fields.group {
        after.group = Some(find_or_create_group(writer, workflow, group).at("group")?.uuid);
    }
    if let Some(written) = &fields.assignee {
        assign(writer, caller, after, written)?;
    }
    refuse_new_acceptance(rows, caller, before, after).at("acceptance")?;
    let is_agents_edit = caller.actor != Actor::Person && before.status == Status::InProgress;
    if is_agents_edit && is_reworded(before, after) {
        warn_if_claimed_elsewhere(writer, caller, before)?;
    }
    save_task(writer, before, &Task { group: before.group, ..after.clone() })?;
    if after.assignee != before.assignee {
        assign_subtasks(writer, after.uuid, &before.assignee)?;
    }
    move_to_group(writer, after.uuid, after.group)
}

fn set_links(
    writer: &mut Writer,
    workflow: &Workflow,
    before: &Task,
    task: &Task,
    dependencies: Option<&[String]>,
) -> Result<Option<Linker>> {
    let rows = writer.rows();
    let (batch, mut linker) = (Batch::default(), Linker::default());
    if let Some(references) = dependencies {
        let targets = batch.targets(rows, workflow, references).at("task")?;
        linker.link(writer, task, &targets).at("task")?;
    }
    let has_new_parent = task.parent.is_some() && task.parent != before.parent;
    if has_new_parent {
        warn_if_parent_is_finished(writer, task)?;
        let this = rows.task_link(task.uuid)?;
        let outgoing = rows.dependencies_of(task.uuid)?.into_iter().map(|to| (this.clone(), to));
        let incoming = rows.dependents_of(task.uuid)?.into_iter().map(|from| (from, this.clone()));
        for (from, to) in outgoing.chain(incoming) {
            if linker.ancestry.are_related(rows, from.uuid, to.uuid)? {
                writer.delete(&Dependency { task: from.uuid, depends_on: to.uuid })?;
                writer.warn(Warning::DependencyDropped { task: from.id, depends_on: to.id });
            }
        }
    }
    Ok((has_new_parent || dependencies.is_some()).then_some(linker))
}
