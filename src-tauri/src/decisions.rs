//! Commands by which the person answers a question or reviews a task.

use serde::Deserialize;
use specta::Type;
use tauri::State;
use workflow_core::store::Home;
use workflow_core::{Caller, Store};

use crate::plans::{Failure, with_store};

#[derive(Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    Answer,
    Approve,
    SendBack,
}

/// An approval takes no `text`.
#[tauri::command]
#[specta::specta]
pub(crate) async fn decide(
    home: State<'_, Home>,
    store: String,
    workflow: String,
    task: String,
    decision: Decision,
    text: String,
) -> Result<(), Failure> {
    let decide = move |store: &mut Store| {
        let (person, workflow) = (&Caller::person(None), Some(workflow.as_str()));
        let outcome = match decision {
            Decision::Answer => store.answer(person, workflow, &task, &text),
            Decision::Approve => store.approve(person, workflow, &task),
            Decision::SendBack => store.send_back(person, workflow, &task, &text),
        };
        outcome.map(drop)
    };
    with_store(&home, store.into(), decide).await
}
