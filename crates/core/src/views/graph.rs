//! A workflow's dependency graph, ready to be drawn in any format.

use std::collections::{BTreeSet, HashSet};

use crate::caller::Caller;
use crate::context::TaskView;
use crate::db::Store;
use crate::model::{GroupId, Result, TaskId};
use crate::rules::{Estimates, Forecast, Snapshot, find_task, workflow_to_read};

#[derive(Debug, Clone)]
pub struct Graph {
    pub feature_name: String,
    /// Their links lead only to tasks that are in the graph.
    pub tasks: Vec<TaskView>,
    pub ready: HashSet<TaskId>,
    /// The id and name of each group that holds one of `tasks`.
    pub groups: Vec<(GroupId, String)>,
    /// The longest chain of unfinished work in the whole workflow, first to last.
    pub critical_path: Vec<TaskId>,
}

/// The whole graph, or one task with the tasks linked directly to it. Long texts are left out.
pub fn dependency_graph(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    around: Option<&str>,
) -> Result<Graph> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let centre = around.map(|task| find_task(rows, &workflow, task)).transpose()?;
        let plan = Snapshot::in_brief(rows, &workflow)?;
        let centre =
            centre.and_then(|task| plan.nodes.iter().position(|node| node.task.id == task.id));
        let links_to = |from: usize, to: usize| {
            plan.nodes[from].dependencies.contains(&to) || plan.nodes[from].parent == Some(to)
        };
        let is_shown = |at: &usize| {
            centre.is_none_or(|centre| {
                *at == centre || links_to(*at, centre) || links_to(centre, *at)
            })
        };
        let estimates = Estimates::of(rows, &workflow, &plan)?;
        Ok(Graph::of(workflow.name, &plan, &estimates, is_shown))
    })
}

impl Graph {
    pub(crate) fn of(
        feature_name: String,
        plan: &Snapshot,
        estimates: &Estimates,
        is_shown: impl Fn(&usize) -> bool,
    ) -> Self {
        let nodes = || (0..plan.nodes.len()).filter(&is_shown).map(|at| &plan.nodes[at]);
        let shown: HashSet<_> = nodes().map(|node| node.task.id).collect();
        let task = |node| {
            let mut task = TaskView::of_node(plan, node);
            task.parent = task.parent.filter(|id| shown.contains(id));
            task.dependencies.retain(|id| shown.contains(id));
            task.inferred_dependencies.retain(|id| shown.contains(id));
            task
        };
        let groups: BTreeSet<_> = nodes().filter_map(|node| node.group).collect();
        let group = |at: usize| (plan.groups[at].id, plan.groups[at].name.clone());
        Self {
            feature_name,
            tasks: nodes().map(task).collect(),
            ready: nodes().filter(|node| node.ready).map(|node| node.task.id).collect(),
            groups: groups.into_iter().map(group).collect(),
            critical_path: plan.ids(&plan.critical_path(estimates)),
        }
    }
}

/// One for each number of agents. `None` is as many as there are tasks in progress, and at least one.
pub fn forecasts(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    agents: impl IntoIterator<Item = Option<u32>>,
) -> Result<Vec<Forecast>> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let plan = Snapshot::in_brief(rows, &workflow)?;
        Forecast::for_each(&plan, &Estimates::of(rows, &workflow, &plan)?, agents)
    })
}
