//! Takes in a remote's commits, in one transaction with the replay of the outbox.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::check::require;
use super::incoming::Incoming;
use super::record::{Key, get, overlaid, put};
use super::replay::{RecordEdit, Replay};
use super::{context, deletions, outbox, paths, wire};
use crate::caller::Caller;
use crate::db::{Provenance, Store, Writer};
use crate::model::{
    Action, Cause, Change, Entity, Fields, Invalid, LogRule, Pending, Refusal, Result, Route,
    Share, Trouble, TroubleKind, Workflow, short_id,
};
use crate::ops::note_repository;
use crate::project::ProjectFolder;
use crate::rules::{PortablePaths, find_or_create_project};

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: String,
    pub parent: Option<String>,
    pub content: Vec<u8>,
}

/// The project that a teammate's workflow comes into.
#[derive(Debug, Clone)]
pub enum JoinTarget {
    Project(ProjectFolder),
    /// That of another workflow.
    Beside(Uuid),
}

/// For a workflow that this store does not have yet.
#[derive(Debug, Clone)]
pub struct Joining {
    pub place: JoinTarget,
    pub route: Route,
    /// The git name of this store's person.
    pub person: String,
}

#[derive(Debug, Clone, Default)]
pub struct Received {
    /// How many changes of teammates came.
    pub changes: u32,
    /// How many this copy's own changes ran into.
    pub conflicts: u32,
    /// Why a commit was refused. All before it were taken.
    pub trouble: Option<Trouble>,
}

type ReadCommit<'a> = (&'a Commit, Result<(wire::LogHeader, Vec<wire::LogEntry>), Invalid>);

/// A fault of the remote's, as opposed to a failure here.
type RemoteFault = Option<Trouble>;

/// `commits` follow this copy's tip, oldest first. With `joining`, they start the log.
pub fn receive(
    store: &mut Store,
    workflow: Uuid,
    mut commits: &[Commit],
    joining: Option<&Joining>,
) -> Result<Received> {
    let (mut total, mut size) = (Received::default(), commits.len());
    while !commits.is_empty() {
        let (batch, rest) = commits.split_at(size.min(commits.len()));
        let mut blame = None;
        let read = batch.iter().map(|commit| (commit, wire::read(&commit.content))).collect();
        let outcome = store.write(&Caller::person(None), Action::Merge, |writer| {
            writer.workflow = workflow;
            take_in(writer, read, joining, &mut blame)
        });
        match (outcome, blame) {
            (Ok(outcome), _) => {
                total.changes += outcome.value.changes;
                total.conflicts += outcome.value.conflicts;
                commits = rest;
            }
            (Err(error), None) => return Err(error),
            // Halving finds the first bad commit, so that a repair keeps all before it.
            (Err(_), Some(_)) if batch.len() > 1 => size = batch.len() / 2,
            (Err(_), Some(Trouble { kind, detail })) => {
                let commit: String = batch[0].id.chars().take(12).collect();
                total.trouble = Some(Trouble::new(kind, format!("Commit {commit}: {detail}")));
                break;
            }
        }
    }
    if total.changes > 0 {
        context::settle_summaries(store, workflow)?;
    }
    if let Some(Joining { place: JoinTarget::Project(folder), .. }) = joining {
        note_repository(store, folder);
    }
    Ok(total)
}

fn take_in(
    writer: &mut Writer,
    commits: Vec<ReadCommit>,
    joining: Option<&Joining>,
    blame: &mut RemoteFault,
) -> Result<Received> {
    if let (None, Some(joining)) = (writer.workflow(writer.workflow)?, joining) {
        join(writer, joining)?;
    }
    let workflow = writer.workflow(writer.workflow)?.ok_or(Refusal::NotShared)?;
    let mut share = writer.active_share(workflow.uuid)?.ok_or(Refusal::NotShared)?;
    if share.progress.tip != commits[0].0.parent {
        return Err(Refusal::RestoredDuringSync.into());
    }
    outbox::collect(writer, &workflow, &mut share)?;
    let former_items = writer.shared_items(workflow.uuid)?;
    let deleted = if share.progress.starts_anew { deletions::known(writer)? } else { Vec::new() };
    let pending = roll_back(writer)?;
    let mut told = MergeHistory::after_rollback(writer, &pending);

    let uuids = pending.iter().map(|(entry, _)| entry.uuid).collect();
    let mut news = apply(writer, &mut share, &uuids, commits).inspect_err(|error| {
        let kind = match error.cause() {
            Cause::Storage(_) => return,
            Cause::Invalid(Invalid::CommitTooNew { .. }) => TroubleKind::TooNew,
            _ => TroubleKind::Invalid,
        };
        *blame = Some(Trouble::new(kind, error.to_string()));
    })?;
    let entries = std::mem::take(&mut news.entries);
    let is_told = |(from, changes): &&(Option<Provenance>, Vec<Change>)| {
        !changes.is_empty() && from.as_ref().is_some_and(|from| from.action != Action::Merge)
    };
    let changes = entries.iter().filter(is_told).count() as u32;
    told.entries.extend(entries);

    let mut replay = Replay::on(&news);
    for (entry, steps) in pending.into_iter().filter(|(entry, _)| !news.ids.contains(&entry.uuid)) {
        replay.entry(writer, entry.agent.as_deref(), steps)?;
        // One that has come to nothing is published all the same, for a restored store to know.
        writer.add_to_outbox(workflow.uuid, &Pending { changes: told.hide(writer), ..entry })?;
    }
    replay.entry(writer, None, deletions::redo(writer, deleted, &news)?)?;
    Pending::beside(writer.rows(), Action::DeleteTask, told.hide(writer))?
        .add_unless_idle(writer)?;
    if replay.has_twin {
        share.progress.letter_request.get_or_insert_with(Uuid::new_v4);
    }
    let conflicts = replay.finish(writer, &share.person)?;
    Pending::beside(writer.rows(), Action::Merge, told.hide(writer))?.add_unless_idle(writer)?;
    let merged = told.entries.iter().flat_map(|(_, changes)| changes);
    paths::restore_private(writer, &PortablePaths::of(writer.rows(), &workflow)?, merged)?;
    context::follow(writer, &workflow, former_items)?;
    told.hide(writer);
    told.file(writer)?;

    share.progress.cursor = writer.filed_up_to()?;
    writer.save_share(&share)?;
    Ok(Received { changes, conflicts, trouble: None })
}

