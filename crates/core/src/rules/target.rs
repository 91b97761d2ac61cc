//! Decides which workflow and which agent a call means. Every tool and command asks here.

use std::cmp::Reverse;

use uuid::Uuid;
use workflow_base::wording::nearest;

use super::lookup::task_matches;
use super::projects::{missing_projects_in, project_of_caller};
use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, Actor, Ambiguous, At, Choices, Invalid, NotFound, Refusal, Result, TaskId, Warning,
    Workflow, WorkflowChoice,
};
use crate::project::ProjectFolder;
use crate::rules::Identity;

#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Read,
    Claim,
    /// A checkpoint or a completion, of the task that is named so.
    Report(&'a str),
    Write,
}

pub(crate) struct Target {
    pub workflow: Workflow,
    pub identity: Identity,
}

/// `agent` is a handle or a label.
pub(crate) fn find_target(
    rows: Rows,
    caller: &Caller,
    named: Option<&str>,
    agent: Option<&str>,
    purpose: Purpose,
) -> Result<Target> {
    let identity = Identity::of(rows, agent)?;
    let workflow = || {
        if let Some(named) = named {
            return named_workflow(rows, caller, named).inspect(|it| caller.turn_to(it.uuid));
        }
        if let Some(agent) = identity.agent() {
            let erased = || NotFound::ErasedWorkflow { handle: agent.handle.clone() }.into();
            return rows.workflow(agent.workflow)?.ok_or_else(erased);
        }
        if let (Purpose::Report(task), Some(_)) = (purpose, &caller.project)
            && let Some(claimed) = workflow_of_claim(rows, caller, task)?
        {
            return Ok(claimed);
        }
        implied_workflow(rows, caller, purpose)
    };
    let workflow = workflow().at("workflow_id")?;

    Ok(Target { workflow, identity })
}

pub(crate) fn workflow_to_read(
    rows: Rows,
    caller: &Caller,
    named: Option<&str>,
) -> Result<Workflow> {
    Ok(find_target(rows, caller, named, caller.handle.as_deref(), Purpose::Read)?.workflow)
}

/// The one that a write will mean, for a read ahead of it.
pub(crate) fn workflow_to_change(
    rows: Rows,
    caller: &Caller,
    named: Option<&str>,
) -> Result<Workflow> {
    Ok(find_target(rows, caller, named, caller.handle.as_deref(), Purpose::Write)?.workflow)
}

/// Files this write under its workflow, archived or not, and signs it with any handle.
fn file_under_target(
    writer: &mut Writer,
    caller: &Caller,
    named: Option<&str>,
    agent: Option<&str>,
    purpose: Purpose,
) -> Result<Target> {
    let target = find_target(writer.rows(), caller, named, agent, purpose)?;
    writer.workflow = target.workflow.uuid;
    writer.handle = target.identity.agent().map(|agent| agent.handle.clone());
    if named.is_none() && writer.handle.is_some() {
        warn_if_left_behind(writer, caller, &target.workflow)?;
    }
    Ok(target)
}

/// What this write is about, in a workflow that is not archived.
pub(crate) fn open_target(
    writer: &mut Writer,
    caller: &Caller,
    named: Option<&str>,
    agent: Option<&str>,
    purpose: Purpose,
) -> Result<Target> {
    let target =
        file_under_target(writer, caller, named, agent.or(caller.handle.as_deref()), purpose)?;
    refuse_archived(&target.workflow).map(|()| target)
}

/// The workflow that this write is about, archived or not.
pub(crate) fn any_workflow(
    writer: &mut Writer,
    caller: &Caller,
    named: Option<&str>,
) -> Result<Workflow> {
    Ok(file_under_target(writer, caller, named, caller.handle.as_deref(), Purpose::Write)?.workflow)
}

/// The workflow that this write is about, which must not be archived.
pub(crate) fn open_workflow(
    writer: &mut Writer,
    caller: &Caller,
    named: Option<&str>,
) -> Result<Workflow> {
    Ok(open_target(writer, caller, named, None, Purpose::Write)?.workflow)
}

/// A handle outlasts its workflow, and must not lead a conversation past its next one.
fn warn_if_left_behind(writer: &mut Writer, caller: &Caller, workflow: &Workflow) -> Result<()> {
    if !writer.counts(workflow.uuid)?.is_complete() {
        return Ok(());
    }
    let active = own_active_workflows(writer.rows(), caller)?;
    if !active.is_empty() {
        let active = active.iter().map(Workflow::label).collect();
        writer.warn(Warning::FinishedWorkflow { workflow_id: workflow.id(), active });
    }
    Ok(())
}

