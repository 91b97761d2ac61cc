//! What each task came to, for a reader who was not there.

use serde::Serialize;

use super::Shortlist;
use super::work::Work;
use crate::Result;
use crate::context::TaskOutput;
use crate::plan::{Status, TaskId};
use crate::store::Rows;
use crate::wording::excerpt;

const LISTED_TASKS: usize = 100;
const LISTED_DECISIONS: usize = 5;

/// Long texts end with their full length.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct TaskLine {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    pub estimated_minutes: Option<u32>,
    /// This and the rest are only for a task that is completed or in review.
    pub seconds: Option<u64>,
    pub summary: String,
    pub decisions: Shortlist<String>,
}

pub(super) fn lines(rows: Rows, work: &Work) -> Result<Shortlist<TaskLine>> {
    Shortlist::of((0..work.plan.nodes.len()).collect(), LISTED_TASKS).try_map(|at| {
        let task = work.task(at);
        let output = rows.output(task.uuid)?.filter(|_| task.is_done()).unwrap_or_default();
        let TaskOutput { summary, key_decisions, .. } = TaskOutput::of(task.id, output);
        let decisions = key_decisions.iter().map(|decision| excerpt(decision)).collect();
        Ok(TaskLine {
            id: task.id,
            name: task.name.clone(),
            status: task.status,
            estimated_minutes: task.estimated_minutes,
            seconds: work.seconds(at).filter(|_| task.is_done()),
            summary: excerpt(&summary),
            decisions: Shortlist::of(decisions, LISTED_DECISIONS),
        })
    })
}
