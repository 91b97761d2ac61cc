//! The tools of a run's agent. Its workflow and its task are known, so no call names them.

use workflow_core::Error;
use workflow_core::model::Status;
use workflow_core::run::Worker;
use workflow_replies::{Envelope, claims};

use super::{briefings, context, tasks};
use crate::arguments::{Kind, field, word};
use crate::tool::{CURSOR, Call, Draft, Effect, MAX_TOKENS, Run, TASK, Tool, WORKFLOW};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_complete_task",
        about: "Hand in your finished task. In notes say what you did and decided: later tasks get \
                its first 200 characters, or summary, and the decisions.",
        fields: &[
            field("notes", Kind::Text).also(&["note"]),
            field("summary", Kind::Text),
            field("decisions", Kind::Texts).also(&["key_decisions"]),
            TASK.optional().unlisted(),
            WORKFLOW.unlisted(),
        ],
        example: r#"{"notes":"Added the form."}"#,
        is_lean: true,
        run: Run::Write(Effect::Records, |store, call| {
            let task = worker(call)?.hand_in(store, &call.caller, call.arguments.all()?)?;
            let reply = Envelope::of_write(claims::handed_in(task), Vec::new());
            Ok(Draft { reply, claim: None, workflow: None })
        }),
    },
    Tool {
        name: "workflow_update_progress",
        about: "Save a checkpoint (note). With status blocked, note asks the user a question.",
        fields: &[
            field("note", Kind::Text).required().also(&["notes", "question", "message"]),
            field("status", word!(Status, &["blocked"])),
            TASK.optional().unlisted(),
            WORKFLOW.unlisted(),
        ],
        example: r#"{"note":"The form is done."}"#,
        is_lean: true,
        run: Run::Write(Effect::Adds, |store, call| {
            let is_question = match call.arguments.get("status")? {
                None | Some(Status::InProgress) => false,
                Some(Status::Blocked) => true,
                Some(_) => return Err(Error::invalid("can only be blocked.").at("status")),
            };
            let note = call.arguments.text("note");
            let outcome = worker(call)?.report(store, &call.caller, note, is_question)?;
            Draft::of_write(outcome, claims::reported_by_worker)
        }),
    },
    Tool {
        name: "workflow_add_task",
        about: "Add work that you found and that is no part of your task. dependencies: the ids of \
                what it waits for, such as your own.",
        fields: &[
            field("name", Kind::Title).required().also(&["title"]),
            field("description", Kind::Text),
            field("dependencies", Kind::Names),
            field("files", Kind::Names),
            WORKFLOW.unlisted(),
        ],
        example: r#"{"name":"Test the form"}"#,
        is_lean: true,
        run: Run::Write(Effect::Adds, tasks::add_one),
    },
    Tool { fields: &[TASK, CURSOR, WORKFLOW.unlisted()], ..context::GET_TASK_OUTPUT },
    Tool {
        fields: &[TASK, MAX_TOKENS, CURSOR, WORKFLOW.unlisted()],
        ..briefings::GET_TASK_CONTEXT
    },
];

fn worker(call: &Call) -> Result<&Worker, Error> {
    call.worker.as_ref().ok_or_else(|| Error::invalid("This tool is for an agent of a run."))
}
