//! The figures of a report, by a clock that moves only when told to.

use workflow_core::Timestamp;
use workflow_core::report::{self, Report, StallKind, Worker};

use crate::support::*;

/// Returns the agent's handle.
fn claim(fixture: &mut Fixture, task: &str, who: &str) -> String {
    let request = json!({ "task_id": task, "agent": who, "takeover": true });
    fixture.claim_with(request).value.agent
}

fn finish(fixture: &mut Fixture, task: &str) {
    fixture.complete(task, json!({}));
}

fn report(fixture: &Fixture) -> Report {
    report::report(fixture, &agent(), PLAN).unwrap()
}

#[test]
fn times_add_up_by_type_and_agent_and_an_unstarted_task_is_no_zero() {
    let mut fixture = Fixture::with_plan(json!([
        { "name": "A", "type": "API", "estimated_minutes": 20 },
        { "name": "B", "type": "api" },
        { "name": "C", "type": "docs", "estimated_minutes": 40 },
        { "name": "Never started", "type": "api", "estimated_minutes": 500 },
        { "name": "Done before", "status": "completed", "estimated_minutes": 500 },
        { "name": "Claimed to be ticked off", "type": "api", "estimated_minutes": 500 },
    ]));
    let ann = claim(&mut fixture, "1", "ann");
    claim(&mut fixture, "3", "bob");
    fixture.wait(10 * MINUTE);
    finish(&mut fixture, "3");
    fixture.wait(20 * MINUTE);
    finish(&mut fixture, "1");
    fixture.wait(2 * DAY);
    claim(&mut fixture, "2", &ann);
    fixture.wait(10 * MINUTE);
    claim(&mut fixture, "6", "cy");
    fixture.wait(200);
    for task in ["2", "4", "6"] {
        finish(&mut fixture, task);
    }

    let report = report(&fixture);
    let against = json!({ "tasks": 2, "estimated_seconds": 3600, "actual_seconds": 2400 });
    assert_eq!(
        json!(report.time),
        json!({ "completed": 6, "measured": 3, "seconds": 3000, "median_seconds": 600, "against_estimate": against })
    );
    let [api, docs, untyped] = &report.by_type.items[..] else { panic!("{:?}", report.by_type) };
    assert_eq!((api.kind.as_deref(), api.time.completed), (Some("API"), 4));
    assert_eq!(api.time.median_seconds, Some(1200));
    let percents = [api, docs].map(|row| row.time.against_estimate.as_ref().unwrap().percent());
    assert_eq!(percents, [150, 25]);
    assert_eq!((&untyped.kind, untyped.time.median_seconds), (&None, None));

    let busiest = &report.by_agent.items[0];
    assert_eq!(busiest.worker, Worker::Agent { handle: ann, label: Some("ann".into()) });
    assert_eq!(busiest.time.seconds, 2400);
    let throughput = report.throughput;
    assert_eq!(
        (throughput.last_day, throughput.last_week, throughput.active_seconds),
        (3, 5, 2400)
    );
    assert!((throughput.per_hour.unwrap() - 4.5).abs() < 0.01);
    assert!(report.forecast.is_none());
}

#[test]
fn waiting_for_the_person_is_a_holdup_and_not_work() {
    let mut fixture = Fixture::with_plan(json!([{ "name": "A", "needs_review": true }]));
    let person = Caller::person(None);
    let waiting = |fixture: &Fixture| {
        let stall = report(fixture).stalls.items.pop().unwrap();
        (stall.kind, stall.seconds / 60, stall.question)
    };
    claim(&mut fixture, "1", "ann");
    fixture.wait(5 * MINUTE);
    fixture.update("1", json!({ "status": "blocked", "note": "Which?" }));
    fixture.wait(30 * MINUTE);
    assert_eq!(waiting(&fixture), (StallKind::Blocked, 30, Some("Which?".into())));
    fixture.update("1", json!({ "answer": "The first." }));
    fixture.wait(7 * MINUTE);
    finish(&mut fixture, "1");
    fixture.wait(600 * MINUTE);
    assert_eq!(waiting(&fixture), (StallKind::Review, 600, None));

    let approval =
        ops::approve_task(&mut fixture, &person, PLAN, "1", "").unwrap().position.unwrap();
    fixture.wait(10 * MINUTE);
    ops::undo(&mut fixture, approval).unwrap();
    assert_eq!(waiting(&fixture), (StallKind::Review, 610, None));
    ops::approve_task(&mut fixture, &person, PLAN, "1", "").unwrap();
    let insights = report::insights(&fixture, "Plan").unwrap();
    assert_eq!((insights.report.time.seconds, insights.report.stalls.count), (12 * 60, 0));
    let spans = insights.timeline.items[0].spans.items.iter();
    assert_eq!(Vec::from_iter(spans.map(|span| (span.end.0 - span.start.0) / MINUTE)), [5, 7]);
}

