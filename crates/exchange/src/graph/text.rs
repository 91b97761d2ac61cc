use workflow_core::context::TaskView;
use workflow_core::views::Graph;

use super::{ArrowKind, dependencies, state, without_controls};

pub(super) fn lines(graph: &Graph) -> Vec<String> {
    graph.tasks.iter().map(|task| line(graph, task)).collect()
}

fn line(graph: &Graph, task: &TaskView) -> String {
    let mut line = format!("{} [{}] {}", task.id, state(graph, task), without_controls(&task.name));
    if let Some(parent) = task.parent {
        line += &format!(" (subtask of {parent})");
    }
    if !task.dependencies.is_empty() {
        let ids = dependencies(task).map(|arrow| match arrow.kind {
            ArrowKind::Inferred => format!("{} [inferred]", arrow.from),
            _ => arrow.from.to_string(),
        });
        line += &format!(" (waits for {})", ids.collect::<Vec<_>>().join(", "));
    }
    line
}
