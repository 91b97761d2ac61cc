//! How a front end tells the core that a caller has stopped waiting.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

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
