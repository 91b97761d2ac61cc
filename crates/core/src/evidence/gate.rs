//! Holds a hand-in to the project's checks.

use workflow_checkout::{Delta, Snapshot};
use workflow_checks::Check;

use super::account::FileLists;
use super::hand_in::HandIn;
use super::ledger::Ledger;
use super::names::{Name, any_covers};
use super::plain::any_changed_since;
use super::runs::Run;
use super::task_log::TaskLog;
use crate::caller::Caller;
use crate::db::Store;
use crate::model::{CheckRun, CheckVerdict, Refusal, Task};

const TRIES: u32 = 3;

/// Of each failed check, in the agent's reply.
const OUTPUT_CHARACTERS: usize = 2_000;

impl HandIn {
    /// Work that was done before the claim is no part of the diff, but it is checked.
    pub(super) fn is_untouched(&self, reported: &FileLists) -> bool {
        let TaskLog { handed_in, since, unattributed, .. } = &self.log;
        let names = Name::all(&self.site, &reported.all());
        self.files.is_some()
            && !self.share.has_any_change
            && self.share.left_on.is_none()
            && handed_in.iter().chain([since, unattributed]).all(Delta::is_empty)
            && !self.share.start.dirty.keys().any(|path| any_covers(&names, path))
    }

    /// The hand-in is of the files that the checks ran on. So a call that comes back to a run takes
    /// those up again, unless the task's own files have changed since.
    pub(super) fn check(
        &mut self,
        store: &Store,
        caller: &Caller,
        task: &Task,
        checks: &[Check],
    ) -> Vec<CheckRun> {
        let named = [&task.files[..], &self.log.reported].concat();
        let still_serves = |run: &Run| match (&self.site.checkout, &run.files, &self.files) {
            (Some(checkout), Some(then), Some(now)) => {
                let names = Name::all(&self.site, &named);
                let is_stray = |path: &String| {
                    !any_covers(&names, path) && self.is_by_product(path, then, now)
                };
                checkout.changes(then, now).is_ok_and(|changes| changes.keys().all(is_stray))
            }
            _ => !any_changed_since(&self.site, &named, run.started),
        };
        let run =
            Run::for_task(&self.site, task.uuid, checks.to_vec(), self.files.clone(), still_serves);
        let Some(runs) = caller.waits_until.and_then(|deadline| run.result(task.uuid, deadline))
        else {
            self.findings.refusal = Some(Refusal::ChecksRunning { task: task.id });
            return Vec::new();
        };
        self.has_run_checks = true;
        if let (Some(checkout), Some(then), Some(now)) =
            (&self.site.checkout, &run.files, &self.files)
            && checkout.changes(then, now).is_ok_and(|changes| !changes.is_empty())
            && let Ok(ledger) = Ledger::open(store, &self.site, checkout)
            && let Ok(share) = ledger.share_of(task.uuid, &task.files, &self.log, then)
        {
            (self.share, self.files) = (share, run.files.clone());
        }
        runs
    }

    /// Whether a file that has changed since the checks began may be theirs, or another agent's.
    fn is_by_product(&self, path: &str, then: &Snapshot, now: &Snapshot) -> bool {
        let is_new = now.dirty.get(path).is_some_and(|it| it.before.is_none());
        let is_own =
            self.share.own.contains_key(path) && (!is_new || then.dirty.contains_key(path));
        !is_own && (is_new || self.share.is_beside_others)
    }

    /// A failure beside other agents may be their doing, so it is not counted.
    pub(super) fn judge(&mut self, task: &Task) {
        let failed = Vec::from_iter(self.kept.checks.iter().filter(|run| !run.verdict.passed));
        if failed.is_empty() {
            return;
        }
        let is_shared = self.share.is_beside_others;
        self.log.failures += u32::from(!is_shared);
        self.log.failing.clone_from(&self.kept.checks);
        let tries_left = TRIES.saturating_sub(self.log.failures);
        let refusal = Some(Refusal::CheckFailed {
            task: task.id,
            failed: failed.iter().map(|run| run.verdict.name.clone()).collect(),
            output: output_of_failed(&self.kept.checks),
            is_shared,
            tries_left,
        });
        if is_shared || tries_left > 0 {
            self.findings.refusal = refusal;
            let _ = self.site.save_log(task.uuid, &self.log);
        } else {
            self.findings.last_failure = refusal;
        }
    }
}

/// Checks that cannot be read have not passed.
pub(super) fn not_run(output: String) -> CheckRun {
    let verdict = CheckVerdict {
        name: "checks".to_owned(),
        passed: false,
        milliseconds: 0,
        timed_out: false,
    };
    CheckRun { verdict, command: String::new(), output }
}

/// The end of what the first few printed, as an agent is shown it.
pub fn output_of_failed(runs: &[CheckRun]) -> String {
    let failed = runs.iter().filter(|run| !run.verdict.passed);
    Vec::from_iter(failed.take(3).map(end_of)).join("\n\n")
}

fn end_of(CheckRun { verdict, command, output }: &CheckRun) -> String {
    let end = workflow_base::wording::end_of(output, OUTPUT_CHARACTERS);
    let seconds = verdict.milliseconds / 1000;
    let deadline = if verdict.timed_out {
        format!("\n(Ended at its time limit, after {seconds} s.)")
    } else {
        String::new()
    };
    format!("$ {command}\n{end}{deadline}")
}
