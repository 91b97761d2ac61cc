//! The latest changes across a project's workflows.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::history::{IS_OWN, IS_TOLD};
use super::{Rows, Store};
use crate::history::{Activity, Direction};
use crate::plan::{Workflow, short_id, visible_workflows, workflow_to_read};
use crate::{Caller, Result};

/// An entry, as far as undo and redo are concerned.
struct Step {
    position: i64,
    workflow: Uuid,
    /// The change that it makes, undoes or makes again.
    change: i64,
    /// What could be asked for just after it.
    offers: Direction,
}

impl Rows<'_> {
    /// Goes back from below `before` until `pick` gives something.
    fn find_step<T>(
        self,
        before: i64,
        condition: &str,
        mut pick: impl FnMut(Step) -> Option<T>,
    ) -> Result<Option<T>> {
        let sql = format!(
            "SELECT position, workflow, coalesce(reverts, position), action = 'undo'
             FROM history WHERE position < ?1 AND {condition} ORDER BY position DESC"
        );
        for row in self.connection.prepare(&sql)?.query_map([before], |row| row.try_into())? {
            let (position, workflow, change, is_undo): (_, _, _, bool) = row?;
            let offers = if is_undo { Direction::Redo } else { Direction::Undo };
            if let Some(found) = pick(Step { position, workflow, change, offers }) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// A change is never guessed in a workflow that the caller only sees.
fn own_workflows(rows: Rows, caller: &Caller) -> Result<Vec<Workflow>> {
    let mut workflows = visible_workflows(rows, caller)?;
    workflows.retain(|workflow| workflow.project.is_some() == caller.project.is_some());
    Ok(workflows)
}

impl Store {
    /// Like [`Store::activity`], over all the workflows that the caller sees.
    pub fn project_activity(
        &self,
        caller: &Caller,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Activity>> {
        // For each workflow, its newest position and how many of the entries are its own.
        let mut shares: HashMap<Uuid, (i64, u32)> = HashMap::new();
        self.read(|rows| {
            let seen: HashSet<Uuid> =
                visible_workflows(rows, caller)?.iter().map(|workflow| workflow.uuid).collect();
            let mut room = limit;
            rows.find_step(before.unwrap_or(i64::MAX), IS_TOLD, |step| {
                if room > 0 && seen.contains(&step.workflow) {
                    shares.entry(step.workflow).or_insert((step.position, 0)).1 += 1;
                    room -= 1;
                }
                (room == 0).then_some(())
            })
        })?;
        let mut all = Vec::new();
        for (workflow, (newest, count)) in shares {
            all.extend(self.activity(&short_id(workflow), Some(newest + 1), count)?);
        }
        all.sort_by_key(|activity| Reverse(activity.position));
        Ok(all)
    }

    /// The position of the change that was last made or redone, for `Undo`, or last undone, for
    /// `Redo`. It is in `workflow`, or else in one of the caller's own project; with no project,
    /// in one that has none.
    pub fn latest_to_reverse(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        direction: Direction,
    ) -> Result<Option<i64>> {
        self.read(|rows| {
            let workflows = match workflow {
                Some(_) => vec![workflow_to_read(rows, caller, workflow)?],
                None => own_workflows(rows, caller)?,
            };
            let mut is_archived: HashMap<Uuid, bool> =
                workflows.iter().map(|workflow| (workflow.uuid, workflow.archived)).collect();
            let mut met = HashSet::new();
            rows.find_step(i64::MAX, &format!("{IS_OWN} AND changes <> '[]'"), |step| {
                // Of an archived workflow only the last entry, which archived it, can be reversed.
                if *is_archived.get(&step.workflow)? {
                    is_archived.remove(&step.workflow);
                }
                (met.insert(step.change) && step.offers == direction).then_some(step.change)
            })
        })
    }
}
