//! The views that are read a few items at a time, read whole.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use workflow_core::context::FileSummaryView;
use workflow_core::model::{Standard, TaskOutput};
use workflow_core::views::{self, GroupView, Listed, Unread};
use workflow_core::{Caller, Result, Store};

#[derive(Debug, Default)]
pub struct Context {
    pub file_summaries: Vec<FileSummaryView>,
    pub task_outputs: Vec<TaskOutput>,
    pub db_schemas: BTreeMap<String, Map<String, Value>>,
    pub code_standards: BTreeMap<String, Standard>,
}

fn all(store: &Store, caller: &Caller, mut unread: Unread) -> Result<Vec<Listed>> {
    let mut items = Vec::new();
    unread.read(store, caller, |item| {
        items.push(item);
        true
    })?;
    Ok(items)
}

pub fn whole_context(store: &Store, caller: &Caller, plan: Option<&str>) -> Result<Context> {
    let mut context = Context::default();
    for item in all(store, caller, views::whole_context(store, caller, plan)?)? {
        match item {
            Listed::File(file) => context.file_summaries.push(file),
            Listed::Output(output) => context.task_outputs.push(output),
            Listed::Table(name, schema) => drop(context.db_schemas.insert(name, schema)),
            Listed::Standard(name, rule) => drop(context.code_standards.insert(name, rule)),
            other => panic!("{other:?} is no context"),
        }
    }
    Ok(context)
}

pub fn task_groups(store: &Store, caller: &Caller, plan: Option<&str>) -> Result<Vec<GroupView>> {
    let group = |item| match item {
        Listed::Group(group) => group,
        other => panic!("{other:?} is no group"),
    };
    Ok(all(store, caller, views::task_groups(store, caller, plan)?)?
        .into_iter()
        .map(group)
        .collect())
}
