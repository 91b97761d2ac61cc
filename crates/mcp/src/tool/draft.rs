//! A reply that may still change.

use serde::Serialize;
use uuid::Uuid;
use workflow_core::{Outcome, Result};
use workflow_replies::{Envelope, ToolSet, sentences};

use crate::claim::Claim;
use crate::paging;

pub(crate) struct Draft {
    pub reply: Envelope,
    /// It becomes the reply's fields once it is confirmed, or has waited long enough.
    pub claim: Option<Claim>,
    /// The workflow that the call was about.
    pub workflow: Option<Uuid>,
}

impl Draft {
    pub(crate) fn of_write<T, F: Serialize>(
        outcome: Outcome<T>,
        fields: impl FnOnce(T) -> F,
    ) -> Result<Self> {
        let reply = Envelope::of_write(fields(outcome.value), sentences(&outcome.warnings));
        Ok(Self { reply, claim: None, workflow: Some(outcome.workflow) })
    }

    pub(crate) fn of_claim(claim: Claim, warnings: Vec<String>) -> Self {
        let workflow = Some(claim.claimed.workflow);
        Self { reply: Envelope::of_write((), warnings), claim: Some(claim), workflow }
    }

    pub(crate) fn finish(self, tools: ToolSet) -> Envelope {
        let mut reply = self.reply;
        if let Some(claim) = self.claim {
            reply.fields = claim.fields(tools);
            reply.warnings.extend(claim.warnings);
            paging::shorten_beside_briefing(&mut reply, claim.completed.is_some());
            reply.warnings.extend(claim.unconfirmed);
        } else if reply.status.is_some() {
            paging::shorten_write(&mut reply);
        }
        reply
    }
}
