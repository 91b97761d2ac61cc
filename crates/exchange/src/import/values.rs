//! Values as other tools write them. One that is not understood is listed and kept as text.

use workflow_base::wording::quote;
use workflow_core::Timestamp;
use workflow_core::model::{Finding, FindingKind, Priority, Status, parse_minutes};
use workflow_core::transfer::PlanTask;

use super::times::time;

/// Fills in the fields of a task that has its id and name already. Blank values are absent.
pub(super) struct TaskFiller<'a> {
    pub task: &'a mut PlanTask,
    pub findings: &'a mut Vec<Finding>,
}

impl TaskFiller<'_> {
    pub(super) fn note(&mut self, kind: FindingKind, detail: &str) {
        self.findings.push(Finding::new(kind, &self.task.label(), detail));
    }

    pub(super) fn not_understood(&mut self, field: &str, written: &str) {
        self.task.describe_as(field, written);
        self.note(FindingKind::UnknownValue, &format!("{field} {}", quote(written.trim())));
    }

    pub(super) fn read<T>(
        &mut self,
        field: &str,
        written: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        if written.trim().is_empty() {
            return None;
        }
        let value = parse(narrowed(written).trim());
        if value.is_none() {
            self.not_understood(field, written);
        }
        value
    }

    pub(super) fn status(&mut self, written: &str) {
        let written = written.trim();
        // No word for a status elsewhere: a task is ready by its dependencies, not by choice.
        let is_ready = || word(written).eq_ignore_ascii_case("ready");
        self.task.status = status(written).or_else(|| is_ready().then_some(Status::Pending));
        // The nearest status loses how far it has got.
        let is_partial = self.task.status == Some(Status::InProgress) && percent(written).is_some();
        if is_partial {
            self.task.describe_as("Status in the source", written);
        } else if self.task.status.is_none() && !written.is_empty() {
            self.task.describe_as("Status in the source", written);
            self.note(FindingKind::UnknownStatus, &quote(written));
        }
    }

    pub(super) fn priority(&mut self, written: &str) {
        if !written.trim().eq_ignore_ascii_case("no priority") {
            self.task.priority = self.read("Priority", written, priority);
        }
    }

    pub(super) fn minutes(&mut self, written: &str) {
        self.task.estimated_minutes =
            self.read("Estimate", written, |text| parse_minutes(text).ok());
    }

    pub(super) fn time(&mut self, field: &str, written: &str) -> Option<Timestamp> {
        // Go writes the year 1 for a time that is not set.
        self.read(field, written, time).filter(|time| time.0 > 0)
    }

    /// What was noted while working. Once the work is done, that is its output.
    pub(super) fn work_notes(&mut self, written: &str) {
        match self.task.status {
            Some(Status::Completed | Status::Review) if !written.trim().is_empty() => {
                self.task.output.get_or_insert_default().notes = written.trim().to_owned();
            }
            _ => self.task.describe_as("Notes", written),
        }
    }

    pub(super) fn summary(&mut self, written: &str) {
        if !written.trim().is_empty() {
            self.task.output.get_or_insert_default().summary = Some(written.trim().to_owned());
        }
    }

    /// The last change dates a status that has no date of its own. Call it after the others.
    pub(super) fn updated(&mut self, written: &str) {
        self.time("Updated", written).inspect(|time| self.updated_at(*time));
    }

    pub(super) fn updated_at(&mut self, time: Timestamp) {
        let task = &mut *self.task;
        match task.status {
            Some(status) if status.is_finished() && task.finished_at.is_none() => {
                task.finished_at = Some(time);
            }
            _ if [task.created_at, task.finished_at].contains(&Some(time)) => {}
            _ => task.describe_as("Updated", &time.format("%Y-%m-%d")),
        }
    }
}

/// A Chinese keyboard types full-width letters, digits and marks, and web pages have other spaces.
pub(super) fn narrowed(written: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '\u{a0}' | '\u{202f}' | '\u{3000}' => ' ',
        _ => c,
    };
    written.chars().map(narrow).collect()
}

/// Programs that hold every number as a float write 3 as `3.0`.
pub(super) fn without_zero_fraction(written: &str) -> &str {
    match written.split_once('.') {
        Some((whole, zeros)) if zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => written,
    }
}

/// A word may come after an emoji, as in `✅ Done`.
fn word(written: &str) -> String {
    narrowed(written).trim_matches(|c: char| !c.is_alphanumeric()).replace('’', "'")
}

pub(super) fn status(written: &str) -> Option<Status> {
    match (crate::marks::split_box(written.trim()), percent(written)) {
        (Some(("", true)), _) | (_, Some(100.0)) => Some(Status::Completed),
        (Some(("", false)), _) | (_, Some(0.0)) => Some(Status::Pending),
        (_, Some(_)) => Some(Status::InProgress),
        _ => word(written).parse().ok(),
    }
}

fn percent(written: &str) -> Option<f64> {
    let number = narrowed(written.trim().strip_suffix(['%', '％'])?).replace(',', ".");
    number.trim().parse().ok().filter(|number| (0.0..=100.0).contains(number))
}

fn priority(written: &str) -> Option<Priority> {
    let word = word(written);
    let first = || word.split([' ', '-', '(']).next()?.trim_end_matches(".0").parse().ok();
    word.parse().ok().or_else(first)
}

/// The items of a list that was written as one text.
pub(super) fn items(written: &str) -> impl Iterator<Item = &str> {
    written.split([',', ';', '，', '；', '、', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

/// One criterion a line, without bullets and boxes.
pub(super) fn criteria(written: &str) -> Vec<String> {
    let lines = written.lines().map(|line| crate::marks::bare(line).to_owned());
    lines.filter(|line| !line.is_empty()).collect()
}
