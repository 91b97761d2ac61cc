//! Puts the rows of a file's tables together as one plan.

use workflow_core::Result;
use workflow_core::model::limits::start_for_name;
use workflow_core::model::{Finding, FindingKind};
use workflow_core::transfer::{Plan, Reference};

use super::columns::{Column, folded};
use super::nesting::{self, Nesting};
use super::numbers::whole;
use super::references::RowIndex;
use super::row::Sheet;
use super::{Row, Table, TableHeader, joined};
use crate::import::values::TaskFiller;

/// A row, and the place of the task that was made of it.
struct RowTask<'a> {
    at: usize,
    sheet: &'a Sheet<'a>,
    row: &'a Row,
}

pub(super) fn add_tasks(plan: &mut Plan, tables: &[Table]) -> Result<()> {
    let sheets: Vec<Sheet> = tables.iter().map(Sheet::of).collect();
    let (mut made, mut ranges) = (Vec::new(), Vec::new());
    for (table, sheet) in tables.iter().zip(&sheets) {
        let start = plan.tasks.len();
        made.extend(add_rows(plan, table, sheet));
        ranges.push(start..plan.tasks.len());
    }
    link(plan, &made)?;
    for (sheet, range) in sheets.iter().zip(ranges) {
        plan.findings.extend(sheet.reading_of_dates(&plan.tasks[range]));
    }
    Ok(())
}

/// Its sections and comments are rows too.
fn is_todoists(header: &TableHeader) -> bool {
    [(Column::Type, "type"), (Column::Name, "content"), (Column::Level, "indent")]
        .into_iter()
        .all(|(column, spelling)| folded(header.label(column)) == spelling)
}

fn add_rows<'a>(plan: &mut Plan, table: &'a Table, sheet: &'a Sheet) -> Vec<RowTask<'a>> {
    let is_todoists = is_todoists(&table.header);
    let (mut made, mut nesting, mut section) = (Vec::new(), Nesting::default(), None);
    for row in &table.rows {
        let cell = |column| sheet.cell(row, column);
        let task = match (is_todoists.then(|| cell(Column::Type)), plan.tasks.last_mut()) {
            (Some("section"), _) => {
                section = Some(start_for_name(cell(Column::Name)).to_owned());
                continue;
            }
            (Some("note"), Some(above)) => {
                above.describe_as("Comment", cell(Column::Name));
                continue;
            }
            (Some(kind @ ("note" | "meta")), _) => Err((FindingKind::NotWork, kind)),
            _ => sheet.task(row, &mut plan.findings),
        };
        let mut task = match task {
            Ok(task) => task,
            Err((kind, detail)) => {
                pass_over(plan, row, kind, detail);
                continue;
            }
        };
        task.group = task.group.or_else(|| section.clone());
        for line in &row.continued_on {
            plan.note(FindingKind::Continued, &format!("line {line}"), &task.label());
        }
        let mut values = TaskFiller { task: &mut task, findings: &mut plan.findings };
        let level = values.read(table.header.label(Column::Level), cell(Column::Level), whole);
        let at = match cell(Column::Subtask) {
            "" => nesting.add(&mut plan.tasks, task, level),
            _ => nesting.add_subtask(&mut plan.tasks, task, cell(Column::Name)),
        };
        made.push(RowTask { at, sheet, row });
    }
    nesting.finish(&mut plan.tasks);
    made
}

fn pass_over(plan: &mut Plan, row: &Row, kind: FindingKind, detail: &str) {
    let (place, text) = (format!("line {}", row.line), joined(&row.cells));
    plan.note(kind, &Finding::label(Some(&place), &text), detail);
    if kind == FindingKind::Nameless {
        let gap = if plan.description.is_empty() { "" } else { "\n\n" };
        plan.description += &format!("{gap}With no name, on {place}: {text}");
    }
}

fn link(plan: &mut Plan, made: &[RowTask]) -> Result<()> {
    let ids = |column| made.iter().map(move |made| (made.at, made.sheet.cell(made.row, column)));
    let has_ids = made.iter().any(|made| made.sheet.header.place(Column::Id).is_some());
    let known = RowIndex::of(&plan.tasks, ids(Column::OtherId), has_ids);
    for RowTask { at, sheet, .. } in made {
        let label = sheet.header.label(Column::Dependencies);
        known.resolve(&mut plan.tasks[*at], label, &mut plan.findings);
    }
    // A parent that has no row took its reference from its first subtask.
    plan.tasks.iter_mut().for_each(|task| known.resolve_parent(task));
    for &RowTask { at, sheet, row } in made {
        for cell in sheet.cells(row, Column::Blocks) {
            let mut values = TaskFiller { task: &mut plan.tasks[at], findings: &mut plan.findings };
            for waiting in known.places(cell, sheet.header.label(Column::Blocks), &mut values) {
                plan.tasks[waiting].dependencies.push(Reference::At(at));
            }
        }
    }
    for column in [Column::Id, Column::OtherId] {
        nesting::by_number(&mut plan.tasks, ids(column));
    }
    known.budget.check()
}
