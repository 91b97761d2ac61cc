//! What the history says of a team's work, and what undo says of it.

use workflow_core::model::{Cause, Direction, Invalid, Refusal, Route};
use workflow_core::sharing::{self, Settlement};

use super::{ANN, BO, Team, route};
use crate::support::*;

fn one_task() -> Team {
    Team::with_tasks(json!(["Form"]))
}

/// Newest first.
fn told(team: &Team, copy: usize, limit: u32) -> Value {
    let activity = views::activity(&team.copies[copy], "Plan", None, limit).unwrap();
    activity.iter().map(|it| json!([it.who, it.summary.kind])).collect()
}

fn last_own(team: &Team, copy: usize) -> i64 {
    views::latest_to_reverse(&team.copies[copy], &agent(), PLAN, Direction::Undo).unwrap().unwrap()
}

fn by_teammate(subject: &str) -> Cause {
    Refusal::OvertakenByTeammate { subject: subject.into() }.into()
}

#[test]
fn sharing_moving_and_stopping_are_told_once_and_are_no_change_to_undo_or_send() {
    let mut team = one_task();
    let (created, person) = (last_own(&team, ANN), Caller::person(None));
    let (ann, workflow) = (&mut team.copies[ANN], team.workflow);
    let other = Route { remote: "other".into(), is_branch: false };
    sharing::start_sharing(ann, workflow, route(), "Ann", &Default::default()).unwrap();
    sharing::stop_sharing(ann, &person, "Plan").unwrap();
    sharing::stop_sharing(ann, &person, "Plan").unwrap();
    sharing::start_sharing(ann, workflow, route(), "Ann", &Default::default()).unwrap();
    sharing::start_sharing(ann, workflow, other, "Ann", &Default::default()).unwrap();
    sharing::note_repair(ann, workflow).unwrap();

    let activity = views::activity(ann, "Plan", None, 5).unwrap();
    let deeds: Value = activity.iter().map(|it| json!(it.summary.kind)).collect();
    assert_eq!(deeds, json!(["repaired_log", "shared", "shared", "stopped_sharing", "shared"]));
    for line in activity {
        assert_eq!((line.who, line.offers, line.summary.subject.name), (None, None, "Plan".into()));
        assert_eq!(line.summary.workflow.unwrap().1, "Plan");
        assert_eq!(cause_of(ops::undo(ann, line.position)), Invalid::Irreversible.into());
    }
    assert_eq!(sharing::share_status(ann, &person, "Plan").unwrap().unwrap().pending, 0);
    assert!(sharing::outgoing(ann, workflow).unwrap().is_none());
    assert_eq!(last_own(&team, ANN), created);
}

#[test]
fn a_stopped_copy_counts_the_claims_that_were_open_on_either_side() {
    let mut team = Team::with_tasks(json!(["Form", "Check", "Ship"]));
    for copy in [ANN, BO] {
        team.copies[copy].claim();
        team.ann_then_bo();
    }
    sharing::stop_sharing(&mut team.copies[ANN], &agent(), "Plan").unwrap();
    assert_eq!(
        sharing::share_status(&team.copies[ANN], &agent(), "Plan").unwrap().unwrap().claims,
        2
    );
}

#[test]
fn undo_says_when_the_change_in_its_way_is_a_teammates() {
    type Work = fn(&mut Team);
    let theirs: [(Work, &str); 4] = [
        (|team| team.edit(BO, "2", json!({ "name": "His" })), "task-2"),
        (
            |team| drop(ops::leave_note(&mut team.copies[BO], "Plan", id(2), "His").unwrap()),
            "task-2",
        ),
        (|team| drop(team.add(BO, json!({ "name": "Next", "dependencies": ["2"] }))), "task-b1"),
        (|team| drop(team.add(BO, json!({ "name": "Part", "parent": "2" }))), "task-b1"),
    ];
    for (work, subject) in theirs {
        let mut team = one_task();
        team.add(ANN, json!({ "name": "Check" }));
        let added = last_own(&team, ANN);
        team.ann_then_bo();
        work(&mut team);
        team.ann_then_bo();
        assert_eq!(cause_of(ops::undo(&mut team.copies[ANN], added)), by_teammate(subject));
    }
}

#[test]
fn undo_still_points_to_ones_own_later_change_where_that_is_the_way() {
    let mut team = one_task();
    let [first, second] = ["First", "Second"].map(|name| {
        team.edit(ANN, "1", json!({ "name": name }));
        last_own(&team, ANN)
    });
    team.edit(BO, "1", json!({ "priority": "low" }));
    team.ann_then_bo();
    let ann = &mut team.copies[ANN];
    assert_eq!(
        cause_of(ops::undo(ann, first)),
        Refusal::Overtaken { subject: "task-1".into() }.into()
    );
    ops::undo(ann, second).unwrap();
    ops::undo(ann, first).unwrap();
}