/// The one that the person names, if it is not archived.
pub(crate) fn unarchived_workflow(rows: Rows, named: &str) -> Result<Workflow> {
    let workflow = workflow_to_read(rows, &Caller::person(None), Some(named))?;
    refuse_archived(&workflow).map(|()| workflow)
}

/// A read by the person, of any workflow.
pub(crate) fn read_in<T>(
    store: &Store,
    workflow: &str,
    query: impl FnOnce(Rows, Workflow) -> Result<T>,
) -> Result<T> {
    store.read(|rows| query(rows, workflow_to_read(rows, &Caller::person(None), Some(workflow))?))
}

/// A write by the person, in a workflow that is not archived.
pub(crate) fn write_in<T>(
    store: &mut Store,
    workflow: &str,
    action: Action,
    change: impl FnOnce(&mut Writer, &Workflow) -> Result<T> + Send,
) -> Result<Outcome<T>> {
    let person = &Caller::person(None);
    store.write(person, action, |writer| {
        let workflow = open_workflow(writer, person, Some(workflow))?;
        change(writer, &workflow)
    })
}

pub(crate) fn refuse_archived(workflow: &Workflow) -> Result<()> {
    if !workflow.archived {
        return Ok(());
    }
    Err(Refusal::Archived { workflow: workflow.label() }).at("workflow_id")
}

/// The workflows that a caller can mean by name. One with no project sees them all, since
/// Claude Desktop must find the plans that it made for any folder.
pub(crate) fn visible_workflows(rows: Rows, caller: &Caller) -> Result<Vec<Workflow>> {
    match caller.project {
        Some(_) => rows.workflows_seen_from(project_of_caller(rows, caller)?),
        None => rows.all_workflows(),
    }
}

/// Those of the caller's project alone, or else those with none. The sample is nobody's work.
pub(crate) fn own_active_workflows(rows: Rows, caller: &Caller) -> Result<Vec<Workflow>> {
    Ok(own_workflows(rows, caller)?.0)
}

/// The active ones, and the completed.
pub(crate) fn own_workflows(rows: Rows, caller: &Caller) -> Result<(Vec<Workflow>, Vec<Workflow>)> {
    let (mut active, mut completed) = active_and_completed(rows, caller)?;
    for list in [&mut active, &mut completed] {
        list.retain(|w| !w.sample && w.project.is_some() == caller.project.is_some());
    }
    Ok((active, completed))
}

/// Whether the caller's later writes would not imply a workflow that it has made in `project`.
pub(crate) fn must_be_named(
    rows: Rows,
    caller: &Caller,
    project: Option<&ProjectFolder>,
) -> Result<bool> {
    Ok(project.is_none()
        || caller.project.as_ref() != project
        || own_active_workflows(rows, caller)?.len() > 1)
}

/// By its id or its name. For a person, who types it, the start of a name serves too.
pub(crate) fn named_workflow(rows: Rows, caller: &Caller, reference: &str) -> Result<Workflow> {
    let reference = reference.trim();
    let by_id = match (Uuid::try_parse(reference), u32::from_str_radix(reference, 16)) {
        (Ok(uuid), _) => rows.workflow(uuid)?,
        (_, Ok(prefix)) if reference.len() == 8 => rows.workflow_with_prefix(prefix)?,
        _ => None,
    };
    if let Some(workflow) = by_id {
        return Ok(workflow);
    }

    let (visible, folded) = (visible_workflows(rows, caller)?, reference.to_lowercase());
    let with_name = |fits: &dyn Fn(String) -> bool| -> Vec<&Workflow> {
        visible.iter().filter(|workflow| fits(workflow.name.to_lowercase())).collect()
    };
    let mut named = with_name(&|name| name == folded);
    let may_be_start = !folded.is_empty() && TaskId::parse_plain(reference).is_none();
    if named.is_empty() && may_be_start && caller.actor == Actor::Person {
        named = with_name(&|name| name.starts_with(&folded));
    } else if named.iter().any(|workflow| !workflow.archived) {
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
            let choices =
                if near.is_empty() { no_open_plan(rows, caller)? } else { Choices::Nearest(near) };
            Err(NotFound::Workflow { written: reference.to_owned(), choices }.into())
        }
        _ => {
            let candidates = named.iter().map(|workflow| workflow.label()).collect();
            Err(Ambiguous::Workflows { written: reference.to_owned(), candidates }.into())
        }
    }
}

