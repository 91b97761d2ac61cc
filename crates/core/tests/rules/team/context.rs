//! Which of a project's context goes out with a shared workflow.

use workflow_core::context::DocumentKind;
use workflow_core::model::{ContextNames, Direction};
use workflow_core::sharing;

use super::{ANN, BO, Team, route};
use crate::support::*;

/// Ann and Bo each have the workflow "Own" beside it. Bo has not joined yet.
fn before_sharing() -> Team {
    let mut team = Team::before_sharing(json!({ "feature_name": "Plan", "tasks": ["One"] }));
    for copy in [ANN, BO] {
        let creator = Caller::person(Some(team.project(copy)));
        let own = from(json!({ "feature_name": "Own" }));
        ops::create_workflow(&mut team.copies[copy], &creator, &own).unwrap();
    }
    team
}

impl Team {
    fn save(&mut self, copy: usize, through: &str, name: &str, content: &str) {
        let standard = from(json!({ "content": content }));
        ops::save_standard(&mut self.copies[copy], &agent(), Some(through), name, &standard)
            .unwrap();
    }

    fn describe_table(&mut self, copy: usize, through: &str, name: &str, text: &str) {
        let schema = from(json!({ "description": text }));
        ops::save_schema(&mut self.copies[copy], &agent(), Some(through), name, &schema).unwrap();
    }

    fn remove(&mut self, copy: usize, through: &str, name: &str) {
        let edit = from(json!({ "remove": [name] }));
        ops::edit_workflow(&mut self.copies[copy], &agent(), Some(through), &edit).unwrap();
    }

    fn standards(&self, copy: usize) -> Value {
        let all = json!(self.copies[copy].context().code_standards);
        let all = all.as_object().unwrap().iter();
        all.map(|(name, standard)| (name.clone(), standard["content"].clone())).collect()
    }

    /// As Cy has them, who has none of his own, once all have synced.
    fn teams_standards(&mut self) -> Value {
        [ANN, BO, 2, ANN].into_iter().for_each(|copy| drop(self.sync(copy)));
        self.standards(2)
    }
}

#[test]
fn a_joiners_own_context_goes_out_only_as_far_as_they_agree() {
    let mut team = before_sharing();
    team.save(ANN, "Plan", "Tabs", "The team's");
    for name in ["Tabs", "Tests", "Pay"] {
        team.save(BO, "Own", name, "SECRET");
    }
    let mut team = team.shared();
    team.copies[BO].add(json!("Two"));
    team.save(ANN, "Plan", "Tabs", "Revised");
    assert_eq!(team.teams_standards(), json!({ "Tabs": "Revised" }));
    assert!(!team.published().contains("SECRET"));
    assert_eq!(team.standards(BO)["Tabs"], "SECRET");

    let listed = sharing::publication(&team.copies[BO], &agent(), "Plan").unwrap();
    assert_eq!(
        json!([listed.context.standards, listed.replacing.standards]),
        json!([["Pay", "Tabs", "Tests"], ["Tabs"]])
    );
    let agreed = ContextNames { standards: ["Tests".into()].into(), ..ContextNames::default() };
    team.share_with(BO, &agreed);
    assert_eq!(team.teams_standards(), json!({ "Tabs": "Revised", "Tests": "SECRET" }));
}

#[test]
fn a_shared_workflow_is_briefed_with_the_teams_words_beside_private_ones() {
    let mut team = before_sharing();
    let save = |team: &mut Team, copy: usize, through: &str, text: &str| {
        team.describe_table(copy, through, "one", text);
        team.save(copy, through, "Tabs", text);
    };
    let briefed = |team: &mut Team, copy: usize| {
        let it = json!(team.copies[copy].briefing_within("1", 2_000));
        json!([it["code_standards"], it["db_schemas"]])
    };
    let table = |text: &str| json!({ "description": text });
    save(&mut team, BO, "Own", "Bo's");
    let mut team = team.shared();
    for text in ["First", "Revised"] {
        save(&mut team, ANN, "Plan", text);
        assert_eq!(briefed(&mut team, ANN), json!([{ "Tabs": text }, { "one": table(text) }]));
        team.teams_standards();
        assert_eq!(
            briefed(&mut team, BO),
            json!([
                { "Tabs": "Bo's", "Tabs (team)": text },
                { "one": table("Bo's"), "one (team)": table(text) },
            ])
        );
    }
}

#[test]
fn the_teams_words_come_back_when_an_item_is_removed_from_this_store_alone() {
    for through in ["Own", "Plan"] {
        let mut team = before_sharing();
        team.describe_table(BO, "Own", "users", "SECRET");
        let mut team = team.shared();
        team.describe_table(ANN, "Plan", "users", "Public");
        ["Edited", "Unwanted"].iter().for_each(|name| team.save(ANN, "Plan", name, "Public"));
        team.teams_standards();
        team.save(BO, "Own", "Edited", "SECRET");
        team.remove(BO, "Own", "Unwanted");
        ["Edited", "users"].iter().for_each(|name| team.remove(BO, through, name));

        assert_eq!(team.teams_standards(), json!({ "Edited": "Public", "Unwanted": "Public" }));
        assert_eq!(team.standards(BO), team.standards(ANN));
        let tables = team.copies[BO].context().db_schemas;
        assert_eq!(json!(tables)["users"]["description"], "Public");
        assert!(!team.published().contains("SECRET"));
    }
}

