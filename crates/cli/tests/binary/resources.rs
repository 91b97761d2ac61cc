//! Reports and templates as resources, in both eras of the protocol.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::protocol::modern;
use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

fn listed(sidecar: &mut Sidecar) -> Value {
    sidecar.request("resources/list", json!({}))["result"]["resources"].take()
}

fn read(sidecar: &mut Sidecar, uri: &str) -> Value {
    sidecar.request("resources/read", json!({ "uri": uri }))
}

fn text(sidecar: &mut Sidecar, uri: &str) -> String {
    let reply = read(sidecar, uri);
    reply["result"]["contents"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).to_owned()
}

#[test]
fn all_that_is_listed_can_be_read_and_other_projects_are_not_listed() {
    let (scratch, mut sidecar) = with_plan(json!(["Only task"]));
    scratch.in_project("blog").call("create", json!({ "feature_name": "Elsewhere" }));
    scratch.write(".workflow-manager/templates/C# 上线 100%.json", r#"{"tasks":[{"name":"A"}]}"#);
    let resources = listed(&mut sidecar);
    assert_eq!(
        pluck(&resources, "name"),
        json!(["feature", "crud", "bugfix", "refactor", "release", "C# 上线 100%", "Plan"])
    );
    for resource in resources.as_array().unwrap() {
        let uri = resource["uri"].as_str().unwrap();
        let contents = read(&mut sidecar, uri)["result"]["contents"][0].take();
        assert_eq!((&contents["uri"], &contents["mimeType"]), (&json!(uri), &resource["mimeType"]));
        assert!(uri.is_ascii() && !uri.contains([' ', '#']), "{uri}");
    }
    assert_mentions(text(&mut sidecar, "workflow://reports/plan"), &["# Plan", "task-1 Only task"]);
    let template = text(&mut sidecar, "workflow://templates/bug%20fix?language=zh");
    assert_eq!(serde_json::from_str::<Value>(&template).unwrap()["title"], "缺陷修复");
}

#[test]
fn a_client_that_only_looks_makes_no_store() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(&mut scratch.command());
    assert!(sidecar.initialize("2024-11-05", json!({}))["capabilities"]["resources"].is_object());
    assert_eq!(listed(&mut sidecar).as_array().unwrap().len(), 5);
    assert_mentions(text(&mut sidecar, "workflow://templates/crud"), &["{{entity}}"]);
    let patterns = sidecar.request("resources/templates/list", json!({}));
    assert_eq!(
        pluck(&patterns["result"]["resourceTemplates"], "uriTemplate"),
        json!(["workflow://reports/{workflow_id}", "workflow://templates/{name}{?language}"])
    );
    sidecar.close();
    assert_eq!(std::fs::read_dir(&scratch.home).unwrap().count(), 0);
}

#[test]
fn a_damaged_store_or_a_broken_file_leaves_the_templates_listed() {
    let scratch = Scratch::new();
    scratch.write(".workflow-manager/workflow.db", &"Not a database. ".repeat(100));
    scratch.write(".workflow-manager/templates/cut.json", "{");
    let mut sidecar = Sidecar::start(scratch.command().stderr(Stdio::null()));
    assert_eq!(listed(&mut sidecar).as_array().unwrap().len(), 6);
    let failure = &sidecar.request("resources/list", json!({}))["result"]["resources"][5];
    assert_mentions(failure, &["cannot be read", "damaged", "workflow-manager restore"]);
    assert_mentions(&read(&mut sidecar, "workflow://reports/a")["error"], &["-32603", "damaged"]);
    let parts = ["cut.json", "line"];
    assert_mentions(&read(&mut sidecar, "workflow://templates/cut")["error"], &parts);
}

#[test]
fn a_long_list_comes_in_pages() {
    let (_scratch, mut sidecar) = with_plan(json!([]));
    for number in 0..100 {
        sidecar.call("create", json!({ "feature_name": format!("Plan {number}") }));
    }
    let first = sidecar.request("resources/list", json!({}))["result"].take();
    let second = sidecar.request("resources/list", json!({ "cursor": first["nextCursor"] }));
    let expected = json!(["Plan 4", "Plan 3", "Plan 2", "Plan 1", "Plan 0", "Plan"]);
    assert_eq!(pluck(&second["result"]["resources"], "name"), expected);
    assert!(second["result"].get("nextCursor").is_none());
    assert_eq!(
        sidecar.request("resources/list", json!({ "cursor": "x" }))["error"]["code"],
        -32602
    );
}

#[test]
fn each_era_gets_its_own_cache_hints_and_code_for_what_is_not_there() {
    let (scratch, mut older) = with_plan(json!(["Only task"]));
    let mut newest = Sidecar::spawn(scratch.command().current_dir(scratch.folder("shop")));
    let mut ask = |method, params| newest.request(method, modern(params, "2026-07-28"));
    for (method, params) in [
        ("resources/list", json!({})),
        ("resources/templates/list", json!({})),
        ("resources/read", json!({ "uri": "workflow://reports/Plan" })),
    ] {
        assert!(older.request(method, params.clone())["result"].get("ttlMs").is_none());
        let result = ask(method, params)["result"].take();
        let hints = json!([result["resultType"], result["ttlMs"], result["cacheScope"]]);
        assert_eq!(hints, json!(["complete", 0, "private"]), "{method}");
    }
    for (uri, help) in [
        ("workflow://reports/Pan", "'Plan'"),
        ("workflow://templates/..%2Fworkflow.db", "Built in: feature"),
        ("workflow://tasks/1", "workflow://reports/"),
    ] {
        assert_mentions(&read(&mut older, uri)["error"], &["-32002", help]);
        assert_mentions(&ask("resources/read", json!({ "uri": uri }))["error"], &["-32602", help]);
    }
}
