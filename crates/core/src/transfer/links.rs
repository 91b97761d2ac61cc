//! Resolves a plan's parents and dependencies, and drops those that cannot stand.

use std::collections::{HashMap, HashSet};

use workflow_base::wording::quote;

use super::cycles::{Basis, Edge, TaskNode, break_cycles};
use super::plan::{PlanTask, Reference};
use super::recognise::{Recognised, Recognition};
use crate::model::{Finding, FindingKind, limits};

/// Finds a plan's tasks by what its references call them. The first of a repeated id wins.
pub(super) struct Index {
    by_id: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
    count: usize,
}

impl Index {
    pub(super) fn of(tasks: &[PlanTask], findings: &mut Vec<Finding>) -> Self {
        let (mut by_id, mut by_name) = (HashMap::new(), HashMap::new());
        for (at, task) in tasks.iter().enumerate() {
            if let Some(id) = &task.id
                && *by_id.entry(Reference::folded(id)).or_insert(at) != at
            {
                findings.push(Finding::new(FindingKind::RepeatedId, &task.label(), id));
            }
            for name in task.key.iter().chain([&task.name]) {
                by_name.entry(Reference::folded(name)).or_insert(at);
            }
        }
        Self { by_id, by_name, count: tasks.len() }
    }

    pub(super) fn find(&self, reference: &Reference) -> Option<usize> {
        match reference {
            Reference::At(at) => Some(*at).filter(|at| *at < self.count),
            Reference::Id(written) => {
                let written = Reference::folded(written);
                self.by_id.get(&written).or(self.by_name.get(&written)).copied()
            }
        }
    }
}

fn written(reference: &Reference) -> String {
    match reference {
        Reference::Id(id) => quote(id),
        Reference::At(at) => format!("task {}", at + 1),
    }
}

/// The workflow's stored tasks, then the new ones.
pub(super) struct Links<'a> {
    pub nodes: Vec<TaskNode>,
    /// By the plan's task: its node, unless it is passed over.
    pub node_of: Vec<Option<usize>>,
    /// Words for the description of a new task, by its place among those, about a link it lost.
    pub lost: Vec<(usize, String)>,
    tasks: &'a [PlanTask],
    index: &'a Index,
    known: &'a Recognised,
    /// By node: its place among the plan's tasks, unless it is only stored.
    in_plan: Vec<Option<usize>>,
    findings: &'a mut Vec<Finding>,
}

