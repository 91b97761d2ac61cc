//! An agent's calls in the workflow "Plan", each with its request as JSON.

use serde_json::Value;
use workflow_core::model::{GroupId, TaskId};
use workflow_core::ops::{self, Added, Claimed, Completed, Edited, Updated};
use workflow_core::views::{self, Context, Detail, TaskRecord};
use workflow_core::{Outcome, Result, Store};

use crate::support::{PLAN, agent, from};

#[track_caller]
pub fn detail(store: &Store) -> Detail {
    views::detail(store, &agent(), PLAN, None, None).unwrap()
}

#[track_caller]
pub fn context(store: &Store) -> Context {
    views::whole_context(store, &agent(), PLAN).unwrap()
}

#[track_caller]
pub fn record(store: &Store, task: &str) -> TaskRecord {
    views::task_record(store, &agent(), PLAN, task).unwrap()
}

pub fn add(store: &mut Store, given: Value) -> Result<Outcome<Added>> {
    ops::add_tasks(store, &agent(), PLAN, &from(given))
}

pub fn claim(store: &mut Store, given: Value) -> Result<Outcome<Claimed>> {
    ops::claim_task(store, &agent(), PLAN, &from(given))
}

pub fn update(store: &mut Store, task: &str, given: Value) -> Result<Outcome<Updated>> {
    ops::update_progress(store, &agent(), PLAN, task, &from(given))
}

pub fn complete(store: &mut Store, task: &str, given: Value) -> Result<Outcome<Completed>> {
    ops::complete_task(store, &agent(), PLAN, task, &from(given))
}

pub fn edit(store: &mut Store, task: &str, given: Value) -> Result<Outcome<Edited>> {
    ops::edit_task(store, &agent(), PLAN, task, &from(given))
}

pub fn save_standard(store: &mut Store, name: &str, given: Value) -> Result<Outcome<String>> {
    ops::save_standard(store, &agent(), PLAN, name, &from(given))
}

pub fn summarise(store: &mut Store, path: &str, given: Value) -> Result<Outcome<String>> {
    ops::save_file_summary(store, &agent(), PLAN, path, &from(given))
}

pub fn edit_workflow(store: &mut Store, given: Value) -> Result<Outcome<String>> {
    ops::edit_workflow(store, &agent(), PLAN, &from(given))
}

pub fn save_schema(store: &mut Store, name: &str, given: Value) -> Result<Outcome<String>> {
    ops::save_schema(store, &agent(), PLAN, name, &from(given))
}

pub fn group(store: &mut Store, given: Value) -> Result<Outcome<GroupId>> {
    ops::group_tasks(store, &agent(), PLAN, &from(given))
}

/// As the person does in the window.
pub fn change_by_hand(store: &mut Store, tasks: &[TaskId], given: Value) -> Result<Outcome<()>> {
    ops::change_tasks(store, "Plan", tasks, &from(given), None)
}
