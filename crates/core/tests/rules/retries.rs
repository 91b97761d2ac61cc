//! A client that gave up waiting sends the call again, often to a new sidecar.

use crate::support::*;

#[test]
fn a_repeated_create_or_add_returns_the_first_ids_and_changes_nothing() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let calls = |sidecar: &mut Client| {
        let tasks = json!(["B", { "name": "C", "dependencies": ["B"], "group": "G" }]);
        (sidecar.naming("Plan").add(tasks), sidecar.create("Second", json!(["X", "Y"])))
    };
    let (first, before) = (calls(&mut sidecar), scratch.dump());
    let again = calls(&mut scratch.sidecar());
    warned!(again.0, Retried { .. });
    warned!(again.1, Retried { .. });
    let [first, again] = [first, again].map(|it| format!("{:?}", (it.0.value, it.1.value)));
    assert_eq!(again, first);
    assert!(scratch.dump() == before);
}

#[test]
fn a_repeat_is_new_work_once_the_first_result_has_changed() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let add = |sidecar: &mut Client, n| assert_eq!(sidecar.add(json!("Test")).task_ids, ids([n]));
    add(&mut sidecar, 2);
    sidecar.edit(2, json!({ "task": { "priority": "low" } }));
    add(&mut sidecar, 3);
    sidecar.edit(3, json!({ "task": { "dependencies": [1] } }));
    add(&mut sidecar, 4);
    sidecar.complete(4, json!({}));
    add(&mut sidecar, 5);
    sidecar.delete(5).unwrap();
    add(&mut sidecar, 6);
}

#[test]
fn the_same_plan_in_another_project_or_after_archiving_is_no_retry() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    assert_eq!(scratch.sidecar_in(Some("blog")).create("Plan", json!(["A"])).warnings, []);
    sidecar.archive("Plan");
    assert_eq!(sidecar.create("Plan", json!(["A"])).warnings, []);
}

#[test]
fn a_repeated_completion_changes_nothing_even_when_it_ended_the_workflow() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let completion = json!({ "notes": "Decided to stop.", "modified_files": ["a.rs"] });
    sidecar.complete(1, completion.clone());
    let before = scratch.dump();
    assert_eq!(scratch.sidecar().complete(1, completion.clone()).progress.to_string(), "1/1");
    sidecar.naming("Plan").complete(1, completion);
    assert!(scratch.dump() == before);
}

#[test]
fn a_retried_question_gets_its_answer_and_is_not_asked_again() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.claim();
    sidecar.ask(1, "Which port?");
    scratch.person().decide(ops::answer_question, 1, "8080");
    let retry = sidecar.ask(1, "Which port?");
    assert_eq!(retry.status, Status::InProgress);
    assert_eq!(retry.warnings, [Warning::JustAnswered { answer: "8080".into() }]);
}

#[test]
fn a_retried_completion_does_not_undo_a_send_back_that_its_agent_has_not_seen() {
    let (scratch, mut sidecar) = with_plan(json!([for_review("A")]));
    sidecar.claim();
    sidecar.complete(1, notes("Done."));
    scratch.person().decide(crate::support::send_back, 1, "Add a test.");
    let retry = sidecar.complete(1, notes("Done."));
    assert_eq!(retry.status, Status::InProgress);
    assert_eq!(retry.warnings, [Warning::SentBack { comment: "Add a test.".into() }]);
    assert_eq!(sidecar.complete(1, notes("Done.")).status, Status::Review);
}
