//! A board on its way to the page. Field names would be half of a large one's bytes, and the
//! way into the webview is the slowest part of opening it.

use serde::Serialize;
use specta::Type;
use workflow_core::Timestamp;
use workflow_core::model::{GroupId, Priority, Status, TaskId};
use workflow_core::views::{Board, Card, ClaimView, Column, Diagram, DiagramLink};

#[derive(Serialize, Type)]
pub(crate) struct PackedBoard {
    /// Without its cards.
    board: Board,
    cards: Vec<PackedCard>,
}

#[derive(Serialize, Type)]
pub(crate) struct PackedDiagram {
    board: PackedBoard,
    links: Vec<DiagramLink>,
    critical_path: Vec<TaskId>,
}

/// The fields of a card, in their order.
#[derive(Serialize, Type)]
struct PackedCard(
    TaskId,
    String,
    Status,
    Column,
    Option<GroupId>,
    Option<TaskId>,
    Option<Priority>,
    Option<String>,
    Option<u32>,
    Vec<TaskId>,
    Option<Timestamp>,
    Option<ClaimView>,
    Option<String>,
);

impl From<Board> for PackedBoard {
    fn from(mut board: Board) -> Self {
        let pack = |card: Card| {
            PackedCard(
                card.id,
                card.name,
                card.status,
                card.column,
                card.group,
                card.parent,
                card.priority,
                card.kind,
                card.estimated_minutes,
                card.waits_for,
                card.started_at,
                card.claim,
                card.assignee,
            )
        };
        Self { cards: std::mem::take(&mut board.cards).into_iter().map(pack).collect(), board }
    }
}

impl From<Diagram> for PackedDiagram {
    fn from(Diagram { board, links, critical_path }: Diagram) -> Self {
        Self { board: board.into(), links, critical_path }
    }
}
