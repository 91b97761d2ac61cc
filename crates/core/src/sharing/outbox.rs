//! What this copy has yet to publish. It is read from the history at each sync, so that no write
//! has to know whether its workflow is shared.

use uuid::Uuid;

use super::mirror::{self, Mirror};
use super::record::shared_part;
use super::sync_write::sync_write;
use super::wire::{self, FORMAT, LogHeader, Operation};
use super::{context, paths, snapshot, workers};
use crate::db::{Rows, Store, Writer};
use crate::model::{
    Action, Actor, Change, Counted, Entry, Letter, Pending, Refusal, Result, Share, Workflow,
    limits,
};
use crate::rules::PortablePaths;

/// A commit takes no further entry past this size.
const FULL_COMMIT_BYTES: usize = 32 * 1024 * 1024;

impl Pending {
    fn of(entry: Entry) -> Self {
        let agent = agent_of(&entry);
        let Entry { uuid, position, at, action, changes, .. } = entry;
        Self { uuid, position, at, action, agent, changes: shared(changes) }
    }

    /// One that has no entry in the history.
    pub(super) fn beside(rows: Rows, action: Action, changes: Vec<Change>) -> Result<Self> {
        let (uuid, position) = (Uuid::now_v7(), rows.last_position()?);
        Ok(Self { uuid, position, at: rows.now, action, agent: None, changes: shared(changes) })
    }

    pub(super) fn add_unless_idle(&self, writer: &Writer) -> Result<()> {
        if self.changes.is_empty() { Ok(()) } else { writer.add_to_outbox(writer.workflow, self) }
    }
}

fn agent_of(entry: &Entry) -> Option<String> {
    match &entry.actor {
        Actor::Agent(client) => Some(entry.handle.as_ref().unwrap_or(client).clone()),
        Actor::Person => None,
    }
}

pub(super) fn shared(changes: Vec<Change>) -> Vec<Change> {
    changes.into_iter().filter_map(shared_part).collect()
}

/// Moves the cursor to the end of the history.
pub(super) fn collect(writer: &mut Writer, workflow: &Workflow, share: &mut Share) -> Result<()> {
    if !std::mem::replace(&mut share.progress.asks_for_context, true) {
        mirror::withdraw_unasked(writer, workflow)?;
    }
    let entries = writer.own_entries_after(workflow.uuid, share.progress.cursor)?;
    let mut mirror = Mirror::over(writer.rows(), workflow, share, &entries)?;
    let removed = mirror.removed();
    for entry in entries {
        let saved = Pending {
            position: entry.position,
            agent: agent_of(&entry),
            ..Pending::beside(writer.rows(), Action::SaveContext, mirror.apply(writer, &entry)?)?
        };
        if entry.workflow == workflow.uuid {
            Pending::of(entry).add_unless_idle(writer)?;
        }
        saved.add_unless_idle(writer)?;
    }
    writer.file(mirror.changes, None);
    context::uncover(writer, workflow, removed)?;
    share.progress.cursor = writer.filed_up_to()?;
    Ok(())
}

/// Queues what the writer has just done to the published context.
pub(super) fn queue_context(writer: &mut Writer) -> Result<()> {
    let changes = writer.take_changes();
    Pending::beside(writer.rows(), Action::SaveContext, changes.clone())?
        .add_unless_idle(writer)?;
    writer.file(changes, None);
    Ok(())
}

/// The next commit to push.
#[derive(Debug)]
pub struct Outgoing {
    pub workflow: Uuid,
    /// The push must fail unless the remote's tip is still this one.
    pub parent: Option<String>,
    pub content: Vec<u8>,
    pub person: String,
    /// How many changes it tells of.
    pub changes: u32,
    entries: Vec<String>,
    header: LogHeader,
}

/// `None` if the remote has everything.
pub fn outgoing(store: &mut Store, workflow: Uuid) -> Result<Option<Outgoing>> {
    let is_idle = store.read(|rows| {
        let Some(Share { progress, .. }) = rows.active_share(workflow)? else {
            return Ok(true);
        };
        Ok(progress.cursor == rows.last_position()?
            && progress.letter_request.is_none()
            && rows.outbox_extent(workflow)?.0 == 0)
    })?;
    if is_idle {
        return Ok(None);
    }
    sync_write(store, workflow, |writer, workflow| {
        let mut share = writer.active_share(workflow.uuid)?.ok_or(Refusal::NotShared)?;
        collect(writer, workflow, &mut share)?;
        writer.save_share(&share)?;
        next_commit(writer.rows(), workflow, share)
    })
}

