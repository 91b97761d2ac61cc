//! When a plan will be finished, and how many agents it can use.

use serde::Serialize;

use super::estimates::{Estimates, in_minutes};
use super::simulation::Simulation;
use crate::model::{At, Invalid, Result, Status, TaskId};
use crate::rules::Snapshot;

pub(crate) const MOST_AGENTS: u32 = 1_000;

/// Minutes are working time from now, and assume that the person answers and reviews at once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Forecast {
    pub agents: u32,
    /// Until the last task is finished.
    pub minutes: u32,
    /// All the work that is left, added up.
    pub work_minutes: u32,
    /// The longest chain of unfinished work, first to last.
    pub critical_path: Vec<TaskId>,
    /// No number of agents is faster than this.
    pub critical_minutes: u32,
    /// More agents than this do not finish sooner. 0 when nothing is left.
    pub useful_agents: u32,
    /// How many measured tasks of the project the estimates are corrected by.
    pub measured_tasks: u32,
    /// Given estimates count for this share of what they say: 10 where work is ten times faster.
    pub given_estimate_percent: u32,
    /// Work is left, none of it has an estimate, and no time has been measured.
    pub is_guess: bool,
}

impl Forecast {
    pub(crate) fn of(plan: &Snapshot, estimates: &Estimates, agents: Option<u32>) -> Result<Self> {
        Ok(Self::for_each(plan, estimates, [agents])?.remove(0))
    }

    pub(crate) fn for_each(
        plan: &Snapshot,
        estimates: &Estimates,
        agents: impl IntoIterator<Item = Option<u32>>,
    ) -> Result<Vec<Self>> {
        let checked = |agents| match agents {
            None => Ok(plan.agents_at_work().clamp(1, MOST_AGENTS)),
            Some(agents @ 1..=MOST_AGENTS) => Ok(agents),
            Some(agents) => {
                let written = agents.to_string();
                Err(Invalid::OutOfRange { written, low: 1, high: MOST_AGENTS }).at("agents")
            }
        };
        let agents = agents.into_iter().map(checked).collect::<Result<Vec<u32>>>()?;
        let path = plan.critical_path(estimates);
        let critical_seconds = path.iter().map(|&at| estimates.left[at]).sum();
        let simulation = Simulation::of(plan, estimates);
        let tasks = plan.nodes.iter().map(|node| &node.task);
        let left = tasks.filter(|task| !task.status.is_finished());
        let given: Vec<_> = left.map(|task| task.estimated_minutes).collect();
        let lacks_estimates = !given.is_empty() && given.iter().all(Option::is_none);
        let useful_agents = useful_agents(&simulation, estimates) as u32;
        let forecast = |agents| Self {
            agents,
            minutes: in_minutes(simulation.run(agents as usize).seconds),
            work_minutes: estimates.minutes_left(),
            critical_path: plan.ids(&path),
            critical_minutes: in_minutes(critical_seconds),
            useful_agents,
            measured_tasks: estimates.measured_tasks as u32,
            given_estimate_percent: (100.0 * estimates.factor_for_given).round() as u32,
            is_guess: lacks_estimates && estimates.measured_tasks == 0,
        };
        Ok(agents.into_iter().map(forecast).collect())
    }
}

pub(crate) fn minutes_to_finish(plan: &Snapshot, estimates: &Estimates, agents: u32) -> u32 {
    in_minutes(Simulation::of(plan, estimates).run(agents as usize).seconds)
}

/// The fewest that finish in the same minute as any number would, found by halving.
fn useful_agents(simulation: &Simulation, estimates: &Estimates) -> usize {
    let unlimited = simulation.run(usize::MAX);
    let work: u64 = estimates.left.iter().sum();
    let mut enough = unlimited.most_at_once;
    let mut fewest = (work / (unlimited.seconds + 90)).max(1) as usize;
    while fewest < enough {
        let agents = fewest.midpoint(enough);
        match in_minutes(simulation.run(agents).seconds) <= in_minutes(unlimited.seconds) {
            true => enough = agents,
            false => fewest = agents + 1,
        }
    }
    enough
}

impl Snapshot {
    /// While a task has open subtasks, the work is theirs.
    fn agents_at_work(&self) -> u32 {
        let started = self.nodes.iter().filter(|node| node.task.status == Status::InProgress);
        started.filter(|node| !node.subtasks.iter().any(|&at| self.is_unfinished(at))).count()
            as u32
    }
}
