//! Who is at work in a checkout, and since which snapshot.
//!
//! A task's work is a series of spans. One opens at a claim, and closes at a hand-in, or when
//! another task looks at the checkout and finds it stopped. What happens between spans is not its.

use std::collections::BTreeSet;
use std::fs::File;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::private;
use workflow_checkout::{Checkout, Delta, Snapshot};

use super::names::{Name, any_covers};
use super::records::{read, write};
use super::site::Site;
use super::task_log::TaskLog;
use crate::db::{Rows, Store};
use crate::model::{NotMeasured, Result, Status, Task};
use crate::rules::Leases;

pub(super) type Measured<T> = workflow_checkout::Result<T>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Span {
    task: Uuid,
    /// `None` once it has closed, and the task may yet go on.
    start: Option<Snapshot>,
    /// What the spans that closed meanwhile were given, what they left to others, and what they named.
    given_away: Vec<Delta>,
    contested: BTreeSet<String>,
    named_by_others: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Spans {
    last_look: Snapshot,
    all: Vec<Span>,
}

/// What one span did.
#[derive(Default)]
pub(super) struct Share {
    pub own: Delta,
    pub unattributed: Delta,
    /// Changed, and not its own.
    left: BTreeSet<String>,
    named: Vec<String>,
    pub has_any_change: bool,
    pub left_on: Option<String>,
    pub is_beside_others: bool,
    pub start: Snapshot,
}

/// No other process looks at the checkout while it is open.
pub(super) struct Ledger<'a> {
    store: &'a Store,
    site: &'a Site,
    checkout: &'a Checkout,
    spans: Spans,
    _lock: File,
}

impl<'a> Ledger<'a> {
    pub(super) fn open(store: &'a Store, site: &'a Site, checkout: &'a Checkout) -> Measured<Self> {
        let file = site.records.ledger(checkout.root());
        private::create_folder(file.parent().unwrap_or(&file))?;
        let lock = private::file_options().truncate(true).open(file.with_extension("lock"))?;
        lock.lock()?;
        Ok(Self { store, site, checkout, spans: read(&file).unwrap_or_default(), _lock: lock })
    }

    pub(super) fn save(self) -> Measured<()> {
        Ok(write(&self.site.records.ledger(self.checkout.root()), &self.spans)?)
    }

    fn stored(&self, task: Uuid) -> Option<Task> {
        self.store.read(|rows| rows.task_if_present(task)).ok().flatten()
    }

    fn span(&mut self, task: Uuid) -> &mut Span {
        let all = &mut self.spans.all;
        let at = all.iter().position(|span| span.task == task).unwrap_or(all.len());
        all.extend((at == all.len()).then(|| Span { task, ..Span::default() }));
        &mut all[at]
    }

    /// A span that is open goes on.
    pub(super) fn begin(&mut self, task: Uuid, start: Snapshot) {
        self.span(task).start.get_or_insert(start);
    }

    /// For a task that went on with no new claim. Nobody knows when it did.
    pub(super) fn resume(&mut self, task: Uuid) {
        self.begin(task, self.spans.last_look.clone());
    }

    pub(super) fn is_last_look(&self, files: &Snapshot) -> bool {
        self.spans.last_look == *files
    }

    pub(super) fn knows(&self, task: Uuid) -> bool {
        self.spans.all.iter().any(|span| span.task == task)
    }

