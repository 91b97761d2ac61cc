//! A workflow's graph as the window draws it: the board's cards, and the links between them.

use std::collections::VecDeque;

use serde::Serialize;

use super::board::Board;
use crate::db::Store;
use crate::model::{Result, TaskId};
use crate::rules::{Estimates, Snapshot, find_task, read_in};

/// More links than this into the subtasks of one task would hide them, and are left out.
const MOST_INHERITED: usize = 40;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Diagram {
    pub board: Board,
    pub links: Vec<DiagramLink>,
    /// The longest chain of unfinished work, first to last.
    pub critical_path: Vec<TaskId>,
}

/// `to` waits for `from`.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct DiagramLink {
    pub from: TaskId,
    pub to: TaskId,
    /// It follows from one task being a subtask, and cannot be removed by itself: `to` is the
    /// parent of `from`, or inherits the dependency from its own parent.
    pub is_implied: bool,
    pub is_critical: bool,
    /// An import guessed it from the order of its source.
    pub is_inferred: bool,
}

pub fn diagram(store: &Store, workflow: &str) -> Result<Diagram> {
    read_in(store, workflow, |rows, workflow| {
        let plan = Snapshot::in_brief(rows, &workflow)?;
        let estimates = Estimates::of(rows, &workflow, &plan)?;
        let path = plan.critical_path(&estimates);
        Ok(Diagram {
            board: Board::of(rows, workflow, &plan, &estimates)?,
            links: plan.links(&path),
            critical_path: plan.ids(&path),
        })
    })
}

/// A task with all that it waits for and all that it frees, up to `depth` links away.
pub fn neighbourhood(
    store: &Store,
    workflow: &str,
    task: TaskId,
    depth: Option<u32>,
) -> Result<Vec<TaskId>> {
    read_in(store, workflow, |rows, workflow| {
        let centre = find_task(rows, &workflow, &task.to_string())?.id;
        let plan = Snapshot::in_brief(rows, &workflow)?;
        let centre = plan.nodes.partition_point(|node| node.task.id < centre);
        Ok(plan.ids(&plan.neighbourhood(centre, depth.unwrap_or(u32::MAX))))
    })
}

impl Snapshot {
    fn links(&self, critical_path: &[usize]) -> Vec<DiagramLink> {
        let mut successor = vec![None; self.nodes.len()];
        critical_path.windows(2).for_each(|pair| successor[pair[0]] = Some(pair[1]));
        let mut links = Vec::new();
        for (to, node) in self.nodes.iter().enumerate() {
            let own = node.dependencies.iter().map(|&from| (from, false));
            let parent = node.parent.map(|parent| &self.nodes[parent]);
            let inherited = parent
                .filter(|parent| {
                    parent.dependencies.len() * parent.subtasks.len() <= MOST_INHERITED
                })
                .into_iter()
                .flat_map(|parent| &parent.dependencies)
                .filter(|from| !node.dependencies.contains(from));
            for (from, is_implied) in
                own.chain(inherited.chain(&node.subtasks).map(|&from| (from, true)))
            {
                links.push(DiagramLink {
                    from: self.nodes[from].task.id,
                    to: node.task.id,
                    is_implied,
                    is_critical: successor[from] == Some(to),
                    is_inferred: !is_implied && node.task.infers(self.nodes[from].task.uuid),
                });
            }
        }
        links
    }

    fn neighbourhood(&self, centre: usize, depth: u32) -> Vec<usize> {
        let mut dependents = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            node.dependencies.iter().for_each(|&awaited| dependents[awaited].push(at));
        }
        // The nearest are reached first, so a lineage or a subtree that was walked has nothing new.
        let is_first_visit =
            |visited: &mut [bool], at: usize| !std::mem::replace(&mut visited[at], true);
        let (mut climbed, mut descended) =
            (vec![false; self.nodes.len()], vec![false; self.nodes.len()]);
        let awaited = |at: usize| {
            let holders =
                self.lineage(at).take_while(|&holder| is_first_visit(&mut climbed, holder));
            let inherited = holders.flat_map(|holder| &self.nodes[holder].dependencies);
            inherited.chain(&self.nodes[at].subtasks).copied().collect()
        };
        let freed = |at: usize| {
            let mut freed: Vec<usize> = dependents[at].clone();
            let mut next = 0;
            while let Some(&dependent) = freed.get(next) {
                if is_first_visit(&mut descended, dependent) {
                    freed.extend(&self.nodes[dependent].subtasks);
                }
                next += 1;
            }
            freed.into_iter().chain(self.nodes[at].parent).collect()
        };
        let (up, down) = (self.reach(centre, depth, awaited), self.reach(centre, depth, freed));
        (0..self.nodes.len()).filter(|&at| up[at] || down[at]).collect()
    }

    fn reach(
        &self,
        start: usize,
        depth: u32,
        mut step: impl FnMut(usize) -> Vec<usize>,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        reached[start] = true;
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((at, distance)) = queue.pop_front().filter(|(_, far)| *far < depth) {
            for next in step(at) {
                if !std::mem::replace(&mut reached[next], true) {
                    queue.push_back((next, distance + 1));
                }
            }
        }
        reached
    }
}
