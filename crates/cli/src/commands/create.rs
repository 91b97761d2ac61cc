//! `workflow-manager create`.

use anyhow::Result;
use clap::Args;
use workflow_base::wording::quote;
use workflow_core::rules::NewWorkflow;
use workflow_core::{Outcome, ops};
use workflow_replies::{Audience, workflows};

use crate::cli::Cli;
use crate::output::{Printout, Text, counted};
use crate::task_list::{STANDARD_INPUT, named, piped_list};

#[derive(Args)]
pub(crate) struct Create {
    /// The workflow's name
    name: String,

    /// Its tasks' names, or - for a list on standard input
    tasks: Vec<String>,

    /// What it is for
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,

    /// Start from feature, crud, bugfix, refactor, release or a saved template
    #[arg(short, long, value_name = "NAME")]
    template: Option<String>,

    /// A value for one of the template's variables. Repeat it for more
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable, requires = "template")]
    variables: Vec<(String, String)>,
}

fn variable(written: &str) -> Result<(String, String), &'static str> {
    let (name, value) = written.split_once('=').ok_or("Write it as NAME=VALUE.")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub(crate) fn run(request: &Create, cli: &Cli) -> Result<Printout> {
    let mut new = NewWorkflow::default();
    new.feature_name = request.name.clone();
    new.description = request.description.clone().unwrap_or_default();
    new.template = request.template.clone();
    new.variables = request.variables.iter().cloned().collect();
    for name in &request.tasks {
        new.tasks.extend(if name == STANDARD_INPUT { piped_list()? } else { vec![named(name)] });
    }
    let Outcome { value: created, warnings, .. } =
        ops::create_workflow(&mut cli.store_made_if_missing()?, &cli.person(), &new)?;

    let (id, count) = (&created.workflow_id, created.task_ids.len());
    let place = workflows::place(&created, Audience::Person);
    let (name, tasks) = (quote(request.name.trim()), counted(count, "task"));
    let mut text = Text::from_iter([format!("Created {id} {name} with {tasks}, {place}.")]);
    if count == 0 {
        text.line(format!("Add one with `{}`.", cli.suggest(&format!("add {id} NAME"))));
    }
    Ok(Printout::of_change(text, workflows::created(created, Audience::Person)).warn(&warnings))
}
