//! Which workflow a call means.

use std::sync::Arc;

use serde_json::{Value, json};
use workflow_core::model::Status;
use workflow_core::{Caller, Code, Result, Store, ops, views};

use crate::support::{from, project_in};

struct Project {
    store: Store,
    folder: tempfile::TempDir,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { store: Store::open(&folder.path().join("data")).unwrap(), folder }
    }

    fn connect(&self) -> Caller {
        Caller::agent("tests", Some(project_in(self.folder.path()))).through(Arc::default())
    }

    /// Returns whether later changes must name it.
    fn create(&mut self, caller: &Caller, name: &str, tasks: usize) -> bool {
        let tasks: Value =
            (1..=tasks).map(|at| json!({ "name": format!("{name} {at}") })).collect();
        let new = from(json!({ "feature_name": name, "tasks": tasks }));
        ops::create_workflow(&mut self.store, caller, &new).unwrap().value.must_be_named
    }

    fn claim(&mut self, caller: &Caller, workflow: Option<&str>) -> Result<String> {
        Ok(ops::claim_task(&mut self.store, caller, workflow, &from(json!({})))?.value.agent)
    }

    /// Returns the name of the workflow that it went to.
    fn complete(&mut self, caller: &Caller, task: &str, notes: &str) -> Result<String> {
        let done = ops::complete_task(
            &mut self.store,
            caller,
            None,
            task,
            &from(json!({ "notes": notes })),
        )?;
        Ok(views::board(&self.store, &done.value.workflow_id)?.workflow.name)
    }

    fn read(&self, caller: &Caller) -> (String, Vec<String>) {
        let taken = views::current_task(&self.store, caller, None).unwrap();
        let (id, others) = views::workflow_and_others(&self.store, caller, None).unwrap();
        assert_eq!(workflow_core::model::short_id(id), taken.workflow_id);
        (taken.feature_name, others.into_iter().map(|other| other.feature_name).collect())
    }

    fn first_status(&self, workflow: &str) -> Status {
        views::task_panel(&self.store, workflow, "1").unwrap().task.status
    }
}

fn code<T: std::fmt::Debug>(result: Result<T>) -> Code {
    result.unwrap_err().code()
}

#[test]
fn among_several_a_read_takes_the_one_last_worked_on_and_a_change_must_name_its_own() {
    let mut project = Project::new();
    let (caller, fresh) = (project.connect(), project.connect());
    assert!(!project.create(&caller, "Feature", 2));
    assert!(project.create(&caller, "Backlog", 2));
    assert_eq!(project.read(&fresh), ("Backlog".into(), vec!["Feature".into()]));

    project.claim(&caller, Some("Feature")).unwrap();
    let idea = from(json!({ "task": { "name": "Idea" } }));
    ops::add_tasks(&mut project.store, &fresh, Some("Backlog"), &idea).unwrap();
    assert_eq!(project.read(&fresh), ("Feature".into(), vec!["Backlog".into()]));
    assert_eq!(code(ops::add_tasks(&mut project.store, &fresh, None, &idea)), Code::Ambiguous);
    assert_eq!(code(project.claim(&fresh, None)), Code::Ambiguous);
    assert_eq!(code(project.complete(&fresh, "1", "Done.")), Code::Ambiguous);
}

#[test]
fn a_report_goes_to_where_its_connection_claimed_the_task_until_it_names_another() {
    let mut project = Project::new();
    let caller = project.connect();
    ["Feature", "Backlog"].into_iter().for_each(|name| _ = project.create(&caller, name, 3));
    project.claim(&caller, Some("Feature")).unwrap();
    let note = from(json!({ "note": "Half way." }));
    for task in ["1", "task-1", "Feature 1"] {
        ops::update_progress(&mut project.store, &caller, None, task, &note).unwrap();
    }
    assert_eq!(
        code(ops::update_progress(&mut project.store, &caller, None, "2", &note)),
        Code::Ambiguous
    );
    assert_eq!(project.complete(&caller, "1", "Done.").unwrap(), "Feature");

    project.claim(&caller, Some("Feature")).unwrap();
    views::current_task(&project.store, &caller, Some("Backlog")).unwrap();
    assert_eq!(code(project.complete(&caller, "2", "Done.")), Code::Ambiguous);
}

