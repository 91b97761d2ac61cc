//! Tools for whole workflows.

use serde_json::{Value, json};
use workflow_core::model::{Granularity, Language, Status, TaskFilter, WorkflowFilter};
use workflow_core::ops::{self, Created, WorkflowEdit};
use workflow_core::project::ProjectFolder;
use workflow_core::rules::NewWorkflow;
use workflow_core::views::{self, WorkflowSummary};
use workflow_core::{Error, Result, Store};

use super::importing::{self, DRY_RUN, FROM_FILE, IN_ORDER, with_offer};
use super::{CURSOR, Call, Effect, Reach, Run, Tool, WORKFLOW, Written, written};
use crate::arguments::{Field, Kind, field, word};

const FEATURE_NAME: Field = field("feature_name", Kind::Title).also(&["name", "title"]);
const DESCRIPTION: Field = field("description", Kind::Text);
const PROJECT: Field = field("project", Kind::Name).about("Absolute folder path");
const TASK_FILTER: Field = field("status", word!(TaskFilter, Status::WORDS));
const LIST_FIELDS: &[Field] = &[
    field("status", word!(WorkflowFilter)).not_in_lean(),
    field("all_projects", Kind::Flag),
    CURSOR,
];

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_create",
        about: "Save a plan that outlives this conversation, with all its tasks. A task needs only \
                name. dependencies: what it waits for, by key, name or position (1 is first), or a \
                group. group: any name. parent: makes it a subtask. files: paths or globs it will \
                touch. needs_review: the user must approve it.",
        fields: &[
            FEATURE_NAME.required_without(FROM_FILE.name),
            DESCRIPTION,
            field("granularity", word!(Granularity)).about("Task size").not_in_lean(),
            field("tasks", Kind::Tasks).also(&["task", "steps"]),
            field("template", Kind::Name)
                .about("feature, crud, bugfix, refactor, release")
                .also(&["template_name"])
                .not_in_lean(),
            field("variables", Kind::Pairs).about("name=value").also(&["vars"]).not_in_lean(),
            field("language", word!(Language)).also(&["lang"]).not_in_lean(),
            FROM_FILE.not_in_lean(),
            IN_ORDER,
            DRY_RUN,
            PROJECT,
        ],
        example: r#"{"feature_name":"Login","tasks":[{"name":"Add the form"}]}"#,
        is_lean: true,
        run: Run::Write(Effect::Adds, create),
    },
    Tool {
        name: "workflow_list",
        about: "List this project's workflows with task counts.",
        fields: LIST_FIELDS,
        example: "{}",
        is_lean: false,
        run: Run::Read(Reach::Plan, |store, call| {
            with_offer(json!({ "workflows": list(store, call)? }), store, call)
        }),
    },
    Tool {
        name: "workflow_list_minimal",
        about: "List only workflows' id, name and progress.",
        fields: LIST_FIELDS,
        example: "{}",
        is_lean: true,
        run: Run::Read(Reach::Plan, list_minimal),
    },
    Tool {
        name: "workflow_get_detail",
        about: "Get a workflow's tasks and groups. In any tool, pass next_cursor as cursor to read on.",
        fields: &[WORKFLOW, TASK_FILTER, field("group_id", Kind::Name).also(&["group"]), CURSOR],
        example: "{}",
        is_lean: true,
        run: Run::Read(Reach::Plan, |store, call| {
            let filter = call.arguments.optional(TASK_FILTER.name).map(str::parse).transpose()?;
            let group = call.arguments.optional("group_id");
            Ok(json!(views::detail(store, &call.caller, call.workflow(), filter, group)?))
        }),
    },
    Tool {
        name: "workflow_edit",
        about: "Rename, describe, move or unarchive a workflow.",
        fields: &[
            WORKFLOW,
            FEATURE_NAME,
            DESCRIPTION,
            PROJECT,
            field("unarchive", Kind::Flag),
            field("remove", Kind::Names).about("File summaries, tables, standards or groups"),
        ],
        example: r#"{"description":"With passkeys"}"#,
        is_lean: false,
        run: Run::Write(Effect::Edits, |store, call| {
            let mut edit: WorkflowEdit = call.arguments.all()?;
            edit.project = project(call)?;
            written(
                ops::edit_workflow(store, &call.caller, call.workflow(), &edit)?,
                |id| json!({ "workflow_id": id }),
            )
        }),
    },
    Tool {
        name: "workflow_delete",
        about: "Archive a workflow. workflow_edit restores it.",
        fields: &[WORKFLOW.required()],
        example: r#"{"workflow_id":"Login"}"#,
        is_lean: false,
        run: Run::Write(Effect::Replaces, |store, call| {
            let archived =
                ops::archive_workflow(store, &call.caller, call.arguments.text(WORKFLOW.name))?;
            written(
                archived,
                |id| json!({ "workflow_id": id, "message": "Archived. workflow_edit with unarchive: true restores it." }),
            )
        }),
    },
];

