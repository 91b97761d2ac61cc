//! The review of a plan.

use serde::Serialize;
use serde_json::{Map, json};
use workflow_base::object;
use workflow_core::review::{Applied, Review};

use crate::sentences;

/// These two grow with the plan, and would crowd out the findings.
const MOST_ESTIMATES: usize = 50;
const MOST_OF_PATH: usize = 50;
/// Of more applied links than this, only the count is told.
const MOST_APPLIED_LINKS: usize = 50;

/// The suggestions that it lists are those still open, so none looks unapplied that is not.
pub fn applied(Applied { dependencies, groups, mut after }: Applied) -> impl Serialize {
    let by_task = dependencies.chunk_by(|a, b| a.task == b.task).map(|links| {
        (links[0].task.to_string(), links.iter().map(|link| json!(link.depends_on)).collect())
    });
    let is_listed = dependencies.len() <= MOST_APPLIED_LINKS;
    let now_waits_for = if is_listed { by_task.collect() } else { Map::new() };
    let applied =
        object! { dependencies: dependencies.len(), groups: groups.len(), now_waits_for? };
    // Applying changes no estimate.
    after.estimates.clear();
    object! { applied, ..review: reply(after) }
}

pub fn reply(review: Review) -> impl Serialize {
    let Review { mut forecast, estimates, suggested_granularity, minutes_if_applied, .. } = review;
    let mut capped = sentences(&review.capped);
    for (name, count, most) in [
        ("estimated_minutes", estimates.len(), MOST_ESTIMATES),
        ("critical_path", forecast.critical_path.len(), MOST_OF_PATH),
    ] {
        capped.extend((count > most).then(|| format!("{name} shows the first {most} of {count}.")));
    }
    forecast.critical_path.truncate(MOST_OF_PATH);
    let forecast = object! {
        agents: forecast.agents,
        minutes: forecast.minutes,
        work_minutes: forecast.work_minutes,
        critical_path: forecast.critical_path,
        critical_minutes: forecast.critical_minutes,
        useful_agents: forecast.useful_agents,
        measured_tasks?: Some(forecast.measured_tasks).filter(|count| *count > 0),
        given_estimate_percent?: Some(forecast.given_estimate_percent).filter(|it| *it != 100),
        minutes_if_applied?,
        guess?: forecast.is_guess,
    };
    let estimates = estimates.iter().take(MOST_ESTIMATES);
    let estimated_minutes =
        Map::from_iter(estimates.map(|it| (it.task.to_string(), it.minutes.into())));
    let problems = review.problems.iter().map(|it| {
        object! { task_ids: it.tasks(), kind: json!(it)["kind"].take(), message: it.to_string() }
    });
    let dependencies = review.suggested_dependencies.iter().map(|it| {
        object! { task_id: it.task, depends_on: it.depends_on, reason: it.reason.to_string() }
    });
    let groups = review.suggested_groups.into_iter();
    let groups = groups.map(|it| object! { name: it.name, task_ids: it.tasks });
    // What is short comes first, to be on the first page.
    object! {
        forecast, suggested_granularity, estimated_minutes?, capped?,
        problems: Vec::from_iter(problems),
        suggested_dependencies: Vec::from_iter(dependencies),
        suggested_groups: Vec::from_iter(groups),
    }
}
