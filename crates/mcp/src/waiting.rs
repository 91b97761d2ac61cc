//! Runs a call, and keeps a claim that found nothing waiting for work. It holds no lock and no
//! connection while it waits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::time::sleep;
use workflow_core::project::ProjectFolder;
use workflow_core::{Result, Store, ops};

use crate::confirming::confirmed;
use crate::stores::{Stores, Work};
use crate::tools::{Call, Reply, Served, Tool};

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
        let attempt = move |store: &mut Store| tool.serve(store, &asking);
        // Relinking runs git, and a quick call starts with the write lock.
        let work = tool.work(&call);
        let work = Work { is_quick: work.is_quick && named.is_none(), ..work };
        let Served { reply, account } = stores.run(work, attempt).await?;
        let is_shared = reply.provisional.is_some();
        let Reply { value, wait, .. } = confirmed(stores, tool, &call, started, reply).await?;
        stores.keep_in_sync();
        let served = |value: Value| {
            account.inspect(|account| stores.count(*account, tool.name, &value));
            Ok(value)
        };
        let Some(wait) = wait.filter(|wait| started.elapsed() < wait.longest) else {
            return served(value);
        };
        call = Arc::new(call.continued(&wait.workflow, wait.request.agent.as_deref()));
        let wait = Arc::new(wait);
        loop {
            sleep(LOOK_EVERY).await;
            if call.cancellation.is_requested() || is_closing() {
                return served(value);
            }
            if is_shared {
                stores.hurry_sync();
            }
            let (asking, wanted) = (call.clone(), wait.clone());
            let look = stores.run(Work::QUICK_READ, move |store| {
                ops::must_wait(store, &asking.caller, &wanted.workflow, &wanted.request)
            });
            // The claim itself reports whatever made the look fail.
            if started.elapsed() >= wait.longest || look.await != Ok(true) {
                break;
            }
        }
    }
}
