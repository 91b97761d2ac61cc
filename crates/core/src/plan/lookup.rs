//! Turns what a caller wrote into the workflow, task or group that was meant.

use std::cmp::Reverse;
use std::collections::HashMap;

use uuid::Uuid;

use super::{Group, GroupId, Task, TaskId, Workflow};
use crate::error::At;
use crate::schedule::TaskLink;
use crate::store::{Rows, Writer};
use crate::wording::{list, nearest, quote};
use crate::{Caller, Code, Error, Result, project};

/// The workflows that a caller can mean by name. One with no project sees them all, since
/// Claude Desktop must find the plans that it made for any folder.
pub(super) fn visible_workflows(rows: Rows, caller: &Caller) -> Result<Vec<Workflow>> {
    match caller.project {
        Some(_) => rows.workflows_seen_from(project::of_caller(rows, caller)?),
        None => rows.all_workflows(),
    }
}

#[derive(PartialEq)]
enum Purpose {
    Read,
    Write,
}

pub(crate) fn workflow_to_read(
    rows: Rows,
    caller: &Caller,
    reference: Option<&str>,
) -> Result<Workflow> {
    find_workflow(rows, caller, reference, Purpose::Read)
}

fn find_workflow(
    rows: Rows,
    caller: &Caller,
    reference: Option<&str>,
    purpose: Purpose,
) -> Result<Workflow> {
    match reference {
        Some(reference) => named_workflow(rows, caller, reference.trim()),
        None => implied_workflow(rows, caller, purpose),
    }
    .at("workflow_id")
}

impl Writer<'_> {
    /// The workflow that this write is about, archived or not.
    pub(super) fn target(&mut self, caller: &Caller, reference: Option<&str>) -> Result<Workflow> {
        let workflow = find_workflow(self.rows(), caller, reference, Purpose::Write)?;
        self.workflow = workflow.uuid;
        Ok(workflow)
    }

    /// The workflow that this write is about, which must not be archived.
    pub(crate) fn open_target(
        &mut self,
        caller: &Caller,
        reference: Option<&str>,
    ) -> Result<Workflow> {
        let workflow = self.target(caller, reference)?;
        refuse_archived(&workflow)?;
        Ok(workflow)
    }
}

pub(super) fn refuse_archived(workflow: &Workflow) -> Result<()> {
    if !workflow.archived {
        return Ok(());
    }
    let reason = format!(
        "{} is archived. To change it, first edit the workflow with unarchive: true.",
        workflow.label()
    );
    Err(Error::new(Code::Conflict, reason).at("workflow_id"))
}

fn named_workflow(rows: Rows, caller: &Caller, reference: &str) -> Result<Workflow> {
    let by_id = match (Uuid::try_parse(reference), u32::from_str_radix(reference, 16)) {
        (Ok(uuid), _) => rows.workflow(uuid)?,
        (_, Ok(prefix)) if reference.len() == 8 => rows.workflow_with_prefix(prefix)?,
        _ => None,
    };
    if let Some(workflow) = by_id {
        return Ok(workflow);
    }

    let visible = visible_workflows(rows, caller)?;
    let folded = reference.to_lowercase();
    let mut named: Vec<&Workflow> =
        visible.iter().filter(|workflow| workflow.name.to_lowercase() == folded).collect();
    if named.iter().any(|workflow| !workflow.archived) {
        named.retain(|workflow| !workflow.archived);
    }
    match named[..] {
        [workflow] => Ok(workflow.clone()),
        [] => {
            let spellings = visible.iter().flat_map(|w| [(w.id(), w), (w.name.clone(), w)]);
            let mut near: Vec<String> = Vec::new();
            for (_, workflow) in nearest(reference, spellings, |(text, _)| text) {
                if !near.contains(&workflow.label()) {
                    near.push(workflow.label());
                }
            }
            let fix = if near.is_empty() {
                NO_WORKFLOWS.to_owned()
            } else {
                format!("Nearest: {}.", list(near))
            };
            Err(Error::new(Code::NotFound, format!("no workflow {}. {fix}", quote(reference))))
        }
        _ => Err(ambiguous(reference, "workflows", named.iter().map(|w| w.label()))),
    }
}

