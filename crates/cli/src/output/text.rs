//! Text for a person: lines and tables.

use std::fmt::Display;

use serde::Serialize;
use serde_json::json;
use workflow_replies::sentences;

use super::line::{Line, Tone};
use super::table::Table;

enum Block {
    Line(Line),
    Table(Table),
}

/// Lines, which are never cut, and tables, which are fitted to a terminal.
#[derive(Default)]
pub(crate) struct Text(Vec<Block>);

impl Text {
    /// Keeps the line breaks of `text`. So a name goes in through [`Text::line`] instead.
    pub(crate) fn of_lines(text: &str) -> Self {
        text.lines().collect()
    }

    pub(crate) fn line(&mut self, line: impl Into<Line>) {
        self.0.push(Block::Line(line.into()));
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

    pub(crate) fn table(&mut self, table: Table) {
        self.0.push(Block::Table(table));
    }

    pub(super) fn draw(self, room: usize, has_colour: bool) -> String {
        let mut drawn = String::new();
        for block in self.0 {
            match block {
                Block::Line(line) => drawn.extend([&*line.draw(usize::MAX, has_colour), "\n"]),
                Block::Table(table) => table.draw(room, has_colour, &mut drawn),
            }
        }
        drawn
    }
}

impl<L: Into<Line>> FromIterator<L> for Text {
    fn from_iter<I: IntoIterator<Item = L>>(lines: I) -> Self {
        Self(lines.into_iter().map(|line| Block::Line(line.into())).collect())
    }
}

/// "1 task", "2 tasks".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// All of them, with commas.
pub(crate) fn joined(items: &[impl ToString]) -> String {
    sentences(items).join(", ")
}

/// A variant as JSON names it, with spaces.
pub(crate) fn in_words(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().replace('_', " ")
}
