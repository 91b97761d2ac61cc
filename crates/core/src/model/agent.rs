//! Who makes changes: the person, or an agent that is known by its handle.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;
use workflow_base::wording::quote;

use super::{Task, Warning};

/// Who made a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Actor {
    /// A model, working through the named MCP client.
    Agent(String),
    Person,
}

/// A handle must not be what a model would pick as a label, as it would `agent-1`. These are
/// short, and easy to tell apart on a board.
pub(crate) const HANDLE_WORDS: [&str; 16] = [
    "ant", "ape", "bat", "bear", "bee", "crow", "dog", "duck", "elk", "fox", "frog", "hawk",
    "lion", "owl", "seal", "wolf",
];

pub fn has_shape_of_handle(text: &str) -> bool {
    let parts = text.split_once('-');
    parts
        .is_some_and(|(word, number)| HANDLE_WORDS.contains(&word) && number.parse::<u64>().is_ok())
}

/// The client through which a run's agents work.
pub(crate) const RUN_CLIENT: &str = "workflow-manager-run";

#[derive(Debug, Clone, Default)]
pub(crate) struct Agent {
    pub handle: String,
    pub label: Option<String>,
    /// `None` for the person.
    pub client: Option<String>,
    /// Where it last worked.
    pub workflow: Uuid,
    pub group: Option<Uuid>,
    pub heartbeat: Heartbeat,
    pub knows: Knowledge,
    /// The teammate that it works for, or that it is. Its handle is then the published one.
    pub person: Option<String>,
}

impl Agent {
    /// For a caller that changed this agent's task.
    pub(crate) fn claim_warning(&self, task: &Task) -> Warning {
        Warning::AgentAtWork { task: task.id, holder: self.name() }
    }

    /// As the window shows it. `None` for the person.
    pub(crate) fn shown_name(self) -> Option<String> {
        match (&self.client, &self.person) {
            (None, _) => self.person,
            (_, None) => Some(self.label.unwrap_or(self.handle)),
            (_, Some(person)) => Some(format!("{} · {person}", self.own_name())),
        }
    }

    /// A teammate's names the teammate too.
    pub(crate) fn full_label(&self) -> Option<String> {
        if self.person.is_some() { self.clone().shown_name() } else { self.label.clone() }
    }

    /// As its own machine shows it.
    fn own_name(&self) -> &str {
        self.label.as_deref().unwrap_or(without_tag(&self.handle))
    }

    /// No run will come for one that was imported.
    pub(crate) fn is_of_run(&self) -> bool {
        self.client.as_deref() == Some(RUN_CLIENT) && self.heartbeat.sidecar != Some(Uuid::nil())
    }

    pub(crate) fn is_the_user(&self) -> bool {
        self.client.is_none() && self.person.is_none()
    }

    pub(crate) fn name(&self) -> AgentName {
        match (self.person.clone(), &self.client) {
            (Some(person), client) => {
                let agent = client.as_ref().map(|_| self.own_name().to_owned());
                AgentName::Teammate { person, agent }
            }
            (None, None) => AgentName::User,
            (None, _) => AgentName::Own { handle: self.handle.clone(), label: self.label.clone() },
        }
    }
}

/// Whom an error or a warning speaks of.
#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum AgentName {
    #[error("the user")]
    User,
    #[error("{handle}{}", label.as_ref().map(|it| format!(" ({})", quote(it))).unwrap_or_default())]
    Own { handle: String, label: Option<String> },
    #[error("{}the teammate {}",
            agent.as_ref().map(|it| format!("{}, an agent of ", quote(it))).unwrap_or_default(),
            quote(person))]
    Teammate { person: String, agent: Option<String> },
}

/// A teammate's agent is stored as `fox-3@tag`, and known to its own machine as `fox-3`.
pub(crate) fn without_tag(handle: &str) -> &str {
    handle.split_once('@').map_or(handle, |(own, _)| own)
}

/// An agent's last sign of life.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Heartbeat {
    /// `None` for a caller with no [`super::Presence`], which only its lease vouches for.
    pub sidecar: Option<Uuid>,
    /// On the clock that stops while the machine sleeps.
    pub seen: i64,
}

impl Heartbeat {
    /// Of an agent on another machine. No lease reaches back so far.
    pub(crate) const UNHEARD: Self = Self { sidecar: None, seen: i64::MIN / 2 };
}

/// Older context has likely left the model's window, so sending it again is right.
const REMEMBERED: usize = 256;

const DIGEST_BYTES: usize = 6;

/// What an agent has written or been sent, so that it does not pay for it twice.
/// Digests of pieces of context, oldest first. A piece that has changed is a new one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Knowledge(pub Vec<u8>);

impl Knowledge {
    pub(crate) fn has(&self, piece: &impl Serialize) -> bool {
        self.holds(&digest(piece))
    }

    pub(crate) fn learn(&mut self, piece: &impl Serialize) {
        let digest = digest(piece);
        if !self.holds(&digest) {
            self.0.extend(digest);
            self.0.drain(..self.0.len().saturating_sub(REMEMBERED * DIGEST_BYTES));
        }
    }

    fn holds(&self, digest: &[u8; DIGEST_BYTES]) -> bool {
        self.0.chunks(DIGEST_BYTES).any(|known| known == digest)
    }
}

fn digest(piece: &impl Serialize) -> [u8; DIGEST_BYTES] {
    let hash = Sha256::digest(serde_json::to_vec(piece).unwrap_or_default());
    std::array::from_fn(|at| hash[at])
}
