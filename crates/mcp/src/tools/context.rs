//! Tools for cached context.

use workflow_base::object;
use workflow_core::{Error, Result, Store, ops, views};
use workflow_replies::context;

use crate::arguments::{Field, Kind, field};
use crate::tool::{CURSOR, Call, Draft, Effect, Extent, Run, TASK, Tool, WORKFLOW};

const FILE_PATH: Field = field("file_path", Kind::Name).required().also(&["path", "file"]);

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "workflow_add_file_summary",
        about: "Replace a file's summary. What you leave out is filled from its outline.",
        fields: &[
            WORKFLOW,
            FILE_PATH,
            field("file_type", Kind::Name),
            field("description", Kind::Text).also(&["summary"]),
            field("fields", Kind::Texts),
            field("methods", Kind::Texts),
            field("dependencies", Kind::Texts).also(&["depends_on"]),
        ],
        example: r#"{"file_path":"src/form.ts"}"#,
        is_lean: false,
        run: Run::Write(Effect::Replaces, |store, call| {
            let (path, given) = (call.arguments.text(FILE_PATH.name), call.arguments.all()?);
            let saved = ops::save_file_summary(store, &call.caller, call.workflow(), path, &given)?;
            Draft::of_write(saved, |file_path| object! { file_path })
        }),
    },
    Tool {
        name: "workflow_add_db_schema",
        about: "Cache or replace tables for the tasks that name them. Give SQL ddl, or table_name and schema.",
        fields: &[
            WORKFLOW,
            field("ddl", Kind::Text).also(&["sql"]),
            field("table_name", Kind::Name).also(&["table", "name"]),
            field("schema", Kind::TableSchema),
        ],
        example: r#"{"table_name":"users","schema":{"columns":["id INT"]}}"#,
        is_lean: false,
        run: Run::Write(Effect::Replaces, add_schema),
    },
    Tool {
        name: "workflow_add_code_standard",
        about: "Save or replace a coding rule for briefings.",
        fields: &[
            WORKFLOW,
            field("name", Kind::Title).required().also(&["title"]),
            field("content", Kind::Text).required(),
            field("applies_to", Kind::Names).about("Task types or file globs; default all tasks"),
        ],
        example: r#"{"name":"Style","content":"Use tabs."}"#,
        is_lean: false,
        run: Run::Write(Effect::Replaces, |store, call| {
            let (name, given) = (call.arguments.text("name"), call.arguments.all()?);
            let saved = ops::save_standard(store, &call.caller, call.workflow(), name, &given)?;
            Draft::of_write(saved, |name| object! { name })
        }),
    },
    Tool {
        name: "workflow_get_context",
        about: "Get all file summaries, task outputs, schemas and standards. Long.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Extent::Plan, |store, call| {
            let unread = views::whole_context(store, &call.caller, call.workflow())?;
            call.page_with(store, context::whole(), unread)
        }),
    },
    Tool {
        name: "workflow_get_context_references",
        about: "List the names of all cached context.",
        fields: &[WORKFLOW, CURSOR],
        example: "{}",
        is_lean: false,
        run: Run::Read(Extent::Plan, |store, call| {
            call.page(views::context_references(store, &call.caller, call.workflow())?)
        }),
    },
    Tool {
        name: "workflow_get_file_summary",
        about: "Outline any source file instead of reading it. A unique path ending serves. stale: changed since described.",
        fields: &[WORKFLOW, FILE_PATH, CURSOR],
        example: r#"{"file_path":"src/form.ts"}"#,
        is_lean: false,
        run: Run::Read(Extent::Plan, |store, call| {
            let path = call.arguments.text(FILE_PATH.name);
            call.page(views::file_summary(store, &call.caller, call.workflow(), path)?)
        }),
    },
    GET_TASK_OUTPUT,
];

pub(super) const GET_TASK_OUTPUT: Tool = Tool {
    name: "workflow_get_task_output",
    about: "Get a task's whole notes, decisions, files and checkpoints.",
    fields: &[WORKFLOW, TASK, CURSOR],
    example: r#"{"task_id":"task-1"}"#,
    is_lean: true,
    run: Run::Read(Extent::Plan, |store, call| {
        let record = views::task_record(store, &call.caller, call.workflow(), call.task())?;
        call.page(context::record(&record))
    }),
};

fn add_schema(store: &mut Store, call: &Call) -> Result<Draft> {
    let given = &call.arguments;
    let lacks = |name, shape| {
        Error::invalid(format!("is required. Pass it as {shape}, or pass ddl alone.")).at(name)
    };
    match (given.optional("ddl"), given.optional("table_name"), given.has("schema")) {
        (Some(_), _, true) => {
            Err(Error::invalid("cannot go with ddl. Send one of the two.").at("schema"))
        }
        (Some(ddl), _, false) => {
            let saved = ops::save_ddl(store, &call.caller, call.workflow(), ddl)?;
            Draft::of_write(saved, |saved| context::schemas_saved(saved.tables, saved.dropped))
        }
        (None, None, _) => Err(lacks("table_name", "a string")),
        (None, _, false) => {
            Err(lacks("schema", r#"an object, such as {"columns": ["id BIGINT"]}"#))
        }
        (None, Some(table), true) => Draft::of_write(
            ops::save_schema(store, &call.caller, call.workflow(), table, &given.get("schema")?)?,
            |table| context::schemas_saved(vec![table], Vec::new()),
        ),
    }
}
