//! The records of a shared workflow as plain fields, so that one merge serves every kind.

use serde::de::DeserializeOwned;
use serde_json::Value;
use uuid::Uuid;

use crate::db::{Record, Rows, Writer};
use crate::model::{
    Change, Conflict, Dependency, Entity, Fields, Group, Invalid, Note, Output, Result, SharedItem,
    Task, Workflow, fields_of, record_from,
};

/// What travels of each kind of record. A workflow's project and archiving are each person's own.
pub(super) fn shared_fields(entity: Entity) -> &'static [&'static str] {
    match entity {
        Entity::Workflow => &["name", "description", "granularity", "created_at"],
        Entity::Group => &["id", "name", "description", "position"],
        Entity::Task => &[
            "id",
            "key",
            "name",
            "description",
            "type",
            "priority",
            "order",
            "estimated_minutes",
            "files",
            "acceptance",
            "group",
            "parent",
            "status",
            "created_at",
            "started_at",
            "finished_at",
            "needs_review",
            "holder",
            "claimed_at",
            "origin",
            "assignee",
        ],
        Entity::Dependency => &["depends_on"],
        Entity::Output => &[
            "summary",
            "decisions",
            "created_files",
            "modified_files",
            "notes",
            "evidence",
            "trust",
        ],
        Entity::Note => &["task", "number", "kind", "agent", "at", "text", "comments"],
        Entity::SharedItem => &["name", "body"],
        Entity::Conflict => {
            &["kind", "entity", "record", "task", "task_id", "name", "lost", "person", "at"]
        }
        Entity::Project | Entity::ContextItem | Entity::Setting | Entity::Unknown => &[],
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    pub entity: Entity,
    pub uuid: Uuid,
    /// What a dependency waits for, or a note's task. Nil for the others.
    pub other: Uuid,
}

impl Key {
    pub(super) fn new(entity: Entity, uuid: Uuid) -> Self {
        Self { entity, uuid, other: Uuid::nil() }
    }

    pub(super) fn of_edge(task: Uuid, depends_on: Uuid) -> Self {
        Self { entity: Entity::Dependency, uuid: task, other: depends_on }
    }

    pub(super) fn of(change: &Change) -> Self {
        let other = Self::other_field(change.entity).and_then(|field| change.refers_to(field));
        Self { entity: change.entity, uuid: change.uuid, other: other.unwrap_or_default() }
    }

    /// The field that holds `other`.
    pub(super) fn other_field(entity: Entity) -> Option<&'static str> {
        match entity {
            Entity::Dependency => Some("depends_on"),
            Entity::Note => Some("task"),
            _ => None,
        }
    }

    /// The task that it is, or that it hangs on.
    pub(super) fn task(self) -> Option<Uuid> {
        match self.entity {
            Entity::Task | Entity::Dependency | Entity::Output => Some(self.uuid),
            Entity::Note => Some(self.other),
            _ => None,
        }
    }
}

pub(super) fn value_of<'a>(fields: &'a Fields, name: &str) -> &'a Value {
    fields.get(name).unwrap_or(&Value::Null)
}

pub(super) fn uuid_in(fields: &Fields, name: &str) -> Option<Uuid> {
    fields.get(name)?.as_str()?.parse().ok()
}

/// An empty field is left out.
pub(super) fn set(fields: &mut Fields, name: &str, value: Value) {
    match value {
        Value::Null => fields.shift_remove(name),
        value => fields.insert(name.to_owned(), value),
    };
}

pub(super) fn overlaid(mut fields: Fields, edit: &Fields) -> Fields {
    edit.iter().for_each(|(name, value)| set(&mut fields, name, value.clone()));
    fields
}

/// What travels of a change, if anything does.
pub(super) fn shared_part(mut change: Change) -> Option<Change> {
    let shared = shared_fields(change.entity);
    for fields in [&mut change.before, &mut change.after].into_iter().flatten() {
        fields.retain(|name, _| shared.contains(&name.as_str()));
    }
    let is_idle = shared.is_empty() || change.before == change.after;
    (!is_idle).then_some(change)
}