fn project(call: &Call) -> Result<Option<ProjectFolder>> {
    let folder = call.arguments.optional(PROJECT.name).map(|path| {
        ProjectFolder::meant_by_agent(path, call.caller.project.as_ref(), call.launch.home())
    });
    folder.transpose().map_err(|error| error.at(PROJECT.name))
}

fn create(store: &mut Store, call: &Call) -> Result<Written> {
    let mut new: NewWorkflow = call.arguments.all()?;
    new.project = project(call)?;
    if let Some(file) = call.arguments.optional(FROM_FILE.name) {
        return importing::create(store, call, new, file);
    }
    if call.arguments.get(DRY_RUN.name)? {
        let reason = "previews only a from_file. Nothing was saved: leave it out to save the plan.";
        return Err(Error::invalid(reason).at(DRY_RUN.name));
    }
    written(ops::create_workflow(store, &call.caller, &new)?, |created| {
        let message = match &created.project {
            Some(folder) => format!("Saved in the project {}", folder.root().display()),
            None => "Saved with no project".to_owned(),
        };
        json!({
            "message": message,
            "workflow_id": created.workflow_id,
            "task_count": created.task_ids.len(),
            "task_ids": created.task_ids,
            "next_steps": next_steps(&created, call),
        })
    })
}

pub(super) const ADVICE_TO_NAME: &str =
    "Pass workflow_id in every later call that has no agent handle.";

fn next_steps(created: &Created, call: &Call) -> Vec<String> {
    let mut steps = vec![match created.next {
        Some(task) => format!(
            "{task} comes first. Call workflow_claim_task, do the task, then \
             workflow_complete_task with notes and claim_next: true."
        ),
        None if !created.task_ids.is_empty() => {
            "No task is ready. workflow_get_current_task says why.".to_owned()
        }
        None => "Add tasks with workflow_add_task; tasks takes a whole list.".to_owned(),
    }];
    steps.extend(created.must_be_named.then(|| ADVICE_TO_NAME.to_owned()));
    if created.project.is_none() {
        let ask = call.tools.choose(
            "If this work has a project folder, ask the user for its path and set it with \
             workflow_edit (project).",
            "If this work has a project folder, ask the user for its path and pass it as project \
             when you create a workflow.",
        );
        steps.push(ask.to_owned());
    }
    steps
}

fn list(store: &Store, call: &Call) -> Result<Vec<WorkflowSummary>> {
    views::list_workflows(
        store,
        &call.caller,
        call.arguments.get("status")?,
        call.arguments.get("all_projects")?,
    )
}

fn list_minimal(store: &Store, call: &Call) -> Result<Value> {
    let line = |workflow: WorkflowSummary| {
        json!({
            "workflow_id": workflow.workflow_id,
            "feature_name": workflow.feature_name,
            "progress": workflow.counts.progress().to_string(),
        })
    };
    let workflows: Value = list(store, call)?.into_iter().map(line).collect();
    with_offer(json!({ "workflows": workflows }), store, call)
}
