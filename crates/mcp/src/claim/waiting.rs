//! Keeps a claim that found nothing waiting for work. It holds no lock and no connection meanwhile.

use std::time::{Duration, Instant};

use tokio::time::sleep;
use workflow_core::model::short_id;
use workflow_core::{Caller, Result, ops};

use super::Claim;
use crate::stores::{Stores, Work};

/// Looking, rather than listening, also notices what writes nothing: an agent that has died.
const LOOK_EVERY: Duration = Duration::from_millis(40);

impl Claim {
    /// Confirms it where a remote must, and makes it again whenever there may be work.
    pub(crate) async fn seen_through(
        mut self,
        stores: &Stores,
        caller: &Caller,
        called: Instant,
        is_closing: impl Fn() -> bool,
    ) -> Result<Self> {
        loop {
            if self.claimed.is_provisional {
                self = self.confirmed(stores, caller.clone(), called).await?;
            }
            stores.keep_in_sync();
            if !self.claimed.is_worth_waiting || called.elapsed() >= self.longest_wait {
                return Ok(self);
            }
            loop {
                sleep(LOOK_EVERY).await;
                if self.request.cancellation.is_requested() || is_closing() {
                    return Ok(self);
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
                if called.elapsed() >= self.longest_wait || look.await != Ok(true) {
                    break;
                }
            }
            let (work, caller) = (Work { writes: true, is_quick: true }, caller.clone());
            self = stores.run(work, move |store| self.clone().made_again(store, &caller)).await?;
        }
    }
}