/// Makes an empty workflow, for the log's first entry to fill.
fn join(writer: &mut Writer, Joining { place, route, person }: &Joining) -> Result<()> {
    let uuid = writer.workflow;
    // To the history, that stands for the whole store.
    require(!uuid.is_nil(), LogRule::WorkflowUuid)?;
    if writer.workflow_with_prefix(uuid.as_fields().0)?.is_some() {
        return Err(Refusal::IdTaken { workflow_id: short_id(uuid) }.into());
    }
    let project = match place {
        JoinTarget::Project(folder) => Some(find_or_create_project(writer, folder)?),
        JoinTarget::Beside(other) => writer.workflow(*other)?.and_then(|other| other.project),
    };
    writer.insert(&Workflow {
        uuid,
        project,
        name: short_id(uuid),
        description: String::new(),
        granularity: None,
        archived: false,
        sample: false,
        created_at: writer.now,
        origin: None,
    })?;
    let made = writer.take_changes();
    writer.file(made, None);
    writer.set_letter(uuid, None)?;
    let mut share = Share::new(uuid, route.clone(), person)?;
    share.progress.letter_request = Some(Uuid::new_v4());
    share.progress.cursor = writer.last_position()?;
    writer.save_share(&share)
}

/// Empties the outbox, and leaves the rows as the tip has them. Returns its entries in order.
fn roll_back(writer: &mut Writer) -> Result<Vec<(Pending, Vec<RecordEdit>)>> {
    let mut pending = Vec::new();
    for mut entry in writer.outbox(writer.workflow)?.into_iter().rev() {
        let mut steps = Vec::new();
        for change in std::mem::take(&mut entry.changes).into_iter().rev() {
            let key = Key::of(&change);
            let after = get(writer, key)?;
            let before =
                change.before.map(|edit| overlaid(after.clone().unwrap_or_default(), &edit));
            if before.is_some() || key.entity != Entity::Workflow {
                put(writer, key, before.clone())?;
            }
            steps.push(RecordEdit { key, before, after });
        }
        steps.reverse();
        pending.push((entry, steps));
    }
    pending.reverse();
    writer.drop_from_outbox(writer.workflow, None)?;
    Ok(pending)
}

fn apply(
    writer: &mut Writer,
    share: &mut Share,
    outbox: &HashSet<Uuid>,
    commits: Vec<ReadCommit>,
) -> Result<Incoming> {
    let mut news = Incoming::default();
    for (commit, read) in commits {
        let (header, entries) = read?;
        if commit.parent.is_none() {
            let first = entries.first().and_then(|entry| entry.changes.first());
            let starts_well = first.is_some_and(|first| first.entity == Entity::Workflow);
            require(starts_well, LogRule::WorkflowFirst)?;
            // Ids with no letter are for the copy that starts the log.
            if !outbox.contains(&entries[0].id) {
                share.progress.letter_request.get_or_insert_with(Uuid::new_v4);
            }
        }
        news.apply(writer, share, outbox, &header, entries)?;
        share.advance(writer.rows(), &header, &commit.id)?;
    }
    news.touched.check(writer)?;
    Ok(news)
}

/// What the history is to hold of a merge. Most of the outbox comes back just as it was rolled
/// back, and that needs no telling.
struct MergeHistory {
    entries: Vec<(Option<Provenance>, Vec<Change>)>,
    /// Each record of the outbox, as it was before the merge.
    former: HashMap<Key, Option<Fields>>,
}

impl MergeHistory {
    fn after_rollback(writer: &mut Writer, pending: &[(Pending, Vec<RecordEdit>)]) -> Self {
        let steps = pending.iter().flat_map(|(_, steps)| steps);
        let former = steps.map(|step| (step.key, step.after.clone())).collect();
        Self { entries: vec![(None, writer.take_changes())], former }
    }

    /// Takes the writer's changes as the merge's own, and returns their shared part.
    fn hide(&mut self, writer: &mut Writer) -> Vec<Change> {
        let changes = writer.take_changes();
        match self.entries.last_mut() {
            Some((None, hidden)) => hidden.extend(changes.iter().cloned()),
            _ => self.entries.push((None, changes.clone())),
        }
        outbox::shared(changes)
    }

    fn file(mut self, writer: &mut Writer) -> Result<()> {
        let theirs = self.entries.iter().filter(|(from, _)| from.is_some());
        theirs.flat_map(|(_, changes)| changes).for_each(|c| drop(self.former.remove(&Key::of(c))));
        let mut unchanged = HashSet::new();
        for (key, former) in self.former {
            if get(writer, key)? == former {
                unchanged.insert(key);
            }
        }
        for (from, mut changes) in self.entries {
            changes.retain(|change| !unchanged.contains(&Key::of(change)));
            writer.file(changes, from);
        }
        Ok(())
    }
}
