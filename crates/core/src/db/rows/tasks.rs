//! Rows of tasks.

use std::collections::HashMap;

use rusqlite::{Params, Row, ToSql, params};
use uuid::Uuid;

use super::agents::IN_PROGRESS;
use super::columns::{Json, first_column, json_column, optional_json_column};
use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, Priority, Result, Scheduled, Task, TaskFilter, TaskId, TaskLink};

const COLUMNS: &str = "uuid, workflow, number, status, priority, sort_order, parent, task_group,
    estimated_minutes, created_at, started_at, finished_at, key, type, name,
    files, acceptance, description, needs_review, holder, claimed_at, origin, assignee";

const LONG_COLUMNS: &str = "files, acceptance, description";

const READY: &str = "status = 'pending' AND waiting = 0 AND open_subtasks = 0";

/// The rule of `Rows::other_assignee`, for many tasks at once.
const NOT_ANOTHERS: &str = "(assignee IS NULL OR NOT EXISTS (SELECT 1 FROM shares
    WHERE shares.workflow = tasks.workflow AND NOT stopped AND person <> assignee COLLATE NOCASE))";

const OFFER_ORDER: &str = "ORDER BY urgency DESC, sort_order IS NULL, sort_order, number";

fn read_scheduled(row: &Row) -> rusqlite::Result<Scheduled> {
    let task = Task {
        uuid: row.get(0)?,
        workflow: row.get(1)?,
        id: row.get(2)?,
        status: row.get(3)?,
        priority: row.get(4)?,
        order: row.get(5)?,
        parent: row.get(6)?,
        group: row.get(7)?,
        estimated_minutes: row.get(8)?,
        created_at: row.get(9)?,
        started_at: row.get(10)?,
        finished_at: row.get(11)?,
        key: row.get(12)?,
        kind: row.get(13)?,
        name: row.get(14)?,
        files: json_column(row, 15)?,
        acceptance: json_column(row, 16)?,
        description: row.get(17)?,
        needs_review: row.get(18)?,
        holder: row.get(19)?,
        claimed_at: row.get(20)?,
        origin: optional_json_column(row, 21)?,
        assignee: row.get(22)?,
    };

    Ok(Scheduled {
        is_waiting: row.get(23)?,
        has_open_subtasks: row.get(24)?,
        urgency: Priority::from_rank(row.get(25)?),
        task,
    })
}

fn select(condition: &str) -> String {
    ["SELECT ", COLUMNS, ", waiting, open_subtasks, urgency FROM tasks WHERE ", condition].concat()
}

