//! Reads the project's context that bears on a task, and no more of it than could be sent.

use std::collections::{BTreeMap, HashSet};

use workflow_outline::Schema;

use super::items::summary_or_outline;
use super::portable::teams_version;
use super::relevance::{Topic, files_meant};
use super::sources::{FileSummaryView, Sources};
use super::summarised::Summarised;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{Body, Kind, Result, Task, Workflow};
use crate::project::Disk;

/// No summary costs fewer, which bounds how many are worth reading for a budget.
const LEAST_SUMMARY_TOKENS: usize = 30;

#[derive(Default)]
pub(super) struct Selection {
    pub standards: BTreeMap<String, String>,
    pub schemas: BTreeMap<String, Schema>,
    /// Closest to the task first.
    pub files: Vec<FileSummaryView>,
    /// Files that bear on it too, and were not read.
    pub further_files: Vec<String>,
}

impl Selection {
    pub(super) fn of(
        rows: Rows,
        disk: &Disk,
        caller: &Caller,
        workflow: &Workflow,
        (task, parent): (&Task, Option<&Task>),
        inherited: &[String],
        max_tokens: usize,
    ) -> Result<Self> {
        let (subject, owner, mut chosen) =
            (Topic::of(task), workflow.context_owner(), Self::default());
        let may_name_files = !inherited.is_empty() || subject.may_name_files();
        if !may_name_files && !rows.has_context(owner)? {
            return Ok(chosen);
        }
        let (summarised, mut others) = (Summarised::in_store(rows, owner)?, Vec::new());
        for kind in [Kind::Standard, Kind::Table] {
            others.extend(rows.context_names(owner, kind)?.into_iter().map(|name| (kind, name)));
        }

        let (sources, mut touched) = (Sources::of(rows, disk, caller, workflow)?, Vec::new());
        if may_name_files || !summarised.is_empty() {
            let own_files = subject.files(&sources, &summarised);
            if others.iter().any(|(kind, _)| *kind == Kind::Standard) {
                touched = subject.touched(&sources, &own_files);
            }
            let inherited = inherited.iter().filter_map(|p| files_meant(&sources, p, &summarised));
            let (mut seen, most) = (HashSet::new(), max_tokens / LEAST_SUMMARY_TOKENS);
            for path in own_files.into_iter().chain(inherited.flatten()) {
                if !seen.insert(path.clone()) {
                    continue;
                }
                if chosen.files.len() > most || sources.files.has_read_enough() {
                    chosen.further_files.push(path);
                    continue;
                }
                let view = summary_or_outline(rows, owner, &sources, &path)?;
                let is_brief = |view| FileSummaryView { written_before_change: Vec::new(), ..view };
                chosen.files.extend(view.map(is_brief));
            }
        }

        // The parent's text is in the briefing, and so should the tables be that it names.
        let parent = parent.map(Topic::of);
        let share = rows.active_share(workflow.uuid)?;
        for (kind, name) in others {
            let is_named = kind == Kind::Table
                && [&subject].into_iter().chain(&parent).any(|text| text.names_table(&name));
            if kind == Kind::Table && !is_named && subject.is_ascii() {
                continue;
            }
            let Some(own) = rows.context_item(owner, kind, &name)? else { continue };
            let teams = match &share {
                Some(share) => teams_version(rows, workflow, share, &own)?,
                None => None,
            };
            let teams = teams.map(|body| (format!("{name} (team)"), body));
            for (label, body) in [(name.clone(), own.body)].into_iter().chain(teams) {
                match body {
                    Body::Table(table) if is_named || subject.describes(&table.schema) => {
                        chosen.schemas.insert(label, sources.table(&name, table).into_schema());
                    }
                    Body::Standard(it) if subject.is_under(&it, &touched, &sources.files) => {
                        chosen.standards.insert(label, it.content);
                    }
                    _ => {}
                }
            }
        }
        Ok(chosen)
    }
}
