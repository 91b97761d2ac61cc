use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use workflow_base::Home;
use workflow_core::model::{Actor, Cause, Entry, Status};
use workflow_core::ops::{self, Edited, TaskEdit, Updated};
use workflow_core::project::ProjectFolder;
use workflow_core::{Caller, Code, Result, Store, Timestamp, views};

pub use crate::common::{id, ids};
use crate::in_plan;

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;
pub const PLAN: Option<&str> = Some("Plan");

/// A store whose clock starts at noon on 2030-01-01 and moves only when told to.
pub struct Fixture {
    pub store: Store,
    pub folder: tempfile::TempDir,
    time: Arc<Time>,
}

struct Time {
    of_day: AtomicI64,
    awake: AtomicI64,
}

impl Fixture {
    pub fn with_plan(tasks: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let time = Arc::new(Time { of_day: 1_893_499_200_000.into(), awake: 0.into() });
        let mut fixture = Self { store: open(folder.path(), &time), folder, time };
        fixture.create("Plan", tasks);
        fixture
    }

    /// Another, empty store on the same clock.
    pub fn sibling(&self) -> Self {
        let (folder, time) = (tempfile::tempdir().unwrap(), self.time.clone());
        Self { store: open(folder.path(), &time), folder, time }
    }

    pub fn wait(&self, milliseconds: i64) {
        self.sleep(milliseconds);
        self.time.awake.fetch_add(milliseconds, Ordering::Relaxed);
    }

    /// As a machine does with its lid closed.
    pub fn sleep(&self, milliseconds: i64) {
        self.time.of_day.fetch_add(milliseconds, Ordering::Relaxed);
    }

    /// Closing the old connection waits for its backup.
    pub fn reopen(&mut self) {
        self.store = open(self.folder.path(), &self.time);
    }

    pub fn create(&mut self, name: &str, tasks: Value) -> String {
        let new = from(json!({ "feature_name": name, "tasks": tasks }));
        ops::create_workflow(&mut self.store, &agent(), &new).unwrap().value.workflow_id
    }

    /// Those of "Plan", by id.
    pub fn statuses(&self) -> Vec<Status> {
        let tasks = in_plan::detail(&self.store).tasks;
        tasks.iter().map(|task| task.status).collect()
    }

    /// Returns the handle of a new agent.
    pub fn claim(&mut self, task: &str) -> String {
        let request = json!({ "task_id": task, "takeover": true });
        in_plan::claim(&mut self.store, request).unwrap().value.agent
    }

    pub fn update(&mut self, task: &str, update: Value) -> Result<Updated> {
        Ok(in_plan::update(&mut self.store, task, update)?.value)
    }

    pub fn complete(&mut self, task: &str, completion: Value) -> Result<Status> {
        Ok(in_plan::complete(&mut self.store, task, completion)?.value.status)
    }

    pub fn edit(&mut self, task: &str, edit: Value) -> Result<Edited> {
        Ok(in_plan::edit(&mut self.store, task, edit)?.value)
    }

    /// As the person does in the window. Returns the change's position.
    pub fn set_by_hand(&mut self, task: u32, status: Status) -> i64 {
        let change = from(json!({ "status": status }));
        ops::change_tasks(&mut self.store, "Plan", &[id(task)], &change, None)
            .unwrap()
            .position
            .unwrap()
    }

    pub fn add(&mut self, name: &str) -> String {
        let added = in_plan::add(&mut self.store, json!({ "task": { "name": name } }));
        added.unwrap().value.task_ids[0].to_string()
    }
}

fn open(folder: &std::path::Path, time: &Arc<Time>) -> Store {
    let (time, waking) = (time.clone(), time.clone());
    Store::open(folder)
        .unwrap()
        .with_clock(move || Timestamp(time.of_day.load(Ordering::Relaxed)))
        .with_waking_clock(move || {
            Duration::from_millis(waking.awake.load(Ordering::Relaxed) as u64)
        })
}

pub fn seeded_runner(cases: u32) -> TestRunner {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// The project `shop` under `folder`, which is made.
pub fn project_in(folder: &std::path::Path) -> ProjectFolder {
    let (shop, home) = (folder.join("shop"), Home::new(folder.join("home")));
    std::fs::create_dir_all(&shop).unwrap();
    ProjectFolder::named(shop.to_str().unwrap(), &home).unwrap()
}

pub fn agent() -> Caller {
    Caller::agent("tests", None)
}

pub fn from<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn setting(fields: Value) -> TaskEdit {
    from(json!({ "task": fields }))
}

#[track_caller]
pub fn cause_of<T: std::fmt::Debug>(result: Result<T>) -> Cause {
    result.unwrap_err().cause().clone()
}

/// As errors name a workflow.
pub fn label(store: &Store, name: &str) -> String {
    format!("{} '{name}'", views::workflow_id(store, &agent(), Some(name)).unwrap())
}

/// The history as it is stored, oldest first.
pub fn history(store: &Store) -> Vec<Entry> {
    let connection = rusqlite::Connection::open(store.folder().join(Store::FILE_NAME)).unwrap();
    let mut select = connection.prepare("SELECT * FROM history ORDER BY position").unwrap();
    let entries = select.query_map([], |row| {
        Ok(Entry {
            position: row.get("position")?,
            uuid: row.get("uuid")?,
            at: row.get("at")?,
            actor: row.get::<_, Option<String>>("agent")?.map_or(Actor::Person, Actor::Agent),
            handle: row.get("handle")?,
            workflow: row.get("workflow")?,
            action: from(Value::String(row.get("action")?)),
            reverts: row.get("reverts")?,
            changes: from(row.get("changes")?),
            person: row.get("person")?,
        })
    });
    entries.unwrap().map(Result::unwrap).collect()
}

#[track_caller]
pub fn assert_conflict<T: std::fmt::Debug>(result: Result<T>) {
    assert_eq!(result.unwrap_err().code(), Code::Conflict);
}
