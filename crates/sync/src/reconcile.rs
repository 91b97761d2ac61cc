//! Brings one workflow level with its log on a remote. The store's lock must be held.

use std::time::{Duration, Instant};

use uuid::Uuid;
use workflow_core::model::{Trouble, TroubleKind};
use workflow_core::sharing::{self, Joining, RemoteLink};
use workflow_core::{Store, views};

use crate::last_sync::LastSync;
use crate::repository::{Repository, Tips, remote_ref};
use crate::{GitOptions, SyncFailure, Synced};

/// A remote that is busy with another push refuses much as one that forbids it.
const TRIES_WHEN_REFUSED: usize = 3;
/// How long a race for the remote's tip is kept up for.
pub(crate) const LONGEST_RACE: Duration = Duration::from_secs(30);
const LONGEST_PAUSE: Duration = Duration::from_millis(400);

pub(crate) struct Reconciler<'a> {
    pub store: &'a mut Store,
    pub repository: &'a Repository,
    pub options: &'a GitOptions,
    /// As last fetched. With none, the first push is made in the hope that nothing is new.
    pub tips: &'a mut Option<Tips>,
    pub workflow: Uuid,
    pub may_repair: bool,
    /// Otherwise it only takes in the news.
    pub may_push: bool,
    /// In place of [`LONGEST_RACE`].
    pub races_until: Option<Instant>,
    pub synced: &'a mut Synced,
}

