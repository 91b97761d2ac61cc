//! The positional arguments that name a workflow and a task. The workflow may be left out.

use anyhow::{Result, bail};
use clap::Args;
use workflow_core::model::TaskId;
use workflow_core::{Code, Store, views};

use crate::cli::Cli;
use crate::errors::UsageError;

pub(crate) const WORKFLOW_HELP: &str =
    "The workflow's id, its name or the start of that. It may be left out while only one is active";

#[derive(Args)]
pub(crate) struct WorkflowArg {
    /// The workflow's id or name
    pub workflow: String,
}

/// As they stand when the workflow is named. `Cli::task_target` reads them.
#[derive(Args)]
pub(crate) struct TaskArgs {
    #[arg(help = WORKFLOW_HELP)]
    pub workflow: Option<String>,
    /// The task's id, key or name
    #[arg(allow_hyphen_values = true)]
    pub task: Option<String>,
}

/// A task, and whatever text follows it.
pub(crate) struct TaskTarget<'a> {
    pub workflow_id: String,
    pub task: &'a str,
    pub text: Option<&'a str>,
}

/// What a command takes after its task.
#[derive(Clone, Copy)]
pub(crate) enum TrailingText {
    Nothing,
    Optional,
    Required(&'static str),
}

impl Cli {
    pub(crate) fn names_workflow(&self, store: &Store, word: &str) -> bool {
        let found = views::workflow_id(store, &self.person(), Some(word));
        found.err().is_none_or(|error| error.code() != Code::NotFound)
    }

    fn task_in_usual_workflow(&self, store: &Store, word: &str) -> Option<TaskId> {
        let id = views::workflow_id(store, &self.person(), None).ok()?;
        views::task_panel(store, &id, word).ok().map(|panel| panel.task.id)
    }

    /// For a read. One word alone is a task if it names no workflow, and one of the usual workflow's
    /// tasks.
    pub(crate) fn workflow_and_task<'a>(
        &self,
        store: &Store,
        workflow: &'a Option<String>,
        task: &'a Option<String>,
    ) -> Result<(String, Option<&'a str>)> {
        if let (Some(word), None) = (workflow, task)
            && !self.names_workflow(store, word)
            && self.task_in_usual_workflow(store, word).is_some()
        {
            return Ok((self.workflow_id(store, None)?, Some(word)));
        }
        Ok((self.workflow_id(store, workflow.as_deref())?, task.as_deref()))
    }

    /// For a change. The first word is the workflow if it names one, or if there is a word to spare.
    pub(crate) fn task_target<'a>(
        &self,
        store: &Store,
        words: &[&'a Option<String>],
        rest: TrailingText,
    ) -> Result<TaskTarget<'a>> {
        let mut words: Vec<&str> = words.iter().filter_map(|word| word.as_deref()).collect();
        let most = if matches!(rest, TrailingText::Nothing) { 1 } else { 2 };
        // In `approve Logn 3`, a misspelt workflow is likelier than a task called so.
        let is_misspelt = matches!(words[..], [first, task]
            if TaskId::parse(task).is_some() && self.task_in_usual_workflow(store, first).is_none());
        let is_named = words.len() > most
            || is_misspelt
            || words.first().is_some_and(|it| self.names_workflow(store, it));
        let named = is_named.then(|| words.remove(0));
        let (task, text) = match (&words[..], rest) {
            ([], _) => bail!(UsageError("Name the task: its id, key or name.".to_owned())),
            ([_], TrailingText::Required(what)) => {
                bail!(UsageError(format!("Give {what} after the task.")))
            }
            ([task, text @ ..], _) => (*task, text.first().copied()),
        };
        Ok(TaskTarget {
            workflow_id: views::workflow_id_to_change(store, &self.person(), named)?,
            task,
            text,
        })
    }
}
