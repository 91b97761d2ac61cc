//! Reads workflows whole, but for the paths outside their projects.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::plan::{
    Plan, PlanAgent, PlanContext, PlanGroup, PlanNote, PlanOutput, PlanProject, PlanTask, Reference,
};
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Group, Kind, Pause, Result, Source, Workflow};
use crate::rules::{Node, PortablePaths, Snapshot, pauses_in, workflow_to_read};

/// A workflow with the context that it can see.
pub fn export(store: &Store, caller: &Caller, workflow: Option<&str>) -> Result<Plan> {
    store.read(|rows| whole(rows, workflow_to_read(rows, caller, workflow)?, true))
}

/// Every workflow of every project, archived ones too, oldest first. A project's context comes
/// with the first of its workflows.
pub fn export_all(store: &Store) -> Result<Vec<Plan>> {
    store.read(|rows| {
        let mut owners = HashSet::new();
        let plan = |workflow: Workflow| {
            let is_first = owners.insert(workflow.context_owner());
            // A store that is moved this way still recognises its imports.
            let source = workflow.origin.clone().map(|source| *source);
            Ok(Plan { source, ..whole(rows, workflow, is_first)? })
        };
        rows.all_workflows()?.into_iter().rev().map(plan).collect()
    })
}

fn whole(rows: Rows, workflow: Workflow, with_context: bool) -> Result<Plan> {
    let snapshot = Snapshot::load(rows, &workflow)?;
    let (last_task, last_group) = rows.counters(workflow.uuid)?;
    let mut dismissed: HashMap<Uuid, Vec<usize>> = HashMap::new();
    let at: HashMap<Uuid, usize> =
        snapshot.nodes.iter().enumerate().map(|(at, node)| (node.task.uuid, at)).collect();
    for (task, other) in rows.dismissed(workflow.uuid)? {
        dismissed.entry(task).or_default().extend(at.get(&other));
    }
    let (mut pauses, mut agents) =
        (pauses_in(rows, &workflow, &snapshot)?, ExportedAgents::default());
    let paths = PortablePaths::of(rows, &workflow)?;
    let mut tasks = Vec::with_capacity(snapshot.nodes.len());
    for node in &snapshot.nodes {
        let mut dismissed = dismissed.remove(&node.task.uuid).unwrap_or_default();
        dismissed.sort_unstable();
        let pauses = pauses.remove(&node.task.uuid).unwrap_or_default().into_iter();
        tasks.push(PlanTask {
            dismissed_dependencies: dismissed.iter().map(|at| reference(&snapshot, *at)).collect(),
            pauses: pauses
                .map(|pause| Pause { start: Some(pause.start), end: pause.end })
                .collect(),
            ..task(rows, &snapshot, node, &paths, &mut agents)?
        });
    }
    let mut items =
        if with_context { rows.context_items(workflow.context_owner())? } else { vec![] };
    items.retain(|item| item.body.kind() != Kind::File || paths.portable(&item.name).is_some());
    let group = |group: Group| PlanGroup {
        id: Some(group.id),
        name: group.name,
        description: group.description,
        position: group.position,
    };
    Ok(Plan {
        uuid: Some(workflow.uuid),
        feature_name: workflow.name,
        description: workflow.description,
        granularity: workflow.granularity,
        archived: workflow.archived,
        sample: workflow.sample,
        created_at: Some(workflow.created_at),
        project: rows.project(workflow.project)?.map(|mut project| PlanProject {
            folder: project.folders.pop().unwrap_or_default(),
            name: project.name,
        }),
        source: workflow.origin.map(|source| match paths.portable(&source.path) {
            Some(_) => *source,
            None => Source { path: String::new(), ..*source },
        }),
        last_task,
        last_group,
        groups: snapshot.groups.into_iter().map(group).collect(),
        tasks,
        agents: agents.listed,
        context: items.into_iter().map(|i| PlanContext { name: i.name, body: i.body }).collect(),
        findings: Vec::new(),
    })
}

fn reference(snapshot: &Snapshot, at: usize) -> Reference {
    Reference::Id(snapshot.nodes[at].task.id.to_string())
}

fn task(
    rows: Rows,
    snapshot: &Snapshot,
    node: &Node,
    paths: &PortablePaths,
    agents: &mut ExportedAgents,
) -> Result<PlanTask> {
    let task = node.task.clone();
    let dependencies = |is_inferred: bool| {
        let fits = |at: &&usize| node.task.infers(snapshot.nodes[**at].task.uuid) == is_inferred;
        node.dependencies.iter().filter(fits).map(|at| reference(snapshot, *at)).collect()
    };
    let holder = agents.id_of(rows, task.holder.as_deref())?;
    let mut notes = Vec::new();
    for note in rows.notes(task.uuid)? {
        let author = agents.id_of(rows, note.agent.as_deref())?.or(note.agent);
        notes.push(PlanNote {
            kind: Some(note.kind),
            author,
            at: Some(note.at),
            text: note.text,
            comments: note.comments,
        });
    }
    Ok(PlanTask {
        id: Some(task.id.to_string()),
        uuid: Some(task.uuid),
        key: task.key,
        name: task.name,
        status: Some(task.status),
        description: task.description,
        kind: task.kind,
        priority: task.priority,
        order: task.order,
        estimated_minutes: task.estimated_minutes,
        files: paths.portable_of(&task.files),
        acceptance: task.acceptance,
        needs_review: task.needs_review,
        assignee: task.assignee,
        group: node.group.map(|at| snapshot.groups[at].name.clone()),
        parent: node.parent.map(|at| reference(snapshot, at)),
        dependencies: dependencies(false),
        inferred_dependencies: dependencies(true),
        created_at: Some(task.created_at),
        started_at: task.started_at,
        claimed_at: task.claimed_at,
        finished_at: task.finished_at,
        holder,
        notes,
        output: rows.output(task.uuid)?.map(|output| PlanOutput {
            summary: output.summary,
            notes: output.notes,
            decisions: output.decisions,
            created_files: paths.portable_of(&output.created_files),
            modified_files: paths.portable_of(&output.modified_files),
            trust: output.trust,
            evidence: output.evidence,
        }),
        imported_as: task.origin.and_then(|origin| origin.likeness),
        ..PlanTask::default()
    })
}

/// In the order in which they are first named.
#[derive(Default)]
struct ExportedAgents {
    listed: Vec<PlanAgent>,
    ids: HashMap<String, Option<String>>,
}

impl ExportedAgents {
    /// `None` for what is not a handle.
    fn id_of(&mut self, rows: Rows, handle: Option<&str>) -> Result<Option<String>> {
        let Some(handle) = handle else { return Ok(None) };
        if !self.ids.contains_key(handle) {
            let listed = rows.agent(handle)?.map(|agent| PlanAgent {
                id: format!("agent:{}", self.listed.len() + 1),
                client: agent.client.clone(),
                name: agent.shown_name(),
            });
            self.ids.insert(handle.to_owned(), listed.as_ref().map(|agent| agent.id.clone()));
            self.listed.extend(listed);
        }
        Ok(self.ids[handle].clone())
    }
}
