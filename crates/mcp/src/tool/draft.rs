//! A reply that may still change.

use serde::Serialize;
use workflow_core::ops::Account;
use workflow_core::{Outcome, Result};
use workflow_replies::{Envelope, ToolSet, sentences};

use crate::claim::Claim;
use crate::paging;

pub(crate) struct Draft {
    pub reply: Envelope,
    /// It becomes the reply's fields once it is confirmed, or has waited long enough.
    pub claim: Option<Claim>,
    /// The workflow that the call was about.
    pub account: Option<Account>,
}

impl Draft {
    pub(crate) fn of_write<T, F: Serialize>(
        outcome: Outcome<T>,
        fields: impl FnOnce(T) -> F,
    ) -> Result<Self> {
        let account = Some(Account::of_write(&outcome));
        let reply = Envelope::of_write(fields(outcome.value), sentences(&outcome.warnings));
        Ok(Self { reply, claim: None, account })
    }

    pub(crate) fn of_claim(claim: Claim, account: Account, warnings: Vec<String>) -> Self {
        Self { reply: Envelope::of_write((), warnings), claim: Some(claim), account: Some(account) }
    }

    pub(crate) fn finish(self, tools: ToolSet) -> Envelope {
        let mut reply = self.reply;
        if let Some(claim) = self.claim {
            reply.fields = claim.fields(tools);
            reply.warnings.extend(claim.warnings);
        }
        if reply.status.is_some() {
            paging::shorten_lists(&mut reply);
        }
        reply
    }
}
