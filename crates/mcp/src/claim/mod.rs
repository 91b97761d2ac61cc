//! A claim that is not answered yet, since it may be confirmed, made again or given up.

mod confirming;
mod waiting;

use std::time::Duration;

use serde_json::{Value, json};
use workflow_base::object;
use workflow_core::model::short_id;
use workflow_core::ops::{self, Claimed, Completed};
use workflow_core::rules::ClaimRequest;
use workflow_core::{Caller, Result, Store};
use workflow_replies::{Audience, ToolSet, claims, sentences};

use crate::paging;

#[derive(Clone)]
pub(crate) struct Claim {
    /// The completion that it follows.
    pub completed: Option<Completed>,
    pub claimed: Claimed,
    /// What makes the same claim again, as the same agent.
    pub request: ClaimRequest,
    /// Those that go if the claim is withdrawn.
    pub warnings: Vec<String>,
    /// That a teammate may start the task too. Unlike the others, it is never cut.
    pub unconfirmed: Option<String>,
    /// How long its caller would rather wait than hear that there is no task.
    pub longest_wait: Duration,
}

impl Claim {
    /// In the workflow that its first try settled on.
    fn made_again(self, store: &mut Store, caller: &Caller) -> Result<Self> {
        let workflow = short_id(self.claimed.workflow);
        let again = ops::claim_task(store, caller, Some(&workflow), &self.request)?;
        Ok(Self { claimed: again.value, warnings: sentences(&again.warnings), ..self })
    }

    pub(crate) fn fields(&self, tools: ToolSet) -> Value {
        let mut next = json!(claims::claimed(&self.claimed, self.request.will_wait, tools));
        if let Some(briefing) = &self.claimed.briefing {
            next = paging::cut_task(next, briefing.task.id, tools);
        }
        let Some(done) = &self.completed else { return next };
        json!(object! { ..done: claims::completed(done, Audience::Agent(tools)), next })
    }
}
