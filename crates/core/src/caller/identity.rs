//! Who is asking, and from which project.

use std::sync::Arc;

use uuid::Uuid;

use super::presence::Presence;
use super::session::Session;
use crate::model::Actor;
use crate::project::ProjectFolder;

/// Who is asking, and from which project.
#[derive(Debug, Clone)]
pub struct Caller {
    pub actor: Actor,
    pub project: Option<ProjectFolder>,
    pub(crate) presence: Option<Arc<Presence>>,
    pub(crate) handle: Option<String>,
}

impl Caller {
    pub fn agent(client: impl Into<String>, project: Option<ProjectFolder>) -> Self {
        Self { actor: Actor::Agent(client.into()), project, presence: None, handle: None }
    }

    pub fn person(project: Option<ProjectFolder>) -> Self {
        Self { actor: Actor::Person, project, presence: None, handle: None }
    }

    pub(crate) fn sidecar(&self) -> Option<Uuid> {
        self.presence.as_ref().map(|presence| presence.id)
    }

    pub(crate) fn session(&self) -> Option<&Session> {
        self.presence.as_ref().map(|presence| &presence.session)
    }

    /// It has named or created this workflow.
    pub(crate) fn turn_to(&self, workflow: Uuid) {
        self.session().inspect(|session| session.turn_to(workflow));
    }

    /// Ties this caller's claims to a process, so that they lapse when it ends.
    pub fn through(self, presence: Arc<Presence>) -> Self {
        Self { presence: Some(presence), ..self }
    }

    /// What the call said in `agent`: a handle or a label.
    pub fn with_handle(self, handle: Option<&str>) -> Self {
        Self { handle: handle.map(str::to_owned), ..self }
    }
}
