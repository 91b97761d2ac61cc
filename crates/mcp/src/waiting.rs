//! Runs a call, and keeps a claim that found nothing waiting for work. It holds no lock and no
//! connection while it waits.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep};
use workflow_core::Result;

use crate::stores::{Stores, Work};
use crate::tools::{Call, Reply, Tool};

/// Looking, rather than listening, also notices what writes nothing: an agent that has died.
const LOOK_EVERY: Duration = Duration::from_millis(40);

pub(crate) async fn answer(
    stores: &Stores,
    tool: &'static Tool,
    call: Call,
    is_closing: impl Fn() -> bool,
) -> Result<Value> {
    let started = Instant::now();
    let mut call = Arc::new(call);
    loop {
        let asking = call.clone();
        let Reply { value, wait } =
            stores.run(tool.work(&call), move |store| tool.call(store, &asking)).await?;
        let Some(wait) = wait.filter(|wait| started.elapsed() < wait.longest) else {
            return Ok(value);
        };
        call = Arc::new(call.continued(&wait));
        let wait = Arc::new(wait);
        loop {
            sleep(LOOK_EVERY).await;
            if call.cancellation.is_requested() || is_closing() {
                return Ok(value);
            }
            let (asking, wanted) = (call.clone(), wait.clone());
            let look = stores.run(Work { writes: false, is_quick: true }, move |store| {
                store.must_wait(&asking.caller, &wanted.workflow, &wanted.request)
            });
            // The claim itself reports whatever made the look fail.
            if started.elapsed() >= wait.longest || look.await != Ok(true) {
                break;
            }
        }
    }
}
