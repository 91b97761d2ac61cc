//! Returns the commits that a remote has lost to the outbox, so that they merge like offline work.

use std::collections::HashMap;

use uuid::Uuid;

use super::receive::Commit;
use super::record::{Key, overlaid, value_of};
use super::sync_write::sync_write;
use super::wire::{self, LogActor, Operation, OperationKind};
use super::workers;
use crate::db::{Store, Writer};
use crate::model::{Change, Fields, Pending, Refusal, Result};

/// `log` is all that this copy has, oldest first, and the remote still has the first `kept`.
/// The plan does not change. Each entry keeps its UUID, so a teammate who takes back the same
/// commits does not make them twice.
pub fn take_back(store: &mut Store, workflow: Uuid, log: &[Commit], kept: usize) -> Result<()> {
    sync_write(store, workflow, |writer, _| {
        let mut share = writer.active_share(workflow)?.ok_or(Refusal::NotShared)?;
        let is_own = log.last().map(|last| &last.id) == share.progress.tip.as_ref();
        let Some(base) = log.get(..kept).and_then(<[_]>::last).filter(|_| is_own) else {
            return Err(Refusal::LogChanged.into());
        };
        let waiting = writer.outbox(workflow)?;
        writer.drop_from_outbox(workflow, None)?;
        let mut reader = LogReader { me: &share.person, records: HashMap::new() };
        for (at, commit) in log.iter().enumerate() {
            let entries = reader.entries(writer, commit)?;
            if at >= kept {
                entries.iter().try_for_each(|entry| writer.add_to_outbox(workflow, entry))?;
            }
        }
        waiting.iter().try_for_each(|entry| writer.add_to_outbox(workflow, entry))?;
        (share.progress.tip, share.progress.length) = (Some(base.id.clone()), kept as u64);
        writer.save_share(&share)
    })
}

/// A log holds no former values, so they are found by reading it from its start.
struct LogReader<'a> {
    me: &'a str,
    records: HashMap<Key, Fields>,
}

impl LogReader<'_> {
    fn entries(&mut self, writer: &mut Writer, commit: &Commit) -> Result<Vec<Pending>> {
        let (header, entries) = wire::read(&commit.content)?;
        let pending = |wire::LogEntry { id, at, action, by, changes }| {
            let by =
                by.unwrap_or(LogActor { person: header.person.clone(), ..LogActor::default() });
            let agent = workers::adopt(writer, self.me, by)?;
            let changes = changes.into_iter().map(|operation| self.change(writer, operation));
            let changes = changes.collect::<Result<_>>()?;
            Ok(Pending { uuid: id, position: 0, at, action, agent, changes })
        };
        entries.into_iter().map(pending).collect()
    }

    fn change(&mut self, writer: &mut Writer, mut operation: Operation) -> Result<Change> {
        workers::adopt_in(writer, self.me, &mut operation)?;
        let key = operation.key();
        let Operation { verb, entity, uuid, fields } = operation;
        let (before, after) = match (verb, self.records.remove(&key)) {
            (OperationKind::Remove, now) => (now, None),
            (OperationKind::Edit, Some(now)) => {
                let former = |name: &String| (name.clone(), value_of(&now, name).clone());
                let before = fields.keys().map(former).collect();
                self.records.insert(key, overlaid(now, &fields));
                (Some(before), Some(fields))
            }
            _ => {
                let made = overlaid(Fields::new(), &fields);
                self.records.insert(key, made.clone());
                (None, Some(made))
            }
        };
        Ok(Change { entity, uuid, before, after })
    }
}
