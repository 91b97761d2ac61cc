//! The things that can be found, each as a title and a body.

use serde::Serialize;
use serde_json::json;
use uuid::Uuid;
use workflow_outline::Schema;

use crate::db::store::Rows;
use crate::model::{Body, FileSummary, Item, Output, Result, Task, Workflow, texts_in};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum HitKind {
    Workflow,
    Task,
    /// A task's output, checkpoints, questions and answers.
    Note,
    Decision,
    FileSummary,
    Schema,
    Standard,
}

/// The record whose entries are indexed together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum IndexedRecord {
    Workflow(Uuid),
    Task(Uuid),
    Item(Uuid),
}

pub(crate) struct IndexEntry {
    pub kind: HitKind,
    /// The workflow or the project that it belongs to.
    pub scope: Uuid,
    /// The id or name by which it is fetched.
    pub reference: String,
    pub title: String,
    pub body: String,
}

impl IndexEntry {
    /// A note is shown under its task's name, but is not found by it.
    pub(crate) fn searched_title(&self) -> &str {
        if matches!(self.kind, HitKind::Note | HitKind::Decision) { "" } else { &self.title }
    }
}

impl IndexedRecord {
    pub(crate) fn record(self) -> Uuid {
        let (Self::Workflow(uuid) | Self::Task(uuid) | Self::Item(uuid)) = self;
        uuid
    }

    /// None for a record that is gone.
    pub(crate) fn entries(self, rows: Rows) -> Result<Vec<IndexEntry>> {
        Ok(match self {
            Self::Workflow(uuid) => rows.workflow(uuid)?.into_iter().map(of_workflow).collect(),
            Self::Item(uuid) => {
                rows.context_item_with_uuid(uuid)?.into_iter().map(of_item).collect()
            }
            Self::Task(uuid) => match rows.task_if_present(uuid)? {
                Some(task) => of_task(rows, &task)?,
                None => Vec::new(),
            },
        })
    }
}

fn lines<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    let texts = texts.into_iter().map(String::as_str).filter(|text| !text.is_empty());
    texts.collect::<Vec<_>>().join("\n")
}

fn of_workflow(workflow: Workflow) -> IndexEntry {
    let (scope, reference) = (workflow.uuid, workflow.id());
    IndexEntry {
        kind: HitKind::Workflow,
        scope,
        reference,
        title: workflow.name,
        body: workflow.description,
    }
}

fn of_task(rows: Rows, task: &Task) -> Result<Vec<IndexEntry>> {
    let output = rows.output(task.uuid)?.unwrap_or_else(|| Output::empty(task.uuid));
    let thread = rows.notes(task.uuid)?;
    let told = [&task.description].into_iter().chain(&task.acceptance).chain(&task.files);
    let noted = output.summary.iter().chain([&output.notes]).chain(thread.iter().map(|n| &n.text));
    let bodies = [
        (HitKind::Task, lines(told.chain(&task.kind))),
        (HitKind::Decision, lines(&output.decisions)),
        (HitKind::Note, lines(noted.chain(output.files()))),
    ];
    let said = bodies.into_iter().filter(|(kind, body)| *kind == HitKind::Task || !body.is_empty());
    let entry = |(kind, body)| IndexEntry {
        kind,
        scope: task.workflow,
        reference: task.id.to_string(),
        title: task.name.clone(),
        body,
    };
    Ok(said.map(entry).collect())
}

pub(crate) fn text_of(summary: &FileSummary) -> String {
    let lists = summary.fields.iter().chain(&summary.methods).chain(&summary.dependencies);
    lines([&summary.description].into_iter().chain(lists))
}

pub(crate) fn text_of_table(schema: &Schema) -> String {
    // Columns may be given as a map, whose keys are then their names.
    let maps = schema.values().filter_map(|section| section.as_object());
    let keys = lines(maps.flat_map(|map| map.keys()));
    lines([&keys, &texts_in(&json!(schema))])
}

fn of_item(Item { owner, name, body, .. }: Item) -> IndexEntry {
    let (kind, body) = match body {
        Body::File(stored) => (HitKind::FileSummary, text_of(&stored.summary)),
        Body::Table(stored) => (HitKind::Schema, text_of_table(&stored.schema)),
        Body::Standard(standard) => (HitKind::Standard, standard.content),
    };
    IndexEntry { kind, scope: owner, reference: name.clone(), title: name, body }
}
