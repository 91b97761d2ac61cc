//! Who is asking, from which project, and whether they still wait for the answer.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use uuid::Uuid;

use super::presence::Presence;
use super::session::Session;
use crate::model::{Actor, Landing};
use crate::project::ProjectFolder;

/// Who is asking, and from which project.
#[derive(Debug, Clone)]
pub struct Caller {
    pub actor: Actor,
    pub project: Option<ProjectFolder>,
    pub(crate) presence: Option<Arc<Presence>>,
    pub(crate) handle: Option<String>,
    /// How long it can wait for a project's checks. Without it, none is started.
    pub(crate) waits_until: Option<Instant>,
    /// A run has made its own checks of what it hands in.
    pub(crate) landing: Option<Arc<Landing>>,
    /// Its claim lasts as long as its run does, whatever becomes of its own process.
    pub(crate) is_worker: bool,
}

impl Caller {
    pub fn agent(client: impl Into<String>, project: Option<ProjectFolder>) -> Self {
        Self { actor: Actor::Agent(client.into()), ..Self::person(project) }
    }

    pub fn person(project: Option<ProjectFolder>) -> Self {
        let (presence, handle, waits_until, landing) = Default::default();
        let (actor, is_worker) = (Actor::Person, false);
        Self { actor, project, presence, handle, waits_until, landing, is_worker }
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

    pub fn waiting_until(self, deadline: Instant) -> Self {
        Self { waits_until: Some(deadline), ..self }
    }

    /// What the call said in `agent`: a handle or a label.
    pub fn with_handle(self, handle: Option<&str>) -> Self {
        Self { handle: handle.map(str::to_owned), ..self }
    }
}

/// Says whether the caller has given up on a request, which then claims nothing.
#[derive(Clone, Default)]
pub struct Cancellation(Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>);

impl Cancellation {
    pub fn when(has_given_up: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Some(Arc::new(has_given_up)))
    }

    pub fn is_requested(&self) -> bool {
        self.0.as_ref().is_some_and(|has_given_up| has_given_up())
    }
}

impl fmt::Debug for Cancellation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Asking can commit the caller to the answer, so printing must not.
        f.debug_struct("Cancellation").finish_non_exhaustive()
    }
}
