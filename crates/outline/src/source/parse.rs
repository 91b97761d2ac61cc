//! A syntax tree within limits of time and memory.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Instant;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::budget::{Budget, OUT_OF_TIME};
use super::languages::Grammar;

const CHUNK_BYTES: usize = 4096;
const STEPS_PER_REPORT: usize = 100;

pub(super) struct Parsed {
    pub tree: Tree,
    /// The limit at which it stopped.
    pub cut: Option<&'static str>,
}

/// A cancelled parse gives no tree, so at a limit the parser is told that the file ends.
/// It is cancelled only if that does not stop it either.
pub(super) fn parse(code: &str, grammar: &Grammar, budget: &Budget) -> Option<Parsed> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.parser)()).ok()?;
    let (soft_end, hard_end) = (budget.deadline(55), budget.deadline(80));
    let (mut served, mut end, mut cut) = (0, code.len(), None);
    let (steps, mut is_withdrawn) = (Cell::new(0), false);
    let mut read = |offset: usize, _| {
        if served < end && (steps.get() > budget.steps || Instant::now() >= soft_end) {
            end = served;
            cut = Some(if steps.get() > budget.steps { budget.out_of_steps } else { OUT_OF_TIME });
        }
        // A token may be sought to the end of the file again and again, between two reports.
        if Instant::now() >= hard_end {
            (end, is_withdrawn) = (0, true);
        }
        let chunk_end = code.ceil_char_boundary(offset + CHUNK_BYTES).min(end);
        served = served.max(chunk_end);
        code.as_bytes().get(offset..chunk_end).unwrap_or_default()
    };
    let mut progress = |_: &ParseState| {
        steps.update(|count| count + STEPS_PER_REPORT);
        until(hard_end)
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options))?;
    // With text withdrawn in the midst of a string, the tree may take it for code.
    (!is_withdrawn).then_some(Parsed { tree, cut })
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
