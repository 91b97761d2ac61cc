use workflow_core::context::TaskView;
use workflow_core::views::Graph;

use super::{ArrowKind, arrows, members, state, without_controls};

pub(super) fn lines(graph: &Graph) -> Vec<String> {
    let mut lines = vec!["flowchart LR".to_owned()];
    let members = members(graph);
    let nodes = |group| members.get(&group).into_iter().flatten().map(|task| node(graph, task));
    for (id, name) in &graph.groups {
        lines.push(format!("  subgraph {id}[\"{}\"]", escape(name)));
        lines.extend(nodes(Some(*id)).map(|node| format!("    {node}")));
        lines.push("  end".to_owned());
    }
    lines.extend(nodes(None).map(|node| format!("  {node}")));
    lines.extend(arrows(graph).map(|arrow| {
        let stroke = stroke(arrow.kind, "inferred");
        format!("  {} {stroke} {}", arrow.from, arrow.to)
    }));
    lines
}

/// Mermaid has one broken line, which subtasks have, so an inferred arrow also has a label.
pub(crate) fn stroke(kind: ArrowKind, inferred: &str) -> String {
    match kind {
        ArrowKind::Stated => "-->".to_owned(),
        ArrowKind::Subtask => "-.->".to_owned(),
        ArrowKind::Inferred => format!("-.->|{inferred}|"),
    }
}

fn node(graph: &Graph, task: &TaskView) -> String {
    format!("{0}[\"{0} {1} ({2})\"]", task.id, escape(&task.name), state(graph, task))
}

/// Inside quotes Mermaid still reads HTML, Markdown, maths, entities and `%%` directives.
pub(crate) fn escape(text: &str) -> String {
    let line = without_controls(text);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_markup = |at: usize, c: char| match c {
        '"' | '#' | '&' | '<' | '>' | '`' | '%' | '\\' | '*' | '_' | '$' | ':' => true,
        '[' | '~' | '@' => true,
        // The start of a list, and of a link.
        '-' | '+' => at == 0,
        '.' | ')' => at == digits || line[..at].ends_with("www"),
        // `direction TB` anywhere makes its whole line a statement.
        _ => c.is_whitespace() && line[..at].ends_with("direction"),
    };
    let escape_one = |(at, c): (usize, char)| match is_markup(at, c) {
        true => format!("#{};", u32::from(c)),
        false => c.to_string(),
    };
    line.char_indices().map(escape_one).collect()
}
