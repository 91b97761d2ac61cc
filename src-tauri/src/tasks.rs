//! Commands that change tasks.

use serde::Deserialize;
use specta::Type;
use tauri::State;
use workflow_core::model::{GroupId, LineComment, TaskId, with_comments};
use workflow_core::ops::{self, CardMove, Feedback, NewTasks, TaskChange};
use workflow_core::{Caller, Outcome, Result, Store};

use crate::pool::{Pool, nothing_made};
use crate::replies::{Reply, Saved, WorkflowRef};

#[derive(Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum TaskCommand {
    /// A text of several lines is a pasted list.
    Add {
        text: String,
        group: Option<GroupId>,
        parent: Option<TaskId>,
    },
    Change {
        tasks: Vec<TaskId>,
        change: Box<TaskChange>,
        base: Option<Box<TaskChange>>,
    },
    Move {
        cards: CardMove,
    },
    Delete {
        tasks: Vec<TaskId>,
    },
    /// `to` is the id of another workflow of the project.
    Relocate {
        tasks: Vec<TaskId>,
        to: String,
    },
    Link {
        task: TaskId,
        depends_on: TaskId,
    },
    Unlink {
        task: TaskId,
        depends_on: TaskId,
    },
    Note {
        task: TaskId,
        text: String,
    },
}

impl TaskCommand {
    fn apply(self, store: &mut Store, id: &str) -> Result<Outcome<Option<String>>> {
        let outcome = match self {
            Self::Add { text, group, parent } => return add(store, id, &text, group, parent),
            Self::Change { tasks, change, base } => {
                ops::change_tasks(store, id, &tasks, &change, base.as_deref())
            }
            Self::Move { cards } => ops::move_cards(store, id, &cards),
            Self::Delete { tasks } => ops::delete_tasks(store, id, &tasks),
            Self::Relocate { tasks, to } => {
                ops::move_tasks(store, id, &tasks, &to).map(|it| it.map(drop))
            }
            Self::Link { task, depends_on } => ops::add_dependency(store, id, task, depends_on),
            Self::Unlink { task, depends_on } => {
                ops::remove_dependency(store, id, task, depends_on)
            }
            Self::Note { task, text } => ops::leave_note(store, id, task, &text),
        };
        outcome.map(nothing_made)
    }
}

fn add(
    store: &mut Store,
    workflow: &str,
    text: &str,
    group: Option<GroupId>,
    parent: Option<TaskId>,
) -> Result<Outcome<Option<String>>> {
    let mut tasks = workflow_exchange::list::read_typed(text)?;
    for task in &mut tasks {
        task.group = task.group.take().or(group.map(|id| id.to_string()));
        task.parent = parent.map(|id| id.to_string());
    }
    let new = NewTasks { tasks, ..NewTasks::default() };
    let added = ops::add_tasks(store, &Caller::person(None), Some(workflow), &new)?;
    Ok(added.map(|added| added.task_ids.first().map(TaskId::to_string)))
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn edit_tasks(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    edit: TaskCommand,
) -> Reply<Saved> {
    pool.write(workflow.store, move |store| edit.apply(store, &workflow.id)).await
}

/// Fails as the move would, so that the board can say why before the drop.
#[tauri::command]
#[specta::specta]
pub(crate) async fn check_move(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    cards: CardMove,
) -> Reply<()> {
    pool.read(workflow, move |store, id| ops::check_card_move(store, id, &cards)).await
}

#[derive(Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReplyKind {
    Answer,
    Approve,
    Release,
    Reopen,
    SendBack,
}

/// A release takes no `text`. An answer takes no `comments` either.
#[tauri::command]
#[specta::specta]
pub(crate) async fn decide(
    pool: State<'_, Pool>,
    store: String,
    workflow: String,
    task: String,
    decision: ReplyKind,
    text: String,
    comments: Vec<LineComment>,
) -> Reply<Saved> {
    pool.change(WorkflowRef { store, id: workflow }, move |store, id| {
        let (person, workflow) = (&Caller::person(None), Some(id));
        let feedback = Feedback { text: &text, comments: &comments };
        match decision {
            ReplyKind::Answer => ops::answer_question(store, person, workflow, &task, &text),
            ReplyKind::Approve => {
                ops::approve_task(store, person, workflow, &task, &with_comments(&text, &comments))
            }
            ReplyKind::Release => ops::lift_hold(store, person, workflow, &task),
            ReplyKind::SendBack => ops::send_back(store, person, workflow, &task, feedback),
            ReplyKind::Reopen => ops::reopen_task(store, person, workflow, &task, feedback),
        }
    })
    .await
}
