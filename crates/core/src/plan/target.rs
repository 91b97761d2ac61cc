//! Finds the workflow that a call is about, whether it names one or not.

use std::cmp::Reverse;
use std::collections::HashMap;

use uuid::Uuid;

use super::Workflow;
use super::lookup::ambiguous;
use crate::claims::Identity;
use crate::error::At;
use crate::history::Action;
use crate::project::ProjectFolder;
use crate::store::{Rows, Writer};
use crate::wording::{list, nearest, quote};
use crate::{Caller, Cause, Code, Error, Outcome, Result, Store, project};

/// The workflows that a caller can mean by name. One with no project sees them all, since
/// Claude Desktop must find the plans that it made for any folder.
pub(crate) fn visible_workflows(rows: Rows, caller: &Caller) -> Result<Vec<Workflow>> {
    match caller.project {
        Some(_) => rows.workflows_seen_from(project::of_caller(rows, caller)?),
        None => rows.all_workflows(),
    }
}

#[derive(PartialEq)]
enum Purpose {
    Read,
    /// A write that is told, like a read, when all work is done.
    Claim,
    Write,
}

pub(crate) fn workflow_to_read(
    rows: Rows,
    caller: &Caller,
    reference: Option<&str>,
) -> Result<Workflow> {
    find_workflow(rows, caller, reference, Purpose::Read)
}

pub(crate) fn workflow_to_claim_in(
    rows: Rows,
    caller: &Caller,
    reference: Option<&str>,
) -> Result<Workflow> {
    let workflow = find_workflow(rows, caller, reference, Purpose::Claim)?;
    refuse_archived(&workflow)?;
    Ok(workflow)
}

/// Those of the caller's project alone, or else those with none. The sample is nobody's work.
pub(crate) fn own_active_workflows(rows: Rows, caller: &Caller) -> Result<Vec<Workflow>> {
    let (mut active, _) = active_and_completed(rows, caller)?;
    active.retain(|w| !w.sample && w.project.is_some() == caller.project.is_some());
    Ok(active)
}

/// Whether the caller's later calls would not imply a workflow that it has made in `project`.
pub(crate) fn must_be_named(
    caller: &Caller,
    project: Option<&ProjectFolder>,
    has_rivals: bool,
) -> bool {
    has_rivals || project.is_none() || caller.project.as_ref() != project
}

pub(crate) fn has_several_active(rows: Rows, caller: &Caller) -> Result<bool> {
    Ok(own_active_workflows(rows, caller)?.len() > 1)
}

fn find_workflow(
    rows: Rows,
    caller: &Caller,
    reference: Option<&str>,
    purpose: Purpose,
) -> Result<Workflow> {
    match reference {
        Some(reference) => named_workflow(rows, caller, reference.trim()),
        None => implied_workflow(rows, caller, purpose).or_else(|error| {
            let of_handle = Identity::of(rows, caller.handle.as_deref())?.workflow(None);
            of_handle.map_or(Err(error), |id| named_workflow(rows, caller, &id))
        }),
    }
    .inspect(|workflow| rows.set_subject(workflow.uuid))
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

impl Store {
    /// Whether a call that names no workflow would be ambiguous in the caller's project.
    pub fn has_several_active(&self, caller: &Caller) -> Result<bool> {
        self.read(|rows| has_several_active(rows, caller))
    }

    /// A read by the person, of any workflow.
    pub(crate) fn read_in<T>(
        &self,
        workflow: &str,
        query: impl FnOnce(Rows, Workflow) -> Result<T>,
    ) -> Result<T> {
        self.read(|rows| {
            query(rows, workflow_to_read(rows, &Caller::person(None), Some(workflow))?)
        })
    }

    /// A write by the person, in a workflow that is not archived.
    pub(crate) fn write_in<T>(
        &mut self,
        workflow: &str,
        action: Action,
        change: impl FnOnce(&mut Writer, &Workflow) -> Result<T>,
    ) -> Result<Outcome<T>> {
        let person = &Caller::person(None);
        self.write(person, action, |writer| {
            let workflow = writer.open_target(person, Some(workflow))?;
            change(writer, &workflow)
        })
    }
}

pub(crate) fn refuse_archived(workflow: &Workflow) -> Result<()> {
    if !workflow.archived {
        return Ok(());
    }
    let reason = format!(
        "{} is archived, so stop work on it. Only if the user wants it back, edit the workflow \
         with unarchive: true.",
        workflow.label()
    );
    Err(Error::new(Code::Conflict, reason).because(Cause::Archived).at("workflow_id"))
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
    if may_guess
        && purpose != Purpose::Write
        && active.is_empty()
        && let Some(last) = completed.iter().find(is_own)
    {
        return Ok(last.clone());
    }
    let mut choices = choices(rows, active.iter().chain(&completed))?;
    if caller.project.is_some() && active.is_empty() && completed.is_empty() {
        choices += " One that teammates share comes with the command `workflow-manager sync`.";
    }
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

const NO_WORKFLOWS: &str = "There is no plan yet. Create a workflow first.";

fn choices<'a>(rows: Rows, workflows: impl IntoIterator<Item = &'a Workflow>) -> Result<String> {
    let label = |workflow: &Workflow| {
        let progress = rows.counts(workflow.uuid)?.progress();
        let in_flight = match &rows.tasks_in_flight(workflow.uuid)?[..] {
            [] => String::new(),
            [only] => format!("; in flight: {}", only.label()),
            [first, rest @ ..] => format!("; in flight: {} and {} more", first.label(), rest.len()),
        };
        Ok(format!("{} ({progress} done{in_flight})", workflow.label()))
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