#[test]
fn a_claim_overruns_then_lapses_and_the_next_holder_is_timed_from_its_own_claim() {
    let mut fixture = Fixture::with_plan(json!([{ "name": "A", "estimated_minutes": 20 }]));
    claim(&mut fixture, "1", "ann");
    fixture.wait(19 * MINUTE);
    assert_eq!(report(&fixture).stalls.count, 0);
    fixture.wait(2 * MINUTE);
    let late = report(&fixture).stalls.items.remove(0);
    assert_eq!((late.kind, late.expected_seconds), (StallKind::Overrunning, Some(1200)));
    fixture.wait(DAY);
    assert_eq!(report(&fixture).stalls.items[0].kind, StallKind::Lapsed);
    claim(&mut fixture, "1", "bob");
    fixture.wait(3 * MINUTE);
    finish(&mut fixture, "1");
    assert_eq!(report(&fixture).time.seconds, 180);
}

#[test]
fn a_parents_time_does_not_count_its_subtasks_again() {
    let mut fixture = Fixture::with_plan(json!(["Whole"]));
    claim(&mut fixture, "1", "ann");
    fixture.add(json!({ "name": "Part", "parent": "1" }));
    claim(&mut fixture, "2", "bob");
    for (minutes, task) in [(30, "2"), (4, "1")] {
        fixture.wait(minutes * MINUTE);
        finish(&mut fixture, task);
    }
    assert_eq!(report(&fixture).time.seconds, 34 * 60);
}

#[test]
fn each_waiting_task_counts_once_however_it_waits() {
    let mut fixture = Fixture::with_plan(json!([
        "Root",
        { "name": "Left", "dependencies": ["1"] },
        { "name": "Right", "dependencies": ["1"] },
        { "name": "Join", "dependencies": ["2", "3", "5"], "subtasks": ["Part"] },
        "Side",
        "Alone",
        { "name": "Skipped", "dependencies": ["1"], "status": "cancelled" },
        { "name": "Freed", "dependencies": ["7"] },
        { "name": "Asks", "subtasks": ["Held"] },
    ]));
    fixture.update("9", json!({ "status": "blocked", "note": "Why?" }));
    let found: Vec<_> = report(&fixture).bottlenecks.iter().map(|b| (b.id, b.waiting)).collect();
    assert_eq!(found, [(id(1), 4), (id(5), 2), (id(9), 1)]);
}

#[test]
fn the_burn_up_follows_scope_and_completions_until_now() {
    let mut fixture = Fixture::with_plan(json!(["A", "B"]));
    fixture.wait(MINUTE);
    finish(&mut fixture, "1");
    fixture.wait(MINUTE);
    fixture.add_named("C");
    fixture.wait(MINUTE);
    fixture.update("2", json!({ "status": "cancelled" }));
    fixture.wait(MINUTE);
    let points = report::insights(&fixture, "Plan").unwrap().burn_up;
    let minute = |at: Timestamp| (at.0 - points[0].at.0) / MINUTE;
    let series: Vec<_> = points.iter().map(|p| (minute(p.at), p.scope, p.completed)).collect();
    assert_eq!(series, [(0, 2, 0), (1, 2, 1), (2, 3, 1), (3, 2, 1), (4, 2, 1)]);

    let empty = report::insights(&Fixture::with_plan(json!([])).store, "Plan").unwrap();
    assert!(empty.burn_up.is_empty() && empty.report.forecast.is_none());
}

#[test]
fn a_long_chain_gives_exact_counts_and_bounded_series() {
    let mut fixture = Fixture::with_plan(json!(vec![json!("Loose"); 5_000]));
    for batch in 1..5 {
        let link = |n: usize| {
            let before = if n == 0 { (5_000 * batch).to_string() } else { format!("k{}", n - 1) };
            json!({ "name": "Link", "key": format!("k{n}"), "dependencies": [before] })
        };
        fixture.add((0..5_000).map(link).collect());
    }
    let mut regular = "regular".to_owned();
    for task in (1..=250).map(|number| number.to_string()) {
        match task.len() {
            3 => regular = claim(&mut fixture, &task, &regular),
            _ => drop(claim(&mut fixture, &task, "passing")),
        }
        fixture.wait(MINUTE);
        finish(&mut fixture, &task);
    }

    let insights = report::insights(&fixture, "Plan").unwrap();
    let (report, last) = (&insights.report, insights.burn_up[199]);
    assert_eq!((report.bottlenecks[0].id, report.bottlenecks[0].waiting), (id(5_000), 20_000));
    assert_eq!((insights.burn_up.len(), last.scope, last.completed), (200, 25_000, 250));
    assert_eq!((report.by_agent.items.len(), report.by_agent.count), (20, 100));
    assert_eq!((report.tasks.items.len(), report.tasks.count), (100, 25_000));
    let lane = &insights.timeline.items[19].spans;
    assert_eq!((lane.items.len(), lane.count, lane.items[99].id), (100, 151, id(250)));
}
