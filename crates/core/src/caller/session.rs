//! What one connection remembers of its own calls, for those that carry no handle.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use uuid::Uuid;

use crate::model::{Message, TaskId};

#[derive(Debug, Default)]
pub(crate) struct Session(Mutex<Memory>);

#[derive(Debug, Default)]
struct Memory {
    /// The tasks that were claimed through it, under the workflow in which each id last was.
    claims: Vec<(Uuid, HashSet<TaskId>)>,
    /// The first two agents that have called through it. The store knows the rest.
    agents: Vec<String>,
    /// The messages that went out in a reply that may have gone to another of those agents.
    shown: HashSet<(i64, bool)>,
    /// By handle, where an agent last said that it works.
    worktrees: HashMap<String, PathBuf>,
}

impl Session {
    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note_claim(&self, workflow: Uuid, task: TaskId) {
        let claims = &mut self.memory().claims;
        let own = claims.extract_if(.., |(other, _)| *other == workflow).next();
        let mut own = own.unwrap_or((workflow, HashSet::new()));
        claims.retain_mut(|(_, tasks)| !tasks.remove(&task) || !tasks.is_empty());
        own.1.insert(task);
        claims.insert(0, own);
    }

    /// It has named or created this workflow, so its claims in others no longer say what it means.
    pub(crate) fn turn_to(&self, workflow: Uuid) {
        self.memory().claims.retain(|(other, _)| *other == workflow);
    }

    /// Those in which it has claimed, the latest first.
    pub(crate) fn workflows(&self) -> Vec<Uuid> {
        self.memory().claims.iter().map(|(workflow, _)| *workflow).collect()
    }

    pub(crate) fn has_claimed(&self, workflow: Uuid, task: TaskId) -> bool {
        self.memory().claims.iter().any(|(other, ids)| *other == workflow && ids.contains(&task))
    }

    pub(crate) fn note_agent(&self, handle: &str) {
        let agents = &mut self.memory().agents;
        if agents.len() < 2 && agents.iter().all(|known| known != handle) {
            agents.push(handle.to_owned());
        }
    }

    pub(crate) fn note_worktree(&self, handle: &str, folder: PathBuf) {
        self.memory().worktrees.insert(handle.to_owned(), folder);
    }

    pub(crate) fn worktree_of(&self, handle: &str) -> Option<PathBuf> {
        self.memory().worktrees.get(handle).cloned()
    }

    pub(crate) fn has_any_agent(&self) -> bool {
        !self.memory().agents.is_empty()
    }

    pub(crate) fn has_several_agents(&self) -> bool {
        self.memory().agents.len() > 1
    }

    pub(crate) fn has_shown(&self, message: &Message) -> bool {
        self.memory().shown.contains(&(message.number, message.stands))
    }

    pub(crate) fn note_shown(&self, message: &Message) {
        let shown = &mut self.memory().shown;
        shown.remove(&(message.number, !message.stands));
        shown.insert((message.number, message.stands));
    }
}
