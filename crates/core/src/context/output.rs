//! Records what a completion says as the task's output.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::caller::Cancellation;
use crate::db::Writer;
use crate::model::{At, Output, Result, append_paragraph, key_decisions, limits};
use crate::project::ProjectFiles;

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

/// Those that review may have overruled must not brief later tasks, so they move to the notes.
pub(crate) fn retire_decisions(output: &mut Output, standing: &[String]) {
    let retired = output.decisions.extract_if(.., |decision| !standing.contains(decision));
    let retired: Vec<String> = retired.collect();
    if !retired.is_empty() {
        append_paragraph(
            &mut output.notes,
            &format!("Decided before rework: {}", retired.join("; ")),
        );
    }
}

pub(crate) fn merge(
    output: &mut Output,
    completion: &Completion,
    files: &ProjectFiles,
) -> Result<()> {
    append_paragraph(&mut output.notes, &completion.notes);
    limits::check_text_size(output.notes.len()).at("notes")?;
    if let Some(summary) = &completion.summary {
        output.summary = Some(limits::text(summary).at("summary")?);
    }
    let decisions = match &completion.decisions[..] {
        [] => key_decisions(&completion.notes),
        given => limits::texts(given).at("decisions")?,
    };
    add_new(&mut output.decisions, decisions);
    let paths = |given| limits::texts(given).map(|paths| files.normalise_all(&paths));
    add_new(&mut output.created_files, paths(&completion.created_files).at("created_files")?);
    add_new(&mut output.modified_files, paths(&completion.modified_files).at("modified_files")?);
    Ok(())
}

/// Joins a second account of a task to its output.
pub(crate) fn add_to_output(writer: &mut Writer, task: Uuid, second: Output) -> Result<()> {
    let before = writer.output(task)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task));
    let Output { summary, mut notes, decisions, created_files, modified_files, .. } = second;
    append_paragraph(&mut notes, summary.as_deref().unwrap_or_default());
    let completion =
        Completion { notes, decisions, created_files, modified_files, ..Completion::default() };
    merge(&mut output, &completion, &ProjectFiles::new(None, None))?;
    writer.put(before.as_ref(), &output)
}

fn add_new(items: &mut Vec<String>, additions: Vec<String>) {
    let mut seen: std::collections::HashSet<String> = items.iter().cloned().collect();
    items.extend(additions.into_iter().filter(|item| seen.insert(item.clone())));
}
