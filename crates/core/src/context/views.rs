//! Cached context as agents read it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Body, FileSummaryView, Item, Sources, Standard, TaskOutput};
use crate::plan::{TaskId, workflow_to_read};
use crate::project::FileState;
use crate::{Caller, Result, Store};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Context {
    pub file_summaries: Vec<FileSummaryView>,
    pub task_outputs: Vec<TaskOutput>,
    pub db_schemas: BTreeMap<String, Map<String, Value>>,
    pub code_standards: BTreeMap<String, Standard>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct References {
    pub available_files: Vec<String>,
    pub available_task_outputs: Vec<TaskId>,
    pub available_schemas: Vec<String>,
    pub available_standards: Vec<String>,
    /// Summarised files that have since changed or gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_files: Vec<String>,
    /// Tables that the project's files contradict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_schemas: Vec<String>,
}

impl Store {
    pub fn context(&self, caller: &Caller, workflow: Option<&str>) -> Result<Context> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let sources = Sources::of(rows, caller, &workflow)?;
            let outputs = rows.outputs(workflow.uuid)?.into_iter();
            let mut context = Context {
                task_outputs: outputs.map(|(id, output)| TaskOutput::of(id, output)).collect(),
                ..Context::default()
            };
            for Item { name, body, .. } in rows.context_items(workflow.context_owner())? {
                match body {
                    Body::File(stored) => context.file_summaries.push(sources.view(name, stored)),
                    Body::Table(stored) => {
                        let schema = sources.table(&name, stored).into_schema();
                        context.db_schemas.insert(name, schema);
                    }
                    Body::Standard(standard) => drop(context.code_standards.insert(name, standard)),
                }
            }
            Ok(context)
        })
    }

    pub fn context_references(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
    ) -> Result<References> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let sources = Sources::of(rows, caller, &workflow)?;
            let mut names = References {
                available_files: Vec::new(),
                available_task_outputs: rows.tasks_with_output(workflow.uuid)?,
                available_schemas: Vec::new(),
                available_standards: Vec::new(),
                stale_files: Vec::new(),
                stale_schemas: Vec::new(),
            };
            for Item { name, body, .. } in rows.context_items(workflow.context_owner())? {
                match body {
                    Body::File(stored) => {
                        if sources.state(&name, &stored) != FileState::Unchanged {
                            names.stale_files.push(name.clone());
                        }
                        names.available_files.push(name);
                    }
                    Body::Table(stored) => {
                        if sources.table(&name, stored).stale {
                            names.stale_schemas.push(name.clone());
                        }
                        names.available_schemas.push(name);
                    }
                    Body::Standard(_) => names.available_standards.push(name),
                }
            }
            Ok(names)
        })
    }
}
