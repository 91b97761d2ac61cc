//! A workflow's history as a person reads it: who did what, and whether it can be taken back.

use serde::{Deserialize, Serialize};

use super::names::Names;
use super::story::Story;
use super::{Action, Entity, Entry, whole};
use crate::plan::Workflow;
use crate::sharing::Conflict;
use crate::store::Rows;
use crate::{Actor, Result, Store, Timestamp};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    fn of(action: Action) -> Option<Self> {
        match action {
            Action::Undo => Some(Self::Undo),
            Action::Redo => Some(Self::Redo),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct Activity {
    pub position: i64,
    pub at: Timestamp,
    /// The agent's label, handle or client, with any teammate's name; `None` for the person.
    pub who: Option<String>,
    /// Tells a teammate in person from an agent.
    pub is_by_agent: bool,
    /// Set when this entry is an undo or a redo. `story` then tells of the change that it reverses.
    pub reverses: Option<Direction>,
    pub story: Story,
    /// What can be asked for next. `Redo` means that the change stands undone.
    pub offers: Option<Direction>,
}

impl Activity {
    fn of(rows: Rows, names: &mut Names, entry: &Entry) -> Result<Self> {
        let original = entry.reverts.map(|at| rows.entry_at(at)).transpose()?.flatten();
        let agent = entry.handle.as_deref().map(|handle| rows.agent(handle)).transpose()?.flatten();
        let latest = rows.last_reversing_action(entry.position)?;
        Ok(Self {
            position: entry.position,
            at: entry.at,
            who: match &entry.actor {
                Actor::Agent(client) => agent.and_then(|a| a.shown_name()).or(Some(client.clone())),
                Actor::Person => entry.person_told_of(rows)?,
            },
            is_by_agent: entry.actor != Actor::Person,
            reverses: Direction::of(entry.action),
            story: Story::of(names, original.as_ref().unwrap_or(entry))?,
            offers: entry.next_reversal(latest).and_then(Direction::of),
        })
    }
}

impl Entry {
    /// A conflict is told of whoever lost a change, who need not be the one whose sync found it.
    fn person_told_of(&self, rows: Rows) -> Result<Option<String>> {
        let raised = self.changes.iter().find(|change| {
            (self.action, change.entity) == (Action::Merge, Entity::Conflict)
                && change.before.is_none()
        });
        let Some(raised) = raised else { return Ok(self.person.clone()) };
        let loser = whole::<Conflict>(raised)?.person;
        let is_own = rows.share(self.workflow)?.is_some_and(|share| share.person == loser);
        Ok(Some(loser).filter(|_| !is_own))
    }
}

impl Store {
    /// Up to `limit` of a workflow's entries, newest first, from below the position `before`.
    pub fn activity(
        &self,
        workflow: &str,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Activity>> {
        self.read_in(workflow, |rows, Workflow { uuid: workflow, .. }| {
            let mut names = Names::new(rows, workflow);
            let entries = rows.history_before(workflow, before.unwrap_or(i64::MAX), limit)?;
            entries.iter().map(|entry| Activity::of(rows, &mut names, entry)).collect()
        })
    }

    /// What the entry at `position` did.
    pub fn story(&self, position: i64) -> Result<Option<Story>> {
        self.read(|rows| {
            let entry = rows.entry_at(position)?;
            entry.map(|entry| Story::of(&mut Names::new(rows, entry.workflow), &entry)).transpose()
        })
    }
}
