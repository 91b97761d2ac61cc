//! Tools for doing a task: claiming it, reporting on it and finishing it.

use std::time::Duration;

use workflow_core::context::Completion;
use workflow_core::model::Status;
use workflow_core::ops::{self, LONGEST_WAIT_SECONDS};
use workflow_core::rules::ClaimRequest;
use workflow_core::{Result, Store};
use workflow_replies::{CLAIM_TOOL, claims, sentences};

use crate::arguments::{Kind, field, word};
use crate::claim::Claim;
use crate::tool::{
    AGENT, CLAIM_NEXT, Call, Draft, Effect, MAX_TOKENS, Run, TASK, Tool, WAIT_SECONDS, WORKFLOW,
};

const SET_BY_PROGRESS: &[&str] =
    &["blocked", "in_progress", "review", "pending", "cancelled", "deferred"];

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: CLAIM_TOOL,
        about: "Start the next ready task, or task_id, so no other agent gets it. Returns its \
                briefing and your handle: pass that as agent from then on. wait_seconds (max 50) \
                waits for work or the user's answer. takeover: take task_id from its holder. \
                worktree: your folder, if you work in one.",
        fields: &[
            WORKFLOW,
            TASK.optional(),
            field("group_id", Kind::Name).also(&["group"]),
            AGENT,
            field("takeover", Kind::Flag),
            field("worktree", Kind::Name),
            WAIT_SECONDS,
            MAX_TOKENS,
        ],
        example: "{}",
        is_lean: true,
        run: Run::Write(Effect::Claims, claim),
    },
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
            WAIT_SECONDS.unlisted(),
        ],
        example: r#"{"task_id":"task-1","notes":"Added the form."}"#,
        is_lean: true,
        run: Run::Write(Effect::Records, complete),
    },
];

fn claim(store: &mut Store, call: &Call) -> Result<Draft> {
    let asked: u64 = call.arguments.get(WAIT_SECONDS.name)?;
    let (will_wait, cancellation) = (asked > 0, call.cancellation.clone());
    let request = ClaimRequest { will_wait, cancellation, ..call.arguments.all()? };
    let outcome = ops::claim_task(store, &call.caller, call.workflow(), &request)?;
    let claim = Claim {
        completed: None,
        unconfirmed: None,
        request: ClaimRequest { agent: Some(outcome.value.agent.clone()), ..request },
        claimed: outcome.value,
        warnings: sentences(&outcome.warnings),
        longest_wait: Duration::from_secs(asked.min(LONGEST_WAIT_SECONDS)),
    };
    let too_long = (asked > LONGEST_WAIT_SECONDS)
        .then(|| format!("wait_seconds: one call waits at most {LONGEST_WAIT_SECONDS}."));
    Ok(Draft::of_claim(claim, Vec::from_iter(too_long)))
}

fn update(store: &mut Store, call: &Call) -> Result<Draft> {
    let update = call.arguments.all()?;
    let outcome = ops::update_progress(store, &call.caller, call.workflow(), call.task(), &update)?;
    Draft::of_write(outcome, claims::updated)
}

fn complete(store: &mut Store, call: &Call) -> Result<Draft> {
    let completion =
        Completion { cancellation: call.cancellation.clone(), ..call.arguments.all()? };
    let mut outcome =
        ops::complete_task(store, &call.caller, call.workflow(), call.task(), &completion)?;
    let Some(claimed) = outcome.value.next.take() else {
        return Draft::of_write(outcome, |done| claims::completed(&done, call.audience()));
    };
    let Completion { max_tokens, cancellation, .. } = completion;
    let agent = Some(claimed.agent.clone());
    let request = ClaimRequest { agent, max_tokens, cancellation, ..ClaimRequest::default() };
    let (completed, warnings, longest_wait) = (Some(outcome.value), Vec::new(), Duration::ZERO);
    let claim = Claim { completed, claimed, request, warnings, unconfirmed: None, longest_wait };
    Ok(Draft::of_claim(claim, sentences(&outcome.warnings)))
}
