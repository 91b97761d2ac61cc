//! The report as one page.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use workflow_core::model::Language;
use workflow_exchange::export::Format;

use crate::{AWKWARD, Stored, assert_mentions, ids};

/// What follows each `start` in `text`, up to any of `ends`.
fn between<'a>(text: &'a str, start: &str, ends: &[char]) -> Vec<&'a str> {
    text.split(start).skip(1).filter_map(|rest| rest.split(ends).next()).collect()
}

#[test]
fn it_has_progress_the_graph_decisions_files_and_times_in_both_languages() {
    let plan = Stored::worded("Login");
    let english = plan.written(Format::Html);
    assert_eq!(
        between(&english, "<h2>", &['<']).iter().map(|title| title.trim()).collect::<Vec<_>>(),
        [
            "Holding work up",
            "Graph",
            "Tasks",
            "Decisions",
            "Files touched",
            "Time by type",
            "Time by agent"
        ]
    );
    assert_mentions(&english, &["<b>25%</b>", "1 h 30 min", "Login · 4 Mar 2025, 10:30"]);
    let chinese = plan.written_in(Format::Html, Language::Zh);
    assert_mentions(&chinese, &["lang=\"zh-Hans\"", "依赖图", "Login · 2025年3月4日 10:30"]);
}

#[test]
fn it_fetches_nothing_and_every_link_leads_to_a_row() {
    let page = Stored::worded("Login").written(Format::Html);
    assert_mentions(&page, &["default-src 'none'"]);
    for outside in ["<script", "<link", "src=", "url(", "@import", "http:", "https:"] {
        assert!(!page.contains(outside), "{outside}");
    }
    let links = between(&page, "href=\"", &['"']);
    assert!(!links.is_empty());
    for link in links {
        assert_mentions(&page, &[&format!("<tr id=\"{}\">", link.strip_prefix('#').unwrap())]);
    }
}

#[test]
fn what_users_wrote_stays_text() {
    let [plain, awkward] = ["a/b", AWKWARD].map(|text| Stored::worded(text).written(Format::Html));
    // A long name takes a second `text` in its box.
    let tags = |page| {
        let mut tags = between(page, "<", &[' ', '>']);
        tags.retain(|tag| !tag.ends_with("text"));
        tags
    };
    assert_eq!(tags(&awkward), tags(&plain));
    assert_mentions(
        &awkward,
        &["<h1>a&quot;]; &lt;/style&gt;", "&amp;lt; %%{g} ``` \\ 界面 🚀 end"],
    );
}

#[test]
fn tasks_are_listed_by_group_with_subtasks_under_their_parents() {
    let plan = Stored::numbered(5, |number| match number {
        1 => json!({}),
        2 | 4 => json!({ "group": "A" }),
        3 => json!({ "group": "B" }),
        _ => json!({ "group": "A", "parent": "task-2" }),
    });
    let page = plan.written(Format::Html);
    assert_eq!(between(&page, "<tr id=\"task-", &['"']), ["2", "5", "4", "3", "1"]);
}

#[test]
fn a_graph_that_fits_a_page_is_printed_on_one() {
    let is_whole = |count| {
        let chain = Stored::numbered(count, |number| json!({ "dependencies": ids([number - 1]) }));
        chain.written(Format::Html).contains("<section class=\"whole\">\n<h2>Graph")
    };
    assert_eq!([11, 12].map(is_whole), [true, false]);
}

#[test]
fn it_invents_no_finish_time_and_marks_a_summary_that_was_cut() {
    let output = json!({ "notes": "word ".repeat(50) });
    let plan = Stored::numbered(1, |_| json!({ "status": "completed", "output": output }));
    let page = plan.written(Format::Html);
    assert_mentions(&page, &["<p class=\"by\">reported</p>"]);
    assert_mentions(&page, &["word…</p>"]);
}

#[test]
fn no_line_in_a_box_starts_with_a_closing_mark() {
    let plan = Stored::numbered(1, |_| json!({ "name": "设计数据库表结构（第一版）" }));
    assert_mentions(&plan.written(Format::Html), &[">版）</text>"]);
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn boxes_stay_apart_on_the_page_and_below_what_they_wait_for(
        awaited in vec(vec(any::<usize>(), 0..3), 1..24),
    ) {
        let awaited_by = |number: usize| -> BTreeSet<usize> {
            awaited[number - 1].iter().map(|pick| pick % number).filter(|n| *n > 0).collect()
        };
        let plan = Stored::numbered(awaited.len(), |n| json!({ "dependencies": ids(awaited_by(n)) }));
        let page = plan.written(Format::Html);
        let mut drawn = BTreeSet::new();
        for row in page.split("<svg viewBox=\"0 -4 ").skip(1) {
            let width: f64 = row.split(' ').next().unwrap().parse().unwrap();
            let mut free_from = 0.0;
            for left in between(row, "translate(", &[')']) {
                let left: f64 = left.parse().unwrap();
                prop_assert!(left >= free_from && left + 168.0 <= width, "{row}");
                free_from = left + 168.0;
            }
            let numbers = between(row, "<title>Step ", &[' ']);
            let numbers: Vec<usize> = numbers.iter().map(|n| n.parse().unwrap()).collect();
            prop_assert!(numbers.iter().all(|number| awaited_by(*number).is_subset(&drawn)));
            drawn.extend(numbers);
        }
        prop_assert_eq!(drawn.len(), awaited.len());
    }
}
