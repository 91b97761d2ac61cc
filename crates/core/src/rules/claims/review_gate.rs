//! Keeps agents from getting round a review: by dropping the task, by changing what it is judged
//! by, or by freeing what waits for it.

use std::collections::{BTreeSet, HashSet};

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Links, Rows};
use crate::model::{
    Actor, Event, NoteKind, Refusal, Result, Status, Task, TaskId, TaskLink, short_id,
};
use crate::rules::directly_before;

/// Whether there is work on it that the person has yet to approve.
fn awaits_approval(rows: Rows, task: &Task) -> Result<bool> {
    if task.status == Status::Review || !task.needs_review || task.status.is_finished() {
        return Ok(task.status == Status::Review);
    }
    let is_begun = |part: &TaskLink| part.status.is_in_flight() || part.status == Status::Completed;
    let shows_work = |kind| matches!(kind, NoteKind::Left | NoteKind::SentBack);
    Ok(task.started_at.or(task.claimed_at).is_some()
        || rows.output(task.uuid)?.is_some()
        || rows.notes(task.uuid)?.iter().any(|note| shows_work(note.kind))
        || rows.subtasks(task.uuid)?.iter().any(is_begun))
}

/// Only the person takes a task out of review.
pub(crate) fn refuse_in_review(caller: &Caller, task: &Task) -> Result<()> {
    if task.status != Status::Review || caller.actor == Actor::Person {
        return Ok(());
    }
    Err(Refusal::InReview { workflow_id: short_id(task.workflow), task: task.id }.into())
}

pub(crate) fn refuse_new_acceptance(
    rows: Rows,
    caller: &Caller,
    before: &Task,
    after: &Task,
) -> Result<()> {
    let is_guarded = caller.actor != Actor::Person && before.acceptance != after.acceptance;
    if !(is_guarded && awaits_approval(rows, before)?) {
        return Ok(());
    }
    Err(Refusal::AcceptanceUnderReview { task: before.id }.into())
}

/// For tasks that are about to be cancelled, deleted or moved away together.
pub(crate) fn refuse_to_drop(rows: Rows, caller: &Caller, tasks: &[Task]) -> Result<()> {
    if caller.actor == Actor::Person {
        return Ok(());
    }
    let mut is_awaited = None;
    for task in tasks.iter().filter(|task| !task.status.is_finished()) {
        refuse_in_review(caller, task)?;
        if task.needs_review && is_awaited.is_none() {
            is_awaited = Some(!waiting_for(rows, tasks)?.is_empty());
        }
        if task.needs_review && (is_awaited == Some(true) || awaits_approval(rows, task)?) {
            return Err(Refusal::DropsReview { task: task.id }.into());
        }
    }
    Ok(())
}

/// The unfinished tasks outside `tasks` that depend on one of them, or are the parent of one.
fn waiting_for(rows: Rows, tasks: &[Task]) -> Result<BTreeSet<Uuid>> {
    let mut waiting = BTreeSet::new();
    for task in tasks {
        let parent = task.parent.map(|parent| rows.task_link(parent)).transpose()?;
        let direct = rows.dependents_of(task.uuid)?.into_iter().chain(parent);
        waiting.extend(direct.filter(|it| !it.status.is_finished()).map(|it| it.uuid));
    }
    tasks.iter().for_each(|task| _ = waiting.remove(&task.uuid));
    Ok(waiting)
}

/// The reviews that some tasks wait for, at any distance, before an agent's change.
#[derive(Default)]
pub(crate) struct AwaitedReviews(Vec<(Uuid, BTreeSet<TaskId>)>);

impl AwaitedReviews {
    /// Empty for the person, who may free any task.
    pub(crate) fn of(
        rows: Rows,
        caller: &Caller,
        workflow: Uuid,
        tasks: impl IntoIterator<Item = Uuid>,
    ) -> Result<Self> {
        let mut awaited = Self::default();
        if caller.actor == Actor::Person || !rows.has_open_review(workflow)? {
            return Ok(awaited);
        }
        for task in tasks {
            let reviews = reviews_before(rows, task, &HashSet::new())?;
            awaited.0.extend((!reviews.is_empty()).then_some((task, reviews)));
        }
        Ok(awaited)
    }

    /// Fails unless each task waits for them still, with the tasks in `gone` taken as finished.
    pub(crate) fn require(&self, rows: Rows, gone: &[Task]) -> Result<()> {
        let gone = gone.iter().map(|task| task.uuid).collect();
        for (task, before) in &self.0 {
            if let Some(review) = before.difference(&reviews_before(rows, *task, &gone)?).next() {
                return Err(Refusal::SkipsReview {
                    task: rows.task_link(*task)?.id,
                    review: *review,
                }
                .into());
            }
        }
        Ok(())
    }
}

/// For a task that is about to be finished, followed by the subtasks that go along.
pub(super) fn refuse_to_free_others(rows: Rows, caller: &Caller, tasks: &[Task]) -> Result<()> {
    let Some(first) = tasks.first() else { return Ok(()) };
    if rows.is_free(first.uuid)?
        || AwaitedReviews::of(rows, caller, first.workflow, [first.uuid])?.0.is_empty()
    {
        return Ok(());
    }
    AwaitedReviews::of(rows, caller, first.workflow, waiting_for(rows, tasks)?)?
        .require(rows, tasks)
}

/// For a task that is about to be started, or moved away from what it waits for.
pub(crate) fn refuse_before_review(rows: Rows, caller: &Caller, task: &Task) -> Result<()> {
    let awaited = AwaitedReviews::of(rows, caller, task.workflow, [task.uuid])?;
    let Some(review) = awaited.0.iter().flat_map(|(_, reviews)| reviews).next() else {
        return Ok(());
    };
    Err(Refusal::BeforeReview { task: task.id, review: *review }.into())
}

fn reviews_before(rows: Rows, task: Uuid, gone: &HashSet<Uuid>) -> Result<BTreeSet<TaskId>> {
    let (mut reviews, mut ahead) = (BTreeSet::new(), vec![Event::Finish(task)]);
    let mut seen = HashSet::from([Event::Finish(task)]);
    while let Some(event) = ahead.pop() {
        let (awaited, start) = directly_before(rows, event, Links::ToUnfinished)?;
        ahead.extend(start.filter(|start| seen.insert(*start)));
        for other in awaited {
            if gone.contains(&other) || !seen.insert(Event::Finish(other)) {
                continue;
            }
            ahead.push(Event::Finish(other));
            if rows.is_for_review(other)? {
                let other = rows.task(other)?;
                reviews.extend(awaits_approval(rows, &other)?.then_some(other.id));
            }
        }
    }
    Ok(reviews)
}
