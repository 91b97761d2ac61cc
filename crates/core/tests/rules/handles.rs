//! Calls that give a label, a stale handle or nothing where their handle belongs.

use crate::support::*;

fn finish(agent: Option<&str>, notes: &str) -> Value {
    json!({ "agent": agent, "notes": notes, "claim_next": true })
}

#[test]
fn after_a_takeover_on_one_sidecar_the_two_agents_never_get_one_task() {
    for [first, second] in [[Some("alice"), Some("bob")], [Some("claude"); 2], [None; 2]] {
        let (_scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "D"]));
        sidecar.claim_with(json!({ "agent": first }));
        let takeover = json!({ "task_id": 1, "takeover": true, "agent": second });
        let taker = sidecar.claim_with(takeover).value.agent;

        let [late, retry] = [(); 2].map(|()| sidecar.try_complete(1, finish(first, "By one.")));
        let own = sidecar.go_on(1, finish(Some(&taker), "By the other."));
        assert_eq!(own.agent, taker);
        if first == second {
            let [late, retry] = [late, retry].map(Result::unwrap);
            warned!(late, ChangedHands { holder, .. } if matches!(holder, AgentName::Own { handle, .. } if *handle == taker));
            let next = late.value.next.unwrap();
            assert_eq!(retry.value.next.unwrap().told(), next.told());
            assert_ne!(own.name(), next.name());
        } else {
            for attempt in [late, retry] {
                refused!(attempt, Refusal::LostTo { holder, .. } if matches!(holder, AgentName::Own { handle, .. } if *handle == taker));
            }
            assert_eq!(own.name(), "B");
        }
    }
}

#[test]
fn adding_to_a_finished_task_takes_neither_its_agents_new_task_nor_its_knowledge() {
    for label in [Some("orchestrator"), None] {
        let (_scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "Spare", after("D", &[1])]));
        let worker = sidecar.start();
        sidecar.complete(1, json!({ "agent": worker, "notes": "Made." }));
        assert_eq!(sidecar.go_on(1, finish(label, "Verified.")).name(), "B");
        assert_eq!(sidecar.claim_as(&worker).name(), "C");
        assert_eq!(sidecar.go_on(1, finish(label, "")).name(), "Spare");
        let next = sidecar.go_on(3, json!({ "agent": worker }));
        assert_eq!(each!(next.brief().dependency_outputs, summary), ["Made.\n\nVerified."]);
    }
}

#[test]
fn another_label_is_warned_off_a_held_task() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.claim_as("worker");
    let released = sidecar.update(1, json!({ "agent": "main", "status": "pending" }));
    warned!(released, AgentAtWork { holder, .. } if is_labelled(holder, "worker"));
}

#[test]
fn an_agent_that_gives_back_a_task_it_has_lost_does_not_reopen_it() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let loser = sidecar.start();
    let taker = sidecar.claim_with(json!({ "task_id": 1, "takeover": true }));
    sidecar.complete(1, finish(Some(&taker.agent), "Done."));
    let release = json!({ "agent": loser, "status": "pending" });
    refused!(sidecar.try_update(1, release), Refusal::LostTo { .. });
}

#[test]
fn a_dead_agents_handle_is_never_lent_to_a_call_without_one() {
    let (scratch, mut doomed) = with_plan(json!(["A", "B", "C"]));
    let dead = doomed.start();
    drop(doomed);
    let mut other = scratch.sidecar();
    warned!(other.update(1, json!({ "note": "Looked at it." })), ClaimLapsed { .. });
    assert_eq!(other.next_id(), id(1));
    assert_ne!(other.go_on(1, notes("Finished it.")).agent, dead);
    let back = scratch.sidecar().try_complete(1, finish(Some(&dead), "Back again."));
    refused!(back, Refusal::LostTo { .. });
}

#[test]
fn a_handle_that_the_store_never_gave_out_is_said_to_start_a_new_agent() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let Done { value, warnings, .. } = sidecar.claim_as("owl-99");
    let expected = [Warning::UnknownHandle { written: "owl-99".into(), handle: value.agent }];
    assert_eq!(warnings, expected);
    assert_eq!(sidecar.claim_as("tester-2").warnings, []);
}

#[test]
fn completing_one_of_two_held_tasks_recalls_the_other() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let agent = sidecar.start();
    sidecar.claim_with(json!({ "agent": agent, "task_id": 2 }));
    let mut complete = |task| sidecar.complete(task, json!({ "agent": agent })).warnings;
    assert_eq!(complete(2), [Warning::AlsoClaimed { tasks: ids([1]) }]);
    assert_eq!(complete(1), []);
}

#[test]
fn completing_anothers_task_recalls_ones_own_unless_it_was_taken_over() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B", "C"]));
    let [agent, _] = [sidecar.start(), sidecar.start()];
    let mistaken = sidecar.try_complete(2, json!({ "agent": agent }));
    assert_eq!(
        refused!(mistaken, Refusal::LostTo { .. }).remarks(),
        [Remark::OtherClaims(ids([1]))]
    );

    sidecar.claim_with(json!({ "agent": agent, "task_id": 3 }));
    let mut taker = scratch.sidecar();
    taker.claim_with(json!({ "task_id": 1, "takeover": true }));
    let late = sidecar.try_complete(1, json!({ "agent": agent }));
    assert_eq!(refused!(late, Refusal::LostTo { .. }).remarks(), []);
}

#[test]
fn notes_that_land_on_a_task_that_another_has_finished_say_where_they_went() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let [first, second] = [sidecar.start(), sidecar.start()];
    let mut complete =
        |agent, notes| sidecar.complete(1, json!({ "agent": agent, "notes": notes }));
    assert_eq!(complete(&first, "Done.").warnings, []);
    assert_eq!(complete(&first, "And more.").warnings, []);
    let told = Warning::CompletedAlready { task: id(1), name: "A".into(), workflow: "Plan".into() };
    assert!(complete(&second, "Mine.").warnings.contains(&told));
}
