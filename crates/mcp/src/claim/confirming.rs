//! Holds back a claim in a shared workflow until the remote has confirmed it, and claims again where
//! a teammate was first. It holds none of the sidecar's connections while it waits.

use std::time::Instant;

use workflow_core::model::{Notice, short_id};
use workflow_core::{Caller, Result, Store, ops};
use workflow_replies::sentences;
use workflow_sync::{Verdict, confirm_claim};

use super::Claim;
use crate::stores::Stores;

impl Claim {
    pub(crate) async fn confirm(
        &mut self,
        stores: &Stores,
        caller: &Caller,
        called: Instant,
    ) -> Result<()> {
        let (caller, claim) = (caller.clone(), self.clone());
        match stores.run_on_own_connection(move |store| claim.settled(store, &caller, called)).await
        {
            Ok(settled) => *self = settled,
            // The completion stands whatever becomes of the claim that follows it.
            Err(error) if self.completed.is_some() => self.give_up(Notice::Refused(error)),
            Err(error) => return Err(error),
        }
        Ok(())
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
                Verdict::Unconfirmed(warning) => self.warnings.push(warning),
                Verdict::Outrun => self.give_up(Notice::Unconfirmed),
                Verdict::ClaimAgain => {
                    let workflow = short_id(self.claimed.workflow);
                    let again = ops::claim_task(store, caller, Some(&workflow), &self.request)?;
                    self.warnings = sentences(&again.warnings);
                    self.claimed = again.value;
                    // The remote has just been asked, so nothing to claim is now the answer.
                    if self.claimed.is_provisional && self.claimed.briefing.is_some() {
                        continue;
                    }
                }
            }
            return Ok(self);
        }
    }

    fn give_up(&mut self, why: Notice) {
        let claimed = &mut self.claimed;
        (claimed.briefing, claimed.notices, claimed.is_worth_waiting) = (None, vec![why], false);
        self.warnings.clear();
    }
}
