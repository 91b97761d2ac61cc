//! Holds back a claim in a shared workflow until the remote has confirmed it, and claims again where
//! a teammate was first. It holds none of the sidecar's connections while it waits.

use std::time::Instant;

use workflow_core::model::Notice;
use workflow_core::{Caller, Result, Store, ops};
use workflow_replies::claims;
use workflow_sync::{Verdict, confirm_claim};

use super::Claim;
use crate::stores::Stores;

impl Claim {
    pub(super) async fn confirmed(
        self,
        stores: &Stores,
        caller: Caller,
        called: Instant,
    ) -> Result<Self> {
        let claim = self.clone();
        match stores.run_separately(move |store| claim.settled(store, &caller, called)).await {
            // The completion stands whatever becomes of the claim that follows it.
            Err(error) if self.completed.is_some() => Ok(self.given_up(Notice::Refused(error))),
            settled => settled,
        }
    }

    fn settled(mut self, store: &mut Store, caller: &Caller, called: Instant) -> Result<Self> {
        let asked = Instant::now();
        loop {
            let mut verdict = confirm_claim(store, caller, &self.claimed, called, asked)?;
            if self.request.cancellation.is_requested() {
                ops::withdraw_claim(store, caller, &self.claimed)?;
                verdict = Verdict::Outrun;
            }
            match verdict {
                Verdict::Stands => {}
                Verdict::Unconfirmed(task, trouble) => {
                    self.unconfirmed = Some(claims::unconfirmed(task, &trouble));
                }
                Verdict::Outrun => self = self.given_up(Notice::NotConfirmedInTime),
                Verdict::ClaimAgain => {
                    self = self.made_again(store, caller)?;
                    // The remote has just been asked, so nothing to claim is now the answer.
                    if self.claimed.is_provisional && self.claimed.briefing.is_some() {
                        continue;
                    }
                }
            }
            return Ok(self);
        }
    }

    fn given_up(mut self, why: Notice) -> Self {
        let claimed = &mut self.claimed;
        (claimed.briefing, claimed.notices, claimed.is_worth_waiting) = (None, vec![why], false);
        Self { warnings: Vec::new(), ..self }
    }
}
