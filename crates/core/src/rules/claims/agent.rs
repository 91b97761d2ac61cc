//! Which agent a call comes from, and whether its task was reworded while it worked.

use uuid::Uuid;

use super::lease::Leases;
use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{
    Actor, Agent, At, HANDLE_WORDS, Heartbeat, Result, Status, Task, Warning, has_shape_of_handle,
    limits,
};

impl Agent {
    /// The agent is stored by its first [`Agent::check_in`].
    fn new(writer: &Writer, label: Option<String>, client: Option<String>) -> Result<Self> {
        let word = HANDLE_WORDS[usize::from(Uuid::new_v4().as_bytes()[0]) % HANDLE_WORDS.len()];
        let handle = format!("{word}-{}", writer.last_agent_number()? + 1);
        Ok(Self { handle, label, client, workflow: writer.workflow, ..Self::default() })
    }

    /// Stores one that worked in another store. No sidecar here is its, so its claims have lapsed.
    pub(crate) fn from_elsewhere(
        writer: &mut Writer,
        label: Option<String>,
        client: Option<String>,
    ) -> Result<Self> {
        let heartbeat = Heartbeat { sidecar: Some(Uuid::nil()), seen: 0 };
        let agent = Self { heartbeat, ..Self::new(writer, label, client)? };
        writer.save_agent(&agent).map(|()| agent)
    }

    /// Stores a sign of life, which renews all its claims, and signs the write as its own.
    pub(crate) fn check_in(&mut self, writer: &mut Writer, caller: &Caller) -> Result<()> {
        self.show_life(writer.rows(), caller)?;
        if self.workflow != writer.workflow {
            (self.workflow, self.group) = (writer.workflow, None);
        }
        writer.handle = Some(self.handle.clone());
        caller.session().inspect(|session| session.note_agent(&self.handle));
        writer.save_agent(self)
    }

    pub(crate) fn show_life(&mut self, rows: Rows, caller: &Caller) -> Result<()> {
        if !caller.is_worker {
            let sidecar = caller.presence.as_ref().map(|presence| presence.lock(rows.folder));
            self.heartbeat.sidecar = sidecar.transpose()?;
        }
        self.heartbeat.seen = rows.awake;
        Ok(())
    }

    /// Whether it is known to be running behind another sidecar than the caller's.
    pub(crate) fn is_elsewhere(&self, rows: Rows, caller: &Caller) -> bool {
        self.heartbeat.sidecar != caller.sidecar() && Leases::new(rows).is_alive(self.heartbeat)
    }

    /// The task alone is learnt too, to tell a changed wording from one that was forgotten.
    pub(crate) fn learn_wording(&mut self, task: &Task) {
        self.knows.learn(&task.uuid);
        self.knows.learn(&wording(task));
    }

    /// Once for each wording. `is_done` says that the agent is completing the task.
    pub(crate) fn hear_of_edits(&mut self, writer: &mut Writer, task: &Task, is_done: bool) {
        let is_at_work = matches!(task.status, Status::InProgress | Status::Blocked);
        if is_at_work && self.knows.has(&task.uuid) && !self.knows.has(&wording(task)) {
            self.learn_wording(task);
            writer.warn(Warning::Reworded { task: task.id, name: task.name.clone(), is_done });
        }
    }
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
    pub(crate) fn may_be(&self, caller: &Caller, agent: &Agent) -> bool {
        let label = match self {
            Self::Handle(known) => return known.handle == agent.handle,
            Self::Label(label) => label,
        };
        // A label proves nothing, but a different one rules an agent out.
        (label.is_none() || agent.label.is_none() || *label == agent.label)
            && (caller.actor == Actor::Person) == agent.client.is_none()
            && agent.person.is_none()
            && agent.heartbeat.sidecar == caller.sidecar()
    }

    pub(crate) fn into_agent(self, writer: &mut Writer, caller: &Caller) -> Result<Agent> {
        let label = match self {
            Self::Handle(agent) => return Ok(agent),
            Self::Label(label) => label,
        };
        let client = match &caller.actor {
            Actor::Agent(client) => Some(client.clone()),
            Actor::Person => None,
        };
        let agent = Agent::new(writer, label, client)?;
        if let Some(label) = agent.label.as_ref().filter(|it| has_shape_of_handle(it)) {
            writer.warn(Warning::UnknownHandle {
                written: label.clone(),
                handle: agent.handle.clone(),
            });
        }
        Ok(agent)
    }
}

fn wording(task: &Task) -> (Uuid, &str, &str, &[String]) {
    (task.uuid, &task.name, &task.description, &task.acceptance)
}

pub(crate) fn is_reworded(before: &Task, after: &Task) -> bool {
    wording(before) != wording(after)
}
