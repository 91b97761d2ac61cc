//! Makes a task of each row.

use workflow_base::wording::quote;
use workflow_core::model::{Finding, FindingKind, Status};
use workflow_core::transfer::{PlanTask, Reference};

use super::columns::{Column, folded};
use super::dates::Dates;
use super::numbers::{EstimateFormat, whole};
use super::{Row, Table, TableHeader};
use crate::export::csv::unguarded;
use crate::import::values::{self, TaskFiller, criteria, items, narrowed};

/// What people and programs write in a cell that has no value.
const NOTHING: [&str; 12] =
    ["-", "--", "–", "—", "/", "n/a", "na", "#n/a", "none", "null", "nan", "无"];
const TOTALS: [&str; 8] =
    ["total", "totals", "grand total", "subtotal", "sum", "合计", "总计", "小计"];
const DELETED: [&str; 3] = ["deleted", "已删除", "删除"];
const DATES: [Column; 4] = [Column::Created, Column::Started, Column::Finished, Column::Updated];

/// What holds for all rows.
pub(super) struct Sheet<'a> {
    pub header: &'a TableHeader,
    dates: Dates,
    is_finish_planned: bool,
    /// Trello's, which are groups and may name a status too.
    has_lists: bool,
    estimates: EstimateFormat,
}

pub(super) fn yes_or_no(written: &str) -> Option<bool> {
    match written.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "✓" | "✔" | "✅" | "√" | "是" | "100%" => {
            Some(true)
        }
        "no" | "n" | "false" | "0" | "否" | "0%" => Some(false),
        _ => None,
    }
}

pub(super) fn is_nothing(cell: &str) -> bool {
    NOTHING.iter().any(|word| cell.trim().eq_ignore_ascii_case(word))
}

pub(super) fn is_total(row: &Row) -> bool {
    let first = row.cells.iter().map(str::trim).find(|cell| !cell.is_empty()).unwrap_or_default();
    TOTALS.iter().any(|word| first.trim_end_matches([':', '：']).eq_ignore_ascii_case(word))
}

