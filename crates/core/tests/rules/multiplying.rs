//! Small requests that stand for much work: each is done in step with its size, or refused.

use workflow_core::model::{Cause, Counted, TooLarge, limits};
use workflow_core::review::{self, PlanProblem};
use workflow_core::views::ChangeKind;

use crate::support::*;

fn too_many(counted: Counted) -> Cause {
    TooLarge::OverLimit { counted, count: 20_200, limit: limits::DEPENDENCIES_PER_CALL }.into()
}

fn group(name: &str, size: usize, awaited: &[&str]) -> Vec<Value> {
    vec![json!({ "name": "Step", "group": name, "dependencies": awaited }); size]
}

#[test]
fn many_tasks_wait_for_many_only_through_one_between_them() {
    let (scratch, mut sidecar) = with_plan(json!(group("Early", 200, &[])));
    let before = scratch.dump();
    assert_eq!(
        cause_of(sidecar.try_add(json!(group("Late", 101, &["Early"])))),
        too_many(Counted::DependenciesInCall)
    );
    assert_eq!(scratch.dump(), before);

    sidecar.add(json!({ "name": "Gate", "dependencies": ["Early"] }));
    let late = sidecar.add(json!(group("Late", 101, &["Gate"]))).value.task_ids;
    let before = scratch.dump();
    assert_eq!(cause_of(sidecar.delete("Gate")), too_many(Counted::DependenciesHandedOn));
    let by_hand = sidecar.change_by_hand(&late, json!({ "dependencies": ["Early"] }));
    assert_eq!(cause_of(by_hand), too_many(Counted::DependenciesInCall));
    assert_eq!(scratch.dump(), before);

    let joined = sidecar.add(json!({ "name": "Late comer", "group": "Early" }));
    warned!(joined, GroupGrew { waiting, .. } if *waiting == ids([201]));
}

#[test]
fn an_entry_of_thousands_of_changes_is_told_with_its_full_count_and_undone_whole() {
    let (_scratch, mut sidecar) = with_plan(json!(group("Early", 2, &[])));
    sidecar.add(json!(group("Late", 3_000, &["Early"])));
    let told = views::activity(&sidecar, "Plan", None, 1).unwrap().remove(0).summary;
    assert_eq!((told.kind, told.count, told.subject.task), (ChangeKind::Added, 3_000, Some(id(3))));
    sidecar.undo();
    assert_eq!(sidecar.tasks().len(), 2);
}

#[test]
fn hundreds_of_brace_globs_overlap_only_where_they_could_name_one_file() {
    let globs = |owner: usize| -> Vec<String> {
        (0..200).map(|n| format!("src/{}/t{owner}/f{n}/*.ts", "{a,b}".repeat(6))).collect()
    };
    let owners = [0, 0, 1, 2];
    let tasks = owners.map(|owner| json!({ "name": "Step", "files": globs(owner) }));
    let (_scratch, mut sidecar) = with_plan(json!(tasks));
    let problems =
        sidecar.read(|store, by, plan| review::review_plan(store, by, plan, None)).problems;
    let shared = problems.iter().filter_map(|problem| match problem {
        PlanProblem::SameFiles { task, other, .. } => Some([*task, *other]),
        _ => None,
    });
    assert_eq!(Vec::from_iter(shared), [[id(1), id(2)]]);

    sidecar.start();
    assert_eq!(sidecar.claim_with(json!({ "task_id": 3 })).warnings, []);
    warned!(sidecar.claim_with(json!({ "task_id": 2 })), SharedFile { other, .. } if *other == id(1));
}

#[test]
fn a_cycle_is_found_beside_a_long_chain_and_along_it() {
    let mut tasks = vec![json!("Link")];
    tasks.extend((1..700).map(|before| after("Link", &[before])));
    tasks.extend([
        json!("Loose"),
        after("Next", &[701]),
        json!({ "name": "Part", "parent": 702 }),
        after("End", &[700]),
    ]);
    let (_scratch, mut sidecar) = with_plan(json!(tasks));
    let mut link = |task: u32, awaited: &[u32]| {
        sidecar.try_edit(task, json!({ "task": { "dependencies": awaited } }))
    };
    link(701, &[700]).unwrap();
    // The search follows the later task first, and so goes down the chain before it meets the cycle.
    refused!(link(701, &[703, 704]), Refusal::Cycle { tasks, .. } if tasks.len() == 3);
    link(350, &[349, 300]).unwrap();
    refused!(link(1, &[700]), Refusal::Cycle { tasks, .. } if tasks.len() > 600);
}
