//! Finds the stored version of a document that the person edits.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::document::{Content, Document, DocumentKind};
use super::sources::Sources;
use crate::db::Rows;
use crate::model::{Body, Item, Output, Result, TaskId, Workflow};
use crate::rules::find_task;

/// The stored version that an edit started from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Revision {
    pub name: String,
    pub digest: String,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct OpenDocument {
    pub document: Document,
    pub revision: Revision,
}

#[derive(PartialEq)]
pub(crate) enum Stored {
    Item(Item),
    Output(TaskId, Output),
}

impl Stored {
    pub(crate) fn find(
        rows: Rows,
        workflow: &Workflow,
        kind: DocumentKind,
        name: &str,
    ) -> Result<Option<Self>> {
        if let Some(kind) = kind.of_item() {
            return Ok(rows.context_item(workflow.context_owner(), kind, name)?.map(Self::Item));
        }
        let task = find_task(rows, workflow, name)?;
        let output = rows.output(task.uuid)?;
        Ok(output.map(|output| Self::Output(task.id, output)))
    }

    pub(crate) fn item(&self) -> Option<&Item> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }

    /// What `draft` is to replace.
    pub(crate) fn under(
        rows: Rows,
        workflow: &Workflow,
        draft: &Document,
        base: Option<&Revision>,
    ) -> Result<Option<Self>> {
        base.map_or(Ok(None), |base| Self::find(rows, workflow, draft.kind(), &base.name))
    }

    /// A table is edited as agents are sent it.
    pub(crate) fn content(&self, sources: &Sources) -> Content {
        match self {
            Self::Item(Item { name, body: Body::Table(stored), .. }) => {
                Content::Item(name.clone(), Body::Table(sources.table(name, stored.clone()).stored))
            }
            Self::Item(item) => item.clone().into(),
            Self::Output(task, output) => Content::Output(*task, output.clone().without_evidence()),
        }
    }

    pub(crate) fn open(&self, sources: &Sources) -> Result<OpenDocument> {
        let document = Document::from(self.content(sources));
        let digest = format!("{:x}", Sha256::digest(serde_json::to_vec(&document)?));
        Ok(OpenDocument {
            revision: Revision { name: document.name().to_owned(), digest },
            document,
        })
    }
}
