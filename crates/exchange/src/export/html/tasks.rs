//! The table of tasks, by group, with subtasks under their parents.

use std::collections::{HashMap, HashSet};

use workflow_core::model::{Status, TaskId};
use workflow_core::report::{FullReport, Worker};

use super::icons::badge;
use super::{MOST_ROWS, cells, escape, list_section, table};
use crate::export::sketch::group_places;
use crate::report::prose;
use crate::report::words::Words;

/// Deeper subtasks would leave their names no room.
const DEEPEST_INDENT: usize = 4;

pub(super) struct Listed<'a> {
    full: &'a FullReport,
    rows: Vec<TaskRow>,
    ids: HashSet<TaskId>,
    /// The last two are left out if no task has an estimate or a time.
    columns: usize,
}

#[derive(Clone, Copy)]
struct TaskRow {
    task: usize,
    /// One past the last is for tasks in no group.
    group: usize,
    depth: usize,
}

impl<'a> Listed<'a> {
    pub(super) fn of(full: &'a FullReport) -> Self {
        let (tasks, groups) = (&full.graph.tasks, group_places(&full.graph));
        let group_of: HashMap<_, _> = tasks.iter().map(|task| (task.id, task.group)).collect();
        let mut subtasks: HashMap<TaskId, Vec<usize>> = HashMap::new();
        let mut waiting = Vec::new();
        for (at, task) in tasks.iter().enumerate() {
            let group = task.group.map_or(groups.len(), |group| groups[&group]);
            match task.parent.filter(|parent| group_of[parent] == task.group) {
                Some(parent) => subtasks.entry(parent).or_default().push(at),
                None => waiting.push(TaskRow { task: at, group, depth: 0 }),
            }
        }
        waiting.sort_by_key(|row| row.group);
        waiting.reverse();
        let mut rows = Vec::new();
        while let Some(row) = waiting.pop().filter(|_| rows.len() < MOST_ROWS) {
            let below = subtasks.remove(&tasks[row.task].id).unwrap_or_default().into_iter().rev();
            waiting.extend(below.map(|task| TaskRow { task, depth: row.depth + 1, ..row }));
            rows.push(row);
        }
        let mut lines = rows.iter().map(|row| &full.report.tasks.items[row.task]);
        let has_times =
            lines.any(|line| line.estimated_minutes.is_some() || line.seconds.is_some());
        let ids = rows.iter().map(|row| tasks[row.task].id).collect();
        Self { full, rows, ids, columns: if has_times { 5 } else { 3 } }
    }

    /// An id that leads to its row, if it has one.
    pub(super) fn link(&self, id: TaskId) -> String {
        if self.ids.contains(&id) {
            format!("<a class=\"id\" href=\"#{id}\">{id}</a>")
        } else {
            format!("<span class=\"id\">{id}</span>")
        }
    }

    pub(super) fn table(&self, words: Words) -> String {
        let header = [words.id(), words.task(), words.state(), words.estimate(), words.time()];
        let header = &header[..self.columns];
        let graph = &self.full.graph;
        let body = |rows: &[TaskRow]| {
            let name = graph.groups.get(rows[0].group).map(|(_, name)| escape(name));
            let name = name.or_else(|| (!graph.groups.is_empty()).then(|| words.no_group()));
            let heading = name.map(|name| {
                format!(
                    "<tr class=\"group\"><th colspan=\"{}\" scope=\"rowgroup\">{name}</th></tr>\n",
                    header.len()
                )
            });
            let rows: String = rows.iter().map(|row| self.row(*row, words)).collect();
            format!("<tbody>\n{}{rows}</tbody>\n", heading.unwrap_or_default())
        };
        let bodies: String = self.rows.chunk_by(|a, b| a.group == b.group).map(body).collect();
        let table = table("tasks", header, &bodies);
        list_section(&words.tasks(), &table, self.rows.len(), graph.tasks.len(), words)
    }

    fn row(&self, TaskRow { task: at, depth, .. }: TaskRow, words: Words) -> String {
        let task = &self.full.report.tasks.items[at];
        let name = if task.status == Status::Cancelled { "s" } else { "span" };
        let details = [("summary", escape(task.summary.trim())), ("by", self.byline(at, words))];
        let details = details.into_iter().filter(|(_, text)| !text.is_empty());
        let details: String =
            details.map(|(class, text)| format!("<p class=\"{class}\">{text}</p>")).collect();
        let indent = match depth.min(DEEPEST_INDENT) {
            0 => String::new(),
            depth => format!(" class=\"subtask\" style=\"--depth:{depth}\""),
        };
        let contents = [
            format!("<span class=\"id\">{}</span>", task.id),
            format!(
                "<div{indent}><{name} class=\"name\">{}</{name}> {details}</div>",
                escape(&task.name)
            ),
            badge(task.status, self.full.graph.ready.contains(&task.id), words),
            task.estimated_minutes.map(|minutes| words.minutes(minutes)).unwrap_or_default(),
            task.seconds.map(|seconds| words.duration(seconds)).unwrap_or_default(),
        ];
        format!("<tr id=\"{}\">{}</tr>\n", task.id, cells(&contents[..self.columns]))
    }

    /// Who has or had the task, when it was finished, and on what word.
    fn byline(&self, at: usize, words: Words) -> String {
        let work = &self.full.work[at];
        let worker = match &work.worker {
            Worker::Agent { handle, label } => Some(escape(label.as_ref().unwrap_or(handle))),
            Worker::Teammate { name } => Some(escape(name)),
            Worker::Person => Some(words.person()),
            Worker::Unknown => None,
        };
        let finished = work.finished_at.map(|at| at.format(&words.date_pattern()));
        let trust = prose::trust(&self.full.report.tasks.items[at], words);
        worker.into_iter().chain(finished).chain(trust).collect::<Vec<_>>().join(" · ")
    }
}
