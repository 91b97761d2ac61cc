//! What a run says to an agent, and asks of the person.

use std::fmt;

use workflow_base::wording::{list, one_line, quote};
use workflow_core::context::Briefing;
use workflow_core::model::TaskId;
use workflow_replies::{ToolSet, briefing};

use crate::state::{Setback, TRIES};

pub(crate) const GO_ON: &str = "Go on with your task from where you were.";
pub(crate) const BEGUN: &str =
    "Work on this task has begun already. What was done is in this folder.";
pub(crate) const DENIED: &str =
    "The user has denied your request. Do without it, or ask them a question.";
pub(crate) const NOBODY_TO_ASK: &str =
    "Nobody is there to allow your request. Do without it, or ask a question and end your turn.";

const SUBJECT_CHARACTERS: usize = 60;
const BODY_CHARACTERS: usize = 1_000;

/// For a conversation's first turn.
pub(crate) fn rules(checks: &[String], has_tools: bool) -> String {
    let mut rules = "Do the task below, and only that: other agents do the rest of the plan. This \
        folder is your own git worktree, with all that your task depends on. Do not commit, merge or \
        switch branches. That is done for you.".to_owned();
    if !checks.is_empty() {
        let commands = Vec::from_iter(checks.iter().map(|it| format!("`{it}`"))).join(", ");
        rules += &format!(" Your work must pass these, which you may run exactly so: {commands}.");
    }
    rules
        + match has_tools {
            true => {
                " When you are done, call workflow_complete_task and end your turn. Nobody reads \
            your messages: to ask the user, call workflow_update_progress with status blocked and \
            end your turn."
            }
            false => " When you are done, print what you did and decided, briefly.",
        }
}

pub(crate) fn task(briefing: &Briefing, has_tools: bool) -> String {
    let briefing = match has_tools {
        true => briefing::text_for(briefing, ToolSet::Worker),
        false => serde_json::to_string(briefing).unwrap_or_default(),
    };
    format!("Your task:\n{briefing}")
}

pub(crate) fn to_agent(setback: &Setback) -> String {
    let next = match setback {
        Setback::Conflict { .. } => {
            "Your folder now has both, and between git's markers yours comes first. Edit the files so \
             that both changes hold, then hand the task in again."
        }
        Setback::CheckFailed { .. } => {
            "Your folder has that merged work now. Fix the cause, then hand the task in again."
        }
        Setback::NoHandIn { .. } => {
            return "You ended your turn without handing in. Finish the task and call \
                workflow_complete_task, or ask the user with workflow_update_progress."
                .to_owned();
        }
        Setback::Stalled { .. } | Setback::AgentFailed { .. } => GO_ON,
    };
    format!("{setback}\n{next}")
}

pub(crate) fn to_person(setback: &Setback) -> String {
    let question = match setback {
        Setback::CheckFailed { was_failing: true, .. } => "The checks fail without this task's work too. If \
            a new worktree lacks packages, give the project a set-up command. If the cause is in the \
            code, commit the fix. Then answer, or tell the agent to mend it.".to_owned(),
        _ => format!("This went back to its agent {TRIES} times, and still cannot land. What should the agent do?"),
    };
    let (what, facts) = setback.parts();
    // Indented, it is shown as it is, whatever it holds.
    let facts: String = facts.lines().map(|line| format!("\n    {line}")).collect();
    format!("{question}\n\n{what}\n{facts}")
}

impl Setback {
    fn parts(&self) -> (String, &str) {
        match self {
            Self::Conflict { paths, detail } => (
                format!("There is a conflict with work that landed meanwhile, in {}.", list(paths)),
                detail,
            ),
            Self::CheckFailed { names, output, .. } => {
                let names = list(names.iter().map(|name| format!("the check {}", quote(name))));
                (format!("Merged with all that has landed, the work fails {names}."), output)
            }
            Self::NoHandIn { last_words } => {
                ("The agent stopped without handing in.".to_owned(), last_words)
            }
            Self::Stalled { seconds } => {
                (format!("There was no sign of life for {seconds} s, so the turn was ended."), "")
            }
            Self::AgentFailed { output } => ("The last turn failed.".to_owned(), output),
        }
    }
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, facts) = self.parts();
        f.write_str(format!("{what}\n{facts}").trim_end())
    }
}

pub(crate) fn commit_message(workflow: &str, task: TaskId, name: &str, summary: &str) -> String {
    let summary = one_line(summary, BODY_CHARACTERS);
    let summary = if summary.is_empty() { summary } else { summary + "\n\n" };
    let subject = one_line(name, SUBJECT_CHARACTERS);
    format!("{task}: {subject}\n\n{summary}Workflow: {workflow}\n")
}
