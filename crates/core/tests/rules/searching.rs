use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use workflow_core::db;
use workflow_core::views::Piece;

use crate::support::*;

fn found(store: &Store, query: &str) -> Vec<String> {
    let found = views::search(store, &Caller::person(None), None, query, 10).unwrap();
    found.hits.iter().map(|hit| hit.snippet()).collect()
}

#[test]
fn the_index_follows_undo_and_restore() {
    let mut fixture = Fixture::with_plan(json!(["Otter"]));
    let backup = db::back_up(&fixture).unwrap();
    fixture.add_named("Otter again");
    let added = views::history_position(&fixture).unwrap();
    assert_eq!(found(&fixture, "otter"), ["Otter", "Otter again"]);
    ops::undo(&mut fixture, added).unwrap();
    assert_eq!(found(&fixture, "otter"), ["Otter"]);
    fixture.delete("task-1").unwrap();
    assert!(found(&fixture, "otter").is_empty());
    db::restore_backup(fixture.folder.path(), &backup).unwrap();
    assert_eq!(found(&fixture, "otter"), ["Otter"]);
}

#[test]
fn an_erased_workflow_leaves_no_word_in_the_index() {
    let mut fixture = Fixture::with_plan(json!(["Xylophone"]));
    fixture.archive("Plan");
    assert_eq!(found(&fixture, "xylophone"), ["Xylophone"]);
    let folder = fixture.folder.path().to_owned();
    let is_readable = || {
        let read = |name| std::fs::read(folder.join(name)).unwrap_or_default();
        let bytes = ["workflow.db.search", "workflow.db.search-wal"].map(read).concat();
        String::from_utf8_lossy(&bytes).contains("xylophone")
    };
    assert!(is_readable());
    ops::erase_workflow(&mut fixture, &Caller::person(None), "Plan").unwrap();
    assert!(!is_readable());
    assert!(found(&fixture, "xylophone").is_empty());
}

#[test]
fn matches_are_marked() {
    let fixture = Fixture::with_plan(json!(["查询用户的 orderItems"]));
    let marked = |query| -> Vec<String> {
        let mut found = views::search(&fixture, &agent(), None, query, 1).unwrap();
        let title: Vec<Piece> = found.hits.remove(0).title;
        title.into_iter().filter(|piece| piece.is_match).map(|piece| piece.text).collect()
    };
    assert_eq!(marked("询用户 item"), ["询用户", "Items"]);
    assert_eq!(marked("用 orderitems"), ["用", "orderItems"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_found_by_itself_and_any_query_is_answered(
        name in "[a-cA-C1+#_ \"'*:^(用户表éİß😀ＡⅧ-]{1,24}",
        query in "\\PC{1,12}",
    ) {
        let mut fixture = Fixture::with_plan(json!([]));
        fixture.add_named(&format!("用 {name}"));
        prop_assert_eq!(found(&fixture, &format!("用 {name}")).len(), 1);
        found(&fixture, &format!("a{query}"));
    }
}

#[test]
fn the_context_of_a_workflow_with_no_project_is_not_project_wide() {
    let mut fixture = Fixture::with_plan(json!([]));
    let standard = crate::support::from(json!({ "content": "Indent with otters" }));
    ops::save_standard(&mut fixture, &agent(), PLAN, "Tabs", &standard).unwrap();
    let found = views::search(&fixture, &agent(), None, "otters", 1).unwrap();
    assert!(!found.hits[0].project_wide);
}
