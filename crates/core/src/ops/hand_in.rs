//! What every way of completing a task, or putting it in review, has in common: its changes are
//! measured and its checks run before the write, which records what they showed.

use uuid::Uuid;

use super::change_tasks::changed_meanwhile;
use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::evidence::{FileLists, Findings, HandIn, Seen, Site};
use crate::model::{Cause, Evidence, Output, Refusal, Result, Status, Task, Trust, Workflow};
use crate::project::Disk;

/// A task as it was examined.
#[derive(Default)]
pub(super) struct Examined {
    task: Option<Uuid>,
    hand_in: Option<HandIn>,
}

/// The same without the disk, for the write.
#[derive(Default)]
pub(super) struct Verdict {
    task: Option<Uuid>,
    findings: Findings,
}

impl Examined {
    /// `find` gives the task if the call would hand it in. Where it fails, the write will say why.
    pub(super) fn of(
        store: &Store,
        disk: &Disk,
        caller: &Caller,
        reported: &FileLists,
        find: impl FnOnce(Rows) -> Result<Option<(Workflow, Task)>>,
    ) -> Result<Self> {
        let found = store.read(|rows| {
            let Some((workflow, task)) = find(rows)?.filter(|(_, task)| !task.is_done()) else {
                return Ok(None);
            };
            Ok(Some((Site::of(rows, disk, caller, &workflow)?, task)))
        });
        let Ok(Some((site, task))) = found else { return Ok(Self::default()) };
        let hand_in =
            site.map(|site| HandIn::of(store, caller, site, &task, reported)).transpose()?;
        Ok(Self { task: Some(task.uuid), hand_in })
    }

    pub(super) fn site(&self) -> Option<&Site> {
        self.hand_in.as_ref().map(|hand_in| &hand_in.site)
    }

    pub(super) fn verdict(&self) -> Verdict {
        let findings = self.hand_in.as_ref().map(|it| it.findings.clone()).unwrap_or_default();
        Verdict { task: self.task, findings }
    }

    /// After the write. The third failure of the checks is told as one, though the task has moved.
    pub(super) fn settle<T>(
        self,
        store: &Store,
        written: Result<Outcome<T>>,
    ) -> Result<(Outcome<T>, Option<Seen>)> {
        let Some(hand_in) = self.hand_in else { return written.map(|outcome| (outcome, None)) };
        let (own, failure) = (
            hand_in.findings.evidence.as_ref().map(|it| it.id),
            hand_in.findings.last_failure.clone(),
        );
        let is_taken =
            written.is_ok() && store.read(|rows| rows.has_evidence(self.task, own)).unwrap_or(true);
        let seen = hand_in.settle(store, is_taken);
        let outcome = written?;
        failure
            .filter(|_| is_taken)
            .map_or(Ok((outcome, Some(seen))), |failure| Err(failure.into()))
    }
}

impl Verdict {
    /// Fails unless the task may now be handed in.
    pub(super) fn allow(&self, task: &Task) -> Result<()> {
        match &self.findings.refusal {
            _ if task.is_done() => Ok(()),
            _ if self.task != Some(task.uuid) => Err(changed_meanwhile(task.id)),
            Some(refusal) => Err(refusal.clone().into()),
            None => Ok(()),
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.findings.last_failure.is_some()
    }

    /// Where a task goes that was meant for `wanted`.
    pub(super) fn status(&self, wanted: Status) -> Status {
        match self.findings.trust {
            Some(Trust::Approved) => Status::Completed,
            _ if self.has_failed() => Status::Review,
            _ => wanted,
        }
    }

    pub(super) fn lists(&self) -> Option<&FileLists> {
        self.findings.lists.as_ref()
    }

    /// Puts it in the output of a task that has just been handed in, with the warnings so far.
    pub(super) fn apply(&self, writer: &mut Writer, output: &mut Output) {
        let Findings { evidence, lists, trust, warnings, .. } = self.findings.clone();
        warnings.into_iter().for_each(|warning| writer.warn(warning));
        let warnings = writer.warnings().to_vec();
        let evidence = evidence.or_else(|| (!warnings.is_empty()).then(Evidence::unclaimed));
        output.evidence = evidence.map(|evidence| Box::new(Evidence { warnings, ..evidence }));
        output.trust = trust;
        if let Some(FileLists { created, modified }) = lists {
            (output.created_files, output.modified_files) = (created, modified);
        }
    }

    /// For a hand-in that comes with no notes for the output.
    pub(super) fn record(&self, writer: &mut Writer, task: Uuid) -> Result<()> {
        let before = writer.output(task)?;
        let mut output = before.clone().unwrap_or_else(|| Output::empty(task));
        self.apply(writer, &mut output);
        if before.is_none() && output == Output::empty(task) {
            return Ok(());
        }
        writer.put(before.as_ref(), &output)
    }
}

/// Whether a call failed only for want of time for the project's checks.
pub fn waits_for_checks(error: &crate::Error) -> Option<crate::model::TaskId> {
    match error.cause() {
        Cause::Refusal(Refusal::ChecksRunning { task }) => Some(*task),
        _ => None,
    }
}
