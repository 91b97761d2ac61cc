//! `workflow-manager demo`: the sample workflow, made in a real store and read back from it.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use unicode_width::UnicodeWidthStr;
use workflow_core::plan::{Language, Status};
use workflow_core::schedule::{Board, Card, Column, Offer};
use workflow_core::{Caller, Store};

use crate::Report;

/// With no data folder the store is thrown away, so that agents never mistake the sample for
/// the user's own work.
pub(crate) fn run(data_folder: Option<&Path>) -> Result<Report> {
    let scratch = tempfile::tempdir()?;
    let mut store = Store::open(data_folder.unwrap_or(scratch.path()))?;
    let id = store.create_sample(language())?;
    let caller = Caller::person(None);

    let mut lines = board_lines(&store.board(&id)?);
    if let Offer::Next { task, reason } = store.current_task_alone(&caller, Some(&id))?.offer {
        lines.push(format!("\nNext: {} {}. {reason}", task.id, task.name));
    }
    // Names in a kept sample can have been edited, and must not steer the terminal.
    let text = lines.join("\n").replace(|c: char| c.is_control() && c != '\n', " ");
    Ok(Report { text, json: json!(store.detail(&caller, Some(&id), None, None)?) })
}

fn language() -> Language {
    let mut locales =
        ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    match locales.find(|locale| !locale.is_empty()) {
        Some(locale) if locale.starts_with("zh") => Language::Zh,
        _ => Language::En,
    }
}

fn board_lines(board: &Board) -> Vec<String> {
    let width = board.cards.iter().map(|card| card.name.width()).max().unwrap_or_default();
    let mut lines = vec![format!("{}  {}", board.workflow.name, board.workflow.progress)];
    for lane in &board.lanes {
        lines.push(format!("\n{}  {}", lane.name.as_deref().unwrap_or("No group"), lane.progress));
        let mut cards: Vec<&Card> =
            board.cards.iter().filter(|card| card.group == lane.group).collect();
        cards.sort_by_key(|card| card.id);
        for card in cards {
            let (mark, state) = state(card);
            let padding = " ".repeat(width - card.name.width());
            lines.push(format!(
                "  {mark} {:<8} {}{padding}  {state}",
                card.id.to_string(),
                card.name
            ));
        }
    }
    lines
}

fn state(card: &Card) -> (&'static str, String) {
    let waits_for: Vec<String> = card.waits_for.iter().map(ToString::to_string).collect();
    match card.column {
        Column::Waiting => ("[ ]", format!("waits for {}", waits_for.join(", "))),
        Column::Ready => ("[ ]", "ready".to_owned()),
        Column::InProgress => ("[>]", "in progress".to_owned()),
        Column::You => ("[?]", "needs you".to_owned()),
        Column::Done if card.status == Status::Cancelled => ("[-]", "cancelled".to_owned()),
        Column::Done => ("[x]", "done".to_owned()),
    }
}
