//! `workflow-manager add`.

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Result, bail};
use clap::{Args, ValueHint};
use workflow_core::model::{Priority, Status, TaskId, parse_minutes};
use workflow_core::ops::{self, NewTasks};
use workflow_core::rules::TaskFields;
use workflow_core::{Outcome, views};
use workflow_replies::tasks;

use crate::arguments::WORKFLOW_HELP;
use crate::cli::Cli;
use crate::errors::UsageError;
use crate::options::KeywordParser;
use crate::output::{Printout, Text};
use crate::task_list::{STANDARD_INPUT, named, piped_list};

#[derive(Args)]
pub(crate) struct Add {
    #[arg(help = WORKFLOW_HELP)]
    workflow: Option<String>,

    /// The task's name. With - or none, standard input gives one task a line: a heading starts a
    /// group, an indented line is a subtask, and the options apply to each task at the top
    name: Option<String>,

    /// What is to be done
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,

    /// Tasks or groups that it waits for, with commas between them
    #[arg(long, visible_alias = "after", value_name = "TASKS", value_delimiter = ',')]
    depends_on: Vec<String>,

    /// How soon it is offered [default: medium]
    #[arg(short, long, value_parser = KeywordParser::<Priority>(Priority::WORDS, str::parse))]
    priority: Option<Priority>,

    /// Minutes, or a time such as 2h
    #[arg(short, long, value_name = "TIME", value_parser = parse_minutes)]
    estimate: Option<u32>,

    /// A group's id or name. A new name makes one
    #[arg(short, long)]
    group: Option<String>,

    /// Make it a subtask of this task
    #[arg(long, value_name = "TASK")]
    parent: Option<String>,

    /// The kind of work, in any word
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,

    /// A path or glob that it will touch. Repeat it for more
    #[arg(long = "file", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    files: Vec<String>,

    /// What must hold when it is done. Repeat it for more
    #[arg(long, value_name = "TEXT")]
    acceptance: Vec<String>,

    /// Completing it will wait for your approval
    #[arg(long)]
    needs_review: bool,

    /// A short name of your own to refer to it by
    #[arg(long)]
    key: Option<String>,

    /// Among tasks of one priority, the lowest comes first
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    order: Option<i64>,

    /// To record work that is already under way or done
    #[arg(short, long, value_parser = KeywordParser::<Status>(Status::WORDS, str::parse))]
    status: Option<Status>,
}

pub(crate) fn run(request: &Add, cli: &Cli) -> Result<Printout> {
    let with_options = |task| request.fill(task, cli);
    let (mut store, words) = (cli.store()?, (&request.workflow, &request.name));
    let is_typed = io::stdin().is_terminal();
    let (workflow, name) = match (words.0.as_deref(), words.1.as_deref()) {
        (Some(STANDARD_INPUT), None) => (None, Some(STANDARD_INPUT)),
        // With a list to read, one word alone is the workflow, even if it is misspelt.
        (Some(word), None)
            if !cli.names_workflow(&store, word)
                && (is_typed || io::stdin().lock().fill_buf()?.is_empty()) =>
        {
            (None, Some(word))
        }
        words => words,
    };
    let (task, tasks) = match name {
        None if is_typed => {
            bail!(UsageError("Give the task's name, or pipe in a list of tasks.".to_owned()));
        }
        None | Some(STANDARD_INPUT) => {
            (None, piped_list()?.into_iter().map(with_options).collect())
        }
        Some(name) => (Some(with_options(named(name))), Vec::new()),
    };
    let id = views::workflow_id_to_change(&store, &cli.person(), workflow)?;
    let Outcome { value: added, warnings, .. } =
        ops::add_tasks(&mut store, &cli.person(), Some(&id), &NewTasks { task, tasks })?;

    let mut text = Text::from_iter([format!("Added {}.", span(&added.task_ids))]);
    if !added.dependencies.is_empty() {
        text.line(format!("{}.", tasks::dependencies(&added)));
    }
    Ok(Printout::of_change(text, tasks::added(added)).warn(&warnings))
}

impl Add {
    /// What a list says of a task counts over the options.
    fn fill(&self, task: TaskFields, cli: &Cli) -> TaskFields {
        let given = |items: Vec<String>| Some(items).filter(|items| !items.is_empty());
        TaskFields {
            description: task
                .description
                .filter(|own| !own.is_empty())
                .or(self.description.clone()),
            group: task.group.or(self.group.clone()),
            status: task.status.or(self.status),
            dependencies: given(self.depends_on.clone()),
            files: given(cli.project_paths(&self.files)),
            acceptance: given(self.acceptance.clone()),
            needs_review: self.needs_review.then_some(true),
            priority: self.priority,
            order: self.order,
            estimated_minutes: self.estimate,
            parent: self.parent.clone(),
            kind: self.kind.clone(),
            key: self.key.clone(),
            ..task
        }
    }
}

/// The ids of one batch follow each other.
fn span(ids: &[TaskId]) -> String {
    match (ids.iter().min(), ids.iter().max()) {
        (Some(first), Some(last)) if first != last => {
            format!("{} tasks, {first} to {last}", ids.len())
        }
        (first, _) => first.map(ToString::to_string).unwrap_or_default(),
    }
}
