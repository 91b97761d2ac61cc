//! What arrives is read by its format, and held to the rules.

use uuid::Uuid;
use workflow_core::model::TroubleKind;
use workflow_core::{sharing, transfer};

use super::{ANN, BO, Team, model};
use crate::support::*;

/// A log in format 1, with each kind of record. A blank line ends a commit.
const FORMAT_1: &str = include_str!("format-1.jsonl");

fn commit(team: &Team, changes: &Value) -> Vec<u8> {
    let header = json!({ "format": 1, "workflow": team.workflow, "number": team.log.len() + 1, "person": "Cy", "letters": 2 });
    let entry = json!({ "id": Uuid::new_v4(), "at": 0, "action": "edit_task", "changes": changes });
    format!("{header}\n{entry}\n").into_bytes()
}

fn uuids(store: &Store, workflow: &str) -> Vec<Uuid> {
    let plan = transfer::export(store, &agent(), Some(workflow)).unwrap();
    plan.uuid.into_iter().chain(plan.tasks.iter().filter_map(|task| task.uuid)).collect()
}

#[test]
fn a_commit_that_breaks_a_rule_is_refused_whole_and_those_before_it_are_kept() {
    let tasks = json!([{ "name": "One" }, { "name": "Two", "dependencies": ["1"] }, { "name": "Three", "subtasks": [{ "name": "Four" }] }]);
    let mut team = Team::with_tasks(tasks);
    let private = json!({ "feature_name": "Private", "tasks": [{ "name": "Mine" }] });
    ops::create_workflow(&mut team.copies[BO], &Caller::person(None), &from(private)).unwrap();
    let [plan, one, two, three, _] = uuids(&team.copies[BO], "Plan")[..] else { panic!() };
    let [other_plan, other_task] = uuids(&team.copies[BO], "Private")[..] else { panic!() };
    let new = Uuid::new_v4();
    let change = |verb, entity, uuid, fields| json!({ "do": verb, "entity": entity, "uuid": uuid, "fields": fields });
    let edit = |fields| change("edit", "task", one, fields);
    let task = |id| json!({ "id": id, "name": "New", "status": "pending", "created_at": 0 });
    let summary = json!({ "file": { "summary": { "description": "Keys" }, "stamp": null } });
    let changes = [
        edit(json!({ "name": "x".repeat(501) })),
        edit(json!({ "name": " " })),
        edit(json!({ "description": "x".repeat(256 * 1024 + 1) })),
        edit(json!({ "status": "completed" })),
        edit(json!({ "status": "levitating" })),
        edit(json!({ "estimated_minutes": -1 })),
        edit(json!({ "started_at": i64::MAX })),
        edit(json!({ "started_at": -100_000_000_000_000_i64 })),
        edit(json!({ "origin": { "pauses": [{ "start": "-005000-01-01T00:00:00Z" }] } })),
        change(
            "make",
            "note",
            new,
            json!({ "task": one, "number": 2_000_000_000, "kind": "answer", "at": 0 }),
        ),
        edit(json!({ "id": "task-9" })),
        edit(json!({ "key": "7" })),
        edit(json!({ "holder": "fox-1" })),
        edit(json!({ "holder": { "person": "Cy", "id": "fox-1" } })),
        edit(json!({ "workflow": other_plan })),
        edit(json!({ "group": new })),
        edit(json!({ "parent": new })),
        edit(json!({ "parent": one })),
        edit(json!({ "parent": other_task })),
        change("edit", "task", other_task, json!({ "name": "Theirs now" })),
        change("make", "task", other_task, task("task-c1")),
        change("make", "task", new, task("task-1")),
        change("make", "task", new, task("task-4294967295")),
        change("edit", "task", new, json!({ "name": "Nobody" })),
        change("remove", "task", one, json!({})),
        change("remove", "task", three, json!({})),
        change("remove", "workflow", plan, json!({})),
        change("edit", "workflow", plan, json!({ "project": new })),
        change("edit", "workflow", other_plan, json!({ "name": "Theirs now" })),
        change("make", "dependency", one, json!({ "depends_on": two })),
        change("make", "dependency", one, json!({ "depends_on": other_task })),
        change("make", "dependency", other_task, json!({ "depends_on": one })),
        change("make", "output", other_task, json!({ "notes": "Planted" })),
        change(
            "make",
            "note",
            new,
            json!({ "task": other_task, "number": 1, "kind": "answer", "at": 0 }),
        ),
        change("make", "shared_item", new, json!({ "name": "../../.ssh/config", "body": summary })),
        change("make", "setting", new, json!({})),
        change("make", "project", new, json!({})),
    ];
    let garbled: [&[u8]; 4] = [b"", b"\xff\xfe", b"{\"format\":1}", &[b'['; 100_000]];
    let good = edit(json!({ "description": "Part of a bad commit" }));
    type Content<'a> = Box<dyn Fn(&Team) -> Vec<u8> + 'a>;
    let mut contents: Vec<Content> = Vec::new();
    for changes in changes.map(|change| json!([good, change])) {
        contents.push(Box::new(move |team| commit(team, &changes)));
    }
    for content in garbled {
        contents.push(Box::new(move |_| content.to_vec()));
    }
    contents.push(Box::new(|team| team.log.last().unwrap().content.clone()));

    let private = json!(transfer::export(&team.copies[BO], &agent(), Some("Private")).unwrap());
    for (number, content) in contents.into_iter().enumerate() {
        team.edit(ANN, "2", json!({ "description": number.to_string() }));
        team.sync(ANN);
        team.edit(BO, "3", json!({ "description": number.to_string() }));
        team.append(content(&team));
        let trouble = team.fetch(BO).trouble.unwrap_or_else(|| panic!("{number} was accepted"));
        assert_eq!(trouble.kind, TroubleKind::Invalid, "{number}: {trouble}");
        let tasks = team.tasks(BO);
        let descriptions = json!([0, 1, 2].map(|at| &tasks[at]["description"]));
        assert_eq!(descriptions, json!([null, number.to_string(), number.to_string()]));
        team.log.pop();
    }
    team.append(commit(&team, &json!([good])));
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(BO)[0]["description"], "Part of a bad commit", "alone, it is taken");
    assert_eq!(
        json!(transfer::export(&team.copies[BO], &agent(), Some("Private")).unwrap()),
        private
    );
}

