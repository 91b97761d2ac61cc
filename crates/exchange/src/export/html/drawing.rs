//! The graph as SVG. Each row is a picture of its own, so that a page breaks between rows and
//! a long chain keeps its size.

use std::collections::BTreeSet;

use workflow_core::views::Graph;

use super::icons::{badge, icon};
use super::label::wrapped;
use super::layout::{Layout, NODE_WIDTH, Segment};
use super::{escape, note};
use crate::export::sketch::{self, Sketch, SketchNode};
use crate::graph::ArrowKind;
use crate::report::words::Words;

const MOST_NODES: usize = 80;
const MOST_LINKS: usize = 240;
/// The page's text width on a screen.
const WIDTH: f64 = 800.0;
/// Names still print at 7 points on A4.
const MOST_WIDTH: f64 = 880.0;
const COLUMNS: [usize; 2] = [4, 3];
/// So many fit on one sheet of A4 or Letter, and are not split between two.
const ROWS_OF_A_PAGE: usize = 11;
const NODE_HEIGHT: f64 = 60.0;
const ROW_GAP: f64 = 36.0;
/// Chromium prints the very top of a page's first row at the foot of the page before.
const HEADROOM: f64 = 4.0;
const ARROW_LENGTH: f64 = 6.0;
/// The room for a name, and that which a tag and a group's name share, in ems of their fonts.
const NAME_EMS: f64 = 12.4;
const HEADING_EMS: f64 = 12.0;
const TAG_CHARACTER_EMS: f64 = 0.6;
/// As many as `graph.css` has.
const GROUP_COLOURS: usize = 6;

pub(super) fn write(graph: &Graph, words: Words) -> String {
    let drawn = |sketch: Sketch| {
        let layout = fitted(&sketch)?;
        let drawing = Drawing { graph, sketch: &sketch, layout, words };
        let rows: String = (0..drawing.layout.rows.len()).map(|row| drawing.row(row)).collect();
        let body = format!(
            "{}{}<div class=\"scrolls\"><div class=\"graph\" style=\"--width:{}\">\n\
             {rows}</div></div>\n",
            sketch.caption.as_deref().map(note).unwrap_or_default(),
            drawing.legend(),
            drawing.layout.width
        );
        Some((body, drawing.layout.rows.len()))
    };
    let left_out = || (note(&words.no_graph(words.task_count(graph.tasks.len() as u32))), 0);
    let choices = sketch::choices(graph, MOST_NODES, words);
    let (body, rows) = choices.into_iter().find_map(drawn).unwrap_or_else(left_out);
    let class = if rows <= ROWS_OF_A_PAGE { " class=\"whole\"" } else { "" };
    format!("<section{class}>\n<h2>{}</h2>\n{body}</section>\n", words.graph())
}

fn fitted(sketch: &Sketch) -> Option<Layout> {
    if sketch.links.len() > MOST_LINKS {
        return None;
    }
    let mut layouts = COLUMNS.into_iter().map(|columns| Layout::of(sketch, columns));
    let layout = layouts.find(|layout| layout.width <= MOST_WIDTH)?;
    let width = layout.width.max(WIDTH);
    Some(layout.arranged(width))
}

struct Drawing<'a> {
    graph: &'a Graph,
    sketch: &'a Sketch,
    layout: Layout,
    words: Words,
}

