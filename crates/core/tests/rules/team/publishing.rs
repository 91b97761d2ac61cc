//! What is published, who is shown, and who is offered what.

use workflow_core::model::{Direction, Invalid, Refusal};
use workflow_core::sharing::{self, Membership, SyncState};
use workflow_core::{Timestamp, transfer};

use super::{ANN, BO, Team};
use crate::support::*;

fn save_standard(team: &mut Team, copy: usize, name: &str, standard: Value) {
    team.copies[copy].save_standard(name, standard);
}

fn claim(team: &mut Team, copy: usize) -> Result<String, Vec<Notice>> {
    let claimed = team.copies[copy].claim().value;
    claimed.briefing.map(|briefing| briefing.task.name).ok_or(claimed.notices)
}

#[test]
fn only_the_present_plan_and_the_context_that_it_uses_are_published() {
    let tasks =
        json!([{ "name": "Fill orders", "files": ["src/a.rs"], "description": "SECRET draft" }]);
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan", "tasks": tasks }));
    team.edit(ANN, "1", json!({ "description": "Reads /etc/keys.rs" }));
    let ann = &mut team.copies[ANN];
    for (path, text) in
        [("src/a.rs", "Used"), ("src/b.rs", "SECRET later"), ("/etc/keys.rs", "SECRET")]
    {
        ann.summarise(path, json!({ "description": text }));
    }
    for (table, text) in [("orders", "Used"), ("salaries", "SECRET")] {
        ann.save_schema(table, json!({ "description": text }));
    }
    save_standard(&mut team, ANN, "Rust", json!({ "content": "Used", "applies_to": ["*.rs"] }));
    save_standard(&mut team, ANN, "Css", json!({ "content": "SECRET", "applies_to": ["*.css"] }));
    let creator = Caller::person(Some(team.project(ANN)));
    let other = json!({ "feature_name": "SECRET", "tasks": ["SECRET"] });
    ops::create_workflow(&mut team.copies[ANN], &creator, &from(other)).unwrap();

    let told = sharing::publication(&team.copies[ANN], &creator, "Plan").unwrap();
    assert_eq!(
        json!([told.context.files, told.context.tables, told.context.standards]),
        json!([["src/a.rs"], ["orders"], ["Rust"]])
    );
    let mut team = team.shared();
    ops::add_tasks(
        &mut team.copies[ANN],
        &creator,
        Some("SECRET"),
        &from(json!({ "task": { "name": "SECRET" } })),
    )
    .unwrap();
    ops::archive_workflow(&mut team.copies[ANN], &creator, "Plan").unwrap();
    for copy in [ANN, BO] {
        team.sync(copy);
    }
    let folder = team.folder.path().file_name().unwrap().to_str().unwrap();
    assert!(!team.published().contains("SECRET") && !team.published().contains(folder));
    let briefing = team.copies[BO].briefing_within("1", 5_000);
    assert_eq!(json!(briefing).to_string().matches("Used").count(), 3);

    ops::edit_workflow(&mut team.copies[ANN], &creator, PLAN, &from(json!({ "unarchive": true })))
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
    let mut team = Team::with_tasks(json!(["One"]));
    ops::leave_note(&mut team.copies[BO], "Plan", id(1), "Mine").unwrap();
    let own = views::history_position(&team.copies[BO]).unwrap();
    team.copies[ANN].claim_with(json!({ "agent": "api" }));
    ops::leave_note(&mut team.copies[ANN], "Plan", id(1), "Hers").unwrap();
    team.ann_then_bo();

    let bo = &mut team.copies[BO];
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
    let tasks = json!([{ "name": "Hers", "subtasks": ["Her part"] }, { "name": "His" }, { "name": "Free" }]);
    let mut team = Team::with_tasks(tasks);
    for (task, name) in [(1, "me"), (2, "bo")] {
        team.copies[ANN].change_by_hand(&[id(task)], json!({ "assignee": name })).unwrap();
    }
    team.add(ANN, json!({ "name": "Her new part", "parent": "1" }));
    team.ann_then_bo();
    assert_eq!([(); 2].map(|()| claim(&mut team, BO).unwrap()), ["His", "Free"]);
    assert_eq!(claim(&mut team, BO).unwrap_err(), [Notice::AllAssigned]);
    let named = team.copies[BO].try_claim(json!({ "task_id": "Her part" }));
    assert_eq!(cause_of(named), Refusal::Assigned { task: id(4), assignee: "Ann".into() }.into());
    team.ann_then_bo();
    assert_eq!(claim(&mut team, ANN).unwrap(), "Her part");
}

