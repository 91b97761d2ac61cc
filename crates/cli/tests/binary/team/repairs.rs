//! A log that the remote has lost or spoiled.

use serde_json::json;

use super::{Host, Person, sync_in_turn, team};
use crate::support::assert_mentions;

fn add(person: &Person, name: &str) {
    person.run(&["add", "Plan", name]);
}

#[track_caller]
fn assert_stopped(host: &Host, person: &Person, kind: &str, way_forward: &str) {
    let (before, refs) = (person.tasks(), host.git(&["for-each-ref"]));
    assert_mentions(person.refused(&["sync"]), &[way_forward]);
    assert_eq!(person.status()["trouble"]["kind"], kind);
    assert_eq!((person.tasks(), host.git(&["for-each-ref"])), (before, refs));
}

#[track_caller]
fn assert_level(people: [&Person; 2], names: &[&str]) {
    for at in [0, 1, 0] {
        people[at].sync();
    }
    assert_eq!(people[0].names(), json!(names));
    assert_eq!(people[0].tasks(), people[1].tasks());
    assert_eq!(people[0].status()["state"], "synced");
}

/// Pushes a commit that no release of ours would make.
fn plant(host: &Host, person: &Person, file: &str, content: &str) {
    person.git(&["fetch", "--quiet", "origin", &host.refs()]);
    person.git(&["checkout", "--quiet", "FETCH_HEAD"]);
    person.git(&["rm", "--quiet", "changes.jsonl"]);
    std::fs::write(person.clone.join(file), content).unwrap();
    person.git(&["add", file]);
    person.git(&["commit", "--quiet", "-m", "Planted"]);
    person.git(&["push", "--quiet", "origin", &format!("HEAD:{}", host.refs())]);
}

#[test]
fn a_missing_or_rewound_ref_is_put_back_by_whoever_repairs_it() {
    for kind in ["missing", "rewound"] {
        let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
        let early = host.tip();
        add(&ann, "Sent");
        sync_in_turn([&ann, &bo]);
        match kind {
            "missing" => host.git(&["update-ref", "-d", &host.refs()]),
            _ => host.git(&["update-ref", &host.refs(), &early]),
        };
        add(&bo, "Pending");
        assert_stopped(&host, &bo, kind, "sync --repair");
        assert_stopped(&host, &ann, kind, "sync --repair");
        assert_mentions(bo.run(&["sync", "--repair"]), &["repaired"]);
        assert_mentions(bo.run(&["history", "-n", "1"]), &["repaired the remote's copy of 'Plan'"]);
        assert_level([&ann, &bo], &["First", "Sent", "Pending"]);
    }
}

#[test]
fn a_log_that_went_another_way_is_merged_with_no_text_lost() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    let early = host.tip();
    for (person, name) in [(&ann, "Hers"), (&bo, "His")] {
        host.git(&["update-ref", &host.refs(), &early]);
        add(person, name);
        person.run(&["done", "Plan", "1", "--notes", name]);
        person.sync();
    }
    assert_stopped(&host, &ann, "rewound", "sync --repair");
    ann.run(&["sync", "--repair"]);
    assert_level([&ann, &bo], &["First", "Hers", "His"]);
    assert_mentions(bo.run(&["conflicts"]), &["kept: His", "lost: Hers"]);
}

#[test]
fn lost_commits_that_nobody_contested_come_back_as_they_were_and_once() {
    let (host, [ann, bo, cy]) = team(["Ann", "Bo", "Cy"], json!(["First", "Second", "Third"]));
    let early = host.tip();
    let mut agent = ann.sidecar();
    agent.call("edit_task", json!({ "task_id": 1, "task": { "name": "Renamed" } }));
    agent.call("delete_task", json!({ "task_id": 2 }));
    agent.close();
    ann.sync();
    cy.run(&["done", "Plan", "3"]);
    sync_in_turn([&cy, &ann]);
    host.git(&["update-ref", &host.refs(), &early]);
    add(&bo, "His");
    bo.sync();

    for person in [&ann, &cy] {
        person.run(&["sync", "--repair"]);
        assert_level([person, &bo], &["Renamed", "Third", "His"]);
    }
    for person in [&ann, &bo, &cy] {
        let history = person.run(&["history", "Plan"]);
        let told = ["name from", "deleted task-2", "completed task-3", "added task-b1"];
        assert_eq!(told.map(|kind| history.matches(kind).count()), [1; 4], "{history}");
        assert_eq!(person.status()["conflicts"], 0);
    }
    let history = bo.run(&["history", "Plan"]);
    assert_mentions(history.lines().find(|line| line.contains("completed")).unwrap(), &["Cy"]);
}

