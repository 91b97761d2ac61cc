//! Which tasks lie above which. Subtasks may nest as deep as a plan is large.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::db::Rows;
use crate::model::Result;

/// A task, its parent, and so on upwards.
pub(crate) fn lineage(rows: Rows, task: Uuid) -> Result<Vec<Uuid>> {
    Ok(unknown_lineage(rows, task, &HashMap::<_, ()>::new())?.0)
}

/// The lineage up to the first task that is `known`, and what is known of that one. A cycle of
/// parents, which a write refuses later, ends where it closes.
pub(super) fn unknown_lineage<T: Copy>(
    rows: Rows,
    task: Uuid,
    known: &HashMap<Uuid, T>,
) -> Result<(Vec<Uuid>, Option<T>)> {
    let (mut lineage, mut seen, mut next) = (Vec::new(), HashSet::new(), Some(task));
    while let Some(task) = next {
        if let Some(above) = known.get(&task) {
            return Ok((lineage, Some(*above)));
        }
        if !seen.insert(task) {
            break;
        }
        lineage.push(task);
        next = rows.parent_of(task)?;
    }
    Ok((lineage, None))
}

/// Reads each parent once, and then answers in the logarithm of the depth.
#[derive(Default)]
pub(crate) struct Ancestry {
    places: HashMap<Uuid, usize>,
    rungs: Vec<Rung>,
}

#[derive(Clone, Copy)]
struct Rung {
    depth: usize,
    parent: usize,
    /// An ancestor 1, 3, 7, 15, … levels up, as in a skew-binary list.
    shortcut: usize,
}

impl Ancestry {
    /// Whether one task is above the other. Their order is then already fixed.
    pub(crate) fn are_related(&mut self, rows: Rows, one: Uuid, other: Uuid) -> Result<bool> {
        let (one, other) = (self.place(rows, one)?, self.place(rows, other)?);
        Ok(one != other && (self.leads_up_to(one, other) || self.leads_up_to(other, one)))
    }

    /// Whether `task` is `top`, or lies beneath it.
    pub(crate) fn is_within(&mut self, rows: Rows, task: Uuid, top: Uuid) -> Result<bool> {
        let (task, top) = (self.place(rows, task)?, self.place(rows, top)?);
        Ok(self.leads_up_to(task, top))
    }

    fn leads_up_to(&self, mut at: usize, top: usize) -> bool {
        let depth = self.rungs[top].depth;
        while self.rungs[at].depth > depth {
            let Rung { parent, shortcut, .. } = self.rungs[at];
            at = if self.rungs[shortcut].depth >= depth { shortcut } else { parent };
        }
        at == top
    }

    fn place(&mut self, rows: Rows, task: Uuid) -> Result<usize> {
        let (unplaced, mut above) = unknown_lineage(rows, task, &self.places)?;
        for task in unplaced.into_iter().rev() {
            let at = self.rungs.len();
            let top = Rung { depth: 0, parent: at, shortcut: at };
            self.rungs.push(above.map_or(top, |parent| self.rung_under(parent)));
            self.places.insert(task, at);
            above = Some(at);
        }
        Ok(self.places[&task])
    }

    fn rung_under(&self, parent: usize) -> Rung {
        let first = self.rungs[parent];
        let second = self.rungs[first.shortcut];
        let third = self.rungs[second.shortcut];
        let spans_are_equal = first.depth - second.depth == second.depth - third.depth;
        let shortcut = if spans_are_equal { second.shortcut } else { parent };
        Rung { depth: first.depth + 1, parent, shortcut }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Caller, Store};

    #[test]
    fn shortcuts_agree_with_a_walk_through_every_parent() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        // Two trees, each a long spine with twigs.
        let parent =
            |n: usize| (n % 50 != 1).then(|| (n - 1 - usize::from(n % 5 == 4)).to_string());
        let tasks: Vec<_> =
            (1..=100).map(|n| json!({ "name": "T", "parent": parent(n) })).collect();
        let new = serde_json::from_value(json!({ "feature_name": "Plan", "tasks": tasks }));
        crate::ops::create_workflow(&mut store, &Caller::person(None), &new.unwrap()).unwrap();

        let compared = crate::rules::read_in(&store, "Plan", |rows, workflow| {
            let (tasks, mut ancestry) = (rows.task_links(workflow.uuid)?, Ancestry::default());
            for task in tasks.iter().rev() {
                let above = lineage(rows, task.uuid)?;
                for top in &tasks {
                    let is_within = ancestry.is_within(rows, task.uuid, top.uuid)?;
                    assert_eq!(is_within, above.contains(&top.uuid), "{} {}", task.id, top.id);
                }
            }
            Ok(tasks.len())
        });
        assert_eq!(compared, Ok(100));
    }
}