#[test]
fn undo_does_not_blame_a_teammate_who_only_touched_the_task_that_waits() {
    let mut team = one_task();
    team.add(ANN, json!({ "name": "Check" }));
    let added = last_own(&team, ANN);
    team.edit(ANN, "1", json!({ "dependencies": ["2"] }));
    team.edit(BO, "1", json!({ "priority": "low" }));
    ops::leave_note(&mut team.copies[BO], "Plan", id(1), "His").unwrap();
    team.ann_then_bo();
    assert_eq!(
        cause_of(ops::undo(&mut team.copies[ANN], added)),
        Refusal::Overtaken { subject: "task-1".into() }.into()
    );
}

#[test]
fn undo_of_an_edit_that_lost_to_a_teammates_says_so() {
    let mut team = one_task();
    team.edit(ANN, "1", json!({ "name": "Hers" }));
    team.edit(BO, "1", json!({ "name": "His" }));
    let lost = last_own(&team, BO);
    team.ann_then_bo();
    assert_eq!(cause_of(ops::undo(&mut team.copies[BO], lost)), by_teammate("task-1"));
}

#[test]
fn shared_context_is_credited_to_whoever_saved_it() {
    let mut team = one_task();
    let mut save = |copy: usize, caller: &Caller, name: &str, content: &str| {
        let standard = from(json!({ "content": content }));
        ops::save_standard(&mut team.copies[copy], caller, PLAN, name, &standard)
            .unwrap()
            .position
            .unwrap()
    };
    let own = save(ANN, &Caller::person(None), "Tabs", "Hers");
    save(ANN, &agent(), "Names", "Her agent's");
    team.ann_then_bo();
    let activity = views::activity(&team.copies[BO], "Plan", None, 2).unwrap();
    let saved: Value =
        activity.iter().map(|it| json!([it.summary.subject.name, it.is_by_agent])).collect();
    assert_eq!(saved, json!([["Names", true], ["Tabs", false]]));

    team.copies[BO].save_standard("Tabs", json!({ "content": "His" }));
    team.ann_then_bo();
    assert_eq!(cause_of(ops::undo(&mut team.copies[ANN], own)), by_teammate("'Tabs'"));
}

#[test]
fn a_conflict_is_told_of_the_person_whose_change_lost() {
    let mut team = Team::with_tasks(json!(["Form", "Check"]));
    team.edit(ANN, "1", json!({ "description": "Hers" }));
    team.copies[BO].delete("1").unwrap();
    team.ann_then_bo();
    assert_eq!(told(&team, ANN, 1), json!([[null, "met_conflict"]]));
    assert_eq!(told(&team, BO, 1), json!([["Ann", "met_conflict"]]));
}

#[test]
fn a_change_that_loses_in_another_persons_repair_is_still_its_authors() {
    const CY: usize = 2;
    let mut team = one_task();
    team.sync(CY);
    let kept = team.log.len();
    team.edit(ANN, "1", json!({ "name": "Hers" }));
    team.ann_then_bo();
    team.edit(BO, "1", json!({ "description": "His" }));
    team.lost.extend(team.log.drain(kept..));
    team.edit(CY, "1", json!({ "name": "Third", "description": "Third" }));
    team.sync(CY);
    team.sync(BO);

    let conflicts = sharing::conflicts(&team.copies[BO], &agent(), PLAN).unwrap();
    let mut losers =
        Vec::from_iter(conflicts.iter().map(|it| [&it.differences[0].lost, &it.person]));
    losers.sort();
    assert_eq!(losers, [["Hers", "Ann"], ["His", "Bo"]]);
}

#[test]
fn a_task_made_of_a_conflict_goes_back_to_its_group_and_parent() {
    for (deleter, editor) in [(ANN, BO), (BO, ANN)] {
        let mut team = Team::with_tasks(
            json!([{ "name": "Form", "group": "Front", "parent": "Check" }, { "name": "Check" }]),
        );
        team.copies[deleter].delete("1").unwrap();
        team.edit(editor, "1", json!({ "description": "Two fields" }));
        let conflict = team.ann_then_bo().remove(0);
        sharing::settle_conflict(&mut team.copies[editor], "Plan", &conflict.id, Settlement::Take)
            .unwrap();
        let grouped =
            views::detail(&team.copies[editor], &agent(), PLAN, None, Some("Front")).unwrap();
        let task = &json!(grouped.tasks)[0];
        assert_eq!([&task["description"], &task["parent"]], ["Two fields", "task-2"]);
    }
}

#[test]
fn a_workflow_that_is_erased_and_joined_again_tells_of_that_and_offers_nothing_to_undo() {
    let mut team = one_task();
    team.copies[BO].archive("Plan");
    ops::erase_workflow(&mut team.copies[BO], &agent(), "Plan").unwrap();
    team.sync(BO);
    assert_eq!(told(&team, BO, 5), json!([["Ann", "shared"], ["tests", "erased_workflow"]]));
    assert_eq!(
        views::latest_to_reverse(&team.copies[BO], &agent(), PLAN, Direction::Undo).unwrap(),
        None
    );
}
