//! The review of a plan.

use workflow_core::review::{apply_review, review_plan};
use workflow_replies::review;

use crate::arguments::{Field, Kind, field};
use crate::tool::{CURSOR, Draft, Run, Tool, WORKFLOW};

const AGENTS: Field = field("agents", Kind::Count);
const APPLY: Field = field("apply", Kind::Flag);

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
            call.page(review::reply(review_plan(store, &call.caller, call.workflow(), agents)?))
        },
        write: |store, call| {
            let agents = call.arguments.get(AGENTS.name)?;
            let outcome = apply_review(store, &call.caller, call.workflow(), agents)?;
            Draft::of_write(outcome, review::applied)
        },
    },
}];
