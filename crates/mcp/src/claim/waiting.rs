//! Keeps a claim that found nothing waiting for work. It holds no lock and no connection meanwhile.

use std::time::{Duration, Instant};

use tokio::time::sleep;
use workflow_core::model::short_id;
use workflow_core::{Caller, ops};

use super::Claim;
use crate::stores::{Stores, Work};

/// Looking, rather than listening, also notices what writes nothing: an agent that has died.
const LOOK_EVERY: Duration = Duration::from_millis(40);

impl Claim {
    /// Whether to claim again: because there may be work, or for the last time.
    pub(crate) async fn wait_for_work(
        &self,
        stores: &Stores,
        caller: &Caller,
        called: Instant,
        is_closing: impl Fn() -> bool,
    ) -> bool {
        let is_over = || called.elapsed() >= self.longest_wait;
        if !self.claimed.is_worth_waiting || is_over() {
            return false;
        }
        loop {
            sleep(LOOK_EVERY).await;
            if self.request.cancellation.is_requested() || is_closing() {
                return false;
            }
            if self.claimed.is_provisional {
                stores.hurry_sync();
            }
            let (caller, request) = (caller.clone(), self.request.clone());
            let workflow = short_id(self.claimed.workflow);
            let look = stores.run(Work::QUICK_READ, move |store| {
                ops::must_wait(store, &caller, &workflow, &request)
            });
            // The claim itself reports whatever made the look fail.
            if is_over() || look.await != Ok(true) {
                return true;
            }
        }
    }
}
