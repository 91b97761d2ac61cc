//! Measures a task that is about to be completed or put in review.

use std::path::Path;

use uuid::Uuid;
use workflow_checkout::{Checkout, Delta, Snapshot};
use workflow_checks::{Check, CheckList};

pub(crate) use super::account::FileLists;
use super::account::{Account, mark_roles};
use super::checks::unreadable;
use super::gate::not_run;
use super::kept::{Changed, FileDiff, Kept, Part};
use super::ledger::{Ledger, Measured, Share};
use super::site::{Seen, Site};
use super::task_log::TaskLog;
use super::whereabouts::{leave_out_fetched, missing_code};
use crate::caller::Caller;
use crate::db::Store;
use crate::model::{Actor, Evidence, NotMeasured, Refusal, Result, Task, Trust, Warning};
use crate::project::ProjectFiles;

/// What was found. Nothing of it counts until the write has taken it, and [`HandIn::settle`] is called.
pub(crate) struct HandIn {
    pub site: Site,
    task: Uuid,
    pub(super) log: TaskLog,
    pub(super) share: Share,
    /// The files that were handed in.
    pub(super) files: Option<Snapshot>,
    pub(super) has_run_checks: bool,
    pub(super) kept: Kept,
    pub findings: Findings,
}

/// The part that a write needs.
#[derive(Debug, Clone, Default)]
pub(crate) struct Findings {
    pub evidence: Option<Evidence>,
    /// What really changed, where that was measured.
    pub lists: Option<FileLists>,
    pub trust: Option<Trust>,
    pub warnings: Vec<Warning>,
    /// The task stays as it is.
    pub refusal: Option<Refusal>,
    /// The task goes to review, and the call fails all the same.
    pub last_failure: Option<Refusal>,
}

impl HandIn {
    /// `own` is the caller's site. A person's hand-in is measured, and not gated.
    pub(crate) fn of(
        store: &Store,
        caller: &Caller,
        own: Site,
        task: &Task,
        reported: &FileLists,
    ) -> Result<Self> {
        let (site, mut log, mut obstacle) = locate(own, task, reported);
        let list = CheckList::of(&site.home, site.folder.main_checkout());
        let checks = if caller.actor == Actor::Person { Ok(Vec::new()) } else { list.read() };
        let may_run_checks = caller.waits_until.is_some() || caller.landing.is_some();
        if checks.as_ref().is_ok_and(|it| !it.is_empty()) && !may_run_checks {
            return Err(Refusal::ChecksRunning { task: task.id }.into());
        }
        if site.is_in_git() {
            store.require_patience()?;
        }
        log.reported.extend(reported.all().into_iter().filter(|it| !it.trim().is_empty()));
        log.reported.sort();
        log.reported.dedup();
        let top = site.folder.checkout().unwrap_or(site.folder.root()).to_owned();
        let id = Uuid::now_v7();
        let (kept, share, findings) =
            (Kept::new(&site.records, id, top), Share::default(), Findings::default());
        let mut hand_in = Self {
            site,
            task: task.uuid,
            log,
            share,
            files: None,
            has_run_checks: false,
            kept,
            findings,
        };

        obstacle = hand_in.look(store, task, obstacle).err().map(Into::into).or(obstacle);
        let is_exempt = obstacle.is_none() && hand_in.is_untouched(reported);
        hand_in.kept.checks = match (&caller.landing, &checks) {
            (Some(landing), _) => landing.checks.clone(),
            (_, Ok(checks)) if checks.is_empty() || is_exempt => Vec::new(),
            (_, Ok(checks)) => hand_in.check(store, caller, task, checks),
            (_, Err(error)) => vec![not_run(unreadable(&list, error).to_string())],
        };
        hand_in.judge(task);
        if hand_in.findings.refusal.is_none() {
            let checks = checks.unwrap_or_default();
            let measured =
                obstacle.map_or_else(|| Ok(hand_in.measure(store, task, reported, &checks)?), Err);
            hand_in.conclude(id, measured);
        }
        if let Some(landing) = &caller.landing {
            let Findings { evidence, trust, .. } = &mut hand_in.findings;
            evidence.iter_mut().for_each(|it| it.branch.clone_from(&landing.branch));
            *trust = landing.is_approved.then_some(Trust::Approved).or(*trust);
        }
        Ok(hand_in)
    }

    fn look(&mut self, store: &Store, task: &Task, obstacle: Option<NotMeasured>) -> Measured<()> {
        let Some(checkout) = &self.site.checkout else { return Ok(()) };
        let mut ledger = Ledger::open(store, &self.site, checkout)?;
        let now = self.files.insert(checkout.snapshot()?);
        if obstacle.is_none() {
            ledger.resume(task.uuid);
        }
        ledger.look(Some(task), now)?;
        self.share = ledger.share_of(task.uuid, &task.files, &self.log, now)?;
        ledger.save()
    }

