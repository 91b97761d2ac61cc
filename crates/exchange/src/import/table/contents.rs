//! Where a header can mean two things, the cells under it decide.

use workflow_base::wording::quote;
use workflow_core::model::FindingKind;
use workflow_core::transfer::Plan;

use super::columns::{Column, folded};
use super::row::yes_or_no;
use super::{Row, Table};
use crate::import::markdown::pattern;
use crate::import::values::narrowed;

/// These may as well head people's names.
const BARE_NAMES: [&str; 3] = ["name", "名称", "名稱"];
/// The likelier comes first.
const TASK_NAMES: &str = "taskname tasktitle 任务名称 任务名 任务标题 任務名稱 task 任务 任務 todo 事项 \
                          工作项 工作内容 任务内容 title 标题 標題";

/// Whether at least half of the column's values fit. So does a column with none.
fn is_mostly(rows: &[Row], at: usize, fits: impl Fn(&str) -> bool) -> bool {
    let cells = rows.iter().filter_map(|row| row.cells.get(at)).map(str::trim);
    let cells = cells.filter(|cell| !cell.is_empty());
    cells.clone().filter(|cell| fits(cell)).count() * 2 >= cells.count()
}

/// Such as `3`, `1.2`, `T012`, `SHOP-7` or `Task 4`.
fn is_id(cell: &str) -> bool {
    pattern!(r"^(?i:task |任务 ?|#|[a-z]{1,10}[-_]|[a-z]{1,4})?[0-9]+([.,-][0-9]+)*[a-z.]?$")
        .is_match(&narrowed(cell))
}

fn is_flag(cell: &str) -> bool {
    !cell.starts_with(char::is_numeric) && yes_or_no(cell).is_some()
}

pub(super) fn correct_meanings(table: &mut Table, plan: &mut Plan) {
    choose_names(table, plan);
    let Table { header, rows } = table;
    // Only where every row has a name can subtasks be mere counts, flags or references.
    let are_named = rows.iter().all(|row| {
        !header.text(row, Column::Name).is_empty() || header.text(row, Column::Subtask).is_empty()
    });
    for (at, meaning) in header.meanings.iter_mut().enumerate() {
        meaning.take_if(|column| match column {
            Column::Subtask => {
                are_named && is_mostly(rows, at, |cell| is_flag(cell) || is_id(cell))
            }
            Column::Blocks => is_mostly(rows, at, is_flag),
            _ => false,
        });
    }
}

/// A header that says task beats a bare Name, unless ids stand under it.
fn choose_names(Table { header, rows }: &mut Table, plan: &mut Plan) {
    let headers: Vec<String> = header.cells.iter().map(|cell| folded(cell)).collect();
    let Some(bare) = header.place(Column::Name).filter(|at| BARE_NAMES.contains(&&*headers[*at]))
    else {
        return;
    };
    for spelling in TASK_NAMES.split_whitespace() {
        let Some(at) = headers.iter().position(|header| header == spelling) else { continue };
        if !is_mostly(rows, at, |cell| is_id(cell) || is_flag(cell)) {
            (header.meanings[at], header.meanings[bare]) = (Some(Column::Name), None);
            let [taken, other] = [at, bare].map(|at| quote(&header.cells[at]));
            return plan.note(FindingKind::ReadAsNames, &taken, &other);
        }
        if header.place(Column::Id).is_none() && !is_mostly(rows, at, |cell| !is_id(cell)) {
            header.meanings[at] = Some(Column::Id);
        }
    }
}
