//! Adds suggested dependencies and groups to a plan, as one change that can be undone.

use serde::Deserialize;

use super::Review;
use super::results::{SuggestedDependency, SuggestedGroup};
use crate::caller::Caller;
use crate::db::{Outcome, Store, Writer};
use crate::model::{Action, At, Counted, Result, TaskId, Workflow, limits};
use crate::ops::{changed_meanwhile, insert_dependency};
use crate::project::Disk;
use crate::rules::{
    find_or_create_group, find_task, move_to_group, open_workflow, refuse_cycle,
    workflow_to_change, write_in,
};

/// The suggestions that the person chose, and perhaps changed.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(default)]
pub struct Accepted {
    pub dependencies: Vec<AcceptedDependency>,
    pub groups: Vec<AcceptedGroup>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct AcceptedDependency {
    pub task: TaskId,
    pub depends_on: TaskId,
}

/// The tasks join the group of that name, which is made if it is new.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct AcceptedGroup {
    pub name: String,
    pub tasks: Vec<TaskId>,
}

/// What was added, and the review of the plan as it now is.
#[derive(Debug, Clone)]
pub struct Applied {
    pub dependencies: Vec<SuggestedDependency>,
    pub groups: Vec<SuggestedGroup>,
    pub after: Review,
}

/// Adds every suggested dependency and group.
pub fn apply_review(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    agents: Option<u32>,
) -> Result<Outcome<Applied>> {
    let disk = Disk::beside(store);
    let review = |store: &Store, named: Option<&str>| {
        store.read(|rows| {
            let workflow = workflow_to_change(rows, caller, named)?;
            Ok((Review::read(rows, &disk, &workflow, agents)?, workflow.id()))
        })
    };
    let (before, id) = review(store, workflow)?;
    let outcome = store.write(caller, Action::ApplyReview, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        if workflow.id() != id {
            return Err(changed_meanwhile(workflow.label()));
        }
        Accepted::all_of(&before).apply(writer, &workflow)
    })?;
    let applied = match outcome.position {
        None => Applied { dependencies: Vec::new(), groups: Vec::new(), after: before },
        Some(_) => Applied {
            dependencies: before.suggested_dependencies,
            groups: before.suggested_groups,
            after: review(store, Some(&id))?.0,
        },
    };
    Ok(outcome.map(|()| applied))
}

/// All or nothing, by the rules of adding each by hand.
pub fn accept_suggestions(
    store: &mut Store,
    workflow: &str,
    accepted: &Accepted,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::ApplyReview, |writer, workflow| {
        accepted.apply(writer, workflow)
    })
}

impl Accepted {
    fn all_of(review: &Review) -> Self {
        let (dependencies, groups) = (&review.suggested_dependencies, &review.suggested_groups);
        Self {
            dependencies: dependencies
                .iter()
                .map(|link| AcceptedDependency { task: link.task, depends_on: link.depends_on })
                .collect(),
            groups: groups
                .iter()
                .map(|group| AcceptedGroup { name: group.name.clone(), tasks: group.tasks.clone() })
                .collect(),
        }
    }

    fn apply(&self, writer: &mut Writer, workflow: &Workflow) -> Result<()> {
        let grouped: usize = self.groups.iter().map(|group| group.tasks.len()).sum();
        limits::check(Counted::TasksInCall, self.dependencies.len() + grouped)?;
        let mut waiting = Vec::new();
        for (index, link) in self.dependencies.iter().enumerate() {
            let added = insert_dependency(writer, workflow, link.task, link.depends_on);
            waiting.extend(added.at(format_args!("dependencies[{index}]"))?);
        }
        refuse_cycle(writer.rows(), waiting)?;
        for (index, group) in self.groups.iter().enumerate() {
            group.apply(writer, workflow).at(format_args!("groups[{index}]"))?;
        }
        Ok(())
    }
}

impl AcceptedGroup {
    fn apply(&self, writer: &mut Writer, workflow: &Workflow) -> Result<()> {
        let group = find_or_create_group(writer, workflow, &self.name).at("name")?;
        for id in &self.tasks {
            let task = find_task(writer.rows(), workflow, &id.to_string())?;
            move_to_group(writer, task.uuid, Some(group.uuid))?;
        }
        Ok(())
    }
}
