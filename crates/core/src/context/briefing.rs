//! What an agent needs to start a task without reading anything else, within a budget.

use std::collections::BTreeMap;

use globset::{Glob, GlobMatcher};
use serde::Serialize;
use serde_json::{Map, Value};

use super::items::Body;
use super::{Context, FileSummaryView, Item, Output, TaskOutput};
use crate::plan::{Task, TaskId, TaskView, Workflow, find_task, workflow_to_read};
use crate::schedule::awaited_by;
use crate::store::Rows;
use crate::tokens::estimate_json;
use crate::{Caller, Result, Store, project};

pub const DEFAULT_BRIEFING_TOKENS: usize = 1_500;
/// Room for the fields that a reply puts around the briefing.
const ENVELOPE_TOKENS: usize = 60;
const NAMED_WHEN_LEFT_OUT: usize = 8;

/// Most needed first. The task is always whole, whatever the budget.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Briefing {
    pub task: TaskView,
    /// The task that this one is a part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_task: Option<ParentTask>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependency_outputs: Vec<DependencyOutput>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub code_standards: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub file_summaries: BTreeMap<String, FileSummaryView>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub db_schemas: BTreeMap<String, Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow_description: Option<String>,
    #[serde(skip)]
    pub left_out: LeftOut,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ParentTask {
    pub id: TaskId,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DependencyOutput {
    pub id: TaskId,
    pub summary: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The summary is only the start of the task's notes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub notes_continue: bool,
}

/// Names of what bears on the task and did not fit. A long list ends with its full count.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    pub task_outputs: Vec<String>,
    pub file_summaries: Vec<String>,
    pub standards_and_schemas: Vec<String>,
    /// The parent task, and the workflow's description.
    pub plan: Vec<String>,
}

impl LeftOut {
    fn shortened(mut self) -> Self {
        for names in
            [&mut self.task_outputs, &mut self.file_summaries, &mut self.standards_and_schemas]
        {
            let count = names.len();
            if count > NAMED_WHEN_LEFT_OUT {
                names.truncate(NAMED_WHEN_LEFT_OUT);
                names.push(format!("… ({count} in all)"));
            }
        }
        self
    }
}

impl Store {
    pub fn task_briefing(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        max_tokens: usize,
    ) -> Result<Briefing> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            brief(rows, caller, &workflow, &find_task(rows, &workflow, task)?, max_tokens)
        })
    }
}

pub(crate) fn brief(
    rows: Rows,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    max_tokens: usize,
) -> Result<Briefing> {
    let dependency_outputs = dependency_outputs(rows, task)?;
    let subject = Subject::of(task, &dependency_outputs);
    let mut items = rows.context_items(workflow.context_owner())?;
    items.retain(|item| subject.is_helped_by(item));
    let context = Context::of(items, &project::files_of(rows, caller, workflow)?);

    let parent = task.parent.map(|parent| rows.task(parent)).transpose()?;
    let whole = Briefing {
        task: TaskView::of(rows, task)?,
        parent_task: parent.map(|Task { id, name, description, .. }| ParentTask {
            id,
            name,
            description,
        }),
        dependency_outputs,
        code_standards: context
            .code_standards
            .into_iter()
            .map(|(name, s)| (name, s.content))
            .collect(),
        file_summaries: context
            .file_summaries
            .into_iter()
            .map(|f| (f.file_path.clone(), f))
            .collect(),
        db_schemas: context.db_schemas,
        workflow_description: Some(workflow.description.clone()).filter(|text| !text.is_empty()),
        left_out: LeftOut::default(),
    };
    let budget = max_tokens.saturating_sub(ENVELOPE_TOKENS);
    if estimate_json(&whole) <= budget {
        return Ok(whole);
    }
    let naming_everything = estimate_json(&whole.clone().keep_within(0).left_out);
    let room = budget.saturating_sub(estimate_json(&whole.task) + naming_everything);
    Ok(whole.keep_within(room))
}

