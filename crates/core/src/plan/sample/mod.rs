//! A workflow caught half way, to show what the product does before any agent is connected.

use serde::Deserialize;

use super::complete::complete;
use super::workflows::create;
use super::{Completion, NewWorkflow, Workflow, find_task};
use crate::history::Action;
use crate::{Caller, Result, Store};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Language {
    En,
    Zh,
}

#[derive(Deserialize)]
struct Sample {
    workflow: NewWorkflow,
    completions: Vec<(String, Completion)>,
}

impl Store {
    /// Returns the id of the sample, which is made, or else brought back from the archive.
    pub fn create_sample(&mut self, language: Language) -> Result<String> {
        let sample: Sample = serde_json::from_str(match language {
            Language::En => include_str!("en.json"),
            Language::Zh => include_str!("zh.json"),
        })?;
        let caller = &Caller::person(None);
        let outcome = self.write(caller, Action::OpenSample, |writer| {
            let new = NewWorkflow { sample: true, ..sample.workflow };
            let mut existing = writer.all_workflows()?.into_iter();
            if let Some(known) = existing.find(|w| w.sample && w.name == new.feature_name) {
                writer.workflow = known.uuid;
                writer.update(&known, &Workflow { archived: false, ..known.clone() })?;
                return Ok(known.id());
            }
            let (workflow, _) = create(writer, caller, &new)?;
            for (key, completion) in &sample.completions {
                let task = find_task(writer.rows(), &workflow, key)?;
                complete(writer, caller, &workflow, &task, completion, None)?;
            }
            Ok(workflow.id())
        });
        Ok(outcome?.value)
    }
}
