//! The rules that span many changes: every parent is there, and nothing waits for itself. What
//! arrives is refused if it breaks them; this copy's own links give way.

use std::collections::HashSet;

use serde_json::json;
use uuid::Uuid;

use super::check::{require, require_task};
use super::losses::Losses;
use super::record::{Key, uuid_in};
use crate::db::{Rows, Writer};
use crate::model::{
    ConflictKind, Counted, Dependency, Entity, Fields, Invalid, LogRule, Result, Task, limits,
};
use crate::rules::find_cycle;

#[derive(Clone, Copy)]
enum Relation {
    Edge(Dependency),
    Parent { task: Uuid, parent: Uuid, former: Option<Uuid> },
}

impl Relation {
    fn ends(self) -> (Uuid, Uuid) {
        match self {
            Self::Edge(edge) => (edge.task, edge.depends_on),
            Self::Parent { task, parent, .. } => (task, parent),
        }
    }

    fn stands(self, rows: Rows) -> Result<bool> {
        match self {
            Self::Edge(edge) => rows.has_dependency(edge),
            Self::Parent { task, parent, .. } => {
                Ok(rows.has_task(task)? && rows.parent_of(task)? == Some(parent))
            }
        }
    }
}

/// The links that a run of changes made, in order, and the tasks that it removed.
#[derive(Default)]
pub(super) struct Relinks {
    links: Vec<Relation>,
    /// Each with its parent.
    removed: Vec<(Uuid, Option<Uuid>)>,
}

impl Relinks {
    pub(super) fn note(&mut self, key: Key, now: Option<&Fields>, then: Option<&Fields>) {
        let parent_in = |fields: Option<&Fields>| uuid_in(fields?, "parent");
        let (task, former) = (key.uuid, parent_in(now));
        match (key.entity, then, parent_in(then)) {
            (Entity::Dependency, Some(_), _) => {
                self.links.push(Relation::Edge(Dependency { task, depends_on: key.other }));
            }
            (Entity::Task, None, _) => self.removed.push((task, former)),
            (Entity::Task, _, Some(parent)) if former != Some(parent) => {
                self.links.push(Relation::Parent { task, parent, former });
            }
            _ => {}
        }
    }

    pub(super) fn check(&self, writer: &Writer) -> Result<()> {
        for link in &self.links {
            if link.stands(writer.rows())? {
                require_task(writer, link.ends().1)?;
            }
        }
        for (task, _) in &self.removed {
            let is_bare = writer.has_task(*task)? || writer.some_subtasks(*task)?.is_empty();
            require(is_bare, LogRule::NoOrphans)?;
        }
        require(self.cycle(writer.rows())?.is_none(), LogRule::NoCycle)?;

        let count = writer.counts(writer.workflow)?.total();
        limits::check(Counted::TasksInSharedWorkflow, count as usize)
    }

    fn cycle(&self, rows: Rows) -> Result<Option<Vec<Uuid>>> {
        let (mut seen, mut starts) = (HashSet::new(), Vec::new());
        for task in self.links.iter().map(|link| link.ends().0).filter(|task| seen.insert(*task)) {
            if rows.has_task(task)? && may_lie_on_cycle(rows, task)? {
                starts.push(task);
            }
        }
        find_cycle(rows, starts, |_| true)
    }

    /// Of each cycle, the link that was made last becomes a conflict.
    pub(super) fn mend(mut self, writer: &mut Writer, losses: &mut Losses) -> Result<()> {
        for (task, above) in std::mem::take(&mut self.removed) {
            if writer.has_task(task)? {
                continue;
            }
            for orphan in writer.subtasks(task)? {
                let (task, former) = (orphan.uuid, None);
                let parent = set_parent(writer, task, above)?;
                self.links.extend(parent.map(|parent| Relation::Parent { task, parent, former }));
            }
        }
        for link in self.links.iter().rev() {
            if let Relation::Parent { task, parent, former } = *link
                && link.stands(writer.rows())?
                && !writer.has_task(parent)?
            {
                set_parent(writer, task, former)?;
            }
        }
        while let Some(cycle) = self.cycle(writer.rows())? {
            match self.take_last_in(writer.rows(), &cycle)? {
                Relation::Edge(edge) => {
                    writer.delete(&edge)?;
                    let key = Key::of_edge(edge.task, edge.depends_on);
                    losses.add(ConflictKind::Cycle, key, "depends_on", json!(edge.depends_on));
                }
                Relation::Parent { task, parent, former } => {
                    set_parent(writer, task, former)?;
                    let key = Key::new(Entity::Task, task);
                    losses.add(ConflictKind::Cycle, key, "parent", json!(parent));
                }
            }
        }
        Ok(())
    }

    fn take_last_in(&mut self, rows: Rows, cycle: &[Uuid]) -> Result<Relation> {
        let steps: HashSet<(Uuid, Uuid)> =
            cycle.iter().copied().zip(cycle.iter().copied().cycle().skip(1)).collect();
        for (at, link) in self.links.iter().enumerate().rev() {
            let (from, to) = link.ends();
            // A parent waits for its subtasks, and they for what it waits for.
            let is_step = steps.contains(&(from, to))
                || (matches!(link, Relation::Parent { .. }) && steps.contains(&(to, from)));
            if is_step && link.stands(rows)? {
                return Ok(self.links.remove(at));
            }
        }
        Err(Invalid::SharedCycle.into())
    }
}

/// Spares a new task at the end of a long chain the walk along it. One that only its parent waits
/// for leads back there only by a dependency of its own.
fn may_lie_on_cycle(rows: Rows, task: Uuid) -> Result<bool> {
    Ok(rows.has_dependents(task)?
        || !rows.some_subtasks(task)?.is_empty()
        || (rows.parent_of(task)?.is_some() && rows.dependency_count(task)? > 0))
}

/// One that is no longer there leaves the task at the top level. Returns the parent that it got.
fn set_parent(writer: &mut Writer, task: Uuid, parent: Option<Uuid>) -> Result<Option<Uuid>> {
    let is_there = parent.map(|parent| writer.has_task(parent)).transpose()? == Some(true);
    let (before, parent) = (writer.task(task)?, parent.filter(|_| is_there));
    writer.update(&before, &Task { parent, ..before.clone() }).map(|()| parent)
}
