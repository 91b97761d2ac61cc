use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rusqlite::types::Value as Cell;
use serde::de::DeserializeOwned;
pub use serde_json::{Value, json};
use workflow_core::model::{Actor, Cause, Entry, TaskId};
pub use workflow_core::model::{AgentName, Notice, Remark, Status, Warning};
use workflow_core::project::ProjectFolder;
pub use workflow_core::{Caller, Code, Result, Store, ops, views};
use workflow_core::{Home, Outcome};

pub use crate::client::{Claim, Client, Done};
pub use crate::fixture::{DAY, Fixture, MINUTE};
pub use crate::scratch::Scratch;

pub const PLAN: Option<&str> = Some("Plan");

/// The error of a call that must fail with a cause of this pattern.
macro_rules! refused {
    ($result:expr, $class:ident::$($pattern:tt)+) => {{
        use workflow_core::model::{$class, Cause};
        let error = $result.map(drop).unwrap_err();
        let fits = matches!(error.cause(), Cause::$class(it) if matches!(it, $class::$($pattern)+));
        assert!(fits, "{error:?}");
        error
    }};
}

pub fn id(number: u32) -> TaskId {
    TaskId::parse(&number.to_string()).unwrap()
}

pub fn ids<const N: usize>(numbers: [u32; N]) -> Vec<TaskId> {
    numbers.map(id).into()
}

/// One of a write's warnings must have this pattern.
macro_rules! warned {
    ($done:expr, $($pattern:tt)+) => {{
        let warnings = $done.warnings.clone();
        assert!(warnings.iter().any(|it| matches!(it, Warning::$($pattern)+)), "{warnings:?}");
    }};
}

/// One field of each item.
macro_rules! each {
    ($items:expr, $($field:tt)+) => {
        Vec::from_iter($items.iter().map(|it| it.$($field)+.to_owned()))
    };
}

impl Scratch {
    /// Gives the project `shop` a small class at each path.
    pub fn classes(&self, paths: &[&str]) {
        for path in paths {
            self.write(&format!("shop/{path}"), "class A { void run() {} }");
        }
    }

    pub fn project(&self, name: &str) -> ProjectFolder {
        let home = Home::new(self.home.clone());
        ProjectFolder::named(self.folder(name).to_str().unwrap(), &home).unwrap()
    }

    pub fn store(&self) -> Store {
        Store::open(&self.home.join("data")).unwrap()
    }

    /// A new sidecar in the project `shop`.
    pub fn sidecar(&self) -> Client {
        self.sidecar_in(Some("shop"))
    }

    pub fn sidecar_in(&self, project: Option<&str>) -> Client {
        let caller = Caller::agent("tests", project.map(|name| self.project(name)));
        Client { store: self.store(), caller: caller.through(Default::default()), workflow: None }
    }

    /// The person, in the workflow `Plan`.
    pub fn person(&self) -> Client {
        let caller = Caller::person(Some(self.project("shop")));
        Client { store: self.store(), caller, workflow: Some("Plan".into()) }
    }

    /// The person puts a workflow in a project.
    pub fn link(&self, workflow: &str, project: &str) -> Outcome<String> {
        let edit = ops::WorkflowEdit { project: Some(self.project(project)), ..Default::default() };
        ops::edit_workflow(&mut self.store(), &Caller::person(None), Some(workflow), &edit).unwrap()
    }

    pub fn connect(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.home.join("data/workflow.db")).unwrap()
    }

    /// Every row in the store.
    pub fn dump(&self) -> Vec<Vec<Cell>> {
        self.rows_except(&[])
    }
}

/// A sidecar in the project `shop`, which has the workflow `Plan` of these tasks.
pub fn with_plan(tasks: Value) -> (Scratch, Client) {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar();
    sidecar.create("Plan", tasks);
    (scratch, sidecar)
}

/// Reads a request in which a task may be its name alone, and a reference a number.
pub fn from<T: DeserializeOwned>(mut given: Value) -> T {
    fn spell_out(value: &mut Value, key: &str) {
        match (key, &mut *value) {
            (_, Value::Array(items)) => items.iter_mut().for_each(|item| spell_out(item, key)),
            (_, Value::Object(fields)) => {
                fields.iter_mut().for_each(|(key, it)| spell_out(it, key))
            }
            ("tasks" | "subtasks", Value::String(name)) => *value = json!({ "name": name }),
            ("dependencies" | "parent" | "task_id" | "task_ids", Value::Number(number)) => {
                *value = number.to_string().into();
            }
            _ => {}
        }
    }
    T::deserialize(&given).unwrap_or_else(|_| {
        spell_out(&mut given, "");
        serde_json::from_value(given).unwrap()
    })
}

/// A task that waits for those at these positions.
pub fn after(name: &str, dependencies: &[u32]) -> Value {
    json!({ "name": name, "dependencies": dependencies })
}

pub fn for_review(name: &str) -> Value {
    json!({ "name": name, "needs_review": true })
}

pub fn touching(name: &str, files: &[&str]) -> Value {
    json!({ "name": name, "files": files })
}

pub fn notes(text: &str) -> Value {
    json!({ "notes": text })
}

pub fn keys<T>(map: &std::collections::BTreeMap<String, T>) -> Vec<&str> {
    map.keys().map(String::as_str).collect()
}

pub fn columns(table: &serde_json::Map<String, Value>) -> Vec<&str> {
    table["columns"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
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

/// An agent that has no label.
pub fn named(handle: &str) -> AgentName {
    AgentName::Own { handle: handle.to_owned(), label: None }
}

pub fn is_labelled(agent: &AgentName, given: &str) -> bool {
    matches!(agent, AgentName::Own { label: Some(label), .. } if label == given)
}

pub fn agent() -> Caller {
    Caller::agent("tests", None)
}

#[track_caller]
pub fn cause_of<T>(result: Result<T>) -> Cause {
    result.map(drop).unwrap_err().cause().clone()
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
pub fn assert_conflict<T>(result: Result<T>) {
    assert_eq!(result.map(drop).unwrap_err().code(), Code::Conflict);
}

/// In the form of the person's other decisions.
pub fn send_back(
    store: &mut workflow_core::Store,
    caller: &workflow_core::Caller,
    workflow: Option<&str>,
    task: &str,
    text: &str,
) -> workflow_core::Result<workflow_core::Outcome<workflow_core::ops::Decided>> {
    workflow_core::ops::send_back(store, caller, workflow, task, text.into())
}
