use serde_json::json;
use workflow_core::model::FindingKind::*;

use crate::support::{column, imported, imported_ordered, links, names_after, task};

const SHOP: &str = "\
# Tasks: Gift cards

**Input**: Design documents

## Phase 1: Setup

**Purpose**: A place to work.

- [X] T001 Init
- [x] T002 [P] Lint
- [ ] T002a [P] Format

## Phase 2: User Story 1 - Buy (Priority: P1)

### Models

- [ ] T003 [US1] Card
  Put it in `src/card.py`, per docs/cards.md.
- [ ] T004 [US1] Pay

## Phase 3: User Story 2 - Spend (Priority: P2)

- [ ] **T005** [US2] Redeem

## Phase 4: Polish

- [ ] T006 Docs
";

#[test]
fn phases_are_groups_and_tags_leave_the_name() {
    let (plan, findings) = imported(SHOP);
    assert_eq!(findings, []);
    assert_eq!(plan["source"]["format"], "spec_kit");
    assert_eq!(plan["feature_name"], "Gift cards");
    assert_eq!(plan["groups"][0]["description"], "**Purpose**: A place to work.");
    assert_eq!(task(&plan, "Format")["key"], "T002a");
    assert_eq!(task(&plan, "Init")["status"], "completed");
    assert_eq!(task(&plan, "Lint")["status"], "completed");
    assert_eq!(task(&plan, "Redeem")["priority"], "medium");
    let card = task(&plan, "Card");
    assert_eq!(card["group"], "Phase 2: User Story 1 - Buy (Priority: P1)");
    assert_eq!((&card["priority"], &card["files"]), (&json!("high"), &json!(["src/card.py"])));
    assert_eq!(
        card["description"],
        "Put it in `src/card.py`, per docs/cards.md.\n\nStory: US1\n\nSection: Models"
    );
}

#[test]
fn stories_and_parallel_tasks_run_side_by_side() {
    let (plan, _) = imported(SHOP);
    assert_eq!(links(&plan, "dependencies"), [""; 0]);
    assert_eq!(
        links(&plan, "inferred_dependencies").join(" "),
        "Card>Format Card>Lint Docs>Pay Docs>Redeem Format>Init Lint>Init Pay>Card \
         Redeem>Format Redeem>Lint"
    );
    assert_eq!(links(&imported_ordered(SHOP, Some(false)).0, "inferred_dependencies"), [""; 0]);
}

#[test]
fn a_story_that_depends_on_another_comes_after_it() {
    let (plan, _) =
        imported(format!("{SHOP}\n## Dependencies\n\n- **US2 (P2)**: Depends on US1.\n"));
    assert!(links(&plan, "inferred_dependencies").contains(&"Redeem>Pay".to_owned()));
}

fn awaited_by_last(ending: &str) -> String {
    let text =
        format!("- [ ] T001 A\n- [ ] T002 B\n- [ ] T002a C\n- [ ] T003 D\n- [ ] T004 {ending}");
    let (plan, findings) = imported_ordered(text, Some(false));
    assert_eq!(findings, [], "{ending}");
    links(&plan, "dependencies").iter().filter_map(|link| link.chars().last()).collect()
}

#[test]
fn dependencies_are_read_from_prose() {
    for (ending, awaited) in [
        ("E (depends on T001, T003)", "AD"),
        ("E [depends: T001 and T002]", "AB"),
        ("[Depends on T002] E", "B"),
        ("E (after T001)", "A"),
        ("E (depends on T001-T003)", "ABCD"),
        ("E (depends on T002..T003)", "BCD"),
        ("E (depends on T001 (models), T003 (routes))", "AD"),
        ("E\n  - **Depends on**: T002a", "C"),
        ("E (depends on T001,\n  T003)", "AD"),
        ("E (Depends on\n  T001 and\n  T003)", "AD"),
        ("E（依赖 T001、T002）", "AB"),
        ("E\n\n## Dependencies\n\n- T004 (routes) depends on T001–T002", "AB"),
        ("E\n\n## Dependencies\n\n- T003 blocks T004", "D"),
        ("E\n\n## Dependencies\n\n- Tests (T001-T002) before implementation (T004)", "AB"),
        ("E\n\n## Dependencies\n\n```\nT002 → T004\n```", "B"),
        ("E, like T001. It does not depend on T002", ""),
        ("E\n\n## Implementation Strategy\n\nT001 → T004", ""),
    ] {
        assert_eq!(awaited_by_last(ending), awaited, "{ending}");
    }
}

#[test]
fn cycles_dangling_edges_and_repeated_ids_are_repaired_and_listed() {
    let text = "- [ ] T001 A (depends on T002)\n- [ ] T002 B (depends on T001, T009)\n- [ ] T002 C";
    let (plan, findings) = imported(text);
    assert_eq!(findings, [RepeatedId, Dangling, Cycle]);
    assert_eq!(links(&plan, "dependencies").len(), 1);
    assert_eq!(column(&plan, "key")[0], "T001");
}

#[test]
fn a_stated_dependency_wins_over_the_order() {
    let (plan, findings) = imported("- [ ] T001 A (depends on T002)\n- [ ] T002 B\n");
    assert_eq!(findings, []);
    assert_eq!(links(&plan, "dependencies"), ["A (depends on T002)>B"]);
    assert_eq!(links(&plan, "inferred_dependencies"), [""; 0]);
}

#[test]
fn boxes_in_the_closing_sections_are_listed_even_if_they_outnumber_the_tasks() {
    let text = "## Phase 1: Setup\n- [ ] T001 A\n## Parallel Example\n```\n- [ ] T001 A\n```\n\
                ## Validation Checklist\n- [x] Has tests\n- [x] Has paths\n- [x] Is small\n\
                ## Summary\n- [ ] T001 A\n";
    let (plan, findings) = imported(text);
    assert_eq!(column(&plan, "key"), json!(["T001"]));
    assert_eq!(findings, [NotWork; 5]);
}

#[test]
fn wide_stages_take_few_edges() {
    let item = |number| format!("- [ ] T{number:03} [P] Step {number}\n");
    let [one, two] = [1..=40, 41..=80].map(|numbers| numbers.map(item).collect::<String>());
    let (plan, _) = imported(format!("## Phase 1\n{one}## Phase 2\n{two}"));
    assert_eq!(links(&plan, "inferred_dependencies").len(), 40 + 39);
}

#[test]
fn importing_again_follows_renumbered_and_reworded_tasks() {
    let names = names_after(&[
        "- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C\n",
        "- [X] T001 A, done on Monday\n- [ ] T002 B\n- [ ] T003 C\n",
        "- [X] T001 A\n- [ ] T002 New\n- [ ] T003 B\n- [ ] T004 C\n",
    ]);
    assert_eq!(names, json!(["A", "B", "C", "New"]));
}