/// The one active workflow of the caller's project. When all work is done, a read gets the
/// workflow that was touched last, so that finishing a plan does not end in an error.
fn implied_workflow(rows: Rows, caller: &Caller, purpose: Purpose) -> Result<Workflow> {
    let (active, mut completed) = active_and_completed(rows, caller)?;
    let is_own = |workflow: &&Workflow| caller.project.is_none() || workflow.project.is_some();
    let own: Vec<&Workflow> = active.iter().filter(is_own).collect();
    let may_guess = purpose == Purpose::Read || caller.project.is_some();
    let place = || {
        caller
            .project
            .as_ref()
            .map_or(String::new(), |folder| format!(" in the project {}", folder.root().display()))
    };
    if may_guess && let [only] = own[..] {
        return Ok(only.clone());
    }
    if may_guess && !own.is_empty() {
        let (count, choices) = (own.len(), choices(rows, own)?);
        let reason = format!("left out, and {count} workflows are active{}. {choices}", place());
        return Err(Error::new(Code::Ambiguous, reason));
    }

    sort_by_last_touch(rows, &mut completed)?;
    if purpose == Purpose::Read
        && active.is_empty()
        && let Some(last) = completed.iter().find(is_own)
    {
        return Ok(last.clone());
    }
    let choices = choices(rows, active.iter().chain(&completed))?;
    Err(match may_guess {
        true => Error::new(
            Code::NotFound,
            format!("left out, and no workflow is active{}. {choices}", place()),
        ),
        false => {
            Error::invalid(format!("required for a change when no project is known. {choices}"))
        }
    })
}

/// The sample counts only while there is nothing else.
fn active_and_completed(rows: Rows, caller: &Caller) -> Result<(Vec<Workflow>, Vec<Workflow>)> {
    let mut open = visible_workflows(rows, caller)?;
    open.retain(|workflow| !workflow.archived);
    if open.iter().any(|workflow| !workflow.sample) {
        open.retain(|workflow| !workflow.sample);
    }
    let (mut active, mut completed) = (Vec::new(), Vec::new());
    for workflow in open {
        let is_complete = rows.counts(workflow.uuid)?.is_complete();
        if is_complete { completed.push(workflow) } else { active.push(workflow) }
    }
    Ok((active, completed))
}

fn sort_by_last_touch(rows: Rows, workflows: &mut [Workflow]) -> Result<()> {
    let touched =
        workflows.iter().map(|workflow| Ok((workflow.uuid, rows.updated_at(workflow.uuid)?)));
    let touched: HashMap<_, _> = touched.collect::<Result<_>>()?;
    workflows.sort_by_key(|workflow| Reverse(touched[&workflow.uuid]));
    Ok(())
}

const NO_WORKFLOWS: &str = "Create a workflow first.";

fn choices<'a>(rows: Rows, workflows: impl IntoIterator<Item = &'a Workflow>) -> Result<String> {
    let label = |workflow: &Workflow| {
        Ok(format!("{} ({} done)", workflow.label(), rows.counts(workflow.uuid)?.progress()))
    };
    let labels = workflows.into_iter().map(label).collect::<Result<Vec<_>>>()?;
    Ok(match labels.is_empty() {
        true if rows.all_workflows()?.iter().any(|workflow| !workflow.archived) => format!(
            "{NO_WORKFLOWS} If this project's folder was moved, list workflows with all_projects \
             and edit one with the new path as its project."
        ),
        true => NO_WORKFLOWS.to_owned(),
        false => format!("Pass the id or name of one of these: {}.", list(labels)),
    })
}

pub(crate) fn find_task(rows: Rows, workflow: &Workflow, reference: &str) -> Result<Task> {
    let found = task_matches(rows, workflow, reference).at("task_id")?;
    rows.task(only_task(rows, workflow, reference, found).at("task_id")?)
}

