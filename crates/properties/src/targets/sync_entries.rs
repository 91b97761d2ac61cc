//! The input is commits from a remote, with a blank line after each. They reach a copy that has
//! the log's first commit, changes of its own that are not yet pushed, and a private workflow.

use std::sync::LazyLock;

use serde_json::{Value, from_value, json};
use workflow_core::model::Route;
use workflow_core::sharing::{self, Commit, JoinTarget, Joining, Received};
use workflow_core::{Store, ops, views};

use crate::soundness::{assert_readable, assert_sound};
use crate::stores::{EMPTY, Original, agent, exported};
use crate::{Target, is_one_in};

pub const SYNC_ENTRIES: Target = Target {
    name: "sync_entries",
    check,
    seeds,
    sources: &["core/src/sharing", "core/tests/rules/team/untrusted.rs"],
};

/// It has each kind of record.
const LOG: &str = include_str!("../../../core/tests/rules/team/format-1.jsonl");
const WORKFLOW: &str = "b441ce8a-8f40-45b4-9f06-435701645904";

static MEMBER: LazyLock<Original> = LazyLock::new(|| {
    Original::of(|store| {
        let private = json!({ "feature_name": "Private", "tasks": [{ "name": "Mine" }] });
        ops::create_workflow(store, &agent(), &from_value(private).unwrap()).unwrap();
        receive(store, &log_with(b"")[..1]);
        // Its second commit, which gives it a letter.
        let asking = sharing::outgoing(store, WORKFLOW.parse().unwrap()).unwrap().unwrap();
        sharing::confirm_push(store, &asking, "2", false).unwrap();

        let (caller, plan) = (agent(), Some(WORKFLOW));
        let task = json!({ "name": "Own", "parent": "3", "group": "Docs", "dependencies": ["4"] });
        ops::add_tasks(store, &caller, plan, &from_value(json!({ "task": task })).unwrap())
            .unwrap();
        let edit = json!({ "description": "Own", "acceptance": ["Own"], "group": "Back" });
        ops::edit_task(store, &caller, plan, "2", &from_value(json!({ "task": edit })).unwrap())
            .unwrap();
        let note = from_value(json!({ "note": "Own" })).unwrap();
        ops::update_progress(store, &caller, plan, "1", &note).unwrap();
        let done = from_value(json!({ "notes": "Own" })).unwrap();
        ops::complete_task(store, &caller, plan, "1", &done).unwrap();
        ops::delete_task(store, &caller, plan, "4").unwrap();
    })
});

fn seeds() -> Vec<Vec<u8>> {
    let entries: Vec<&str> = LOG.lines().filter(|line| line.contains("\"changes\"")).collect();
    let mut texts: Vec<String> = entries.iter().map(|entry| entry.to_string()).collect();
    texts.extend([entries[1..].join("\n"), entries[1..].join("\n\n")]);
    texts.push(format!("{}\n{}", header(3), entries[1]));
    // Each change alone, and as each verb.
    for entry in entries.iter().map(|entry| entry.parse::<Value>().unwrap()) {
        for change in entry["changes"].as_array().unwrap() {
            for verb in ["make", "edit", "remove"] {
                let mut alone = entry.clone();
                alone["changes"] = json!([change]);
                alone["changes"][0]["do"] = verb.into();
                texts.push(alone.to_string());
            }
        }
    }
    texts.into_iter().map(Vec::from).collect()
}

fn header(number: usize) -> Value {
    json!({ "format": 1, "workflow": WORKFLOW, "number": number, "person": "Ann", "letters": 1 })
}

/// The two commits that the copy has, then the input's. One with no header gets a fitting one.
fn log_with(input: &[u8]) -> Vec<Commit> {
    let lines: Vec<&[u8]> = input.split(|byte| *byte == b'\n').collect();
    let arriving = lines.split(|line| line.is_empty()).map(|lines| lines.join(&b'\n'));
    let had = LOG.split("\n\n").take(2).map(Vec::from);
    let mut log = Vec::new();
    for content in had.chain(arriving.filter(|content| !content.is_empty())) {
        append(&mut log, content);
    }
    log
}

fn append(log: &mut Vec<Commit>, mut content: Vec<u8>) {
    let number = log.len() + 1;
    if !content.starts_with(b"{\"format\"") {
        content.splice(..0, format!("{}\n", header(number)).into_bytes());
    }
    let parent = log.last().map(|last| last.id.clone());
    log.push(Commit { id: number.to_string(), parent, content });
}

/// A commit that cannot be taken is the remote's trouble, never a failure here.
fn receive(store: &mut Store, commits: &[Commit]) -> Received {
    let route = Route { remote: "origin".into(), is_branch: false };
    let workflow = WORKFLOW.parse().unwrap();
    let joining =
        Joining { place: JoinTarget::Beside(Default::default()), route, person: "Bo".into() };
    sharing::receive(store, workflow, commits, Some(&joining)).unwrap()
}

fn check(input: &[u8]) {
    let (mut store, mut log) = (MEMBER.open(), log_with(input));
    let private = views::workflow_id(&store, &agent(), Some("Private")).unwrap();
    let before = [WORKFLOW, &private].map(|workflow| exported(&store, workflow));
    let trouble = receive(&mut store, &log[2..]).trouble;

    let tip = sharing::link(&store, WORKFLOW.parse().unwrap()).unwrap().unwrap().tip;
    let taken: usize = tip.unwrap().parse().unwrap();
    assert_eq!(trouble.is_none(), taken == log.len(), "{trouble:?}");
    assert_eq!(exported(&store, &private), before[1]);
    if taken == 2 {
        return assert_eq!(exported(&store, WORKFLOW), before[0], "a refused commit left a trace");
    }
    assert_sound(&store, WORKFLOW);
    if is_one_in(3, input) {
        assert_readable(&store, WORKFLOW);
        log.truncate(taken);
        assert_others_agree(&mut store, log);
    }
}

/// What the copy then pushes is taken by a newcomer, who ends with the same plan.
fn assert_others_agree(store: &mut Store, mut log: Vec<Commit>) {
    if let Some(outgoing) = sharing::outgoing(store, WORKFLOW.parse().unwrap()).unwrap() {
        append(&mut log, outgoing.content);
    }
    let mut newcomer = EMPTY.open();
    assert_eq!(receive(&mut newcomer, &log).trouble, None);
    let plan_in = |store: &Store| {
        let detail = views::detail(store, &agent(), Some(WORKFLOW), None, None).unwrap();
        json!([detail.tasks, detail.groups])
    };
    assert_eq!(plan_in(&newcomer), plan_in(store));
}
