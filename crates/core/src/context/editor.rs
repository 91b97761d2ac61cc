//! Opens, saves and deletes documents for the person, never over a change that they have not seen.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::document::Content;
use super::items::{checked, located};
use super::summary::StoredSummary;
use super::{Body, Document, DocumentKind, Item, Output};
use crate::error::At;
use crate::history::Action;
use crate::plan::{TaskId, Workflow, changed_meanwhile, find_task, name_taken};
use crate::store::{Rows, Writer};
use crate::wording::quote;
use crate::{Caller, Code, Error, Outcome, Result, Store, limits, project};

/// The stored version that an edit started from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct Revision {
    pub name: String,
    pub digest: String,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct OpenDocument {
    pub document: Document,
    pub revision: Revision,
}

enum Stored {
    Item(Item),
    Output(TaskId, Output),
}

impl Stored {
    fn find(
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

    /// What `draft` is to replace.
    fn under(
        rows: Rows,
        workflow: &Workflow,
        draft: &Document,
        base: Option<&Revision>,
    ) -> Result<Option<Self>> {
        base.map_or(Ok(None), |base| Self::find(rows, workflow, draft.kind(), &base.name))
    }

    fn content(&self) -> Content {
        match self {
            Self::Item(item) => item.clone().into(),
            Self::Output(task, output) => Content::Output(*task, output.clone()),
        }
    }

    fn open(&self) -> Result<OpenDocument> {
        let document = Document::from(self.content());
        let digest = format!("{:x}", Sha256::digest(serde_json::to_vec(&document)?));
        Ok(OpenDocument {
            revision: Revision { name: document.name().to_owned(), digest },
            document,
        })
    }
}

impl Store {
    /// `None` if there is none of that name.
    pub fn document(
        &self,
        workflow: &str,
        kind: DocumentKind,
        name: &str,
    ) -> Result<Option<OpenDocument>> {
        self.read_in(workflow, |rows, workflow| {
            Stored::find(rows, &workflow, kind, name)?.map(|stored| stored.open()).transpose()
        })
    }

    /// An estimate of what an agent would pay to fetch a draft, once it is saved over `base`.
    pub fn document_tokens(
        &self,
        workflow: &str,
        draft: &Document,
        base: Option<&Revision>,
    ) -> Result<usize> {
        self.read_in(workflow, |rows, workflow| {
            let stored =
                Stored::under(rows, &workflow, draft, base)?.map(|stored| stored.content());
            Ok(draft.content(stored.as_ref())?.tokens())
        })
    }

    /// Makes a document or, given its `base`, edits or renames one. Returns its name as stored.
    pub fn save_document(
        &mut self,
        workflow: &str,
        draft: &Document,
        base: Option<&Revision>,
    ) -> Result<Outcome<String>> {
        self.write_in(workflow, Action::SaveContext, |writer, workflow| {
            let stored = Stored::under(writer.rows(), workflow, draft, base)?;
            let revision = stored.as_ref().map(Stored::open).transpose()?.map(|open| open.revision);
            if revision.as_ref() != base {
                return Err(changed_meanwhile(quote(draft.name())));
            }
            match draft.content(stored.as_ref().map(Stored::content).as_ref())? {
                Content::Item(name, body) => {
                    let before = match stored {
                        Some(Stored::Item(item)) => Some(item),
                        _ => None,
                    };
                    let (name, body) = checked(&name, &written_in(body, before.as_ref()))?;
                    let (name, body) =
                        located(writer, &Caller::person(None), workflow, name, body)?;
                    let item = Item::over(before.as_ref(), workflow.context_owner(), name, body);
                    let namesake = writer.context_item(item.owner, item.body.kind(), &item.name)?;
                    if namesake.is_some_and(|other| other.uuid != item.uuid) {
                        return Err(name_taken(&item.name).at("name"));
                    }
                    writer.put(before.as_ref(), &item)?;
                    Ok(item.name)
                }
                Content::Output(_, output) => {
                    save_output(writer, workflow, draft.name(), &output, base)
                }
            }
        })
    }

    pub fn delete_document(
        &mut self,
        workflow: &str,
        kind: DocumentKind,
        name: &str,
    ) -> Result<Outcome<()>> {
        self.write_in(workflow, Action::SaveContext, |writer, workflow| {
            match Stored::find(writer.rows(), workflow, kind, name)? {
                Some(Stored::Item(item)) => writer.delete(&item),
                Some(Stored::Output(_, output)) => writer.delete(&output),
                None => {
                    Err(Error::new(Code::NotFound, format!("{} is gone already.", quote(name))))
                }
            }
        })
    }
}

/// A summary less the parts that are its file's outline.
fn written_in(draft: Body, before: Option<&Item>) -> Body {
    match (draft, before.map(|item| &item.body)) {
        (Body::File(draft), Some(Body::File(stored))) => {
            Body::File(StoredSummary::of(stored.written_in(draft.summary)))
        }
        (draft, _) => draft,
    }
}

fn save_output(
    writer: &mut Writer,
    workflow: &Workflow,
    task: &str,
    draft: &Output,
    base: Option<&Revision>,
) -> Result<String> {
    let task = find_task(writer.rows(), workflow, &limits::name(task).at("task_id")?)?;
    let (name, before) = (task.id.to_string(), writer.output(task.uuid)?);
    if before.is_some() && base.is_none_or(|base| base.name != name) {
        return Err(changed_meanwhile(format_args!("The output of {name}")));
    }
    let files = project::files_of(writer.rows(), &Caller::person(None), workflow)?;
    let paths = |given| limits::texts(given).map(|paths| files.normalise_all(&paths));
    let output = Output {
        task: task.uuid,
        summary: draft.summary.as_deref().map(limits::text).transpose().at("summary")?,
        decisions: limits::texts(&draft.decisions).at("decisions")?,
        created_files: paths(&draft.created_files).at("created_files")?,
        modified_files: paths(&draft.modified_files).at("modified_files")?,
        notes: limits::text(&draft.notes).at("notes")?,
    };
    writer.put(before.as_ref(), &output)?;
    Ok(name)
}
