//! The graph exports, and what a report draws of a plan that is too large.

use serde_json::json;
use workflow_core::{Caller, views};
use workflow_exchange::export::Format;
use workflow_exchange::graph;

use crate::{Stored, assert_mentions, ids};

#[test]
fn an_inferred_dependency_is_marked_in_every_graph() {
    let plan = Stored::worded("Login");
    assert_mentions(
        &plan.written(Format::Mermaid),
        &["task-1 --> task-2\n", "task-2 -.->|inferred| task-3\n", "task-4 -.-> task-3\n"],
    );
    assert_mentions(
        &plan.written(Format::Dot),
        &["\"task-1\" -> \"task-2\";", "\"task-2\" -> \"task-3\" [style=dotted, label=inferred];"],
    );
    assert_mentions(&plan.written(Format::Markdown), &["n0 --> n1\n", "n1 -.->|inferred| n2\n"]);
    assert_eq!(plan.written(Format::Html).matches("<g class=\"link inferred").count(), 1);
    let whole =
        views::dependency_graph(&plan.store, &Caller::person(None), Some("Login"), None).unwrap();
    assert_mentions(&graph::draw(&whole, graph::Format::Text), &["(waits for task-2 [inferred])"]);
}

#[track_caller]
fn assert_drawn(plan: &Stored, nodes: usize, caption: &str) {
    let (markdown, html) = (plan.written(Format::Markdown), plan.written(Format::Html));
    let is_node = |line: &&str| line.starts_with("  n") && line.contains("[\"");
    assert_eq!(markdown.lines().filter(is_node).count(), nodes);
    assert_eq!(html.matches("<g class=\"node ").count(), nodes);
    assert!(markdown.contains(caption) && html.contains(caption), "{markdown}");
}

#[test]
fn subtasks_of_any_depth_are_folded_into_their_parents() {
    let plan = Stored::numbered(200, |number| match number {
        1 | 101 => json!({}),
        200 => json!({ "parent": "task-199", "dependencies": ["task-100"] }),
        _ => json!({ "parent": format!("task-{}", number - 1) }),
    });
    assert_drawn(&plan, 2, "2 tasks of 200, each standing for its subtasks too");
    assert_mentions(&plan.written(Format::Markdown), &["  n0 --> n1\n"]);
}

#[test]
fn finished_tasks_make_room_for_the_others() {
    let status = |number| if number > 195 { "pending" } else { "completed" };
    let plan = Stored::numbered(200, |number| json!({ "status": status(number) }));
    assert_drawn(&plan, 5, "the 5 unfinished of 200 tasks");
}

#[test]
fn what_is_left_to_do_comes_before_many_finished_parents() {
    let plan = Stored::numbered(100, |number| match number {
        ..=45 => json!({ "status": "completed", "dependencies": ids([number - 1]) }),
        46..=97 => json!({ "status": "completed", "parent": "task-1" }),
        _ => json!({ "dependencies": ids([number - 1]) }),
    });
    assert_drawn(&plan, 3, "the 3 unfinished of 100 tasks");
}

#[test]
fn of_a_long_backlog_the_linked_tasks_are_drawn() {
    let plan = Stored::numbered(200, |number| match number {
        150 | 151 => json!({ "dependencies": ["task-100"] }),
        _ => json!({}),
    });
    assert_drawn(&plan, 3, "the 3 of 200 tasks that are linked to another");
}

#[test]
fn groups_are_drawn_even_if_they_wait_for_each_other() {
    let plan = Stored::numbered(
        200,
        |number| json!({ "group": (["A", "B", "C"][number % 3]), "dependencies": ids([number - 1]) }),
    );
    assert_drawn(&plan, 3, "the groups of its 200 tasks");
    assert_eq!(plan.written(Format::Html).matches("class=\"head\"").count(), 3);
}

#[test]
fn a_large_finished_plan_still_has_a_graph() {
    let plan = Stored::numbered(200, |_| json!({ "status": "completed" }));
    assert_drawn(&plan, 24, "the first 24 of 200 tasks");
}

#[test]
fn a_crowded_graph_leaves_out_the_arrows_that_others_imply() {
    let plan = Stored::numbered(12, |number| match number {
        11 => json!({ "inferred_dependencies": ["task-10"] }),
        12 => json!({ "dependencies": ["task-10", "task-11"] }),
        _ => json!({ "dependencies": ids(1..number) }),
    });
    assert_drawn(&plan, 12, "Arrows that a longer path implies are left out.");
    let markdown = plan.written(Format::Markdown);
    assert_eq!(markdown.matches("->").count(), 12);
    assert_mentions(&markdown, &["n0 --> n1\n", "n9 --> n11\n"]);
    assert_eq!(plan.written(Format::Mermaid).matches("->").count(), 48);
}

/// Mermaid fails on the first, and version 11 shows "Unsupported markdown" for the others.
#[test]
fn names_that_mermaid_would_read_as_its_own_are_escaped() {
    for (name, label) in [
        ("Use direction LR", "Use direction#32;LR"),
        ("1. Set up v2. Go", "1#46; Set up v2. Go"),
        ("- a-b", "#45; a-b"),
        ("[a](b) ~c~", "#91;a](b) #126;c#126;"),
        ("www.a.org b@c.org", "www#46;a.org b#64;c.org"),
    ] {
        let plan = Stored::numbered(1, |_| json!({ "group": name }));
        for format in [Format::Mermaid, Format::Markdown] {
            assert_mentions(&plan.written(format), &[&format!("group-1[\"{label}\"]")]);
        }
    }
}
