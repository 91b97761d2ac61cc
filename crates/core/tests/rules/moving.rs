//! A task moves to another workflow.

use workflow_core::model::{CutLink, Invalid, Refusal};
use workflow_core::views::ChangeKind;

use crate::history::assert_history_tells_all;
use crate::support::*;

const BACKLOG: Option<&str> = Some("Backlog");

fn plans() -> Fixture {
    let mut plan = Fixture::with_plan(json!([
        "Base",
        { "name": "Export", "key": "x", "group": "Data", "dependencies": ["Base"], "subtasks": [
            "CSV", { "name": "PDF", "dependencies": ["CSV"] },
        ] },
        { "name": "Ship", "dependencies": ["Export"] },
    ]));
    plan.create("Backlog", json!([{ "name": "Old", "key": "x" }]));
    plan.complete("Base", json!({}));
    plan.complete("CSV", json!({ "notes": "Commas." }));
    plan
}

fn both(plan: &Fixture) -> Value {
    json!([PLAN, BACKLOG].map(|it| views::detail(plan, &agent(), it, None, None).unwrap().tasks))
}

#[test]
fn subtasks_notes_and_outputs_go_along_and_links_to_the_rest_are_cut() {
    let mut plan = plans();
    let worker = plan.take("PDF");
    plan.update("PDF", json!({ "agent": worker, "note": "Half way." }));
    let before = both(&plan);
    let edit = json!({ "move_to": "Backlog", "task": { "dependencies": ["Old"] } });
    let edited = plan.edit("Export", edit).value;
    let moved = edited.moved.unwrap();
    assert_eq!((edited.task_id, edited.unblocked), (id(2), ids([3])));
    assert_eq!(
        Vec::from_iter(moved.task_ids),
        [(2, 2), (4, 3), (5, 4)].map(|(a, b)| (id(a), id(b)))
    );
    assert_eq!(
        moved.cut_links,
        [CutLink::Dependency(id(2), id(1)), CutLink::Dependency(id(3), id(2))]
    );

    let after = both(&plan);
    let task = |id, name, status, dependencies: &[&str]| json!({ "id": id, "name": name, "status": status, "dependencies": dependencies, "group": "group-1", "parent": "task-2" });
    assert_eq!(after[0].as_array().unwrap().len(), 2);
    assert_eq!(
        (&after[1][1]["dependencies"], &after[1][1]["key"]),
        (&json!(["task-1"]), &Value::Null)
    );
    assert_eq!(after[1][2], task("task-3", "CSV", "completed", &[]));
    assert_eq!(after[1][3], task("task-4", "PDF", "pending", &["task-3"]));
    let record = |task| views::task_record(&plan, &agent(), BACKLOG, task).unwrap();
    assert_eq!(record("CSV").output.notes, "Commas.");
    assert_eq!(record("PDF").thread.checkpoints, ["Half way."]);
    let latest = |workflow| views::activity(&plan, workflow, None, 1).unwrap().remove(0);
    let (out, into) = (latest("Plan"), latest("Backlog"));
    assert_eq!((out.summary.kind, into.summary.kind), (ChangeKind::MovedOut, ChangeKind::MovedIn));

    for position in [out.position, into.position] {
        ops::undo(&mut plan, position).unwrap();
        assert_eq!(both(&plan), before);
        ops::redo(&mut plan, position).unwrap();
        assert_eq!(both(&plan), after);
    }
    assert_history_tells_all(&plan, "Plan");
}

#[test]
fn a_question_moves_with_its_task_and_old_words_are_not_told_again() {
    let mut plan = plans();
    let worker = plan.take("PDF");
    plan.update("PDF", json!({ "agent": worker, "status": "blocked", "note": "A4?" }));
    let caller = agent().with_handle(Some(&worker));
    ops::leave_note(&mut plan, "Plan", id(5), "Heard.").unwrap();
    assert_eq!(ops::deliver_messages(&mut plan, &caller, 1_000).unwrap().len(), 1);
    ops::leave_note(&mut plan, "Plan", id(5), "Unheard.").unwrap();

    ops::move_tasks(&mut plan, "Plan", &ids([5]), "Backlog").unwrap();
    let need = views::needs(&plan).unwrap().remove(0);
    assert_eq!((need.workflow_name.as_str(), need.text.as_deref()), ("Backlog", Some("A4?")));
    let told = ops::deliver_messages(&mut plan, &caller, 1_000).unwrap();
    assert!(matches!(&told[..], [only] if only.message.text == "Unheard."), "{told:?}");
    let answered =
        ops::answer_question(&mut plan, &Caller::person(None), BACKLOG, "PDF", "Yes.").unwrap();
    assert_eq!(answered.value.status, Status::Pending);
}

#[test]
fn a_task_moves_only_to_an_open_workflow_of_its_project() {
    let mut plan = plans();
    let project = project_in(plan.folder.path());
    let foreign = from(json!({ "feature_name": "Foreign" }));
    ops::create_workflow(&mut plan, &Caller::person(Some(project)), &foreign).unwrap();
    plan.archive("Backlog");
    let position = views::history_position(&plan).unwrap();

    let (foreign, backlog) = (label(&plan, "Foreign"), label(&plan, "Backlog"));
    let mut move_to = |workflow| plan.try_edit("Ship", json!({ "move_to": workflow }));
    assert_eq!(cause_of(move_to("Foreign")), Invalid::OtherProject { workflow: foreign }.into());
    assert_eq!(cause_of(move_to("Backlog")), Refusal::Archived { workflow: backlog }.into());
    assert_eq!(move_to("Nowhere").unwrap_err().code(), Code::NotFound);
    assert!(move_to("Plan").unwrap().moved.is_none());
    assert_eq!(views::history_position(&plan).unwrap(), position);
}
