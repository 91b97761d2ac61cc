//! One task in full, for `show` and `next`.

use workflow_core::model::{NoteKind, Status, TaskOutput};
use workflow_core::views::{Neighbour, NoteView, TaskMark, TaskPanel};

use crate::output::{Fit, Line, Table, Text, Tone, local_time};
use crate::render::board::{holder, marked_id, status_label};
use crate::render::evidence;

/// More tokens than a store could fill, since a script has no context window to spare.
pub(crate) const WHOLE_BRIEFING: usize = u32::MAX as usize;

pub(crate) fn draw(panel: &TaskPanel) -> Text {
    let task = &panel.task;
    let mut text = Text::default();
    text.heading(format!("{}  {}", task.id, task.name));
    text.table(facts(panel));
    section(&mut text, "Description", &task.description);
    bullets(&mut text, "Acceptance", &task.acceptance);
    bullets(&mut text, "Files", &task.files);
    neighbours(&mut text, "Part of", panel.part_of.as_slice());
    neighbours(&mut text, "Subtasks", &panel.subtasks);
    let (inferred, stated): (Vec<_>, Vec<_>) =
        panel.waits_for.iter().cloned().partition(|t| t.is_inferred);
    neighbours(&mut text, "Depends on", &stated);
    neighbours(&mut text, "Depends on, as inferred by an import", &inferred);
    neighbours(&mut text, "Needed by", &panel.frees);
    panel.notes.iter().for_each(|written| note(&mut text, written));
    panel.output.iter().for_each(|recorded| output(&mut text, recorded));
    text
}

fn facts(panel: &TaskPanel) -> Table {
    let task = &panel.task;
    let lifted =
        panel.inherited_priority.map(|to| format!(", lifted to {to} by what waits for it"));
    let agent = panel.claim.as_ref().map(|claim| {
        let has_stopped = claim.lapsed && !task.status.is_finished();
        format!("{}{}", holder(claim), if has_stopped { " (stopped)" } else { "" })
    });
    let facts = [
        (
            "Priority",
            Some(format!("{}{}", task.priority.unwrap_or_default(), lifted.unwrap_or_default())),
        ),
        ("Trust", (task.status == Status::Completed).then(|| trust(panel))),
        ("Claimed by", agent),
        ("Assigned to", task.assignee.clone()),
        ("Group", panel.group_name.clone()),
        ("Type", task.kind.clone()),
        ("Key", task.key.clone()),
        ("Order", task.order.map(|order| order.to_string())),
        ("Estimate", task.estimated_minutes.map(|minutes| format!("{minutes} min"))),
        ("Review", task.needs_review.then(|| "required".to_owned())),
        ("Started", panel.started_at.map(local_time)),
        ("Finished", panel.finished_at.map(local_time)),
    ];
    let mut table = Table::new(&[Fit::Whole, Fit::Whole]);
    table.row([Tone::Faint.of("  Status"), status_label(task.status, panel.column)]);
    for (title, value) in facts {
        let Some(value) = value else { continue };
        table.row([Tone::Faint.of(format!("  {title}")), value.into()]);
    }
    table
}

fn trust(TaskPanel { task, output, .. }: &TaskPanel) -> String {
    let (trust, measured) =
        output.as_ref().map(|it| (it.trust, it.evidence.as_deref())).unwrap_or_default();
    evidence::mark(&TaskMark::of(task.id, trust, measured))
        + if measured.is_none() { ", not measured" } else { "" }
}

fn section(text: &mut Text, title: &str, body: &str) {
    if !body.trim().is_empty() {
        text.heading(title);
        text.indented(body);
    }
}

fn bullets(text: &mut Text, title: &str, items: &[String]) {
    if !items.is_empty() {
        text.heading(title);
        items.iter().for_each(|item| text.line(format!("  - {item}")));
    }
}

fn neighbours(text: &mut Text, title: &str, tasks: &[Neighbour]) {
    if tasks.is_empty() {
        return;
    }
    let mut table = Table::new(&[Fit::Whole, Fit::Cut, Fit::Whole]);
    for Neighbour { id, name, status, column, .. } in tasks {
        let (id, label) = (marked_id(*id, *status, *column), status_label(*status, *column));
        table.row([id, Line::from(name), label]);
    }
    text.heading(title);
    text.table(table);
}

fn note(text: &mut Text, note: &NoteView) {
    let what = match note.kind {
        NoteKind::Question => "Asked",
        NoteKind::Answer if note.is_by_agent => "Answer passed on",
        NoteKind::Answer => "Answered",
        NoteKind::SentBack => "Sent back",
        NoteKind::Approved => "Approved",
        NoteKind::Hold => "Put on hold",
        NoteKind::Released => "Hold lifted",
        NoteKind::Withdrawn => "Question withdrawn",
        NoteKind::Left => return,
        NoteKind::Checkpoint => "Noted",
    };
    let author = note.author.as_deref().unwrap_or("you");
    text.heading(format!("{what} by {author}, {}", local_time(note.at)));
    text.indented(&note.text);
    note.comments.iter().for_each(|comment| text.indented(&comment.to_string()));
}

fn output(text: &mut Text, output: &TaskOutput) {
    // Unless one was given, the summary is only the start of the notes.
    if !output.notes.trim().starts_with(output.summary.trim_end_matches(['…', '.'])) {
        section(text, "Summary", &output.summary);
    }
    section(text, "Notes", &output.notes);
    bullets(text, "Decisions", &output.key_decisions);
    if output.evidence.as_ref().is_none_or(|it| it.not_measured.is_some()) {
        bullets(text, "Created", &output.created_files);
        bullets(text, "Modified", &output.modified_files);
    }
    output.evidence.iter().for_each(|measured| evidence::draw(text, measured));
}
