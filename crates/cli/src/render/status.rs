//! What a change did to a task's status.

use workflow_base::wording::list;
use workflow_core::model::{Progress, Status, TaskId};

use crate::output::Text;

fn state(status: Status) -> &'static str {
    if status == Status::Review { "in review" } else { status.as_str() }
}

pub(crate) fn unchanged(task: TaskId, status: Status, progress: Progress) -> Text {
    Text::from_iter([format!("{task} was already {}. {progress} done.", state(status))])
}

pub(crate) fn changed(
    task: TaskId,
    status: Status,
    progress: Progress,
    unblocked: &[TaskId],
) -> Text {
    let state = state(status);
    let mut text = Text::from_iter([format!("{task} is now {state}. {progress} done.")]);
    if !unblocked.is_empty() {
        text.line(format!("Ready: {}.", list(unblocked.iter().map(ToString::to_string))));
    }
    text
}
