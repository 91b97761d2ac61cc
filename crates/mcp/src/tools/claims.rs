//! Tools for doing a task: claiming it, reporting on it and finishing it.

use std::time::Duration;

use serde_json::{Value, json};
use workflow_base::tokens::{surely_fits, worst_case_json};
use workflow_core::context::Completion;
use workflow_core::model::{Status, TaskId};
use workflow_core::ops::{self, Claimed, LONGEST_WAIT_SECONDS};
use workflow_core::rules::ClaimRequest;
use workflow_core::{Result, Store};

use super::briefings::{MAX_TOKENS, briefing};
use super::{Call, Effect, Run, TASK, Tool, WORKFLOW, Wait, Written, written};
use crate::arguments::{Field, Kind, field, word};
use crate::paging::{self, PAGE_TOKENS};
use crate::reply::{joined, without_empty};

pub(crate) const AGENT: Field = field("agent", Kind::Name).also(&["agent_id", "handle"]);
pub(super) const CLAIM_NEXT: Field = field("claim_next", Kind::Flag);
const WAIT_SECONDS: Field = field("wait_seconds", Kind::Seconds).also(&["wait"]);
const SET_BY_PROGRESS: &[&str] =
    &["blocked", "in_progress", "review", "pending", "cancelled", "deferred"];

pub(super) const CLAIM: Tool = Tool {
    name: "workflow_claim_task",
    about: "Start the next ready task, or task_id, so no other agent gets it. Returns its \
            briefing and your handle: pass that as agent from then on. wait_seconds (max 50) \
            waits for work or the user's answer. takeover: take task_id from its holder.",
    fields: &[
        WORKFLOW,
        TASK.optional(),
        field("group_id", Kind::Name).also(&["group"]),
        AGENT,
        field("takeover", Kind::Flag),
        WAIT_SECONDS,
        MAX_TOKENS,
    ],
    example: "{}",
    is_lean: true,
    run: Run::Write(Effect::Claims, claim),
};

pub(super) const TOOLS: &[Tool] = &[
    CLAIM,
    Tool {
        name: "workflow_update_progress",
        about: "Save a checkpoint (note) and renew your hour-long claim. blocked: note asks the \
                user. answer: what they replied. pending: give back or reopen. deferred: park.",
        fields: &[
            WORKFLOW,
            TASK,
            field("note", Kind::Text).also(&["notes", "checkpoint", "question", "message"]),
            field("answer", Kind::Text),
            field("status", word!(Status, SET_BY_PROGRESS)),
            AGENT,
        ],
        example: r#"{"task_id":"task-1","note":"The form is done."}"#,
        is_lean: true,
        run: Run::Write(Effect::Adds, update),
    },
    Tool {
        name: "workflow_complete_task",
        about: "Finish a task. In notes say what you did and decided: later tasks get its first \
                200 characters, or summary, and the decisions. claim_next also starts your next task.",
        fields: &[
            WORKFLOW,
            TASK,
            field("notes", Kind::Text).also(&["note"]),
            field("summary", Kind::Text),
            field("decisions", Kind::Texts).also(&["key_decisions"]),
            field("created_files", Kind::Names),
            field("modified_files", Kind::Names),
            AGENT,
            CLAIM_NEXT,
            MAX_TOKENS.unlisted(),
        ],
        example: r#"{"task_id":"task-1","notes":"Added the form."}"#,
        is_lean: true,
        run: Run::Write(Effect::Records, complete),
    },
];

