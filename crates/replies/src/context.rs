//! Cached context, and what tasks have recorded.

use serde::Serialize;
use serde_json::{Value, json};
use workflow_base::object;
use workflow_core::model::TaskOutput;
use workflow_core::views::{Context, TaskRecord};

pub fn schemas_saved(tables: Vec<String>, dropped: Vec<String>) -> impl Serialize {
    object! { tables, dropped? }
}

pub fn record(record: &TaskRecord) -> impl Serialize {
    object! { ..output: output(&record.output), ..thread: &record.thread }
}

fn output(output: &TaskOutput) -> impl Serialize {
    let TaskOutput { task_id, summary, key_decisions, notes, created_files, modified_files } =
        output;
    object! { task_id, summary, key_decisions, notes, created_files, modified_files? }
}

pub fn whole(context: &Context) -> impl Serialize {
    let Context { file_summaries, task_outputs, db_schemas, code_standards } = context;
    let file_summaries: Value =
        file_summaries.iter().map(|it| (&it.file_path, json!(it))).collect();
    let task_outputs: Value =
        task_outputs.iter().map(|it| (it.task_id.to_string(), json!(output(it)))).collect();
    object! { file_summaries, task_outputs, db_schemas, code_standards }
}
