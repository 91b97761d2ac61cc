//! Which task a completion is about, and whose it is, when the call leaves that to be worked out.

use super::{Agent, Identity};
use crate::history::{self, Action};
use crate::plan::{Completion, Task, Workflow, find_task};
use crate::store::{Rows, Writer};
use crate::{Caller, Code, Error, Result};

/// A retry with no handle goes to the workflow of its first attempt, which it may have ended
/// and so could not guess again, and comes from the agent that the first attempt did.
pub(super) fn address(
    writer: &mut Writer,
    caller: &Caller,
    named: Option<&str>,
    task: &str,
    completion: &Completion,
) -> Result<(Workflow, Task, Identity)> {
    let mut identity = Identity::of(writer.rows(), completion.agent.as_deref())?;
    let mut first = None;
    if identity.agent().is_none() && (named.is_none() || completion.claim_next) {
        let request = (named, task, completion);
        first = history::earlier_attempt(writer, caller, Action::CompleteTask, &request)?;
    } else if named.is_none() {
        identity.warn_if_left_behind(writer, caller)?;
    }
    let workflow = identity.workflow(named).or(first.as_ref().map(|first| first.workflow_id()));
    let workflow =
        writer.open_target(caller, workflow.as_deref()).map_err(|error| match error.code() {
            Code::Conflict => error.followed_by("Your notes were not saved."),
            _ => error,
        })?;
    let task = find_task(writer.rows(), &workflow, task)?;

    // A task that was reopened or sent back since is being completed anew.
    if let Some(first) = first.filter(|_| task.is_done()) {
        if named.is_none() {
            writer.warn(format!(
                "The same call was made moments ago in workflow {}, so this one added nothing. \
                 To complete a task of another workflow, pass its workflow_id.",
                workflow.id()
            ));
        }
        let agent = writer.agent(first.handle.as_deref().unwrap_or_default())?;
        if let Some(agent) = agent.filter(|agent| !agent.is_elsewhere(writer.rows(), caller)) {
            identity = Identity::Handle(agent);
        }
    }
    Ok((workflow, task, identity))
}

/// Each workflow has a `task-4`. A connection whose claims were all elsewhere means its own.
pub(super) fn refuse_stray(
    rows: Rows,
    caller: &Caller,
    guessed: &Workflow,
    task: &Task,
    holder: &Agent,
) -> Result<()> {
    let own = caller.sidecar().map(|id| rows.workflows_of_sidecar(id)).transpose()?;
    let own = own.filter(|own| !own.contains(&guessed.uuid)).and_then(|mut own| own.pop());
    let Some(own) = own.map(|own| rows.workflow(own)).transpose()?.flatten() else { return Ok(()) };
    let reason = format!(
        "left out. {} holds {} of {}, while your claims were in {}. Pass the workflow_id that you \
         mean, or your handle as agent.",
        holder.name(),
        task.id,
        guessed.label(),
        own.label()
    );
    Err(Error::new(Code::Ambiguous, reason).at("workflow_id"))
}
