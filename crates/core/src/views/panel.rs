//! One task as a person sees it, with its neighbours and its output.

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::board::Column;
use super::in_flight::ClaimView;
use crate::context::TaskView;
use crate::db::{Rows, Store};
use crate::model::{
    Author, Cause, Code, LineComment, Note, NoteKind, Priority, Result, Status, Task, TaskId,
    TaskLink, TaskOutput,
};
use crate::rules::{
    Block, Leases, all_dependencies_of, check_move_by_hand, find_task, read_in, with_authors,
};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskPanel {
    #[serde(flatten)]
    pub task: TaskView,
    pub column: Column,
    /// Set when a task that waits for this one lifts it above its own priority.
    pub inherited_priority: Option<Priority>,
    pub group_name: Option<String>,
    /// Its parent.
    pub part_of: Option<Neighbour>,
    pub subtasks: Vec<Neighbour>,
    /// Its own dependencies and those that it inherits.
    pub waits_for: Vec<Neighbour>,
    pub frees: Vec<Neighbour>,
    pub output: Option<TaskOutput>,
    pub created_at: Timestamp,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    /// Who has the task, or finished it.
    pub claim: Option<ClaimView>,
    /// What a blocked task asks.
    pub question: Option<String>,
    /// Oldest first.
    pub notes: Vec<NoteView>,
    pub statuses: Vec<StatusChoice>,
}

/// A status that the person could pick, and why not if they may not.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct StatusChoice {
    pub status: Status,
    pub refusal: Option<Cause>,
}

impl StatusChoice {
    fn all_for(rows: Rows, task: &Task) -> Result<Vec<Self>> {
        let choice = |word: &&str| {
            let status = word.parse()?;
            let refusal = match check_move_by_hand(rows, task, status) {
                Ok(()) => None,
                Err(error) if error.code() == Code::Conflict => Some(error.cause().clone()),
                Err(error) => return Err(error),
            };
            Ok(Self { status, refusal })
        };
        Status::WORDS.iter().map(choice).collect()
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Neighbour {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    pub column: Column,
    /// An import guessed the dependency between the two from the order of its source.
    pub is_inferred: bool,
}

fn neighbour(rows: Rows, task: Uuid, is_inferred: impl Fn(&Task) -> bool) -> Result<Neighbour> {
    let scheduled = rows.scheduled(task)?;
    let (ready, task) = (scheduled.is_ready(), scheduled.task);
    Ok(Neighbour {
        is_inferred: is_inferred(&task),
        id: task.id,
        name: task.name,
        status: task.status,
        column: Column::of(task.status, ready),
    })
}

/// Its own dependencies, then inherited ones. The nearest task to name one says if it is inferred.
fn awaited_neighbours(rows: Rows, task: Uuid) -> Result<Vec<Neighbour>> {
    let mut awaited = Vec::new();
    for named in all_dependencies_of(rows, task)?.chunk_by(|(one, _), (other, _)| one == other) {
        let holder = rows.task(named[0].0)?;
        for (_, link) in named {
            awaited.push(neighbour(rows, link.uuid, |other| holder.infers(other.uuid))?);
        }
    }
    Ok(awaited)
}

pub fn task_panel(store: &Store, workflow: &str, task: &str) -> Result<TaskPanel> {
    read_in(store, workflow, |rows, workflow| {
        let scheduled = rows.scheduled(find_task(rows, &workflow, task)?.uuid)?;
        let (ready, task) = (scheduled.is_ready(), scheduled.task);
        let neighbours = |links: Vec<TaskLink>, is_inferred: &dyn Fn(&Task) -> bool| {
            links.iter().map(|link| neighbour(rows, link.uuid, is_inferred)).collect::<Result<_>>()
        };
        Ok(TaskPanel {
            task: TaskView::of(rows, &task)?,
            column: Column::of(task.status, ready),
            inherited_priority: scheduled
                .urgency
                .filter(|urgency| *urgency > task.priority.unwrap_or_default()),
            group_name: rows.group(task.group)?.map(|group| group.name),
            statuses: StatusChoice::all_for(rows, &task)?,
            part_of: task.parent.map(|parent| neighbour(rows, parent, |_| false)).transpose()?,
            subtasks: neighbours(rows.subtasks(task.uuid)?, &|_| false)?,
            waits_for: awaited_neighbours(rows, task.uuid)?,
            frees: neighbours(rows.dependents_of(task.uuid)?, &|other| other.infers(task.uuid))?,
            output: rows.output(task.uuid)?.map(|output| TaskOutput::of(task.id, output)),
            claim: ClaimView::of(rows, &mut Leases::new(rows), &task)?,
            question: Block::of(rows, &task)?.and_then(|block| block.question()),
            notes: NoteView::all_of(rows, task.uuid)?,
            created_at: task.created_at,
            started_at: task.started_at,
            finished_at: task.finished_at,
        })
    })
}

/// A note as a person sees it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct NoteView {
    pub number: u32,
    pub kind: NoteKind,
    /// The agent's label, handle or client; `None` for the person.
    pub author: Option<String>,
    /// An agent's answer is one that it passed on.
    pub is_by_agent: bool,
    pub at: Timestamp,
    pub text: String,
    pub comments: Vec<LineComment>,
}

impl NoteView {
    pub(crate) fn all_of(rows: Rows, task: Uuid) -> Result<Vec<Self>> {
        let view = |(Note { number, kind, at, text, comments, .. }, Author { name, is_person })| {
            Self { number, kind, author: name, is_by_agent: !is_person, at, text, comments }
        };
        Ok(with_authors(rows, task)?.into_iter().map(view).collect())
    }
}
