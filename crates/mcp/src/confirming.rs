//! Holds back a claim in a shared workflow until the remote has confirmed it, and claims again where
//! a teammate was first. It holds none of the sidecar's connections while it waits.

use std::time::Instant;

use workflow_core::model::{Notice, short_id};
use workflow_core::{Caller, Result, Store, ops};
use workflow_sync::{Verdict, confirm_claim};

use crate::stores::Stores;
use crate::tools::Claim;

pub(crate) async fn confirmed(
    stores: &Stores,
    caller: &Caller,
    called: Instant,
    mut claim: Claim,
) -> Result<Claim> {
    let (caller, mut unsettled) = (caller.clone(), claim.clone());
    let settling =
        move |store: &mut Store| settle(store, &caller, called, &mut unsettled).map(|()| unsettled);
    match stores.run_apart(settling).await {
        // The completion stands whatever becomes of the claim that follows it.
        Err(error) if claim.completed.is_some() => {
            give_up(&mut claim, Notice::Refused(error));
            Ok(claim)
        }
        settled => settled,
    }
}

fn settle(store: &mut Store, caller: &Caller, called: Instant, claim: &mut Claim) -> Result<()> {
    let asked = Instant::now();
    loop {
        let mut verdict = confirm_claim(store, caller, &claim.claimed, called, asked)?;
        if claim.request.cancellation.is_requested() {
            ops::withdraw_claim(store, caller, &claim.claimed)?;
            verdict = Verdict::Outrun;
        }
        match verdict {
            Verdict::Stands => {}
            Verdict::Unconfirmed(warning) => claim.warnings.push(warning),
            Verdict::Outrun => give_up(claim, Notice::Unconfirmed),
            Verdict::ClaimAgain => {
                let workflow = short_id(claim.claimed.workflow);
                let again = ops::claim_task(store, caller, Some(&workflow), &claim.request)?;
                claim.warnings = again.warnings.iter().map(ToString::to_string).collect();
                claim.claimed = again.value;
                // The remote has just been asked, so nothing to claim is now the answer.
                if claim.claimed.is_provisional && claim.claimed.briefing.is_some() {
                    continue;
                }
            }
        }
        return Ok(());
    }
}

fn give_up(Claim { claimed, warnings, .. }: &mut Claim, why: Notice) {
    (claimed.briefing, claimed.notices, claimed.is_worth_waiting) = (None, vec![why], false);
    warnings.clear();
}
