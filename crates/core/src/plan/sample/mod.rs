//! A workflow caught half way, to show what the product does before any agent is connected.

use serde::Deserialize;

use super::complete::complete;
use super::workflows::create;
use super::{Completion, NewWorkflow, find_task};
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
    /// Returns the id of the sample, which is made unless an open one is already there.
    pub fn create_sample(&mut self, language: Language) -> Result<String> {
        let sample: Sample = serde_json::from_str(match language {
            Language::En => include_str!("en.json"),
            Language::Zh => include_str!("zh.json"),
        })?;
        let caller = &Caller::person(None);
        let outcome = self.write(caller, Action::CreateWorkflow, |writer| {
            let mut existing = writer.workflows_seen_from(None)?.into_iter();
            if let Some(open) =
                existing.find(|w| w.name == sample.workflow.feature_name && !w.archived)
            {
                return Ok(open.id());
            }
            let (workflow, _) = create(writer, caller, &sample.workflow)?;
            for (key, completion) in &sample.completions {
                let task = find_task(writer.rows(), &workflow, key)?;
                complete(writer, caller, &workflow, &task, completion)?;
            }
            Ok(workflow.id())
        });
        Ok(outcome?.value)
    }
}
