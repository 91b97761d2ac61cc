//! `workflow-manager answer`, `approve`, `send-back` and `reopen`.

use anyhow::Result;
use clap::Subcommand;
use workflow_core::ops::{self, Decided};
use workflow_core::{Caller, Outcome, Store};
use workflow_replies::{claims, sentences};

use crate::arguments::{TaskArgs, TaskTarget, TrailingText};
use crate::cli::Cli;
use crate::help::Help;
use crate::output::Printout;
use crate::render::status::changed;

#[derive(Subcommand)]
pub(crate) enum Decision {
    /// Answer the question of a blocked task, or lift its hold
    #[command(override_usage = "workflow-manager answer [OPTIONS] [WORKFLOW] <TASK> <TEXT>")]
    #[command(heading = "Decide", examples = &["answer Login task-3 \"Use cookies\""])]
    Answer {
        #[command(flatten)]
        on: TaskArgs,
        /// Your answer
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
    },

    /// Complete a task that is in review
    #[command(override_usage = "workflow-manager approve [OPTIONS] [WORKFLOW] <TASK> [COMMENT]")]
    #[command(heading = "Decide", examples = &["approve Login task-3"])]
    Approve {
        #[command(flatten)]
        on: TaskArgs,
        /// Anything that its agent, and the tasks that wait for it, should know
        #[arg(allow_hyphen_values = true)]
        comment: Option<String>,
    },

    /// Return a task that is in review to its agent
    #[command(override_usage = "workflow-manager send-back [OPTIONS] [WORKFLOW] <TASK> <COMMENT>")]
    #[command(heading = "Decide", examples = &["send-back Login task-3 \"Add a test\""])]
    SendBack {
        #[command(flatten)]
        on: TaskArgs,
        /// What has to change
        #[arg(allow_hyphen_values = true)]
        comment: Option<String>,
    },

    /// Send back a task that is finished
    #[command(override_usage = "workflow-manager reopen [OPTIONS] [WORKFLOW] <TASK> [COMMENT]")]
    #[command(heading = "Decide", examples = &["reopen Login task-3 \"The test is gone\""])]
    Reopen {
        #[command(flatten)]
        on: TaskArgs,
        /// What has to change. With it, the task comes back to you for review
        #[arg(allow_hyphen_values = true)]
        comment: Option<String>,
    },
}

type Decide =
    fn(&mut Store, &Caller, Option<&str>, &str, &str) -> workflow_core::Result<Outcome<Decided>>;

pub(crate) fn run(decision: &Decision, cli: &Cli) -> Result<Printout> {
    let (on, text, rest, decide): (_, _, _, Decide) = match decision {
        Decision::Answer { on, text } => {
            (on, text, TrailingText::Required("your answer"), ops::answer_question)
        }
        Decision::Approve { on, comment } => {
            (on, comment, TrailingText::Optional, ops::approve_task)
        }
        Decision::SendBack { on, comment } => (
            on,
            comment,
            TrailingText::Required("what has to change"),
            |store, person, workflow, task, text| {
                ops::send_back(store, person, workflow, task, text.into())
            },
        ),
        Decision::Reopen { on, comment } => {
            (on, comment, TrailingText::Optional, |store, person, workflow, task, text| {
                ops::reopen_task(store, person, workflow, task, text.into())
            })
        }
    };
    let mut store = cli.store()?;
    let TaskTarget { workflow_id, task, text } =
        cli.task_target(&store, &[&on.workflow, &on.task, text], rest)?;
    let (person, text) = (cli.person(), text.unwrap_or_default());
    Ok(printout(decide(&mut store, &person, Some(&workflow_id), task, text)?))
}

fn printout(Outcome { value: decided, warnings, .. }: Outcome<Decided>) -> Printout {
    let text = changed(decided.task_id, decided.status, decided.progress, &decided.unblocked);
    let warnings = sentences(&warnings);
    let printed = Printout::of_change(text, claims::decided(&decided, &warnings));
    Printout { warnings, ..printed }
}
