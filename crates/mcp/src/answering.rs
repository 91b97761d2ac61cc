//! Takes a call to its reply: runs it, sees any claim through, and counts the tokens.

use std::sync::Arc;
use std::time::Instant;

use workflow_core::Result;
use workflow_core::model::short_id;
use workflow_core::project::ProjectFolder;
use workflow_replies::Envelope;

use crate::stores::{Stores, Work};
use crate::tool::{Call, Tool};

pub(crate) async fn answer(
    stores: &Stores,
    tool: &'static Tool,
    call: Call,
    is_closing: impl Fn() -> bool,
) -> Result<Envelope> {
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
    let (called, mut call) = (Instant::now(), Arc::new(call));
    loop {
        // Relinking runs git, and a quick call starts with the write lock.
        let (work, asking) = (tool.work(&call), call.clone());
        let work = Work { is_quick: work.is_quick && named.is_none(), ..work };
        let mut draft = stores.run(work, move |store| tool.call(store, &asking)).await?;
        if let Some(claim) = draft.claim.as_mut().filter(|claim| claim.claimed.is_provisional) {
            claim.confirm(stores, &call.caller, called).await?;
        }
        stores.keep_in_sync();
        if let Some(claim) = &draft.claim
            && claim.wait_for_work(stores, &call.caller, called, &is_closing).await
        {
            call =
                Arc::new(call.continued(&short_id(claim.claimed.workflow), &claim.claimed.agent));
            continue;
        }
        let (account, reply) = (draft.account, draft.finish(call.tools));
        account.inspect(|account| stores.count(*account, tool.name, &reply));
        return Ok(reply);
    }
}
