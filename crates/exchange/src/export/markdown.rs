//! The Markdown report for a pull request: the model's report with the graph and the files.

use std::collections::BTreeMap;

use workflow_core::report::FullReport;
use workflow_core::views::Graph;

use super::files::{self, Files};
use super::sketch::{self, Sketch};
use crate::graph::mermaid;
use crate::report::Caps;
use crate::report::markdown::Page;
use crate::report::words::Words;
use workflow_base::wording::one_line;

/// GitHub takes 65,536 characters. The rest is left for the author's own words.
const MOST_CHARACTERS: usize = 60_000;
/// Mermaid draws 50,000 characters, but the lists need their half of the page.
const MOST_GRAPH_CHARACTERS: usize = MOST_CHARACTERS / 2;
/// Mermaid refuses to draw more.
const MOST_LINKS: usize = 500;
/// Mermaid shrinks a graph to the page's width, and more could not be read.
const MOST_NODES: usize = 60;
const NODE_CHARACTERS: usize = 60;
/// A longer section is folded.
const MOST_OPEN_LINES: usize = 20;
const MOST_OPEN_NODES: usize = 20;

const CAPS: [Caps; 8] = [
    Caps { tasks: 1000, rows: 20, characters: 700 },
    Caps { tasks: 500, rows: 20, characters: 150 },
    Caps { tasks: 250, rows: 20, characters: 100 },
    Caps { tasks: 120, rows: 20, characters: 80 },
    Caps { tasks: 60, rows: 10, characters: 60 },
    Caps { tasks: 30, rows: 10, characters: 50 },
    Caps { tasks: 10, rows: 5, characters: 40 },
    Caps { tasks: 3, rows: 3, characters: 20 },
];

pub(super) fn write(full: &FullReport, words: Words) -> String {
    let (graph, files) = (graph(&full.graph, words), files::touched(full));
    let mut text = String::new();
    for caps in CAPS {
        text = page(Page { report: &full.report, caps, words }, graph.as_deref(), &files);
        if length(&text) <= MOST_CHARACTERS {
            break;
        }
    }
    text
}

/// As a browser counts.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn page(page: Page, graph: Option<&str>, files: &Files) -> String {
    let Page { report, words, .. } = page;
    let list = |(title, lines): (String, Vec<String>)| {
        let is_long = lines.len() > MOST_OPEN_LINES;
        (!lines.is_empty()).then(|| section(&title, &lines.join("\n"), is_long))
    };
    let mut blocks = page.opening();
    blocks.extend(list((words.stalls(), page.stalls())));
    blocks.extend(graph.map(String::from));
    let lists = [
        (words.tasks(), page.tasks()),
        (words.decisions(), page.decisions_of(&report.tasks.items)),
        (words.files(), file_table(page, files)),
        (words.bottlenecks(), page.bottlenecks()),
    ];
    blocks.extend(lists.into_iter().chain(page.time_tables()).filter_map(list));
    blocks.join("\n\n") + "\n"
}

fn section(title: &str, body: &str, is_folded: bool) -> String {
    if is_folded {
        format!("<details>\n<summary><b>{title}</b></summary>\n\n{body}\n\n</details>")
    } else {
        format!("## {title}\n\n{body}")
    }
}

fn file_table(page: Page, files: &Files) -> Vec<String> {
    let words = page.words;
    let rows = files.iter().take(page.caps.tasks).map(|(path, file)| {
        vec![path_cell(page, path), file.change(words), file.tasks(words, ToString::to_string)]
    });
    page.table(&[words.file(), words.change(), words.tasks()], rows.collect(), files.len() as u32)
}

/// As code, which needs no escapes, unless the path would end the span or the cell.
fn path_cell(page: Page, path: &str) -> String {
    if path.contains(['`', '|']) { page.text(path) } else { format!("`{}`", page.caps.text(path)) }
}

fn graph(graph: &Graph, words: Words) -> Option<String> {
    if graph.tasks.is_empty() {
        return None;
    }
    let drawn = |sketch: Sketch| {
        let chart = (sketch.links.len() <= MOST_LINKS).then(|| flowchart(&sketch, graph, words));
        let chart = chart.filter(|chart| length(chart) <= MOST_GRAPH_CHARACTERS)?;
        let caption = sketch.caption.map(|caption| caption + "\n\n").unwrap_or_default();
        let mut body = format!("{caption}```mermaid\n{chart}\n```");
        if sketch.nodes.iter().any(|node| node.is_critical) {
            body += &format!("\n\n{}", words.thick_borders());
        }
        Some(section(&words.graph(), &body, sketch.nodes.len() > MOST_OPEN_NODES))
    };
    let left_out = || {
        let reason = words.no_graph(words.task_count(graph.tasks.len() as u32));
        section(&words.graph(), &reason, false)
    };
    let choices = sketch::choices(graph, MOST_NODES, words);
    Some(choices.into_iter().find_map(drawn).unwrap_or_else(left_out))
}

/// From the top down, because a pull request is narrow and may be long.
fn flowchart(sketch: &Sketch, graph: &Graph, words: Words) -> String {
    let label = |name: &str| mermaid::escape(&one_line(name, NODE_CHARACTERS));
    let mut groups: BTreeMap<Option<usize>, Vec<String>> = BTreeMap::new();
    for (at, node) in sketch.nodes.iter().enumerate() {
        let state = sketch::state(node.status, node.is_ready, words);
        let text = words.with_note(format!("{} {}", node.tag, label(&node.name)), state);
        let class = match (node.is_critical, node.status.is_finished()) {
            (true, _) => ":::critical",
            (false, true) => ":::finished",
            (false, false) => "",
        };
        groups.entry(node.group).or_default().push(format!("  n{at}[\"{text}\"]{class}"));
    }
    let mut lines = vec!["flowchart TD".to_owned()];
    for (group, nodes) in groups {
        let group = group.map(|at| &graph.groups[at]);
        lines.extend(group.map(|(id, name)| format!("  subgraph {id}[\"{}\"]", label(name))));
        lines.extend(nodes);
        lines.extend(group.map(|_| "  end".to_owned()));
    }
    lines.extend(sketch.links.iter().map(|link| {
        format!("  n{} {} n{}", link.from, mermaid::stroke(link.kind, &words.inferred()), link.to)
    }));
    lines.push("  classDef critical stroke-width:3px".to_owned());
    // Mermaid applies an opacity to each layer of a label, until it cannot be read.
    lines.push("  classDef finished fill:#8882,stroke:#888".to_owned());
    lines.join("\n")
}
