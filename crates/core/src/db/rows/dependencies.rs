//! Rows of dependencies between tasks.

use uuid::Uuid;

use super::columns::first_column;
use crate::db::{Record, Rows, Writer};
use crate::model::{Dependency, Entity, Result, TaskLink};

const DEPENDENTS: &str = "dependencies CROSS JOIN tasks ON uuid = task WHERE depends_on = ?1";

impl Rows<'_> {
    pub(crate) fn dependencies_of(self, task: Uuid) -> Result<Vec<TaskLink>> {
        self.links_from(
            "dependencies CROSS JOIN tasks ON uuid = depends_on WHERE task = ?1",
            [task],
        )
    }

    pub(crate) fn dependents_of(self, task: Uuid) -> Result<Vec<TaskLink>> {
        self.links_from(DEPENDENTS, [task])
    }

    pub(crate) fn first_dependents_of(self, task: Uuid, limit: usize) -> Result<Vec<TaskLink>> {
        self.links_from(&format!("{DEPENDENTS} LIMIT {limit}"), [task])
    }

    pub(crate) fn has_dependency(self, edge: Dependency) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM dependencies WHERE task = ?1 AND depends_on = ?2)";
        self.one(sql, [edge.task, edge.depends_on], first_column)
    }

    pub(crate) fn dependency_count(self, task: Uuid) -> Result<usize> {
        let sql = "SELECT count(*) FROM dependencies WHERE task = ?1";
        self.one(sql, [task], first_column).map(|count: u32| count as usize)
    }

    pub(crate) fn has_dependents(self, task: Uuid) -> Result<bool> {
        self.one(
            "SELECT EXISTS (SELECT 1 FROM dependencies WHERE depends_on = ?1)",
            [task],
            first_column,
        )
    }

    pub(crate) fn all_dependencies(self, workflow: Uuid) -> Result<Vec<Dependency>> {
        self.all(
            "SELECT task, depends_on FROM tasks JOIN dependencies ON task = uuid WHERE workflow = ?1",
            [workflow],
            |row| Ok(Dependency { task: row.get(0)?, depends_on: row.get(1)? }),
        )
    }
}

impl Record for Dependency {
    const ENTITY: Entity = Entity::Dependency;

    fn uuid(&self) -> Uuid {
        self.task
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.unsettled.add([self.task, self.depends_on]);
        writer.execute(
            "INSERT INTO dependencies VALUES (?1, ?2,
                (SELECT finished_at IS NOT NULL FROM tasks WHERE uuid = ?2),
                (SELECT subtree_urgency FROM tasks WHERE uuid = ?1))",
            [self.task, self.depends_on],
        )
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.unsettled.add([self.task, self.depends_on]);
        let sql = "DELETE FROM dependencies WHERE task = ?1 AND depends_on = ?2";
        writer.execute(sql, [self.task, self.depends_on])
    }
}
