//! What each task came to, for a reader who was not there.

use serde::Serialize;
use workflow_base::wording::excerpt;

use super::Shortlist;
use super::work::WorkLog;
use crate::db::Rows;
use crate::model::{Result, Status, TaskId, TaskOutput, Trust};

const LISTED_TASKS: usize = 100;

const LISTED_DECISIONS: usize = 5;

/// Long texts end with their full length.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskLine {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    pub estimated_minutes: Option<u32>,
    /// This and the rest are only for a task that is completed or in review.
    pub seconds: Option<u64>,
    /// Only for one that is completed.
    pub trust: Option<Trust>,
    pub changed_tests_or_build: bool,
    pub summary: String,
    pub decisions: Shortlist<String>,
}

pub(super) fn lines(rows: Rows, work: &WorkLog) -> Result<Shortlist<TaskLine>> {
    Shortlist::of((0..work.plan.nodes.len()).collect(), LISTED_TASKS).try_map(|at| {
        let output = result_of(rows, work, at)?;
        let decisions = output.key_decisions.iter().map(|decision| excerpt(decision)).collect();
        Ok(line(
            work,
            at,
            &output,
            excerpt(&output.summary),
            Shortlist::of(decisions, LISTED_DECISIONS),
        ))
    })
}

/// Empty unless the task is completed or in review.
pub(super) fn result_of(rows: Rows, work: &WorkLog, at: usize) -> Result<TaskOutput> {
    let task = work.task(at);
    let output = rows.output(task.uuid)?.filter(|_| task.is_done()).unwrap_or_default();
    Ok(TaskOutput::of(task.id, output))
}

pub(super) fn line(
    work: &WorkLog,
    at: usize,
    output: &TaskOutput,
    summary: String,
    decisions: Shortlist<String>,
) -> TaskLine {
    let task = work.task(at);
    TaskLine {
        id: task.id,
        name: task.name.clone(),
        status: task.status,
        estimated_minutes: task.estimated_minutes,
        seconds: work.seconds(at).filter(|_| task.is_done()),
        trust: (task.status == Status::Completed).then_some(output.trust),
        changed_tests_or_build: output
            .evidence
            .iter()
            .any(|it| it.changed_tests || it.changed_build),
        summary,
        decisions,
    }
}
