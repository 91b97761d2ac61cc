use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use workflow_core::model::FindingKind::*;
use workflow_core::model::NoPlan;
use workflow_exchange::import::{ReadOptions, read_stream};

use crate::support::{
    column, found_instead, imported, imported_ordered, links, names_after, refusal, task,
};

const MOVE: &str = "\
# Moving house

Keys come on Friday.

## Kitchen

Fragile things first.

- [x] Buy boxes
- [ ] Pack
 - [X] Plates
 - [ ] Glasses
   Wrap each one.

## Garden

### Shed

1. [ ] Sell the mower

## Ideas
";

#[test]
fn headings_are_groups_indents_are_subtasks_and_other_text_is_kept() {
    let (plan, findings) = imported(MOVE);
    assert_eq!(findings, []);
    assert_eq!(plan["source"]["format"], "checklist");
    assert_eq!(plan["feature_name"], "Moving house");
    assert_eq!(plan["description"], "Keys come on Friday.\n\n## Ideas");
    assert_eq!(plan["groups"][0]["description"], "Fragile things first.");
    assert_eq!(
        column(&plan, "status"),
        json!(["completed", "pending", "completed", "pending", "pending"])
    );
    assert_eq!(links(&plan, "parent"), ["Glasses>Pack", "Plates>Pack"]);
    assert_eq!(task(&plan, "Glasses")["description"], "Wrap each one.");
    assert_eq!(task(&plan, "Glasses")["group"], "Kitchen");
    assert_eq!(task(&plan, "Sell the mower")["group"], "Garden / Shed");
}

#[test]
fn order_is_inferred_only_on_request() {
    assert_eq!(links(&imported(MOVE).0, "inferred_dependencies"), [""; 0]);
    let (plan, _) = imported_ordered(MOVE, Some(true));
    assert_eq!(links(&plan, "dependencies"), [""; 0]);
    assert_eq!(
        links(&plan, "inferred_dependencies"),
        ["Glasses>Plates", "Pack>Buy boxes", "Sell the mower>Pack"]
    );
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let utf16 = MOVE.encode_utf16().flat_map(u16::to_le_bytes);
    let forms: [Vec<u8>; 9] = [
        MOVE.replace(' ', "\u{a0}").into(),
        MOVE.replace('\n', "\x1b[0m\n\x1b[1;32m\u{200b}").into(),
        format!("\u{feff}{}", MOVE.replace('\n', "\r\n")).into(),
        [0xff, 0xfe].into_iter().chain(utf16).collect(),
        MOVE.replace("- [", "* [").into(),
        MOVE.replace("- [", "+ [").replace("\n ", "\n\t").into(),
        MOVE.replace("[ ] ", "[\u{a0}]\u{a0}").into(),
        MOVE.replace('\n', "  \n\n").into(),
        format!("```markdown\n{MOVE}```\n").into(),
    ];
    let (usual, _) = imported(MOVE);
    for form in forms {
        let (plan, _) = imported(&form);
        for field in ["name", "status", "group", "parent", "description"] {
            let shown = String::from_utf8_lossy(&form);
            assert_eq!(column(&plan, field), column(&usual, field), "{shown}");
        }
    }
}

#[test]
fn an_unknown_mark_is_open_with_a_warning_and_struck_text_is_cancelled() {
    let (plan, findings) = imported("- [v] A\n- [-] B\n- [✓] C\n- [ ] ~~D~~ (too dear)\n- [] E\n");
    assert_eq!(findings, [UnknownStatus, UnknownStatus]);
    assert_eq!(
        column(&plan, "status"),
        json!(["pending", "pending", "completed", "cancelled", "pending"])
    );
    assert_eq!(task(&plan, "A")["description"], "Status in the source: [v]");
    assert_eq!(task(&plan, "D")["description"], "(too dear)");
}

