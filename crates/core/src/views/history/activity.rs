//! A workflow's history as a person reads it: who did what, and whether it can be taken back.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::names::Names;
use super::summary::{ChangeSummary, Gist};
use crate::caller::Caller;
use crate::db::{Rows, Steps, Store};
use crate::model::{
    Action, Actor, Conflict, Direction, Entity, Entry, Result, Workflow, record_in, short_id,
};
use crate::rules::{read_in, visible_workflows, workflow_to_read};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Activity {
    pub position: i64,
    pub at: Timestamp,
    /// The agent's label, handle or client, with any teammate's name; `None` for the person.
    pub who: Option<String>,
    /// Tells a teammate in person from an agent.
    pub is_by_agent: bool,
    /// Set when this entry is an undo or a redo. `summary` then tells of the change that it reverses.
    pub reverses: Option<Direction>,
    pub summary: ChangeSummary,
    /// What can be asked for next. `Redo` means that the change stands undone.
    pub offers: Option<Direction>,
}

impl Activity {
    fn of(rows: Rows, names: &mut Names, gist: &Gist) -> Result<Self> {
        let entry = &gist.entry;
        let original = entry.reverts.map(|at| Gist::at(rows, at)).transpose()?.flatten();
        let agent = entry.handle.as_deref().map(|handle| rows.agent(handle)).transpose()?.flatten();
        let latest = rows.last_reversing_action(entry.position)?;
        Ok(Self {
            position: entry.position,
            at: entry.at,
            who: match &entry.actor {
                Actor::Agent(client) => agent.and_then(|a| a.shown_name()).or(Some(client.clone())),
                Actor::Person => entry.person_told_of(rows)?,
            },
            is_by_agent: entry.actor != Actor::Person,
            reverses: Direction::of(entry.action),
            summary: ChangeSummary::of(names, original.as_ref().unwrap_or(gist))?,
            offers: entry.next_reversal(latest).and_then(Direction::of),
        })
    }
}

impl Entry {
    /// A conflict is told of whoever lost a change, who need not be the one whose sync found it.
    fn person_told_of(&self, rows: Rows) -> Result<Option<String>> {
        let raised = self.changes.iter().find(|change| {
            (self.action, change.entity) == (Action::Merge, Entity::Conflict)
                && change.before.is_none()
        });
        let Some(raised) = raised else { return Ok(self.person.clone()) };
        let loser = record_in::<Conflict>(raised)?.person;
        let is_own = rows.share(self.workflow)?.is_some_and(|share| share.person == loser);
        Ok(Some(loser).filter(|_| !is_own))
    }
}

/// Up to `limit` of a workflow's entries, newest first, from below the position `before`.
pub fn activity(
    store: &Store,
    workflow: &str,
    before: Option<i64>,
    limit: u32,
) -> Result<Vec<Activity>> {
    read_in(store, workflow, |rows, Workflow { uuid: workflow, .. }| {
        let mut names = Names::new(rows, workflow);
        let positions = rows.positions_before(workflow, before.unwrap_or(i64::MAX), limit)?;
        let entries = positions.into_iter().filter_map(|at| Gist::at(rows, at).transpose());
        entries.map(|gist| Activity::of(rows, &mut names, &gist?)).collect()
    })
}

/// What the entry at `position` did.
pub fn entry_summary(store: &Store, position: i64) -> Result<Option<ChangeSummary>> {
    store.read(|rows| {
        let gist = Gist::at(rows, position)?;
        gist.map(|it| ChangeSummary::of(&mut Names::new(rows, it.entry.workflow), &it)).transpose()
    })
}

/// Like `activity`, over all the workflows that the caller sees.
pub fn project_activity(
    store: &Store,
    caller: &Caller,
    before: Option<i64>,
    limit: u32,
) -> Result<Vec<Activity>> {
    // For each workflow, its newest position and how many of the entries are its own.
    let mut shares: HashMap<Uuid, (i64, u32)> = HashMap::new();
    store.read(|rows| {
        let seen: HashSet<Uuid> =
            visible_workflows(rows, caller)?.iter().map(|workflow| workflow.uuid).collect();
        let mut room = limit;
        rows.find_step(before.unwrap_or(i64::MAX), Steps::Told, |step| {
            if room > 0 && seen.contains(&step.workflow) {
                shares.entry(step.workflow).or_insert((step.position, 0)).1 += 1;
                room -= 1;
            }
            (room == 0).then_some(())
        })
    })?;
    let mut all = Vec::new();
    for (workflow, (newest, count)) in shares {
        all.extend(activity(store, &short_id(workflow), Some(newest + 1), count)?);
    }
    all.sort_by_key(|activity| Reverse(activity.position));
    Ok(all)
}

/// The position of the change that was last made or redone, for `Undo`, or last undone, for
/// `Redo`. It is in `workflow`, or else in one of the caller's own project; with no project,
/// in one that has none.
pub fn latest_to_reverse(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    direction: Direction,
) -> Result<Option<i64>> {
    store.read(|rows| {
        let workflows = match workflow {
            Some(_) => vec![workflow_to_read(rows, caller, workflow)?],
            None => {
                // A change is never guessed in a workflow that the caller only sees.
                let seen = visible_workflows(rows, caller)?.into_iter();
                seen.filter(|it| it.project.is_some() == caller.project.is_some()).collect()
            }
        };
        let mut is_archived: HashMap<Uuid, bool> =
            workflows.iter().map(|workflow| (workflow.uuid, workflow.archived)).collect();
        let mut met = HashSet::new();
        rows.find_step(i64::MAX, Steps::OwnChanges, |step| {
            // Of an archived workflow only the last entry, which archived it, can be reversed.
            if *is_archived.get(&step.workflow)? {
                is_archived.remove(&step.workflow);
            }
            (met.insert(step.change) && step.offers == direction).then_some(step.change)
        })
    })
}
