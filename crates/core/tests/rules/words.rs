//! The person's word: questions, answers, holds and comments, and who is told of them.

use std::sync::Arc;

use workflow_core::model::Status::{self, Blocked, Completed, InProgress, Pending, Review};
use workflow_core::model::{Author, Delivery, NoteKind};
use workflow_core::views::ChangeKind;

use crate::support::*;

const QUESTION: &str = "May I drop the table?";

/// An agent holds the first task, and has asked about it.
fn asking() -> (Fixture, String) {
    let mut plan = Fixture::with_plan(json!(["Drop", "Other"]));
    let asker = plan.claim_with(json!({ "agent": "db" })).value.agent;
    plan.update("1", json!({ "agent": asker, "status": "blocked", "note": QUESTION }));
    (plan, asker)
}

fn thread(plan: &Fixture) -> Value {
    json!(plan.record("1").thread)
}

fn asked(plan: &Fixture) -> Vec<Option<String>> {
    views::needs(plan).unwrap().into_iter().map(|need| need.text).collect()
}

fn last_deed(plan: &Fixture) -> ChangeKind {
    views::activity(plan, "Plan", None, 1).unwrap()[0].summary.kind
}

fn told(plan: &mut Fixture, handle: &str) -> Vec<Delivery> {
    ops::deliver_messages(plan, &agent().with_handle(Some(handle)), 1_000).unwrap()
}

#[track_caller]
fn assert_told(told: Vec<Delivery>, texts: &[&str]) {
    assert_eq!(told.iter().map(|it| &it.message.text).collect::<Vec<_>>(), texts);
}

fn person() -> Caller {
    Caller::person(None)
}

#[test]
fn a_note_is_never_an_answer() {
    let (mut plan, asker) = asking();
    let other = plan.take("2");
    for (agent, note) in
        [(json!(asker), "Wrote the script."), (json!(other), "Yes"), (json!(null), "OK")]
    {
        let updated = plan.update("1", json!({ "agent": agent, "note": note }));
        assert_eq!((updated.status, updated.was_answered), (Blocked, false));
    }
    let checkpoints = ["Wrote the script.", "Yes", "OK"];
    assert_eq!(thread(&plan), json!({ "checkpoints": checkpoints, "question": QUESTION }));
    assert_eq!(asked(&plan), [Some(QUESTION.to_owned())]);
}

#[test]
fn no_way_of_completing_a_blocked_task_buries_its_question() {
    let (mut plan, asker) = asking();
    assert_conflict(plan.try_complete("1", json!({ "agent": asker, "notes": "Dropped it." })));
    assert_conflict(plan.try_update("1", json!({ "agent": asker, "status": "review" })));
    assert_conflict(plan.try_edit("1", json!({ "task": { "status": "completed" } })));
    assert_eq!(thread(&plan), json!({ "checkpoints": ["Dropped it."], "question": QUESTION }));
    assert_eq!(asked(&plan), [Some(QUESTION.to_owned())]);
}

#[test]
fn an_answer_that_an_agent_passes_on_is_shown_as_that_everywhere() {
    let (mut plan, asker) = asking();
    for _retry in 0..2 {
        let relay = json!({ "agent": asker, "answer": "Yes.", "note": "Dropping." });
        assert_eq!(plan.update("1", relay).status, InProgress);
    }
    let answers = json!([{ "question": QUESTION, "answer": "Yes.", "relayed_by": "db" }]);
    assert_eq!(thread(&plan), json!({ "checkpoints": ["Dropping."], "answers": answers }));
    let note = &views::task_panel(&plan, "Plan", "1").unwrap().notes[1];
    assert_eq!((note.kind, note.is_by_agent), (NoteKind::Answer, true));
    let in_flight = &plan.current().in_flight[0];
    assert_eq!(in_flight.relayed_by.as_deref(), Some("db"));
    assert_eq!(last_deed(&plan), ChangeKind::RelayedAnswer);
    assert_told(told(&mut plan, &asker), &[]);
    assert_conflict(
        plan.try_update("1", json!({ "agent": asker, "answer": "And the other too." })),
    );
}

#[test]
fn the_asker_hears_of_an_answer_that_another_agent_passed_on() {
    let (mut plan, asker) = asking();
    let other = plan.take("2");
    for _retry in 0..2 {
        plan.update("1", json!({ "agent": other, "answer": "Keep it." }));
    }
    assert_eq!(thread(&plan)["answers"][0]["relayed_by"], json!(other));
    let heard = told(&mut plan, &asker);
    assert_eq!(heard[0].author, Author { name: Some(other), is_person: false });
    assert_told(heard, &["Keep it."]);
}

