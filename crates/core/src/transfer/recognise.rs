//! Finds the workflow that an earlier import of a plan made, and which of its tasks are there.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use uuid::Uuid;

use super::links::Index;
use super::plan::{Plan, PlanTask};
use crate::db::Rows;
use crate::model::{
    Action, Dependency, Entity, Finding, FindingKind, Likeness, Result, Status, Task, Workflow,
    likeness_digest,
};
use crate::rules::Snapshot;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Recognition {
    New,
    /// The node that it is in the stored workflow.
    Stored(usize),
    PassedOver,
}

pub(super) struct Recognised {
    pub workflow: Option<Workflow>,
    /// Empty for a new workflow.
    pub stored: Snapshot,
    /// By the plan's task.
    pub recognitions: Vec<Recognition>,
    unlinked: HashSet<(Uuid, Uuid)>,
}

/// Gives each task of another tool the likeness by which it will be recognised.
pub(super) fn take_likenesses(tasks: &mut [PlanTask], index: &Index) {
    for at in 0..tasks.len() {
        let task = &tasks[at];
        let parent = task.parent.as_ref().and_then(|parent| index.find(parent));
        let parent = parent.map_or("", |parent| &tasks[parent].name);
        let status = task.status.unwrap_or(Status::Pending).as_str();
        tasks[at].imported_as = Some(Likeness {
            id: task.id.clone(),
            name: likeness_digest(&[&task.name]),
            place: likeness_digest(&[task.group.as_deref().unwrap_or_default(), parent]),
            state: likeness_digest(&[status, &task.description]),
        });
    }
}

fn likeness_of(task: &Task) -> Option<&Likeness> {
    task.origin.as_ref()?.likeness.as_ref()
}

/// Of `candidates`, the one that shares most task names with `plan`. A path alone proves nothing,
/// since tools write each new plan over the last; nor do names alone, since plans made from one
/// pattern share them.
pub(super) fn earlier_import(
    rows: Rows,
    plan: &Plan,
    candidates: Vec<Workflow>,
) -> Result<Option<Workflow>> {
    let Some(source) = &plan.source else { return Ok(None) };
    let likenesses = plan.tasks.iter().filter_map(|task| task.imported_as.as_ref());
    let names: HashSet<&str> = likenesses.map(|likeness| likeness.name.as_str()).collect();
    let mut fitting = Vec::new();
    for workflow in candidates {
        let Some(then) = workflow.origin.as_ref() else { continue };
        let is_same_file = !source.path.is_empty() && then.path == source.path;
        if then.part != source.part || !(is_same_file || then.title == source.title) {
            continue;
        }
        let origins = rows.origins(workflow.uuid)?;
        let stored: HashSet<&str> =
            origins.iter().filter_map(|o| Some(o.likeness.as_ref()?.name.as_str())).collect();
        let shared = stored.intersection(&names).count();
        let is_enough = match is_same_file {
            true => shared * 4 >= stored.len().min(names.len()),
            false => shared * 4 >= stored.len() * 3,
        };
        if shared > 0 && is_enough {
            fitting.push(((is_same_file, shared, workflow.created_at), workflow));
        }
    }
    Ok(fitting.into_iter().max_by_key(|(fit, _)| *fit).map(|(_, workflow)| workflow))
}

