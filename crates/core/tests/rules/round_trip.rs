//! Export, then import, gives the same workflow.

use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use workflow_core::transfer::{self, Import, Plan};
use workflow_core::{report, review};

use crate::history::assert_history_tells_all;
use crate::importing::findings;
use crate::support::*;

pub fn import_of(plans: Vec<Plan>) -> Import {
    Import { plans, ..Import::default() }
}

/// What the workflow looks like by every reader but the export itself. Handles and claims'
/// liveness belong to one store.
fn as_read(store: &Client) -> Value {
    let mut detail = json!(store.detail());
    detail["updated_at"].take();
    let panel = |task: &Value| {
        let mut panel =
            json!(views::task_panel(store, "Plan", task["id"].as_str().unwrap()).unwrap());
        panel["claim"] = panel["claim"].is_object().into();
        panel
    };
    let panels: Value = detail["tasks"].as_array().unwrap().iter().map(panel).collect();
    let report = report::report(store, &agent(), PLAN).unwrap();
    let context = format!("{:?}", store.context());
    json!([detail, panels, context, report.time, report.tasks])
}

pub fn assert_survives_export(original: &Fixture) {
    let exported = transfer::export(original, &agent(), PLAN).unwrap();
    let text = serde_json::to_string(&exported).unwrap();
    let import = || import_of(vec![serde_json::from_str(&text).unwrap()]);
    let mut copy = original.sibling();
    let report =
        transfer::import(&mut copy, &Caller::person(None), import(), &mut |_| {}).unwrap().value;
    assert_eq!(findings(&report), [""; 0]);
    assert_eq!(transfer::export(&copy, &agent(), PLAN).unwrap(), exported);
    assert_eq!(as_read(&copy), as_read(original));
    assert_history_tells_all(&copy, "Plan");

    let again = transfer::import(&mut copy, &Caller::person(None), import(), &mut |_| {}).unwrap();
    assert_eq!((again.position, findings(&again.value)), (None, vec![]));
}

fn text() -> impl Strategy<Value = String> {
    let pieces =
        ["任务", "=1+1", "\"", "\\", "\n", "\r\n", " ", "\t", "👩‍👧", "\u{0}", "<b>", "null", "3"];
    let piece = prop_oneof![select(pieces.to_vec()).prop_map(String::from), "\\PC{1,4}"];
    prop::collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

fn name() -> impl Strategy<Value = String> {
    text().prop_map(|text| format!("n{text}"))
}

fn task() -> impl Strategy<Value = Value> {
    let texts = || prop::collection::vec(text(), 0..3);
    let numbers = (of(any::<i64>()), of(0..100_000_u32));
    (name(), text(), of(name()), of(name()), texts(), texts(), numbers).prop_map(
        |(name, description, kind, group, files, acceptance, (order, minutes))| {
            json!({ "name": name, "description": description, "type": kind, "group": group, "files": files, "acceptance": acceptance, "order": order, "estimated_minutes": minutes })
        },
    )
}

/// The model's runs cover links, claims and notes. These cover texts, context and the rest.
#[test]
fn any_texts_and_context_come_back_the_same() {
    let runs = (prop::collection::vec(task(), 3..8), name(), text(), any::<Index>());
    let result = seeded_runner(60).run(&runs, |(tasks, name, text, deleted)| {
        let mut fixture = Fixture::with_plan(json!(tasks));
        fixture.wait(MINUTE);
        let store = &mut fixture.client;
        let done =
            json!({ "notes": text, "summary": name, "decisions": [name], "created_files": [name] });
        store.complete("1", done);
        store.summarise(&name, json!({ "description": text, "fields": [name] }));
        store.save_schema(&name, json!({ "columns": [text, 1.5] }));
        store.save_standard(&name, json!({ "content": name }));
        ops::create_group(store, "Plan", "Empty", &text).unwrap();
        review::set_dismissed(store, "Plan", id(2), id(1), true).unwrap();
        ops::delete_task(store, &agent(), PLAN, &(3 + deleted.index(tasks.len() - 2)).to_string())
            .unwrap();
        assert_survives_export(&fixture);
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_copy_gives_out_no_id_again_and_its_claims_have_lapsed() {
    let mut original = Fixture::with_plan(json!(["A", "B"]));
    original.claim_with(json!({ "agent": "builder" }));
    original.delete("2").unwrap();
    let (mut copy, plans) = (original.sibling(), transfer::export_all(&original).unwrap());
    transfer::import(&mut copy, &Caller::person(None), import_of(plans), &mut |_| {}).unwrap();

    assert_eq!(copy.add_named("C"), "task-3");
    let claim = json!(views::task_panel(&copy, "Plan", "1").unwrap().claim);
    assert_eq!((&claim["label"], &claim["lapsed"]), (&json!("builder"), &json!(true)));
    let claimed = copy.claim().value;
    assert_eq!(claimed.briefing.unwrap().task.id, id(1));
}
