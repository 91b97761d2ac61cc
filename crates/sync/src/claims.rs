//! Confirms a claim by a push, so that two machines never start the same task.

use std::time::{Duration, Instant};

use workflow_core::model::{TaskId, Trouble, TroubleKind};
use workflow_core::ops::{self, Claimed};
use workflow_core::sharing::{self, RemoteLink};
use workflow_core::{Caller, Result, Store, views};

use crate::lock::{LOOK_EVERY, Lock, has_worker};
use crate::reconcile::LONGEST_RACE;
use crate::rounds::{conclude, reconcile_one};
use crate::{GitOptions, SyncFailure};

const TIMEOUT: Duration = Duration::from_secs(8);
/// For a remote that did not answer the last time either.
const SHORT_TIMEOUT: Duration = Duration::from_secs(3);
/// With any wait for work. Clients give up on a call after 60 seconds.
const LONGEST_CALL: Duration = Duration::from_secs(56);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// The remote has the claim, or nothing more to offer than was found.
    Stands,
    /// It is granted all the same, though the team has not heard of it.
    Unconfirmed(TaskId, Trouble),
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
    let timeout = if was_silent { SHORT_TIMEOUT } else { TIMEOUT };
    let options = GitOptions::within(timeout).ending_at(called + LONGEST_CALL);
    let races_until = end_of_race(asked, called + LONGEST_CALL, timeout);
    let is_outrun = || Instant::now() > races_until;
    let (position, first_tip) = (views::history_position(store)?, link.tip.clone());
    let is_settled = |store: &Store| -> Result<bool> {
        Ok(claim.briefing.is_some() && sharing::is_published(store, claim.workflow, position)?)
    };

    // The sync that is running may carry the claim along.
    let mut tip = link.tip;
    let lock = Lock::awaited(store.folder(), || {
        let latest = sharing::link(store, claim.workflow)?.and_then(|link| link.tip);
        if std::mem::replace(&mut tip, latest) != tip && !is_outrun() {
            options.heard_from_remote();
        }
        Ok(options.is_out_of_time() || is_settled(store)?)
    })?;
    let mut failure = match sharing::link(store, claim.workflow)? {
        _ if is_settled(store)? => None,
        Some(link) if lock.is_some() => push(store, &link, claim, races_until, &options)?,
        _ if is_outrun() => Some(SyncFailure::Outrun),
        _ => Some(Trouble::new(TroubleKind::Unreachable, "a sync is waiting for it").into()),
    };
    let has_tried = lock.is_some();
    drop(lock);

    // Another process may be able to sign in where this one cannot.
    if let Some(SyncFailure::Trouble(trouble)) = failure.as_ref().filter(|_| has_tried) {
        let has_other_worker = |store: &Store| has_worker(store.folder(), claim.workflow);
        while claim.briefing.is_some()
            && has_other_worker(store)
            && !is_settled(store)?
            && !options.is_out_of_time()
        {
            std::thread::sleep(LOOK_EVERY * 4);
        }
        if is_settled(store)? {
            failure = None;
        } else if claim.briefing.is_some() || !has_other_worker(store) {
            sharing::note_trouble(store, claim.workflow, Some(trouble.clone()))?;
        }
    }

    let has_news = sharing::link(store, claim.workflow)?.is_some_and(|link| link.tip != first_tip);
    let (stands, is_late) = (ops::claim_stands(store, caller, claim)?, is_outrun());
    Ok(match (claim.briefing.as_ref().map(|briefing| briefing.task.id), failure) {
        (Some(_), _) if !stands && is_late => Verdict::Outrun,
        (Some(_), _) if !stands => Verdict::ClaimAgain,
        (None, _) if has_news && !is_late => Verdict::ClaimAgain,
        (Some(_), _) if is_settled(store)? => Verdict::Stands,
        (Some(_), Some(SyncFailure::Outrun)) => {
            ops::withdraw_claim(store, caller, claim).map(|()| Verdict::Outrun)?
        }
        (Some(task), Some(SyncFailure::Trouble(trouble))) => Verdict::Unconfirmed(task, trouble),
        _ => Verdict::Stands,
    })
}

/// A race that began at `start` is given up in time for a last push before `end`.
fn end_of_race(start: Instant, end: Instant, timeout: Duration) -> Instant {
    (end - timeout).min(start + LONGEST_RACE)
}

fn push(
    store: &mut Store,
    link: &RemoteLink,
    claim: &Claimed,
    races_until: Instant,
    options: &GitOptions,
) -> Result<Option<SyncFailure>> {
    let (synced, result) =
        reconcile_one(store, link, claim.briefing.is_none(), Some(races_until), options);
    if matches!(result, Err(SyncFailure::Outrun)) {
        return Ok(result.err());
    }
    let trouble = conclude(link.workflow, synced, result)?.trouble;
    if trouble.is_none() {
        sharing::note_trouble(store, link.workflow, None)?;
    }
    Ok(trouble.map(SyncFailure::Trouble))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_race_after_a_long_wait_ends_with_the_call() {
        let now = Instant::now();
        let with_seconds_left = |left| end_of_race(now, now + Duration::from_secs(left), TIMEOUT);
        assert_eq!(with_seconds_left(56), now + LONGEST_RACE);
        assert_eq!(with_seconds_left(20), now + Duration::from_secs(12));
    }
}