type Load<R> = fn(Rows, Key) -> Result<Option<R>>;

macro_rules! shared {
    ($($entity:ident: $record:ty = $load:expr,)+) => {
        /// A record's shared fields, without the empty ones.
        pub(super) fn get(writer: &Writer, key: Key) -> Result<Option<Fields>> {
            match key.entity {
                $(Entity::$entity => get_as::<$record>(writer, key, $load),)+
                _ => Err(Invalid::UnsharedRecord.into()),
            }
        }

        /// Makes a record have these shared fields, or removes it. It checks no rule.
        pub(super) fn put(writer: &mut Writer, key: Key, fields: Option<Fields>) -> Result<()> {
            match key.entity {
                $(Entity::$entity => put_as::<$record>(writer, key, fields, $load),)+
                _ => Err(Invalid::UnsharedRecord.into()),
            }
        }
    };
}

shared! {
    Workflow: Workflow = |rows, key| rows.workflow(key.uuid),
    Group: Group = |rows, key| rows.group(Some(key.uuid)),
    Task: Task = |rows, key| rows.task_if_present(key.uuid),
    Dependency: Dependency = |rows, key| {
        let edge = Dependency { task: key.uuid, depends_on: key.other };
        Ok(rows.has_dependency(edge)?.then_some(edge))
    },
    Output: Output = |rows, key| rows.output(key.uuid),
    Note: Note = |rows, key| rows.note(key.other, key.uuid),
    SharedItem: SharedItem = |rows, key| rows.shared_item(key.uuid),
    Conflict: Conflict = |rows, key| rows.conflict(key.uuid),
}

/// Whatever a log says, it reaches no record of another workflow.
fn get_as<R: Record>(writer: &Writer, key: Key, load: Load<R>) -> Result<Option<Fields>> {
    let mut fields = load(writer.rows(), key)?.as_ref().map(fields_of).transpose()?;
    let is_ours = match (&fields, key.entity, key.task()) {
        (_, Entity::Workflow, _) => key.uuid == writer.workflow,
        (None, ..) => true,
        (_, entity, Some(task)) if entity != Entity::Task => {
            writer.is_task_of(writer.workflow, task)?
        }
        (Some(fields), ..) => uuid_in(fields, "workflow") == Some(writer.workflow),
    };
    if !is_ours {
        return Err(Invalid::ForeignRecord.into());
    }
    let shared = shared_fields(key.entity);
    fields.iter_mut().for_each(|fields| {
        fields.retain(|name, value| shared.contains(&name.as_str()) && !value.is_null())
    });
    Ok(fields)
}

fn put_as<R>(writer: &mut Writer, key: Key, fields: Option<Fields>, load: Load<R>) -> Result<()>
where
    R: Record + DeserializeOwned,
{
    let now = load(writer.rows(), key)?;
    let then = fields.map(|fields| typed(writer, key, fields)).transpose()?;
    writer.replace(now.as_ref(), then.as_ref())
}

/// The record that these shared fields make in this store.
pub(super) fn typed<R: DeserializeOwned>(
    writer: &Writer,
    key: Key,
    mut fields: Fields,
) -> Result<R> {
    let (name, owner) = match key.entity {
        Entity::Dependency | Entity::Output => ("task", key.uuid),
        _ => ("workflow", writer.workflow),
    };
    fields.insert(name.into(), owner.to_string().into());
    if key.entity == Entity::Workflow
        && let Some(workflow) = writer.workflow(key.uuid)?
    {
        let mut own = fields_of(&workflow)?;
        own.retain(|name, _| !shared_fields(key.entity).contains(&name.as_str()));
        fields.extend(own);
    }
    record_from(key.uuid, fields).map_err(|_| Invalid::MalformedRecord.into())
}
