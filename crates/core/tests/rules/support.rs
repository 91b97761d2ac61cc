use std::ops::Deref;

use rusqlite::types::Value as Cell;
use serde::de::DeserializeOwned;
pub use serde_json::{Value, json};
use workflow_core::context::{Briefing, DEFAULT_BRIEFING_TOKENS, FileSummaryView, TaskView};
use workflow_core::model::{Direction, NoteKind, TaskId};
pub use workflow_core::model::{Notice, Remark, Status, Warning};
use workflow_core::ops::{Added, Claimed, Completed, Created, Decided, Deleted, Edited, Updated};
use workflow_core::project::ProjectFolder;
use workflow_core::views::{Current, Hit, InFlight, Offer, TaskRecord};
use workflow_core::{Caller, Home, Outcome, Result, Store};
pub use workflow_core::{ops, views};

pub use crate::common::{id, ids};
pub use crate::scratch::Scratch;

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

/// A sidecar, which dies when it is dropped, or the person.
pub struct Client {
    pub store: Store,
    pub caller: Caller,
    workflow: Option<String>,
}

/// What a write returned, and its warnings.
pub struct Done<T> {
    pub value: T,
    pub warnings: Vec<Warning>,
}

impl<T> Deref for Done<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

/// Two methods for each write to a task: one that must succeed, and one that may be refused.
macro_rules! task_writes {
    ($($name:ident, $attempt:ident: $op:path => $value:ty;)+) => {$(
        #[track_caller]
        pub fn $name(&mut self, task: impl ToString, given: Value) -> Done<$value> {
            self.$attempt(task, given).unwrap()
        }

        pub fn $attempt(&mut self, task: impl ToString, given: Value) -> Result<Done<$value>> {
            self.call(given, |store, by, plan, it| $op(store, by, plan, &task.to_string(), it))
        }
    )+};
}

impl Client {
    /// Its calls name this workflow from now on.
    pub fn naming(&mut self, workflow: &str) -> &mut Self {
        self.workflow = Some(workflow.to_owned());
        self
    }

    /// `given` is the request, with any `agent` and `workflow_id`.
    pub fn call<A: DeserializeOwned, T>(
        &mut self,
        given: Value,
        op: impl FnOnce(&mut Store, &Caller, Option<&str>, &A) -> Result<Outcome<T>>,
    ) -> Result<Done<T>> {
        let caller = self.caller.clone().with_handle(given["agent"].as_str());
        let workflow = given["workflow_id"].as_str().or(self.workflow.as_deref());
        let outcome = op(&mut self.store, &caller, workflow, &from(given.clone()))?;
        Ok(Done { value: outcome.value, warnings: outcome.warnings })
    }

    /// A write that takes one text.
    pub fn send<T>(
        &mut self,
        op: impl FnOnce(&mut Store, &Caller, Option<&str>, &str) -> Result<Outcome<T>>,
        text: &str,
    ) -> Result<Done<T>> {
        self.call(json!(text), |store, by, plan, text: &String| op(store, by, plan, text))
    }

    #[track_caller]
    pub fn read<T>(&self, view: impl FnOnce(&Store, &Caller, Option<&str>) -> Result<T>) -> T {
        view(&self.store, &self.caller, self.workflow.as_deref()).unwrap()
    }

    task_writes! {
        complete, try_complete: ops::complete_task => Completed;
        update, try_update: ops::update_progress => Updated;
        edit, try_edit: ops::edit_task => Edited;
        summarise, try_summarise: ops::save_file_summary => String;
    }

    pub fn try_create(&mut self, given: Value) -> Result<Done<Created>> {
        self.call(given, |store, by, _, new| ops::create_workflow(store, by, new))
    }

    pub fn create(&mut self, name: &str, tasks: Value) -> Done<Created> {
        self.try_create(json!({ "feature_name": name, "tasks": tasks })).unwrap()
    }

    pub fn edit_workflow(&mut self, given: Value) -> Result<Done<String>> {
        self.call(given, ops::edit_workflow)
    }

    pub fn archive(&mut self, workflow: &str) {
        ops::archive_workflow(&mut self.store, &self.caller, workflow).unwrap();
    }

    pub fn try_add(&mut self, task: Value) -> Result<Done<Added>> {
        let tasks = if task.is_array() { task } else { json!([task]) };
        self.call(json!({ "tasks": tasks }), ops::add_tasks)
    }

    /// One task, or a list.
    #[track_caller]
    pub fn add(&mut self, task: Value) -> Done<Added> {
        self.try_add(task).unwrap()
    }

    pub fn delete(&mut self, task: impl ToString) -> Result<Done<Deleted>> {
        self.send(ops::delete_task, &task.to_string())
    }

    pub fn try_claim(&mut self, given: Value) -> Result<Done<Claimed>> {
        self.call(given, ops::claim_task)
    }

    #[track_caller]
    pub fn claim_with(&mut self, given: Value) -> Done<Claimed> {
        self.try_claim(given).unwrap()
    }

    #[track_caller]
    pub fn claim(&mut self) -> Done<Claimed> {
        self.claim_with(json!({}))
    }

