//! The report for a pull request.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;
use workflow_core::model::Language;
use workflow_exchange::export::Format;

use crate::{AWKWARD, Stored, assert_mentions, ids};

#[test]
fn it_has_progress_the_graph_decisions_files_and_times_in_both_languages() {
    let plan = Stored::worded("Login");
    assert_mentions(
        &plan.written(Format::Markdown),
        &[
            "- **Progress:** 1 of 4 tasks completed, 2 pending, 1 blocked\n",
            "## Graph\n\n```mermaid\nflowchart TD\n",
            "| task-1 Login | completed (reported) | 1 h | 1 h 30 min | Login |\n",
            "## Decisions\n\n- task-1: Login\n",
            "| `Login` | created | task-1 |\n",
            "## Time by agent\n",
        ],
    );
    assert_mentions(
        &plan.written_in(Format::Markdown, Language::Zh),
        &[
            "共 4 个任务，已完成 1 个",
            "-.->|推断|",
            "| 已完成（仅有汇报） | 1 小时 | 1 小时 30 分 |",
            "## 涉及的文件",
        ],
    );
}

/// The document's markup, and its text.
pub fn parsed(markdown: &str) -> (Vec<String>, String) {
    let (mut markup, mut text) = (Vec::new(), String::new());
    for event in Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(part) => text += &part,
            Event::Start(Tag::Heading { level, .. }) => markup.push(level.to_string()),
            other => markup.push(format!("{other:?}")),
        }
    }
    (markup, text)
}

#[test]
fn what_users_wrote_stays_text_and_our_markup_is_all_read() {
    let (plain_markup, _) = parsed(&Stored::worded("Log|in").written(Format::Markdown));
    let plan = Stored::worded(AWKWARD);
    for language in [Language::En, Language::Zh] {
        let (markup, text) = parsed(&plan.written_in(Format::Markdown, language));
        assert_eq!(markup, plain_markup);
        assert_mentions(&text, &[AWKWARD, "task-1 a#34;"]);
    }
}

#[test]
fn the_costliest_plans_stay_within_what_github_takes() {
    let long = "🚀#|<".repeat(120);
    let wordy = Stored::numbered(140, |number| {
        let output = json!({ "summary": long, "decisions": [long, long],
            "created_files": [format!("{number}{long}")] });
        json!({ "name": long, "status": "completed", "output": output })
    });
    let dense = Stored::numbered(50, |number| match number {
        ..=25 => json!({}),
        _ => json!({ "dependencies": ids(1..=25) }),
    });
    for plan in [wordy, dense] {
        for language in [Language::En, Language::Zh] {
            let written = plan.written_in(Format::Markdown, language);
            let chart = written.split("```").nth(1).unwrap();
            assert!(written.encode_utf16().count() <= 65_536);
            assert!(chart.len() <= 50_000 && chart.matches("->").count() <= 500);
            assert_mentions(&written, &["<details>", " 24 "]);
        }
    }
}

#[test]
fn a_column_with_nothing_in_it_is_left_out() {
    let plan = Stored::numbered(1, |_| json!({}));
    assert_mentions(&plan.written(Format::Markdown), &["| task-1 Step 1 | pending |\n"]);
}