#[test]
fn a_stopped_copy_is_whole_and_its_own_and_can_go_on_later() {
    let mut team = Team::with_tasks(json!(["One"]));
    claim(&mut team, ANN).unwrap();
    team.ann_then_bo();
    assert_eq!(claim(&mut team, BO), Err(vec![Notice::RestInFlight]));
    sharing::stop_sharing(&mut team.copies[BO], &agent(), "Plan").unwrap();
    assert_eq!(claim(&mut team, BO).unwrap(), "One", "a teammate's claim lapses");
    team.add(BO, json!({ "name": "Alone" }));
    assert!(sharing::outgoing(&mut team.copies[BO], team.workflow).unwrap().is_none());
    assert_eq!(sharing::share_statuses(&team.copies[BO],).unwrap()[0].state, SyncState::Stopped);

    team.share_with(BO, &Default::default());
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN)[1]["id"], "task-b1");
    team.copies[BO].archive("Plan");
    ops::erase_workflow(&mut team.copies[BO], &agent(), "Plan").unwrap();
    assert_eq!(sharing::membership(&team.copies[BO], team.workflow).unwrap(), Membership::Erased);
}

#[test]
fn a_copy_adds_nothing_until_it_has_a_letter() {
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan" }));
    team.share_with(ANN, &Default::default());
    team.sync(ANN);
    team.fetch(BO);
    let early = team.copies[BO].try_add(json!("A"));
    assert_eq!(cause_of(early), Refusal::NoLetterYet.into());
    team.sync(2);
    team.exchange(BO, false);
    team.fetch(BO);
    assert_eq!(team.add(BO, json!({ "name": "A" })), "task-c1");
}

#[test]
fn sharing_that_was_called_off_before_its_first_push_leaves_the_past_private() {
    let plan = json!({ "feature_name": "Plan", "tasks": ["SECRET"] });
    let mut team = Team::before_sharing(plan);
    save_standard(&mut team, ANN, "Tabs", json!({ "content": "SECRET" }));
    team.share(ANN);
    sharing::stop_sharing(&mut team.copies[ANN], &agent(), "Plan").unwrap();
    team.edit(ANN, "1", json!({ "name": "Public" }));
    save_standard(&mut team, ANN, "Tabs", json!({ "content": "Public" }));
    let published = team.shared().published();
    assert_eq!(["SECRET", "Public"].map(|text| published.matches(text).count()), [0, 2]);
}

#[test]
fn an_agent_that_waits_is_told_of_a_claim_that_a_teammate_has_long_held() {
    let mut team = Team::with_tasks(json!(["One"]));
    claim(&mut team, ANN).unwrap();
    team.ann_then_bo();
    assert_eq!(claim(&mut team, BO), Err(vec![Notice::RestInFlight]));
    let tomorrow = || Timestamp(Timestamp::now().0 + DAY);
    team.copies[BO] =
        Client::in_plan(Store::open(team.copies[BO].folder()).unwrap().with_clock(tomorrow));
    let long_held = Notice::ClaimedByTeammates(vec![id(1)]);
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
        team.copies[ANN].complete("2", done);
        team.exchange(ANN, hears_reply);
        team.sync(BO);
        assert_eq!(team.tasks(BO)[0]["files"], json!(["src/a.rs"]));
        team.edit(BO, "1", json!({ "files": ["src/b.rs"] }));
        team.sync(BO);
        assert_eq!(team.ann_then_bo(), []);

        assert!(!team.published().contains("SECRET"));
        assert_eq!(team.tasks(ANN)[0]["files"], json!([&["src/b.rs"][..], &outside].concat()));
        assert_eq!(team.tasks(ANN)[1]["files"], json!(files));
        assert_eq!(team.copies[ANN].record("2").output.modified_files, files);
    }
}

#[test]
fn a_wait_from_before_sharing_is_no_work_in_a_teammates_reports() {
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan", "tasks": ["One"] }));
    claim(&mut team, ANN).unwrap();
    let asking = json!({ "status": "blocked", "note": "Which?" });
    team.copies[ANN].update("1", asking);
    let tomorrow = || Timestamp(Timestamp::now().0 + DAY);
    team.copies[ANN] =
        Client::in_plan(Store::open(team.copies[ANN].folder()).unwrap().with_clock(tomorrow));
    let answer = from(json!({ "status": "pending" }));
    ops::change_tasks(&mut team.copies[ANN], "Plan", &[id(1)], &answer, None).unwrap();
    let team = team.shared();
    let [hers, his] = [ANN, BO].map(|copy| {
        json!(transfer::export(&team.copies[copy], &agent(), PLAN).unwrap().tasks[0].pauses)
    });
    assert_eq!(hers.as_array().unwrap().len(), 1);
    assert_eq!(his, hers);
}
