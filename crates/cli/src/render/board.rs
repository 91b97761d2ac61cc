//! Draws a workflow's tasks, group by group.

use std::collections::{HashMap, HashSet};

use workflow_base::wording::list;
use workflow_core::evidence::Unmerged;
use workflow_core::model::{GroupId, Status, TaskId, Trust, WorkflowStatus};
use workflow_core::views::{self, Card, ClaimView, Column, TaskMark};
use workflow_core::{Result, Store};

use crate::output::{Fit, Line, Table, Text, Tone};
use crate::render::evidence;

/// Subtasks further down stand at this depth.
const DEEPEST_INDENT: usize = 6;

pub(crate) fn draw(store: &Store, id: &str, is_shown: impl Fn(&Card) -> bool) -> Result<Text> {
    let (board, unmerged) = (views::board(store, id)?, views::unmerged(store, id)?);
    let marks =
        HashMap::from_iter(views::task_marks(store, id)?.into_iter().map(|it| (it.task_id, it)));
    let workflow = &board.workflow;
    let archived = if workflow.status == WorkflowStatus::Archived { "  archived" } else { "" };
    let mut text = Text::from_iter([Tone::Strong
        .of(&workflow.name)
        .and(format!("  {}{archived}  ", workflow.progress))
        .and(Tone::Faint.of(&workflow.id))]);
    text.indented(&board.description);

    let mut lanes: HashMap<Option<GroupId>, Vec<&Card>> = HashMap::new();
    for card in board.cards.iter().filter(|card| is_shown(card)) {
        lanes.entry(card.group).or_default().push(card);
    }
    let mut table = Table::new(&[Fit::Whole, Fit::Cut, Fit::Cut]);
    if lanes.is_empty() {
        table.across("");
        table.across(if board.cards.is_empty() { "No tasks yet." } else { "No such tasks." });
    }
    for lane in &board.lanes {
        let Some(cards) = lanes.remove(&lane.group) else { continue };
        table.across("");
        if lane.name.is_some() || board.lanes.len() > 1 {
            let name = Tone::Strong.of(lane.name.as_deref().unwrap_or("No group"));
            table.across(name.and(format!("  {}", lane.progress)));
        }
        for (depth, card) in outline(cards) {
            let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
            let name = format!("{indent}{}", card.name).into();
            table.row([
                marked_id(card.id, card.status, card.column),
                name,
                state(card, &marks, &unmerged),
            ]);
        }
    }
    text.table(table);
    if !unmerged.is_empty() {
        text.heading("Not in the main checkout yet");
    }
    for it in &unmerged {
        let place = it.branch.as_ref().or(it.worktree.as_ref()).map(|place| format!("  ({place})"));
        text.line(
            Line::from(format!("  {}  {}", it.task_id, it.fix()))
                .and(Tone::Faint.of(place.unwrap_or_default())),
        );
    }
    Ok(text)
}

/// By `order` and then by id, each subtask under its parent if that is among them, with its depth.
fn outline(mut cards: Vec<&Card>) -> Vec<(usize, &Card)> {
    cards.sort_by_key(|card| (card.order.is_none(), card.order, card.id));
    let here: HashSet<TaskId> = cards.iter().map(|card| card.id).collect();
    let is_here = |id: &TaskId| here.contains(id);
    let mut below: HashMap<Option<TaskId>, Vec<&Card>> = HashMap::new();
    for card in cards.iter().rev() {
        below.entry(card.parent.filter(is_here)).or_default().push(card);
    }
    let mut take =
        |parent, depth| below.remove(&parent).into_iter().flatten().map(move |card| (depth, card));
    let (mut outline, mut ahead) = (Vec::new(), Vec::from_iter(take(None, 0)));
    while let Some((depth, card)) = ahead.pop() {
        outline.push((depth, card));
        ahead.extend(take(Some(card.id), depth + 1));
    }
    outline
}

/// A task's id after its mark, as the first cell of a row.
pub(crate) fn marked_id(id: TaskId, status: Status, column: Column) -> Line {
    let (mark, _, tone) = look(status, column);
    Line::from("  ").and(tone.of(mark)).and(format!(" {id}"))
}

pub(crate) fn status_label(status: Status, column: Column) -> Line {
    let (_, words, tone) = look(status, column);
    tone.of(words)
}

fn look(status: Status, column: Column) -> (&'static str, &'static str, Tone) {
    match (status, column) {
        (Status::Pending, Column::Ready) => ("[ ]", "ready", Tone::Strong),
        (Status::Pending, _) => ("[ ]", "waiting", Tone::Faint),
        (Status::InProgress, _) => ("[>]", "in progress", Tone::Busy),
        (Status::Blocked, _) => ("[?]", "needs you", Tone::Attention),
        (Status::Review, _) => ("[?]", "needs your review", Tone::Attention),
        (Status::Completed, _) => ("[x]", "done", Tone::Good),
        (Status::Cancelled, _) => ("[-]", "cancelled", Tone::Faint),
        (Status::Deferred, _) => ("[=]", "deferred", Tone::Faint),
    }
}

fn state(card: &Card, marks: &HashMap<TaskId, TaskMark>, unmerged: &[Unmerged]) -> Line {
    let words = status_label(card.status, card.column);
    match (card.column, &card.claim) {
        (Column::Waiting, _) if !card.waits_for.is_empty() => {
            // Shortened, since every row is laid out as wide as the widest.
            Tone::Faint.of(format!("waits for {}", list(&card.waits_for)))
        }
        (Column::InProgress, Some(claim)) => {
            let stopped = if claim.lapsed { " (stopped)" } else { "" };
            words.and(format!(": {}{stopped}", holder(claim)))
        }
        (Column::Ready, _) => {
            words.and(card.assignee.as_ref().map_or(String::new(), |to| format!(", for {to}")))
        }
        _ if card.status == Status::Completed => {
            let none = TaskMark::of(card.id, Trust::Reported, None);
            let is_unmerged = unmerged.iter().any(|it| it.task_id == card.id);
            let mark = evidence::mark(marks.get(&card.id).unwrap_or(&none));
            words.and(format!(": {mark}")).and(Tone::Attention.of(if is_unmerged {
                ", unmerged"
            } else {
                ""
            }))
        }
        _ if marks.get(&card.id).is_some_and(|it| it.has_failed_check) => {
            words.and(": checks failed")
        }
        _ => words,
    }
}

pub(crate) fn holder(claim: &ClaimView) -> &str {
    match (&claim.client, &claim.person) {
        (None, None) => "you",
        _ => claim.label.as_ref().unwrap_or(&claim.handle),
    }
}
