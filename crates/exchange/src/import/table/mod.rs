//! CSV and TSV as spreadsheets save them: any separator, with titles above the header.

mod assembly;
mod columns;
mod contents;
mod dates;
mod markdown;
mod merged;
mod nesting;
mod numbers;
mod references;
mod row;
mod shape;
mod spreadsheet;

use std::io::Read;
use std::path::Path;

use csv::{Reader, ReaderBuilder, StringRecord};
use workflow_core::Result;
use workflow_core::transfer::Plan;

use columns::Column;
pub(super) use markdown::list_unread;
use shape::{is_data, is_prose, is_rule};

const SEPARATORS: [u8; 4] = [b',', b'\t', b';', b'|'];
const HEADER_WITHIN_ROWS: usize = 30;
const HEADER_WITHIN_BYTES: usize = 64 * 1024;

#[derive(Clone)]
pub(super) struct TableHeader {
    separator: u8,
    row: usize,
    /// Where it begins in the text.
    pub offset: usize,
    is_markdown: bool,
    cells: Vec<String>,
    meanings: Vec<Option<Column>>,
}

struct Table {
    header: TableHeader,
    rows: Vec<Row>,
}

#[derive(Default)]
struct Row {
    cells: StringRecord,
    line: u64,
    /// For want of its own: that of a heading, or of a merged cell.
    group: Option<String>,
    is_struck: bool,
    /// The lines of the nameless rows whose text it has taken in.
    continued_on: Vec<u64>,
}

fn reader<R: Read>(text: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// Enough to hold a header and some rows under it.
fn first_records(text: &str, separator: u8) -> Vec<StringRecord> {
    let records = reader(text.as_bytes(), separator).into_records().map_while(Result::ok);
    records.take(2 * HEADER_WITHIN_ROWS).collect()
}

/// Whether a text in which no header was found is a table all the same.
pub(super) fn has_rows(text: &str) -> bool {
    [b',', b'\t', b';'].into_iter().any(|separator| {
        let records = first_records(text, separator);
        records.first().is_some_and(|first| first.len() > 1 && shape::are_as_wide(&records, first))
    })
}

impl TableHeader {
    /// The row in which most cells are headers that we know, under any separator.
    pub(super) fn find(text: &str) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(HEADER_WITHIN_BYTES)];
        let mut best: Option<Self> = None;
        for separator in SEPARATORS {
            let records = first_records(start, separator);
            for (row, record) in records.iter().enumerate().take(HEADER_WITHIN_ROWS) {
                let cells: Vec<&str> = record.iter().map(str::trim).collect();
                let Some(meanings) = columns::meanings(&cells) else { continue };
                let is_markdown = separator == b'|' && records.get(row + 1).is_some_and(is_rule);
                let fits = match is_markdown {
                    true => columns::are_of_work(&cells, &meanings),
                    false => !is_prose(&records, row) && !is_data(&records, row, &meanings),
                };
                if !fits {
                    continue;
                }
                let offset = record.position().map_or(0, |position| position.byte() as usize);
                let cells = cells.into_iter().map(str::to_owned).collect();
                let header = Self { separator, row, offset, is_markdown, cells, meanings };
                if best.as_ref().is_none_or(|best| header.weight() > best.weight()) {
                    best = Some(header);
                }
            }
        }
        best
    }

    fn place(&self, column: Column) -> Option<usize> {
        self.meanings.iter().position(|meaning| *meaning == Some(column))
    }

    fn label(&self, column: Column) -> &str {
        self.place(column).map_or("", |at| &self.cells[at])
    }

    /// As it was written.
    fn text<'r>(&self, row: &'r Row, column: Column) -> &'r str {
        self.place(column).and_then(|at| row.cells.get(at)).unwrap_or_default().trim()
    }

    /// Only our own export has that column.
    fn is_ours(&self) -> bool {
        self.place(Column::InferredDependencies).is_some()
    }

    /// A title such as "Tasks" is one known cell too, but stands alone.
    fn weight(&self) -> (usize, bool) {
        (self.meanings.iter().flatten().count(), self.has_several_columns())
    }

    /// A title starts at the table's left edge. Further right is a heading over some columns.
    fn has_as_title(&self, record: &StringRecord) -> bool {
        let edge = self.cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        record.iter().enumerate().all(|(at, cell)| at <= edge || cell.trim().is_empty())
    }

    /// As opposed to a table among the text of a Markdown file.
    pub(super) fn is_of_spreadsheet(&self) -> bool {
        self.separator != b'|' && self.has_several_columns()
    }

    /// Further down, a lone "Tasks" is a heading in some other text.
    pub(super) fn is_near_top(&self) -> bool {
        self.row <= 2 && !self.cells.iter().any(|cell| cell.starts_with('#'))
    }

    pub(super) fn has_several_columns(&self) -> bool {
        self.cells.iter().filter(|cell| !cell.is_empty()).count() > 1
    }
}

fn joined(record: &StringRecord) -> String {
    record.iter().map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_blank(record: &StringRecord) -> bool {
    // Dashes are the rule under the header of a Markdown table.
    record.iter().all(|cell| cell.chars().all(|c| c.is_whitespace() || "-:".contains(c)))
}

pub(super) fn read(text: &str, header: &TableHeader, file: &Path) -> Result<Plan> {
    let in_markdown = header.is_markdown.then(|| markdown::read(text, header)).flatten();
    let (mut plan, mut tables) =
        in_markdown.map_or_else(|| spreadsheet::read(text, header, file), Ok)?;
    for table in &mut tables {
        contents::correct_meanings(table, &mut plan);
        merged::join_continuations(table);
        merged::fill_groups(table, &mut plan);
    }
    assembly::add_tasks(&mut plan, &tables)?;
    Ok(plan)
}
