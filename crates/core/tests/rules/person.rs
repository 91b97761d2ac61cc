//! Questions and reviews, which wait for the person.

use workflow_core::ops::TaskChange;
use workflow_core::views::ChangeKind;

use crate::support::*;

#[test]
fn an_agent_passes_on_an_answer() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.start();
    let unasked = sidecar.try_update(1, json!({ "status": "blocked" }));
    assert_eq!(refused!(unasked, Invalid::NoQuestion).argument(), "note");
    assert_eq!(sidecar.ask(1, "哪个端口？").status, Status::Blocked);
    for _retry in 0..2 {
        assert_eq!(sidecar.update(1, json!({ "answer": "8080" })).status, Status::InProgress);
    }
    let answer = json!({ "question": "哪个端口？", "answer": "8080", "relayed_by": agent });
    assert_eq!(json!(sidecar.claim_as(&agent).brief().thread), json!({ "answers": [answer] }));
}

#[test]
fn a_question_outlives_its_agent_and_the_answer_goes_to_the_next() {
    for is_passed_on in [false, true] {
        let (scratch, mut asker) = with_plan(json!(["A"]));
        asker.claim();
        asker.ask(1, "Which port?");
        drop(asker);

        let mut heir = scratch.sidecar();
        assert!(heir.claim().notices.contains(&Notice::NeedsUser { questions: 1, reviews: 0 }));
        let status = match is_passed_on {
            true => heir.update(1, json!({ "answer": "8080" })).status,
            false => scratch.person().decide(ops::answer_question, 1, "8080").status,
        };
        assert_eq!(status, Status::Pending);
        assert_eq!(heir.claim().brief().thread.answers[0].answer, "8080");
    }
}

#[test]
fn another_agent_passes_on_an_answer_and_does_not_withdraw_the_question() {
    for has_handle in [false, true] {
        let (scratch, mut asker) = with_plan(json!(["A"]));
        asker.claim();
        asker.ask(1, "Drop it?");
        let mut other = scratch.sidecar();
        let agent = has_handle.then(|| other.start());
        let note = json!({ "agent": agent, "status": "in_progress", "note": "No." });
        refused!(other.try_update(1, note), Refusal::AwaitsAnswer { .. });
        other.update(1, json!({ "agent": agent, "answer": "No." }));
        let task = json!(asker.current().in_flight[0]);
        let expected = ["No.", agent.as_deref().unwrap_or("tests")];
        assert_eq!([&task["answer"], &task["relayed_by"]], expected);
    }
}

#[test]
fn an_agent_that_dropped_its_handle_is_told_where_the_answer_went() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let handle = sidecar.start();
    sidecar.ask(1, "Which?");
    scratch.person().decide(ops::answer_question, 1, "This.");
    let hint = Notice::RepliedToOther { task: id(1), handle: handle.clone() };
    let is_told = |sidecar: &mut Client| sidecar.claim().notices.contains(&hint);
    assert!(is_told(&mut sidecar) && !is_told(&mut scratch.sidecar()));
    sidecar.claim_as(&handle);
    assert!(!is_told(&mut sidecar));
}

#[test]
fn an_agent_that_has_gone_on_to_another_workflow_is_not_handed_its_answered_task() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.start();
    sidecar.ask(1, "Which?");
    sidecar.create("Second", json!(["X"]));
    sidecar.naming("Second").claim_as(&agent);
    assert_eq!(scratch.person().decide(ops::answer_question, 1, "This.").status, Status::Pending);
}

#[test]
fn a_blocked_task_is_completed_once_its_question_is_answered_or_withdrawn() {
    for way in [json!({ "answer": "This." }), json!({ "status": "in_progress" })] {
        let (_scratch, mut sidecar) = with_plan(json!(["A"]));
        sidecar.claim();
        sidecar.ask(1, "Which?");
        let early = sidecar.try_complete(1, notes("Did it."));
        let error =
            refused!(early, Refusal::AwaitsAnswer { question: Some(it), .. } if it == "Which?");
        assert_eq!(error.remarks(), [Remark::NotesKept]);
        sidecar.update(1, way);
        assert_eq!(sidecar.complete(1, notes("Did it.")).progress.to_string(), "1/1");
    }
}

#[test]
fn a_task_that_needs_review_is_completed_only_by_the_person() {
    let (scratch, mut sidecar) = with_plan(json!([for_review("A"), after("B", &[1])]));
    let (agent, mut person) = (sidecar.start(), scratch.person());
    let done = sidecar.complete(1, json!({ "notes": "First try.", "claim_next": true })).value;
    assert_eq!((done.status, done.progress.to_string()), (Status::Review, "0/2".into()));
    assert!(done.next.unwrap().briefing.is_none());

    assert_eq!(
        person.decide(crate::support::send_back, 1, "- Add a test.").status,
        Status::InProgress
    );
    let claim = sidecar.claim_as(&agent).value;
    assert_eq!(claim.notices, [Notice::SentBack]);
    let again = claim.briefing.unwrap();
    let expected = json!([{ "sent_back": true, "answer": "- Add a test." }]);
    assert_eq!(json!(again.thread.answers), expected);
    assert_eq!(again.earlier_output.unwrap().summary, "First try.");

    sidecar.complete(1, notes("Added it."));
    let approved = person.decide(ops::approve_task, 1, "");
    assert_eq!((approved.status, approved.unblocked), (Status::Completed, ids([2])));
    assert_eq!(sidecar.record(1).output.notes, "First try.\n\nAdded it.");
}