#[test]
fn only_the_asker_withdraws_a_question_and_that_shows() {
    for (to, then) in
        [("in_progress", InProgress), ("pending", Pending), ("deferred", Status::Deferred)]
    {
        let (mut plan, asker) = asking();
        let other = plan.take("2");
        assert_conflict(plan.try_update("1", json!({ "agent": other, "status": to })));
        let stranger = agent().with_handle(Some(&other));
        let edit = from(json!({ "task": { "status": to } }));
        assert_conflict(ops::edit_task(&mut plan, &stranger, PLAN, "1", &edit));
        assert_conflict(ops::delete_task(&mut plan, &stranger, PLAN, "1"));

        let withdrawal = json!({ "agent": asker, "status": to, "note": "Yes, they said." });
        let updated = plan.update("1", withdrawal);
        assert_eq!((updated.status, updated.was_withdrawn), (then, true));
        assert_eq!(
            thread(&plan),
            json!({ "checkpoints": ["Yes, they said."], "withdrawn_questions": [QUESTION] })
        );
        assert_eq!(asked(&plan), []);
        assert_eq!(last_deed(&plan) == ChangeKind::WithdrewQuestion, then == InProgress);
    }
}

#[test]
fn no_tool_lifts_a_hold_however_often_it_is_told() {
    let mut plan = Fixture::with_plan(json!([{ "name": "Top", "subtasks": ["Part"] }]));
    plan.create("Backlog", json!([]));
    let holder = plan.take("2");
    plan.set_by_hand(2, Blocked);
    let heard =
        told(&mut plan, &holder).into_iter().map(|it| (it.message.kind, it.message.task.id));
    assert_eq!(heard.collect::<Vec<_>>(), [(NoteKind::Hold, id(2))]);
    for _again in 0..2 {
        for status in Status::WORDS.iter().filter(|status| **status != "completed") {
            let update = json!({ "agent": holder, "status": status, "note": "Going on." });
            assert_conflict(plan.try_update("2", update));
        }
        for status in Status::WORDS.iter().filter(|status| **status != "blocked") {
            assert_conflict(plan.try_edit("2", json!({ "task": { "status": status } })));
        }
        assert_conflict(plan.try_update("2", json!({ "agent": holder, "answer": "Go on." })));
        assert_conflict(plan.try_complete("2", json!({ "agent": holder })));
        assert_conflict(plan.try_update("1", json!({ "status": "cancelled" })));
        assert_conflict(plan.try_update("1", json!({ "status": "deferred" })));
        assert_conflict(plan.delete("2"));
        assert_conflict(plan.try_edit("1", json!({ "move_to": "Backlog" })));
        let takeover = json!({ "task_id": "2", "takeover": true });
        assert_conflict(plan.try_claim(takeover));
        assert!(plan.update("2", json!({ "agent": holder, "note": "Waiting." })).is_on_hold);
    }
    assert_eq!(plan.statuses(), [Pending, Blocked]);
    let hold = &views::task_panel(&plan, "Plan", "2").unwrap().notes[0];
    assert_eq!((hold.kind, &hold.author), (NoteKind::Hold, &None));

    ops::lift_hold(&mut plan, &person(), PLAN, "2").unwrap();
    assert_eq!(told(&mut plan, &holder).len(), 1);
    assert_eq!(plan.complete("2", json!({ "agent": holder })).status, Completed);
}

#[test]
fn an_agent_lifts_a_block_that_it_set_itself() {
    let mut plan = Fixture::with_plan(json!([{ "name": "A", "status": "blocked" }, "B"]));
    plan.edit("2", json!({ "task": { "status": "blocked" } }));
    for task in ["1", "2"] {
        plan.edit(task, json!({ "task": { "status": "pending" } }));
    }
    assert_eq!(plan.statuses(), [Pending; 2]);
}

