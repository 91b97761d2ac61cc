//! Rows of projects, their known folders and their fingerprints.

use rusqlite::params;
use uuid::Uuid;

use super::columns::{Json, first_column, json_column};
use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, Result};
use crate::project::{Fingerprint, Project};

const FORGET_FOLDERS: &str = "DELETE FROM project_folders WHERE project = ?1";

/// Stands for the folder that holds the store, so that the two can move together.
const HOST: &str = ".";

impl Rows<'_> {
    fn stored_form(self, folder: &str) -> &str {
        if self.host == Some(folder) { HOST } else { folder }
    }

    pub(crate) fn project_at(self, folder: &str) -> Result<Option<Uuid>> {
        let sql = "SELECT project FROM project_folders WHERE folder IN (?1, ?2)";
        self.optional(sql, [folder, self.stored_form(folder)], first_column)
    }

    pub(crate) fn project(self, project: Option<Uuid>) -> Result<Option<Project>> {
        let Some(uuid) = project else { return Ok(None) };
        let name = self.one("SELECT name FROM projects WHERE uuid = ?1", [uuid], first_column)?;
        let sql = "SELECT folder FROM project_folders WHERE project = ?1 ORDER BY folder";
        let stored: Vec<String> = self.all(sql, [uuid], first_column)?;
        let resolve = |folder: String| {
            if folder == HOST { self.host.map(str::to_owned) } else { Some(folder) }
        };
        Ok(Some(Project { uuid, name, folders: stored.into_iter().filter_map(resolve).collect() }))
    }

    pub(crate) fn projects(self) -> Result<Vec<Project>> {
        let all = self.all("SELECT uuid FROM projects", [], first_column)?;
        all.into_iter().filter_map(|uuid| self.project(uuid).transpose()).collect()
    }

    pub(crate) fn fingerprint(self, project: Uuid) -> Result<Option<Fingerprint>> {
        let sql = "SELECT fingerprint FROM project_fingerprints WHERE project = ?1";
        self.optional(sql, [project], |row| json_column(row, 0))
    }

    pub(crate) fn save_fingerprint(self, project: Uuid, taken: &Fingerprint) -> Result<()> {
        let sql = "REPLACE INTO project_fingerprints VALUES (?1, ?2)";
        self.execute(sql, params![project, Json(taken)])
    }
}

impl Record for Project {
    const ENTITY: Entity = Entity::Project;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute(
            "INSERT INTO projects VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2",
            params![self.uuid, self.name],
        )?;
        writer.execute(FORGET_FOLDERS, [self.uuid])?;
        self.folders.iter().try_for_each(|folder| {
            writer.execute(
                "INSERT INTO project_folders VALUES (?1, ?2)",
                params![writer.stored_form(folder), self.uuid],
            )
        })
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute(FORGET_FOLDERS, [self.uuid])?;
        writer.execute("DELETE FROM projects WHERE uuid = ?1", [self.uuid])
    }
}