#[test]
fn a_box_may_be_styled_quoted_or_filled_with_a_word() {
    let text = "- **[ ] A**\n- ~~[ ] B~~\n- 【x】C\n1. - [ ] D\na. [ ] E\n- [WIP] F\n- [done] G\n\
                -[x]H\n- \\[ \\] I\n> > - [ ] J\n- [API] A tag\n- `[ ] code`\n\
                - `[x]` is a tick\n- 【高】 A tag\n- 【 】K\n";
    let (plan, findings) = imported(text);
    assert_eq!(findings, []);
    assert_eq!(
        column(&plan, "name"),
        json!(["A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K"])
    );
    let statuses = ["B", "C", "F", "G"].map(|name| &task(&plan, name)["status"]);
    assert_eq!(statuses, ["cancelled", "completed", "in_progress", "completed"]);
}

#[test]
fn what_stands_above_the_items_does_not_hide_them() {
    for above in ["Name, date\n", "| Task | Owner |\n|---|---|\n| a | b |\n\n", "---\nNote: soon\n"]
    {
        let (plan, _) = imported(format!("{above}- [ ] A\n---\n- [ ] B\n"));
        assert_eq!(column(&plan, "name"), json!(["A", "B"]), "{above}");
    }
}

#[test]
fn a_table_with_boxes_is_a_table() {
    let (plan, findings) = imported("| Done | Task |\n|---|---|\n| [x] | A |\n| [ ] | B |\n");
    assert_eq!((column(&plan, "status"), findings), (json!(["completed", "pending"]), vec![]));
    let (plan, _) = imported("Name,Description\nA,\"Steps\n- [ ] Look\n\"\n");
    assert_eq!(column(&plan, "name"), json!(["A"]));
}

#[test]
fn boxes_in_code_and_comments_are_listed_and_links_are_no_boxes() {
    let text = "- [ ] A\n\n```\n- [ ] Example\n```\n<!--\n- [ ] Later\n-->\n\
                - [x](https://example.com)\n- [1] A footnote\n- [ ]\n\n```\n- [ ] B\n";
    let (plan, findings) = imported(text);
    assert_eq!(column(&plan, "name"), json!(["A", "B"]));
    assert_eq!(findings, [NotWork, NotWork, Nameless]);
}

#[test]
fn labels_that_divide_a_list_are_groups_and_a_lead_in_is_not() {
    let text = "# Site\nUrgent\n- [ ] A\n  - [ ] B\n\n**Later:**\n- [ ] C\n\n\
                ## Shop\n- Cart\n  - [ ] D\n- [ ] E\n\n## Blog\nHere is what is left:\n- [ ] F\n";
    let (plan, _) = imported(text);
    assert_eq!((&plan["feature_name"], &plan["description"]), (&json!("Site"), &json!(null)));
    assert_eq!(
        column(&plan, "group"),
        json!(["Urgent", "Urgent", "Later", "Shop / Cart", "Shop", "Blog"])
    );
    assert_eq!(plan["groups"][4]["description"], "Here is what is left:");
}

#[test]
fn numbers_are_ids_only_in_a_numbered_list() {
    let (plan, _) = imported("## 1. Config\n\n- [ ] 1.1 Add it\n- [ ] 1.10 Test it\n");
    assert_eq!(plan["source"]["format"], "checklist");
    assert_eq!(column(&plan, "key"), json!(["1.1", "1.10"]));
    assert_eq!(column(&plan, "group"), json!(["1. Config", "1. Config"]));
    let (plan, _) = imported("- [ ] 1.5 litres of milk\n- [ ] Bread\n");
    assert_eq!(column(&plan, "name"), json!(["1.5 litres of milk", "Bread"]));
}

#[test]
fn a_decimal_that_is_no_numbering_stays_in_the_name() {
    let names = ["2.0 release notes", "3.11 support for Python", "10.15 standup"];
    let (plan, _) = imported(names.map(|name| format!("- [ ] {name}\n")).concat());
    assert_eq!(column(&plan, "name"), json!(names));
    for name in ["1.5 GB of logs", "2.5 GB of logs", "3.0 release notes"] {
        let (plan, findings) = imported(format!("- [x] 1. A\n- [x] 2. B\n- [ ] {name}\n"));
        assert_eq!((column(&plan, "name"), findings), (json!(["A", "B", name]), vec![]));
    }
    let (plan, _) = imported("- [ ] 1.0 A\n  - [ ] 1.1 B\n  - [ ] 1.3 C\n- [ ] 2.0 D\n");
    assert_eq!(links(&plan, "parent"), ["B>A", "C>A"]);
    assert_eq!(task(&plan, "D")["id"], "task-2");
}

