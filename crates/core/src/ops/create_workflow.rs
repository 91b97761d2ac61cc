//! Creates a workflow, with its template's tasks and the caller's.

use uuid::Uuid;

use super::add_tasks::{Numbering, insert_tasks, replay};
use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, At, Error, Group, Result, Task, TaskId, Warning, Workflow, append_paragraph, limits,
    short_id,
};
use crate::ops::note_repository;
use crate::project::{Disk, KeptPaths, ProjectFiles, ProjectFolder};
use crate::rules::{
    NewWorkflow, TaskFields, digest_of, earlier_attempt, find_or_create_group,
    find_or_create_project, listed_paths, must_be_named, own_active_workflows,
};
use crate::templates::{Filled, Template, plan_for};

#[derive(Debug, Clone)]
pub struct Created {
    pub workflow_id: String,
    pub task_ids: Vec<TaskId>,
    /// The task that would be offered first.
    pub next: Option<TaskId>,
    pub project: Option<ProjectFolder>,
    /// The caller's later writes would not imply it.
    pub must_be_named: bool,
}

pub fn create_workflow(
    store: &mut Store,
    caller: &Caller,
    new: &NewWorkflow,
) -> Result<Outcome<Created>> {
    let project = new.project.clone().or_else(|| caller.project.clone());
    let (asker, caller) = (caller, &Caller { project, ..caller.clone() });
    let (gathered, digest) = (Gathered::of(store, caller, new)?, digest_of(new)?);
    let outcome = store.write(caller, Action::CreateWorkflow, |writer| {
        let earlier = earlier_attempt(writer, caller, Action::CreateWorkflow, &digest)?;
        let (workflow, tasks) = match (replay(writer, earlier.as_ref())?, earlier) {
            (Some(tasks), Some(entry)) => (entry.workflow, tasks),
            _ => insert_workflow(writer, caller, new, gathered)
                .map(|(workflow, tasks)| (workflow.uuid, tasks))?,
        };
        writer.workflow = workflow;
        writer.settle()?;
        let active = own_active_workflows(writer.rows(), caller)?;
        warn_of_namesake(writer, workflow, &active);
        caller.turn_to(workflow);
        Ok(Created {
            workflow_id: short_id(workflow),
            task_ids: tasks.iter().map(|task| task.id).collect(),
            next: writer.ready_tasks(workflow, 1)?.pop().map(|ready| ready.task.id),
            project: caller.project.clone(),
            must_be_named: must_be_named(writer.rows(), asker, caller.project.as_ref())?,
        })
    })?;
    caller.project.iter().for_each(|folder| note_repository(store, folder));
    Ok(outcome)
}

fn warn_of_namesake(writer: &mut Writer, made: Uuid, active: &[Workflow]) {
    let name = active.iter().find(|own| own.uuid == made).map(|own| own.name.to_lowercase());
    let is_namesake =
        |other: &&Workflow| other.uuid != made && Some(other.name.to_lowercase()) == name;
    if let Some(other) = active.iter().find(is_namesake) {
        writer.warn(Warning::SameWorkflowName { other: other.label() });
    }
}

/// What a new workflow needs from the disk.
#[derive(Default)]
pub(crate) struct Gathered {
    filled: Option<Filled>,
    paths: KeptPaths,
}

impl Gathered {
    fn of(store: &Store, caller: &Caller, new: &NewWorkflow) -> Result<Self> {
        let filled = plan_for(store, new)?;
        let of_template = filled.iter().flat_map(|filled| &filled.template.tasks);
        let written = of_template.flat_map(|task| &task.files).chain(listed_paths(&new.tasks));
        let paths = KeptPaths::gather(written, || {
            let files = |folder| ProjectFiles::of(&Disk::beside(store), folder);
            Ok::<_, Error>(caller.project.as_ref().map(files).unwrap_or_default())
        })?;
        Ok(Self { filled, paths })
    }
}

pub(crate) fn insert_workflow(
    writer: &mut Writer,
    caller: &Caller,
    new: &NewWorkflow,
    Gathered { filled, paths }: Gathered,
) -> Result<(Workflow, Vec<Task>)> {
    let template = filled.as_ref().map(|filled| &filled.template);
    // A template's description holds rules for its tasks, so the caller's does not displace it.
    let mut description = new.description.clone();
    append_paragraph(&mut description, template.map_or("", |t| &t.workflow_description));
    let workflow = Workflow {
        uuid: unused_uuid(writer.rows())?,
        name: limits::name(&new.feature_name).at("feature_name")?,
        description: limits::text(&description).at("description")?,
        project: caller
            .project
            .as_ref()
            .map(|at| find_or_create_project(writer, at))
            .transpose()?,
        granularity: new.granularity.or(template.and_then(|template| template.granularity)),
        archived: false,
        sample: new.sample.is_some(),
        created_at: new.sample.unwrap_or(writer.now),
        origin: None,
    };
    writer.workflow = workflow.uuid;
    writer.insert(&workflow)?;
    let mut tasks = Vec::new();
    if let Some(filled) = filled {
        filled.warning.into_iter().for_each(|warning| writer.warn(warning));
        tasks = add_template(writer, caller, &workflow, filled.template, &paths)
            .map_err(|error| filled.source.blame(error))?;
    }
    tasks.extend(insert_tasks(
        writer,
        caller,
        &workflow,
        (None, &new.tasks),
        &paths,
        Numbering::Starts,
    )?);
    Ok((workflow, tasks))
}

fn add_template(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    template: Template,
    paths: &KeptPaths,
) -> Result<Vec<Task>> {
    for (index, listed) in template.groups.iter().enumerate() {
        let at = |field| format!("groups[{index}].{field}");
        let group = find_or_create_group(writer, workflow, &listed.name).at(at("name"))?;
        let description = limits::text(&listed.description).at(at("description"))?;
        writer.update(&group, &Group { description, ..group.clone() })?;
    }
    let tasks: Vec<TaskFields> = template.tasks.into_iter().map(Into::into).collect();
    insert_tasks(writer, caller, workflow, (None, &tasks), paths, Numbering::Starts)
}

/// The id starts with a letter, so that no model or client mistakes it for a number.
pub(crate) fn unused_uuid(rows: Rows) -> Result<Uuid> {
    loop {
        let uuid = Uuid::new_v4();
        let prefix = uuid.as_fields().0;
        if prefix >= 0xa000_0000 && rows.workflow_with_prefix(prefix)?.is_none() {
            return Ok(uuid);
        }
    }
}