#[test]
fn no_agent_leaves_review_or_clears_the_need_for_it() {
    let asked_for = json!({ "name": "Asked for", "needs_review": true, "status": "completed" });
    let (scratch, mut sidecar) = with_plan(json!([asked_for, "Offered", for_review("Edited")]));
    let to = |status| json!({ "status": status, "task": { "status": status } });
    sidecar.set(2, "review");
    for waiver in
        [json!({ "task": { "needs_review": false } }), json!({ "clear": ["needs_review"] })]
    {
        refused!(sidecar.try_edit(3, waiver), Refusal::ReviewWaived);
    }
    warned!(sidecar.edit(3, to("completed")), SentToReview { .. });

    let before = scratch.dump();
    for task in 1..=3 {
        for status in ["pending", "in_progress", "blocked", "cancelled"] {
            refused!(sidecar.try_update(task, to(status)), Refusal::InReview { .. });
            refused!(sidecar.try_edit(task, to(status)), Refusal::InReview { .. });
        }
        drop(sidecar.try_edit(task, to("completed")));
        refused!(sidecar.delete(task), Refusal::InReview { .. });
        let takeover = json!({ "task_id": task, "takeover": true });
        refused!(sidecar.try_claim(takeover), Refusal::AwaitsReview { .. });
    }
    assert_eq!(scratch.dump(), before);
    for task in 1..=3 {
        sidecar.complete(task, notes("More."));
    }
    assert_eq!(each!(sidecar.tasks(), status), [Status::Review; 3]);
}

#[test]
fn a_task_in_review_is_not_said_to_be_in_work() {
    let (scratch, mut sidecar) = with_plan(json!([for_review("A")]));
    sidecar.claim();
    sidecar.complete(1, json!({}));
    let again = scratch.sidecar().complete(1, notes("More."));
    assert_eq!((again.status, again.warnings), (Status::Review, vec![]));
}

#[test]
fn later_tasks_are_briefed_with_the_work_that_was_approved() {
    let tasks = json!(["Shown", for_review("Redone"), after("After", &[1, 2])]);
    let (scratch, mut sidecar) = with_plan(tasks);
    let mut person = scratch.person();
    sidecar.update(1, json!({ "status": "review", "note": "Please look at the form." }));
    sidecar.complete(2, json!({ "notes": "Used MD5. ".repeat(30), "decisions": ["Round down"] }));
    person.decide(crate::support::send_back, 2, "Not MD5.");
    sidecar.complete(2, json!({ "notes": "Now Argon2.", "decisions": ["Round half up"] }));
    for task in [1, 2] {
        person.decide(ops::approve_task, task, "");
    }
    let outputs = sidecar.claim().value.briefing.unwrap().dependency_outputs;
    assert_eq!(each!(outputs, summary), ["Please look at the form.", "Now Argon2."]);
    assert_eq!(outputs[1].decisions, ["Round half up"]);
    assert!(sidecar.record(2).output.notes.contains("Round down"));
}

#[test]
fn after_rework_a_later_task_learns_that_there_is_more_and_what_the_user_added() {
    let (scratch, mut sidecar) = with_plan(json!([for_review("A"), after("B", &[1])]));
    let (agent, mut person) = (sidecar.start(), scratch.person());
    sidecar.complete(1, json!({ "agent": agent, "notes": "Made the table." }));
    person.decide(crate::support::send_back, 1, "A typo.");
    assert_eq!(sidecar.claim_as(&agent).notices, [Notice::SentBack]);
    sidecar.complete(1, json!({ "agent": agent, "notes": "Fixed it." }));
    let (store, task) = (&mut person, id(1));
    ops::leave_note(store, "Plan", task, "Leave max_uses alone.").unwrap();
    let approval = TaskChange::from(workflow_core::rules::TaskFields {
        status: Some(Status::Completed),
        ..Default::default()
    });
    let position = ops::change_tasks(store, "Plan", &[task], &approval, None).unwrap().position;
    let summary = views::entry_summary(store, position.unwrap()).unwrap().unwrap();
    assert_eq!(summary.kind, ChangeKind::Approved);

    let expected = json!([{
        "id": "task-1", "summary": "Fixed it.", "notes_continue": true,
        "reworked_for": "A typo.", "from_user": "Leave max_uses alone.",
    }]);
    assert_eq!(json!(sidecar.claim().brief().dependency_outputs), expected);
}

#[test]
fn comments_on_lines_reach_the_agent_with_their_place_once_and_are_undone_with_their_note() {
    use workflow_core::model::{Direction, LineComment};
    let (scratch, mut sidecar) = with_plan(json!([for_review("A"), "B"]));
    let (agent, mut person) = (sidecar.start(), scratch.person());
    let on = |line, text: &str| LineComment {
        path: "a.rs".into(),
        line,
        removed: line == 9,
        quote: "  x()".into(),
        text: text.into(),
    };
    let send = |person: &mut Client, comments: &[LineComment]| {
        let feedback = ops::Feedback { text: "", comments };
        ops::send_back(&mut person.store, &Caller::person(None), PLAN, "1", feedback)
    };
    sidecar.complete(1, notes("First."));
    refused!(send(&mut person, &[]), Invalid::Empty { .. });
    refused!(send(&mut person, &[on(1, " ")]), Invalid::Empty { .. });
    send(&mut person, &[on(3, "Use 32."), on(9, "Keep it.")]).unwrap();
    let expected = json!([
        { "path": "a.rs", "line": 3, "quote": "x()", "text": "Use 32." },
        { "path": "a.rs", "line": 9, "removed": true, "quote": "x()", "text": "Keep it." },
    ]);
    assert_eq!(json!(sidecar.claim_as(&agent).brief().thread.comments), expected);

    sidecar.complete(1, notes("Second."));
    person.decide(crate::support::send_back, 1, "Nearly.");
    assert_eq!(sidecar.claim_as(&agent).brief().thread.comments, []);
    person.reverse(Direction::Undo);
    assert_eq!(json!(sidecar.record(1).thread.comments), expected);
}