/// Her store stays, and her clone has none of the log.
fn clone_again(host: &Host, person: &Person) {
    std::fs::remove_dir_all(person.clone.join(".git")).unwrap();
    person.git(&["init", "--quiet"]);
    person.git(&["remote", "add", "origin", host.remote.to_str().unwrap()]);
}

#[test]
fn a_repair_by_a_clone_that_lacks_the_lost_commits_keeps_what_they_deleted_deleted() {
    for repairs in [0, 1] {
        let tasks = json!(["First", "Second", { "name": "Third", "dependencies": [1, 2] }]);
        let (host, people) = team(["Ann", "Bo", "Cy"], tasks);
        let [ann, bo, cy] = &people;
        let early = host.tip();
        let mut agent = ann.sidecar();
        agent.call("delete_task", json!({ "task_id": 2 }));
        agent.call("edit_task", json!({ "task_id": 3, "dependencies": [] }));
        agent.close();
        sync_in_turn([ann, bo]);
        host.git(&["update-ref", &host.refs(), &early]);
        add(cy, "His");
        cy.sync();

        let person = &people[repairs];
        clone_again(&host, person);
        person.run(&["sync", "--repair"]);
        assert_level([person, cy], &["First", "Third", "His"]);
        assert!(cy.tasks()[1]["dependencies"].as_array().is_none_or(Vec::is_empty));
        assert_eq!(cy.status()["conflicts"], 0);
    }
}

#[test]
fn a_teammate_who_missed_a_deletion_is_asked_when_the_log_starts_anew() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First", "Second"]));
    ann.sidecar().call("delete_task", json!({ "task_id": 2 }));
    ann.sync();
    host.git(&["update-ref", "-d", &host.refs()]);
    clone_again(&host, &ann);
    ann.run(&["sync", "--repair"]);
    assert!(!json!(host.entries()).to_string().contains("Second"));
    bo.run(&["sync", "--repair"]);
    assert_level([&ann, &bo], &["First"]);
    assert_mentions(ann.run(&["conflicts"]), &["Second"]);
}

#[test]
fn a_log_that_no_clone_has_any_more_is_published_from_the_store() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    add(&bo, "His");
    host.git(&["update-ref", "-d", &host.refs()]);
    clone_again(&host, &ann);
    ann.run(&["sync", "--repair"]);
    assert_stopped(&host, &bo, "rewound", "sync --repair");
    bo.run(&["sync", "--repair"]);
    assert_level([&ann, &bo], &["First", "His"]);
    assert_eq!(ann.status()["conflicts"], 0);
}

#[test]
fn an_invalid_commit_is_taken_off_and_all_before_it_stays() {
    for file in ["changes.jsonl", "README.md"] {
        let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
        add(&ann, "Sent");
        ann.sync();
        plant(&host, &host.person("Cy"), file, "Hello");
        let planted = host.tip();
        add(&bo, "Pending");
        bo.refused(&["sync"]);
        assert_stopped(&host, &bo, "invalid", "sync --repair");
        bo.run(&["sync", "--repair"]);
        assert_level([&ann, &bo], &["First", "Sent", "Pending"]);
        assert_mentions(bo.git(&["for-each-ref"]), &[&planted]);
    }
}

#[test]
fn a_newer_release_stops_the_sync_and_no_repair_overrules_it() {
    let (host, [ann]) = team(["Ann"], json!(["First"]));
    plant(&host, &host.person("Cy"), "changes.jsonl", "{\"format\":99}\n");
    let tip = host.tip();
    add(&ann, "Pending");
    assert_stopped(&host, &ann, "too_new", "Update it here");
    ann.refused(&["sync", "--repair"]);
    let claim = ann.sidecar().call("claim_task", json!({}));
    assert_mentions(&claim["warnings"], &["has not heard of this claim", "newer"]);
    assert_eq!(host.tip(), tip);
}

#[test]
fn the_projects_own_history_pushed_over_the_log_is_mended_by_one_repair() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    ann.git(&["commit", "--quiet", "--allow-empty", "-m", "Code"]);
    ann.git(&["push", "--quiet", "--force", "origin", &format!("HEAD:{}", host.refs())]);
    add(&bo, "Pending");
    bo.run(&["sync", "--repair"]);
    assert_level([&ann, &bo], &["First", "Pending"]);
}
