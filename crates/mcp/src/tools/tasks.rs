//! Tools that shape a plan: its tasks, groups and dependency graph.

use serde_json::json;
use workflow_base::object;
use workflow_core::{Result, Store, ops, views};
use workflow_exchange::graph::{self, Format};
use workflow_replies::tasks;

use crate::arguments::{Kind, field, word};
use crate::tool::{CLEAR, CURSOR, Call, Draft, Effect, Extent, Run, TASK, Tool, WORKFLOW};

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_add_task",
        about: "Add tasks, with fields as in workflow_create. dependencies: what each waits for, by \
                id, key or name.",
        fields: &[WORKFLOW, field("task", Kind::Task).not_in_lean(), field("tasks", Kind::Tasks)],
        example: r#"{"tasks":[{"name":"Test the form"}]}"#,
        is_lean: true,
        run: Run::Write(Effect::Adds, add),
    },
    Tool {
        name: "workflow_edit_task",
        about: "Change only the given fields of an unfinished task. A list replaces the old one.",
        fields: &[
            WORKFLOW,
            TASK,
            field("task", Kind::Task).also(&["updates", "changes"]),
            CLEAR,
            field("move_to", Kind::Name).about("Another workflow"),
        ],
        example: r#"{"task_id":"task-1","task":{"priority":"high"}}"#,
        is_lean: true,
        run: Run::Write(Effect::Edits, edit),
    },
    Tool {
        name: "workflow_delete_task",
        about: "Delete an unfinished task. Tasks that waited for it take over its dependencies.",
        fields: &[WORKFLOW, TASK],
        example: r#"{"task_id":"task-2"}"#,
        is_lean: false,
        run: Run::Write(Effect::Replaces, |store, call| {
            let outcome = ops::delete_task(store, &call.caller, call.workflow(), call.task())?;
            Draft::of_write(outcome, tasks::deleted)
        }),
    },
    Tool {
        name: "workflow_show_dependency_graph",
        about: "Show what waits for what, and the critical path. With task_id, only that task's neighbours.",
        fields: &[WORKFLOW, field("format", word!(Format)), field(TASK.name, TASK.kind), CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Extent::Plan, show_graph),
    },
    Tool {
        name: "workflow_create_task_group",
        about: "Group tasks that suit one conversation. A task is in one group; a known name adds to that group.",
        fields: &[
            WORKFLOW,
            field("name", Kind::Title).required().also(&["title", "group_name"]),
            field("description", Kind::Text),
            field("task_ids", Kind::Names).required().also(&["tasks"]),
        ],
        example: r#"{"name":"Front end","task_ids":["task-1"]}"#,
        is_lean: false,
        run: Run::Write(Effect::Replaces, |store, call| {
            let grouped =
                ops::group_tasks(store, &call.caller, call.workflow(), &call.arguments.all()?)?;
            Draft::of_write(grouped, |group_id| object! { group_id })
        }),
    },
    Tool {
        name: "workflow_get_task_groups",
        about: "List a workflow's groups with their tasks and progress.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Extent::Plan, |store, call| {
            let unread = views::task_groups(store, &call.caller, call.workflow())?;
            call.page_with(store, json!({ "groups": [] }), unread)
        }),
    },
];

fn add(store: &mut Store, call: &Call) -> Result<Draft> {
    let outcome = ops::add_tasks(store, &call.caller, call.workflow(), &call.arguments.all()?)?;
    Draft::of_write(outcome, tasks::added)
}

/// Its arguments are the task's fields.
pub(super) fn add_one(store: &mut Store, call: &Call) -> Result<Draft> {
    let new = ops::NewTasks { task: Some(call.arguments.all()?), tasks: Vec::new() };
    Draft::of_write(ops::add_tasks(store, &call.caller, call.workflow(), &new)?, tasks::added)
}

fn edit(store: &mut Store, call: &Call) -> Result<Draft> {
    let edit = call.arguments.all()?;
    let outcome = ops::edit_task(store, &call.caller, call.workflow(), call.task(), &edit)?;
    Draft::of_write(outcome, tasks::edited)
}

fn show_graph(store: &Store, call: &Call) -> Result<Draft> {
    let task = call.arguments.optional(TASK.name);
    let graph = views::dependency_graph(store, &call.caller, call.workflow(), task)?;
    call.page(tasks::graph(&graph, &graph::draw(&graph, call.arguments.get("format")?)))
}
