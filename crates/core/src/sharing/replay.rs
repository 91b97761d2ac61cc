//! Makes this copy's pending changes again, on top of the team's.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use uuid::Uuid;

use super::check::is_in_reach;
use super::incoming::Incoming;
use super::links::Relinks;
use super::losses::Losses;
use super::merge::{merge, worth_keeping};
use super::record::{Key, get, put, set, uuid_in, value_of};
use crate::db::Writer;
use crate::model::{Author, ConflictKind, Entity, Fields, GroupId, Result, Task, TaskId, limits};
use crate::rules::Block;

/// One change, with the whole record as this copy had it on either side.
pub(super) struct RecordEdit {
    pub key: Key,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

pub(super) struct Replay<'a> {
    news: &'a Incoming,
    losses: Losses,
    touched: Relinks,
    /// This copy's groups that the team has made too, under the same name.
    aliases: HashMap<Uuid, Uuid>,
    /// What this copy made and the team had made first. Taking it back leaves theirs.
    made_twice: HashSet<Key>,
    /// The entry in hand is an agent's, and so lifts no hold.
    is_agents: bool,
    /// An id of this copy's was given out by a twin of it.
    pub has_twin: bool,
}

impl<'a> Replay<'a> {
    pub(super) fn on(news: &'a Incoming) -> Self {
        let mut losses = Losses::default();
        news.gone.iter().for_each(|(key, fields)| losses.see(*key, fields));
        let (touched, aliases, made_twice) = Default::default();
        Self { news, losses, touched, aliases, made_twice, is_agents: false, has_twin: false }
    }

    /// `agent` is that of the entry which the steps are from.
    pub(super) fn entry(
        &mut self,
        writer: &mut Writer,
        agent: Option<&str>,
        steps: Vec<RecordEdit>,
    ) -> Result<()> {
        self.is_agents = !Author::of(writer.rows(), agent)?.is_person;
        let agent = agent.map(|handle| writer.agent(handle)).transpose()?.flatten();
        self.losses.replaying = agent.and_then(|agent| agent.person);
        steps.into_iter().try_for_each(|step| self.step(writer, step))
    }

    fn step(&mut self, writer: &mut Writer, mut step: RecordEdit) -> Result<()> {
        self.follow_aliases(&mut step);
        let RecordEdit { key, before, after } = step;
        self.losses.note_author(key, "");
        before.iter().chain(&after).for_each(|fields| self.losses.see(key, fields));
        match (before, after, get(writer, key)?) {
            (before, None, now) => {
                self.losses.forget(key);
                match now.filter(|_| !self.made_twice.remove(&key)) {
                    Some(now) => self.remove(writer, key, &before.unwrap_or_default(), now),
                    None => Ok(()),
                }
            }
            (None, Some(after), None) => self.make(writer, key, after),
            (Some(before), Some(after), None) => {
                self.losses.deleted(key, None, &worth_keeping(&before, &after));
                Ok(())
            }
            (before, Some(after), Some(now)) => self.edit(writer, key, before, &after, now),
        }
    }

    /// Returns how many conflicts there were.
    pub(super) fn finish(mut self, writer: &mut Writer, me: &str) -> Result<u32> {
        self.touched.mend(writer, &mut self.losses)?;
        self.losses.record(writer, me)
    }

    fn follow_aliases(&self, step: &mut RecordEdit) {
        step.key.uuid = self.aliases.get(&step.key.uuid).copied().unwrap_or(step.key.uuid);
        for fields in [&mut step.before, &mut step.after].into_iter().flatten() {
            if let Some(theirs) = uuid_in(fields, "group").and_then(|own| self.aliases.get(&own)) {
                set(fields, "group", json!(theirs));
            }
        }
    }

    fn write(
        &mut self,
        writer: &mut Writer,
        key: Key,
        now: Option<&Fields>,
        then: Option<Fields>,
    ) -> Result<()> {
        self.touched.note(key, now, then.as_ref());
        put(writer, key, then)
    }

