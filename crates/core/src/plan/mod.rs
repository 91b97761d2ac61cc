//! Workflows, tasks, groups and dependencies, and every way to change them.

mod add;
mod assignment;
mod change;
mod complete;
mod create;
mod delete;
mod dependency;
mod duplicate;
mod edit;
mod fields;
mod groups;
mod ids;
mod joining;
mod lanes;
mod links;
mod lookup;
mod order;
mod records;
mod relocate;
mod sample;
mod target;
mod views;
mod vocabulary;
mod workflows;

pub use add::{Added, NewTasks};
pub use change::{Described, TaskChange};
pub use complete::{Completed, Completion};
pub use create::{Created, NewWorkflow};
pub use delete::Deleted;
pub use edit::{Edited, TaskEdit};
pub use fields::TaskFields;
pub use groups::NewGroup;
pub use ids::{GroupId, TaskId, short_id};
pub use relocate::Moved;
pub use sample::Language;
pub use target::OtherWorkflow;
pub use views::{Counts, Detail, GroupView, Progress, TaskView, WorkflowSummary};
pub use vocabulary::{
    Granularity, GroupStatus, Priority, Status, TaskFilter, WorkflowFilter, WorkflowStatus,
    parse_minutes,
};
pub use workflows::WorkflowEdit;

pub(crate) use change::changed_meanwhile;
pub(crate) use complete::{add_to_output, complete, warn_if_out_of_order};
pub(crate) use create::unused_uuid;
pub(crate) use dependency::{insert_dependency, refuse_cycle};
pub(crate) use edit::{finished, warn_if_claimed_elsewhere};
pub(crate) use fields::append_paragraph;
pub(crate) use groups::{find_or_create_group, move_to_group};
pub(crate) use ids::Letter;
pub(crate) use lookup::{find_group, find_task, find_tasks, name_taken, reserved_name};
pub(crate) use order::Place;
pub(crate) use records::{Dependency, Group, Task, Workflow};
pub(crate) use target::{
    Purpose, Target, find_target, must_be_named, own_active_workflows, refuse_archived,
    visible_workflows, workflow_to_read,
};