/// Pairs the tasks of a plan with those that were imported before, each at most once.
struct Pairing<'a> {
    incoming: &'a [PlanTask],
    earlier: Vec<&'a Task>,
    pairs: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn by<K: Hash + Eq>(
        &mut self,
        of_incoming: impl Fn(&'a PlanTask) -> Option<K>,
        of_earlier: impl Fn(&'a Task) -> Option<K>,
    ) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (at, task) in self.earlier.iter().enumerate().filter(|(at, _)| !self.is_taken[*at]) {
            if let Some(key) = of_earlier(task) {
                free.entry(key).or_default().push_back(at);
            }
        }
        for (task, pair) in self.incoming.iter().zip(&mut self.pairs).filter(|(_, p)| p.is_none()) {
            *pair = of_incoming(task).and_then(|key| free.get_mut(&key)?.pop_front());
            pair.inspect(|at| self.is_taken[*at] = true);
        }
    }

    fn by_likeness<K: Hash + Eq>(&mut self, key: impl Fn(&'a Likeness) -> Option<K>) {
        self.by(|task| key(task.imported_as.as_ref()?), |task| key(likeness_of(task)?));
    }

    fn run(&mut self, plan: &Plan) {
        if plan.is_own() {
            return self.by(|task| task.uuid, |task| Some(task.uuid));
        }
        self.by_likeness(|like| Some((&like.id, &like.name, &like.place)));
        if !plan.format().has_lasting_ids() {
            self.by_likeness(|like| Some((&like.name, &like.place)));
            self.by_likeness(|like| Some((&like.id, &like.name)));
        }
        // Renamed in the source, or else moved. Where ids are reused, the date must agree too.
        let created = |task: &PlanTask| task.created_at.filter(|_| plan.format().reuses_ids());
        let id = |task: &'a PlanTask| task.imported_as.as_ref()?.id.as_ref();
        let stored_id = |task: &'a Task| likeness_of(task)?.id.as_ref();
        self.by(
            |task| Some((id(task)?, created(task)?.0)),
            |task| Some((stored_id(task)?, task.created_at.0)),
        );
        self.by(|task| id(task).filter(|_| created(task).is_none()), stored_id);
        if !plan.format().has_lasting_ids() {
            self.by_likeness(|like| Some(&like.name));
        }
    }
}

fn has_changed(plan: &Plan, task: &PlanTask, stored: &Task) -> bool {
    match (&task.imported_as, likeness_of(stored)) {
        (Some(now), Some(then)) if !plan.is_own() => {
            now.name != then.name || now.state != then.state
        }
        _ => {
            (&task.name, &task.description, task.status)
                != (&stored.name, &stored.description, Some(stored.status))
        }
    }
}

impl Recognised {
    pub(super) fn of(rows: Rows, plan: &mut Plan, workflow: Option<Workflow>) -> Result<Self> {
        let (mut deleted, mut unlinked) = (Vec::<Task>::new(), HashSet::new());
        let mut stored = Snapshot { nodes: Vec::new(), groups: Vec::new() };
        if let Some(workflow) = &workflow {
            stored = Snapshot::load(rows, workflow)?;
            for entry in rows.entries_that_remove(workflow.uuid)? {
                if rows.last_reversing_action(entry.position)? != Some(Action::Undo) {
                    deleted.extend(entry.removed(Entity::Task)?);
                    let edges = entry.removed::<Dependency>(Entity::Dependency)?;
                    unlinked.extend(edges.iter().map(|edge| (edge.task, edge.depends_on)));
                }
            }
        }
        let earlier: Vec<&Task> = stored.nodes.iter().map(|n| &n.task).chain(&deleted).collect();
        let mut pairing = Pairing {
            incoming: &plan.tasks,
            pairs: vec![None; plan.tasks.len()],
            is_taken: vec![false; earlier.len()],
            earlier,
        };
        pairing.run(plan);

        let mut findings = Vec::new();
        let recognition = |(task, pair): (&PlanTask, Option<usize>)| {
            let (recognition, finding) = match pair.map(|at| (at, stored.nodes.get(at))) {
                None if task.name.is_empty() => {
                    (Recognition::PassedOver, Some(FindingKind::Nameless))
                }
                None => (Recognition::New, None),
                Some((_, None)) => (Recognition::PassedOver, Some(FindingKind::DeletedHere)),
                Some((at, Some(node))) => (
                    Recognition::Stored(at),
                    has_changed(plan, task, &node.task).then_some(FindingKind::Changed),
                ),
            };
            findings.extend(finding.map(|kind| Finding::new(kind, &task.label(), "")));
            recognition
        };
        let recognitions = plan.tasks.iter().zip(pairing.pairs).map(recognition).collect();
        // In our own export, a task that is missing may as well have been added here.
        let unpaired = stored.nodes.iter().zip(pairing.is_taken).filter(|(_, is_taken)| !is_taken);
        for task in unpaired.map(|(node, _)| &node.task) {
            if !plan.is_own() && likeness_of(task).is_some() {
                let label = Finding::label(Some(&task.id.to_string()), &task.name);
                findings.push(Finding::new(FindingKind::LeftSource, &label, ""));
            }
        }
        plan.findings.extend(findings);
        Ok(Self { workflow, stored, recognitions, unlinked })
    }

    /// Whether someone removed this dependency between two stored tasks.
    pub(super) fn was_unlinked(&self, task: usize, depends_on: usize) -> bool {
        let uuid = |at: usize| self.stored.nodes.get(at).map(|node| node.task.uuid);
        uuid(task).zip(uuid(depends_on)).is_some_and(|edge| self.unlinked.contains(&edge))
    }
}
