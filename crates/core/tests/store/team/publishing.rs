//! What is published, who is shown, and who is offered what.

use serde_json::{Value, json};
use workflow_core::model::{Direction, Invalid, Notice, Refusal};
use workflow_core::ops;
use workflow_core::sharing::{self, Membership, SyncState};
use workflow_core::{Caller, Store, Timestamp, transfer, views};

use super::{ANN, BO, Team};
use crate::in_plan;
use crate::support::{DAY, PLAN, agent, cause_of, from, id};

fn save_standard(team: &mut Team, copy: usize, name: &str, standard: Value) {
    in_plan::save_standard(&mut team.stores[copy], name, standard).unwrap();
}

fn claim(team: &mut Team, copy: usize) -> Result<String, Vec<Notice>> {
    let claimed = in_plan::claim(&mut team.stores[copy], json!({})).unwrap().value;
    claimed.briefing.map(|briefing| briefing.task.name).ok_or(claimed.notices)
}

#[test]
fn only_the_present_plan_and_the_context_that_it_uses_are_published() {
    let tasks =
        json!([{ "name": "Fill orders", "files": ["src/a.rs"], "description": "SECRET draft" }]);
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan", "tasks": tasks }));
    team.edit(ANN, "1", json!({ "description": "Reads /etc/keys.rs" }));
    let ann = &mut team.stores[ANN];
    for (path, text) in
        [("src/a.rs", "Used"), ("src/b.rs", "SECRET later"), ("/etc/keys.rs", "SECRET")]
    {
        in_plan::summarise(ann, path, json!({ "description": text })).unwrap();
    }
    for (table, text) in [("orders", "Used"), ("salaries", "SECRET")] {
        in_plan::save_schema(ann, table, json!({ "description": text })).unwrap();
    }
    save_standard(&mut team, ANN, "Rust", json!({ "content": "Used", "applies_to": ["*.rs"] }));
    save_standard(&mut team, ANN, "Css", json!({ "content": "SECRET", "applies_to": ["*.css"] }));
    let creator = Caller::person(Some(team.project(ANN)));
    let other = json!({ "feature_name": "SECRET", "tasks": [{ "name": "SECRET" }] });
    ops::create_workflow(&mut team.stores[ANN], &creator, &from(other)).unwrap();

    let told = sharing::publication(&team.stores[ANN], &creator, "Plan").unwrap();
    assert_eq!(
        json!([told.context.files, told.context.tables, told.context.standards]),
        json!([["src/a.rs"], ["orders"], ["Rust"]])
    );
    let mut team = team.shared();
    ops::add_tasks(
        &mut team.stores[ANN],
        &creator,
        Some("SECRET"),
        &from(json!({ "task": { "name": "SECRET" } })),
    )
    .unwrap();
    ops::archive_workflow(&mut team.stores[ANN], &creator, "Plan").unwrap();
    for copy in [ANN, BO] {
        team.sync(copy);
    }
    let folder = team.folder.path().file_name().unwrap().to_str().unwrap();
    assert!(!team.published().contains("SECRET") && !team.published().contains(folder));
    let briefing = views::task_briefing(&team.stores[BO], &agent(), PLAN, "1", 5_000).unwrap();
    assert_eq!(json!(briefing).to_string().matches("Used").count(), 3);

    ops::edit_workflow(&mut team.stores[ANN], &creator, PLAN, &from(json!({ "unarchive": true })))
        .unwrap();
    team.add(ANN, json!({ "name": "Tidy src/b.rs" }));
    team.sync(ANN);
    assert!(!team.published().contains("SECRET"), "nobody has agreed to it yet");
    team.share(ANN);
    team.sync(ANN);
    assert_eq!(team.published().matches("SECRET").count(), 1);
}

