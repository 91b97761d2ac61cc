//! Columns that line up in any script.

use comfy_table::presets::NOTHING;
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Row, Width};

use super::line::{Line, Tone};

const GAP: u16 = 2;
/// Any narrower, a cell would tell nothing, so the line wraps instead.
const NARROWEST: u16 = 8;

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

pub(crate) struct Table {
    fits: Vec<Fit>,
    rows: Vec<Vec<Line>>,
    /// Each with the number of rows above it.
    between: Vec<(usize, Line)>,
}

impl Table {
    pub(crate) fn new(fits: &[Fit]) -> Self {
        Self { fits: fits.to_vec(), rows: Vec::new(), between: Vec::new() }
    }

    pub(crate) fn titled(columns: &[(&str, Fit)]) -> Self {
        let (titles, fits) = columns.iter().map(|(it, fit)| (Tone::Strong.of(it), *fit)).unzip();
        Self { fits, rows: vec![titles], between: Vec::new() }
    }

    /// Cells past the last column are left out.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Line>) {
        self.rows.push(cells.into_iter().take(self.fits.len()).collect());
    }

    /// A line between rows, such as a heading, that has no part in the columns.
    pub(crate) fn across(&mut self, line: impl Into<Line>) {
        self.between.push((self.rows.len(), line.into()));
    }

    pub(super) fn draw(self, room: Option<u16>, has_colour: bool) -> Vec<String> {
        let mut table = comfy_table::Table::new();
        // No cell holds a line break, so each is one word, and is cut where its column ends.
        table.load_style(NOTHING).set_delimiter('\n');
        if let Some(room) = room {
            table
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_width(room.saturating_add(GAP));
        }
        for cells in &self.rows {
            let mut row = Row::from(cells.iter().map(|cell| cell.draw(has_colour)));
            row.max_height(1);
            table.add_row(row);
        }
        let widths = table.column_max_content_widths();
        for ((column, fit), width) in table.column_iter_mut().zip(self.fits).zip(widths) {
            column.set_padding((0, GAP)).set_constraint(match fit {
                Fit::Cut if width > NARROWEST => {
                    ColumnConstraint::LowerBoundary(Width::Fixed(NARROWEST + GAP))
                }
                _ => ColumnConstraint::ContentWidth,
            });
            if fit == Fit::Number {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        let rows = table.lines().enumerate().map(|(at, row)| (at, row.trim_end().to_owned()));
        let between = self.between.iter().map(|(at, line)| (*at, line.draw(has_colour).to_owned()));
        let mut lines: Vec<_> = between.chain(rows).collect();
        lines.sort_by_key(|(at, _)| *at);
        lines.into_iter().map(|(_, line)| line).collect()
    }
}