/// The remote has taken `outgoing` as `commit`. Where this is never called, the commit arrives
/// like any other, and its entries are recognised.
pub fn confirm_push(
    store: &mut Store,
    outgoing: &Outgoing,
    commit: &str,
    is_branch: bool,
) -> Result<()> {
    store.write_without_history(|rows| {
        let Outgoing { workflow, parent, entries, header, .. } = outgoing;
        // The store may have been restored meanwhile.
        let Some(mut share) = rows.share(*workflow)? else { return Ok(()) };
        if share.progress.tip != *parent || rows.outbox_start(*workflow, entries.len())? != *entries
        {
            return Ok(());
        }
        rows.drop_from_outbox(*workflow, Some(entries.len()))?;
        share.advance(rows, header, commit)?;
        share.progress.route.is_branch = is_branch;
        rows.save_share(&share)
    })
}

/// Whether the remote has, or has overruled, all that was done to a workflow up to `position`.
pub fn is_published(store: &Store, workflow: Uuid, position: i64) -> Result<bool> {
    store.read(|rows| {
        let Some(share) = rows.active_share(workflow)? else { return Ok(true) };
        let is_collected = share.progress.cursor >= position;
        Ok(is_collected && rows.outbox_extent(workflow)?.1.is_none_or(|first| first > position))
    })
}

impl Share {
    /// Takes note of a commit's header, whoever pushed it.
    pub(super) fn advance(&mut self, rows: Rows, header: &LogHeader, commit: &str) -> Result<()> {
        let progress = &mut self.progress;
        if header.reserved_by.is_some() && header.reserved_by == progress.letter_request {
            rows.set_letter(self.workflow, Some(header.letters))?;
            progress.letter_request = None;
        }
        if progress.teammates.len() < limits::PEOPLE_PER_WORKFLOW {
            progress.teammates.insert(header.person.clone());
        }
        (progress.letters, progress.length) = (progress.letters.max(header.letters), header.number);
        progress.starts_anew = false;
        (progress.tip, progress.exchanged_at) = (Some(commit.to_owned()), Some(rows.now));
        Ok(())
    }
}

fn next_commit(rows: Rows, record: &Workflow, share: Share) -> Result<Option<Outgoing>> {
    let Share { workflow, person, progress, .. } = share;
    let letter: Option<Letter> = progress.letter_request.and(progress.letters.next());
    let mut outbox = rows.outbox(workflow)?;
    if outbox.is_empty() && letter.is_none() {
        return Ok(None);
    }
    if let Some(first) = outbox.first_mut().filter(|_| progress.tip.is_none()) {
        snapshot::complete(rows, record, progress.starts_anew, first)?;
    }
    let portable = PortablePaths::of(rows, record)?;
    let header = LogHeader {
        format: FORMAT,
        workflow,
        number: progress.length + 1,
        person: person.clone(),
        letters: letter.unwrap_or(progress.letters),
        reserved_by: letter.and(progress.letter_request),
    };
    let (mut content, mut entries, mut told) = (Vec::new(), Vec::new(), 0);
    wire::write_line(&mut content, &header)?;
    // A cycle that a replay made is broken only by the merge's entry, which must not be cut off.
    let last_merge = outbox.iter().rposition(|pending| pending.action == Action::Merge);
    for (index, Pending { uuid, at, action, agent, changes, .. }) in outbox.into_iter().enumerate()
    {
        if content.len() > FULL_COMMIT_BYTES && last_merge.is_none_or(|last| index > last) {
            break;
        }
        told += u32::from(action != Action::Merge && !changes.is_empty());
        let mut changes: Vec<Operation> = changes.into_iter().map(Into::into).collect();
        for change in &mut changes {
            paths::leave_out_private(&portable, &mut change.fields);
            workers::publish_in(rows, &person, change)?;
        }
        let by = agent.map(|agent| workers::publish(rows, &person, Some(&agent))).transpose()?;
        let action = wire::told_action(action);
        wire::write_line(&mut content, &wire::LogEntry { id: uuid, at, action, by, changes })?;
        entries.push(uuid.to_string());
    }
    limits::check(Counted::CommitBytes, content.len())?;
    let parent = progress.tip;
    Ok(Some(Outgoing { workflow, parent, content, person, changes: told, entries, header }))
}
