//! A list of tasks as a person pastes it from notes, a chat or a spreadsheet.

use workflow_core::model::{Counted, Invalid, Status, limits};
use workflow_core::rules::TaskFields;
use workflow_core::{Error, Result};

use crate::marks::{indent, without_box, without_marker};

/// One task a line. A heading starts a group, an indented line is a subtask, a ticked box is a
/// task already done, and whatever follows a tab is the description. Blank text has no tasks.
pub fn read(text: &str) -> Result<Vec<TaskFields>> {
    let mut reader = ListReader::default();
    let text = text.trim_start_matches('\u{feff}');
    for line in text.split(['\n', '\r', '\u{2028}']).filter(|line| !is_decoration(line)) {
        match heading(line) {
            Some(name) => reader.start_group(name),
            None => reader.add(line)?,
        }
    }
    reader.close_down_to(0);
    if reader.tasks.is_empty() && !text.trim().is_empty() {
        return Err(Error::from(Invalid::NoTasksInList).at("list"));
    }
    Ok(reader.tasks)
}

/// What was typed to add a task. One line is a name, whatever it starts with; more are a list.
pub fn read_typed(text: &str) -> Result<Vec<TaskFields>> {
    if text.trim().contains(['\n', '\r']) {
        return read(text);
    }
    Ok(vec![TaskFields { name: Some(text.to_owned()), ..TaskFields::default() }])
}

/// Blank, a rule, or a code fence.
fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("```") || line.chars().all(|c| c.is_whitespace() || "-=*_+•#".contains(c))
}

fn heading(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start_matches('#');
    rest.starts_with(char::is_whitespace).then(|| rest.trim())
}

#[derive(Default)]
struct ListReader {
    tasks: Vec<TaskFields>,
    /// The tasks that may still get subtasks, outermost first, each with its indent.
    open: Vec<(usize, TaskFields)>,
    group: Option<String>,
}

impl ListReader {
    fn start_group(&mut self, name: &str) {
        self.close_down_to(0);
        self.group = Some(name.to_owned());
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let (text, is_done) = without_box(without_marker(line.trim()));
        let mut cells = text.split('\t').map(str::trim).filter(|cell| !cell.is_empty());
        let Some(name) = cells.next() else { return Ok(()) };
        let task = TaskFields {
            name: Some(name.to_owned()),
            description: Some(cells.collect::<Vec<_>>().join("\n")),
            status: is_done.then_some(Status::Completed),
            group: self.group.clone(),
            ..TaskFields::default()
        };
        self.close_down_to(indent(line));
        self.open.push((indent(line), task));
        limits::check(Counted::Nesting, self.open.len()).map_err(|error| error.at("list"))
    }

    fn close_down_to(&mut self, indent: usize) {
        while let Some((_, task)) = self.open.pop_if(|(own, _)| *own >= indent) {
            self.open
                .last_mut()
                .map_or(&mut self.tasks, |(_, parent)| &mut parent.subtasks)
                .push(task);
        }
    }
}
