//! Tools that say where a plan stands and what a task needs. They only read.

use workflow_core::context::DEFAULT_BRIEFING_TOKENS;
use workflow_core::views;
use workflow_replies::{briefing, current};

use crate::tool::{CURSOR, Extent, MAX_TOKENS, Run, TASK, Tool, WORKFLOW};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_get_current_task",
        about: "See work in flight and the next task's briefing, without claiming it. \
                To resume in a new conversation, call it with no arguments.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: true,
        run: Run::Read(Extent::OneTask, |store, call| {
            let found = views::current_task(store, &call.caller, call.workflow())?;
            let resume = current::how_to_resume(&found, call.guess.is_some());
            call.page(current::reply(&found, call.tools, resume))
        }),
    },
    Tool {
        name: "workflow_get_current_task_minimal",
        about: "See the next task without its briefing.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Extent::OneTask, |store, call| {
            let found = views::current_task_alone(store, &call.caller, call.workflow())?;
            call.page(current::minimal(&found))
        }),
    },
    GET_TASK_CONTEXT,
];

pub(super) const GET_TASK_CONTEXT: Tool = Tool {
    name: "workflow_get_task_context",
    about: "Get any task's briefing: checkpoints, dependencies' outputs and the context it needs.",
    fields: &[WORKFLOW, TASK, MAX_TOKENS, CURSOR],
    example: r#"{"task_id":"task-1"}"#,
    is_lean: false,
    run: Run::Read(Extent::OneTask, |store, call| {
        let budget: Option<usize> = call.arguments.get(MAX_TOKENS.name)?;
        let budget = budget.unwrap_or(DEFAULT_BRIEFING_TOKENS);
        let found =
            views::task_briefing(store, &call.caller, call.workflow(), call.task(), budget)?;
        call.page(briefing::reply(&found, call.tools))
    }),
};
