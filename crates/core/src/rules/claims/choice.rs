//! Chooses the task that a claim gets.

use std::collections::HashSet;

use uuid::Uuid;

use super::collisions::{Footprints, Rivals};
use super::lease::Leases;
use crate::db::Rows;
use crate::model::{Agent, Priority, Result, Scheduled, Task};
use crate::rules::awaited_by;

/// How many ready tasks a claim looks through for one that suits it.
pub(crate) const LOOKAHEAD: u32 = 50;

/// First a task that the agent holds, then one whose agent has gone, then a ready one.
pub(super) fn choose(
    rows: Rows,
    workflow: Uuid,
    agent: Option<&Agent>,
    group: Option<Uuid>,
    lacking: &HashSet<Uuid>,
    footprints: &mut Footprints,
) -> Result<Option<Task>> {
    if let Some(agent) = agent {
        // An agent that has split its task goes on to the parts.
        let mut held = rows.tasks_claimed_by(workflow, &agent.handle)?.into_iter();
        if let Some(own) = held.find(|held| !held.has_open_subtasks) {
            return Ok(Some(own.task));
        }
    }
    if let Some(lapsed) = first_lapsed(rows, workflow, group)? {
        return Ok(Some(lapsed.task));
    }

    let liked = |limit| candidates(rows, workflow, agent, group, lacking, limit);
    let limit = if lacking.is_empty() { 1 } else { LOOKAHEAD };
    let Some(first) = liked(limit)?.into_iter().next() else { return Ok(None) };
    let Some(rivals) = Rivals::listing_like(rows, &first, agent)? else { return Ok(Some(first)) };
    Ok(footprints.first_clear(liked(LOOKAHEAD + 1)?, &rivals)?.or(Some(first)))
}

/// The most urgent lapsed task that nothing has come to hold up since it was claimed.
pub(crate) fn first_lapsed(
    rows: Rows,
    workflow: Uuid,
    group: Option<Uuid>,
) -> Result<Option<Scheduled>> {
    let mut open = Vec::new();
    for task in Leases::new(rows).lapsed_tasks(workflow)? {
        let held = rows.scheduled(task)?;
        if rows.other_assignee(&held.task)?.is_none() {
            open.push(held);
        }
    }
    Ok(open
        .into_iter()
        .filter(|held| held.is_free() && (group.is_none() || held.task.group == group))
        .min_by_key(|held| held.task.offer_order(held.urgency)))
}

/// The ready tasks in the order that this claim likes them: those whose dependencies' code it has,
/// and of these its own group, where its context is already paid for. But nothing keeps a critical
/// task waiting.
pub(crate) fn candidates(
    rows: Rows,
    workflow: Uuid,
    agent: Option<&Agent>,
    group: Option<Uuid>,
    lacking: &HashSet<Uuid>,
    limit: u32,
) -> Result<Vec<Task>> {
    let mut ready = match group {
        Some(group) => rows.ready_in_group(group, limit)?,
        None => rows.ready_tasks(workflow, limit)?,
    };
    let own_group = agent.filter(|agent| agent.workflow == workflow).and_then(|agent| agent.group);
    if let (None, Some(own_group)) = (group, own_group) {
        ready.splice(..0, rows.ready_in_group(own_group, limit)?);
    }
    let mut ranked = Vec::new();
    for Scheduled { task, urgency, .. } in ready {
        let lacks = !lacking.is_empty()
            && awaited_by(rows, task.uuid)?.iter().any(|it| lacking.contains(&it.uuid));
        ranked.push(((urgency != Some(Priority::Critical), lacks), task));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, task)| task).collect())
}
