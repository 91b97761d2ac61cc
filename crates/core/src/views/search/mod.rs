//! Ranked search over workflows, tasks, notes, decisions and context.

mod query;
mod snippet;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde::Serialize;
use uuid::Uuid;

use self::query::Query;
use crate::caller::Caller;
use crate::context::Sources;
use crate::db::{HitKind, IndexedRecord, Match, Rows, Store, search_index, text_of, text_of_table};
use crate::model::{Actor, At, Body, Counted, Result, TaskId, Wanted, Workflow, limits};
use crate::project::Disk;
use crate::rules::{visible_workflows, workflow_to_read};

pub use self::snippet::*;

pub const DEFAULT_RESULTS: usize = 10;

pub const MOST_RESULTS: usize = 100;

/// The index's best are read, ranked again and thinned, so more are asked of it than are shown.
const SPARE_MATCHES: usize = 20;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Hit {
    pub kind: HitKind,
    /// For a project's context, a workflow through which it can be fetched.
    pub workflow_id: String,
    pub feature_name: String,
    #[serde(skip)]
    pub project_wide: bool,
    /// The task's id, the file's path, or the table's or the standard's name.
    pub reference: String,
    pub title: Vec<Piece>,
    pub excerpt: Vec<Piece>,
    /// Of a file summary or a schema.
    pub stale: bool,
    pub missing: bool,
}

