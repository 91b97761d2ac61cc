//! One task's file.

use std::borrow::Cow;

use workflow_core::model::{FindingKind, Status};
use workflow_core::transfer::{Plan, PlanTask, Reference};

use super::body::TaskBody;
use super::statuses::Statuses;
use crate::import::markdown::{front_matter, pattern};
use crate::import::object::Object;
use crate::import::times::time;
use crate::import::values::{TaskFiller, items, status};

/// The folder that a file lies in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TaskFolder {
    Live,
    Completed,
    Drafts,
    Archive,
}

/// An id without its case and padding.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id {
    prefix: String,
    numbers: Vec<u64>,
}

impl Id {
    pub(super) fn of(written: &str) -> Self {
        let written = written.trim().trim_start_matches('#').to_lowercase();
        let prefix = written.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let numbers = written[prefix.len()..].split('.').filter_map(|part| part.parse().ok());
        Self { prefix: prefix.trim_end_matches('-').to_owned(), numbers: numbers.collect() }
    }

    /// A bare number has the prefix of the task that it is written in.
    pub(super) fn seen_from(self, own: &Self) -> Self {
        if self.prefix.is_empty() { Self { prefix: own.prefix.clone(), ..self } } else { self }
    }

    pub(super) fn above(&self) -> Option<Self> {
        let (_, numbers) = self.numbers.split_last().filter(|(_, rest)| !rest.is_empty())?;
        Some(Self { prefix: self.prefix.clone(), numbers: numbers.to_vec() })
    }
}

/// Notes and checklists have front matter too, with a title and even a status.
pub(super) fn is_task(text: &str, stem: &str) -> bool {
    let (Some((matter, _)), Ok(file)) = (front_matter::split(text), TaskFile::of(text, stem))
    else {
        return false;
    };
    let id = Id::of(file.task.id.as_deref().unwrap_or_default());
    let has_own_field = pattern!(r"(?im)^(created_date|dependencies|assignee|parent_task_id)\s*:");
    let has_own_section = pattern!(r"(?im)^##\s+(description|acceptance criteria)\s*$");
    !id.numbers.is_empty()
        && (has_own_field.is_match(matter) || has_own_section.is_match(file.body))
}

/// Backlog.md reads a date with a short year day first.
fn date(fields: &mut Object, name: &str) -> String {
    let short = pattern!(r"^([0-9]{2})[-/.]([0-9]{2})[-/.]([0-9]{2})$");
    let written = fields.text(&[name]);
    match short.replace(&written, "20$3-$2-$1") {
        Cow::Owned(whole) if time(&whole).is_some() => whole,
        _ => written,
    }
}

pub(super) struct TaskFile<'a> {
    /// So far, with its id and name.
    pub task: PlanTask,
    fields: Object,
    body: &'a str,
}

impl<'a> TaskFile<'a> {
    /// `stem` is the file's name, `<id> - <title>`, which stands in for fields that are missing.
    pub(super) fn of(text: &'a str, stem: &str) -> Result<Self, &'static str> {
        let (matter, body) = front_matter::split(text)
            .ok_or("it does not begin with front matter between two lines of ---")?;
        let mut fields = front_matter::fields(matter);
        let mut task = fields.begin_task();
        if let Some((id, title)) = stem.split_once(" - ") {
            task.id.get_or_insert_with(|| id.to_owned());
            if task.name.is_empty() {
                task.name = title.replace('-', " ");
            }
        }
        Ok(Self { task, fields, body })
    }

    pub(super) fn add_to(self, plan: &mut Plan, place: TaskFolder, statuses: &Statuses) {
        let Self { mut task, mut fields, body } = self;
        let written_status = fields.text(&["status"]);
        if place == TaskFolder::Archive {
            return plan.note(FindingKind::Deleted, &task.label(), "");
        }
        if place == TaskFolder::Drafts || written_status.eq_ignore_ascii_case("draft") {
            return plan.note(FindingKind::Draft, &task.label(), "");
        }
        let body = TaskBody::of(body);
        task.describe(&body.description);
        task.describe_as("Implementation plan", &body.plan);
        task.notes = body.comments;
        task.kind = fields.optional(&["type"]);
        task.group = fields.optional(&["milestone"]);
        task.files = fields.texts(&["modified_files"]);
        task.parent = fields.optional(&["parent_task_id", "parent"]).map(Reference::Id);
        for written in fields.texts(&["dependencies"]) {
            task.dependencies.extend(items(&written).map(|id| Reference::Id(id.to_owned())));
        }

        let mut values = TaskFiller { task: &mut task, findings: &mut plan.findings };
        let by_folder = (place == TaskFolder::Completed).then_some(Status::Completed);
        match by_folder.or_else(|| statuses.by_place(&written_status)) {
            Some(placed) if status(&written_status).is_none() => {
                values.task.status = Some(placed);
                values.task.describe_as("Status in the source", &written_status);
            }
            _ => values.status(&written_status),
        }
        values.priority(&fields.text(&["priority"]));
        let ordinal = |text: &str| Some(text.parse::<f64>().ok()?.round() as i64);
        values.task.order = values.read("Ordinal", &fields.text(&["ordinal"]), ordinal);
        values.work_notes(&body.notes);
        values.summary(&body.summary);
        values.task.created_at = values.time("Created", &date(&mut fields, "created_date"));
        values.task.finished_at = values.time("Completed", &date(&mut fields, "completed_date"));
        values.updated(&date(&mut fields, "updated_date"));
        // With no later date in its file, it must not count as finished today.
        if task.status.is_some_and(Status::is_finished) {
            task.finished_at = task.finished_at.or(task.created_at);
        }

        let is_done = task.status == Some(Status::Completed);
        if is_done && !task.files.is_empty() {
            task.output.get_or_insert_default().modified_files = task.files.clone();
        }
        // Only the ticks that its status does not imply.
        let odd = (1..).zip(&body.criteria).filter(|(_, one)| one.is_met == Some(!is_done));
        let odd: Vec<String> = odd.map(|(number, _): (usize, _)| number.to_string()).collect();
        let label = if is_done { "Criteria left unticked" } else { "Criteria met already" };
        task.describe_as(label, &odd.join(", "));
        task.acceptance = body.criteria.into_iter().map(|criterion| criterion.text).collect();
        // It is a shell command, which an agent must not find in its task either.
        fields.ignore(&["onStatusChange"]);
        fields.describe_rest(&mut task);
        plan.tasks.push(task);
    }
}
