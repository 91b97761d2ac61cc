//! All that an exported report shows, from one state of the store.

use workflow_base::Timestamp;

use super::work::{WorkLog, Worker};
use super::{Report, Shortlist, tasks};
use crate::caller::Caller;
use crate::db::Store;
use crate::model::Result;
use crate::project::Disk;
use crate::rules::{Estimates, PortablePaths, Snapshot, workflow_to_read};
use crate::views::Graph;

/// `report.tasks`, `graph.tasks` and `work` each hold every task, in the same order.
#[derive(Debug, Clone)]
pub struct FullReport {
    /// The texts of its tasks are whole.
    pub report: Report,
    pub graph: Graph,
    pub work: Vec<TaskWork>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TaskWork {
    pub worker: Worker,
    /// Left out for a task that was imported finished, with no date.
    pub finished_at: Option<Timestamp>,
    /// Both lists are only for a task that is completed or in review, and only of the project.
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
}

pub fn full_report(store: &Store, caller: &Caller, workflow: Option<&str>) -> Result<FullReport> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let plan = Snapshot::load(rows, &workflow)?;
        let work = WorkLog::of(rows, &workflow, &plan)?;
        let estimates = Estimates::of(rows, &workflow, &plan)?;
        let graph = Graph::of(workflow.name.clone(), &plan, &estimates, |_| true);
        let paths = PortablePaths::of(rows, &workflow)?;
        let task = |at: usize| {
            let output = tasks::result_of(rows, &work, at)?;
            let decisions = Shortlist::of(output.key_decisions.clone(), usize::MAX);
            let stored = work.task(at);
            let done = TaskWork {
                worker: work.worker(at).clone(),
                finished_at: stored.finished_at.filter(|end| *end != stored.created_at),
                created_files: paths.portable_of(&output.created_files),
                modified_files: paths.portable_of(&output.modified_files),
            };
            let summary = marked_if_cut(output.summary.clone(), &output.notes);
            Ok((tasks::line(&work, at, &output, summary, decisions), done))
        };
        let (lines, done) = (0..plan.nodes.len()).map(task).collect::<Result<_>>()?;
        let tasks = Shortlist::of(lines, usize::MAX);
        let report = Report { tasks, ..Report::of(rows, &Disk::beside(store), workflow, &work)? };
        Ok(FullReport { report, graph, work: done })
    })
}

/// A summary that nobody wrote is the start of the notes, and may end inside a word.
fn marked_if_cut(summary: String, notes: &str) -> String {
    let rest = notes.trim().strip_prefix(&summary).unwrap_or_default();
    if summary.is_empty() || rest.is_empty() {
        summary
    } else {
        format!("{}…", summary.trim_end())
    }
}
