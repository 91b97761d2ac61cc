//! Records what a completion says as the task's output.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::outlining::outline_files;
use crate::caller::{Caller, Cancellation};
use crate::context::{DependencyOutput, Outlined, Sources, learn_outlines, save_outlines};
use crate::db::{Rows, Writer};
use crate::evidence::FileLists;
use crate::model::{
    Agent, At, Counted, NoteKind, Output, Result, Task, Trust, Warning, Workflow, append_paragraph,
    key_decisions, limits, summary_of,
};
use crate::project::{Disk, ends_with};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Completion {
    pub notes: String,
    /// Left out, it is the start of the notes.
    pub summary: Option<String>,
    /// Left out, they are the sentences of the notes that mark a decision.
    pub decisions: Vec<String>,
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
    /// A handle, or a label for the agent that `claim_next` may make.
    pub agent: Option<String>,
    /// Also claims the next task, as the agent that held this one.
    #[serde(skip_serializing)]
    pub claim_next: bool,
    /// The budget of the next task's briefing.
    #[serde(skip_serializing)]
    pub max_tokens: Option<usize>,
    /// Stops the claim of the next task, and not the completion.
    #[serde(skip)]
    pub cancellation: Cancellation,
}

impl Completion {
    /// Whether it says anything that the task's output does not.
    pub(crate) fn adds_to(&self, rows: Rows, task: &Task) -> Result<bool> {
        let saved = rows.output(task.uuid)?.unwrap_or_else(|| Output::empty(task.uuid));
        Ok(!saved.notes.contains(&self.notes)
            || (self.summary.is_some() && self.summary != saved.summary))
    }

    /// For a task that is handed in again before anything was recorded.
    pub fn add(&mut self, later: Self) {
        append_paragraph(&mut self.notes, &later.notes);
        self.summary = self.summary.take().or(later.summary);
        add_new(&mut self.decisions, later.decisions);
    }

    pub(crate) fn as_checkpoint(&self) -> Result<String> {
        let mut text = self.notes.clone();
        append_paragraph(&mut text, self.summary.as_deref().unwrap_or_default());
        for (title, items) in [
            ("Decisions", &self.decisions),
            ("Created", &self.created_files),
            ("Modified", &self.modified_files),
        ] {
            if !items.is_empty() {
                append_paragraph(&mut text, &format!("{title}: {}", items.join("; ")));
            }
        }
        limits::check(Counted::TextBytes, text.len()).at("notes").map(|()| text)
    }
}

/// Those that review may have overruled must not brief later tasks, so they move to the notes.
fn retire_decisions(output: &mut Output, standing: &[String]) {
    let retired = output.decisions.extract_if(.., |decision| !standing.contains(decision));
    let retired: Vec<String> = retired.collect();
    if !retired.is_empty() {
        append_paragraph(
            &mut output.notes,
            &format!("Decided before rework: {}", retired.join("; ")),
        );
    }
}

fn merge(output: &mut Output, completion: &Completion) -> Result<()> {
    append_paragraph(&mut output.notes, &completion.notes);
    limits::check(Counted::TextBytes, output.notes.len()).at("notes")?;
    if let Some(summary) = &completion.summary {
        output.summary = Some(limits::text(summary).at("summary")?);
    }
    let decisions = match &completion.decisions[..] {
        [] => key_decisions(&completion.notes),
        given => limits::texts(given).at("decisions")?,
    };
    add_new(&mut output.decisions, decisions);
    Ok(())
}

/// Joins a second account of a task to its output.
pub(crate) fn add_to_output(writer: &mut Writer, task: Uuid, second: Output) -> Result<()> {
    let before = writer.output(task)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task));
    let Output { summary, mut notes, decisions, created_files, modified_files, .. } = second;
    append_paragraph(&mut notes, summary.as_deref().unwrap_or_default());
    merge(&mut output, &Completion { notes, decisions, ..Completion::default() })?;
    add_new(&mut output.created_files, created_files);
    add_new(&mut output.modified_files, modified_files);
    writer.put(before.as_ref(), &output)
}

fn add_new(items: &mut Vec<String>, additions: Vec<String>) {
    let mut seen: std::collections::HashSet<String> = items.iter().cloned().collect();
    items.extend(additions.into_iter().filter(|item| seen.insert(item.clone())));
}

/// What the project's folder says of the files that a completion and its task name.
#[derive(Default, Clone)]
pub(crate) struct ReportedFiles {
    pub task: Uuid,
    created: Vec<String>,
    modified: Vec<String>,
    /// Those of `created` that are not there.
    absent: Vec<String>,
    outlines: Vec<Outlined>,
}