fn dependency_outputs(rows: Rows, task: &Task) -> Result<Vec<DependencyOutput>> {
    let mut outputs = Vec::new();
    for awaited in awaited_by(rows, task.uuid)? {
        let Some(output) = rows.output(awaited.uuid)?.filter(|o| *o != Output::empty(o.task))
        else {
            continue;
        };
        let output = TaskOutput::of(awaited.id, output);
        outputs.push(DependencyOutput {
            id: awaited.id,
            notes_continue: output
                .notes
                .trim()
                .strip_prefix(&output.summary)
                .is_some_and(|rest| !rest.is_empty()),
            summary: output.summary,
            decisions: output.key_decisions,
            files: [output.created_files, output.modified_files].concat(),
        });
    }
    Ok(outputs)
}

impl Briefing {
    /// Keeps each piece of context that fits in `room`, in order, and names the others.
    fn keep_within(mut self, mut room: usize) -> Self {
        let mut keep = |cost: usize, name: &dyn ToString, left_out: &mut Vec<String>| {
            let fits = cost < room;
            if fits {
                room -= cost + 1
            } else {
                left_out.push(name.to_string())
            }
            fits
        };
        let mut out = LeftOut::default();
        self.parent_task =
            self.parent_task.filter(|p| keep(estimate_json(p), &p.id, &mut out.plan));
        self.dependency_outputs.retain(|o| keep(estimate_json(o), &o.id, &mut out.task_outputs));
        self.code_standards.retain(|name, s| {
            keep(estimate_json(&(name, s)), name, &mut out.standards_and_schemas)
        });
        self.file_summaries
            .retain(|path, f| keep(estimate_json(&(path, f)), path, &mut out.file_summaries));
        self.db_schemas.retain(|table, s| {
            keep(estimate_json(&(table, s)), table, &mut out.standards_and_schemas)
        });
        self.workflow_description = self
            .workflow_description
            .filter(|text| keep(estimate_json(text), &"description", &mut out.plan));
        Self { left_out: out.shortened(), ..self }
    }
}

/// What a task is about, for judging which context bears on it.
struct Subject<'a> {
    task: &'a Task,
    text: String,
    globs: Vec<GlobMatcher>,
    dependency_files: Vec<String>,
}

fn matcher(pattern: &str) -> Option<GlobMatcher> {
    Glob::new(pattern).ok().map(|glob| glob.compile_matcher())
}

impl<'a> Subject<'a> {
    fn of(task: &'a Task, outputs: &[DependencyOutput]) -> Self {
        let patterns = task.files.iter().filter(|path| path.contains(['*', '?', '{']));
        Self {
            task,
            text: format!("{}\n{}\n{}", task.name, task.description, task.acceptance.join("\n"))
                .to_lowercase(),
            globs: patterns.filter_map(|pattern| matcher(pattern)).collect(),
            dependency_files: outputs.iter().flat_map(|output| output.files.clone()).collect(),
        }
    }

    fn is_helped_by(&self, item: &Item) -> bool {
        match &item.body {
            Body::File { .. } => self.touches(&item.name),
            Body::Table(_) => self.mentions(&item.name),
            Body::Standard(standard) => {
                standard.applies_to.is_empty()
                    || standard.applies_to.iter().any(|scope| self.is_within(scope))
            }
        }
    }

    fn touches(&self, path: &str) -> bool {
        self.task.files.iter().chain(&self.dependency_files).any(|file| file == path)
            || self.globs.iter().any(|glob| glob.is_match(path))
            || self.mentions(path.rsplit('/').next().unwrap_or(path))
    }

    fn is_within(&self, scope: &str) -> bool {
        self.task.kind.as_ref().is_some_and(|kind| kind.to_lowercase() == scope.to_lowercase())
            || matcher(scope)
                .is_some_and(|glob| self.task.files.iter().any(|file| glob.is_match(file)))
    }

    /// Whole words only. Chinese has no spaces, so any of its characters is a boundary.
    fn mentions(&self, name: &str) -> bool {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        self.text.match_indices(&name.to_lowercase()).any(|(at, found)| {
            !self.text[..at].ends_with(is_word)
                && !self.text[at + found.len()..].starts_with(is_word)
        })
    }
}
