//! Context as the person lists, opens and previews it.

use serde::Serialize;

use crate::caller::Caller;
use crate::context::{
    Content, DdlEffect, Document, DocumentKind, OpenDocument, Revision, Sources, Stored, Tables,
};
use crate::db::Store;
use crate::model::{Body, FileState, Result, texts_in};
use crate::project::{Disk, ProjectFiles};
use crate::rules::read_in;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct CatalogueEntry {
    pub kind: DocumentKind,
    pub name: String,
    /// The name of an output's task.
    pub title: Option<String>,
    /// An estimate of what an agent pays to fetch it.
    pub tokens: usize,
    pub has_decisions: bool,
    /// Its file has changed since it was summarised, or the project's files contradict its table.
    pub stale: bool,
    pub missing: bool,
    /// It is stale, and its file's outline can mend it.
    pub can_refresh: bool,
    /// What a standard applies to that no task is, and whether that is all that it applies to.
    pub idle_scopes: Vec<String>,
    pub applies_to_nothing: bool,
}

/// The context that holds every word of `search`, in any letter case.
pub fn catalogue(store: &Store, workflow: &str, search: &str) -> Result<Vec<CatalogueEntry>> {
    let search = search.to_lowercase();
    read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        let tasks = rows.task_links(workflow.uuid)?;
        let items = rows.context_items(workflow.context_owner())?.into_iter().map(Content::from);
        let outputs = rows.outputs(workflow.uuid)?.into_iter();

        let mut entries = Vec::new();
        for mut content in items.chain(outputs.map(|(id, output)| Content::Output(id, output))) {
            let mut is_stale_table = false;
            if let Content::Item(name, Body::Table(stored)) = &mut content {
                let current = sources.table(name, std::mem::take(stored));
                (*stored, is_stale_table) = (current.stored, current.stale);
            }
            let (kind, name, title) = match &content {
                Content::Item(name, Body::File(_)) => (DocumentKind::File, name.clone(), None),
                Content::Item(name, Body::Table(_)) => (DocumentKind::Table, name.clone(), None),
                Content::Item(name, Body::Standard(_)) => {
                    (DocumentKind::Standard, name.clone(), None)
                }
                Content::Output(id, _) => {
                    let task = tasks.get(tasks.partition_point(|task| task.id < *id));
                    (DocumentKind::Output, id.to_string(), task.map(|task| task.name.clone()))
                }
            };
            if !search.trim().is_empty() {
                let text =
                    [&name, title.as_deref().unwrap_or_default(), &texts_in(&content.as_sent())];
                let text = text.join("\n").to_lowercase();
                if !search.split_whitespace().all(|word| text.contains(word)) {
                    continue;
                }
            }
            let state = match &content {
                Content::Item(path, Body::File(stored)) => sources.state(path, stored),
                _ => FileState::Unchanged,
            };
            let can_refresh = state == FileState::Stale
                && matches!(&content, Content::Item(path, Body::File(it)) if sources.can_refresh(path, it));
            let (mut idle_scopes, mut applies_to_nothing) = (Vec::new(), false);
            if let Content::Item(_, Body::Standard(standard)) = &content {
                idle_scopes = standard.idle_scopes(rows, &workflow, &sources.files)?;
                applies_to_nothing =
                    !idle_scopes.is_empty() && idle_scopes.len() == standard.scopes().len();
            }
            entries.push(CatalogueEntry {
                kind,
                name,
                title,
                tokens: content.tokens(),
                has_decisions: matches!(&content, Content::Output(_, o) if !o.decisions.is_empty()),
                stale: is_stale_table || state == FileState::Stale,
                missing: state == FileState::Missing,
                can_refresh,
                idle_scopes,
                applies_to_nothing,
            });
        }
        Ok(entries)
    })
}

/// `None` if there is none of that name.
pub fn document(
    store: &Store,
    workflow: &str,
    kind: DocumentKind,
    name: &str,
) -> Result<Option<OpenDocument>> {
    read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        Stored::find(rows, &workflow, kind, name)?.map(|it| it.open(&sources)).transpose()
    })
}

/// An estimate of what an agent would pay to fetch a draft, once it is saved over `base`.
pub fn document_tokens(
    store: &Store,
    workflow: &str,
    draft: &Document,
    base: Option<&Revision>,
) -> Result<usize> {
    read_in(store, workflow, |rows, workflow| {
        // It is asked at every key, so the project's files are left out of it.
        let sources = Sources::in_files(ProjectFiles::default());
        let stored = Stored::under(rows, &workflow, draft, base)?.map(|it| it.content(&sources));
        Ok(draft.content(stored.as_ref())?.tokens())
    })
}

/// What `save_ddl` would do.
pub fn preview_ddl(store: &Store, workflow: &str, ddl: &str) -> Result<DdlEffect> {
    read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        Tables::of(rows, workflow.context_owner(), &sources)?.read(ddl).map(DdlEffect::from)
    })
}
