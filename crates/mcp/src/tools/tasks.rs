//! Tools that shape a plan: its tasks, groups and dependency graph.

use serde_json::{Value, json};
use workflow_core::{Result, Store, ops, views};
use workflow_exchange::graph::{self, Format};

use super::{CURSOR, Call, Effect, Reach, Run, TASK, Tool, WORKFLOW, Written, written};
use crate::arguments::{Field, Kind, field, word};
use crate::reply::without_empty;

pub(super) const CLEAR: Field = field("clear", Kind::Names).about("Fields to empty");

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
            written(
                ops::delete_task(store, &call.caller, call.workflow(), call.task())?,
                |deleted| {
                    without_empty(
                        json!({ "task_id": deleted.task_id, "rewired": deleted.rewired }),
                        &["rewired"],
                    )
                },
            )
        }),
    },
    Tool {
        name: "workflow_show_dependency_graph",
        about: "Show what waits for what, and the critical path. With task_id, only that task's neighbours.",
        fields: &[WORKFLOW, field("format", word!(Format)), field(TASK.name, TASK.kind), CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Reach::Plan, show_graph),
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
            written(grouped, |id| json!({ "group_id": id }))
        }),
    },
    Tool {
        name: "workflow_get_task_groups",
        about: "List a workflow's groups with their tasks and progress.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Reach::Plan, |store, call| {
            Ok(json!({ "groups": views::task_groups(store, &call.caller, call.workflow())? }))
        }),
    },
];

fn add(store: &mut Store, call: &Call) -> Result<Written> {
    written(
        ops::add_tasks(store, &call.caller, call.workflow(), &call.arguments.all()?)?,
        |added| {
            let reply = json!({ "task_id": added.task_ids.first(), "task_ids": added.task_ids, "message": added.dependencies.join("; ") });
            without_empty(reply, &["message"])
        },
    )
}

fn edit(store: &mut Store, call: &Call) -> Result<Written> {
    let edit = call.arguments.all()?;
    written(ops::edit_task(store, &call.caller, call.workflow(), call.task(), &edit)?, |edited| {
        let moved = edited.moved.as_ref();
        let subtasks = moved.iter().flat_map(|moved| &moved.task_ids);
        let subtasks = subtasks.filter(|(_, now)| **now != edited.task_id);
        let subtasks: Vec<_> = subtasks.map(|(then, now)| format!("{then} is now {now}")).collect();
        let reply = json!({
            "task_id": edited.task_id,
            "workflow_id": moved.map(|moved| &moved.workflow_id),
            "subtasks": subtasks,
            "cut_links": moved.map(|moved| &moved.cut_links),
            "message": edited.dependencies,
            "unblocked": edited.unblocked,
        });
        without_empty(reply, &["workflow_id", "subtasks", "cut_links", "message", "unblocked"])
    })
}

fn show_graph(store: &Store, call: &Call) -> Result<Value> {
    let graph = views::dependency_graph(
        store,
        &call.caller,
        call.workflow(),
        call.arguments.optional(TASK.name),
    )?;
    Ok(
        json!({ "graph": graph::draw(&graph, call.arguments.get("format")?), "critical_path": graph.critical_path }),
    )
}
