//! How a workflow's work has gone: figures for an agent or a pull request, and series for charts.
//!
//! Every list has a bound, so a report is as small for 100,000 tasks as for 100. Only a
//! [`FullReport`] lists every task.

mod bottlenecks;
mod charts;
mod full;
mod stalls;
mod tasks;
mod times;
mod work;

use serde::Serialize;
use workflow_base::Timestamp;

use self::work::WorkLog;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::evidence::{Unmerged, unmerged_in};
use crate::model::{Progress, Result, Served, Status, Trust, Workflow, WorkflowStatus};
use crate::project::Disk;
use crate::rules::{Estimates, Forecast, Snapshot, read_in, workflow_to_read};

pub use self::bottlenecks::Bottleneck;
pub use self::charts::{AgentTimeline, BurnUpPoint, WorkSpan};
pub use self::full::{FullReport, TaskWork, full_report};
pub use self::stalls::{Stall, StallKind};
pub use self::tasks::TaskLine;
pub use self::times::{AgentTime, Comparison, Throughput, Time, TypeTime};
pub use self::work::Worker;

const LISTED_ROWS: usize = 20;

/// The first items of a list, and how many it has in all.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Shortlist<T> {
    pub items: Vec<T>,
    pub count: u32,
}

impl<T> Shortlist<T> {
    fn of(mut items: Vec<T>, most: usize) -> Self {
        let count = items.len() as u32;
        items.truncate(most);
        Self { items, count }
    }

    fn try_map<U>(self, change: impl FnMut(T) -> Result<U>) -> Result<Shortlist<U>> {
        let items = self.items.into_iter().map(change).collect::<Result<_>>()?;
        Ok(Shortlist { items, count: self.count })
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Report {
    pub workflow_id: String,
    pub feature_name: String,
    pub description: String,
    pub status: WorkflowStatus,
    pub at: Timestamp,
    pub progress: Progress,
    /// Statuses that no task has are left out.
    pub counts: Vec<StatusCount>,
    pub trust: TrustCounts,
    /// Completed, and not in the main checkout. The oldest first.
    pub unmerged: Vec<Unmerged>,
    pub unmerged_count: u32,
    pub throughput: Throughput,
    /// Of all completed tasks.
    pub time: Time,
    /// The most time first.
    pub by_type: Shortlist<TypeTime>,
    /// The most time first.
    pub by_agent: Shortlist<AgentTime>,
    /// The longest first.
    pub stalls: Shortlist<Stall>,
    /// The most awaited first.
    pub bottlenecks: Vec<Bottleneck>,
    /// For the agents now at work. `None` when no work is left.
    pub forecast: Option<Forecast>,
    /// By tool, the most tokens first.
    pub served: Vec<Served>,
    /// In id order.
    pub tasks: Shortlist<TaskLine>,
}

/// Of the completed tasks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TrustCounts {
    pub reported: u32,
    pub checked: u32,
    pub approved: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct StatusCount {
    pub status: Status,
    pub count: u32,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Insights {
    pub report: Report,
    /// Oldest first. Each point holds until the next.
    pub burn_up: Vec<BurnUpPoint>,
    /// The agents that worked last, in the order in which they began.
    pub timeline: Shortlist<AgentTimeline>,
}

pub fn report(store: &Store, caller: &Caller, workflow: Option<&str>) -> Result<Report> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let plan = Snapshot::in_brief(rows, &workflow)?;
        let work = WorkLog::of(rows, &workflow, &plan)?;
        Report::of(rows, &Disk::beside(store), workflow, &work)
    })
}

/// The report with the series for the window's charts.
pub fn insights(store: &Store, workflow: &str) -> Result<Insights> {
    read_in(store, workflow, |rows, workflow| {
        let plan = Snapshot::in_brief(rows, &workflow)?;
        let work = WorkLog::of(rows, &workflow, &plan)?;
        Ok(Insights {
            burn_up: charts::burn_up(&plan, rows.now),
            timeline: charts::timeline(&work),
            report: Report::of(rows, &Disk::beside(store), workflow, &work)?,
        })
    })
}

impl Report {
    fn of(rows: Rows, disk: &Disk, workflow: Workflow, work: &WorkLog) -> Result<Self> {
        let counts = rows.counts(workflow.uuid)?;
        let estimates = Estimates::of(rows, &workflow, work.plan)?;
        let progress = counts.progress();
        let statuses = Status::WORDS.iter().filter_map(|word| word.parse().ok());
        let by_status = statuses.map(|status| StatusCount { status, count: counts.of(status) });
        let forecast = Forecast::of(work.plan, &estimates, None)?;
        let served = rows.served(workflow.uuid)?;
        let [checked, approved] =
            [Trust::Checked, Trust::Approved].map(|it| rows.completed_with(workflow.uuid, it));
        let (checked, approved) = (checked?, approved?);
        let unmerged = Shortlist::of(unmerged_in(rows, disk, &workflow)?, LISTED_ROWS);
        Ok(Self {
            trust: TrustCounts {
                reported: counts.of(Status::Completed) - checked - approved,
                checked,
                approved,
            },
            unmerged: unmerged.items,
            unmerged_count: unmerged.count,
            workflow_id: workflow.id(),
            status: counts.workflow_status(&workflow),
            at: rows.now,
            progress,
            counts: by_status.filter(|status| status.count > 0).collect(),
            throughput: Throughput::of(work, rows.now),
            time: Time::of(work, work.completed()),
            by_type: Shortlist::of(times::by_type(work), LISTED_ROWS),
            by_agent: Shortlist::of(times::by_agent(work), LISTED_ROWS),
            stalls: stalls::find(rows, &workflow, work, &estimates)?,
            bottlenecks: bottlenecks::find(work.plan),
            forecast: Some(forecast).filter(|it| !it.critical_path.is_empty()),
            served,
            tasks: tasks::lines(rows, work)?,
            feature_name: workflow.name,
            description: workflow.description,
        })
    }
}
