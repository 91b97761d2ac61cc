//! The items of a long view, read a few at a time.

use std::collections::VecDeque;

use uuid::Uuid;
use workflow_outline::Schema;

use super::workflows::GroupView;
use crate::caller::Caller;
use crate::context::{FileSummaryView, Sources, TaskView};
use crate::db::{Rows, Store};
use crate::model::{Body, Item, Result, Standard, TaskFilter, TaskId, TaskOutput};
use crate::project::Disk;

/// Which items there are, and their order, is fixed at the start. So no write makes a reader skip
/// or repeat one. Each is read as it is by then, and left out if it is gone.
pub struct Unread {
    pub(super) workflow: Uuid,
    pub(super) keys: VecDeque<Key>,
}

#[derive(Clone, Copy)]
pub(super) enum Key {
    Task(TaskId, Option<TaskFilter>),
    Group(Uuid),
    Item(Uuid),
    Output(TaskId),
}

#[derive(Debug)]
pub enum Listed {
    Task(TaskView),
    Group(GroupView),
    File(FileSummaryView),
    Output(TaskOutput),
    Table(String, Schema),
    Standard(String, Standard),
}

impl Unread {
    /// Hands over items until `take` has enough. Tables come all at once, since the project's SQL is
    /// read for them.
    pub fn read(
        &mut self,
        store: &Store,
        caller: &Caller,
        take: impl FnMut(Listed) -> bool,
    ) -> Result<()> {
        store.read(|rows| self.read_from(rows, &Disk::beside(store), caller, take))
    }

    pub(super) fn read_from(
        &mut self,
        rows: Rows,
        disk: &Disk,
        caller: &Caller,
        mut take: impl FnMut(Listed) -> bool,
    ) -> Result<()> {
        let Some(workflow) = rows.workflow(self.workflow)? else { return Ok(()) };
        let sources = Sources::of(rows, disk, caller, &workflow)?;
        while let Some(key) = self.keys.pop_front() {
            let Some(item) = self.item(rows, &sources, key)? else { continue };
            let is_table = matches!(item, Listed::Table(..));
            if !take(item) && !is_table {
                break;
            }
        }
        Ok(())
    }

    fn item(&self, rows: Rows, sources: &Sources, key: Key) -> Result<Option<Listed>> {
        Ok(match key {
            Key::Task(id, filter) => {
                let found = rows.scheduled_with_id(self.workflow, id)?;
                let found = found.filter(|it| filter.is_none_or(|filter| it.passes(filter)));
                found.map(|it| TaskView::of(rows, &it.task)).transpose()?.map(Listed::Task)
            }
            Key::Group(uuid) => {
                let group = rows.group(Some(uuid))?;
                group.map(|it| GroupView::of(rows, it)).transpose()?.map(Listed::Group)
            }
            Key::Output(id) => {
                let task = rows.task_with_id(self.workflow, id)?;
                let output = task.map(|task| rows.output(task.uuid)).transpose()?.flatten();
                output.map(|output| Listed::Output(TaskOutput::of(id, output)))
            }
            Key::Item(uuid) => {
                rows.context_item_with_uuid(uuid)?.map(|Item { name, body, .. }| match body {
                    Body::File(stored) => Listed::File(sources.view(name, stored)),
                    Body::Table(stored) => {
                        let schema = sources.table(&name, stored).into_schema();
                        Listed::Table(name, schema)
                    }
                    Body::Standard(standard) => Listed::Standard(name, standard),
                })
            }
        })
    }
}