    fn make(&mut self, writer: &mut Writer, key: Key, mut fields: Fields) -> Result<()> {
        // An output or a summary has no identity of its own, so a new one is not the removed one.
        let can_be_new = matches!(key.entity, Entity::Output | Entity::SharedItem);
        // A task under an open conflict's UUID settles it, though another has tried that and undone it.
        let is_settling = key.entity == Entity::Task && writer.conflict(key.uuid)?.is_some();
        let gone = self.news.gone.get(&key).filter(|_| !is_settling);
        let hangs_on = key.task().filter(|_| key.entity != Entity::Task);
        let ends =
            hangs_on.into_iter().chain((key.entity == Entity::Dependency).then_some(key.other));
        let mut is_deleted = gone.is_some_and(|gone| !can_be_new || *gone == fields);
        for task in ends {
            is_deleted |= !writer.has_task(task)?;
        }
        if is_deleted {
            if key.entity != Entity::Conflict {
                self.losses.deleted(
                    key,
                    None,
                    &worth_keeping(gone.unwrap_or(&Fields::new()), &fields),
                );
            }
            return Ok(());
        }
        let (workflow, text) = (writer.workflow, |name| value_of(&fields, name).as_str());
        match key.entity {
            Entity::Group => {
                if let Some(theirs) =
                    writer.group_with_name(workflow, text("name").unwrap_or_default())?
                {
                    self.aliases.insert(key.uuid, theirs.uuid);
                    set(&mut fields, "name", theirs.name.into());
                    return self
                        .step(writer, RecordEdit { key, before: None, after: Some(fields) });
                }
                let id = text("id").and_then(GroupId::parse);
                if id.map(|id| writer.group_with_id(workflow, id)).transpose()?.flatten().is_some()
                {
                    self.renumber(key, &mut fields, json!(writer.reserve_group_id(workflow)?));
                }
            }
            Entity::Task => {
                let id = text("id").and_then(TaskId::parse);
                if id.map(|id| writer.task_with_id(workflow, id)).transpose()?.flatten().is_some() {
                    self.renumber(
                        key,
                        &mut fields,
                        json!(writer.reserve_task_ids(workflow, 1)?[0]),
                    );
                }
                keep_group_if_gone(writer, &mut fields, &Fields::new())?;
            }
            Entity::Note => {
                let number = value_of(&fields, "number").as_u64().unwrap_or_default() as u32;
                let last = writer.last_note(key.other)?.map_or(0, |last| last.number);
                if writer.has_note_numbered(key.other, number)? || !is_in_reach(number, last) {
                    set(&mut fields, "number", (last + 1).into());
                }
            }
            Entity::Dependency
                if writer.dependency_count(key.uuid)? >= limits::DEPENDENCIES_PER_TASK =>
            {
                self.losses.add(ConflictKind::Field, key, "depends_on", json!(key.other));
                return Ok(());
            }
            _ => {}
        }
        self.write(writer, key, None, Some(fields))
    }

    /// Only two stores that were once one file can give out the same id.
    fn renumber(&mut self, key: Key, fields: &mut Fields, id: Value) {
        self.losses.add(ConflictKind::Renumbered, key, "id", value_of(fields, "id").clone());
        self.has_twin = true;
        set(fields, "id", id);
    }

    fn edit(
        &mut self,
        writer: &mut Writer,
        key: Key,
        before: Option<Fields>,
        after: &Fields,
        now: Fields,
    ) -> Result<()> {
        if before.is_none() {
            self.made_twice.insert(key);
        }
        match key.entity {
            Entity::Dependency | Entity::Note | Entity::Conflict => return Ok(()),
            // Two accounts of one piece of work would make no sense mixed.
            Entity::Output if before.is_none() || self.losses.has_other_output(key.uuid) => {
                if *after != now {
                    self.losses.finished_twice(key.uuid, Some(after));
                }
                return Ok(());
            }
            _ => {}
        }
        let before = before.unwrap_or_default();
        let is_held = self.is_agents
            && key.entity == Entity::Task
            && Block::of(writer.rows(), &writer.task(key.uuid)?)?
                .is_some_and(|it| it.has_hold_note());
        let mut merged = merge(key.entity, [&before, after, &now], is_held);
        if key.entity == Entity::Task {
            keep_group_if_gone(writer, &mut merged.fields, &now)?;
        }
        let name = value_of(&merged.fields, "name").as_str().unwrap_or_default();
        if key.entity == Entity::Group
            && writer.group_with_name(writer.workflow, name)?.is_some_and(|g| g.uuid != key.uuid)
        {
            set(&mut merged.fields, "name", value_of(&now, "name").clone());
            merged.outcomes.push(("name", true));
        }
        for (field, is_lost) in merged.outcomes {
            self.losses.edited(key, field, [&before, after].map(|f| value_of(f, field)), is_lost);
        }
        if merged.was_finished_twice {
            self.losses.finished_twice(key.uuid, None);
        }
        self.write(writer, key, Some(&now), Some(merged.fields))
    }

    /// It goes, with all that the team has hung on it since. What they wrote is kept.
    fn remove(&mut self, writer: &mut Writer, key: Key, seen: &Fields, now: Fields) -> Result<()> {
        let mut hanging = Vec::new();
        if key.entity == Entity::Task {
            let (task, rows) = (key.uuid, writer.rows());
            hanging
                .extend(rows.dependencies_of(task)?.iter().map(|to| Key::of_edge(task, to.uuid)));
            hanging
                .extend(rows.dependents_of(task)?.iter().map(|from| Key::of_edge(from.uuid, task)));
            let note = |uuid| Key { entity: Entity::Note, uuid, other: task };
            hanging.extend(rows.notes(task)?.iter().map(|found| note(found.uuid)));
            hanging.push(Key::new(Entity::Output, task));
        } else if key.entity == Entity::Group {
            for member in writer.tasks_in_group(key.uuid)? {
                let task = writer.task(member.uuid)?;
                writer.update(&task, &Task { group: None, ..task.clone() })?;
            }
        }
        for key in hanging {
            if let Some(now) = get(writer, key)? {
                self.remove(writer, key, &Fields::new(), now)?;
            }
        }
        if let Some(author) = self.news.authors.get(&key) {
            self.losses.deleted(key, Some(author.clone()), &worth_keeping(seen, &now));
        }
        self.write(writer, key, Some(&now), None)
    }
}

/// A task cannot move to a group that the team has dissolved.
fn keep_group_if_gone(writer: &Writer, task: &mut Fields, now: &Fields) -> Result<()> {
    let group = uuid_in(task, "group");
    if group.is_some() && writer.group(group)?.is_none() {
        set(task, "group", value_of(now, "group").clone());
    }
    Ok(())
}
