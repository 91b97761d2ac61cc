//! Saves and deletes documents for the person, never over a change that they have not seen.

use workflow_base::wording::quote;

use super::change_tasks::changed_meanwhile;
use crate::caller::Caller;
use crate::context::{
    Content, Document, DocumentKind, Revision, Sources, Stored, checked_item, path_to_save,
};
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, At, Body, FileState, Item, NotFound, Output, Result, StoredSummary, Warning, Workflow,
    limits,
};
use crate::project::Disk;
use crate::rules::{find_task, name_taken, unarchived_workflow, write_in};

/// Makes a document or, given its `base`, edits or renames one. Returns its name as stored.
pub fn save_document(
    store: &mut Store,
    workflow: &str,
    draft: &Document,
    base: Option<&Revision>,
) -> Result<Outcome<String>> {
    let (stored, edited, warnings) = store.read(|rows| {
        let workflow = unarchived_workflow(rows, workflow)?;
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        gather(rows, &sources.in_worktree_of([draft.name()]), &workflow, draft, base)
    })?;
    write_in(store, workflow, Action::SaveContext, |writer, workflow| {
        if Stored::under(writer.rows(), workflow, draft, base)? != stored {
            return Err(changed_meanwhile(quote(draft.name())));
        }
        warnings.into_iter().for_each(|warning| writer.warn(warning));
        match edited {
            Content::Item(name, body) => {
                let before = stored.as_ref().and_then(Stored::item);
                let item = Item::over(before, workflow.context_owner(), name, body);
                let namesake = writer.context_item(item.owner, item.body.kind(), &item.name)?;
                if namesake.is_some_and(|other| other.uuid != item.uuid) {
                    return Err(name_taken(&item.name).at("name"));
                }
                writer.put(before, &item).map(|()| item.name)
            }
            Content::Output(_, output) => save_output(writer, workflow, draft.name(), output, base),
        }
    })
}

/// What the draft replaces, and what it is to be saved as.
fn gather(
    rows: Rows,
    sources: &Sources,
    workflow: &Workflow,
    draft: &Document,
    base: Option<&Revision>,
) -> Result<(Option<Stored>, Content, Vec<Warning>)> {
    let stored = Stored::under(rows, workflow, draft, base)?;
    let open = stored.as_ref().map(|stored| stored.open(sources)).transpose()?;
    if open.map(|open| open.revision).as_ref() != base {
        return Err(changed_meanwhile(quote(draft.name())));
    }
    let mut warnings = Vec::new();
    let edited = match draft.content(stored.as_ref().map(|it| it.content(sources)).as_ref())? {
        Content::Item(name, body) => {
            let (mut name, body) = checked_item(&name, &body)?;
            if let Body::File(_) = body {
                (name, warnings) = path_to_save(rows, workflow, sources, &name)?;
            }
            let body = stamped(sources, &name, body, stored.as_ref().and_then(Stored::item));
            Content::Item(name, body)
        }
        Content::Output(task, output) => Content::Output(task, checked_output(sources, output)?),
    };
    Ok((stored, edited, warnings))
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

fn checked_output(sources: &Sources, draft: Output) -> Result<Output> {
    let paths = |given| -> Result<Vec<String>> {
        Ok(limits::texts(given)?.iter().map(|path| sources.files.to_keep(path)).collect())
    };
    Ok(Output {
        task: draft.task,
        summary: draft.summary.as_deref().map(limits::text).transpose().at("summary")?,
        decisions: limits::texts(&draft.decisions).at("decisions")?,
        created_files: paths(&draft.created_files).at("created_files")?,
        modified_files: paths(&draft.modified_files).at("modified_files")?,
        notes: limits::text(&draft.notes).at("notes")?,
        ..Output::default()
    })
}

fn save_output(
    writer: &mut Writer,
    workflow: &Workflow,
    task: &str,
    output: Output,
    base: Option<&Revision>,
) -> Result<String> {
    let task = find_task(writer.rows(), workflow, &limits::name(task).at("task_id")?)?;
    let (name, before) = (task.id.to_string(), writer.output(task.uuid)?);
    if before.is_some() && base.is_none_or(|base| base.name != name) {
        return Err(changed_meanwhile(task.id));
    }
    let Output { evidence, trust, .. } = before.clone().unwrap_or_default();
    writer
        .put(before.as_ref(), &Output { task: task.uuid, evidence, trust, ..output })
        .map(|()| name)
}