    fn measure(
        &mut self,
        store: &Store,
        task: &Task,
        reported: &FileLists,
        checks: &[Check],
    ) -> Measured<Evidence> {
        let mut parts: [Option<Vec<Changed>>; 3] = Default::default();
        if let (Some(checkout), Some(now)) = (&self.site.checkout, &self.files) {
            let log = &mut self.log;
            log.add(checkout, &self.share, now)?;
            leave_out_fetched(&self.site, &mut log.to_fetch, &mut log.since)?;
            self.kept.delta =
                checkout.sum(log.handed_in.as_ref().unwrap_or(&Delta::new()), &log.since, now)?;
            let since = log.handed_in.as_ref().map(|_| patch(checkout, &log.since)).transpose()?;
            parts = [
                Some(patch(checkout, &self.kept.delta)?),
                since,
                Some(patch(checkout, &log.unattributed)?),
            ];
            if log.handed_in.replace(self.kept.delta.clone()).is_some() {
                self.kept.rework.clone_from(&log.since);
            }
            (log.since, log.unattributed) = Default::default();
        } else if let Some(baseline) = &self.log.baseline {
            parts[0] = Some(baseline.changes(&self.site, &reported.created, &self.log.reported));
        }
        for (part, files) in
            [Part::Whole, Part::Since, Part::Unattributed].into_iter().zip(&mut parts)
        {
            if let Some(files) = files {
                mark_roles(files, checks);
                self.kept.add(part, files)?;
            }
        }
        let [own, _, unattributed] = parts.map(Option::unwrap_or_default);
        let (site, files, ever_reported) = (&self.site, self.files.as_ref(), &self.log.reported);
        let account = Account {
            site,
            task,
            reported,
            ever_reported,
            own: &own,
            unattributed: &unattributed,
            files,
        };
        let (evidence, lists) = account.settle();
        // Only what it was told of can be missing still, which spares most hand-ins the look.
        let missing = (!self.log.to_fetch.is_empty())
            .then(|| store.read(|rows| missing_code(rows, site, task)));
        let missing = missing
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.task_id)
            .filter(|id| *id != task.id);
        let (paths, tasks) = (evidence.unchanged.clone(), Vec::from_iter(missing));
        let warnings = [
            (!paths.is_empty()).then_some(Warning::ReportedUnchanged { paths }),
            (!tasks.is_empty()).then_some(Warning::MissingCode { tasks }),
            self.share.left_on.clone().map(|branch| Warning::LeftOnBranch { branch }),
        ];
        self.findings.warnings.extend(warnings.into_iter().flatten());
        self.findings.lists = Some(lists);
        Ok(Evidence { base: self.log.base.clone(), ..evidence })
    }

    fn conclude(&mut self, id: Uuid, measured: Result<Evidence, NotMeasured>) {
        let checks = Vec::from_iter(self.kept.checks.iter().map(|run| run.verdict.clone()));
        if checks.is_empty() && measured == Err(NotMeasured::NoClaim) {
            return;
        }
        let measured =
            measured.and_then(|it| self.kept.save().map(|()| it).or(Err(NotMeasured::NotSaved)));
        let evidence = measured.unwrap_or_else(|reason| {
            self.findings.lists = None;
            self.findings.warnings.extend(
                (reason != NotMeasured::NoClaim).then_some(Warning::NotMeasured { reason }),
            );
            let _ = self.kept.save();
            Evidence { not_measured: Some(reason), ..Evidence::default() }
        });
        let evidence = Evidence { id, checks, ..evidence };
        // Without the changes, nobody knows that the checks ran on the work, or that it left them be.
        let is_known = evidence.not_measured.is_none() && self.share.left_on.is_none();
        let is_checked = is_known && !evidence.checks.is_empty() && !evidence.has_failed_check();
        self.findings.trust = is_checked.then_some(Trust::Checked);
        self.findings.evidence = Some(evidence);
    }

    /// Ends the task's span if the write `is_taken`. A check may have changed the files.
    pub(crate) fn settle(self, store: &Store, is_taken: bool) -> Seen {
        let Self { site, task, log, share, files, has_run_checks, kept, .. } = self;
        if !is_taken {
            kept.discard();
        } else if site.records.task(task).exists() {
            let close = || -> Measured<()> {
                site.save_log(task, &TaskLog { failures: 0, failing: Vec::new(), ..log })?;
                let Some(checkout) = &site.checkout else { return Ok(()) };
                let mut ledger = Ledger::open(store, &site, checkout)?;
                ledger.close(task, &share);
                ledger.save()
            };
            if let Err(error) = close() {
                tracing::warn!("A task's next round may show this one's changes again: {error}");
            }
            site.records.prune();
        }
        Seen { site, files: files.filter(|_| !has_run_checks) }
    }
}

/// Where the work is, and what keeps it from being measured there.
fn locate(own: Site, task: &Task, reported: &FileLists) -> (Site, TaskLog, Option<NotMeasured>) {
    let log = own.log(task.uuid).unwrap_or_default();
    let (site, obstacle) = match own.at_root(&log.root) {
        _ if task.holder.is_none() || log.root.as_os_str().is_empty() => {
            (own, Some(NotMeasured::NoClaim))
        }
        None => (own, Some(NotMeasured::FolderGone)),
        // A folder that has become a repository since has no snapshot to start from.
        Some(site) if log.baseline.is_some() => (Site { checkout: None, ..site }, None),
        Some(site) if !site.is_in_git() => (site, Some(NotMeasured::GitFailed)),
        Some(site) => (site, log.not_measured),
    };
    let absolute = reported.all().into_iter().find(|path| ProjectFiles::is_absolute(path));
    match absolute.and_then(|path| site.holding(Path::new(&path))) {
        Some(other) if other.folder.root() != site.folder.root() => {
            (other, log, obstacle.or(Some(NotMeasured::OtherWorktree)))
        }
        _ => (site, log, obstacle),
    }
}

impl Site {
    /// What differs between two commits of its repository.
    pub(crate) fn diff(&self, from: &str, to: &str) -> Result<Vec<FileDiff>, NotMeasured> {
        let checkout = self.checkout.as_ref().ok_or(NotMeasured::NoGit)?;
        let [from, to] = [from, to].map(|commit| Snapshot::at(Some(commit)));
        let mut files = patch(checkout, &checkout.changes(&from, &to)?)?;
        mark_roles(&mut files, &[]);
        Ok(FileDiff::all_of(&files))
    }
}

fn patch(checkout: &Checkout, delta: &Delta) -> Measured<Vec<Changed>> {
    Ok(checkout.patch(delta)?.into_iter().map(Changed::from).collect())
}
