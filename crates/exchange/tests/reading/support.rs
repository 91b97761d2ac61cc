use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use workflow_core::model::{Cause, FindingKind, Invalid, NoPlan};
use workflow_core::transfer::{self, ImportReport, SourceFiles};
use workflow_core::{Caller, Error, Result, Store};
use workflow_exchange::import::{self, ReadOptions};

pub struct Desk {
    pub store: Store,
    folder: tempfile::TempDir,
}

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { store: Store::open(&folder.path().join("store")).unwrap(), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn import(&mut self, name: &str) -> Result<ImportReport> {
        self.import_ordered(name, None)
    }

    pub fn import_ordered(&mut self, name: &str, infer: Option<bool>) -> Result<ImportReport> {
        let options = ReadOptions { infer_order: infer };
        let plans = import::read(&SourceFiles::anywhere(), &self.path(name), options)?;
        Ok(transfer::import(&mut self.store, &Caller::person(None), plans, &mut |_| {})?.value)
    }

    /// The one workflow of an import, and what was found on the way.
    #[track_caller]
    pub fn result(&self, report: &ImportReport) -> (Value, Vec<FindingKind>) {
        let [workflow] = &report.workflows[..] else { panic!("{report:?}") };
        let findings = report.findings.iter().chain(&workflow.findings).map(|finding| finding.kind);
        (self.workflow(workflow.workflow_id.as_ref().unwrap()), findings.collect())
    }

    /// As it is exported.
    pub fn workflow(&self, name: &str) -> Value {
        json!(transfer::export(&self.store, &Caller::person(None), Some(name)).unwrap())
    }
}

/// The one workflow that a file makes, and what was found on the way.
#[track_caller]
pub fn imported(bytes: impl AsRef<[u8]>) -> (Value, Vec<FindingKind>) {
    imported_ordered(bytes, None)
}

#[track_caller]
pub fn imported_ordered(bytes: impl AsRef<[u8]>, infer: Option<bool>) -> (Value, Vec<FindingKind>) {
    let mut desk = Desk::new();
    desk.write("plan.txt", bytes);
    let report = desk.import_ordered("plan.txt", infer).unwrap();
    desk.result(&report)
}

/// The names in the one workflow that the texts make, saved to one file and imported in turn.
#[track_caller]
pub fn names_after(texts: &[&str]) -> Value {
    let mut desk = Desk::new();
    let reports = texts.iter().map(|text| {
        desk.write("tasks.md", text);
        desk.import("tasks.md").unwrap()
    });
    let reports: Vec<_> = reports.collect();
    assert!(reports[1..].iter().all(|report| !report.workflows[0].is_new));
    column(&desk.result(&reports[0]).0, "name")
}

#[track_caller]
pub fn refusal(bytes: impl AsRef<[u8]>) -> Error {
    let mut desk = Desk::new();
    desk.write("plan.txt", bytes);
    let error = desk.import("plan.txt").unwrap_err();
    assert!(!transfer::has_workflows(&desk.store).unwrap());
    error
}

/// What the bytes are taken for, where that is no plan.
#[track_caller]
pub fn found_instead(bytes: impl AsRef<[u8]>) -> NoPlan {
    match refusal(bytes).cause() {
        Cause::Invalid(Invalid::NoPlanFound { found, .. }) => *found,
        other => panic!("{other:?}"),
    }
}

pub fn column(workflow: &Value, field: &str) -> Value {
    workflow["tasks"].as_array().unwrap().iter().map(|task| task[field].clone()).collect()
}

/// `B>A` for each task B that names A under `field`, in order.
pub fn links(workflow: &Value, field: &str) -> Vec<String> {
    let tasks = workflow["tasks"].as_array().unwrap();
    let name = |task: &Value| task["name"].as_str().unwrap().to_owned();
    let mut links = Vec::new();
    for task in tasks {
        let ids = task[field].as_array().cloned().unwrap_or_else(|| vec![task[field].clone()]);
        let others = tasks.iter().filter(|other| ids.contains(&other["id"]));
        links.extend(others.map(|other| format!("{}>{}", name(task), name(other))));
    }
    links.sort();
    links
}

#[track_caller]
pub fn task<'a>(workflow: &'a Value, name: &str) -> &'a Value {
    let found = workflow["tasks"].as_array().unwrap().iter().find(|task| task["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not among {}", column(workflow, "name")))
}
