//! Saves and deletes documents for the person, never over a change that they have not seen.

use workflow_base::wording::quote;

use super::change_tasks::changed_meanwhile;
use crate::caller::Caller;
use crate::context::{
    Content, Document, DocumentKind, Revision, Sources, Stored, checked_item, path_to_save,
    sources_with_scripts,
};
use crate::db::{Outcome, Store, Writer};
use crate::model::{
    Action, At, Body, FileState, Item, NotFound, Output, Result, StoredSummary, Workflow, limits,
};
use crate::rules::{files_of, find_task, name_taken, write_in};

/// Makes a document or, given its `base`, edits or renames one. Returns its name as stored.
pub fn save_document(
    store: &mut Store,
    workflow: &str,
    draft: &Document,
    base: Option<&Revision>,
) -> Result<Outcome<String>> {
    let person = &Caller::person(None);
    let is_table = draft.kind() == DocumentKind::Table;
    let sources = is_table.then(|| sources_with_scripts(store, person, Some(workflow))).flatten();
    write_in(store, workflow, Action::SaveContext, |writer, workflow| {
        let sources = sources.map_or_else(|| Sources::of(writer.rows(), person, workflow), Ok)?;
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
                let (mut name, body) = checked_item(&name, &body)?;
                if let Body::File(_) = body {
                    let (path, warnings) = path_to_save(writer.rows(), workflow, &sources, &name)?;
                    warnings.into_iter().for_each(|warning| writer.warn(warning));
                    name = path;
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
    store: &mut Store,
    workflow: &str,
    kind: DocumentKind,
    name: &str,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::SaveContext, |writer, workflow| {
        match Stored::find(writer.rows(), workflow, kind, name)? {
            Some(Stored::Item(item)) => writer.delete(&item),
            Some(Stored::Output(_, output)) => writer.delete(&output),
            None => Err(NotFound::Document { name: name.to_owned() }.into()),
        }
    })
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
        return Err(changed_meanwhile(task.id));
    }
    let files = files_of(writer.rows(), &Caller::person(None), workflow)?;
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
