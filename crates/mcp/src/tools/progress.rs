//! Tools for working through a plan: what is next, what it needs, and finishing it.

use serde_json::{Value, json};
use workflow_core::context::{Briefing, DEFAULT_BRIEFING_TOKENS};
use workflow_core::schedule::Offer;
use workflow_core::{Result, Store};

use super::{CURSOR, Call, Effect, Run, TASK, Tool, WORKFLOW, Written, written};
use crate::arguments::{Kind, field};
use crate::reply::{joined, without_empty};

const HOW_TO_RESUME: &str = "Unless another agent is on it, finish an in_progress task before \
    the next: workflow_get_task_context gives its briefing. Ask the user about a blocked one.";

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_get_current_task",
        about: "Get work in flight and the next ready task with its briefing. To resume in a new \
                conversation, call it with no arguments. Finish a task with workflow_complete_task.",
        fields: &[WORKFLOW, CURSOR],
        run: Run::Read(current),
    },
    Tool {
        name: "workflow_get_current_task_minimal",
        about: "Get the next ready task without its briefing.",
        fields: &[WORKFLOW, CURSOR],
        run: Run::Read(current_minimal),
    },
    Tool {
        name: "workflow_get_task_context",
        about: "Get any task with its briefing: its dependencies' outputs, and the standards, file \
                summaries and schemas that bear on it.",
        fields: &[WORKFLOW, TASK, field("max_tokens", Kind::Count), CURSOR],
        run: Run::Read(|store, call| {
            let budget = call
                .arguments
                .get::<Option<usize>>("max_tokens")?
                .unwrap_or(DEFAULT_BRIEFING_TOKENS);
            Ok(briefing(&store.task_briefing(call.caller, call.workflow(), call.task(), budget)?))
        }),
    },
    Tool {
        name: "workflow_complete_task",
        about: "Mark a task completed. In notes say what you did and decided: later tasks get its \
                first 200 characters, or summary, and the decisions. Calling again adds notes.",
        fields: &[
            WORKFLOW,
            TASK,
            field("notes", Kind::Text).also(&["note"]),
            field("summary", Kind::Text),
            field("decisions", Kind::Texts).also(&["key_decisions"]),
            field("created_files", Kind::Names),
            field("modified_files", Kind::Names),
        ],
        run: Run::Write(Effect::Records, complete),
    },
];

fn briefing(briefing: &Briefing) -> Value {
    let by_tool = [
        ("workflow_get_task_output", &briefing.left_out.task_outputs),
        ("workflow_get_file_summary", &briefing.left_out.file_summaries),
        ("workflow_get_context", &briefing.left_out.standards_and_schemas),
        ("workflow_get_detail", &briefing.left_out.plan),
    ];
    let more: Value = by_tool
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(tool, names)| (tool, json!(names)))
        .collect();
    without_empty(joined([json!(briefing), json!({ "more": more })]), &["more"])
}

fn current(store: &Store, call: &Call) -> Result<Value> {
    let current = store.current_task(call.caller, call.workflow())?;
    let workflow = json!({
        "workflow_id": current.workflow_id,
        "feature_name": current.feature_name,
        "progress": current.progress.to_string(),
    });
    let offer = match &current.offer {
        Offer::Next { task, reason } => joined([json!({ "reason": reason }), briefing(task)]),
        Offer::Nothing { why } => json!({ "reason": "", "task": null, "message": why }),
    };
    let in_flight = match current.in_flight.is_empty() {
        true => Value::Null,
        false => json!({ "in_flight": current.in_flight, "resume": HOW_TO_RESUME }),
    };
    Ok(joined([workflow, in_flight, offer]))
}

fn current_minimal(store: &Store, call: &Call) -> Result<Value> {
    let current = store.current_task_alone(call.caller, call.workflow())?;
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

fn complete(store: &mut Store, call: &Call) -> Result<Written> {
    let completed =
        store.complete_task(call.caller, call.workflow(), call.task(), &call.arguments.all()?)?;
    written(completed, |done| {
        let reply = json!({ "task_id": done.task_id, "progress": done.progress.to_string(), "unblocked": done.unblocked });
        without_empty(reply, &["unblocked"])
    })
}
