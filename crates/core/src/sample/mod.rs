//! A workflow caught half way, to show what the product does before any agent is connected.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::caller::Caller;
use crate::context::Completion;
use crate::db::Store;
use crate::model::{Action, FileSummary, Language, Result, Standard};
use crate::ops::{
    Meter, ProgressUpdate, WorkflowEdit, claim_task, complete_task, edit_workflow, insert_workflow,
    save_file_summary, save_schema, save_standard, update_progress,
};
use crate::rules::{ClaimRequest, NewWorkflow};

const CLIENT: &str = "Claude";

/// Between one step of the sample and the next.
const STEP_MILLISECONDS: i64 = 4 * 60_000;

#[derive(Deserialize)]
struct Sample {
    workflow: NewWorkflow,
    steps: Vec<Step>,
}

/// What agents did to the plan. Tasks are named by key, and agents by label.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Claim(String, String),
    Update(String, ProgressUpdate),
    Complete(String, Completion),
    File(String, FileSummary),
    Table(String, Map<String, Value>),
    Standard(String, Standard),
}

/// Returns the id of the sample, which is made, or else brought back from the archive. Its
/// agents' briefings are counted as replies of `claim_tool`.
pub fn create_sample(
    store: &mut Store,
    language: Language,
    claim_tool: &'static str,
) -> Result<String> {
    let Sample { workflow, steps } = serde_json::from_str(match language {
        Language::En => include_str!("en.json"),
        Language::Zh => include_str!("zh.json"),
    })?;
    let new = NewWorkflow { sample: Some(store.read(|rows| Ok(rows.now))?), ..workflow };
    let ago = |steps: usize| steps as i64 * STEP_MILLISECONDS;
    let (id, is_new) = store.backdated(ago(steps.len()), |store| start_sample(store, &new))?;
    if !is_new {
        let edit = WorkflowEdit { unarchive: true, ..WorkflowEdit::default() };
        return Ok(edit_workflow(store, &Caller::person(None), Some(&id), &edit)?.value);
    }
    let mut agents = Agents { claim_tool, ..Agents::default() };
    for (step, left) in steps.iter().zip((0..steps.len()).rev()) {
        store.backdated(ago(left), |store| agents.perform(store, &id, step))?;
    }
    agents.served.save(store)?;
    Ok(id)
}

/// Returns its id, and whether it had to be made.
fn start_sample(store: &mut Store, new: &NewWorkflow) -> Result<(String, bool)> {
    let caller = &Caller::agent(CLIENT, None);
    let outcome = store.write(caller, Action::OpenSample, |writer| {
        let mut existing = writer.all_workflows()?.into_iter();
        match existing.find(|known| known.sample && known.name == new.feature_name) {
            Some(known) => Ok((known.id(), false)),
            None => Ok((insert_workflow(writer, caller, new, Default::default())?.0.id(), true)),
        }
    });
    Ok(outcome?.value)
}

#[derive(Default)]
struct Agents {
    /// That of each label, and of each task's holder.
    handles: HashMap<String, String>,
    /// The briefings that they were sent.
    served: Meter,
    claim_tool: &'static str,
}

impl Agents {
    fn perform(&mut self, store: &mut Store, workflow: &str, step: &Step) -> Result<()> {
        let (caller, workflow) = (&Caller::agent(CLIENT, None), Some(workflow));
        match step {
            Step::Claim(task, label) => {
                let agent = Some(self.handles.get(label).unwrap_or(label).clone());
                let request =
                    ClaimRequest { task_id: Some(task.clone()), agent, ..Default::default() };
                let claimed = claim_task(store, caller, workflow, &request)?;
                self.served.count(claimed.workflow, self.claim_tool, &claimed.value.briefing);
                let handle = claimed.value.agent;
                self.handles.extend([(label.clone(), handle.clone()), (task.clone(), handle)]);
            }
            Step::Update(task, update) => {
                let update =
                    ProgressUpdate { agent: self.handles.get(task).cloned(), ..update.clone() };
                update_progress(store, caller, workflow, task, &update)?;
            }
            Step::Complete(task, done) => {
                let done = Completion { agent: self.handles.get(task).cloned(), ..done.clone() };
                complete_task(store, caller, workflow, task, &done)?;
            }
            Step::File(path, summary) => {
                drop(save_file_summary(store, caller, workflow, path, summary)?)
            }
            Step::Table(name, schema) => drop(save_schema(store, caller, workflow, name, schema)?),
            Step::Standard(name, rule) => drop(save_standard(store, caller, workflow, name, rule)?),
        }
        Ok(())
    }
}