impl Rows<'_> {
    fn tasks_where(self, condition: &str, params: impl Params) -> Result<Vec<Task>> {
        self.all(&select(condition), params, |row| Ok(read_scheduled(row)?.task))
    }

    fn links_where(self, condition: &str, params: impl Params) -> Result<Vec<TaskLink>> {
        self.links_from(&format!("tasks WHERE {condition}"), params)
    }

    /// In id order. Setting up SQLite's own sorter costs more than most of these queries.
    pub(super) fn links_from(self, source: &str, params: impl Params) -> Result<Vec<TaskLink>> {
        let sql = format!("SELECT uuid, number, name, status FROM {source}");
        let mut links = self.all(&sql, params, |row| {
            let (uuid, id, name, status) = row.try_into()?;
            Ok(TaskLink { uuid, id, name, status })
        })?;
        links.sort_unstable_by_key(|link| link.id);
        Ok(links)
    }

    pub(crate) fn scheduled(self, task: Uuid) -> Result<Scheduled> {
        self.one(&select("uuid = ?1"), [task], read_scheduled)
    }

    /// Whether nothing holds a task up, whatever its own status.
    pub(crate) fn is_free(self, task: Uuid) -> Result<bool> {
        let sql = "SELECT waiting = 0 AND open_subtasks = 0 FROM tasks WHERE uuid = ?1";
        self.one(sql, [task], first_column)
    }

    pub(crate) fn task(self, task: Uuid) -> Result<Task> {
        Ok(self.scheduled(task)?.task)
    }

    pub(crate) fn task_if_present(self, task: Uuid) -> Result<Option<Task>> {
        Ok(self.tasks_where("uuid = ?1", [task])?.pop())
    }

    pub(crate) fn is_task_of(self, workflow: Uuid, task: Uuid) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM tasks WHERE uuid = ?2 AND workflow = ?1)";
        self.one(sql, [workflow, task], first_column)
    }

    pub(crate) fn files_of_task(self, task: Uuid) -> Result<Vec<String>> {
        self.one("SELECT files FROM tasks WHERE uuid = ?1", [task], |row| json_column(row, 0))
    }

    pub(crate) fn task_link(self, task: Uuid) -> Result<TaskLink> {
        let link = self.links_where("uuid = ?1", [task])?.pop();
        Ok(link.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    pub(crate) fn whole_task_with_id(self, workflow: Uuid, id: TaskId) -> Result<Option<Task>> {
        Ok(self.scheduled_with_id(workflow, id)?.map(|found| found.task))
    }

    pub(crate) fn scheduled_with_id(self, workflow: Uuid, id: TaskId) -> Result<Option<Scheduled>> {
        self.optional(
            &select("workflow = ?1 AND number = ?2"),
            params![workflow, id],
            read_scheduled,
        )
    }

    /// By `order`, then by id. With no filter it reads indexes alone.
    pub(crate) fn ids_in_order(
        self,
        workflow: Uuid,
        group: Option<Uuid>,
        filter: Option<TaskFilter>,
    ) -> Result<Vec<TaskId>> {
        let owner = if group.is_some() { "task_group" } else { "workflow" };
        let state = match filter {
            None => "true".to_owned(),
            Some(TaskFilter::Ready) => READY.to_owned(),
            Some(TaskFilter::Status(status)) => format!("status = '{}'", status.as_str()),
        };
        let sql =
            format!("SELECT number FROM tasks WHERE {owner} = ?1 AND {state} ORDER BY number");
        let mut ids: Vec<TaskId> = self.all(&sql, [group.unwrap_or(workflow)], first_column)?;
        let sql =
            "SELECT number, sort_order FROM tasks WHERE workflow = ?1 AND sort_order IS NOT NULL";
        let orders = self.all(sql, [workflow], |row| <(TaskId, i64)>::try_from(row))?;
        let orders: HashMap<TaskId, i64> = orders.into_iter().collect();
        ids.sort_by_cached_key(|id| orders.get(id).map_or((true, 0), |order| (false, *order)));
        Ok(ids)
    }

    pub(crate) fn ids_in_group(self, group: Uuid) -> Result<Vec<TaskId>> {
        self.all(
            "SELECT number FROM tasks WHERE task_group = ?1 ORDER BY number",
            [group],
            first_column,
        )
    }

    pub(crate) fn task_with_id(self, workflow: Uuid, id: TaskId) -> Result<Option<TaskLink>> {
        Ok(self.links_where("workflow = ?1 AND number = ?2", params![workflow, id])?.pop())
    }

    pub(crate) fn tasks_with_key(self, workflow: Uuid, key: &str) -> Result<Vec<TaskLink>> {
        self.links_where("workflow = ?1 AND key = ?2", params![workflow, key])
    }

    pub(crate) fn tasks_with_name(self, workflow: Uuid, name: &str) -> Result<Vec<TaskLink>> {
        self.links_where("workflow = ?1 AND name = ?2", params![workflow, name])
    }

    /// Another unfinished one with the same name, parent and group, among the first of that name.
    pub(crate) fn open_namesake(self, task: &Task) -> Result<Option<TaskLink>> {
        let source = "(SELECT uuid, number, name, status, finished_at, parent, task_group
              FROM tasks WHERE workflow = ?1 AND name = ?2 LIMIT 20)
             WHERE uuid <> ?3 AND finished_at IS NULL AND parent IS ?4 AND task_group IS ?5 LIMIT 1";
        let values = params![task.workflow, task.name, task.uuid, task.parent, task.group];
        Ok(self.links_from(source, values)?.pop())
    }

    pub(crate) fn task_links(self, workflow: Uuid) -> Result<Vec<TaskLink>> {
        self.links_where("workflow = ?1", [workflow])
    }

    /// Up to `count` on each side of `value`, in the order of an indexed column.
    pub(crate) fn tasks_around(
        self,
        column: &'static str,
        workflow: Uuid,
        value: &dyn ToSql,
        count: usize,
    ) -> Result<Vec<TaskLink>> {
        let side = |sign, direction| {
            let order = format!("ORDER BY {column} {direction} LIMIT {count}");
            self.links_where(
                &format!("workflow = ?1 AND {column} {sign} ?2 {order}"),
                params![workflow, value],
            )
        };
        let mut tasks = [side("<", "DESC")?, side(">=", "ASC")?].concat();
        tasks.sort_by_key(|task| task.id);
        Ok(tasks)
    }

    pub(crate) fn all_scheduled(self, workflow: Uuid) -> Result<Vec<Scheduled>> {
        self.all(&select("workflow = ?1 ORDER BY number"), [workflow], read_scheduled)
    }

    /// The same with description, files and acceptance left empty, for views that show none.
    pub(crate) fn all_scheduled_in_brief(self, workflow: Uuid) -> Result<Vec<Scheduled>> {
        let sql = select("workflow = ?1 ORDER BY number").replace(LONG_COLUMNS, "'[]', '[]', ''");
        self.all(&sql, [workflow], read_scheduled)
    }

    /// The first ready tasks that are no teammate's, in the order in which they are offered.
    pub(crate) fn ready_tasks(self, workflow: Uuid, limit: u32) -> Result<Vec<Scheduled>> {
        // With a bound limit, SQLite would plan the statement again at each use.
        let condition =
            format!("workflow = ?1 AND {READY} AND {NOT_ANOTHERS} {OFFER_ORDER} LIMIT {limit}");
        self.all(&select(&condition), [workflow], read_scheduled)
    }

    pub(crate) fn ready_in_group(self, group: Uuid, limit: u32) -> Result<Vec<Scheduled>> {
        let condition =
            format!("task_group = ?1 AND {READY} AND {NOT_ANOTHERS} {OFFER_ORDER} LIMIT {limit}");
        self.all(&select(&condition), [group], read_scheduled)
    }

    pub(crate) fn has_ready_task(self, workflow: Uuid) -> Result<bool> {
        let sql = format!("SELECT EXISTS (SELECT 1 FROM tasks WHERE workflow = ?1 AND {READY})");
        self.one(&sql, [workflow], first_column)
    }

    pub(crate) fn tasks_in_flight(self, workflow: Uuid) -> Result<Vec<TaskLink>> {
        let condition = "workflow = ?1 AND status <> 'pending' AND finished_at IS NULL
                         AND status IN ('in_progress', 'blocked', 'review')";
        self.links_where(condition, [workflow])
    }

    /// Whether some task is in review, or will be.
    pub(crate) fn has_open_review(self, workflow: Uuid) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM tasks INDEXED BY open_reviews
                   WHERE workflow = ?1 AND finished_at IS NULL AND (needs_review OR status = 'review'))";
        self.one(sql, [workflow], first_column)
    }

    /// The same of one task, at less cost than reading it.
    pub(crate) fn is_for_review(self, task: Uuid) -> Result<bool> {
        self.one(
            "SELECT needs_review OR status = 'review' FROM tasks WHERE uuid = ?1",
            [task],
            first_column,
        )
    }

    pub(crate) fn tasks_waiting_for_person(self, workflow: Uuid) -> Result<Vec<Task>> {
        let condition = "workflow = ?1 AND status <> 'pending' AND finished_at IS NULL
                         AND status IN ('blocked', 'review')";
        self.tasks_where(condition, [workflow])
    }

    /// Those in progress, in the order in which they were claimed.
    pub(crate) fn tasks_claimed_by(self, workflow: Uuid, handle: &str) -> Result<Vec<Scheduled>> {
        let condition = format!("workflow = ?1 AND {IN_PROGRESS} AND holder = ?2");
        let mut held = self.all(&select(&condition), params![workflow, handle], read_scheduled)?;
        held.sort_by_key(|held| (held.task.claimed_at, held.task.id));
        Ok(held)
    }

    pub(crate) fn unclaimed_in_progress(self, workflow: Uuid) -> Result<Vec<TaskLink>> {
        self.links_where(&format!("workflow = ?1 AND {IN_PROGRESS} AND holder IS NULL"), [workflow])
    }

    /// With files of their own or their parent's. While a task has open subtasks, the work is theirs.
    /// In this workflow and the other open ones of its project.
    pub(crate) fn tasks_in_progress_with_files(self, workflow: Uuid) -> Result<Vec<Task>> {
        let condition = format!(
            "workflow IN (SELECT ?1 UNION SELECT uuid FROM workflows WHERE NOT archived
                          AND project = (SELECT project FROM workflows WHERE uuid = ?1))
             AND {IN_PROGRESS} AND open_subtasks = 0 AND (files <> '[]'
                 OR EXISTS (SELECT 1 FROM tasks AS above WHERE above.uuid = tasks.parent
                            AND above.files <> '[]'))"
        );
        self.tasks_where(&condition, [workflow])
    }

    pub(crate) fn task_types(self, workflow: Uuid) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT type FROM tasks WHERE workflow = ?1 AND type IS NOT NULL";
        self.all(sql, [workflow], first_column)
    }

    pub(crate) fn tasks_in_group(self, group: Uuid) -> Result<Vec<TaskLink>> {
        self.links_where("task_group = ?1", [group])
    }

    pub(crate) fn first_in_group(self, group: Uuid, limit: usize) -> Result<Vec<Uuid>> {
        let sql = format!("SELECT uuid FROM tasks WHERE task_group = ?1 LIMIT {limit}");
        self.all(&sql, [group], first_column)
    }

    pub(crate) fn subtasks(self, parent: Uuid) -> Result<Vec<TaskLink>> {
        self.links_where("parent = ?1", [parent])
    }

    /// Up to 50, at the same cost however many there are.
    pub(crate) fn some_subtasks(self, parent: Uuid) -> Result<Vec<TaskLink>> {
        self.links_where("parent = ?1 LIMIT 50", [parent])
    }

    pub(crate) fn parent_of(self, task: Uuid) -> Result<Option<Uuid>> {
        self.one("SELECT parent FROM tasks WHERE uuid = ?1", [task], first_column)
    }
}

