//! The conflicts that wait to be settled, as the person sees them.

use serde::Serialize;
use serde_json::Value;
use uuid::Uuid;
use workflow_base::Timestamp;
use workflow_base::wording::plain;

use super::record::value_of;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{
    Body, Conflict, ConflictKind, Entity, Fields, Result, TaskId, Workflow, fields_of, texts_in,
};
use crate::rules::{visible_workflows, workflow_to_read};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ConflictView {
    pub id: String,
    pub workflow_id: String,
    pub workflow_name: String,
    pub kind: ConflictKind,
    /// Set where it is about a task, be it deleted.
    pub task_id: Option<TaskId>,
    /// Of the task, the group, the context item or the workflow.
    pub name: String,
    /// Whether that is still there.
    pub is_present: bool,
    /// The git name of the person whose change lost.
    pub person: String,
    pub at: Timestamp,
    pub differences: Vec<Difference>,
    /// Whether there is a way to take the losing side.
    pub can_take: bool,
}

/// Values are whole texts, with a list's items on lines of their own.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Difference {
    /// A field of a task or an output, `depends_on`, a note's `text`, or a context item's `body`.
    pub field: String,
    /// What the plan has now.
    pub kept: String,
    pub lost: String,
}

impl Conflict {
    /// The last 8 hex digits of its UUID, which are random.
    pub(super) fn id(&self) -> String {
        format!("{:08x}", self.uuid.as_u128() as u32)
    }

    /// Nothing, for a record that is gone or is another workflow's.
    fn record_now(&self, rows: Rows) -> Result<Option<Fields>> {
        let (uuid, workflow) = (self.record, self.workflow);
        let is_task = rows.is_task_of(workflow, uuid)?;
        match self.entity {
            Entity::Task if is_task => Some(fields_of(&rows.task(uuid)?)),
            Entity::Dependency if is_task => Some(Ok(Fields::new())),
            Entity::Output if is_task => rows.output(uuid)?.as_ref().map(fields_of),
            Entity::Workflow => rows.workflow(workflow)?.as_ref().map(fields_of),
            Entity::Group => {
                rows.group(Some(uuid))?.filter(|g| g.workflow == workflow).as_ref().map(fields_of)
            }
            Entity::SharedItem => {
                rows.shared_item(uuid)?.filter(|i| i.workflow == workflow).as_ref().map(fields_of)
            }
            _ => None,
        }
        .transpose()
    }

    pub(super) fn view(&self, rows: Rows, workflow: &Workflow) -> Result<ConflictView> {
        let now = self.record_now(rows)?;
        let name_now = match self.task {
            Some(task) => {
                let task = rows.task_if_present(task)?;
                task.filter(|task| task.workflow == self.workflow).map(|task| task.name)
            }
            None => now.as_ref().map(|now| plain(value_of(now, "name"))),
        };
        let is_present = name_now.is_some();
        let difference = |(field, lost): (&String, &Value)| {
            let kept = now.as_ref().map_or(&Value::Null, |now| value_of(now, field));
            let (kept, lost) = (shown(rows, field, kept)?, shown(rows, field, lost)?);
            Ok(Difference { field: field.clone(), kept, lost })
        };
        let can_take = match self.kind {
            ConflictKind::Renumbered => false,
            ConflictKind::FinishedTwice if self.lost.is_empty() => false,
            ConflictKind::Deleted => self.task.is_some() || self.entity == Entity::SharedItem,
            _ => is_present,
        };
        Ok(ConflictView {
            id: self.id(),
            workflow_id: workflow.id(),
            workflow_name: workflow.name.clone(),
            kind: self.kind,
            task_id: self.task_id,
            name: name_now.filter(|name| !name.is_empty()).unwrap_or_else(|| self.name.clone()),
            is_present,
            person: self.person.clone(),
            at: self.at,
            differences: self.lost.iter().map(difference).collect::<Result<_>>()?,
            can_take,
        })
    }
}

fn shown(rows: Rows, field: &str, value: &Value) -> Result<String> {
    let uuid: Option<Uuid> = value.as_str().and_then(|text| text.parse().ok());
    Ok(match (field, uuid, value) {
        ("group", Some(_), _) => rows.group(uuid)?.map(|group| group.name).unwrap_or_default(),
        ("parent" | "depends_on", Some(task), _) => {
            let task = rows.task_if_present(task)?;
            task.map(|task| format!("{} {}", task.id, task.name)).unwrap_or_default()
        }
        ("body", ..) => match serde_json::from_value(value.clone()) {
            Ok(Body::Standard(standard)) => standard.content,
            Ok(Body::Table(table)) => serde_json::to_string_pretty(&table.schema)?,
            Ok(Body::File(stored)) => texts_in(&serde_json::to_value(stored.summary)?),
            Err(_) => String::new(),
        },
        (.., Value::Array(items)) => items.iter().map(plain).collect::<Vec<_>>().join("\n"),
        _ => plain(value),
    })
}

/// Those of `workflow`, or else of all that the caller sees and has not archived. Oldest first.
pub fn conflicts(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<Vec<ConflictView>> {
    store.read(|rows| {
        let workflows = match workflow {
            Some(_) => vec![workflow_to_read(rows, caller, workflow)?],
            None => visible_workflows(rows, caller)?.into_iter().filter(|w| !w.archived).collect(),
        };
        let mut views = Vec::new();
        for workflow in &workflows {
            for conflict in rows.conflicts(workflow.uuid)? {
                views.push(conflict.view(rows, workflow)?);
            }
        }
        views.sort_by_key(|view| view.at);
        Ok(views)
    })
}
