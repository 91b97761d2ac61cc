//! Runs a call, and keeps a claim that found nothing waiting for work. It holds no lock and no
//! connection while it waits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::time::sleep;
use workflow_core::model::short_id;
use workflow_core::project::ProjectFolder;
use workflow_core::{Result, Store, ops};

use crate::confirming::confirmed;
use crate::stores::{Stores, Work};
use crate::tools::{Body, Call, Tool, Written};

/// Looking, rather than listening, also notices what writes nothing: an agent that has died.
const LOOK_EVERY: Duration = Duration::from_millis(40);

pub(crate) async fn answer(
    stores: &Stores,
    tool: &'static Tool,
    call: Call,
    is_closing: impl Fn() -> bool,
) -> Result<Value> {
    if tool.reads_counts() {
        stores.save_counts();
    }
    // The tool itself refuses a folder that is none.
    let own = call.caller.project.as_ref();
    let named = call.arguments.optional("project");
    let named =
        named.and_then(|at| ProjectFolder::meant_by_agent(at, own, call.launch.home()).ok());
    for folder in own.into_iter().chain(&named) {
        stores.enter(folder).await?;
    }
    let started = Instant::now();
    let mut call = Arc::new(call);
    loop {
        let asking = call.clone();
        let attempt = move |store: &mut Store| tool.call(store, &asking);
        // Relinking runs git, and a quick call starts with the write lock.
        let work = tool.work(&call);
        let work = Work { is_quick: work.is_quick && named.is_none(), ..work };
        let mut written = stores.run(work, attempt).await?;
        if let Body::Claim(claim) = &mut written.body
            && claim.claimed.is_provisional
        {
            **claim = confirmed(stores, &call.caller, started, (**claim).clone()).await?;
        }
        stores.keep_in_sync();
        let served = |written: Written, call: &Call| {
            let (account, reply) = (written.account, written.into_reply(call));
            account.inspect(|account| stores.count(*account, tool.name, &reply));
            Ok(reply)
        };
        let claim = match &written.body {
            Body::Claim(it) if it.claimed.is_worth_waiting && started.elapsed() < it.patience => it,
            _ => return served(written, &call),
        };
        let workflow = short_id(claim.claimed.workflow);
        call = Arc::new(call.continued(&workflow, &claim.claimed.agent));
        loop {
            sleep(LOOK_EVERY).await;
            if call.cancellation.is_requested() || is_closing() {
                return served(written, &call);
            }
            if claim.claimed.is_provisional {
                stores.hurry_sync();
            }
            let (asking, workflow, request) =
                (call.clone(), workflow.clone(), claim.request.clone());
            let look = stores.run(Work::QUICK_READ, move |store| {
                ops::must_wait(store, &asking.caller, &workflow, &request)
            });
            // The claim itself reports whatever made the look fail.
            if started.elapsed() >= claim.patience || look.await != Ok(true) {
                break;
            }
        }
    }
}
