use workflow_core::schedule::{Graph, GraphTask};

use super::{arrows, members, one_line, state};

pub(super) fn lines(graph: &Graph) -> Vec<String> {
    let mut lines = vec!["flowchart LR".to_owned()];
    for (id, name) in &graph.groups {
        lines.push(format!("  subgraph {id}[\"{}\"]", escape(name)));
        lines.extend(members(graph, Some(*id)).map(|task| format!("    {}", node(task))));
        lines.push("  end".to_owned());
    }
    lines.extend(members(graph, None).map(|task| format!("  {}", node(task))));
    lines.extend(arrows(graph).map(|arrow| {
        let stroke = if arrow.is_subtask { "-.->" } else { "-->" };
        format!("  {} {stroke} {}", arrow.from, arrow.to)
    }));
    lines
}

fn node(task: &GraphTask) -> String {
    format!("{0}[\"{0} {1} ({2})\"]", task.id, escape(&task.name), state(task))
}

/// Inside quotes Mermaid still reads HTML, Markdown, maths, entities and `%%` directives.
fn escape(text: &str) -> String {
    let escape_one = |c: char| match c {
        '"' | '#' | '&' | '<' | '>' | '`' | '%' | '\\' | '*' | '_' | '$' | ':' => {
            format!("#{};", u32::from(c))
        }
        _ => c.to_string(),
    };
    one_line(text).chars().map(escape_one).collect()
}
