//! Which workflow and which task a call means.

use crate::support::*;

/// Returns whether later changes must name it.
fn create(client: &mut Client, name: &str, tasks: usize) -> bool {
    client.create(name, (1..=tasks).map(|at| format!("{name} {at}")).collect()).must_be_named
}

/// Returns the name of the workflow that it went to.
fn complete(client: &mut Client, task: u32, text: &str) -> Result<String> {
    let done = client.try_complete(task, notes(text))?;
    Ok(views::board(client, &done.workflow_id)?.workflow.name)
}

/// The workflow that a read takes, and those that it passes over.
fn read(client: &Client) -> (String, Vec<String>) {
    let (taken, (id, others)) = (client.current(), client.read(views::workflow_and_others));
    assert_eq!(workflow_core::model::short_id(id), taken.workflow_id);
    (taken.feature_name, each!(others, feature_name))
}

fn first_status(store: &Store, workflow: &str) -> Status {
    views::task_panel(store, workflow, "1").unwrap().task.status
}

fn code<T>(result: Result<T>) -> Code {
    result.map(drop).unwrap_err().code()
}

#[test]
fn among_several_a_read_takes_the_one_last_worked_on_and_a_change_must_name_its_own() {
    let scratch = Scratch::new();
    let (mut first, mut fresh) = (scratch.sidecar(), scratch.sidecar());
    assert!(!create(&mut first, "Feature", 2));
    assert!(create(&mut first, "Backlog", 2));
    assert_eq!(read(&fresh), ("Backlog".into(), vec!["Feature".into()]));

    first.claim_with(json!({ "workflow_id": "Feature" }));
    fresh.call(json!({ "workflow_id": "Backlog", "tasks": ["Idea"] }), ops::add_tasks).unwrap();
    assert_eq!(read(&fresh), ("Feature".into(), vec!["Backlog".into()]));
    assert_eq!(code(fresh.try_add(json!("Idea"))), Code::Ambiguous);
    assert_eq!(code(fresh.try_claim(json!({}))), Code::Ambiguous);
    assert_eq!(code(complete(&mut fresh, 1, "Done.")), Code::Ambiguous);
}

#[test]
fn a_read_stays_where_its_connection_has_claimed_while_others_work_elsewhere() {
    let (scratch, mut first) = with_plan(json!(["A"]));
    let mut second = scratch.sidecar();
    first.claim();
    create(&mut second, "Backlog", 1);
    second.claim_with(json!({ "workflow_id": "Backlog" }));
    assert_eq!(read(&first), ("Plan".into(), vec!["Backlog".into()]));
    assert_eq!(read(&scratch.sidecar()).0, "Backlog");
}

#[test]
fn projects_in_one_store_do_not_mix() {
    let scratch = Scratch::new();
    let [mut loose, mut shop, mut blog] =
        [None, Some("shop"), Some("blog")].map(|it| scratch.sidecar_in(it));
    create(&mut loose, "Loose", 0);
    create(&mut shop, "Cart", 1);
    refused!(views::current_task(&blog, &blog.caller, None), NotFound::ActiveWorkflow { .. });
    create(&mut blog, "Feed", 1);

    let listed = |by: &Client, of_all_projects| {
        each!(views::list_workflows(by, &by.caller, None, of_all_projects).unwrap(), feature_name)
    };
    assert_eq!(shop.tasks()[0].name, "Cart 1");
    assert_eq!(listed(&shop, false), ["Cart", "Loose"]);
    assert_eq!([listed(&loose, false), listed(&shop, true)], [["Feed", "Cart", "Loose"]; 2]);
}

#[test]
fn a_task_answers_to_its_id_then_its_key_then_its_name() {
    let (_scratch, sidecar) = with_plan(json!(["3", "api", { "name": "Third", "key": "api" }]));
    for reference in ["task-3", "TASK3", "3", "#3", "api", "Third"] {
        assert_eq!(sidecar.briefing(reference).task.id, id(3), "{reference}");
    }
}

#[test]
fn within_its_batch_a_key_wins_over_an_id_and_afterwards_means_nothing() {
    let (_scratch, mut sidecar) = with_plan(json!(["Old"]));
    sidecar.add(json!([
        { "name": "Uses", "dependencies": ["task-1", 7] }, { "key": "task-1", "name": "New" }, { "key": "7", "name": "Seven" },
    ]));
    assert_eq!(sidecar.tasks()[1].dependencies, ids([3, 4]));
    assert_eq!(sidecar.briefing("task-1").task.name, "Old");
    refused!(sidecar.delete(7), NotFound::Task { .. });
}

