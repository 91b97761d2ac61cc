//! What it means to drop cards somewhere on the board, and whether they may go there.

use serde::Deserialize;

use crate::db::{Outcome, Rows, Store};
use crate::model::{Action, GroupId, Refusal, Result, Status, Task, TaskId, Workflow};
use crate::rules::{
    Place, check_move_by_hand, find_group, find_tasks, move_by_hand, move_to_group,
    refuse_if_waiting, unarchived_workflow, write_in,
};
use crate::views::Column;

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct CardMove {
    pub tasks: Vec<TaskId>,
    pub column: Option<Column>,
    pub lane: Option<LaneId>,
    /// The cards between which they are dropped, in a move within one cell.
    pub above: Option<TaskId>,
    pub below: Option<TaskId>,
}

/// A group's lane, or that of the tasks with none.
#[derive(Debug, Clone, Copy, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct LaneId {
    pub group: Option<GroupId>,
}

impl Column {
    fn status(self) -> Status {
        match self {
            Self::Waiting | Self::Ready => Status::Pending,
            Self::InProgress => Status::InProgress,
            Self::You => Status::Blocked,
            Self::Done => Status::Completed,
        }
    }

    /// Whether `task` has to change to get here.
    fn admit(self, rows: Rows, task: &Task) -> Result<bool> {
        let is_free = rows.is_free(task.uuid)?;
        match self {
            _ if Self::of(task.status, is_free) == self => return Ok(false),
            Self::Ready => refuse_if_waiting(rows, task)?,
            Self::Waiting if is_free => {
                return Err(Refusal::NothingToWaitFor { task: task.id }.into());
            }
            _ => check_move_by_hand(rows, task, self.status())?,
        }
        Ok(true)
    }
}

/// A move that the rules allow.
struct Allowed {
    tasks: Vec<Task>,
    changing_column: Vec<Task>,
    place: Option<Place>,
}

impl CardMove {
    fn check(&self, rows: Rows, workflow: &Workflow) -> Result<Allowed> {
        let tasks = find_tasks(rows, workflow, &self.tasks)?;
        let mut changing_column = Vec::new();
        for task in &tasks {
            if self.column.map_or(Ok(false), |column| column.admit(rows, task))? {
                changing_column.push(task.clone());
            }
        }
        let place = Place::between(rows, workflow, &tasks, [self.above, self.below])?;
        Ok(Allowed { tasks, changing_column, place })
    }
}

/// Fails as `move_cards` would, and changes nothing.
pub fn check_card_move(store: &Store, workflow: &str, card_move: &CardMove) -> Result<()> {
    store.read(|rows| card_move.check(rows, &unarchived_workflow(rows, workflow)?).map(drop))
}

/// All or nothing.
pub fn move_cards(store: &mut Store, workflow: &str, card_move: &CardMove) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::EditTask, |writer, workflow| {
        let rows = writer.rows();
        let Allowed { tasks, changing_column, place } = card_move.check(rows, workflow)?;
        if let Some(column) = card_move.column {
            move_by_hand(writer, &changing_column, column.status())?;
        }
        if let Some(LaneId { group }) = card_move.lane {
            let group = group.map(|id| find_group(rows, workflow, &id.to_string()));
            let group = group.transpose()?.map(|group| group.uuid);
            tasks.iter().try_for_each(|task| move_to_group(writer, task.uuid, group))?;
        }
        place.map_or(Ok(()), |place| place.fill(writer, workflow.uuid, &tasks))
    })
}