#[test]
fn people_appear_by_name_and_only_ones_own_changes_can_be_undone() {
    let mut team = Team::with_tasks(json!([{ "name": "One" }]));
    ops::leave_note(&mut team.stores[BO], "Plan", id(1), "Mine").unwrap();
    let own = views::history_position(&team.stores[BO]).unwrap();
    in_plan::claim(&mut team.stores[ANN], json!({ "agent": "api" })).unwrap();
    ops::leave_note(&mut team.stores[ANN], "Plan", id(1), "Hers").unwrap();
    team.ann_then_bo();

    let bo = &mut team.stores[BO];
    let activity = views::activity(bo, "Plan", None, 10).unwrap();
    let told: Value =
        activity.iter().map(|it| json!([it.who, it.summary.kind, it.offers])).collect();
    let expected = json!([
        ["Ann", "noted", null],
        ["api · Ann", "claimed", null],
        [null, "noted", "undo"],
        ["Ann", "shared", null]
    ]);
    assert_eq!(told, expected);
    let authors: Vec<_> =
        views::task_panel(bo, "Plan", "1").unwrap().notes.into_iter().map(|n| n.author).collect();
    assert_eq!(authors, [Some("Ann".to_owned()), None]);
    assert_eq!(views::latest_to_reverse(bo, &agent(), PLAN, Direction::Undo).unwrap(), Some(own));
    assert_eq!(cause_of(ops::undo(bo, activity[0].position)), Invalid::Irreversible.into());
    assert_eq!(
        sharing::share_status(bo, &agent(), "Plan").unwrap().unwrap().people,
        ["Bo", "Ann", "Cy"]
    );
}

#[test]
fn an_agent_takes_its_own_persons_tasks_and_unassigned_ones() {
    let tasks = json!([{ "name": "Hers", "subtasks": [{ "name": "Her part" }] }, { "name": "His" }, { "name": "Free" }]);
    let mut team = Team::with_tasks(tasks);
    for (task, name) in [(1, "me"), (2, "bo")] {
        in_plan::change_by_hand(&mut team.stores[ANN], &[id(task)], json!({ "assignee": name }))
            .unwrap();
    }
    team.add(ANN, json!({ "name": "Her new part", "parent": "1" }));
    team.ann_then_bo();
    assert_eq!([(); 2].map(|()| claim(&mut team, BO).unwrap()), ["His", "Free"]);
    assert_eq!(claim(&mut team, BO).unwrap_err(), [Notice::AllAssigned]);
    let named = in_plan::claim(&mut team.stores[BO], json!({ "task_id": "Her part" }));
    assert_eq!(cause_of(named), Refusal::Assigned { task: id(4), assignee: "Ann".into() }.into());
    team.ann_then_bo();
    assert_eq!(claim(&mut team, ANN).unwrap(), "Her part");
}

#[test]
fn a_stopped_copy_is_whole_and_its_own_and_can_go_on_later() {
    let mut team = Team::with_tasks(json!([{ "name": "One" }]));
    claim(&mut team, ANN).unwrap();
    team.ann_then_bo();
    assert_eq!(claim(&mut team, BO), Err(vec![Notice::RestInFlight]));
    sharing::stop_sharing(&mut team.stores[BO], &agent(), "Plan").unwrap();
    assert_eq!(claim(&mut team, BO).unwrap(), "One", "a teammate's claim lapses");
    team.add(BO, json!({ "name": "Alone" }));
    assert!(sharing::outgoing(&mut team.stores[BO], team.workflow).unwrap().is_none());
    assert_eq!(sharing::share_statuses(&team.stores[BO],).unwrap()[0].state, SyncState::Stopped);

    team.share_with(BO, &Default::default());
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN)[1]["id"], "task-b1");
    ops::archive_workflow(&mut team.stores[BO], &agent(), "Plan").unwrap();
    ops::erase_workflow(&mut team.stores[BO], &agent(), "Plan").unwrap();
    assert_eq!(sharing::membership(&team.stores[BO], team.workflow).unwrap(), Membership::Erased);
}

#[test]
fn a_copy_adds_nothing_until_it_has_a_letter() {
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan" }));
    team.share_with(ANN, &Default::default());
    team.sync(ANN);
    team.fetch(BO);
    let early = in_plan::add(&mut team.stores[BO], json!({ "task": { "name": "A" } }));
    assert_eq!(cause_of(early), Refusal::NoLetterYet.into());
    team.sync(2);
    team.exchange(BO, false);
    team.fetch(BO);
    assert_eq!(team.add(BO, json!({ "name": "A" })), "task-c1");
}

