//! Opens, saves and deletes documents for the person, never over a change that they have not seen.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use workflow_base::wording::quote;

use super::document::Content;
use super::items::{checked, path_to_save};
use super::summary::StoredSummary;
use super::{Body, Document, DocumentKind, Item, Output, Sources};
use crate::error::At;
use crate::history::Action;
use crate::plan::{TaskId, Workflow, changed_meanwhile, find_task, name_taken};
use crate::project::{FileState, ProjectFiles};
use crate::store::{Rows, Writer};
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

    /// A table is edited as agents are sent it.
    fn content(&self, sources: &Sources) -> Content {
        match self {
            Self::Item(Item { name, body: Body::Table(stored), .. }) => {
                Content::Item(name.clone(), Body::Table(sources.table(name, stored.clone()).stored))
            }
            Self::Item(item) => item.clone().into(),
            Self::Output(task, output) => Content::Output(*task, output.clone()),
        }
    }

    fn open(&self, sources: &Sources) -> Result<OpenDocument> {
        let document = Document::from(self.content(sources));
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
            let sources = Sources::of(rows, &Caller::person(None), &workflow)?;
            Stored::find(rows, &workflow, kind, name)?.map(|it| it.open(&sources)).transpose()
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
            // It is asked at every key, so the project's files are left out of it.
            let sources = Sources::in_files(rows, ProjectFiles::new(None, None));
            let stored =
                Stored::under(rows, &workflow, draft, base)?.map(|it| it.content(&sources));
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
        let person = &Caller::person(None);
        let is_table = draft.kind() == DocumentKind::Table;
        let sources = is_table.then(|| self.sources_with_scripts(person, Some(workflow))).flatten();
        self.write_in(workflow, Action::SaveContext, |writer, workflow| {
            let sources =
                sources.map_or_else(|| Sources::of(writer.rows(), person, workflow), Ok)?;
            let sources = sources.in_worktree_of([draft.name()]);
            let stored = Stored::under(writer.rows(), workflow, draft, base)?;
            let open = stored.as_ref().map(|stored| stored.open(&sources)).transpose()?;
            if open.map(|open| open.revision).as_ref() != base {
                return Err(changed_meanwhile(quote(draft.name())));
            }
            match draft.content(stored.as_ref().map(|it| it.content(&sources)).as_ref())? {
                Content::Item(name, body) => {
                    let before = match stored {
                        Some(Stored::Item(item)) => Some(item),
                        _ => None,
                    };
                    let (mut name, body) = checked(&name, &body)?;
                    if let Body::File(_) = body {
                        name = path_to_save(writer, workflow, &sources, &name)?;
                    }
                    let body = stamped(&sources, &name, body, before.as_ref());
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

/// An edit vouches only for what it rewrites, so one that leaves a stale part keeps the old stamp.
fn stamped(sources: &Sources, name: &str, draft: Body, before: Option<&Item>) -> Body {
    match (draft, before.map(|item| &item.body)) {
        (Body::File(draft), before) => {
            let before = match before {
                Some(Body::File(before)) => before,
                _ => &StoredSummary::default(),
            };
            let edited = before.edited(draft.summary);
            let stays_stale = edited.keeps_a_list_of(before)
                && sources.state(name, before) != FileState::Unchanged;
            Body::File(if stays_stale { edited } else { sources.summarise(name, edited.written()) })
        }
        (Body::Table(mut draft), _) => {
            let stays_stale = before.is_some_and(|item| match &item.body {
                Body::Table(stored) => {
                    draft.has_columns_of(stored) && sources.table(&item.name, stored.clone()).stale
                }
                _ => false,
            });
            if !stays_stale {
                sources.stamp_table(name, &mut draft);
            }
            Body::Table(draft)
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
