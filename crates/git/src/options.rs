//! How long git may take, and whether it may ask anything.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Variables;

/// Enough for the first fetch of a large plan over a poor line.
const LONGEST_COMMAND: Duration = Duration::from_secs(120);
/// A call waits for it, and clients give up after a minute.
const LONGEST_LOCAL_COMMAND: Duration = Duration::from_secs(30);
/// A large checkout may have to fetch its large files.
const LONGEST_CHECKOUT: Duration = Duration::from_secs(20 * 60);

#[derive(Clone)]
pub struct GitOptions {
    pub(crate) may_prompt: bool,
    /// In place of this process's.
    pub(crate) environment: Option<Variables>,
    longest_command: Duration,
    /// How long to go on after the last sign that the remote answers.
    idle_timeout: Option<Duration>,
    deadline: Arc<Mutex<Option<Instant>>>,
    ends_at: Option<Instant>,
}

impl GitOptions {
    /// Git never prompts, and is ended if it hangs.
    pub fn unattended() -> Self {
        Self {
            may_prompt: false,
            environment: None,
            longest_command: LONGEST_COMMAND,
            idle_timeout: None,
            deadline: Arc::default(),
            ends_at: None,
        }
    }

    pub(crate) fn local() -> Self {
        Self { longest_command: LONGEST_LOCAL_COMMAND, ..Self::unattended() }
    }

    pub(crate) fn for_checkouts() -> Self {
        Self { longest_command: LONGEST_CHECKOUT, ..Self::unattended() }
    }

    /// Git may ask for credentials, and the person ends it if they wish.
    pub fn in_terminal() -> Self {
        Self { may_prompt: true, longest_command: Duration::MAX, ..Self::unattended() }
    }

    /// Gives up once the remote has been silent for `idle_timeout`.
    pub fn within(idle_timeout: Duration) -> Self {
        let options = Self { idle_timeout: Some(idle_timeout), ..Self::unattended() };
        options.end_within(idle_timeout);
        options
    }

    pub fn in_environment(self, variables: Variables) -> Self {
        Self { environment: Some(variables), ..self }
    }

    /// Ends the use of the network at `end`, however well the remote answers.
    pub fn ending_at(self, end: Instant) -> Self {
        Self { ends_at: Some(end), ..self }
    }

    /// It holds for every clone, so another thread can cut a sync short.
    pub fn end_within(&self, time: Duration) {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now() + time);
    }

    pub fn heard_from_remote(&self) {
        self.idle_timeout.inspect(|idle_timeout| self.end_within(*idle_timeout));
    }

    pub fn is_out_of_time(&self) -> bool {
        let deadline = *self.deadline.lock().unwrap_or_else(PoisonError::into_inner);
        deadline.into_iter().chain(self.ends_at).any(|deadline| Instant::now() > deadline)
    }

    pub(crate) fn must_end(&self, started: Instant, uses_network: bool) -> bool {
        started.elapsed() > self.longest_command || (uses_network && self.is_out_of_time())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_holds_however_well_the_remote_answers() {
        let late = GitOptions::within(Duration::from_secs(8)).ending_at(Instant::now());
        std::thread::sleep(Duration::from_millis(1));
        late.heard_from_remote();
        assert!(late.is_out_of_time());
    }
}