impl Reconciler<'_> {
    pub(crate) fn run(&mut self) -> Result<(), SyncFailure> {
        let (position, started) = (views::history_position(self.store)?, Instant::now());
        let (mut failures, mut tries_branch, mut needs_news) = (Vec::new(), false, true);
        sharing::note_person(self.store, self.workflow, &self.repository.person())?;
        loop {
            if needs_news && self.tips.is_some() {
                self.catch_up()?;
            }
            if !self.may_push {
                return Ok(());
            }
            let Some(outgoing) = sharing::outgoing(self.store, self.workflow)? else {
                return Ok(());
            };
            let Some(link) = sharing::link(self.store, self.workflow)? else { return Ok(()) };
            if self.tips.is_none() && !self.can_build_on(&link)? {
                *self.tips = Some(self.repository.fetch()?);
                continue;
            }
            let is_first = outgoing.parent.is_none();
            let is_branch = link.route.is_branch || (is_first && tries_branch);
            let (commit, pushing) = (self.repository.commit(&outgoing)?, Instant::now());
            let target = remote_ref(self.workflow, is_branch);
            let Err(answer) = self.repository.push(&commit, &target, outgoing.parent.as_deref())?
            else {
                sharing::confirm_push(self.store, &outgoing, &commit, is_branch)?;
                LastSync::Push.record(self.store.folder(), self.workflow);
                self.synced.sent += outgoing.changes;
                self.tips.as_mut().map(|tips| tips.insert((self.workflow, is_branch), commit));
                // What was written meanwhile is left to the next sync, or this one might never end.
                if sharing::is_published(self.store, self.workflow, position)? {
                    return Ok(());
                }
                needs_news = true;
                continue;
            };

            // Only the remote's tip tells a refusal from a race, or from a reply that was lost.
            if answer.kind == TroubleKind::Refused {
                std::thread::sleep(pushing.elapsed().min(LONGEST_PAUSE).mul_f64(random_share()));
            }
            *self.tips = Some(self.repository.fetch()?);
            needs_news = self.tip_of(is_branch).map(|(_, tip)| tip) != outgoing.parent;
            if needs_news {
                failures.clear();
                if Instant::now() > self.races_until.unwrap_or(started + LONGEST_RACE) {
                    self.catch_up()?;
                    return Err(SyncFailure::Outrun);
                }
                continue;
            }
            let may_pass = is_busy(&answer) || (is_first && answer.kind != TroubleKind::SignIn);
            failures.push(answer.clone());
            if may_pass && failures.len() < TRIES_WHEN_REFUSED {
                continue;
            }
            // A branch is in everyone's sight for good, so only a host that keeps saying no gets one.
            let is_forbidden = |it: &Trouble| it.kind == TroubleKind::Refused && !is_busy(it);
            if !is_first || is_branch || !failures.drain(..).all(|it| is_forbidden(&it)) {
                return Err(answer.into());
            }
            tries_branch = true;
        }
    }

    /// A first push must look for a log that is there already, and a new clone lacks the tip.
    fn can_build_on(&self, link: &RemoteLink) -> Result<bool, Trouble> {
        link.tip.as_deref().map_or(Ok(false), |tip| self.repository.has_commit(tip))
    }

    /// Whether it is a branch, and its tip. The other kind counts where the one asked for is missing.
    fn tip_of(&self, is_branch: bool) -> Option<(bool, String)> {
        let found = |kind| Some((kind, self.tips.as_ref()?.get(&(self.workflow, kind))?.clone()));
        found(is_branch).or_else(|| found(!is_branch))
    }

    /// Takes in a log that this store has not met.
    pub(crate) fn join(&mut self, mut joining: Joining) -> Result<(), SyncFailure> {
        let Some((is_branch, tip)) = self.tip_of(false) else { return Ok(()) };
        joining.route.is_branch = is_branch;
        self.receive(None, &tip, Some(&joining))
    }

    /// A log that went another way may, once it is read, turn out to need a second repair.
    fn catch_up(&mut self) -> Result<(), SyncFailure> {
        for _ in 0..if std::mem::take(&mut self.may_repair) { 2 } else { 0 } {
            match self.take_news() {
                Err(SyncFailure::Trouble(trouble)) if trouble.kind.needs_repair() => {
                    self.repair(trouble.kind)?;
                }
                result => return result,
            }
            self.synced.was_repaired = true;
            *self.tips = Some(self.repository.fetch()?);
        }
        self.take_news()
    }

    fn take_news(&mut self) -> Result<(), SyncFailure> {
        let Some(link) = sharing::link(self.store, self.workflow)? else { return Ok(()) };
        let Some((is_branch, tip)) = self.tip_of(link.route.is_branch) else {
            if link.tip.is_none() {
                return Ok(());
            }
            return Err(Trouble::new(TroubleKind::Missing, self.repository.address()?).into());
        };
        sharing::note_branch(self.store, self.workflow, is_branch)?;
        if link.tip.as_ref() == Some(&tip) {
            return Ok(());
        }
        self.receive(link.tip.as_deref(), &tip, None)
    }

    fn receive(
        &mut self,
        from: Option<&str>,
        to: &str,
        joining: Option<&Joining>,
    ) -> Result<(), SyncFailure> {
        let listed = self.repository.between(from, to)?;
        let mut rest = &listed.ok_or_else(|| Trouble::new(TroubleKind::Rewound, ""))?[..];
        while !rest.is_empty() {
            let commits = self.repository.load(rest)?;
            let received = sharing::receive(self.store, self.workflow, &commits, joining)?;
            self.synced.received += received.changes;
            self.synced.conflicts += received.conflicts;
            received.trouble.map_or(Ok(()), Err)?;
            rest = &rest[commits.len()..];
        }
        // However long that took, it was not spent waiting for the remote.
        self.options.heard_from_remote();
        Ok(())
    }

    /// As opposed to the project's own history, pushed there by mistake.
    fn is_log(&self, tip: &str) -> Result<bool, Trouble> {
        let Some(listed) = self.repository.between(None, tip)? else { return Ok(false) };
        match self.repository.load(&listed[..1]) {
            Err(trouble) if trouble.kind == TroubleKind::Invalid => Ok(false),
            loaded => loaded.map(|_| true),
        }
    }

    /// Puts this copy's tip back where that takes nothing valid from anyone. Otherwise this copy
    /// is merged into what the remote has.
    fn repair(&mut self, kind: TroubleKind) -> Result<(), SyncFailure> {
        let Some(link) = sharing::link(self.store, self.workflow)? else { return Ok(()) };
        let theirs = self.tip_of(link.route.is_branch).map(|(_, tip)| tip);
        let own = link.tip.clone().filter(|_| self.can_build_on(&link) == Ok(true));
        let replacement = match (own, &theirs) {
            (own, Some(theirs)) if kind == TroubleKind::Invalid || !self.is_log(theirs)? => {
                self.repository.keep(theirs)?;
                // An empty source deletes a log of which nothing is valid.
                Some(own.unwrap_or_default())
            }
            (Some(own), Some(theirs)) => {
                if self.repository.between(Some(theirs), &own)?.is_none() {
                    return self.take_back(&own, theirs);
                }
                Some(own)
            }
            (own, None) | (own @ None, _) => own,
        };
        match replacement {
            Some(commit) => {
                let target = remote_ref(self.workflow, link.route.is_branch);
                Ok(self.repository.push(&commit, &target, theirs.as_deref())??)
            }
            None => Ok(sharing::share_anew(self.store, self.workflow)?),
        }
    }

    /// Goes back to the last commit that the two logs have in common.
    fn take_back(&mut self, own: &str, theirs: &str) -> Result<(), SyncFailure> {
        let own = self.repository.between(None, own)?.unwrap_or_default();
        let theirs = self.repository.between(None, theirs)?.unwrap_or_default();
        let kept = own.iter().zip(&theirs).take_while(|(own, theirs)| own == theirs).count();
        if kept == 0 {
            return Ok(sharing::share_anew(self.store, self.workflow)?);
        }
        let mut log = Vec::new();
        while log.len() < own.len() {
            log.extend(self.repository.load(&own[log.len()..])?);
        }
        Ok(sharing::take_back(self.store, self.workflow, &log, kept)?)
    }
}

/// Whether the remote turned a push down for now, and not for what it is.
fn is_busy(answer: &Trouble) -> bool {
    let signs =
        [" lock", ".lock", "failed to update ref", "stale info", "unpacker error", "Server Error"];
    signs.iter().any(|sign| answer.detail.contains(sign))
}

/// From 0 to 1, so that those who lost a race together do not try again together.
fn random_share() -> f64 {
    f64::from(Uuid::new_v4().as_bytes()[0]) / 255.0
}
