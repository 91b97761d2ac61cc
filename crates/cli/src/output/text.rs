//! Text for a person: lines and tables.

use std::fmt::Display;

use serde::Serialize;
use serde_json::json;
use workflow_replies::sentences;

use super::line::{Line, Tone};
use super::table::Table;

enum Piece {
    Line(Line),
    Table(Table),
}

/// Lines, which are never cut, and tables, which are fitted to a terminal.
#[derive(Default)]
pub(crate) struct Text(Vec<Piece>);

impl Text {
    /// Keeps the line breaks of `text`. So a name goes in through [`Text::line`] instead.
    pub(crate) fn of_lines(text: &str) -> Self {
        text.lines().collect()
    }

    pub(crate) fn line(&mut self, line: impl Into<Line>) {
        self.0.push(Piece::Line(line.into()));
    }

    /// A user's text of many lines. The indent tells it from ours.
    pub(crate) fn indented(&mut self, text: &str) {
        for line in text.trim_end().lines() {
            self.line(format!("  {}", line.replace('\t', "    ")).trim_end());
        }
    }

    /// A blank line, unless nothing comes before it.
    pub(crate) fn gap(&mut self) {
        if !self.0.is_empty() {
            self.line("");
        }
    }

    pub(crate) fn heading(&mut self, title: impl Display) {
        self.gap();
        self.line(Tone::Strong.of(title));
    }

    pub(crate) fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub(crate) fn table(&mut self, table: Table) {
        self.0.push(Piece::Table(table));
    }

    pub(super) fn draw(self, room: Option<u16>, has_colour: bool) -> String {
        let mut drawn = String::new();
        for block in self.0 {
            match block {
                Piece::Line(line) => drawn.extend([line.draw(has_colour), "\n"]),
                Piece::Table(table) => {
                    drawn.extend(table.draw(room, has_colour).into_iter().map(|line| line + "\n"));
                }
            }
        }
        drawn
    }
}

impl<L: Into<Line>> FromIterator<L> for Text {
    fn from_iter<I: IntoIterator<Item = L>>(lines: I) -> Self {
        Self(lines.into_iter().map(|line| Piece::Line(line.into())).collect())
    }
}

/// All of them, with commas.
pub(crate) fn joined(items: &[impl ToString]) -> String {
    sentences(items).join(", ")
}

/// A variant as JSON names it, with spaces.
pub(crate) fn in_words(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().replace('_', " ")
}