#[test]
fn a_newer_format_stops_the_sync_and_loses_nothing() {
    let mut team = Team::with_tasks(json!(["One"]));
    team.append(b"{\"format\":99,\"anything\":[]}\nin any shape".into());
    team.edit(BO, "1", json!({ "description": "Pending" }));
    let before = model::state(&team.copies[BO], "Bo");
    assert_eq!(team.fetch(BO).trouble.unwrap().kind, TroubleKind::TooNew);
    assert_eq!(model::state(&team.copies[BO], "Bo"), before);
    assert_eq!(sharing::share_statuses(&team.copies[BO],).unwrap()[0].pending, 1);
}

#[test]
fn a_log_in_format_1_is_read() {
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan" }));
    FORMAT_1.replace('\r', "").split("\n\n").for_each(|commit| drop(team.append(commit.into())));
    let header: Value = serde_json::from_str(FORMAT_1.lines().next().unwrap()).unwrap();
    team.workflow = from(header["workflow"].clone());
    assert_eq!(team.fetch(2).trouble, None);
    let state = model::state(&team.copies[2], "Cy");
    assert_eq!(state, serde_json::from_str::<Value>(include_str!("format-1.json")).unwrap());
}

#[test]
fn no_number_that_is_taken_makes_a_copy_write_what_the_others_refuse() {
    for number in [1_000_000_000, 1_999_999_999, 2_000_000_000_u32] {
        let mut team = Team::with_tasks(json!(["One"]));
        let one = uuids(&team.copies[BO], "Plan")[1];
        let make = |entity, fields| json!({ "do": "make", "entity": entity, "uuid": Uuid::new_v4(), "fields": fields });
        let changes = json!([
            make(
                "task",
                json!({ "id": format!("task-b{number}"), "name": "Far", "status": "pending", "created_at": 0 })
            ),
            make("group", json!({ "id": format!("group-b{number}"), "name": "Far" })),
            make(
                "note",
                json!({ "task": one, "number": 1_000_000_000, "kind": "checkpoint", "at": 0, "text": "Far" })
            ),
        ]);
        team.append(commit(&team, &changes));
        assert_eq!(team.fetch(BO).trouble, None);
        for name in ["Next", "After"] {
            team.add(BO, json!({ "name": name, "group": name }));
            ops::leave_note(&mut team.copies[BO], "Plan", crate::support::id(1), name).unwrap();
        }
        [BO, ANN].into_iter().for_each(|copy| drop(team.sync(copy)));
        assert_eq!(team.tasks(ANN).as_array().unwrap().len(), 4);
        assert_eq!(team.tasks(ANN), team.tasks(BO));
    }
}