#[test]
fn only_what_is_done_through_the_shared_workflow_reaches_the_team() {
    let mut team = before_sharing().shared();
    for name in ["Edited", "Removed"] {
        team.save(ANN, "Plan", name, "Public");
        team.save(ANN, "Own", name, "SECRET");
    }
    team.save(ANN, "Own", "New", "SECRET");
    team.save(ANN, "Plan", "Stays", "Public");
    team.save(ANN, "Plan", "Goes", "Public");
    team.teams_standards();
    team.remove(ANN, "Own", "Stays");
    team.remove(ANN, "Plan", "Goes");
    // These are her own words by now.
    team.remove(ANN, "Plan", "Removed");
    let public = json!({ "Edited": "Public", "Removed": "Public", "Stays": "Public" });
    assert_eq!(team.teams_standards(), public);

    team.save(ANN, "Plan", "Edited", "For all");
    team.save(BO, "Plan", "Stays", "Revised");
    assert_eq!(team.teams_standards()["Edited"], "For all");
    assert_eq!(team.standards(ANN)["Stays"], "Revised");
    assert!(!team.published().contains("SECRET"));
}

#[test]
fn an_edit_in_the_window_leaves_a_private_item_private() {
    let mut team = before_sharing().shared();
    team.save(ANN, "Plan", "Teams", "Public");
    team.save(ANN, "Plan", "Namesake", "Public");
    team.save(ANN, "Own", "Namesake", "SECRET");
    team.save(ANN, "Own", "Pay", "SECRET");
    let store = &mut team.copies[ANN];
    for name in ["Teams", "Namesake", "Pay"] {
        let open = views::document(store, "Plan", DocumentKind::Standard, name).unwrap().unwrap();
        let mut draft = json!(open.document);
        draft["content"] = json!(format!("{}, mended", draft["content"].as_str().unwrap()));
        ops::save_document(store, "Plan", &from(draft.clone()), Some(&open.revision)).unwrap();
        if name == "Teams" {
            draft["name"] = json!("New");
            ops::save_document(store, "Plan", &from(draft), None).unwrap();
        }
    }
    store.undo();
    store.reverse(Direction::Redo);
    assert_eq!(
        team.teams_standards(),
        json!({ "Teams": "Public, mended", "New": "Public, mended", "Namesake": "Public" })
    );
    assert_eq!(team.standards(ANN)["Pay"], "SECRET, mended");
    assert!(!team.published().contains("SECRET"));
}

#[test]
fn an_agents_save_publishes_neither_what_was_kept_back_nor_private_notes() {
    let mut team = before_sharing();
    team.save(ANN, "Own", "Pay", "SECRET");
    team.share_with(ANN, &ContextNames::default());
    let revised = json!({ "content": "SECRET, revised" });
    let saved = team.copies[ANN].save_standard("Pay", revised);
    assert_eq!(saved.warnings.len(), 1);
    for (table, note, warnings) in [("kept", "SECRET", 1), ("rewritten", "For all", 0)] {
        let store = &mut team.copies[ANN];
        let private = json!({ "description": "SECRET", "columns": ["id"] });
        ops::save_schema(store, &agent(), Some("Own"), table, &from(private)).unwrap();
        let altered = json!({ "description": note, "columns": ["id", "name"] });
        let saved = store.save_schema(table, altered);
        assert_eq!(saved.warnings.len(), warnings, "{table}");
    }
    let again = json!({ "description": "For all", "columns": ["id"] });
    let saved = team.copies[ANN].save_schema("rewritten", again);
    assert!(saved.warnings.is_empty());
    assert_eq!(team.teams_standards(), json!({}));
    let tables = team.copies[2].context().db_schemas;
    assert_eq!(Vec::from_iter(tables.keys()), ["rewritten"]);
    assert!(!team.published().contains("SECRET"));

    let agreed = ContextNames { standards: ["Pay".into()].into(), ..ContextNames::default() };
    team.share_with(ANN, &agreed);
    team.save(ANN, "Plan", "Pay", "Open");
    assert_eq!(team.teams_standards(), json!({ "Pay": "Open" }));
}