impl Hit {
    /// The excerpt, after the title where the reference does not give it.
    pub fn snippet(&self) -> String {
        let (title, excerpt) = (snippet::plain(&self.title), snippet::plain(&self.excerpt));
        match (title == self.reference, excerpt.is_empty()) {
            (true, _) => excerpt,
            (false, true) => title,
            (false, false) => format!("{title}: {excerpt}"),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Found {
    /// Best first.
    pub hits: Vec<Hit>,
    /// Nothing holds every word, so these hold some.
    pub is_partial: bool,
    pub has_more: bool,
}

/// The workflows that are searched, under their own UUIDs and those of their projects.
struct Scope {
    workflows: HashMap<Uuid, Workflow>,
    favourite: Option<Uuid>,
}

impl Scope {
    fn of(rows: Rows, caller: &Caller, named: Option<&str>) -> Result<Self> {
        let named = named.map(|named| workflow_to_read(rows, caller, Some(named))).transpose()?;
        let mut all = match &named {
            Some(named) if named.project.is_some() => rows.workflows_seen_from(named.project)?,
            _ => visible_workflows(rows, caller)?,
        };
        let has_real_work = all.iter().any(|workflow| !workflow.sample);
        let is_searched = |workflow: &Workflow| {
            caller.actor == Actor::Person
                || !(workflow.archived || workflow.sample && has_real_work)
        };
        // A project's context is shown under the workflow that the call means, or else its newest.
        let favourite = named.as_ref().map(|named| named.uuid);
        let meant = favourite.or_else(|| Some(workflow_to_read(rows, caller, None).ok()?.uuid));
        all.sort_by_key(|workflow| (Some(workflow.uuid) != meant, workflow.archived));
        let mut workflows = HashMap::new();
        for workflow in named.into_iter().chain(all) {
            let own = Some(workflow.uuid)
                .filter(|uuid| is_searched(&workflow) || favourite == Some(*uuid));
            for owner in own.into_iter().chain(workflow.project) {
                workflows.entry(owner).or_insert_with(|| workflow.clone());
            }
        }
        Ok(Self { workflows, favourite })
    }

    /// The tasks or the workflow that have `typed` as their id: the favourite's, then the newest.
    fn with_id(&self, rows: Rows, typed: &str) -> Result<Vec<Match>> {
        let typed = typed.trim();
        // A bare number, such as 404, is more likely a word of the text.
        let task =
            TaskId::parse(typed).filter(|_| !typed.starts_with(|c: char| c.is_ascii_digit()));
        let searched = self.workflows.iter().filter(|(owner, workflow)| **owner == workflow.uuid);
        let mut searched: Vec<&Workflow> = searched.map(|(_, workflow)| workflow).collect();
        searched.sort_by_key(|w| Reverse((Some(w.uuid) == self.favourite, w.created_at, w.uuid)));

        let mut found = Vec::new();
        for workflow in searched {
            if let Some(id) = task {
                let task = rows.task_with_id(workflow.uuid, id)?;
                found.extend(task.map(|task| Match {
                    source: IndexedRecord::Task(task.uuid),
                    kind: HitKind::Task,
                }));
            } else if workflow.id().eq_ignore_ascii_case(typed) {
                found.push(Match {
                    source: IndexedRecord::Workflow(workflow.uuid),
                    kind: HitKind::Workflow,
                });
            }
        }
        Ok(found)
    }
}

/// Searches the workflows that the caller sees, or those of `workflow`'s project, among which
/// it is favoured. Only a person finds what is archived.
pub fn search(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    typed: &str,
    limit: usize,
) -> Result<Found> {
    if typed.trim().is_empty() {
        return Err(limits::empty(Wanted::Query).at("query"));
    }
    limits::check(Counted::QueryCharacters, typed.chars().count()).at("query")?;
    let (named, scope) = store.read(|rows| {
        let scope = Scope::of(rows, caller, workflow)?;
        Ok((scope.with_id(rows, typed)?, scope))
    })?;
    let (mut query, limit) = (Query::of(typed), limit.clamp(1, MOST_RESULTS));
    if query.is_empty() {
        return Ok(Found::default());
    }
    let owners: Vec<Uuid> = scope.workflows.keys().copied().collect();
    let look = |expression: String| {
        search_index(store, &expression, &owners, scope.favourite, limit + SPARE_MATCHES)
    };
    let (mut matches, mut is_partial) = (look(query.expression("AND"))?, false);
    if let Some(loose) = Query::loosened(typed).filter(|_| matches.is_empty() && named.is_empty()) {
        matches = look(loose.expression("OR"))?;
        (query, is_partial) = (loose, !matches.is_empty());
    }
    matches.retain(|found| !named.contains(found));
    let disk = Disk::beside(store);
    store.read(|rows| {
        let mut hits = hits_of(rows, &disk, caller, &scope, &query, typed, &named)?;
        let mut others = hits_of(rows, &disk, caller, &scope, &query, typed, &matches)?;
        others.sort_by_key(|(closeness, _)| Reverse(*closeness));
        hits.append(&mut others);
        let mut hits: Vec<Hit> = hits.into_iter().map(|(_, hit)| hit).collect();
        let has_more = hits.len() > limit;
        hits.truncate(limit);

        Ok(Found { hits, is_partial, has_more })
    })
}

/// How many words stand there as typed, not as stems or parts, and whether the whole query does.
type Closeness = (usize, bool);

fn hits_of(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    scope: &Scope,
    query: &Query,
    typed: &str,
    matches: &[Match],
) -> Result<Vec<(Closeness, Hit)>> {
    let typed = typed.trim().trim_matches(['"', '\'']).to_lowercase();
    let mut hits: Vec<(IndexedRecord, Closeness, Hit)> = Vec::new();
    let mut projects = HashMap::new();
    for &Match { source, kind } in matches {
        // It may have changed or gone since it was indexed, a moment ago.
        let Some(mut entry) = source.entries(rows)?.into_iter().find(|entry| entry.kind == kind)
        else {
            continue;
        };
        let Some(workflow) = scope.workflows.get(&entry.scope) else { continue };
        let (mut stale, mut missing, mut has_changed) = (false, false, false);
        if let (IndexedRecord::Item(uuid), HitKind::FileSummary | HitKind::Schema) = (source, kind)
            && let Some(item) = rows.context_item_with_uuid(uuid)?
        {
            let sources = match projects.entry(entry.scope) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Sources::of(rows, disk, caller, workflow)?),
            };
            let body;
            (body, stale, missing) = as_it_is(sources, item.name, item.body);
            has_changed = body != std::mem::replace(&mut entry.body, body.clone());
        }
        let whole = format!("{}\n{}", entry.searched_title(), entry.body);
        let (spans, exact_words) = query.find_in(&whole);
        // What it was found by is no longer in the file.
        if has_changed && spans.is_empty() {
            continue;
        }
        let closeness = (exact_words, whole.to_lowercase().contains(&typed));
        let excerpt = snippet::around(&entry.body, &query.find_in(&entry.body).0);
        let hit = Hit {
            kind,
            workflow_id: workflow.id(),
            feature_name: workflow.name.clone(),
            project_wide: entry.scope != workflow.uuid,
            title: snippet::marked(&entry.title, query),
            excerpt: snippet::marked(&excerpt, query),
            reference: entry.reference,
            stale,
            missing,
        };
        hits.push((source, closeness, hit));
    }
    // A decision is most often a sentence of the notes, and would be found twice.
    let decided = hits.iter().filter(|(_, _, hit)| hit.kind == HitKind::Decision);
    let decided: Vec<_> = decided.map(|(source, closeness, _)| (*source, *closeness)).collect();
    hits.retain(|(source, closeness, hit)| {
        hit.kind != HitKind::Note || !decided.contains(&(*source, *closeness))
    });
    Ok(hits.into_iter().map(|(_, closeness, hit)| (closeness, hit)).collect())
}

/// An item's text by the project's files as they are now, and whether it is stale or missing.
fn as_it_is(sources: &Sources, name: String, body: Body) -> (String, bool, bool) {
    match body {
        Body::File(stored) => {
            let file = sources.view(name, stored);
            (text_of(&file.summary), file.stale, file.missing)
        }
        Body::Table(stored) => {
            let table = sources.table(&name, stored);
            (text_of_table(&table.stored.schema), table.stale, false)
        }
        Body::Standard(standard) => (standard.content, false, false),
    }
}
