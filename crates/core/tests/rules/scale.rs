use workflow_core::model::{Cause, Counted, Refusal, TooLarge, limits};
use workflow_core::review::{self, Capped};
use workflow_core::views::Offer;

use crate::support::*;

#[test]
fn a_chain_of_the_largest_size_is_scheduled_without_recursion_and_one_more_is_refused() {
    let mut fixture = Fixture::with_plan(json!([]));
    let (store, agent) = (&mut fixture.client, agent());
    for first in (1..=limits::TASKS_PER_WORKFLOW).step_by(limits::TASKS_PER_CALL) {
        let link = |n: usize| json!({ "name": "Link", "key": format!("k{n}"), "dependencies": (n > 1).then(|| [format!("k{}", n - 1)]) });
        let tasks: Value = (first..first + limits::TASKS_PER_CALL).map(link).collect();
        store.add(tasks);
    }

    let refused = store.try_add(json!("One more"));
    let counted = Counted::TasksInWorkflow;
    assert_eq!(
        cause_of(refused),
        TooLarge::OverLimit { counted, count: 100_001, limit: 100_000 }.into()
    );
    let closing = json!({ "task": { "dependencies": ["k100000"] } });
    let cause = cause_of(store.try_edit("k1", closing));
    let Cause::Refusal(Refusal::Cycle { tasks, path }) = cause else { panic!("{cause}") };
    assert_eq!(tasks.len(), 100_000);
    assert!(path.len() < 100, "only the first few are spelled out");

    store.edit("k100000", json!({ "task": { "priority": "critical" } }));
    assert_eq!(
        json!(views::task_panel(store, "Plan", "k1").unwrap().inherited_priority),
        "critical"
    );
    assert!(
        matches!(views::current_task_alone(store, &agent, PLAN).unwrap().offer, Offer::Next { task, .. } if task.id.to_string() == "task-1")
    );
    assert_eq!(
        views::dependency_graph(store, &agent, PLAN, Some("k2")).unwrap().critical_path.len(),
        100_000
    );
    let review = review::review_plan(store, &agent, PLAN, Some(4)).unwrap();
    assert_eq!((review.forecast.minutes, review.forecast.useful_agents), (6_000_000, 1));
    assert_eq!(review.capped, [Capped::Tasks, Capped::Problems, Capped::SuggestedGroups]);
}
