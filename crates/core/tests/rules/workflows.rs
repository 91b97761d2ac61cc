//! Which workflow a call means, and which are listed.

use workflow_core::model::Choices;

use crate::support::*;

fn names_both(text: impl std::fmt::Debug, names: [&str; 2]) -> bool {
    names.iter().all(|name| format!("{text:?}").contains(&format!("'{name}'")))
}

#[test]
fn a_handle_stands_in_for_the_workflow_even_with_no_project() {
    let scratch = Scratch::new();
    let mut desktop = scratch.sidecar_in(None);
    for name in ["One", "Two"] {
        desktop.create(name, json!([name, "Last"]));
    }
    refused!(desktop.try_claim(json!({})), Invalid::WorkflowRequired { .. });
    let agent = desktop.claim_with(json!({ "workflow_id": "One" })).value.agent;
    desktop.update(1, json!({ "agent": agent, "note": "Half way." }));
    let next = desktop.go_on("One", json!({ "agent": agent }));
    assert_eq!((next.name(), &next.agent), ("Last", &agent));
}

#[test]
fn a_handle_from_a_finished_workflow_is_told_of_the_active_one() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.go_on(1, notes("Done.")).agent;
    sidecar.create("Second", json!(["X"]));
    warned!(sidecar.claim_as(&agent), FinishedWorkflow { active, .. } if active[0].contains("'Second'"));
    let done =
        sidecar.complete(1, json!({ "agent": agent, "notes": "For X.", "claim_next": true }));
    warned!(done, FinishedWorkflow { active, .. } if active[0].contains("'Second'"));
}

#[test]
fn a_new_workflow_must_be_named_only_beside_an_active_one_and_a_namesake_is_warned_of() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "completed" }]));
    assert!(!sidecar.create("Next", json!(["B"])).must_be_named);
    let twin = sidecar.create("next", json!(["X"]));
    assert!(twin.must_be_named);
    warned!(twin, SameWorkflowName { .. });
    refused!(sidecar.try_add(json!("B")), Ambiguous::ActiveWorkflows { count: 2, .. });
}

#[test]
fn a_completion_meant_for_a_plan_that_has_ended_does_not_finish_anothers_task() {
    let (scratch, mut first) = with_plan(json!(["A"]));
    first.claim();
    let (mut second, mut person) = (scratch.sidecar(), scratch.person());
    second.create("Other", json!(["B"]));
    second.naming("Other").claim();
    let mut complete = || first.try_complete(1, json!({}));

    person.complete(1, json!({}));
    refused!(complete(), Ambiguous::FinishedWorkflow { finished, .. } if finished.contains("'Plan'"));
    person.undo();
    person.archive("Plan");
    refused!(complete(), Refusal::Archived { workflow } if workflow.contains("'Plan'"));
    ops::erase_workflow(&mut person.store, &person.caller, "Plan").unwrap();
    refused!(complete(), NotFound::ErasedWorkflowOfTask { .. });
    assert_eq!(second.tasks()[0].status, Status::InProgress);
}

#[test]
fn a_new_conversation_resumes_with_no_arguments() {
    let scratch = Scratch::new();
    let mut today = scratch.sidecar_in(None);
    let tasks = json!(["Schema", after("API", &[1]), after("Page", &[1])]);
    let mut new: workflow_core::rules::NewWorkflow =
        from(json!({ "feature_name": "Login", "tasks": tasks }));
    new.project = Some(scratch.project("shop"));
    let plan =
        ops::create_workflow(&mut today.store, &today.caller, &new).unwrap().value.workflow_id;
    let done = today.naming(&plan).complete(1, notes("Added users. Decided on UUID keys."));
    assert_eq!(done.unblocked, ids([2, 3]));
    today.edit(2, json!({ "task": { "status": "in_progress" } }));
    drop(today);

    for tomorrow in [scratch.sidecar_in(None), scratch.sidecar()] {
        let (current, next) = (tomorrow.current(), tomorrow.next().unwrap());
        assert_eq!((&current.workflow_id, next.task.id), (&plan, id(3)));
        assert_eq!(each!(current.in_flight, name), ["API"]);
        assert_eq!(next.dependency_outputs[0].decisions, ["Decided on UUID keys."]);
    }
}

#[test]
fn workflows_are_listed_by_status_and_archiving_loses_nothing() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "completed" }]));
    sidecar.create("Empty", json!([]));
    sidecar.create("Shelved", json!(["Kept"]));
    sidecar.archive("Shelved");
    for (status, names) in [
        (None, &["Empty", "Plan"][..]),
        (Some("active"), &["Empty"]),
        (Some("completed"), &["Plan"]),
        (Some("archived"), &["Shelved"]),
        (Some("all"), &["Shelved", "Empty", "Plan"]),
    ] {
        let listed = views::list_workflows(&sidecar, &sidecar.caller, from(json!(status)), false);
        assert_eq!(each!(listed.unwrap(), feature_name), names);
    }
    let edit = json!({ "workflow_id": "Shelved", "unarchive": true, "feature_name": "Back" });
    sidecar.edit_workflow(edit).unwrap();
    refused!(sidecar.try_add(json!("X")), Ambiguous::ActiveWorkflows { choices, .. } if names_both(choices, ["Back", "Empty"]));
    assert_eq!(sidecar.naming("Back").next().unwrap().task.name, "Kept");
}

#[test]
fn a_workflow_answers_to_its_id_its_uuid_and_its_name() {
    let (_scratch, mut sidecar) = with_plan(json!([]));
    let (id, uuid) = (sidecar.current().workflow_id, sidecar.claim().workflow.to_string());
    assert_eq!(id, uuid[..8]);
    for reference in [&id.to_uppercase(), &uuid, "Plan"] {
        assert_eq!(sidecar.naming(reference).current().workflow_id, id);
    }
    sidecar.create("Plan", json!(["A"]));
    refused!(sidecar.try_claim(json!({})), Ambiguous::Workflows { .. });
}

#[test]
fn a_call_that_finds_only_archived_workflows_names_them() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.archive("Plan");
    let none = views::current_task(&sidecar, &sidecar.caller, None);
    refused!(none, NotFound::ActiveWorkflow { choices: Choices::Archived(it), .. } if it.len() == 1);
}
