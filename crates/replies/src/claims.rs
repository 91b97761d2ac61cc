//! Claiming a task, reporting on it and finishing it.

use serde::Serialize;
use workflow_base::object;
use workflow_core::model::{Status, TaskId, Trouble};
use workflow_core::ops::{Claimed, Completed, Decided, Updated};

use crate::{Audience, ToolSet, advice, briefing};

pub fn claimed(claimed: &Claimed, has_waited: bool, tools: ToolSet) -> impl Serialize {
    let how_to_wait = match claimed.is_worth_waiting {
        true if has_waited => " The wait ran out. Call again with your agent to wait longer.",
        true => " To wait, call workflow_claim_task with your agent and wait_seconds.",
        false => "",
    };
    object! {
        agent: &claimed.agent,
        progress: claimed.progress.to_string(),
        message?: advice::notices(&claimed.notices) + how_to_wait,
        task?: claimed.briefing.is_none().then_some(()),
        ..briefing: claimed.briefing.as_ref().map(|task| briefing::reply(task, tools)),
    }
}

pub fn unconfirmed(task: TaskId, trouble: &Trouble) -> String {
    let why = advice::trouble(trouble);
    format!("The team has not heard of this claim, so a teammate may start {task} too. {why}")
}

pub fn updated(done: Updated) -> impl Serialize {
    let in_review = in_review(&done.workflow_id, done.task_id);
    let message = match done.status {
        Status::Blocked if done.is_on_hold => Some(
            "It is on hold, so stop work on it. Only the user can lift that. Claim another task.",
        ),
        Status::Blocked => Some(
            "It waits for the user. Ask them here and pass on their reply as answer. Or call \
             workflow_claim_task (agent, wait_seconds), which gives other work meanwhile, and \
             this task once it is answered.",
        ),
        Status::Review => Some(in_review.as_str()),
        _ if done.was_withdrawn => Some(
            "The question was withdrawn, unanswered. If the user did answer, ask it again with \
             status blocked, then pass on their reply as answer.",
        ),
        Status::Pending if done.was_answered => {
            Some("Saved as the user's answer, passed on by you. Claim the task to go on.")
        }
        _ if done.was_answered => Some("Saved as the user's answer, passed on by you."),
        _ => None,
    };
    let Updated { task_id, status, agent, progress, unblocked, .. } = done;
    object! {
        task_id, task_status: status, agent?, progress: progress.to_string(), unblocked?,
        message?: message.map(str::to_owned),
    }
}

/// An agent is told the status only if it is not the one that it asked for.
pub fn completed(done: &Completed, audience: Audience) -> impl Serialize + use<> {
    let (status, is_agent) = (done.status, audience != Audience::Person);
    let needs_review = is_agent && status == Status::Review;
    object! {
        task_id: done.task_id,
        task_status?: (!is_agent || status != Status::Completed).then_some(status),
        message?: needs_review.then(|| in_review(&done.workflow_id, done.task_id)),
        progress: done.progress.to_string(),
        unblocked?: done.unblocked.clone(),
    }
}

pub fn decided(done: &Decided, warnings: &[String]) -> impl Serialize {
    let Decided { task_id, status, progress, unblocked } = done;
    object! { task_id, task_status: status, progress: progress.to_string(), unblocked, warnings }
}

fn in_review(workflow: &str, task: TaskId) -> String {
    format!(
        "Tell the user that {task} waits for their review, under Needs you in the Workflow Manager \
         window, or with their own `workflow-manager approve {workflow} {task}` or \
         `workflow-manager send-back {workflow} {task} COMMENT`. No tool can approve it."
    )
}

/// To an agent of a run.
pub fn handed_in(task_id: TaskId) -> impl Serialize {
    object! { task_id, message: "Handed in. End your turn now. If it cannot land, you will hear why." }
}

pub fn reported_by_worker(Updated { task_id, status, .. }: Updated) -> impl Serialize {
    let waits = "It waits for the user. End your turn now: their reply starts your next.";
    object! { task_id, task_status: status, message?: (status == Status::Blocked).then_some(waits) }
}