#[test]
fn a_paragraph_is_named_by_its_first_sentence_or_clause() {
    let more = "and so on ".repeat(20);
    let clause = format!("Check the `a: b` line of each invoice: totals {more}");
    let text = format!("- [ ] **Call** the bank. Ask {more}\n- [ ] {clause}\n- [ ] Go {more}\n");
    let (plan, _) = imported(text);
    assert_eq!(task(&plan, "Call the bank")["description"], format!("Ask {more}").trim());
    assert_eq!(task(&plan, "Check the `a: b` line of each invoice")["description"], clause.trim());
    assert!(plan["tasks"][2]["name"].as_str().unwrap().ends_with(" and so…"));
}

#[test]
fn a_wrapped_line_goes_on_with_the_name() {
    let (plan, _) = imported("- [ ] Tell the\n  neighbours\n- [ ] Pay\n  due: Monday\n");
    assert_eq!(column(&plan, "name"), json!(["Tell the neighbours", "Pay"]));
}

#[test]
fn importing_again_adds_only_the_inserted_item() {
    let names = names_after(&[
        "## Web\n- [ ] Test\n- [ ] Ship\n## App\n- [ ] Test\n",
        "## Web\n- [x] Test\n- [ ] Ship\n## App\n- [ ] Test\n",
        "## Web\n- [ ] Build\n- [x] Test\n## App\n- [ ] Test\n## Done\n- [x] Ship\n",
    ]);
    assert_eq!(names, json!(["Test", "Ship", "Test", "Build"]));
}

#[test]
fn a_text_with_no_item_says_why() {
    assert_eq!(found_instead("# Notes\n\n- milk\n- bread\n"), NoPlan::OtherText);
    assert_eq!(found_instead("- milk\n"), NoPlan::OtherText);
    assert!(refusal("- [ ]\n- [x]\n").to_string().contains("has no name"));
}

const PIECES: [&str; 30] = [
    "\n",
    "\n",
    "\n- [ ] ",
    "\n  - [x] ",
    "\n- [ ]* ",
    "\n# ",
    "\n## Dependencies",
    "\n---\n",
    "\n```",
    "\n- ",
    "<!--",
    "-->",
    "T001 ",
    "T002",
    "[P] ",
    "1. ",
    "1.1 ",
    "(P)",
    " depends on ",
    "..",
    "→",
    "**",
    "~~",
    "任务。",
    "\u{a0}",
    "Word",
    "id: task-1\ntitle: A",
    ": ",
    "[",
    "`",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60)) {
        let _ = read_stream(pieces.concat().as_bytes(), "plan", ReadOptions::default());
    }
}

#[test]
fn a_sentence_in_line_with_the_subtasks_describes_their_parent() {
    let text = "- [ ] Redeem\n  - [ ] Check\n  Must be atomic.\n  - [ ] Parse\n  its code\n";
    let (workflow, _) = imported(text);
    assert_eq!(column(&workflow, "description"), json!(["Must be atomic.", null, "its code"]));
    assert_eq!(column(&workflow, "parent"), json!([null, "task-1", "task-1"]));
}

#[test]
fn a_remark_that_names_one_other_item_is_a_dependency() {
    let text = "- [ ] Redeem\n- [ ] Refund (depends on redeem)\n- [ ] 通知（依赖 Refund）\n\
                - [ ] Ship (after lunch)\n- [ ] Test\n- [ ] Test\n- [ ] Release (after Test)\n";
    let (workflow, findings) = imported(text);
    let waits = json!([null, ["task-1"], ["task-2"], null, null, null, null]);
    assert_eq!((column(&workflow, "dependencies"), findings), (waits, vec![]));
}

#[test]
fn a_bullet_with_no_box_among_the_items_is_listed_unless_it_heads_some() {
    let text = "- [ ] One\n  - a detail\n- Rotate the key\n- [ ] Two\n- Later\n  - [ ] Three\n\n- A note\n";
    let (workflow, findings) = imported(text);
    assert_eq!(
        (column(&workflow, "name"), findings),
        (json!(["One", "Two", "Three"]), vec![NoBox])
    );
}
