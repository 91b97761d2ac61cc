//! A caller of the core, with each request as JSON.

use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use workflow_core::Outcome;
use workflow_core::context::{Briefing, DEFAULT_BRIEFING_TOKENS, FileSummaryView, TaskView};
use workflow_core::model::{Direction, GroupId, NoteKind, TaskId};
use workflow_core::ops::{Added, Claimed, Completed, Created, Decided, Deleted, Edited, Updated};
use workflow_core::views::{Current, Detail, Hit, InFlight, Offer, TaskRecord};

use crate::support::*;

/// A sidecar, which dies when it is dropped, or the person.
pub struct Client {
    pub store: Store,
    pub caller: Caller,
    pub workflow: Option<String>,
}

/// So that any other read or write can be given a client in place of its store.
impl Deref for Client {
    type Target = Store;
    fn deref(&self) -> &Store {
        &self.store
    }
}

impl DerefMut for Client {
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}

/// What a write returned, and its warnings.
#[derive(Debug)]
pub struct Done<T> {
    pub value: T,
    pub warnings: Vec<Warning>,
    pub position: Option<i64>,
}

impl<T> From<Outcome<T>> for Done<T> {
    fn from(Outcome { value, warnings, position, .. }: Outcome<T>) -> Self {
        Self { value, warnings, position }
    }
}

impl<T> Deref for Done<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

/// Two methods for each write to something named: one that must succeed, and one that may be refused.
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
    /// An agent with no sidecar and no project, in the workflow `Plan`.
    pub fn in_plan(store: Store) -> Self {
        Self { store, caller: agent(), workflow: PLAN.map(String::from) }
    }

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
        op(&mut self.store, &caller, workflow, &from(given.clone())).map(Done::from)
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
        save_standard, try_save_standard: ops::save_standard => String;
        save_schema, try_save_schema: ops::save_schema => String;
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

    /// Takes a task over as a new agent, and returns its handle.
    pub fn take(&mut self, task: &str) -> String {
        self.claim_with(json!({ "task_id": task, "takeover": true })).value.agent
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

    /// With `ops::answer_question`, `ops::approve_task` or `crate::support::send_back`.
    pub fn decide(
        &mut self,
        op: impl FnOnce(&mut Store, &Caller, Option<&str>, &str, &str) -> Result<Outcome<Decided>>,
        task: u32,
        words: &str,
    ) -> Decided {
        let task = task.to_string();
        op(&mut self.store, &self.caller, self.workflow.as_deref(), &task, words).unwrap().value
    }

    /// Undoes the latest change, or redoes the one last undone.
    pub fn reverse(&mut self, direction: Direction) {
        let last = self.read(|s, by, plan| views::latest_to_reverse(s, by, plan, direction));
        let reverse = if direction == Direction::Undo { ops::undo } else { ops::redo };
        reverse(self, last.unwrap()).unwrap();
    }

    pub fn undo(&mut self) {
        self.reverse(Direction::Undo);
    }

    /// What is due to a call with this `agent`.
    pub fn messages(&mut self, agent: Option<&str>) -> Vec<(NoteKind, String)> {
        let caller = self.caller.clone().with_handle(agent);
        let due = ops::deliver_messages(&mut self.store, &caller, 1_000).unwrap();
        due.into_iter().map(|it| (it.message.kind, it.message.text)).collect()
    }

    pub fn standard(&mut self, name: &str, content: &str, scopes: &[&str]) -> Done<String> {
        self.save_standard(name, json!({ "content": content, "applies_to": scopes }))
    }

    pub fn group(&mut self, given: Value) -> Result<Done<GroupId>> {
        self.call(given, ops::group_tasks)
    }

    /// As the person does in the window.
    pub fn change_by_hand(&mut self, tasks: &[TaskId], given: Value) -> Result<Done<()>> {
        self.call(given, |store, _, _, it| ops::change_tasks(store, "Plan", tasks, it, None))
    }

    pub fn ddl(&mut self, ddl: &str) {
        self.send(ops::save_ddl, ddl).unwrap();
    }

    pub fn detail(&self) -> Detail {
        self.read(|store, by, plan| views::detail(store, by, plan, None, None))
    }

    pub fn context(&self) -> crate::long_views::Context {
        self.read(crate::long_views::whole_context)
    }

    pub fn statuses(&self) -> Vec<Status> {
        each!(self.detail().tasks, status)
    }

    /// As they were added, whatever their order.
    pub fn tasks(&self) -> Vec<TaskView> {
        let mut tasks = self.detail().tasks;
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

    pub fn record(&self, task: impl ToString) -> TaskRecord {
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
