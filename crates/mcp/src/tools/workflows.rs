//! Tools for whole workflows.

use workflow_base::object;
use workflow_core::model::{Granularity, Language, Status, TaskFilter, WorkflowFilter};
use workflow_core::ops::{self, WorkflowEdit};
use workflow_core::project::ProjectFolder;
use workflow_core::rules::NewWorkflow;
use workflow_core::views::{self, WorkflowSummary};
use workflow_core::{Error, Result, Store};
use workflow_replies::workflows;

use super::importing::{self, DRY_RUN, FROM_FILE, IN_ORDER};
use crate::arguments::{Field, Kind, field, word};
use crate::tool::{CURSOR, Call, Draft, Effect, Extent, Run, Tool, WORKFLOW};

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
        run: Run::Read(Extent::Plan, |store, call| {
            call.page(workflows::list(list(store, call)?, call.import_offer(store)?))
        }),
    },
    Tool {
        name: "workflow_list_minimal",
        about: "List only workflows' id, name and progress.",
        fields: LIST_FIELDS,
        example: "{}",
        is_lean: true,
        run: Run::Read(Extent::Plan, |store, call| {
            let all = list(store, call)?;
            let lines = all.iter().map(workflows::minimal).collect();
            call.page(workflows::list(lines, call.import_offer(store)?))
        }),
    },
    Tool {
        name: "workflow_get_detail",
        about: "Get a workflow's tasks and groups. In any tool, pass next_cursor as cursor to read on.",
        fields: &[WORKFLOW, TASK_FILTER, field("group_id", Kind::Name).also(&["group"]), CURSOR],
        example: "{}",
        is_lean: true,
        run: Run::Read(Extent::Plan, |store, call| {
            let filter = call.arguments.optional(TASK_FILTER.name).map(str::parse).transpose()?;
            let group = call.arguments.optional("group_id");
            let (detail, unread) =
                views::start_detail(store, &call.caller, call.workflow(), filter, group)?;
            call.page_with(store, detail, unread)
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
            let edit = WorkflowEdit { project: project(call)?, ..call.arguments.all()? };
            let outcome = ops::edit_workflow(store, &call.caller, call.workflow(), &edit)?;
            Draft::of_write(outcome, |workflow_id| object! { workflow_id })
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
            Draft::of_write(archived, |id| workflows::archived(id, workflows::HOW_TO_UNARCHIVE))
        }),
    },
];

fn project(call: &Call) -> Result<Option<ProjectFolder>> {
    let folder = call.arguments.optional(PROJECT.name).map(|path| {
        ProjectFolder::meant_by_agent(path, call.caller.project.as_ref(), call.launch.home())
    });
    folder.transpose().map_err(|error| error.at(PROJECT.name))
}

fn create(store: &mut Store, call: &Call) -> Result<Draft> {
    let mut new: NewWorkflow = call.arguments.all()?;
    new.project = project(call)?;
    if let Some(file) = call.arguments.optional(FROM_FILE.name) {
        return importing::create(store, call, new, file);
    }
    if call.arguments.get(DRY_RUN.name)? {
        let reason = "previews only a from_file. Nothing was saved: leave it out to save the plan.";
        return Err(Error::invalid(reason).at(DRY_RUN.name));
    }
    let outcome = ops::create_workflow(store, &call.caller, &new)?;
    Draft::of_write(outcome, |created| workflows::created(created, call.audience()))
}

fn list(store: &Store, call: &Call) -> Result<Vec<WorkflowSummary>> {
    let given = &call.arguments;
    views::list_workflows(store, &call.caller, given.get("status")?, given.get("all_projects")?)
}