#[test]
fn a_handle_comes_before_the_only_active_workflow_in_any_call() {
    let mut project = Project::new();
    let caller = project.connect();
    project.create(&caller, "Feature", 1);
    let handle = project.claim(&caller, None).unwrap();
    project.complete(&caller, "1", "Done.").unwrap();
    project.create(&caller, "Backlog", 1);
    let caller = caller.with_handle(Some(&handle));
    assert_eq!(project.read(&caller), ("Feature".into(), vec!["Backlog".into()]));
    let added = ops::add_tasks(
        &mut project.store,
        &caller,
        None,
        &from(json!({ "task": { "name": "Fix" } })),
    );
    assert_eq!(added.unwrap().warnings.len(), 1);
    assert_eq!(views::board(&project.store, "Feature").unwrap().cards.len(), 2);
}

#[test]
fn the_same_call_about_the_next_plan_is_no_retry() {
    for claims in [true, false] {
        let mut project = Project::new();
        let caller = project.connect();
        for name in ["First", "Second"] {
            project.create(&caller, name, 1);
            let extra = from(json!({ "task": { "name": "Extra", "status": "completed" } }));
            ops::add_tasks(&mut project.store, &caller, None, &extra).unwrap();
            assert_eq!(views::board(&project.store, name).unwrap().cards.len(), 2);
            claims.then(|| project.claim(&caller, None).unwrap());
            for _retry in 0..2 {
                assert_eq!(project.complete(&caller, "1", "Done.").unwrap(), name);
            }
            assert_eq!(project.first_status(name), Status::Completed);
        }
        assert_eq!(code(project.complete(&project.connect(), "1", "More.")), Code::NotFound);
    }
}

#[test]
fn a_retry_stays_with_the_plan_that_it_ended_and_new_work_does_not_land_there() {
    let mut project = Project::new();
    let (caller, other) = (project.connect(), project.connect());
    project.create(&other, "Feature", 1);
    project.claim(&caller, None).unwrap();
    project.create(&other, "Backlog", 1);
    for _retry in 0..2 {
        assert_eq!(project.complete(&caller, "1", "Done.").unwrap(), "Feature");
        assert_eq!(project.read(&caller).0, "Backlog");
    }
    assert_eq!(code(project.complete(&caller, "1", "Did the backlog's.")), Code::Ambiguous);
    assert_eq!(project.first_status("Backlog"), Status::Pending);
}

#[test]
fn with_no_project_a_change_needs_an_id_or_a_handle() {
    let mut project = Project::new();
    let caller = Caller::agent("tests", None).through(Arc::default());
    assert!(project.create(&caller, "Plan", 1));
    let handle = project.claim(&caller, Some("Plan")).unwrap();
    assert_eq!(code(project.complete(&caller, "1", "Done.")), Code::InvalidArgument);
    assert_eq!(project.complete(&caller.with_handle(Some(&handle)), "1", "Done.").unwrap(), "Plan");
}

#[test]
fn a_person_may_type_a_unique_start_of_a_name() {
    let mut project = Project::new();
    let (agent, person) = (project.connect(), Caller::person(None));
    ["Login", "Login 2", "Billing", "3D"]
        .into_iter()
        .for_each(|it| _ = project.create(&agent, it, 1));
    let name = |caller, typed| {
        views::current_task(&project.store, caller, Some(typed)).map(|it| it.feature_name)
    };
    assert_eq!(name(&person, "bil").unwrap(), "Billing");
    assert_eq!(name(&person, "login").unwrap(), "Login");
    assert_eq!(code(name(&person, "Log")), Code::Ambiguous);
    for (caller, typed) in [(&agent, "bil"), (&person, "3"), (&person, "")] {
        assert_eq!(code(name(caller, typed)), Code::NotFound);
    }
}