    #[track_caller]
    pub fn claim_as(&mut self, agent: &str) -> Done<Claimed> {
        self.claim_with(json!({ "agent": agent }))
    }

    /// Claims the next task as a new agent, and returns its handle.
    pub fn start(&mut self) -> String {
        self.claim().value.agent
    }

    /// Completes a task and claims the next.
    #[track_caller]
    pub fn go_on(&mut self, task: impl ToString, mut given: Value) -> Claimed {
        given["claim_next"] = true.into();
        self.complete(task, given).value.next.unwrap()
    }

    #[track_caller]
    pub fn set(&mut self, task: impl ToString, status: &str) -> Done<Updated> {
        self.update(task, json!({ "status": status }))
    }

    #[track_caller]
    pub fn ask(&mut self, task: u32, question: &str) -> Done<Updated> {
        self.update(task, json!({ "status": "blocked", "note": question }))
    }

    /// With `ops::answer_question`, `ops::approve_task` or `ops::send_back`.
    pub fn decide(
        &mut self,
        op: impl FnOnce(&mut Store, &Caller, Option<&str>, &str, &str) -> Result<Outcome<Decided>>,
        task: u32,
        words: &str,
    ) -> Decided {
        let task = task.to_string();
        op(&mut self.store, &self.caller, self.workflow.as_deref(), &task, words).unwrap().value
    }

    pub fn undo(&mut self) {
        let last = self.read(|s, by, plan| views::latest_to_reverse(s, by, plan, Direction::Undo));
        ops::undo(&mut self.store, last.unwrap()).unwrap();
    }

    /// What is due to a call with this `agent`.
    pub fn messages(&mut self, agent: Option<&str>) -> Vec<(NoteKind, String)> {
        let caller = self.caller.clone().with_handle(agent);
        let due = ops::deliver_messages(&mut self.store, &caller, 1_000).unwrap();
        due.into_iter().map(|it| (it.message.kind, it.message.text)).collect()
    }

    pub fn standard(&mut self, name: &str, content: &str, scopes: &[&str]) -> Done<String> {
        let given = json!({ "content": content, "applies_to": scopes });
        self.call(given, |store, by, plan, it| ops::save_standard(store, by, plan, name, it))
            .unwrap()
    }

    pub fn table(&mut self, name: &str, schema: Value) {
        self.call(schema, |store, by, plan, it| ops::save_schema(store, by, plan, name, it))
            .unwrap();
    }

    pub fn ddl(&mut self, ddl: &str) {
        self.send(ops::save_ddl, ddl).unwrap();
    }

    /// As they were added, whatever their order.
    pub fn tasks(&self) -> Vec<TaskView> {
        let mut tasks =
            self.read(|store, by, plan| views::detail(store, by, plan, None, None)).tasks;
        tasks.sort_by_key(|task| task.id);
        tasks
    }

    pub fn current(&self) -> Current<Briefing, InFlight> {
        self.read(views::current_task)
    }

    /// The task that a claim would get.
    pub fn next(&self) -> Option<Briefing> {
        match self.current().offer {
            Offer::Next { task, .. } => Some(task),
            Offer::Nothing { .. } => None,
        }
    }

    pub fn next_id(&self) -> TaskId {
        self.next().unwrap().task.id
    }

    pub fn briefing_within(&self, task: impl ToString, tokens: usize) -> Briefing {
        self.read(|store, by, plan| {
            views::task_briefing(store, by, plan, &task.to_string(), tokens)
        })
    }

    pub fn briefing(&self, task: impl ToString) -> Briefing {
        self.briefing_within(task, DEFAULT_BRIEFING_TOKENS)
    }

    pub fn briefed_files(&self, task: &str) -> Vec<String> {
        self.briefing(task).file_summaries.into_keys().collect()
    }

    pub fn record(&self, task: u32) -> TaskRecord {
        self.read(|store, by, plan| views::task_record(store, by, plan, &task.to_string()))
    }

    pub fn try_file(&self, path: &str) -> Result<FileSummaryView> {
        views::file_summary(&self.store, &self.caller, self.workflow.as_deref(), path)
    }

    #[track_caller]
    pub fn file(&self, path: &str) -> FileSummaryView {
        self.try_file(path).unwrap()
    }

    pub fn search(&self, query: &str) -> Vec<Hit> {
        self.read(|store, by, plan| views::search(store, by, plan, query, 10)).hits
    }
}

pub trait Claim {
    fn brief(&self) -> &Briefing;

    /// Of its task.
    fn name(&self) -> &str {
        &self.brief().task.name
    }

    /// All that its agent is told.
    fn told(&self) -> Value;
}

impl Claim for Claimed {
    fn brief(&self) -> &Briefing {
        self.briefing.as_ref().unwrap_or_else(|| panic!("no task: {:?}", self.notices))
    }

    fn told(&self) -> Value {
        json!([self.agent, self.progress, self.briefing, format!("{:?}", self.notices)])
    }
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
    spell_out(&mut given, "");
    serde_json::from_value(given).unwrap()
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
