use workflow_core::model::Invalid;
use workflow_core::rules::Forecast;

use crate::support::*;

fn forecast(fixture: &Fixture, agents: u32) -> Forecast {
    views::forecasts(fixture, &agent(), PLAN, [Some(agents)]).unwrap().remove(0)
}

fn task(name: &str, minutes: u32, dependencies: &[&str]) -> Value {
    json!({ "name": name, "estimated_minutes": minutes, "dependencies": dependencies })
}

fn work_on(fixture: &mut Fixture, workflow: &str, task: usize, milliseconds: i64) {
    fixture.claim_with(json!({ "workflow_id": workflow, "task_id": task }));
    fixture.wait(milliseconds);
    fixture.complete(task, json!({ "workflow_id": workflow }));
}

#[test]
fn more_agents_help_until_the_critical_path_is_all_that_is_left() {
    let fixture = Fixture::with_plan(json!([
        task("A", 10, &[]),
        task("B", 60, &["A"]),
        task("C", 30, &["A"]),
        task("D", 30, &["A"]),
        task("E", 5, &["B", "C", "D"]),
    ]));
    assert_eq!([1, 2, 9].map(|agents| forecast(&fixture, agents).minutes), [135, 75, 75]);
    let one = forecast(&fixture, 1);
    assert_eq!((one.work_minutes, one.critical_minutes, one.useful_agents), (135, 75, 2));
    assert_eq!(one.critical_path, ids([1, 2, 5]));
    let nobody = views::forecasts(&fixture, &agent(), PLAN, [Some(0)]);
    assert_eq!(
        cause_of(nobody),
        Invalid::OutOfRange { written: "0".into(), low: 1, high: 1_000 }.into()
    );
}

#[test]
fn tasks_are_taken_in_the_order_of_the_offer_and_not_the_best_one() {
    let minutes = |priority: &str| {
        let long = json!({ "name": "Long", "estimated_minutes": 60, "priority": priority });
        forecast(&Fixture::with_plan(json!([task("A", 30, &[]), task("B", 30, &[]), long])), 2)
            .minutes
    };
    assert_eq!((minutes("medium"), minutes("high")), (90, 60));
}

#[test]
fn subtasks_wait_for_their_parents_dependencies_and_the_parent_for_them() {
    let fixture = Fixture::with_plan(json!([
        task("First", 10, &[]),
        task("Whole", 5, &["First"]),
        { "name": "Left", "parent": "Whole", "estimated_minutes": 20 },
        { "name": "Right", "parent": "Whole", "estimated_minutes": 30 },
    ]));
    let forecast = forecast(&fixture, 4);
    assert_eq!((forecast.minutes, forecast.critical_path), (45, ids([1, 4, 2])));
}

#[test]
fn time_spent_is_taken_off_but_an_overdue_task_is_not_done() {
    let mut fixture = Fixture::with_plan(json!([task("A", 100, &[]), task("B", 100, &[])]));
    fixture.take("A");
    fixture.take("B");
    fixture.wait(40 * MINUTE);
    let at_work = views::forecasts(&fixture, &agent(), PLAN, [None]).unwrap().remove(0);
    assert_eq!((at_work.agents, at_work.minutes, at_work.work_minutes), (2, 60, 120));
    fixture.wait(DAY);
    assert_eq!(forecast(&fixture, 2).minutes, 10);
}

#[test]
fn a_task_without_an_estimate_counts_by_its_kind_and_the_granularity() {
    let mut fixture = Fixture::with_plan(json!(["编写文档", { "name": "Orders", "type": "API" }]));
    assert_eq!(forecast(&fixture, 2).critical_path, ids([2]));
    assert_eq!(views::board(&fixture, "Plan").unwrap().remaining_minutes, 30 + 75);

    let fine = json!({ "feature_name": "Fine", "granularity": "fine", "tasks": ["Orders API"] });
    fixture.try_create(fine).unwrap();
    let board = views::board(&fixture, "Fine").unwrap();
    assert_eq!((board.remaining_minutes, board.cards[0].estimated_minutes), (25, None));
}

#[test]
fn a_projects_measured_times_correct_its_next_plan_and_no_other() {
    let mut fixture = Fixture::with_plan(json!(["Elsewhere"]));
    let in_project = Caller::agent("tests", Some(project_in(fixture.folder.path())));
    let earlier: Value = (0..30).map(|n| task(&format!("Step {n}"), 60, &[])).collect();
    for (name, tasks) in [
        ("Earlier", earlier),
        ("Computed", json!([{ "name": "Step" }])),
        ("Given", json!([task("Step", 600, &[])])),
    ] {
        let new = from(json!({ "feature_name": name, "tasks": tasks }));
        ops::create_workflow(&mut fixture, &in_project, &new).unwrap();
    }
    let of = |fixture: &Fixture, name| {
        views::forecasts(fixture, &agent(), Some(name), [None]).unwrap().remove(0)
    };

    work_on(&mut fixture, "Earlier", 1, 6 * MINUTE);
    assert!((30..55).contains(&of(&fixture, "Computed").minutes), "one time moves it a little");

    work_on(&mut fixture, "Earlier", 2, 3 * DAY);
    work_on(&mut fixture, "Earlier", 3, 1);
    (4..=30).for_each(|task| work_on(&mut fixture, "Earlier", task, 6 * MINUTE));
    let given = of(&fixture, "Given");
    assert_eq!((given.measured_tasks, given.given_estimate_percent, given.minutes), (29, 12, 74));
    assert_eq!(of(&fixture, "Computed").minutes, 6);
    assert_eq!(of(&fixture, "Plan").minutes, 60);

    let done = of(&fixture, "Earlier");
    assert_eq!((done.minutes, done.useful_agents, done.measured_tasks), (0, 0, 29));
}

#[test]
fn a_few_seconds_of_measured_work_hardly_move_the_forecast() {
    let steps = (0..7).map(|n| task(&format!("Step {n}"), 75, &[]));
    let mut fixture = Fixture::with_plan(steps.chain([json!({ "name": "Last" })]).collect());
    (1..=2).for_each(|task| work_on(&mut fixture, "Plan", task, 12_000));
    let after = forecast(&fixture, 1);
    // Uncorrected, 5 × 75 + 60 = 435 minutes are left.
    assert_eq!((after.measured_tasks, after.given_estimate_percent, after.minutes), (2, 92, 401));
}

#[test]
fn it_is_a_guess_while_work_is_left_and_none_of_that_has_an_estimate() {
    let mut fixture = Fixture::with_plan(json!([task("A", 10, &[]), "B"]));
    let mut guesses = vec![forecast(&fixture, 1).is_guess];
    for task in ["1", "2"] {
        fixture.update(task, json!({ "status": "cancelled" }));
        guesses.push(forecast(&fixture, 1).is_guess);
    }
    assert_eq!(guesses, [false, true, false]);
}