#[test]
fn words_with_an_approval_reach_the_agent_once_and_go_with_its_undo() {
    let mut plan = Fixture::with_plan(json!([{ "name": "A", "needs_review": true }]));
    let worker = plan.take("1");
    plan.complete("1", json!({ "agent": worker, "notes": "Done." }));
    let approve = |plan: &mut Fixture, words| {
        ops::approve_task(plan, &person(), PLAN, "1", words).unwrap().position.unwrap()
    };

    let unheard = approve(&mut plan, "Never mind.");
    ops::undo(&mut plan, unheard).unwrap();
    assert_eq!((plan.statuses(), thread(&plan)), (vec![Review], json!({})));
    assert_told(told(&mut plan, &worker), &[]);

    let heard = approve(&mut plan, "Use UTC from now on.");
    let first = told(&mut plan, &worker);
    assert_told(first.clone(), &["Use UTC from now on."]);
    assert_told(told(&mut plan, &worker), &[]);
    ops::undo(&mut plan, heard).unwrap();
    let taken_back = told(&mut plan, &worker);
    assert_eq!((first[0].message.stands, taken_back[0].message.stands), (true, false));
    assert_told(taken_back, &["Use UTC from now on."]);
    ops::redo(&mut plan, heard).unwrap();
    assert_eq!(
        told(&mut plan, &worker).iter().map(|it| it.to_string()).collect::<Vec<_>>(),
        [first[0].to_string()]
    );
}

#[test]
fn what_an_agent_was_told_outlasts_any_amount_of_other_context() {
    let (mut plan, asker) = asking();
    ops::answer_question(&mut plan, &person(), PLAN, "1", "No.").unwrap();
    assert_told(told(&mut plan, &asker), &["No."]);
    ops::leave_note(&mut plan, "Plan", id(1), "Back it up first.").unwrap();
    for number in 0..150 {
        let task = plan.add_named(&format!("Chore {number}"));
        plan.claim_with(json!({ "agent": asker, "task_id": task }));
        plan.complete(&task, json!({ "agent": asker, "notes": task }));
    }
    plan.reopen();
    assert_told(told(&mut plan, &asker), &["Back it up first."]);
}

#[test]
fn a_briefing_counts_as_telling_and_its_reader_hears_of_an_undo() {
    let (mut plan, _) = asking();
    let answer =
        ops::answer_question(&mut plan, &person(), PLAN, "1", "Yes.").unwrap().position.unwrap();
    let heir = plan.take("1");
    assert_told(told(&mut plan, &heir), &[]);
    ops::undo(&mut plan, answer).unwrap();
    assert_told(told(&mut plan, &heir), &["Yes."]);
    assert_eq!(asked(&plan), [Some(QUESTION.to_owned())]);
}

#[test]
fn a_call_with_no_handle_takes_no_other_agents_message() {
    let mut plan = Fixture::with_plan(json!(["A", "B"]));
    let connection = agent().through(Arc::default());
    let mut claim =
        || ops::claim_task(&mut plan, &connection, PLAN, &from(json!({}))).unwrap().value;
    let (first, second) = (claim().agent, claim().agent);
    ops::leave_note(&mut plan, "Plan", id(1), "Use blue.").unwrap();
    let mut deliver = |caller: &Caller, handle: Option<&str>| {
        ops::deliver_messages(&mut plan, &caller.clone().with_handle(handle), 1_000).unwrap()
    };
    assert_told(deliver(&agent().through(Arc::default()), None), &[]);
    assert_told(deliver(&connection, Some(&second)), &[]);
    let unnamed =
        deliver(&connection, None).into_iter().map(|it| (it.is_addressed, it.message.agent));
    assert_eq!(unnamed.collect::<Vec<_>>(), [(true, first.clone())]);
    assert_told(deliver(&connection, None), &[]);
    assert_told(deliver(&connection, Some(&first)), &["Use blue."]);
}

#[test]
fn messages_that_do_not_fit_a_reply_stay_due() {
    let (mut plan, asker) = asking();
    let texts = ["长".repeat(5_000), "word ".repeat(400), "Last.".to_owned()];
    texts.iter().for_each(|text| drop(ops::leave_note(&mut plan, "Plan", id(1), text).unwrap()));
    let replies = [(); 3].map(|()| told(&mut plan, &asker));
    let length = |reply: &Vec<Delivery>| {
        reply.iter().map(|it| it.to_string().chars().count()).sum::<usize>()
    };
    assert!(replies.iter().all(|reply| length(reply) < 4_000));
    let mut heard = replies.concat();
    let long = heard.remove(0);
    assert!(long.is_cut && long.message.text.ends_with("(5000 characters)"), "{long:?}");
    assert_told(heard, &[&texts[1], "Last."]);
}
