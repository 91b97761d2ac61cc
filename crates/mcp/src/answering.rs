//! Takes a call to its reply: runs it, sees any claim through, and counts the tokens.

use std::time::{Duration, Instant};

use workflow_core::Result;
use workflow_core::ops::{LONGEST_WAIT_SECONDS, waits_for_checks};
use workflow_core::project::ProjectFolder;
use workflow_replies::{Envelope, advice, evidence};

use crate::stores::{Stores, Work};
use crate::tool::{Call, Draft, Tool, WAIT_SECONDS};

/// It leaves time for the claim that may follow, before a client gives up.
const CHECK_WAIT_SECONDS: u64 = LONGEST_WAIT_SECONDS - 10;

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
    // Relinking runs git, and a quick call starts with the write lock.
    let work = tool.work(&call);
    let work = Work { is_quick: work.is_quick && named.is_none(), ..work };
    let (called, caller, tools) = (Instant::now(), call.caller.clone(), call.tools);
    let first = call.clone();
    let mut draft = match stores.run(work, move |store| tool.call(store, &first)).await {
        Err(error) if waits_for_checks(&error).is_some() => {
            with_checks(stores, tool, call, called).await?
        }
        reply => {
            drop(call);
            reply?
        }
    };
    match draft.claim.take() {
        Some(it) => draft.claim = Some(it.seen_through(stores, &caller, called, is_closing).await?),
        None => stores.keep_in_sync(),
    }
    let (workflow, reply) = (draft.workflow, draft.finish(tools));
    workflow.inspect(|workflow| stores.count(*workflow, tool.name, &reply));
    Ok(reply)
}

/// Makes the call again on a connection of its own, so that no other call waits for the checks.
async fn with_checks(
    stores: &Stores,
    tool: &'static Tool,
    mut call: Call,
    called: Instant,
) -> Result<Draft> {
    let asked: Option<u64> = call.arguments.get(WAIT_SECONDS.name)?;
    let wait = asked.unwrap_or(CHECK_WAIT_SECONDS).min(LONGEST_WAIT_SECONDS);
    call.caller = call.caller.waiting_until(called + Duration::from_secs(wait));
    stores.run_separately(move |store| tool.call(store, &call)).await.or_else(|error| {
        let task = waits_for_checks(&error).ok_or(error.clone())?;
        let reply =
            Envelope::of_write(evidence::still_running(task, advice::error(&error)), Vec::new());
        Ok(Draft { reply, claim: None, workflow: None })
    })
}
