//! Puts tasks at a place in the order in which they are offered.

use std::collections::HashSet;

use uuid::Uuid;

use crate::db::{Rows, Writer};
use crate::model::{Cause, Code, Error, Priority, Result, Task, TaskId, Workflow};
use crate::rules::lookup::find_task;

/// A place beside a task of the same urgency.
pub(crate) struct Place {
    beside: Uuid,
    is_after: bool,
    urgency: Option<Priority>,
}

impl Place {
    /// `None` where priority alone already puts `tasks` between the two.
    pub(crate) fn between(
        rows: Rows,
        workflow: &Workflow,
        tasks: &[Task],
        [above, below]: [Option<TaskId>; 2],
    ) -> Result<Option<Self>> {
        let beside = |id: Option<TaskId>, is_after| -> Result<Option<Self>> {
            let Some(id) = id else { return Ok(None) };
            let beside = find_task(rows, workflow, &id.to_string())?.uuid;
            Ok(Some(Self { beside, is_after, urgency: rows.scheduled(beside)?.urgency }))
        };
        let (above, below) = (beside(above, true)?, beside(below, false)?);
        let urgencies = tasks.iter().map(|task| Ok(rows.scheduled(task.uuid)?.urgency));
        let urgencies: HashSet<_> = urgencies.collect::<Result<_>>()?;
        let is_outranked = |urgency: &Option<Priority>| {
            above.as_ref().is_some_and(|above| above.urgency < *urgency)
                || below.as_ref().is_some_and(|below| below.urgency > *urgency)
        };
        if urgencies.iter().any(is_outranked) {
            let reason = "Priority comes before order. Change the task's priority to put it there.";
            return Err(Error::new(Code::Conflict, reason).because(Cause::Outranked));
        }
        Ok(above.into_iter().chain(below).find(|place| urgencies.contains(&place.urgency)))
    }

    /// Numbers as few tasks as it can. Those with no order come last, so any that are to stay in
    /// front must get one.
    pub(crate) fn fill(&self, writer: &mut Writer, workflow: Uuid, tasks: &[Task]) -> Result<()> {
        let moving: HashSet<Uuid> = tasks.iter().map(|task| task.uuid).collect();
        let peers = writer.all_scheduled(workflow)?.into_iter();
        let mut peers: Vec<Task> =
            peers.filter(|peer| peer.urgency == self.urgency).map(|peer| peer.task).collect();
        peers.sort_by_key(|task| task.offer_order(None));
        let at = peers.iter().take_while(|task| task.uuid != self.beside).count();
        let behind = peers.split_off(peers.len().min(at + usize::from(self.is_after)));
        let is_moving = |task: &&Task| moving.contains(&task.uuid);

        let mut last = None;
        let mut number = |task: &Task, last: &mut Option<i64>| {
            *last = Some(last.map_or(1, |last| last.saturating_add(1)));
            writer.update(task, &Task { order: *last, ..task.clone() })
        };
        for task in peers.iter().filter(|task| !is_moving(task)) {
            match task.order {
                Some(order) => last = Some(order),
                None => number(task, &mut last)?,
            }
        }
        for task in peers.iter().chain(&behind).filter(is_moving) {
            number(task, &mut last)?;
        }
        for task in behind.iter().filter(|task| !is_moving(task)) {
            if task.order.is_none() || task.order > last {
                break;
            }
            number(task, &mut last)?;
        }
        Ok(())
    }
}
