//! The things that happen to a plan, at random.

use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use serde_json::{Value, json};
use workflow_core::model::{Priority, Status};

/// An [`Index`] picks among the tasks that the step suits, so that most steps do something.
#[derive(Debug, Clone)]
pub enum Step {
    Add(Vec<Value>),
    Edit(String, Value, Vec<String>),
    Delete(String),
    Claim(usize),
    ClaimNamed {
        member: usize,
        task: Index,
        takeover: bool,
    },
    Complete {
        member: usize,
        task: Index,
        claim_next: bool,
    },
    Update {
        member: usize,
        task: Index,
        status: Option<Status>,
    },
    Decide {
        task: Index,
        approves: bool,
    },
    /// About the task that the member has, whichever that is.
    Ask(usize),
    Withdraw(usize),
    /// About a task with open subtasks.
    SetAside {
        member: usize,
        task: Index,
        status: Status,
    },
    Relay {
        member: usize,
        task: Index,
    },
    Hold(Index),
    Move {
        member: usize,
        task: Index,
    },
    Kill(usize),
    Wait(i64),
}

fn id() -> impl Strategy<Value = String> {
    (1..13_u8).prop_map(|number| format!("task-{number}"))
}

pub fn loose_fields() -> impl Strategy<Value = Value> {
    (
        weighted(0.4, select(Priority::WORDS)),
        weighted(0.3, 0..3_i64),
        weighted(0.7, select(&["a", "b"][..])),
        weighted(0.6, subsequence(vec!["x.rs", "y.rs", "z.rs"], 1)),
        weighted(0.15, Just(true)),
    )
        .prop_map(|(priority, order, group, files, needs_review)| {
            json!({ "name": "T", "priority": priority, "order": order, "group": group, "files": files, "needs_review": needs_review })
        })
}

fn fields() -> impl Strategy<Value = Value> {
    let dependencies = weighted(0.6, prop::collection::vec(id(), 0..3));
    (loose_fields(), dependencies, weighted(0.3, id()), weighted(0.15, select(Status::WORDS)))
        .prop_map(|(mut fields, dependencies, parent, status)| {
            (fields["dependencies"], fields["parent"]) = (json!(dependencies), json!(parent));
            fields["status"] = json!(status);
            fields
        })
}

pub fn step() -> impl Strategy<Value = Step> {
    use Status::{Blocked, Cancelled, Deferred, InProgress, Pending, Review};
    let clear = subsequence(vec!["parent".to_owned(), "priority".to_owned()], 0..2);
    let on_task = || (0..3_usize, any::<Index>());
    prop_oneof![
        3 => prop::collection::vec(fields(), 1..3).prop_map(Step::Add),
        9 => (id(), fields(), clear).prop_map(|(task, fields, clear)| Step::Edit(task, fields, clear)),
        1 => id().prop_map(Step::Delete),
        5 => (0..3_usize).prop_map(Step::Claim),
        2 => (on_task(), any::<bool>())
            .prop_map(|((member, task), takeover)| Step::ClaimNamed { member, task, takeover }),
        4 => (on_task(), any::<bool>())
            .prop_map(|((member, task), claim_next)| Step::Complete { member, task, claim_next }),
        6 => (on_task(), weighted(0.8, select(vec![Blocked, Review, Pending, Pending, Cancelled, Deferred, InProgress])))
            .prop_map(|((member, task), status)| Step::Update { member, task, status }),
        2 => (any::<Index>(), any::<bool>()).prop_map(|(task, approves)| Step::Decide { task, approves }),
        2 => on_task().prop_map(|(member, task)| Step::Relay { member, task }),
        3 => (0..3_usize).prop_map(Step::Ask),
        2 => (0..3_usize).prop_map(Step::Withdraw),
        2 => (on_task(), select(vec![Cancelled, Deferred, Pending]))
            .prop_map(|((member, task), status)| Step::SetAside { member, task, status }),
        1 => any::<Index>().prop_map(Step::Hold),
        1 => on_task().prop_map(|(member, task)| Step::Move { member, task }),
        1 => (0..3_usize).prop_map(Step::Kill),
        1 => select(vec![25, 61]).prop_map(Step::Wait),
    ]
}