impl Drawing<'_> {
    /// Only of what is drawn.
    fn legend(&self) -> String {
        let (Sketch { nodes, links, .. }, words) = (self.sketch, self.words);
        let states: BTreeSet<_> =
            nodes.iter().map(|node| (node.status as u8, node.is_ready)).collect();
        let states = states.into_iter().filter_map(|state| {
            let node = nodes.iter().find(|node| (node.status as u8, node.is_ready) == state)?;
            Some(badge(node.status, node.is_ready, words))
        });
        let has = |kind| links.iter().any(|link| link.kind == kind);
        let lines = [
            (has(ArrowKind::Stated), "stated", words.dependency()),
            (has(ArrowKind::Inferred), "inferred", words.inferred()),
            (has(ArrowKind::Subtask), "subtask", words.subtask()),
            (nodes.iter().any(|node| node.is_critical), "critical", words.critical_path()),
        ];
        let lines = lines.into_iter().filter(|line| line.0).map(|(_, class, word)| {
            format!(
                "<span class=\"badge\"><svg width=\"22\" height=\"14\" aria-hidden=\"true\">\
                 <path class=\"link {class}\" d=\"M1 7h20\"/></svg><span>{word}</span></span>"
            )
        });
        let [states, lines] = [states.collect::<String>(), lines.collect()];
        format!(
            "<div class=\"legends\"><p class=\"legend\">{states}</p>\
             <p class=\"legend\">{lines}</p></div>\n"
        )
    }

    /// A row's nodes, and the links from there to the next row.
    fn row(&self, row: usize) -> String {
        let Layout { slots, rows, segments, width } = &self.layout;
        let mut leaving: Vec<_> = segments.iter().filter(|s| slots[s.upper].row == row).collect();
        leaving.sort_by_key(|segment| segment.is_critical);
        let links: String = leaving.iter().map(|segment| self.link(segment, &leaving)).collect();
        let nodes = rows[row].iter().filter(|&&at| !slots[at].is_lane);
        let nodes: String =
            nodes.map(|&at| self.node(&self.sketch.nodes[at], slots[at].x)).collect();
        let height = NODE_HEIGHT + if row + 1 < rows.len() { ROW_GAP } else { 2.0 * HEADROOM };
        format!("<svg viewBox=\"0 -{HEADROOM} {width} {height}\">\n{links}{nodes}</svg>\n")
    }

    fn link(&self, segment: &Segment, row: &[&Segment]) -> String {
        let (upper, lower) = (&self.layout.slots[segment.upper], &self.layout.slots[segment.lower]);
        let from = self.port(segment.upper, segment, row, |s| (s.upper, s.lower));
        let to = self.port(segment.lower, segment, row, |s| (s.lower, s.upper));
        let (top, bottom) = (NODE_HEIGHT, NODE_HEIGHT + ROW_GAP);
        let (mut start, mut end, mut head) = (top, bottom, String::new());
        if segment.points_up && !upper.is_lane {
            start += ARROW_LENGTH;
            head = format!("<path class=\"head\" d=\"M{from:.1} {top}l3.5 {ARROW_LENGTH}h-7z\"/>");
        } else if !segment.points_up && !lower.is_lane {
            end -= ARROW_LENGTH;
            head =
                format!("<path class=\"head\" d=\"M{to:.1} {bottom}l3.5 -{ARROW_LENGTH}h-7z\"/>");
        }
        let (origin, middle) = (if upper.is_lane { 0.0 } else { start }, start.midpoint(end));
        let kind = match segment.kind {
            ArrowKind::Stated => "stated",
            ArrowKind::Subtask => "subtask",
            ArrowKind::Inferred => "inferred",
        };
        format!(
            "<g class=\"link {kind}{}\"><path d=\"M{from:.1} {origin}V{start}\
             C{from:.1} {middle} {to:.1} {middle} {to:.1} {end}\"/>{head}</g>\n",
            critical(segment.is_critical)
        )
    }

    /// Where a segment meets a slot. A node's are spread out in the order of their other ends.
    fn port(
        &self,
        at: usize,
        segment: &Segment,
        row: &[&Segment],
        ends: fn(&Segment) -> (usize, usize),
    ) -> f64 {
        let slots = &self.layout.slots;
        if slots[at].is_lane {
            return slots[at].x;
        }
        let place = |segment: &Segment| (slots[ends(segment).1].x, segment.points_up);
        let sharing = row.iter().filter(|other| ends(other).0 == at);
        let before = sharing.clone().filter(|other| place(other) < place(segment)).count() as f64;
        let count = sharing.count() as f64;
        slots[at].x + (before - (count - 1.0) / 2.0) * (NODE_WIDTH / (count + 1.0)).min(20.0)
    }

    fn node(&self, node: &SketchNode, centre: f64) -> String {
        let state = sketch::state(node.status, node.is_ready, self.words);
        let title = escape(&self.words.with_note(&node.name, state));
        let group = node.group.map(|at| {
            let room = HEADING_EMS - TAG_CHARACTER_EMS * node.tag.len() as f64;
            let name = escape(&wrapped(&self.graph.groups[at].1, room, 1).concat());
            let (colour, right) = (at % GROUP_COLOURS, NODE_WIDTH - 10.0);
            format!("<text class=\"group colour-{colour}\" x=\"{right}\" y=\"19\">{name}</text>")
        });
        let lines = wrapped(&node.name, NAME_EMS, 2).into_iter().zip([37, 52]);
        let name: String = lines
            .map(|(line, y)| format!("<text x=\"10\" y=\"{y}\">{}</text>", escape(&line)))
            .collect();
        format!(
            "<g class=\"node is-{}{}\" transform=\"translate({:.1})\"><title>{title}</title>\
             <rect width=\"{NODE_WIDTH}\" height=\"{NODE_HEIGHT}\" rx=\"6\"/>{}\
             <text class=\"tag\" x=\"29\" y=\"19\">{}</text>{}{name}</g>\n",
            node.status,
            critical(node.is_critical),
            centre - NODE_WIDTH / 2.0,
            icon(node.status, node.is_ready, " x=\"10\" y=\"8\""),
            node.tag,
            group.unwrap_or_default(),
        )
    }
}

fn critical(is_critical: bool) -> &'static str {
    if is_critical { " critical" } else { "" }
}
