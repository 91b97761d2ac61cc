use workflow_core::schedule::{Graph, GraphTask};

use super::{arrows, members, one_line, state};

pub(super) fn lines(graph: &Graph) -> Vec<String> {
    let mut lines = vec![
        format!("digraph \"{}\" {{", escape(&graph.feature_name)),
        "  rankdir=LR; node [shape=box];".to_owned(),
    ];
    for (id, name) in &graph.groups {
        lines.push(format!("  subgraph \"cluster_{id}\" {{ label=\"{}\";", escape(name)));
        lines.extend(members(graph, Some(*id)).map(|task| format!("    {}", node(task))));
        lines.push("  }".to_owned());
    }
    lines.extend(members(graph, None).map(|task| format!("  {}", node(task))));
    lines.extend(arrows(graph).map(|arrow| {
        let style = if arrow.is_subtask { " [style=dashed]" } else { "" };
        format!("  \"{}\" -> \"{}\"{style};", arrow.from, arrow.to)
    }));
    lines.push("}".to_owned());
    lines
}

fn node(task: &GraphTask) -> String {
    format!("\"{0}\" [label=\"{0} {1} ({2})\"];", task.id, escape(&task.name), state(task))
}

/// Graphviz reads HTML entities even in a plain label.
fn escape(text: &str) -> String {
    one_line(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