fn lines(written: &str) -> Vec<String> {
    written.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// One a line, or else with separators that no glob holds.
fn paths(written: &str) -> Vec<String> {
    match written.contains(['\n', '{']) {
        true => lines(written),
        false => items(written).map(str::to_owned).collect(),
    }
}

impl<'a> Sheet<'a> {
    pub(super) fn of(Table { header, rows }: &'a Table) -> Self {
        let (dates, estimates) = Default::default();
        let has_lists = folded(header.label(Column::Group)) == "listname"
            && header.place(Column::Status).is_none();
        let mut sheet = Self { header, dates, has_lists, is_finish_planned: false, estimates };
        let cells = rows.iter().flat_map(|row| DATES.map(|column| sheet.cell(row, column)));
        sheet.dates = Dates::of(cells);
        let cells = rows.iter().map(|row| sheet.cell(row, Column::Finished));
        sheet.is_finish_planned = sheet.dates.are_planned(sheet.label(Column::Finished), cells);
        let cells = rows.iter().map(|row| sheet.cell(row, Column::Estimate));
        sheet.estimates =
            EstimateFormat::of(sheet.label(Column::Estimate), header.separator, cells);
        sheet
    }

    fn has_statuses(&self) -> bool {
        self.header.place(Column::Status).or(self.header.place(Column::Done)).is_some()
    }

    fn label(&self, column: Column) -> &str {
        self.header.label(column)
    }

    pub(super) fn cell<'r>(&self, row: &'r Row, column: Column) -> &'r str {
        self.cells(row, column).next().unwrap_or_default()
    }

    /// Those that have a value. Only a column of links is ever repeated.
    pub(super) fn cells<'r>(&self, row: &'r Row, column: Column) -> impl Iterator<Item = &'r str> {
        let places = self.header.meanings.iter().enumerate();
        let places = places.filter(move |(_, meaning)| **meaning == Some(column));
        let cells = places.filter_map(|(at, _)| row.cells.get(at));
        let cells = cells.filter(move |cell| column == Column::Name || !is_nothing(cell));
        cells.map(|cell| unguarded(cell).trim()).filter(|cell| !cell.is_empty())
    }

    /// The error is why the row is passed over. References are left whole, as they were written.
    pub(super) fn task(
        &self,
        row: &Row,
        findings: &mut Vec<Finding>,
    ) -> Result<PlanTask, (FindingKind, &'static str)> {
        let cell = |column| self.cell(row, column);
        let optional = |column| Some(cell(column).to_owned()).filter(|text| !text.is_empty());
        if is_total(row) && cell(Column::Status).parse::<Status>().is_err() {
            return Err((FindingKind::NotWork, "total"));
        }
        let is_archived = yes_or_no(cell(Column::Archived));
        if DELETED.contains(&&*cell(Column::Status).to_lowercase()) || is_archived == Some(true) {
            return Err((FindingKind::Deleted, ""));
        }
        let name = optional(Column::Subtask).or_else(|| optional(Column::Name));
        if name.is_none() && cell(Column::Description).is_empty() {
            return Err((FindingKind::Nameless, ""));
        }
        let mut task = PlanTask {
            id: optional(Column::Id),
            name: name.unwrap_or_default(),
            description: cell(Column::Description).to_owned(),
            key: optional(Column::Key),
            kind: optional(Column::Type),
            group: optional(Column::Group).or_else(|| row.group.clone()),
            parent: optional(Column::Parent).map(Reference::Id),
            ..PlanTask::default()
        };
        let awaited = self.cells(row, Column::Dependencies);
        task.dependencies = awaited.map(|cell| Reference::Id(cell.to_owned())).collect();
        task.inferred_dependencies
            .extend(optional(Column::InferredDependencies).map(Reference::Id));
        // Our own export adds no bullets that could be taken off.
        task.acceptance = match self.header.is_ours() {
            true => lines(cell(Column::Acceptance)),
            false => criteria(cell(Column::Acceptance)),
        };
        task.files = paths(cell(Column::Files));

        let mut values = TaskFiller { task: &mut task, findings };
        self.read_values(row, &mut values);
        self.read_output(row, &mut values);
        if is_archived.is_none() {
            values.task.describe_as(self.label(Column::Archived), cell(Column::Archived));
        }
        for (at, text) in row.cells.iter().map(|cell| unguarded(cell).trim()).enumerate() {
            match (self.header.meanings.get(at), self.header.cells.get(at)) {
                (Some(Some(column)), _) if *column != Column::OtherId => {}
                (_, Some(header)) if header.is_empty() => values.task.describe(text),
                (_, Some(header)) => values.task.describe_as(header, text),
                // An unquoted separator may have shifted the row's other cells too.
                (_, None) if !text.is_empty() => {
                    values.not_understood("Beyond the last column", text)
                }
                (_, None) => {}
            }
        }
        Ok(task)
    }

    /// The first column that has a value decides, and what the others add is kept as text.
    fn read_status(&self, row: &Row, values: &mut TaskFiller) {
        let columns = [Column::Status, Column::Done, Column::Progress].into_iter();
        let cells = columns.map(|column| (column, self.cell(row, column)));
        let mut cells = cells.filter(|(_, cell)| !cell.is_empty());
        if let Some((column, cell)) = cells.next() {
            let is_share =
                narrowed(self.label(column)).contains('%') && cell.parse::<f64>().is_ok();
            // A spreadsheet may save 100% as 1.
            let written = if is_share && cell != "1" { &format!("{cell}%") } else { cell };
            match yes_or_no(written) {
                Some(is_done) => values.task.status = is_done.then_some(Status::Completed),
                None => values.status(written),
            }
        }
        let is_done = values.task.status == Some(Status::Completed);
        for (column, cell) in cells.filter(|(_, cell)| yes_or_no(cell) != Some(is_done)) {
            values.task.describe_as(self.label(column), cell);
        }
        if self.has_lists && values.task.status.is_none() {
            values.task.status = values::status(self.cell(row, Column::Group));
        }
    }

    fn read_values(&self, row: &Row, values: &mut TaskFiller) {
        let cell = |column| self.cell(row, column);
        let flag = |values: &mut TaskFiller, column| {
            values.read(self.label(column), cell(column), yes_or_no)
        };
        self.read_status(row, values);
        values.priority(cell(Column::Priority));
        values.task.needs_review = flag(values, Column::NeedsReview).unwrap_or_default();
        values.task.order = values.read(self.label(Column::Order), cell(Column::Order), whole);
        let label = self.label(Column::Estimate);
        values.task.estimated_minutes =
            values.read(label, cell(Column::Estimate), |text| self.estimates.minutes(text));

        let [created, started, finished, updated] = DATES.map(|column| match column {
            Column::Finished if self.is_finish_planned => None,
            _ => values.read(self.label(column), cell(column), |text| self.dates.read(text)),
        });
        let task = &mut *values.task;
        if finished.is_some() && !self.has_statuses() {
            task.status = Some(Status::Completed);
        }
        if row.is_struck && task.status != Some(Status::Completed) {
            task.status = Some(Status::Cancelled);
        }
        let status = task.status.unwrap_or(Status::Pending);
        task.created_at = created;
        task.started_at =
            started.filter(|at| status != Status::Pending && self.dates.has_come(*at));
        task.finished_at = finished.filter(|_| status.is_finished());
        // A date that is only planned, or that the task has not got to, would be lost.
        if started.is_some() && task.started_at.is_none() {
            task.describe_as(self.label(Column::Started), cell(Column::Started));
        }
        if self.is_finish_planned || (finished.is_some() && task.finished_at.is_none()) {
            task.describe_as(self.label(Column::Finished), cell(Column::Finished));
        }
        updated.inspect(|time| values.updated_at(*time));
    }

    fn read_output(&self, row: &Row, values: &mut TaskFiller) {
        let cell = |column| self.cell(row, column);
        values.work_notes(cell(Column::Notes));
        values.summary(cell(Column::Summary));
        let mut output = values.task.output.take().unwrap_or_default();
        output.decisions = lines(cell(Column::Decisions));
        output.created_files = paths(cell(Column::CreatedFiles));
        output.modified_files = paths(cell(Column::ModifiedFiles));
        values.task.output = (output != Default::default()).then_some(output);
    }

    /// What there is to tell of the column of completion dates. `tasks` are the table's.
    pub(super) fn reading_of_dates(&self, tasks: &[PlanTask]) -> Option<Finding> {
        let column = quote(self.label(Column::Finished));
        if self.is_finish_planned {
            return Some(Finding::new(FindingKind::PlannedDates, &column, ""));
        }
        let dated = tasks.iter().filter(|task| task.finished_at.is_some()).count();
        let finding = || Finding::new(FindingKind::CompletedByDate, &column, &dated.to_string());
        (dated > 0 && !self.has_statuses()).then(finding)
    }
}
