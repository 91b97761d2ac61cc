//! Columns that line up in any script.

use console::Alignment::{Left, Right};
use console::pad_str;

use super::line::{Line, Tone};

const GAP: &str = "  ";
/// Any narrower, a cell would tell nothing, so the line wraps instead.
const NARROWEST: usize = 8;

/// How a column takes its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    /// Never cut: an id that is to be typed again.
    Whole,
    /// Never cut, and aligned to the right.
    Number,
    /// Cut when the table is wider than the terminal.
    Cut,
}

enum Row {
    Cells(Vec<Line>),
    Across(Line),
}

pub(crate) struct Table {
    fits: Vec<Fit>,
    rows: Vec<Row>,
}

impl Table {
    pub(crate) fn new(fits: &[Fit]) -> Self {
        Self { fits: fits.to_vec(), rows: Vec::new() }
    }

    pub(crate) fn titled(columns: &[(&str, Fit)]) -> Self {
        let titles = columns.iter().map(|(title, _)| Tone::Strong.of(title)).collect();
        Self { fits: columns.iter().map(|(_, fit)| *fit).collect(), rows: vec![Row::Cells(titles)] }
    }

    /// Cells past the last column are left out.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Line>) {
        self.rows.push(Row::Cells(cells.into_iter().take(self.fits.len()).collect()));
    }

    /// A line between rows, such as a heading, that has no part in the columns.
    pub(crate) fn across(&mut self, line: impl Into<Line>) {
        self.rows.push(Row::Across(line.into()));
    }

    pub(super) fn draw(self, room: usize, has_colour: bool, drawn: &mut String) {
        let widths = self.widths(room);
        for row in self.rows {
            match row {
                Row::Across(line) => *drawn += &line.draw(room, has_colour),
                Row::Cells(mut cells) => {
                    // One long cell would otherwise cost every row its width in spaces.
                    while cells.pop_if(|last| last.width == 0).is_some() {}
                    let last = cells.len().saturating_sub(1);
                    for (at, cell) in cells.iter().enumerate() {
                        let (text, width) = (cell.draw(widths[at], has_colour), widths[at]);
                        *drawn += &match self.fits[at] {
                            Fit::Number => pad_str(&text, width, Right, None),
                            _ if at == last => text.as_ref().into(),
                            _ => pad_str(&text, width, Left, None),
                        };
                        *drawn += GAP;
                    }
                    drawn.truncate(drawn.trim_end_matches(' ').len());
                }
            }
            drawn.push('\n');
        }
    }

    /// The widest of the columns that may be cut gives way first.
    fn widths(&self, room: usize) -> Vec<usize> {
        let mut widths = vec![0; self.fits.len()];
        for row in &self.rows {
            let Row::Cells(cells) = row else { continue };
            widths.iter_mut().zip(cells).for_each(|(width, cell)| *width = cell.width.max(*width));
        }
        let needed = widths.iter().sum::<usize>() + GAP.len() * widths.len().saturating_sub(1);
        for _ in room..needed {
            let may_give = widths.iter_mut().zip(&self.fits).filter(|(_, fit)| **fit == Fit::Cut);
            match may_give.map(|(width, _)| width).max() {
                Some(widest) if *widest > NARROWEST => *widest -= 1,
                _ => break,
            }
        }
        widths
    }
}
