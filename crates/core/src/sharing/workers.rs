//! Turns this store's handles into names that hold on every machine, and back.

use serde_json::Value;
use uuid::Uuid;

use super::check::{check_names, require};
use super::record::set;
use super::wire::{LogActor, Operation, OperationKind};
use crate::db::{Rows, Writer};
use crate::model::{Agent, Entity, Heartbeat, Knowledge, LogRule, Result, limits};

const NAME_CHARACTERS: usize = 200;

fn field_of(operation: &Operation) -> Option<&'static str> {
    match operation.entity {
        Entity::Task => Some("holder"),
        Entity::Note if operation.verb != OperationKind::Remove => Some("agent"),
        _ => None,
    }
}

/// `name` is a handle, a client's name or, for the person `me`, nothing.
pub(super) fn publish(rows: Rows, me: &str, name: Option<&str>) -> Result<LogActor> {
    // A client names itself, at any length.
    let short = |name: &str| name.chars().take(NAME_CHARACTERS).collect::<String>();
    let Some(agent) = name.map(|name| rows.agent(name)).transpose()?.flatten() else {
        return Ok(LogActor {
            person: me.to_owned(),
            client: name.map(short),
            ..LogActor::default()
        });
    };
    let id = match (&agent.person, rows.agent_tag(&agent.handle)?) {
        (Some(_), _) => agent.handle,
        (None, Some(tag)) => format!("{}@{tag}", agent.handle),
        (None, None) => {
            let tag = format!("{:08x}", Uuid::new_v4().as_fields().0);
            rows.set_agent_tag(&agent.handle, &tag)?;
            format!("{}@{tag}", agent.handle)
        }
    };
    Ok(LogActor {
        person: agent.person.unwrap_or_else(|| me.to_owned()),
        id: Some(id),
        label: agent.label,
        client: agent.client.as_deref().map(short),
    })
}

pub(super) fn publish_in(rows: Rows, me: &str, operation: &mut Operation) -> Result<()> {
    let Some(field) = field_of(operation) else { return Ok(()) };
    let name = operation.fields.get(field).and_then(Value::as_str);
    // A note with no agent is the person's, while a task with no holder is nobody's.
    if name.is_some() || operation.entity == Entity::Note {
        let worker = serde_json::to_value(publish(rows, me, name)?)?;
        set(&mut operation.fields, field, worker);
    }
    Ok(())
}

/// The reverse of [`publish`]. A teammate, or an agent of theirs, is stored when first met.
pub(super) fn adopt(writer: &mut Writer, me: &str, worker: LogActor) -> Result<Option<String>> {
    let LogActor { person, id, label, client } = worker;
    limits::name(&person)?;
    check_names([&label, &client])?;
    let handle = match id {
        None if person == me => return Ok(client),
        None => format!("{}@{person}", client.as_deref().unwrap_or("person")),
        Some(id) => {
            let (handle, tag) = id.split_once('@').unwrap_or_default();
            let is_id = !tag.is_empty() && id.chars().count() <= 3 * limits::NAME_CHARACTERS;
            require(is_id, LogRule::AgentId)?;
            if writer.agent_tag(handle)?.as_deref() == Some(tag) {
                return Ok(Some(handle.to_owned()));
            }
            id
        }
    };
    if writer.agent(&handle)?.is_none() {
        writer.save_agent(&Agent {
            handle: handle.clone(),
            label,
            client,
            workflow: writer.workflow,
            group: None,
            heartbeat: Heartbeat::UNHEARD,
            knows: Knowledge::default(),
            person: Some(person),
        })?;
    }
    Ok(Some(handle))
}

pub(super) fn adopt_in(writer: &mut Writer, me: &str, operation: &mut Operation) -> Result<()> {
    let named = field_of(operation).and_then(|field| operation.fields.get_mut(field));
    if let Some(value) = named.filter(|value| !value.is_null()) {
        let worker = serde_json::from_value(value.take()).ok();
        require(worker.is_some(), LogRule::AgentPerson)?;
        *value = adopt(writer, me, worker.unwrap_or_default())?.into();
    }
    Ok(())
}