    /// Brings the spans of others than `looker` up to `now`.
    pub(super) fn look(&mut self, looker: Option<&Task>, now: &Snapshot) -> Measured<()> {
        let others = self.spans.all.iter().map(|span| (span.task, span.start.is_some()));
        let others =
            Vec::from_iter(others.filter(|(it, _)| looker.is_none_or(|own| own.uuid != *it)));
        for (uuid, is_open) in others {
            let task = self.stored(uuid);
            let mut log = self.site.log(uuid).unwrap_or_default();
            let is_here = log.root == self.site.folder.root();
            let at_work = task.as_ref().filter(|task| {
                is_here && self.store.read(|rows| is_at_work(rows, task)).unwrap_or(true)
            });
            match at_work {
                // Its own agent has been busy with the task that looks.
                Some(task) if looker.is_some_and(|it| it.holder == task.holder) => {}
                Some(_) => self.resume(uuid),
                None if is_open => {
                    let files = task.as_ref().map_or(&[][..], |task| &task.files);
                    let closed = self
                        .share_of(uuid, files, &log, now)
                        .and_then(|share| log.add(self.checkout, &share, now).map(|()| share));
                    log.not_measured = closed.as_ref().err().map(|_| NotMeasured::GitFailed);
                    self.close(uuid, &closed.unwrap_or_default());
                    task.as_ref().map(|_| self.site.save_log(uuid, &log)).transpose()?;
                }
                None => {}
            }
            if !is_here || task.is_none_or(|task| task.status.is_finished()) {
                self.spans.all.retain(|span| span.task != uuid);
            }
        }
        self.spans.last_look = now.clone();
        Ok(())
    }

    /// A file that changed while others were at work is a task's only if it alone names it.
    pub(super) fn share_of(
        &self,
        task: Uuid,
        listed: &[String],
        log: &TaskLog,
        now: &Snapshot,
    ) -> Measured<Share> {
        let span = self.spans.all.iter().find(|span| span.task == task);
        let Some((span, start)) = span.and_then(|span| Some((span, span.start.as_ref()?))) else {
            return Ok(Share::default());
        };
        let mut work = self.checkout.work(start, now)?;
        for others in &span.given_away {
            self.checkout.leave_out(&mut work.delta, others)?;
        }
        let others = self.spans.all.iter().filter(|it| it.task != task && it.start.is_some());
        let others = Vec::from_iter(others.filter_map(|other| self.stored(other.task)));
        let mut share = Share {
            named: [listed, &log.reported].concat(),
            has_any_change: work.has_any_change,
            left_on: work.left_on,
            is_beside_others: !others.is_empty(),
            start: start.clone(),
            ..Share::default()
        };
        if others.is_empty() && span.contested.is_empty() {
            return Ok(Share { own: work.delta, ..share });
        }
        let listed_by_others = Vec::from_iter(others.into_iter().flat_map(|other| other.files));
        let [own, theirs, gone] = [&share.named, &listed_by_others, &span.named_by_others]
            .map(|written| Name::all(self.site, written));
        for (path, change) in work.delta {
            let is_named = any_covers(&own, &path)
                || log.handed_in.iter().chain([&log.since]).any(|it| it.contains_key(&path));
            let is_theirs = any_covers(&theirs, &path);
            let is_contested = share.is_beside_others || span.contested.contains(&path);
            if !is_contested || (is_named && !is_theirs && !any_covers(&gone, &path)) {
                share.own.insert(path, change);
                continue;
            }
            share.left.insert(path.clone());
            share.unattributed.extend((is_named || !is_theirs).then_some((path, change)));
        }
        Ok(share)
    }

    pub(super) fn close(&mut self, task: Uuid, share: &Share) {
        *self.span(task) = Span { task, ..Span::default() };
        for other in self.spans.all.iter_mut().filter(|other| other.start.is_some()) {
            other.given_away.push(share.own.clone());
            other.contested.extend(share.left.iter().cloned());
            other.named_by_others.extend(share.named.iter().cloned());
        }
    }
}

/// A task that was split leaves the work to its parts.
fn is_at_work(rows: Rows, task: &Task) -> Result<bool> {
    let Some(holder) = rows.holder_of(task)?.filter(|_| task.status == Status::InProgress) else {
        return Ok(false);
    };
    Ok(holder.person.is_none()
        && !Leases::new(rows).has_left(&holder, task)?
        && !rows.scheduled(task.uuid)?.has_open_subtasks)
}
