//! Rows of task groups.

use rusqlite::{Params, params};
use uuid::Uuid;

use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, Group, GroupId, Result};

impl Rows<'_> {
    fn groups_where(self, condition: &str, params: impl Params) -> Result<Vec<Group>> {
        let sql = format!(
            "SELECT uuid, workflow, number, name, description, position
             FROM task_groups WHERE {condition}"
        );
        self.all(&sql, params, |row| {
            let (uuid, workflow, id, name, description, position) = row.try_into()?;
            Ok(Group { uuid, workflow, id, name, description, position })
        })
    }

    pub(crate) fn groups(self, workflow: Uuid) -> Result<Vec<Group>> {
        self.groups_where("workflow = ?1 ORDER BY coalesce(position, number), number", [workflow])
    }

    pub(crate) fn group(self, group: Option<Uuid>) -> Result<Option<Group>> {
        Ok(self.groups_where("uuid = ?1", [group])?.pop())
    }

    pub(crate) fn group_with_id(self, workflow: Uuid, id: GroupId) -> Result<Option<Group>> {
        Ok(self.groups_where("workflow = ?1 AND number = ?2", params![workflow, id])?.pop())
    }

    pub(crate) fn group_with_name(self, workflow: Uuid, name: &str) -> Result<Option<Group>> {
        let condition = "workflow = ?1 AND name = ?2 COLLATE NOCASE";
        Ok(self.groups_where(condition, params![workflow, name])?.pop())
    }
}

impl Record for Group {
    const ENTITY: Entity = Entity::Group;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute(
            "INSERT INTO task_groups (uuid, workflow, number, name, description, position)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT (uuid) DO UPDATE SET name = ?4, description = ?5, position = ?6",
            params![self.uuid, self.workflow, self.id, self.name, self.description, self.position],
        )
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM tallies WHERE owner = ?1", [self.uuid])?;
        writer.execute("DELETE FROM task_groups WHERE uuid = ?1", [self.uuid])
    }
}
