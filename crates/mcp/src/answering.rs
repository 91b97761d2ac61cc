//! Takes a call to its reply: runs it, sees any claim through, and counts the tokens.

use std::time::Instant;

use workflow_core::Result;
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
    // Relinking runs git, and a quick call starts with the write lock.
    let work = tool.work(&call);
    let work = Work { is_quick: work.is_quick && named.is_none(), ..work };
    let (called, caller, tools) = (Instant::now(), call.caller.clone(), call.tools);
    let mut draft = stores.run(work, move |store| tool.call(store, &call)).await?;
    match draft.claim.take() {
        Some(it) => draft.claim = Some(it.seen_through(stores, &caller, called, is_closing).await?),
        None => stores.keep_in_sync(),
    }
    let (workflow, reply) = (draft.workflow, draft.finish(tools));
    workflow.inspect(|workflow| stores.count(*workflow, tool.name, &reply));
    Ok(reply)
}