/// The workflow in which the caller's connection last claimed `task`.
fn workflow_of_claim(rows: Rows, caller: &Caller, task: &str) -> Result<Option<Workflow>> {
    let Some(session) = caller.session() else { return Ok(None) };
    for uuid in session.workflows() {
        let workflow = rows.workflow(uuid)?;
        // A task that has been deleted or erased since is still the one that was meant.
        let ids: Vec<TaskId> = match (TaskId::parse(task), &workflow) {
            (Some(id), _) => vec![id],
            (None, Some(it)) => task_matches(rows, it, task)?.iter().map(|task| task.id).collect(),
            (None, None) => continue,
        };
        if let Some(id) = ids.iter().find(|id| session.has_claimed(uuid, **id)) {
            return workflow.map(Some).ok_or(NotFound::ErasedWorkflowOfTask { task: *id }.into());
        }
    }
    Ok(None)
}

pub(crate) fn is_in_callers_project(caller: &Caller, workflow: &Workflow) -> bool {
    caller.project.is_none() || workflow.project.is_some()
}

/// The project's only active workflow. A read chooses among several, and when all work is done it
/// gets the one touched last, as a claim does, so that finishing a plan does not end in an error.
fn implied_workflow(rows: Rows, caller: &Caller, purpose: Purpose) -> Result<Workflow> {
    let (active, completed) = active_and_completed(rows, caller)?;
    let mut own: Vec<Workflow> =
        active.iter().filter(|w| is_in_callers_project(caller, w)).cloned().collect();
    let project = caller.project.as_ref().map(|folder| folder.root().display().to_string());
    let is_read = matches!(purpose, Purpose::Read);
    if !is_read && caller.project.is_none() {
        let choices = choices(rows, caller, active.iter().chain(&completed))?;
        return Err(Invalid::WorkflowRequired { choices }.into());
    }
    match own.len() {
        0 => {}
        1 => return Ok(own.remove(0)),
        _ if is_read => {
            // Another conversation's work must not turn this one's `task-1` into another task.
            let claimed_in = caller.session().map(|it| it.workflows()).unwrap_or_default();
            let at = claimed_in.iter().find_map(|uuid| own.iter().position(|it| it.uuid == *uuid));
            return Ok(match at {
                Some(at) => own.remove(at),
                None => latest_first(own, |it| rows.last_worked(it))?.remove(0),
            });
        }
        count => {
            let choices = choices(rows, caller, &own)?;
            return Err(Ambiguous::ActiveWorkflows { count, project, choices }.into());
        }
    }

    let completed = latest_first(completed, |it| rows.updated_at(it))?;
    if matches!(purpose, Purpose::Read | Purpose::Claim)
        && active.is_empty()
        && let Some(last) =
            completed.iter().find(|workflow| is_in_callers_project(caller, workflow))
    {
        return Ok(last.clone());
    }
    let choices = choices(rows, caller, active.iter().chain(&completed))?;
    Err(NotFound::ActiveWorkflow { project, choices }.into())
}

/// Newest first. The sample counts only while there is nothing else.
pub(crate) fn active_and_completed(
    rows: Rows,
    caller: &Caller,
) -> Result<(Vec<Workflow>, Vec<Workflow>)> {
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

/// Those that tie keep their order.
pub(crate) fn latest_first<T: Ord + Copy>(
    workflows: Vec<Workflow>,
    when: impl Fn(Uuid) -> Result<T>,
) -> Result<Vec<Workflow>> {
    let dated = workflows.into_iter().map(|workflow| Ok((when(workflow.uuid)?, workflow)));
    let mut dated = dated.collect::<Result<Vec<_>>>()?;
    dated.sort_by_key(|(when, _)| Reverse(*when));
    Ok(dated.into_iter().map(|(_, workflow)| workflow).collect())
}

fn no_open_plan(rows: Rows, caller: &Caller) -> Result<Choices> {
    let missing = missing_projects_in(rows)?;
    if !missing.is_empty() {
        return Ok(Choices::MissingProjects(missing));
    }
    let archived = visible_workflows(rows, caller)?.into_iter().filter(|it| it.archived);
    let archived: Vec<_> = archived.map(|it| it.label()).collect();
    Ok(if archived.is_empty() { Choices::NoPlanYet } else { Choices::Archived(archived) })
}

fn choices<'a>(
    rows: Rows,
    caller: &Caller,
    workflows: impl IntoIterator<Item = &'a Workflow>,
) -> Result<Choices> {
    let choice = |workflow: &Workflow| {
        let progress = rows.counts(workflow.uuid)?.progress();
        let in_flight = rows.tasks_in_flight(workflow.uuid)?.iter().map(|it| it.label()).collect();
        Ok(WorkflowChoice { label: workflow.label(), progress, in_flight })
    };
    let among = workflows.into_iter().map(choice).collect::<Result<Vec<_>>>()?;
    if among.is_empty() { no_open_plan(rows, caller) } else { Ok(Choices::Among(among)) }
}
