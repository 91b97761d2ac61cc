//! A few lines on the work in flight, for the start of a conversation.

use serde::Serialize;
use workflow_base::object;
use workflow_base::wording::one_line;
use workflow_core::views::{InFlight, UnfinishedWorkflow};

use crate::evidence;
use crate::workflows::heading;

const WORKFLOWS: usize = 3;
const TASKS: usize = 5;
const NAME_CHARACTERS: usize = 80;
const NOTE_CHARACTERS: usize = 200;

pub fn fields(workflows: &[UnfinishedWorkflow]) -> impl Serialize {
    let workflows = workflows.iter().map(|it| {
        let heading = heading(&it.workflow_id, &it.feature_name, it.progress);
        object! { ..heading, in_flight: &it.in_flight, next: &it.next, unmerged?: Vec::from_iter(it.unmerged.iter().map(evidence::unmerged)) }
    });
    object! { workflows: Vec::from_iter(workflows) }
}

/// Empty when nothing is under way. It stays well within the 10,000 characters that Claude
/// Code takes from a hook.
pub fn text(workflows: &[UnfinishedWorkflow]) -> String {
    if workflows.is_empty() {
        return String::new();
    }
    let mut lines = vec!["Workflow Manager has unfinished work for this project.".to_owned()];
    for workflow in workflows.iter().take(WORKFLOWS) {
        let name = quoted(&workflow.feature_name, NAME_CHARACTERS);
        lines.push(format!("{name} ({}): {} done", workflow.workflow_id, workflow.progress));
        lines.extend(workflow.in_flight.iter().take(TASKS).map(task_line));
        lines.extend(and_more(workflow.in_flight.len(), TASKS, "- ", "in flight"));
        if !workflow.unmerged.is_empty() {
            lines.push(format!("- Unmerged: {}", evidence::unmerged_in_words(&workflow.unmerged)));
        }
        if let Some(next) = &workflow.next {
            lines.push(format!("- Next: {} {}", next.id, quoted(&next.name, NAME_CHARACTERS)));
        }
    }
    lines.extend(and_more(workflows.len(), WORKFLOWS, "", "unfinished workflows"));
    let choice = if workflows.len() > 1 { " with its workflow_id" } else { "" };
    lines.push(format!("To carry on, call workflow_get_current_task{choice}."));
    lines.join("\n")
}

fn task_line(task: &InFlight) -> String {
    let mut line =
        format!("- {} {}: {}", task.id, quoted(&task.name, NAME_CHARACTERS), task.status);
    if let Some(holder) = task.label.as_ref().or(task.agent.as_ref()) {
        line += &format!(", claimed by {}", quoted(holder, NAME_CHARACTERS));
        line.extend(task.age.as_ref().map(|age| format!(" {age} ago")));
    }
    if task.lapsed {
        line += ". That agent has stopped";
    }
    line.extend(task.waits_for.as_ref().map(|tasks| format!(". Waits for {tasks}")));
    if task.on_hold {
        line += ". The user has put it on hold";
    }
    let said = match task.relayed_by {
        Some(_) => "An agent passed on as the user's answer",
        None => "The user said",
    };
    let notes =
        [("Asks the user", &task.question), (said, &task.answer), ("Checkpoint", &task.checkpoint)];
    if let Some((title, Some(text))) = notes.into_iter().find(|(_, text)| text.is_some()) {
        line += &format!(". {title}: {}", quoted(text, NOTE_CHARACTERS));
    }
    line
}

fn and_more(count: usize, shown: usize, bullet: &str, what: &str) -> Option<String> {
    (count > shown).then(|| format!("{bullet}… ({count} {what} in all)"))
}

/// On one line and in quotes, so that users' text passes for neither ours nor a terminal's.
fn quoted(text: &str, limit: usize) -> String {
    format!("\"{}\"", one_line(text, limit).replace('"', "'"))
}
