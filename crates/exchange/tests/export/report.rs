//! The Markdown report, as a Markdown parser reads it.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use workflow_base::tokens::surely_fits;
use workflow_core::report::{self, Report};
use workflow_core::{Caller, Store, Timestamp, ops};
use workflow_exchange::report::{markdown, stats};

use crate::markdown::parsed;

fn from<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// `text` is everywhere that a user writes. Of each three tasks one is done and one blocked.
fn report_with(text: &str, threes: usize) -> Report {
    let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(AtomicI64::new(0)));
    let time = clock.clone();
    let mut store = Store::open(folder.path())
        .unwrap()
        .with_clock(move || Timestamp(time.load(Ordering::Relaxed)));
    let (caller, plan) = (&Caller::agent("tests", None), Some(text));
    let three = |at: usize| {
        [
            json!({ "name": text, "type": format!("{text}{at}"), "estimated_minutes": 60 }),
            json!({ "name": text }),
            json!({ "name": text, "dependencies": [(3 * at + 2).to_string()] }),
        ]
    };
    let tasks: Vec<_> = (0..threes).flat_map(three).collect();
    let new = json!({ "feature_name": text, "description": text, "tasks": tasks });
    ops::create_workflow(&mut store, caller, &from(new)).unwrap();
    for [done, blocked] in (0..threes).map(|at| [1, 2].map(|n| (3 * at + n).to_string())) {
        ops::claim_task(&mut store, caller, plan, &from(json!({ "task_id": done, "agent": text })))
            .unwrap();
        let question = from(json!({ "status": "blocked", "note": text }));
        ops::update_progress(&mut store, caller, plan, &blocked, &question).unwrap();
        clock.fetch_add(90 * 60_000, Ordering::Relaxed);
        let output = from(json!({ "summary": text, "decisions": [text] }));
        ops::complete_task(&mut store, caller, plan, &done, &output).unwrap();
    }
    report::report(&store, caller, plan).unwrap()
}

#[test]
fn it_tells_the_figures_in_words() {
    let written = markdown(&report_with("Login", 1), 6_000);
    for line in [
        "- **Progress:** 1 of 3 tasks completed, 1 pending, 1 blocked",
        "- **Estimates:** 1 task took 1 h 30 min against 1 h estimated (150%)",
        "- task-2 Login: blocked for 1 h 30 min. Asks: Login",
        "- task-2 Login (blocked): 1 task waiting",
        "| task-1 Login | completed (reported) | 1 h | 1 h 30 min | Login |",
        "| Login0 | 1 | 1 | 1 h 30 min | 1 h 30 min | 1 h 30 min of 1 h (150%) |",
    ] {
        assert!(written.lines().any(|written| written == line), "{line}\n{written}");
    }
}

#[test]
fn what_users_wrote_stays_text() {
    let hostile = "a | b \\| `c` **d** _e_ ~~f~~ ![g](h) <img src=x> &lt; $i$\r\n\n# j\n- k @l #\\";
    let (plain_markup, _) = parsed(&markdown(&report_with("Login", 1), 6_000));
    let (markup, text) = parsed(&markdown(&report_with(hostile, 1), 6_000));
    assert_eq!(markup, plain_markup);
    let shown = hostile.split_whitespace().collect::<Vec<_>>().join(" ").replace('@', "@\u{200b}");
    assert_eq!(text.matches(&shown).count(), 12, "{text}");
}

#[test]
fn the_costliest_report_is_shortened_to_fit_and_says_so() {
    let report = report_with(&"𠮷\u{e000}|".repeat(160), 40);
    let (written, figures) = (markdown(&report, 6_000), stats(&report, 6_000));
    assert!(surely_fits(&written, 6_000) && surely_fits(&figures, 6_000));
    assert!(written.contains(" of 120.\n") && written.contains('…'), "{written}");
    assert_eq!((&figures["holdups_count"], &figures["by_type_count"]), (&json!(40), &json!(40)));
}
