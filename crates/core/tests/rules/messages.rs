//! What an agent is told of things that it did not see happen.

use workflow_core::model::NoteKind;

use crate::support::*;

#[test]
fn the_holder_hears_once_of_an_answer_that_was_given_elsewhere() {
    for is_completing in [false, true] {
        let (scratch, mut holder) = with_plan(json!(["A"]));
        let agent = holder.start();
        holder.ask(1, "Which?");
        scratch.sidecar().update(1, json!({ "answer": "2.0" }));
        let step = json!({ "agent": agent, "note": "Still waiting." });
        match is_completing {
            true => drop(holder.complete(1, step.clone())),
            false => drop(holder.update(1, step.clone())),
        }
        let caller = holder.caller.clone().with_handle(Some(&agent));
        let due = ops::deliver_messages(&mut holder, &caller, 1_000).unwrap();
        assert_eq!(each!(due, message.text), ["2.0"]);
        assert_eq!((due[0].message.kind, due[0].author.is_person), (NoteKind::Answer, false));
        assert_eq!(holder.complete(1, step).warnings, vec![]);
        assert_eq!(holder.messages(Some(&agent)), vec![]);
    }
}

#[test]
fn the_holder_is_not_told_of_an_answer_that_it_passed_on_or_was_briefed_with() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.start();
    holder.ask(1, "Which?");
    holder.update(1, json!({ "agent": agent, "answer": "This one." }));
    assert_eq!(holder.ask(1, "When?").warnings, []);
    assert_eq!(holder.messages(Some(&agent)), []);
    scratch.person().decide(ops::answer_question, 1, "Now.");
    holder.claim_as(&agent);
    assert_eq!(holder.complete(1, json!({ "agent": agent })).warnings, []);
    assert_eq!(holder.messages(Some(&agent)), []);
}

#[test]
fn the_holder_hears_once_of_a_note_that_the_person_left() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.start();
    ops::leave_note(&mut scratch.store(), "Plan", id(1), "Use the blue one.").unwrap();
    holder.update(1, json!({ "agent": agent, "note": "Under way." }));
    assert_eq!(holder.messages(Some(&agent)), [(NoteKind::Checkpoint, "Use the blue one.".into())]);
    assert_eq!(holder.complete(1, json!({ "agent": agent })).warnings, []);
    assert_eq!(holder.messages(Some(&agent)), []);
}

#[test]
fn rewording_a_held_task_is_told_to_the_editor_and_once_to_its_holder() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let step = json!({ "agent": holder.start(), "note": "Under way." });
    let mut editor = scratch.sidecar();
    let mut edit = |task| editor.edit(1, json!({ "task": task }));

    assert_eq!(edit(json!({ "priority": "high" })).warnings, []);
    assert_eq!(holder.update(1, step.clone()).warnings, []);
    warned!(edit(json!({ "description": "Another way." })), AgentAtWork { .. });
    warned!(holder.update(1, step.clone()), Reworded { is_done: false, .. });
    assert_eq!(holder.update(1, step.clone()).warnings, []);
    edit(json!({ "acceptance": ["It is fast."] }));
    warned!(holder.complete(1, step), Reworded { is_done: true, .. });
}
