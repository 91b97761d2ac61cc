//! The tables of tasks among the text of a Markdown file.

use std::ops::Range;

use csv::StringRecord;
use workflow_core::model::limits::start_for_name;
use workflow_core::model::{FindingKind, SourceFormat};
use workflow_core::transfer::Plan;

use super::columns::{self, Column};
use super::shape::is_rule;
use super::{Row, Table, TableHeader, is_blank};
use crate::import::markdown::lines::{self, Kind};
use crate::import::markdown::tasks::{plain, says_nothing, struck};
use crate::import::markdown::{cleaned, pattern};

/// A table of work, by its lines. The first two are its header and its rule.
struct TableLines {
    header: TableHeader,
    lines: Range<usize>,
}

fn cells(line: &str) -> StringRecord {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line).replace("\\|", "\0");
    let cells = line.strip_suffix('|').unwrap_or(&line).split('|');
    cells.map(|cell| plain(cell.trim()).replace('\0', "|")).collect()
}

fn header(line: &str) -> Option<TableHeader> {
    let written = cells(line);
    let meanings = columns::meanings(&Vec::from_iter(&written))?;
    let cells = written.iter().map(str::to_owned).collect();
    Some(TableHeader { separator: b'|', row: 0, offset: 0, is_markdown: true, cells, meanings })
}

fn find(lines: &[&str], kinds: &[Kind]) -> Vec<TableLines> {
    let has_cells = |at: usize| kinds.get(at) == Some(&Kind::Text) && lines[at].contains('|');
    let is_ruled = |at: usize| has_cells(at + 1) && is_rule(&lines[at + 1].split('|').collect());
    // People leave blank lines and rules between rows too.
    let next_row = |end: usize| {
        let at = (end..lines.len()).find(|at| !lines[*at].trim().is_empty())?;
        let is_row = match at == end {
            true => !is_ruled(at) || header(lines[at]).is_none(),
            false => !is_ruled(at) && lines[at].trim_start().starts_with('|'),
        };
        (has_cells(at) && is_row).then_some(at)
    };
    let is_of_work = |header: &TableHeader| {
        let cells: Vec<&str> = header.cells.iter().map(String::as_str).collect();
        columns::are_of_work(&cells, &header.meanings)
    };
    let (mut found, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..lines.len()).find(|at| has_cells(*at) && is_ruled(*at)) {
        end = start + 2;
        while let Some(row) = next_row(end) {
            end = row + 1;
        }
        let header = header(lines[start]).filter(is_of_work);
        found.extend(header.map(|header| TableLines { header, lines: start..end }));
    }
    found
}

fn note_unread(plan: &mut Plan, table: &TableLines) {
    plan.note(FindingKind::UnreadTable, &format!("line {}", table.lines.start + 1), "");
}

/// For a plan that was made of the text's checklist.
pub(in crate::import) fn list_unread(text: &str, plan: &mut Plan) {
    let lines: Vec<&str> = text.split('\n').collect();
    find(&lines, &lines::kinds(&lines)).iter().for_each(|table| note_unread(plan, table));
}

fn row(header: &TableHeader, line: &str, at: usize) -> Row {
    let cells = cells(line);
    let name = header.place(Column::Name);
    let is_struck = name.and_then(|name| struck(cells.get(name)?)).is_some();
    let tidy = |(at, cell): (usize, &str)| {
        let cell = match struck(cell).filter(|_| is_struck) {
            Some((text, remark)) => plain(text).into_owned() + remark,
            None => cell.to_owned(),
        };
        let gap = if Some(at) == name { " " } else { "\n" };
        pattern!(r"(?i)\s*<br ?/?>\s*").replace_all(&cell, gap).into_owned()
    };
    let cells = cells.iter().enumerate().map(tidy).collect();
    Row { cells, line: at as u64 + 1, is_struck, ..Row::default() }
}

/// For each table, the lines of the headings that it lies under, outermost first.
fn headings_over(tables: &[TableLines], headings: &[Option<(usize, &str)>]) -> Vec<Vec<usize>> {
    let (mut open, mut from) = (Vec::<usize>::new(), 0);
    let over = |table: &TableLines| {
        for at in from..table.lines.start {
            let Some((level, _)) = headings[at] else { continue };
            open.retain(|above| headings[*above].is_some_and(|(own, _)| own < level));
            open.push(at);
        }
        from = table.lines.end;
        open.clone()
    };
    tables.iter().map(over).collect()
}

fn group_name<'a>(headings: impl Iterator<Item = &'a str>) -> Option<String> {
    // Every row carries it.
    let names = headings.map(|heading| plain(start_for_name(heading)).into_owned());
    let names: Vec<_> = names.filter(|name| !says_nothing(name)).collect();
    (!names.is_empty()).then(|| start_for_name(&names.join(" / ")).to_owned())
}

/// The plan has no tasks yet. `first` is the header by which the text was recognised.
pub(super) fn read(text: &str, first: &TableHeader) -> Option<(Plan, Vec<Table>)> {
    let text = cleaned(text);
    let lines: Vec<&str> = text.split('\n').collect();
    let mut kinds = lines::kinds(&lines);
    let mut found = find(&lines, &kinds);
    if found.is_empty() {
        kinds.fill(Kind::Text);
        found = find(&lines, &kinds);
    }
    // A table of services or of risks has names and statuses too.
    let name = columns::folded(first.label(Column::Name));
    let (found, unread): (Vec<_>, Vec<_>) = found.into_iter().partition(|table| {
        let own = table.header.label(Column::Name);
        columns::names_work(own) || columns::folded(own) == name
    });
    let heading = |(line, kind)| lines::heading(line).filter(|_| kind == Kind::Text);
    let headings: Vec<_> = lines.iter().copied().zip(kinds).map(heading).collect();
    let over = headings_over(&found, &headings);
    // The headings that all tables lie under tell none apart.
    let is_shared = |at: &usize| over.iter().all(|own| own.contains(at));
    let shared = over.first()?.iter().take_while(|at| is_shared(at)).count();

    let mut prose: Vec<&str> = lines.clone();
    let opening = lines[..found[0].lines.start].iter().position(|line| !line.trim().is_empty());
    let title = opening.filter(|at| !lines[*at].contains('|') && !over[0][shared..].contains(at));
    let title = title.map_or("", |at| std::mem::take(&mut prose[at]).trim_start_matches('#'));
    let mut plan = Plan::from_tool(SourceFormat::Csv, &plain(title));
    let mut tables: Vec<Table> = Vec::new();
    for (TableLines { header, lines: range }, over) in found.into_iter().zip(&over) {
        let group = group_name(over[shared..].iter().filter_map(|at| Some(headings[*at]?.1)));
        // A heading stays in the description only to lead its own text.
        if let Some(&heading) = over[shared..].last()
            && header.place(Column::Group).is_none()
            && lines[heading + 1..range.start].iter().all(|line| line.trim().is_empty())
        {
            prose[heading] = "";
        }
        prose[range.clone()].fill("");
        let rows =
            range.skip(2).map(|at| Row { group: group.clone(), ..row(&header, lines[at], at) });
        let is_task = |row: &Row| !is_blank(&row.cells) && row.cells != header.cells;
        let rows: Vec<_> = rows.filter(is_task).collect();
        match tables.last_mut().filter(|last| last.header.cells == header.cells) {
            Some(last) => last.rows.extend(rows),
            None => tables.push(Table { header, rows }),
        }
    }
    plan.description = lines::joined(&prose);
    unread.iter().for_each(|table| note_unread(&mut plan, table));
    Some((plan, tables))
}