#[test]
fn sharing_that_was_called_off_before_its_first_push_leaves_the_past_private() {
    let plan = json!({ "feature_name": "Plan", "tasks": [{ "name": "SECRET" }] });
    let mut team = Team::before_sharing(plan);
    save_standard(&mut team, ANN, "Tabs", json!({ "content": "SECRET" }));
    team.share(ANN);
    sharing::stop_sharing(&mut team.stores[ANN], &agent(), "Plan").unwrap();
    team.edit(ANN, "1", json!({ "name": "Public" }));
    save_standard(&mut team, ANN, "Tabs", json!({ "content": "Public" }));
    let published = team.shared().published();
    assert_eq!(["SECRET", "Public"].map(|text| published.matches(text).count()), [0, 2]);
}

#[test]
fn an_agent_that_waits_is_told_of_a_claim_that_a_teammate_has_long_held() {
    let mut team = Team::with_tasks(json!([{ "name": "One" }]));
    claim(&mut team, ANN).unwrap();
    team.ann_then_bo();
    assert_eq!(claim(&mut team, BO), Err(vec![Notice::RestInFlight]));
    let tomorrow = || Timestamp(Timestamp::now().0 + DAY);
    team.stores[BO] = Store::open(team.stores[BO].folder()).unwrap().with_clock(tomorrow);
    let long_held = Notice::HeldByTeammates(vec![id(1)]);
    assert_eq!(claim(&mut team, BO), Err(vec![Notice::RestInFlight, long_held]));
}

#[test]
fn paths_outside_the_project_stay_with_whoever_wrote_them() {
    let outside = ["/home/SECRET/a.md", "~/SECRET.md", "../SECRET/b.rs", "C:/SECRET/c.rs"];
    let files = [&["src/a.rs"][..], &outside].concat();
    for hears_reply in [true, false] {
        let mut team = Team::with_tasks(json!([{ "name": "One", "files": files }]));
        team.add(ANN, json!({ "name": "Two", "files": files }));
        let done = json!({ "notes": "Done", "modified_files": files });
        in_plan::complete(&mut team.stores[ANN], "2", done).unwrap();
        team.exchange(ANN, hears_reply);
        team.sync(BO);
        assert_eq!(team.tasks(BO)[0]["files"], json!(["src/a.rs"]));
        team.edit(BO, "1", json!({ "files": ["src/b.rs"] }));
        team.sync(BO);
        assert_eq!(team.ann_then_bo(), []);

        assert!(!team.published().contains("SECRET"));
        assert_eq!(team.tasks(ANN)[0]["files"], json!([&["src/b.rs"][..], &outside].concat()));
        assert_eq!(team.tasks(ANN)[1]["files"], json!(files));
        assert_eq!(in_plan::record(&team.stores[ANN], "2").output.modified_files, files);
    }
}

#[test]
fn a_wait_from_before_sharing_is_no_work_in_a_teammates_reports() {
    let mut team =
        Team::before_sharing(json!({ "feature_name": "Plan", "tasks": [{ "name": "One" }] }));
    claim(&mut team, ANN).unwrap();
    let asking = json!({ "status": "blocked", "note": "Which?" });
    in_plan::update(&mut team.stores[ANN], "1", asking).unwrap();
    let tomorrow = || Timestamp(Timestamp::now().0 + DAY);
    team.stores[ANN] = Store::open(team.stores[ANN].folder()).unwrap().with_clock(tomorrow);
    let answer = from(json!({ "status": "pending" }));
    ops::change_tasks(&mut team.stores[ANN], "Plan", &[id(1)], &answer, None).unwrap();
    let team = team.shared();
    let [hers, his] = [ANN, BO].map(|copy| {
        json!(transfer::export(&team.stores[copy], &agent(), PLAN).unwrap().tasks[0].pauses)
    });
    assert_eq!(hers.as_array().unwrap().len(), 1);
    assert_eq!(his, hers);
}
