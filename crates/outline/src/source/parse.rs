//! A syntax tree within limits of time and memory.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::languages::Grammar;

const CHUNK_BYTES: usize = 4096;
/// The parser reports once in a hundred steps, and a step adds a node or two to the tree.
const MAX_REPORTS: usize = 4000;

pub(super) struct Parsed {
    pub tree: Tree,
    pub is_cut_short: bool,
}

/// A cancelled parse gives no tree, so at a limit the parser is told that the file ends.
/// It is cancelled only if that does not stop it either.
pub(super) fn parse(code: &str, grammar: &Grammar, time: Duration) -> Option<Parsed> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.parser)()).ok()?;
    let started = Instant::now();
    let (mut served, mut end) = (0, code.len());
    let reports = Cell::new(0);
    let mut read = |offset: usize, _| {
        if started.elapsed() >= time || reports.get() > MAX_REPORTS {
            end = served;
        }
        let chunk_end = code.ceil_char_boundary(offset + CHUNK_BYTES).min(end);
        served = served.max(chunk_end);
        code.as_bytes().get(offset..chunk_end).unwrap_or_default()
    };
    let mut progress = |_: &ParseState| {
        reports.update(|count| count + 1);
        until(started + time * 3 / 2)
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options))?;
    Some(Parsed { tree, is_cut_short: end < code.len() })
}

pub(super) fn until(deadline: Instant) -> ControlFlow<()> {
    if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

pub(super) fn first_error_line(root: Node) -> Option<usize> {
    let mut innermost = root.has_error().then_some(root)?;
    let mut cursor = root.walk();
    while let Some(child) = innermost.children(&mut cursor).find(Node::has_error) {
        innermost = child;
    }
    Some(innermost.start_position().row + 1)
}
