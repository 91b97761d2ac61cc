//! Tools that say where a plan stands and what a task needs. They only read.

use serde_json::{Value, json};
use workflow_core::context::{Briefing, DEFAULT_BRIEFING_TOKENS};
use workflow_core::model::Status;
use workflow_core::views::{self, Current, Offer};
use workflow_core::{Result, Store};

use super::{CURSOR, Call, Reach, Run, TASK, Tool, ToolSet, WORKFLOW};
use crate::arguments::{Field, Kind, field};
use crate::reply::{joined, without_empty};

pub(super) const MAX_TOKENS: Field = field("max_tokens", Kind::Count);

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_get_current_task",
        about: "See work in flight and the next task's briefing, without claiming it. \
                To resume in a new conversation, call it with no arguments.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: true,
        run: Run::Read(Reach::OneTask, current),
    },
    Tool {
        name: "workflow_get_current_task_minimal",
        about: "See the next task without its briefing.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Reach::OneTask, current_minimal),
    },
    Tool {
        name: "workflow_get_task_context",
        about: "Get any task's briefing: checkpoints, dependencies' outputs and the context it needs.",
        fields: &[WORKFLOW, TASK, MAX_TOKENS, CURSOR],
        example: r#"{"task_id":"task-1"}"#,
        is_lean: false,
        run: Run::Read(Reach::OneTask, |store, call| {
            let budget: Option<usize> = call.arguments.get(MAX_TOKENS.name)?;
            let budget = budget.unwrap_or(DEFAULT_BRIEFING_TOKENS);
            let found =
                views::task_briefing(store, &call.caller, call.workflow(), call.task(), budget)?;
            Ok(briefing(&found, call.tools))
        }),
    },
];

pub(super) fn briefing(briefing: &Briefing, tools: ToolSet) -> Value {
    workflow_exchange::briefing::reply(briefing, |tool, otherwise| tools.choose(tool, otherwise))
}

fn current(store: &Store, call: &Call) -> Result<Value> {
    let current = views::current_task(store, &call.caller, call.workflow())?;
    let standing = json!({
        "workflow_id": current.workflow_id,
        "feature_name": current.feature_name,
        "progress": current.progress.to_string(),
        "resume": how_to_resume(&current, call.is_guess),
    });
    let offer = match &current.offer {
        Offer::Next { task, reason } => {
            joined([json!({ "reason": reason }), briefing(task, call.tools)])
        }
        Offer::Nothing { why } => json!({ "reason": "", "task": null, "message": why }),
    };
    // Last, since it has no bound, and must not push the rest onto a later page.
    let in_flight = json!({ "in_flight": current.claims });
    Ok(without_empty(joined([standing, offer, in_flight]), &["in_flight", "resume"]))
}

fn how_to_resume(current: &Current<Briefing>, is_guess: bool) -> String {
    let Current { workflow_id, claims: in_flight, offer, .. } = current;
    let has = |status| in_flight.iter().any(|task| task.status == status && !task.lapsed);
    let offered = match offer {
        Offer::Next { task, .. } => Some(task.task.status),
        Offer::Nothing { .. } => None,
    };
    let how_to_approve = format!(
        "Only the user can approve a task in review: under Needs you in the window, or with their \
         own `workflow-manager approve {workflow_id} TASK`."
    );
    let advice = [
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
    advice
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| *text)
        .collect::<Vec<_>>()
        .join(" ")
}

fn current_minimal(store: &Store, call: &Call) -> Result<Value> {
    let current = views::current_task_alone(store, &call.caller, call.workflow())?;
    let offer = match current.offer {
        Offer::Next { task, .. } => json!({
            "task": { "id": task.id, "name": task.name, "description": task.description, "dependencies": task.dependencies },
        }),
        Offer::Nothing { why } => json!({ "task": null, "message": why }),
    };
    let in_flight: Vec<_> = current.in_flight.iter().map(|task| task.id).collect();
    let standing = json!({ "progress": current.progress.to_string(), "in_flight": in_flight });
    Ok(without_empty(joined([offer, standing]), &["in_flight"]))
}
