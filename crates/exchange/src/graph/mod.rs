//! Draws a dependency graph. Names stay text in every format.

mod dot;
pub(crate) mod mermaid;
mod text;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use workflow_core::context::TaskView;
use workflow_core::model::{GroupId, TaskId};
use workflow_core::views::Graph;

workflow_core::words! {
    #[derive(Default)]
    Format, "graph format" {
        #[default]
        Text = "text" | ["ascii"],
        Mermaid = "mermaid" | [],
        Dot = "dot" | ["graphviz"],
    }
}

pub fn draw(graph: &Graph, format: Format) -> String {
    let lines = match format {
        Format::Text => text::lines(graph),
        Format::Mermaid => mermaid::lines(graph),
        Format::Dot => dot::lines(graph),
    };
    lines.join("\n")
}

/// Also without the two characters that would make a drawing's SVG invalid.
fn without_controls(text: &str) -> String {
    let is_unfit = |c| matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    text.replace(|c: char| c.is_control() || is_unfit(c), " ")
}

fn state(graph: &Graph, task: &TaskView) -> &'static str {
    if graph.ready.contains(&task.id) { "ready" } else { task.status.as_str() }
}

/// The tasks of each group, and under `None` those of no group.
fn members(graph: &Graph) -> HashMap<Option<GroupId>, Vec<&TaskView>> {
    let mut members: HashMap<_, Vec<_>> = HashMap::new();
    for task in &graph.tasks {
        members.entry(task.group).or_default().push(task);
    }
    members
}

/// An arrow runs from the task that comes first to the one that waits.
pub(crate) struct Arrow {
    pub from: TaskId,
    pub to: TaskId,
    pub kind: ArrowKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ArrowKind {
    Stated,
    Subtask,
    Inferred,
}

pub(crate) fn arrows(graph: &Graph) -> impl Iterator<Item = Arrow> {
    graph.tasks.iter().flat_map(|task| {
        let to_parent = task.parent.map(|to| Arrow { from: task.id, to, kind: ArrowKind::Subtask });
        dependencies(task).chain(to_parent)
    })
}

fn dependencies(task: &TaskView) -> impl Iterator<Item = Arrow> {
    let inferred: HashSet<_> = task.inferred_dependencies.iter().collect();
    task.dependencies.iter().map(move |from| {
        let kind = if inferred.contains(from) { ArrowKind::Inferred } else { ArrowKind::Stated };
        Arrow { from: *from, to: task.id, kind }
    })
}