impl<'a> Links<'a> {
    pub(super) fn of(
        tasks: &'a [PlanTask],
        index: &'a Index,
        known: &'a Recognised,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        let stored = |node: &crate::rules::Node| {
            let edge = |&to| Edge { to, basis: Basis::Stored, is_dropped: false };
            let edges = node.dependencies.iter().map(edge).collect();
            TaskNode { parent: node.parent, subtasks: Vec::new(), edges }
        };
        let mut nodes: Vec<TaskNode> = known.stored.nodes.iter().map(stored).collect();
        let mut in_plan = vec![None; nodes.len()];
        let place = |(at, recognition): (usize, &Recognition)| match recognition {
            Recognition::Stored(node) => {
                in_plan[*node] = Some(at);
                Some(*node)
            }
            Recognition::New => {
                nodes.push(TaskNode::default());
                in_plan.push(Some(at));
                Some(nodes.len() - 1)
            }
            Recognition::PassedOver => None,
        };
        let node_of = known.recognitions.iter().enumerate().map(place).collect();
        let mut links =
            Self { nodes, node_of, lost: Vec::new(), tasks, index, known, in_plan, findings };
        links.attach_parents();
        (0..tasks.len()).for_each(|at| links.add_edges(at));
        break_cycles(&mut links.nodes);
        links.report_dropped();
        links.report_gained();
        links
    }

    fn label(&self, node: usize) -> String {
        if let Some(at) = self.in_plan[node] {
            return self.tasks[at].label();
        }
        let task = &self.known.stored.nodes[node].task;
        Finding::label(Some(&task.id.to_string()), &task.name)
    }

    fn note(&mut self, kind: FindingKind, node: usize, detail: &str) {
        self.findings.push(Finding::new(kind, &self.label(node), detail));
        let link = match kind {
            FindingKind::Dangling | FindingKind::Cycle => "Dependency",
            FindingKind::MissingParent | FindingKind::ParentCycle => "Parent",
            _ => return,
        };
        let place = node.checked_sub(self.known.stored.nodes.len());
        self.lost.extend(place.map(|at| (at, format!("{link} in the source: {detail}"))));
    }

    fn is_new(&self, node: usize) -> bool {
        node >= self.known.stored.nodes.len()
    }

    fn attach_parents(&mut self) {
        for (at, task) in self.tasks.iter().enumerate() {
            let node = self.node_of[at].filter(|node| self.is_new(*node));
            let (Some(node), Some(parent)) = (node, &task.parent) else { continue };
            self.nodes[node].parent = self.index.find(parent).and_then(|at| self.node_of[at]);
            if self.nodes[node].parent.is_none() {
                let found = self.index.find(parent).map(|at| self.tasks[at].label());
                self.note(FindingKind::MissingParent, node, &found.unwrap_or(written(parent)));
            }
        }
        let mut walked_from = vec![None; self.nodes.len()];
        for start in 0..self.nodes.len() {
            let mut node = start;
            while walked_from[node].is_none() {
                walked_from[node] = Some(start);
                let Some(parent) = self.nodes[node].parent else { break };
                if walked_from[parent] == Some(start) {
                    self.nodes[node].parent = None;
                    self.note(FindingKind::ParentCycle, node, &self.label(parent));
                }
                node = parent;
            }
        }
        for node in 0..self.nodes.len() {
            if let Some(parent) = self.nodes[node].parent {
                self.nodes[parent].subtasks.push(node);
            }
        }
    }

    /// A stored task gains what the source has since stated, unless that was removed here.
    fn add_edges(&mut self, at: usize) {
        let Some(node) = self.node_of[at] else { return };
        let (task, is_new) = (&self.tasks[at], self.is_new(node));
        let stated = task.dependencies.iter().map(|reference| (reference, Basis::Stated));
        let inferred = task.inferred_dependencies.iter().filter(|_| is_new);
        let mut present: HashSet<usize> = self.nodes[node].edges.iter().map(|e| e.to).collect();
        let mut excess = 0;
        for (reference, basis) in stated.chain(inferred.map(|other| (other, Basis::Inferred))) {
            let found = self.index.find(reference);
            let Some(to) = found.and_then(|at| self.node_of[at]) else {
                if is_new && basis == Basis::Stated {
                    let shown = found.map_or(written(reference), |at| self.tasks[at].label());
                    self.note(FindingKind::Dangling, node, &shown);
                }
                continue;
            };
            if self.known.was_unlinked(node, to) || !present.insert(to) {
                continue;
            }
            match self.nodes[node].edges.len() < limits::DEPENDENCIES_PER_TASK {
                true => self.nodes[node].edges.push(Edge { to, basis, is_dropped: false }),
                false => excess += 1,
            }
        }
        if excess > 0 && is_new {
            self.note(FindingKind::TooManyDependencies, node, &excess.to_string());
        }
    }

    fn is_above(&self, upper: usize, node: usize) -> bool {
        let above = std::iter::successors(self.nodes[node].parent, |at| self.nodes[*at].parent);
        above.take(limits::NESTING).any(|at| at == upper)
    }

    /// A guess that gives way to what the source states is no repair. Nor is one made before.
    fn report_dropped(&mut self) {
        for node in 0..self.nodes.len() {
            let mut edges = std::mem::take(&mut self.nodes[node].edges);
            for Edge { to, .. } in edges
                .extract_if(.., |edge| edge.is_dropped)
                .filter(|edge| edge.basis == Basis::Stated)
            {
                let is_related = self.is_above(to, node) || self.is_above(node, to);
                if !is_related {
                    self.note(FindingKind::Cycle, node, &self.label(to));
                } else if self.is_new(node) || self.is_new(to) {
                    self.note(FindingKind::Related, node, &self.label(to));
                }
            }
            self.nodes[node].edges = edges;
        }
    }

    /// This is the one way in which an import changes a stored task.
    fn report_gained(&mut self) {
        for node in 0..self.known.stored.nodes.len() {
            let gained = self.nodes[node].edges.iter().filter(|edge| edge.basis != Basis::Stored);
            for to in gained.map(|edge| edge.to).collect::<Vec<_>>() {
                self.note(FindingKind::NowWaits, node, &self.label(to));
            }
        }
    }
}