fn claim(store: &mut Store, call: &Call) -> Result<Written> {
    let asked: u64 = call.arguments.get(WAIT_SECONDS.name)?;
    let mut request: ClaimRequest = call.arguments.all()?;
    (request.will_wait, request.cancellation) = (asked > 0, call.cancellation.clone());
    let outcome = ops::claim_task(store, &call.caller, call.workflow(), &request)?;

    let (claimed, mut warnings) = (outcome.value, outcome.warnings);
    if asked > LONGEST_WAIT_SECONDS {
        warnings.push(format!("wait_seconds: one call waits at most {LONGEST_WAIT_SECONDS}."));
    }
    request.agent = Some(claimed.agent.clone());
    let wait = (asked > 0 && claimed.is_worth_waiting).then(|| Wait {
        longest: Duration::from_secs(asked.min(LONGEST_WAIT_SECONDS)),
        workflow: claimed.workflow_id.clone(),
        request,
    });
    let fields = claim_reply(&claimed, call);
    Ok(Written { fields, warnings, wait, provisional: claimed.provisional })
}

fn claim_reply(claimed: &Claimed, call: &Call) -> Value {
    let has_waited = call.arguments.get(WAIT_SECONDS.name).is_ok_and(|seconds: u64| seconds > 0);
    let advice = match claimed.is_worth_waiting {
        true if has_waited => " The wait ran out. Call again with your agent to wait longer.",
        true => " To wait, call workflow_claim_task with your agent and wait_seconds.",
        false => "",
    };
    let standing = json!({
        "agent": claimed.agent,
        "progress": claimed.progress.to_string(),
        "message": claimed.message.as_ref().map(|message| format!("{message}{advice}")),
    });
    let standing = without_empty(standing, &["message"]);
    let Some(task) = &claimed.briefing else { return joined([standing, json!({ "task": null })]) };
    let mut reply = joined([standing, briefing(task, call.tools)]);
    if surely_fits(&reply, PAGE_TOKENS) {
        return reply;
    }
    // A claim has no second page. A huge task gives way to the answers that follow it.
    let fields = reply["task"].take();
    let room = PAGE_TOKENS.saturating_sub(worst_case_json(&reply)).max(PAGE_TOKENS / 4);
    let (start, is_whole) = paging::first_page(fields, room);
    reply["task"] = start;
    if !is_whole {
        let reader = call.tools.choose("workflow_get_task_context", "workflow_get_detail");
        reply["more"][reader] = json!([format!("the rest of {}", task.task.id)]);
    }
    // Only names of hundreds of characters in `more` can make it too long still.
    paging::first_page(reply, PAGE_TOKENS + PAGE_TOKENS / 20).0
}

fn update(store: &mut Store, call: &Call) -> Result<Written> {
    let update = call.arguments.all()?;
    written(
        ops::update_progress(store, &call.caller, call.workflow(), call.task(), &update)?,
        |done| {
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
            let reply = json!({
                "task_id": done.task_id,
                "task_status": done.status,
                "agent": done.agent,
                "progress": done.progress.to_string(),
                "unblocked": done.unblocked,
                "message": message,
            });
            without_empty(reply, &["agent", "unblocked", "message"])
        },
    )
}

fn in_review(workflow: &str, task: TaskId) -> String {
    format!(
        "Tell the user that {task} waits for their review, under Needs you in the Workflow Manager \
         window, or with their own `workflow-manager approve {workflow} {task}` or \
         `workflow-manager send-back {workflow} {task} COMMENT`. No tool can approve it."
    )
}

fn complete(store: &mut Store, call: &Call) -> Result<Written> {
    let mut completion: Completion = call.arguments.all()?;
    completion.cancellation = call.cancellation.clone();
    let outcome =
        ops::complete_task(store, &call.caller, call.workflow(), call.task(), &completion)?;
    let provisional = outcome.value.next.as_ref().and_then(|next| next.provisional.clone());
    let reply = written(outcome, |done| {
        let is_in_review = done.status == Status::Review;
        let mut reply = json!({
            "task_id": done.task_id,
            "task_status": (done.status != Status::Completed).then_some(done.status),
            "message": is_in_review.then(|| in_review(&done.workflow_id, done.task_id)),
            "progress": done.progress.to_string(),
            "unblocked": done.unblocked,
        });
        if let Some(next) = &done.next {
            reply["next"] = claim_reply(next, call);
        }
        without_empty(reply, &["task_status", "message", "unblocked"])
    })?;
    Ok(Written { provisional, ..reply })
}
