//! Parents that a table shows by its layout: a column of subtasks, levels, or ids such as `1.2`.

use std::collections::{HashMap, HashSet};

use workflow_core::model::Status;
use workflow_core::transfer::{PlanTask, Reference};

use crate::import::values::{narrowed, without_zero_fraction};

/// Adds the tasks of one table, in its order.
#[derive(Default)]
pub(super) struct Nesting {
    /// The levels that may still get subtasks, each with its task.
    open: Vec<(i64, usize)>,
    /// The latest task that is no row's subtask.
    main: Option<usize>,
    /// Parents that have no row of their own. Their subtasks follow them.
    made: Vec<usize>,
}

impl Nesting {
    /// Gives the task's place.
    pub(super) fn add(
        &mut self,
        tasks: &mut Vec<PlanTask>,
        mut task: PlanTask,
        level: Option<i64>,
    ) -> usize {
        let level = level.unwrap_or(1);
        while self.open.pop_if(|(above, _)| *above >= level).is_some() {}
        task.parent = task.parent.or(self.open.last().map(|(_, at)| Reference::At(*at)));
        self.open.push((level, tasks.len()));
        self.main = Some(tasks.len());
        tasks.push(task);
        tasks.len() - 1
    }

    /// A blank `parent` is the one above.
    pub(super) fn add_subtask(
        &mut self,
        tasks: &mut Vec<PlanTask>,
        mut task: PlanTask,
        parent: &str,
    ) -> usize {
        let is_same = |main: &PlanTask| {
            main.name == parent && (task.group.is_none() || main.group == task.group)
        };
        if !parent.is_empty() && !self.main.is_some_and(|at| is_same(&tasks[at])) {
            let main = PlanTask {
                name: parent.to_owned(),
                group: task.group.clone(),
                parent: task.parent.take(),
                ..PlanTask::default()
            };
            let at = self.add(tasks, main, None);
            self.made.push(at);
        }
        task.parent = task.parent.or(self.main.map(Reference::At));
        tasks.push(task);
        tasks.len() - 1
    }

    /// A parent with no row has no status either, and is finished when its subtasks are.
    pub(super) fn finish(self, tasks: &mut [PlanTask]) {
        for at in self.made {
            let below = tasks[at + 1..].iter().take_while(|task| task.parent_at() == Some(at));
            let statuses: Vec<_> =
                below.map(|task| task.status.unwrap_or(Status::Pending)).collect();
            // An id that is merged over all the rows is the parent's.
            let later = &tasks[at + 1..][..statuses.len()];
            if later.len() > 1 && later[1..].iter().all(|task| task.id.is_none()) {
                tasks[at].id = tasks[at + 1].id.take();
            }
            if statuses.iter().all(|status| status.is_finished()) {
                let is_done = statuses.contains(&Status::Completed);
                tasks[at].status =
                    Some(if is_done { Status::Completed } else { Status::Cancelled });
            }
        }
    }
}

/// `1.2` lies under the latest `1` or `1.0`. Without a `1.1` or the like, these are fractions.
pub(super) fn by_number<'a>(
    tasks: &mut [PlanTask],
    numbers: impl Iterator<Item = (usize, &'a str)>,
) {
    // A spreadsheet may have taken 1.1 for a number, and saved it as 1,1.
    let written: Vec<_> = numbers.map(|(at, id)| (at, narrowed(id).replace(',', "."))).collect();
    let numbers = written.iter();
    let numbers = numbers.map(|(at, id)| (*at, without_zero_fraction(id.trim_end_matches('.'))));
    let numbers: Vec<_> = numbers.filter(|(_, id)| !id.is_empty()).collect();
    let all: HashSet<&str> = numbers.iter().map(|(_, id)| *id).collect();
    if !all.iter().any(|id| id.strip_suffix(".1").is_some_and(|above| all.contains(above))) {
        return;
    }
    let mut latest = HashMap::new();
    for (at, id) in numbers {
        let above = id.rsplit_once('.').and_then(|(above, _)| latest.get(above).copied());
        tasks[at].parent = tasks[at].parent.take().or(above.map(Reference::At));
        latest.insert(id, at);
    }
}
