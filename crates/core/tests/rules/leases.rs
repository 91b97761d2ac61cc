//! Leases, by clocks that move only when told to.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use workflow_core::caller::Cancellation;
use workflow_core::model::{Action, Refusal};
use workflow_core::rules::ClaimRequest;

use crate::history::assert_history_tells_all;
use crate::support::*;

fn claim(fixture: &mut Fixture, caller: &Caller) -> String {
    ops::claim_task(fixture, caller, PLAN, &ClaimRequest::default()).unwrap().value.agent
}

fn has_lapsed(fixture: &Fixture) -> bool {
    !views::lapsed_claims(fixture).unwrap().is_empty()
}

fn with_one_task() -> Fixture {
    Fixture::with_plan(json!(["A"]))
}

#[test]
fn a_claim_lapses_an_hour_after_its_last_sign_of_life_and_writes_nothing() {
    let mut fixture = with_one_task();
    let handle = claim(&mut fixture, &agent());
    let position = views::history_position(&fixture).unwrap();
    for _renewal in 0..2 {
        fixture.wait(60 * MINUTE);
        assert!(!has_lapsed(&fixture));
        fixture.wait(1);
        assert!(has_lapsed(&fixture));
        fixture.update("1", json!({ "agent": handle }));
    }
    assert_eq!(views::history_position(&fixture).unwrap(), position);
}

#[test]
fn time_asleep_does_not_count() {
    let mut fixture = with_one_task();
    claim(&mut fixture, &agent());
    fixture.sleep(3 * DAY);
    fixture.wait(59 * MINUTE);
    assert!(!has_lapsed(&fixture));
}

#[test]
fn a_lease_starts_afresh_after_a_standby_in_which_the_clock_ran() {
    let mut fixture = with_one_task();
    claim(&mut fixture, &agent());
    fixture.wait(DAY);
    let sidecars = fixture.folder.path().join("sidecars");
    std::fs::create_dir(&sidecars).unwrap();
    std::fs::write(sidecars.join("woke"), DAY.to_string()).unwrap();
    fixture.wait(60 * MINUTE);
    assert!(!has_lapsed(&fixture));
    fixture.wait(1);
    assert!(has_lapsed(&fixture));
}

#[test]
fn time_spent_waiting_for_the_person_does_not_count() {
    let person = Caller::person(None);
    for status in ["blocked", "review"] {
        let mut fixture = with_one_task();
        claim(&mut fixture, &agent());
        fixture.update("1", json!({ "status": status, "note": "Well?" }));
        fixture.wait(DAY);
        assert!(!has_lapsed(&fixture));
        let decide = |fixture: &mut Fixture, caller| match status {
            "blocked" => ops::answer_question(fixture, caller, PLAN, "1", "Go on."),
            _ => crate::support::send_back(fixture, caller, PLAN, "1", "Go on."),
        };
        let not_the_person = agent();
        assert_eq!(decide(&mut fixture, &not_the_person).unwrap_err().code(), Code::Conflict);
        assert_eq!(decide(&mut fixture, &person).unwrap().value.status.as_str(), "in_progress");
        fixture.wait(59 * MINUTE);
        assert!(!has_lapsed(&fixture));
    }
}

#[test]
fn the_persons_claim_never_lapses() {
    let mut fixture = with_one_task();
    claim(&mut fixture, &Caller::person(None));
    fixture.wait(30 * DAY);
    refused!(fixture.try_claim(json!({ "task_id": "A" })), Refusal::InProgress {
        holder: Some(AgentName::User), since, now, ..
    } if now.0 - since.0 == 30 * DAY);
    assert!(!has_lapsed(&fixture));
}

#[test]
fn a_takeover_that_is_cancelled_during_its_commit_is_withdrawn() {
    let mut fixture = with_one_task();
    let handle = claim(&mut fixture, &agent());
    let before = json!(views::task_panel(&fixture, "Plan", "A").unwrap());

    let asked = Arc::new(AtomicUsize::new(0));
    let mut takeover: ClaimRequest = from(json!({ "task_id": "A", "takeover": true }));
    takeover.cancellation = Cancellation::when(move || asked.fetch_add(1, Ordering::Relaxed) > 0);
    assert_eq!(
        cause_of(ops::claim_task(&mut fixture, &agent(), PLAN, &takeover)),
        Refusal::Cancelled.into()
    );
    assert_eq!(json!(views::task_panel(&fixture, "Plan", "A").unwrap()), before);

    let entries = history(&fixture).split_off(1);
    let actions: Vec<_> = entries.iter().map(|entry| entry.action).collect();
    assert_eq!(actions, [Action::ClaimTask, Action::ClaimTask, Action::WithdrawClaim]);
    assert_eq!(entries[0].handle, Some(handle));
    assert_history_tells_all(&fixture, "Plan");
}
