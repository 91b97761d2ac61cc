//! What holds of a stored workflow and of a refusal, whichever parser they came through.

use std::collections::BTreeSet;

use serde_json::Value;
use workflow_core::model::{Language, TaskId};
use workflow_core::{Code, Error, Store, report, sharing, transfer, views};
use workflow_exchange::export::{self, Format};
use workflow_exchange::import::{self, ReadOptions};

use crate::stores::{agent, exported};

/// Shorter than the longest word that a mutation writes.
pub(crate) const LONGEST_REFUSAL: usize = 5_000;

/// It blames the input, and is short enough to read.
pub(crate) fn assert_is_refusal(error: &Error) {
    assert_ne!(error.code(), Code::Storage, "{error}");
    assert!(error.to_string().chars().count() <= LONGEST_REFUSAL, "too long: {error}");
}

/// Each task has a name and an id of its own, each link leads to a task, and none closes a cycle.
pub(crate) fn assert_sound(store: &Store, workflow: &str) {
    let plan = exported(store, workflow);
    let (mut ids, mut waits) = (BTreeSet::new(), Vec::new());
    let id_in = |value: &Value| TaskId::parse(value.as_str().unwrap()).unwrap();
    for task in plan["tasks"].as_array().into_iter().flatten() {
        let id = id_in(&task["id"]);
        assert!(ids.insert(id), "{id} is there twice");
        assert!(!task["name"].as_str().unwrap().trim().is_empty(), "{id} has no name");
        let lists = ["dependencies", "inferred_dependencies"].map(|list| task[list].as_array());
        let awaited = lists.into_iter().flatten().flatten().map(id_in);
        waits.extend(awaited.map(|other| ((id, "start"), (other, "end"))));
        if let Some(parent) = task.get("parent").map(id_in) {
            waits.extend([((id, "start"), (parent, "start")), ((parent, "end"), (id, "end"))]);
        }
        waits.push(((id, "end"), (id, "start")));
    }
    assert!(waits.iter().all(|(_, (awaited, _))| ids.contains(awaited)), "a link leads nowhere");
    // Takes away whatever waits for nothing, until nothing is left.
    while !waits.is_empty() {
        let (waiting, count) = (BTreeSet::from_iter(waits.iter().map(|wait| wait.0)), waits.len());
        waits.retain(|(_, awaited)| waiting.contains(awaited));
        assert!(waits.len() < count, "a cycle among {waits:?}");
    }
}

/// Every view of it can be had, and its export can be imported with nothing left out.
pub(crate) fn assert_readable(store: &Store, workflow: &str) {
    let (caller, named) = (agent(), Some(workflow));
    let tasks = views::detail(store, &caller, named, None, None).unwrap().tasks;
    for id in tasks.iter().take(5).map(|task| task.id.to_string()) {
        views::task_panel(store, workflow, &id).unwrap();
        views::task_briefing(store, &caller, named, &id, 2_000).unwrap();
    }
    views::board(store, workflow).unwrap();
    report::insights(store, workflow).unwrap();
    views::activity(store, workflow, None, 20).unwrap();
    sharing::conflicts(store, &caller, named).unwrap();
    views::forecasts(store, &caller, named, [Some(2)]).unwrap().remove(0);
    let write = |format| export::write(store, &caller, named, format, Language::En).unwrap();
    Format::WORDS[1..].iter().for_each(|word| drop(write(word.parse().unwrap())));

    let text = write(Format::Json);
    let mut again = import::read_stream(text.as_bytes(), "export", ReadOptions::default()).unwrap();
    again.as_new = true;
    let copy = transfer::preview_import(store, &caller, again).unwrap().workflows.remove(0);
    let dependencies = tasks.iter().map(|task| task.dependencies.len()).sum();
    assert_eq!((copy.task_count, copy.dependency_count), (tasks.len(), dependencies), "{text}");
}
