use workflow_core::schedule::{Graph, GraphTask};

use super::{one_line, state};

pub(super) fn lines(graph: &Graph) -> Vec<String> {
    graph.tasks.iter().map(line).collect()
}

fn line(task: &GraphTask) -> String {
    let mut line = format!("{} [{}] {}", task.id, state(task), one_line(&task.name));
    if let Some(parent) = task.parent {
        line += &format!(" (subtask of {parent})");
    }
    if !task.dependencies.is_empty() {
        let ids: Vec<String> = task.dependencies.iter().map(ToString::to_string).collect();
        line += &format!(" (waits for {})", ids.join(", "));
    }
    line
}
