//! The input is one word that a caller wrote: an id, a key, a name, a status or an estimate.

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use serde_json::{from_value, json};
use workflow_core::model::{
    Granularity, GroupId, Priority, Status, TaskId, WorkflowFilter, parse_minutes,
};
use workflow_core::{Error, Store, ops, views};

use crate::soundness::assert_is_refusal;
use crate::stores::{Original, Scratch, agent};
use crate::{Target, is_one_in, literals};

const SOURCES: &[&str] =
    &["core/src/model/ids.rs", "core/src/model/vocabulary.rs", "cli/tests/binary/forgiving.rs"];

pub const IDS: Target = Target { name: "ids", check, seeds, sources: SOURCES };

const PLAN: Option<&str> = Some("Plan");

static ORIGINAL: LazyLock<Original> = LazyLock::new(|| {
    Original::of(|store| {
        let tasks = json!([
            { "name": "3", "group": "Group 2" },
            { "name": "api", "group": "1" },
            { "name": "Third", "key": "api" },
        ]);
        let plan = from_value(json!({ "feature_name": "Plan", "tasks": tasks })).unwrap();
        ops::create_workflow(store, &agent(), &plan).unwrap();
    })
});

fn seeds() -> Vec<Vec<u8>> {
    let groups = ["group-1", "Group 2", "group-b1"].map(String::from);
    literals::in_sources(SOURCES).words().into_iter().chain(groups).map(Vec::from).collect()
}

fn check(input: &[u8]) {
    let written = &*String::from_utf8_lossy(input);
    check_id(written, TaskId::parse);
    check_id(written, GroupId::parse);
    check_word::<Status>(written);
    check_word::<Priority>(written);
    check_word::<Granularity>(written);
    check_word::<WorkflowFilter>(written);
    if let Ok(minutes) = parse_minutes(written).inspect_err(assert_is_refusal) {
        assert_eq!(parse_minutes(&minutes.to_string()), Ok(minutes));
        assert_eq!(parse_minutes(&format!(" {written} ")), Ok(minutes));
    }
    let is_an_id = TaskId::parse(written).is_some() || GroupId::parse(written).is_some();
    if is_one_in(if is_an_id { 4 } else { 64 }, input) {
        check_in_store(ORIGINAL.open(), written);
    }
}

fn check_id<Id: Display + Debug + PartialEq>(written: &str, parse: fn(&str) -> Option<Id>) {
    assert_eq!(parse(&format!(" {}\n", written.to_ascii_uppercase())), parse(written));
    let Some(id) = parse(written) else { return };
    let printed = id.to_string();
    assert_eq!(parse(&printed), Some(id));
    let number = |text: &str| {
        let digits = text.trim().trim_end_matches(".0").chars().filter(char::is_ascii_digit);
        digits.skip_while(|digit| *digit == '0').collect::<String>()
    };
    assert_eq!(number(&printed), number(written), "{written} is read as {printed}");
}

fn check_word<Word: FromStr<Err = Error> + Display + Debug + PartialEq>(written: &str) {
    if let Ok(word) = written.parse::<Word>().inspect_err(assert_is_refusal) {
        assert_eq!(word.to_string().parse(), Ok(word));
    }
}

/// Whatever tasks and groups are called, each id that is printed still means its own.
fn check_in_store(mut store: Scratch, written: &str) {
    look_up(&store, written);
    let new = [
        json!({ "name": written }),
        json!({ "name": "Keyed", "key": written }),
        json!({ "name": "Grouped", "group": written }),
        json!({ "name": "Last", "group": "Last" }),
    ];
    for task in new {
        let added = ops::add_tasks(
            &mut store,
            &agent(),
            PLAN,
            &from_value(json!({ "task": task })).unwrap(),
        );
        added.err().inspect(assert_is_refusal);
    }
    look_up(&store, written);
    let detail = views::detail(&store, &agent(), PLAN, None, None).unwrap();
    for task in &detail.tasks {
        let found =
            views::task_briefing(&store, &agent(), PLAN, &task.id.to_string(), 500).unwrap();
        assert_eq!(found.task.id, task.id);
    }
    for group in &detail.groups {
        let found =
            views::detail(&store, &agent(), PLAN, None, Some(&group.id.to_string())).unwrap();
        assert_eq!(Vec::from_iter(found.tasks.iter().map(|task| task.id)), group.task_ids);
    }
}

fn look_up(store: &Store, written: &str) {
    views::workflow_id(store, &agent(), Some(written)).err().inspect(assert_is_refusal);
    views::task_panel(store, "Plan", written).err().inspect(assert_is_refusal);
    views::detail(store, &agent(), PLAN, None, Some(written)).err().inspect(assert_is_refusal);
}