impl Task {
    fn differs_only_in_state_from(&self, before: &Self) -> bool {
        let Self { status, started_at, finished_at, claimed_at, .. } = *self;
        let holder = self.holder.clone();
        *self == Self { status, started_at, finished_at, holder, claimed_at, ..before.clone() }
    }

    fn save_state(&self, writer: &Writer) -> Result<()> {
        writer.execute(
            "UPDATE tasks
             SET status = ?2, started_at = ?3, finished_at = ?4, holder = ?5, claimed_at = ?6
             WHERE uuid = ?1",
            params![
                self.uuid,
                self.status,
                self.started_at,
                self.finished_at,
                self.holder,
                self.claimed_at
            ],
        )
    }

    fn save_whole(&self, writer: &Writer) -> Result<()> {
        let sql = format!(
            "INSERT INTO tasks ({COLUMNS})
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17,
                ?18, ?19, ?20, ?21, ?22, ?23)
             ON CONFLICT (uuid) DO UPDATE SET status = ?4, priority = ?5, sort_order = ?6,
                parent = ?7, task_group = ?8, estimated_minutes = ?9, started_at = ?11,
                finished_at = ?12, key = ?13, type = ?14, name = ?15, files = ?16,
                acceptance = ?17, description = ?18, needs_review = ?19, holder = ?20,
                claimed_at = ?21, origin = ?22, assignee = ?23"
        );
        let values = params![
            self.uuid,
            self.workflow,
            self.id,
            self.status,
            self.priority,
            self.order,
            self.parent,
            self.group,
            self.estimated_minutes,
            self.created_at,
            self.started_at,
            self.finished_at,
            self.key,
            self.kind,
            self.name,
            Json(&self.files),
            Json(&self.acceptance),
            self.description,
            self.needs_review,
            self.holder,
            self.claimed_at,
            self.origin.as_ref().map(Json),
            self.assignee,
        ];
        writer.execute(&sql, values)
    }
}

impl Record for Task {
    const ENTITY: Entity = Entity::Task;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, before: Option<&Self>, writer: &mut Writer) -> Result<()> {
        // SQLite rewrites the index of each column that is set, and every page costs the commit.
        match before {
            Some(before) if self.differs_only_in_state_from(before) => self.save_state(writer)?,
            _ => self.save_whole(writer)?,
        }
        writer.task_changed(before, Some(self))
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM tasks WHERE uuid = ?1", [self.uuid])?;
        writer.task_changed(Some(self), None)
    }
}