#[test]
fn an_undo_brings_back_for_the_team_only_what_the_team_has_had() {
    for syncs_between in [true, false] {
        let mut team = before_sharing().shared();
        team.save(ANN, "Plan", "Tabs", "First");
        team.save(ANN, "Own", "Tabs", "SECRET");
        team.save(ANN, "Own", "Pay", "SECRET");
        let mut step = |change: &dyn Fn(&mut Team), expected: Value| {
            change(&mut team);
            if syncs_between {
                assert_eq!(team.teams_standards(), expected);
            }
        };
        let undo = |team: &mut Team| team.copies[ANN].reverse(Direction::Undo);
        step(
            &|team| team.save(ANN, "Plan", "Pay", "Open"),
            json!({ "Pay": "Open", "Tabs": "First" }),
        );
        step(&undo, json!({ "Tabs": "First" }));
        step(&|team| team.remove(ANN, "Plan", "Pay"), json!({ "Tabs": "First" }));
        step(&undo, json!({ "Tabs": "First" }));
        step(&|team| team.save(ANN, "Plan", "Tabs", "Second"), json!({ "Tabs": "Second" }));
        step(&undo, json!({ "Tabs": "First" }));
        step(&|team| team.copies[ANN].reverse(Direction::Redo), json!({ "Tabs": "Second" }));
        step(&|team| team.remove(ANN, "Plan", "Tabs"), json!({}));
        step(&undo, json!({ "Tabs": "Second" }));
        assert_eq!(team.teams_standards(), json!({ "Tabs": "Second" }));
        assert!(!team.published().contains("SECRET"));
    }
}

#[test]
fn refreshing_a_summary_neither_publishes_it_nor_cuts_it_off_from_the_team() {
    let mut team = before_sharing().shared();
    let folder = team.project(ANN).root().to_owned();
    let write = |code: &str| {
        ["own.rs", "teams.rs"].iter().for_each(|it| std::fs::write(folder.join(it), code).unwrap());
    };
    let describe = |store: &mut Store, through: &str, path: &str, text: &str| {
        let summary = from(json!({ "description": text }));
        ops::save_file_summary(store, &agent(), Some(through), path, &summary).unwrap();
    };
    write("fn old() {}");
    describe(&mut team.copies[ANN], "Own", "own.rs", "SECRET");
    describe(&mut team.copies[ANN], "Plan", "teams.rs", "First");
    team.teams_standards();
    write("fn renamed() {}");
    for (through, path) in [("Plan", "own.rs"), ("Own", "teams.rs")] {
        assert_eq!(
            ops::refresh_summaries(&mut team.copies[ANN], through, Some(path)).unwrap().value,
            1
        );
    }
    describe(&mut team.copies[BO], "Plan", "teams.rs", "Revised");
    team.teams_standards();
    assert!(!team.published().contains("SECRET"));
    let hers = json!(team.copies[ANN].context().file_summaries);
    assert!(hers.to_string().contains("Revised"), "{hers}");
}

#[test]
fn what_is_saved_while_sharing_is_stopped_waits_for_consent() {
    let mut team = before_sharing().shared();
    team.save(ANN, "Plan", "Before", "Public");
    sharing::stop_sharing(&mut team.copies[ANN], &agent(), "Plan").unwrap();
    team.save(ANN, "Plan", "Meanwhile", "SECRET");
    team.share_with(ANN, &Default::default());
    team.save(ANN, "Plan", "After", "Public");
    assert_eq!(team.teams_standards(), json!({ "After": "Public", "Before": "Public" }));
}

#[test]
fn another_shared_workflow_keeps_an_item_up_only_on_the_same_remote() {
    for (remote, expected) in [("origin", "Revised"), ("other", "First")] {
        let mut team = before_sharing().shared();
        team.save(ANN, "Plan", "Tabs", "First");
        let own = sharing::publication(&team.copies[ANN], &agent(), "Own").unwrap().workflow;
        let route = workflow_core::model::Route { remote: remote.into(), ..route() };
        sharing::start_sharing(&mut team.copies[ANN], own, route, "Ann", &Default::default())
            .unwrap();
        team.save(ANN, "Own", "Tabs", "Revised");
        team.save(ANN, "Own", "New", "Not in this log");
        assert_eq!(team.teams_standards(), json!({ "Tabs": expected }));
    }
}

#[test]
fn context_that_a_store_of_format_6_had_queued_unasked_is_withdrawn() {
    let mut team = before_sharing().shared();
    team.save(ANN, "Own", "Pay", "SECRET");
    team.save(ANN, "Plan", "Tabs", "Public");
    // It queued what is now only listed, and its progress lacks the newer fields.
    team.share(ANN);
    let file = team.copies[ANN].folder().join(Store::FILE_NAME);
    let sql =
        "UPDATE shares SET progress = json_remove(progress, '$.asks_for_context', '$.unshared')";
    rusqlite::Connection::open(file).unwrap().execute(sql, []).unwrap();
    assert_eq!(team.teams_standards(), json!({ "Tabs": "Public" }));
    assert!(!team.published().contains("SECRET"));
    assert_eq!(team.standards(ANN)["Pay"], "SECRET");
}
