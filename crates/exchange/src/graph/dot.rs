use workflow_core::context::TaskView;
use workflow_core::views::Graph;

use super::{ArrowKind, arrows, members, state, without_controls};

pub(super) fn lines(graph: &Graph) -> Vec<String> {
    let mut lines = vec![
        format!("digraph \"{}\" {{", escape(&graph.feature_name)),
        "  rankdir=LR; node [shape=box];".to_owned(),
    ];
    let members = members(graph);
    let nodes = |group| members.get(&group).into_iter().flatten().map(|task| node(graph, task));
    for (id, name) in &graph.groups {
        lines.push(format!("  subgraph \"cluster_{id}\" {{ label=\"{}\";", escape(name)));
        lines.extend(nodes(Some(*id)).map(|node| format!("    {node}")));
        lines.push("  }".to_owned());
    }
    lines.extend(nodes(None).map(|node| format!("  {node}")));
    lines.extend(arrows(graph).map(|arrow| {
        let style = match arrow.kind {
            ArrowKind::Stated => "",
            ArrowKind::Subtask => " [style=dashed]",
            ArrowKind::Inferred => " [style=dotted, label=inferred]",
        };
        format!("  \"{}\" -> \"{}\"{style};", arrow.from, arrow.to)
    }));
    lines.push("}".to_owned());
    lines
}

fn node(graph: &Graph, task: &TaskView) -> String {
    format!("\"{0}\" [label=\"{0} {1} ({2})\"];", task.id, escape(&task.name), state(graph, task))
}

/// Graphviz reads HTML entities even in a plain label.
fn escape(text: &str) -> String {
    without_controls(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
