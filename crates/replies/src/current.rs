//! Where a plan stands, and which task comes next.

use serde::Serialize;
use workflow_base::object;
use workflow_core::context::{Briefing, TaskView};
use workflow_core::model::{Notice, Status, TaskId};
use workflow_core::views::{Current, InFlight, Offer};

use crate::workflows::heading;
use crate::{ToolSet, advice, briefing, those_that_apply};

pub fn reply(
    current: &Current<Briefing, InFlight>,
    tools: ToolSet,
    resume: Option<String>,
) -> impl Serialize {
    let (reason, briefing, nothing) = match &current.offer {
        Offer::Next { task, reason } => {
            (reason.to_string(), Some(briefing::reply(task, tools)), None)
        }
        Offer::Nothing { why } => (String::new(), None, Some(no_task(why))),
    };
    let heading = heading(&current.workflow_id, &current.feature_name, current.progress);
    // `in_flight` has no bound, and must not push the rest onto a later page.
    object! { ..heading, resume?, reason, ..briefing, ..nothing, in_flight?: &current.in_flight }
}

pub fn minimal(current: &Current<TaskView, TaskId>) -> impl Serialize {
    let (task, nothing) = match &current.offer {
        Offer::Next { task: TaskView { id, name, description, dependencies, .. }, .. } => {
            (Some(object! { id, name, description, dependencies }), None)
        }
        Offer::Nothing { why } => (None, Some(no_task(why))),
    };
    let progress = current.progress.to_string();
    object! { task?, ..nothing, progress, in_flight?: &current.in_flight }
}

fn no_task(why: &[Notice]) -> impl Serialize {
    object! { task: (), message: advice::notices(why) }
}

/// `is_guess`: other workflows are active, and the call named none.
pub fn how_to_resume(current: &Current<Briefing, InFlight>, is_guess: bool) -> Option<String> {
    let Current { workflow_id, in_flight, offer, .. } = current;
    let has = |status| in_flight.iter().any(|task| task.status == status && !task.lapsed);
    let offered = match offer {
        Offer::Next { task, .. } => Some(task.task.status),
        Offer::Nothing { .. } => None,
    };
    let how_to_approve = format!(
        "Only the user can approve a task in review: under Needs you in the window, or with their \
         own `workflow-manager approve {workflow_id} TASK`."
    );
    let steps = [
        (is_guess, "Other workflows are active too, so pass workflow_id when you claim."),
        (
            offered == Some(Status::InProgress)
                || in_flight.iter().any(|task| task.lapsed && task.waits_for.is_none()),
            "workflow_claim_task takes up a task whose agent has stopped, with its checkpoints.",
        ),
        (
            has(Status::InProgress),
            "If an in_progress task is from a conversation that has ended, take it up with \
             workflow_claim_task (task_id, takeover: true). If its agent is still at work, claim \
             the next task instead.",
        ),
        (
            in_flight.iter().any(|task| task.status == Status::Blocked && !task.on_hold),
            "Put a blocked task's question to the user, and pass on their reply as the answer of \
             workflow_update_progress.",
        ),
        (
            in_flight.iter().any(|task| task.on_hold),
            "Leave a task that is on_hold: only the user can let it go on.",
        ),
        (has(Status::Review), &how_to_approve),
    ];
    Some(those_that_apply(&steps)).filter(|text| !text.is_empty())
}
