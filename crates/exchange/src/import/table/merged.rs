//! Merged cells, of which a saved table keeps the first and leaves the rest blank.

use std::collections::HashSet;

use workflow_base::wording::quote;
use workflow_core::model::FindingKind;
use workflow_core::model::limits::start_for_name;
use workflow_core::transfer::Plan;

use super::columns::Column;
use super::row::{is_nothing, is_total};
use super::{Row, Table, TableHeader};

/// Whether it has nothing but more text for the row above.
fn is_continuation(header: &TableHeader, row: &Row) -> bool {
    use Column::{Acceptance, Description, Files, Notes};
    let mut filled = row.cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty());
    let is_text = |at: usize| {
        let meaning = header.meanings.get(at);
        matches!(meaning, Some(None | Some(Description | Notes | Acceptance | Files)))
    };
    filled.all(|(at, _)| is_text(at)) && !is_total(row)
}

pub(super) fn join_continuations(Table { header, rows }: &mut Table) {
    let is_named = |row: &Row| {
        [Column::Name, Column::Subtask].iter().any(|name| !header.text(row, *name).is_empty())
    };
    let mut rest = std::mem::take(rows).into_iter().peekable();
    while let Some(mut row) = rest.next() {
        let can_continue = is_named(&row) && !is_total(&row);
        let continues = |next: &Row| can_continue && is_continuation(header, next);
        let more: Vec<Row> = std::iter::from_fn(|| rest.next_if(continues)).collect();
        if !more.is_empty() {
            let joined = |at: usize| {
                let cells = [&row].into_iter().chain(&more).filter_map(|row| row.cells.get(at));
                cells.filter(|cell| !cell.trim().is_empty()).collect::<Vec<_>>().join("\n")
            };
            row.cells = (0..row.cells.len().max(header.cells.len())).map(joined).collect();
            row.continued_on = more.iter().map(|row| row.line).collect();
        }
        rows.push(row);
    }
}

/// Merged groups stand left of the names, begin in the first row, and are each written once.
pub(super) fn fill_groups(Table { header, rows }: &mut Table, plan: &mut Plan) {
    let mut groups = rows.iter().map(|row| header.text(row, Column::Group));
    let mut seen = HashSet::new();
    let are_merged = !header.is_ours()
        && header.place(Column::Group) < header.place(Column::Name)
        && groups.clone().next().is_some_and(|first| !first.is_empty())
        && groups.all(|group| group.is_empty() || seen.insert(group));
    if !are_merged {
        return;
    }
    let (mut above, mut count) = (String::new(), 0);
    for row in rows.iter_mut().filter(|row| !is_total(row)) {
        match header.text(row, Column::Group) {
            "" if is_nothing(&above) => {}
            "" => (row.group, count) = (Some(above.clone()), count + 1),
            own => above = start_for_name(own).to_owned(),
        }
    }
    if count > 0 {
        plan.note(FindingKind::FilledDown, &quote(header.label(Column::Group)), &count.to_string());
    }
}
