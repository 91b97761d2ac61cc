//! Changes to a plan's tasks, and its graph.

use serde::Serialize;
use workflow_base::object;
use workflow_core::ops::{Added, Deleted, Edited};
use workflow_core::views::Graph;

use crate::sentences;

pub fn added(added: Added) -> impl Serialize {
    let (task_id, message) = (added.task_ids.first().copied(), dependencies(&added));
    object! { task_id, task_ids: added.task_ids, message? }
}

/// What the new tasks wait for.
pub fn dependencies(added: &Added) -> String {
    sentences(&added.dependencies).join("; ")
}

pub fn edited(Edited { task_id, dependencies, unblocked, moved }: Edited) -> impl Serialize {
    let moved = moved.map(|moved| {
        let subtasks = moved.task_ids.iter().filter(|(_, now)| **now != task_id);
        let subtasks: Vec<_> = subtasks.map(|(then, now)| format!("{then} is now {now}")).collect();
        let cut_links = sentences(&moved.cut_links);
        object! { workflow_id: moved.workflow_id, subtasks?, cut_links? }
    });
    object! { task_id, ..moved, message?: dependencies.map(|it| it.to_string()), unblocked? }
}

pub fn deleted(Deleted { task_id, rewired }: Deleted) -> impl Serialize {
    object! { task_id, rewired? }
}

pub fn graph(graph: &Graph, drawn: &str) -> impl Serialize {
    object! { graph: drawn, critical_path: &graph.critical_path }
}