impl ReportedFiles {
    pub(crate) fn of(
        rows: Rows,
        disk: &Disk,
        caller: &Caller,
        workflow: &Workflow,
        task: &Task,
        completion: &Completion,
        measured: Option<&FileLists>,
    ) -> Result<Self> {
        let written = limits::texts(&completion.created_files).at("created_files")?;
        let changed = limits::texts(&completion.modified_files).at("modified_files")?;
        let named = written
            .iter()
            .chain(&changed)
            .chain(measured.iter().flat_map(|it| it.created.iter().chain(&it.modified)));
        if named.clone().chain(&task.files).next().is_none() {
            return Ok(Self { task: task.uuid, ..Self::default() });
        }
        let sources =
            Sources::of(rows, disk, caller, workflow)?.in_worktree_of(named.map(String::as_str));
        if let Some(FileLists { created, modified }) = measured {
            let paths = created.iter().chain(modified).chain(&task.files);
            let outlines = outline_files(rows, workflow, &sources, paths)?;
            return Ok(Self { task: task.uuid, outlines, ..Self::default() });
        }
        let files = &sources.files;
        let kept = |paths: &[String]| Vec::from_iter(paths.iter().map(|path| files.to_keep(path)));
        let created = kept(&written);
        let modified = kept(&changed);
        let absent = written.iter().flat_map(|path| files.resolve(path, &[]));
        let absent = absent.filter(|path| files.lacks(path)).collect();
        let earlier = rows.output(task.uuid)?;
        let paths = created.iter().chain(&modified).chain(earlier.iter().flat_map(Output::files));
        let outlines = outline_files(rows, workflow, &sources, paths.chain(&task.files))?;
        Ok(Self { task: task.uuid, created, modified, absent, outlines })
    }
}

/// Adds a completion to the task's output. `is_new` says that it has just moved the task on, and
/// `measure` then adds what was found.
pub(crate) fn record_output(
    writer: &mut Writer,
    workflow: &Workflow,
    task: &Task,
    completion: &Completion,
    files: ReportedFiles,
    is_new: bool,
    measure: impl FnOnce(&mut Writer, &mut Output),
) -> Result<()> {
    let rows = writer.rows();
    let before = rows.output(task.uuid)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task.uuid));
    // What was approved stands, when a run comes to land it.
    let is_overruled = |it: &Output| !it.says_nothing() && it.trust != Some(Trust::Approved);
    let is_rework = is_new && before.as_ref().is_some_and(is_overruled);
    // The start of the notes would then tell of the work that was rejected.
    if is_rework && !completion.notes.trim().is_empty() {
        output.summary = Some(summary_of(&completion.notes));
    }
    if is_rework && !rows.notes_of_kind(task.uuid, NoteKind::SentBack)?.is_empty() {
        retire_decisions(&mut output, &completion.decisions);
    }
    merge(&mut output, completion)?;
    if !files.absent.is_empty() {
        writer.warn(Warning::CreatedFilesAbsent { paths: files.absent });
    }
    // What is reported later does not join what was measured.
    match output
        .evidence
        .as_ref()
        .filter(|it| !is_new && it.not_measured.is_none() && !it.outside_git)
    {
        Some(_) => {
            let mut paths = [files.created, files.modified].concat();
            paths.retain(|path| {
                !output.files().any(|known| ends_with(known, path.trim_start_matches("./")))
            });
            (!paths.is_empty())
                .then(|| writer.warn(Warning::ReportedLate { task: task.id, paths }));
        }
        None => {
            add_new(&mut output.created_files, files.created);
            add_new(&mut output.modified_files, files.modified);
        }
    }
    if is_new {
        measure(writer, &mut output);
    }
    writer.put(before.as_ref(), &output)?;
    if is_new || before.as_ref() != Some(&output) {
        save_outlines(writer, workflow, files.outlines)?;
    }
    Ok(())
}

/// An agent knows an output that it wrote, and its files, unless part of it is someone else's.
pub(crate) fn remember_own_output(
    writer: &Writer,
    agent: &mut Agent,
    workflow: &Workflow,
    task: &Task,
    earlier: Option<Output>,
) -> Result<()> {
    let as_sent = |output| DependencyOutput::of(task.id, output);
    if earlier.and_then(as_sent).is_none_or(|earlier| agent.knows.has(&earlier))
        && let Some(output) = writer.output(task.uuid)?.and_then(as_sent)
    {
        agent.knows.learn(&output);
        learn_outlines(writer.rows(), workflow, output.files.iter(), &mut agent.knows)?;
    }
    Ok(())
}