#[test]
fn a_report_goes_to_where_its_connection_claimed_the_task_until_it_names_another() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar();
    ["Feature", "Backlog"].into_iter().for_each(|name| _ = create(&mut sidecar, name, 3));
    sidecar.claim_with(json!({ "workflow_id": "Feature" }));
    for task in ["1", "task-1", "Feature 1"] {
        sidecar.update(task, json!({ "note": "Half way." }));
    }
    assert_eq!(code(sidecar.try_update(2, json!({ "note": "Half way." }))), Code::Ambiguous);
    assert_eq!(complete(&mut sidecar, 1, "Done.").unwrap(), "Feature");

    sidecar.claim_with(json!({ "workflow_id": "Feature" }));
    views::current_task(&sidecar, &sidecar.caller, Some("Backlog")).unwrap();
    assert_eq!(code(complete(&mut sidecar, 2, "Done.")), Code::Ambiguous);
}

#[test]
fn a_handle_comes_before_the_only_active_workflow_in_any_call() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let handle = sidecar.start();
    complete(&mut sidecar, 1, "Done.").unwrap();
    create(&mut sidecar, "Backlog", 1);
    let added = sidecar.call(json!({ "agent": handle, "tasks": ["Fix"] }), ops::add_tasks);
    assert_eq!(added.unwrap().warnings.len(), 1);
    assert_eq!(views::board(&sidecar, "Plan").unwrap().cards.len(), 2);
    sidecar.complete(2, json!({ "agent": handle }));
    sidecar.caller = sidecar.caller.clone().with_handle(Some(&handle));
    assert_eq!(read(&sidecar), ("Plan".into(), vec!["Backlog".into()]));
}

#[test]
fn the_same_call_about_the_next_plan_is_no_retry() {
    for claims in [true, false] {
        let scratch = Scratch::new();
        let mut sidecar = scratch.sidecar();
        for name in ["First", "Second"] {
            create(&mut sidecar, name, 1);
            sidecar.add(json!({ "name": "Extra", "status": "completed" }));
            assert_eq!(views::board(&sidecar, name).unwrap().cards.len(), 2);
            claims.then(|| sidecar.claim());
            for _retry in 0..2 {
                assert_eq!(complete(&mut sidecar, 1, "Done.").unwrap(), name);
            }
            assert_eq!(first_status(&sidecar, name), Status::Completed);
        }
        assert_eq!(code(complete(&mut scratch.sidecar(), 1, "More.")), Code::NotFound);
    }
}

#[test]
fn a_retry_stays_with_the_plan_that_it_ended_and_new_work_does_not_land_there() {
    let (scratch, mut other) = with_plan(json!(["A"]));
    let mut sidecar = scratch.sidecar();
    sidecar.claim();
    create(&mut other, "Backlog", 1);
    for _retry in 0..2 {
        assert_eq!(complete(&mut sidecar, 1, "Done.").unwrap(), "Plan");
        assert_eq!(read(&sidecar).0, "Backlog");
    }
    assert_eq!(code(complete(&mut sidecar, 1, "Did the backlog's.")), Code::Ambiguous);
    assert_eq!(first_status(&sidecar, "Backlog"), Status::Pending);
}

#[test]
fn with_no_project_a_change_needs_an_id_or_a_handle() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.sidecar_in(None);
    assert!(create(&mut sidecar, "Plan", 1));
    let handle = sidecar.claim_with(json!({ "workflow_id": "Plan" })).value.agent;
    assert_eq!(code(complete(&mut sidecar, 1, "Done.")), Code::InvalidArgument);
    sidecar.complete(1, json!({ "agent": handle }));
    assert_eq!(first_status(&sidecar, "Plan"), Status::Completed);
}

#[test]
fn a_person_may_type_a_unique_start_of_a_name() {
    let scratch = Scratch::new();
    let (mut sidecar, person) = (scratch.sidecar(), Caller::person(None));
    for name in ["Login", "Login 2", "Billing", "3D"] {
        create(&mut sidecar, name, 1);
    }
    let name = |by, typed| views::current_task(&sidecar, by, Some(typed)).map(|it| it.feature_name);
    assert_eq!(name(&person, "bil").unwrap(), "Billing");
    assert_eq!(name(&person, "login").unwrap(), "Login");
    assert_eq!(code(name(&person, "Log")), Code::Ambiguous);
    for (caller, typed) in [(&sidecar.caller, "bil"), (&person, "3"), (&person, "")] {
        assert_eq!(code(name(caller, typed)), Code::NotFound);
    }
}
