//! Holds back a claim in a shared workflow until the remote has confirmed it, and claims again where
//! a teammate was first. It holds none of the sidecar's connections while it waits.

use std::time::Instant;

use serde_json::{Value, json};
use workflow_core::model::short_id;
use workflow_core::ops::{self, Provisional};
use workflow_core::{Result, Store};
use workflow_sync::{Verdict, confirm_claim};

use crate::reply::add_warning;
use crate::stores::Stores;
use crate::tools::{Call, Reply, Tool};

const OUTRUN: &str = "The remote did not confirm in time, so nothing was claimed. Claim again.";

pub(crate) async fn confirmed(
    stores: &Stores,
    tool: &'static Tool,
    call: &Call,
    called: Instant,
    mut reply: Reply,
) -> Result<Reply> {
    let Some(provisional) = reply.provisional.take() else { return Ok(reply) };
    let Some(next) = reply.value.get_mut("next").map(Value::take) else {
        return settle(stores, tool, call, called, reply, provisional).await;
    };
    // The completion stands whatever becomes of the claim that follows it.
    let (claiming, next_call) = call.next_claim()?;
    let (agent, claim) =
        (provisional.agent.clone(), Reply { value: next, wait: None, provisional: None });
    let mut next = match settle(stores, claiming, &next_call, called, claim, provisional).await {
        Ok(claim) => claim.value,
        Err(error) => nothing_claimed(&agent, &error.to_string()),
    };
    if let Some(fields) = next.as_object_mut() {
        fields.shift_remove("status");
        let warnings = fields.shift_remove("warnings");
        for warning in warnings.iter().flat_map(Value::as_array).flatten() {
            add_warning(&mut reply.value, warning.clone());
        }
    }
    reply.value["next"] = next;
    Ok(reply)
}

async fn settle(
    stores: &Stores,
    tool: &'static Tool,
    call: &Call,
    called: Instant,
    mut reply: Reply,
    mut claim: Provisional,
) -> Result<Reply> {
    let asked = Instant::now();
    loop {
        let (asking, waiting) = (call.clone(), claim.clone());
        let confirm = move |store: &mut Store| {
            let verdict = confirm_claim(store, &asking.caller, &waiting, called, asked)?;
            if !asking.cancellation.is_requested() {
                return Ok(verdict);
            }
            ops::withdraw_claim(store, &asking.caller, &waiting).map(|()| Verdict::Outrun)
        };
        match stores.run_apart(confirm).await? {
            Verdict::Stands => return Ok(reply),
            Verdict::Unconfirmed(warning) => {
                add_warning(&mut reply.value, warning);
                return Ok(reply);
            }
            Verdict::Outrun => {
                let value = crate::reply::of_write(nothing_claimed(&claim.agent, OUTRUN), vec![]);
                return Ok(Reply { value, wait: None, provisional: None });
            }
            Verdict::ClaimAgain => {}
        }
        let again = call.continued(&short_id(claim.workflow), Some(&claim.agent));
        reply = stores.run(tool.work(&again), move |store| tool.call(store, &again)).await?;
        // The remote has just been asked, so nothing to claim is now the answer.
        match reply.provisional.take().filter(|claim| claim.task.is_some()) {
            Some(next) => claim = next,
            None => return Ok(reply),
        }
    }
}

fn nothing_claimed(agent: &str, why: &str) -> Value {
    json!({ "agent": agent, "message": why, "task": null })
}
