//! Confirms a claim by a push, so that two machines never start the same task.

use std::time::{Duration, Instant};

use workflow_core::model::{Trouble, TroubleKind};
use workflow_core::ops::{self, Claimed};
use workflow_core::sharing::{self, Link};
use workflow_core::{Caller, Result, Store, views};

use crate::lock::{LOOK_EVERY, Lock};
use crate::marks::has_carrier;
use crate::rounds::{conclude, exchange_one};
use crate::{Failure, Manner};

const PATIENCE: Duration = Duration::from_secs(8);
/// For a remote that did not answer the last time either.
const SHORT_PATIENCE: Duration = Duration::from_secs(3);
/// With any wait for work. Clients give up on a call after 60 seconds.
const LONGEST_CALL: Duration = Duration::from_secs(56);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// The remote has the claim, or nothing more to offer than was found.
    Stands,
    /// It is granted all the same, with this warning.
    Unconfirmed(String),
    /// A teammate was first, or has freed a task.
    ClaimAgain,
    /// The time ran out, and nothing is claimed.
    Outrun,
}

/// `called` is when the agent's call began, and `asked` when it first had something to confirm,
/// however often it has claimed again since.
pub fn confirm_claim(
    store: &mut Store,
    caller: &Caller,
    claim: &Claimed,
    called: Instant,
    asked: Instant,
) -> Result<Verdict> {
    let Some(link) = sharing::link(store, claim.workflow)? else { return Ok(Verdict::Stands) };
    let was_silent = link.trouble.as_ref().is_some_and(|t| t.kind == TroubleKind::Unreachable);
    let patience = if was_silent { SHORT_PATIENCE } else { PATIENCE };
    let manner = Manner::within(patience).racing(asked, called + LONGEST_CALL);
    let (position, first_tip) = (views::history_position(store)?, link.tip.clone());
    let is_settled = |store: &Store| -> Result<bool> {
        Ok(claim.briefing.is_some() && sharing::is_published(store, claim.workflow, position)?)
    };

    // The sync that is running may carry the claim along.
    let mut tip = link.tip;
    let lock = Lock::awaited(store.folder(), || {
        let latest = sharing::link(store, claim.workflow)?.and_then(|link| link.tip);
        if std::mem::replace(&mut tip, latest) != tip && !manner.is_outrun(asked) {
            manner.heard_from_remote();
        }
        Ok(manner.is_out_of_time() || is_settled(store)?)
    })?;
    let mut failure = match sharing::link(store, claim.workflow)? {
        _ if is_settled(store)? => None,
        Some(link) if lock.is_some() => push(store, &link, claim, &manner)?,
        _ if manner.is_outrun(asked) => Some(Failure::Outrun),
        _ => Some(Trouble::new(TroubleKind::Unreachable, "a sync is waiting for it").into()),
    };
    let has_tried = lock.is_some();
    drop(lock);

    // Another process may be able to sign in where this one cannot.
    if let Some(Failure::Trouble(trouble)) = failure.as_ref().filter(|_| has_tried) {
        let may_be_carried = |store: &Store| has_carrier(store.folder(), claim.workflow);
        while claim.briefing.is_some()
            && may_be_carried(store)
            && !is_settled(store)?
            && !manner.is_out_of_time()
        {
            std::thread::sleep(LOOK_EVERY * 4);
        }
        if is_settled(store)? {
            failure = None;
        } else if claim.briefing.is_some() || !may_be_carried(store) {
            sharing::note_trouble(store, claim.workflow, Some(trouble.clone()))?;
        }
    }

    let has_news = sharing::link(store, claim.workflow)?.is_some_and(|link| link.tip != first_tip);
    let (stands, is_late) = (ops::claim_stands(store, caller, claim)?, manner.is_outrun(asked));
    Ok(match (claim.briefing.as_ref().map(|briefing| briefing.task.id), failure) {
        (Some(_), _) if !stands && is_late => Verdict::Outrun,
        (Some(_), _) if !stands => Verdict::ClaimAgain,
        (None, _) if has_news && !is_late => Verdict::ClaimAgain,
        (Some(_), _) if is_settled(store)? => Verdict::Stands,
        (Some(_), Some(Failure::Outrun)) => {
            ops::withdraw_claim(store, caller, claim).map(|()| Verdict::Outrun)?
        }
        (Some(task), Some(Failure::Trouble(trouble))) => Verdict::Unconfirmed(format!(
            "The team has not heard of this claim, so a teammate may start {task} too. {}",
            workflow_replies::advice::trouble(&trouble)
        )),
        _ => Verdict::Stands,
    })
}

fn push(
    store: &mut Store,
    link: &Link,
    claim: &Claimed,
    manner: &Manner,
) -> Result<Option<Failure>> {
    let (tally, result) = exchange_one(store, link, claim.briefing.is_none(), manner);
    if matches!(result, Err(Failure::Outrun)) {
        return Ok(result.err());
    }
    let trouble = conclude(link.workflow, tally, result)?.trouble;
    if trouble.is_none() {
        sharing::note_trouble(store, link.workflow, None)?;
    }
    Ok(trouble.map(Failure::Trouble))
}
