//! Agents, and the handles by which they go on from one call to the next.

use uuid::Uuid;
use workflow_base::wording::quote;

use super::{Pulse, Watch};
use crate::context::Knowledge;
use crate::error::At;
use crate::plan::Task;
use crate::store::{Rows, Writer};
use crate::{Actor, Caller, Result, limits};

/// A handle must not be what a model would pick as a label, as it would `agent-1`. These are
/// short, and easy to tell apart on a board.
const HANDLE_WORDS: [&str; 16] = [
    "ant", "ape", "bat", "bear", "bee", "crow", "dog", "duck", "elk", "fox", "frog", "hawk",
    "lion", "owl", "seal", "wolf",
];

pub fn has_shape_of_handle(text: &str) -> bool {
    let parts = text.split_once('-');
    parts
        .is_some_and(|(word, number)| HANDLE_WORDS.contains(&word) && number.parse::<u64>().is_ok())
}

#[derive(Debug, Clone)]
pub(crate) struct Agent {
    pub handle: String,
    pub label: Option<String>,
    /// `None` for the person.
    pub client: Option<String>,
    /// Where it last worked.
    pub workflow: Uuid,
    pub group: Option<Uuid>,
    pub pulse: Pulse,
    pub knows: Knowledge,
    /// The teammate that it works for, or that it is. Its handle is then the published one.
    pub person: Option<String>,
}

impl Agent {
    /// The agent is stored by its first [`Agent::check_in`].
    fn new(writer: &Writer, label: Option<String>, client: Option<String>) -> Result<Self> {
        let word = HANDLE_WORDS[usize::from(Uuid::new_v4().as_bytes()[0]) % HANDLE_WORDS.len()];
        Ok(Self {
            handle: format!("{word}-{}", writer.agent_count()? + 1),
            label,
            client,
            workflow: writer.workflow,
            group: None,
            pulse: Pulse::default(),
            knows: Knowledge::default(),
            person: None,
        })
    }

    /// Stores one that worked in another store. No sidecar here is its, so its claims have lapsed.
    pub(crate) fn from_elsewhere(
        writer: &mut Writer,
        label: Option<String>,
        client: Option<String>,
    ) -> Result<Self> {
        let pulse = Pulse { sidecar: Some(Uuid::nil()), seen: 0 };
        let agent = Self { pulse, ..Self::new(writer, label, client)? };
        writer.save_agent(&agent).map(|()| agent)
    }

    /// Stores a sign of life, which renews all its claims, and signs the write as its own.
    pub(crate) fn check_in(&mut self, writer: &mut Writer, caller: &Caller) -> Result<()> {
        let sidecar = caller.presence.as_ref().map(|presence| presence.hold(writer.folder));
        self.pulse = Pulse { sidecar: sidecar.transpose()?, seen: writer.awake };
        if self.workflow != writer.workflow {
            (self.workflow, self.group) = (writer.workflow, None);
        }
        writer.handle = Some(self.handle.clone());
        caller.session().inspect(|session| session.note_agent(&self.handle));
        writer.save_agent(self)
    }

    /// Whether it is known to be running behind another sidecar than the caller's.
    pub(super) fn is_elsewhere(&self, rows: Rows, caller: &Caller) -> bool {
        self.pulse.sidecar != caller.sidecar() && Watch::new(rows).is_alive(self.pulse)
    }

    /// For a caller that changed this agent's task.
    pub(crate) fn claim_warning(&self, task: &Task) -> String {
        format!("{} was claimed by {}, which may still be at work on it.", task.id, self.name())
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

    pub(crate) fn is_the_user(&self) -> bool {
        self.client.is_none() && self.person.is_none()
    }

    pub(crate) fn name(&self) -> String {
        if let Some(person) = &self.person {
            let agent =
                self.client.as_ref().map(|_| format!("{}, an agent of ", quote(self.own_name())));
            return format!("{}the teammate {}", agent.unwrap_or_default(), quote(person));
        }
        match (&self.client, &self.label) {
            (None, _) => "the user".to_owned(),
            (_, Some(label)) => format!("{} ({})", self.handle, quote(label)),
            (_, None) => self.handle.clone(),
        }
    }
}

/// A teammate's agent is stored as `fox-3@tag`, and known to its own machine as `fox-3`.
pub(crate) fn without_tag(handle: &str) -> &str {
    handle.split_once('@').map_or(handle, |(own, _)| own)
}

/// What a call said in `agent`.
#[derive(Debug, Clone)]
pub(crate) enum Identity {
    Handle(Agent),
    /// Anything that is not a handle, or nothing at all.
    Label(Option<String>),
}

impl Identity {
    pub(crate) fn of(rows: Rows, written: Option<&str>) -> Result<Self> {
        let Some(written) = limits::optional_name(written).at("agent")? else {
            return Ok(Self::Label(None));
        };
        let own = rows.agent(&written.to_lowercase())?.filter(|agent| agent.person.is_none());
        Ok(own.map_or(Self::Label(Some(written)), Self::Handle))
    }

    pub(crate) fn agent(&self) -> Option<&Agent> {
        match self {
            Self::Handle(agent) => Some(agent),
            Self::Label(_) => None,
        }
    }

    /// Whether a call that says this could come from `agent`.
    pub(super) fn may_be(&self, caller: &Caller, agent: &Agent) -> bool {
        let label = match self {
            Self::Handle(known) => return known.handle == agent.handle,
            Self::Label(label) => label,
        };
        // A label proves nothing, but a different one rules an agent out.
        (label.is_none() || agent.label.is_none() || *label == agent.label)
            && (caller.actor == Actor::Person) == agent.client.is_none()
            && agent.person.is_none()
            && agent.pulse.sidecar == caller.sidecar()
    }

    pub(crate) fn into_agent(self, writer: &mut Writer, caller: &Caller) -> Result<Agent> {
        match self {
            Self::Handle(agent) => Ok(agent),
            Self::Label(label) => {
                let client = match &caller.actor {
                    Actor::Agent(client) => Some(client.clone()),
                    Actor::Person => None,
                };
                let agent = Agent::new(writer, label, client)?;
                if let Some(label) = agent.label.as_ref().filter(|it| has_shape_of_handle(it)) {
                    writer.warn(format!(
                        "agent: {} is no handle in this store, so you go on as a new agent, {}.",
                        quote(label),
                        agent.handle
                    ));
                }
                Ok(agent)
            }
        }
    }
}
