//! `workflow-manager answer`, `approve` and `send-back`.

use anyhow::Result;
use serde_json::json;
use workflow_core::claims::Decided;
use workflow_core::project::Launch;
use workflow_core::wording::list;
use workflow_core::{Caller, Outcome, Store};

use crate::Report;
use crate::options::{Decision, OnTask};

pub(crate) fn run(decision: &Decision, launch: &Launch) -> Result<Report> {
    let mut store = Store::open_existing(launch.data_folder())?;
    let person = &Caller::person(launch.project(&[]));
    let outcome = match decision {
        Decision::Answer { on: OnTask { workflow, task }, text } => {
            store.answer(person, Some(workflow), task, text)
        }
        Decision::Approve(OnTask { workflow, task }) => store.approve(person, Some(workflow), task),
        Decision::SendBack { on: OnTask { workflow, task }, comment } => {
            store.send_back(person, Some(workflow), task, comment)
        }
    };
    Ok(report(outcome?))
}

fn report(Outcome { value: decided, warnings, .. }: Outcome<Decided>) -> Report {
    let Decided { task_id, status, progress, unblocked, .. } = decided;
    let mut lines = vec![format!("{task_id} is now {status}. {progress} done.")];
    if !unblocked.is_empty() {
        lines.push(format!("Ready: {}.", list(unblocked.iter().map(ToString::to_string))));
    }
    lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
    let json = json!({
        "status": "success",
        "task_id": task_id,
        "task_status": status,
        "progress": progress.to_string(),
        "unblocked": unblocked,
        "warnings": warnings,
    });
    Report { text: lines.join("\n"), json }
}
