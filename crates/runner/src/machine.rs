//! Where the person's programs are.

use std::ffi::OsString;

use workflow_agents::{AgentStatus, search_path, statuses};
use workflow_core::evidence::{Variables, of_login_shell, of_process};

#[derive(Debug, Clone)]
pub struct Machine {
    pub(crate) variables: Variables,
    pub(crate) path: OsString,
}

impl Machine {
    pub fn of_process() -> Self {
        Self::with(of_process())
    }

    /// For the window, which is started without the person's `PATH`.
    pub fn of_login_shell() -> Self {
        Self::with(of_login_shell(&std::env::temp_dir()))
    }

    fn with(variables: Variables) -> Self {
        let path = OsString::from(variables.get("PATH").cloned().unwrap_or_default());
        Self { path: search_path(&path, &std::env::home_dir().unwrap_or_default()), variables }
    }
}

/// It asks each agent that is installed whether it is signed in, which may take seconds.
pub fn agent_statuses(machine: &Machine) -> Vec<AgentStatus> {
    statuses(&machine.path)
}
