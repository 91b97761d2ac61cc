//! The one table of a CSV or TSV file, and the title above it.

use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use workflow_base::wording::quote;
use workflow_core::Result;
use workflow_core::model::{Finding, FindingKind, Invalid, SourceFormat};
use workflow_core::transfer::Plan;

use super::{Row, Table, TableHeader, is_blank, joined, reader};

/// A last row of our own. A quote that is never closed swallows it.
const END: &str = "\u{1}";

fn line_of(record: &StringRecord) -> u64 {
    record.position().map_or(0, csv::Position::line)
}

/// The plan has no tasks yet.
pub(super) fn read(text: &str, header: &TableHeader, file: &Path) -> Result<(Plan, Vec<Table>)> {
    let file = || file.display().to_string();
    let ending = format!("\n{END}");
    let records = reader(text.as_bytes().chain(ending.as_bytes()), header.separator).into_records();
    let mut records: Vec<StringRecord> = records
        .collect::<Result<_, _>>()
        .map_err(|error| Invalid::NotATable { file: file(), detail: error.to_string() })?;
    if let Some(last) = records.pop().filter(|last| last != vec![END]) {
        return Err(Invalid::OpenQuote { file: file(), line: line_of(&last) as u32 }.into());
    }
    let mut rows = records.split_off((header.row + 1).min(records.len()));
    records.truncate(header.row);
    // Excel reads a first line `sep=;` as naming the separator.
    records.retain(|record| !is_blank(record) && !record[0].starts_with("sep="));
    let title = match records.first() {
        Some(first) if header.has_as_title(first) => joined(&records.remove(0)),
        _ => String::new(),
    };
    let mut plan = Plan::from_tool(SourceFormat::Csv, title.trim_start_matches('#'));
    plan.description = records.iter().map(joined).collect::<Vec<_>>().join("\n");

    rows.retain(|row| !is_blank(row) && !row.iter().map(str::trim).eq(&header.cells));
    if !header.is_ours() {
        plan.findings.extend(rows.iter().filter_map(|row| swallowed_rows(header, row)));
    }
    let rows = rows.into_iter().map(|cells| Row { line: line_of(&cells), cells, ..Row::default() });
    Ok((plan, vec![Table { header: header.clone(), rows: rows.collect() }]))
}

/// A stray quote runs on to the next one, which may be rows further down.
fn swallowed_rows(header: &TableHeader, row: &StringRecord) -> Option<Finding> {
    let (separator, per_row) = (char::from(header.separator), header.cells.len() - 1);
    // In a sentence, a space follows a comma.
    let count = |text: &str| {
        let after = text.split(separator).skip(1);
        after.filter(|next| separator == '\t' || !next.starts_with(' ')).count()
    };
    let holds_rows = |cell: &str| {
        let later = cell.lines().skip(1).filter(|line| !line.trim().is_empty());
        let (lines, whole) = (later.clone().count(), later.filter(|line| count(line) == per_row));
        per_row > 0 && lines > 0 && (whole.count() * 2 >= lines || count(cell) == per_row * lines)
    };
    let (label, _) = header.cells.iter().zip(row).find(|(_, cell)| holds_rows(cell))?;
    Some(Finding::new(FindingKind::HoldsRows, &format!("line {}", line_of(row)), &quote(label)))
}
