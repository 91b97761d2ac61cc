//! A workflow's dependency graph, ready to be drawn in any format.

use crate::caller::Caller;
use crate::db::Store;
use crate::model::{GroupId, Result, Status, TaskId};
use crate::rules::{Estimates, Forecast, Snapshot, find_task, workflow_to_read};

#[derive(Debug, Clone)]
pub struct Graph {
    pub feature_name: String,
    pub tasks: Vec<GraphTask>,
    /// The id and name of each group that holds one of `tasks`.
    pub groups: Vec<(GroupId, String)>,
    /// The longest chain of unfinished work in the whole workflow, first to last.
    pub critical_path: Vec<TaskId>,
}

/// Links lead only to tasks that are in the graph.
#[derive(Debug, Clone)]
pub struct GraphTask {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    pub ready: bool,
    pub group: Option<GroupId>,
    pub parent: Option<TaskId>,
    pub dependencies: Vec<TaskId>,
    /// Those of them that an import guessed from the order of its source.
    pub inferred_dependencies: Vec<TaskId>,
}

/// The whole graph, or one task with the tasks linked directly to it.
pub fn dependency_graph(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    around: Option<&str>,
) -> Result<Graph> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let centre = around.map(|task| find_task(rows, &workflow, task)).transpose()?;
        let plan = Snapshot::load(rows, &workflow)?;
        let centre = centre.and_then(|task| plan.nodes.iter().position(|node| node.task == task));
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
        let mut group_is_shown = vec![false; plan.groups.len()];
        let mut tasks = Vec::new();
        for node in (0..plan.nodes.len()).filter(&is_shown).map(|at| &plan.nodes[at]) {
            node.group.inspect(|&at| group_is_shown[at] = true);
            let dependencies: Vec<usize> =
                node.dependencies.iter().copied().filter(&is_shown).collect();
            let mut inferred = dependencies.clone();
            inferred.retain(|&at| node.task.infers(plan.nodes[at].task.uuid));
            tasks.push(GraphTask {
                id: node.task.id,
                name: node.task.name.clone(),
                status: node.task.status,
                ready: node.ready,
                group: node.group.map(|at| plan.groups[at].id),
                parent: node.parent.filter(&is_shown).map(|at| plan.nodes[at].task.id),
                dependencies: plan.ids(&dependencies),
                inferred_dependencies: plan.ids(&inferred),
            });
        }
        let groups = plan.groups.iter().zip(group_is_shown).filter(|(_, is_shown)| *is_shown);
        Self {
            feature_name,
            tasks,
            groups: groups.map(|(group, _)| (group.id, group.name.clone())).collect(),
            critical_path: plan.ids(&plan.critical_path(estimates)),
        }
    }
}

/// Without `agents`, for as many as there are tasks in progress, and at least one.
pub fn forecast(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    agents: Option<u32>,
) -> Result<Forecast> {
    store.read(|rows| Forecast::read(rows, &workflow_to_read(rows, caller, workflow)?, agents))
}