/// The tasks that `reference` could mean: by id, or else by key, or else by name.
pub(super) fn task_matches(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Vec<TaskLink>> {
    match task_by_id_or_key(rows, workflow, reference)? {
        found if found.is_empty() => rows.tasks_with_name(workflow.uuid, reference.trim()),
        found => Ok(found),
    }
}

pub(super) fn task_by_id_or_key(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Vec<TaskLink>> {
    match TaskId::parse(reference) {
        Some(id) => Ok(rows.task_with_id(workflow.uuid, id)?.into_iter().collect()),
        None => rows.tasks_with_key(workflow.uuid, reference.trim()),
    }
}

pub(super) fn only_task(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
    found: Vec<TaskLink>,
) -> Result<Uuid> {
    match &found[..] {
        [task] => Ok(task.uuid),
        [] => Err(no_such_task(rows, workflow, reference, Vec::new())?),
        _ => Err(ambiguous(reference, "tasks", found.iter().map(TaskLink::label))),
    }
}

/// `also` holds further spellings to suggest, each with the label to show for it.
pub(super) fn no_such_task(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
    also: Vec<(String, String)>,
) -> Result<Error> {
    let mut tasks = rows.task_links(workflow.uuid)?;
    let mut cause =
        format!("no task {} in the workflow {}.", quote(reference), quote(&workflow.name));
    let near = match TaskId::parse(reference) {
        Some(id) if !tasks.is_empty() => {
            if id.number() > 0 && id <= rows.last_task_id(workflow.uuid)? && also.is_empty() {
                cause = format!("{id} was deleted.");
            }
            tasks.sort_by_key(|task| task.id.number().abs_diff(id.number()));
            tasks.iter().take(3).map(TaskLink::label).collect()
        }
        _ => {
            let stored = tasks.iter().map(|task| (task.name.clone(), task.label()));
            let near = nearest(reference, also.into_iter().chain(stored), |(text, _)| text);
            near.into_iter().map(|(_, label)| label).collect::<Vec<_>>()
        }
    };
    let fix = match near.is_empty() {
        true => "It has no tasks yet: add one first.".to_owned(),
        false => format!("Use a task's id, key or exact name. Nearest: {}.", list(near)),
    };
    Ok(Error::new(Code::NotFound, format!("{cause} {fix}")))
}

pub(super) fn ambiguous(
    reference: &str,
    what: &str,
    labels: impl Iterator<Item = String>,
) -> Error {
    let reason =
        format!("{} fits several {what}: {}. Name one by its id.", quote(reference), list(labels));
    Error::new(Code::Ambiguous, reason)
}

/// A group id spelled with its word. A bare number is a task's id or a group's name.
pub(super) fn spelled_group_id(reference: &str) -> Option<GroupId> {
    GroupId::parse(reference).filter(|_| TaskId::parse(reference).is_none())
}

pub(super) fn group_if_known(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Option<Group>> {
    let by_name = rows.group_with_name(workflow.uuid, reference.trim())?;
    let Some(id) = spelled_group_id(reference) else { return Ok(by_name) };
    // "Group 2" can be a name that someone chose, while `group-2` is always the id.
    if by_name.is_some() && reference.trim() != id.to_string() {
        return Ok(by_name);
    }
    rows.group_with_id(workflow.uuid, id)
}

pub(super) fn find_group(rows: Rows, workflow: &Workflow, reference: &str) -> Result<Group> {
    if let Some(group) = group_if_known(rows, workflow, reference)? {
        return Ok(group);
    }
    let groups = rows.groups(workflow.uuid)?;
    if let Some(group) = groups.iter().find(|group| GroupId::parse(reference) == Some(group.id)) {
        return Ok(group.clone());
    }
    let fix = match groups.is_empty() {
        true => "This workflow has no groups yet.".to_owned(),
        false => format!(
            "Its groups: {}.",
            list(groups.iter().map(|g| format!("{} {}", g.id, quote(&g.name))))
        ),
    };
    Err(Error::new(Code::NotFound, format!("no group {}. {fix}", quote(reference))))
}
