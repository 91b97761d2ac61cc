//! The review of a plan.

use serde_json::{Map, Value, json};
use workflow_core::review::{
    self, Applied, PlanProblem, Review, SuggestedDependency, SuggestedGroup,
};
use workflow_core::rules::Forecast;

use super::{CURSOR, Run, Tool, WORKFLOW, written};
use crate::arguments::{Field, Kind, field};
use crate::reply::{joined, without_empty};

const AGENTS: Field = field("agents", Kind::Count);
const APPLY: Field = field("apply", Kind::Flag);

/// These two grow with the plan, and would crowd out the findings.
const MOST_ESTIMATES: usize = 50;
const MOST_OF_PATH: usize = 50;
/// Of more applied links than this, only the count is told.
const MOST_APPLIED_LINKS: usize = 50;

pub(super) const TOOLS: &[Tool] = &[Tool {
    name: "workflow_review_plan",
    about: "Find a plan's problems, missing dependencies, groups and finish time. apply adds the \
            suggestions.",
    fields: &[WORKFLOW, AGENTS, APPLY, CURSOR],
    example: "{}",
    is_lean: false,
    run: Run::ReadUnless {
        flag: APPLY.name,
        read: |store, call| {
            let agents = call.arguments.get(AGENTS.name)?;
            Ok(reply(review::review_plan(store, &call.caller, call.workflow(), agents)?))
        },
        write: |store, call| {
            let agents = call.arguments.get(AGENTS.name)?;
            written(review::apply_review(store, &call.caller, call.workflow(), agents)?, applied)
        },
    },
}];

/// The suggestions that it lists are those still open, so none looks unapplied that is not.
fn applied(Applied { dependencies, groups, mut after }: Applied) -> Value {
    let mut applied = json!({ "dependencies": dependencies.len(), "groups": groups.len() });
    if (1..=MOST_APPLIED_LINKS).contains(&dependencies.len()) {
        let by_task = dependencies.chunk_by(|a, b| a.task == b.task).map(|links| {
            (links[0].task.to_string(), links.iter().map(|link| json!(link.depends_on)).collect())
        });
        applied["now_waits_for"] = by_task.collect::<Map<_, _>>().into();
    }
    // Applying changes no estimate.
    after.estimates.clear();
    joined([json!({ "applied": applied }), reply(after)])
}

fn reply(review: Review) -> Value {
    let mut capped: Vec<String> = review.capped.iter().map(ToString::to_string).collect();
    for (name, count, most) in [
        ("estimated_minutes", review.estimates.len(), MOST_ESTIMATES),
        ("critical_path", review.forecast.critical_path.len(), MOST_OF_PATH),
    ] {
        capped.extend((count > most).then(|| format!("{name} shows the first {most} of {count}.")));
    }
    let estimates = review.estimates.iter().take(MOST_ESTIMATES);
    let estimates: Map<String, Value> =
        estimates.map(|estimate| (estimate.task.to_string(), estimate.minutes.into())).collect();
    // What is short comes first, to be on the first page.
    let reply = json!({
        "forecast": forecast(review.forecast, review.minutes_if_applied, review.is_guess),
        "suggested_granularity": review.suggested_granularity,
        "estimated_minutes": estimates,
        "capped": capped,
        "problems": review.problems.iter().map(problem).collect::<Value>(),
        "suggested_dependencies":
            review.suggested_dependencies.iter().map(dependency).collect::<Value>(),
        "suggested_groups": review.suggested_groups.iter().map(group).collect::<Value>(),
    });
    without_empty(reply, &["estimated_minutes", "capped"])
}

fn forecast(mut forecast: Forecast, minutes_if_applied: Option<u32>, is_guess: bool) -> Value {
    forecast.critical_path.truncate(MOST_OF_PATH);
    let mut fields = json!(forecast);
    if forecast.measured_tasks == 0 {
        fields["measured_tasks"] = Value::Null;
    }
    if forecast.given_estimate_percent == 100 {
        fields["given_estimate_percent"] = Value::Null;
    }
    fields["minutes_if_applied"] = json!(minutes_if_applied);
    fields["guess"] = json!(is_guess.then_some(true));
    without_empty(
        fields,
        &["measured_tasks", "given_estimate_percent", "minutes_if_applied", "guess"],
    )
}

fn problem(problem: &PlanProblem) -> Value {
    json!({ "task_ids": problem.tasks(), "kind": json!(problem)["kind"], "message": problem.to_string() })
}

fn dependency(link: &SuggestedDependency) -> Value {
    json!({ "task_id": link.task, "depends_on": link.depends_on, "reason": link.reason.to_string() })
}

fn group(group: &SuggestedGroup) -> Value {
    json!({ "name": group.name, "task_ids": group.tasks })
}
