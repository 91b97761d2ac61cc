//! Finds the rows that a cell of dependencies or a parent's cell refers to.

use std::collections::HashMap;
use std::mem::take;

use workflow_core::model::limits::DEPENDENCIES_PER_TASK;
use workflow_core::model::{Finding, FindingKind};
use workflow_core::transfer::{PlanTask, Reference};

use crate::import::markdown::pattern;
use crate::import::ranges::RangeBudget;
use crate::import::values::{TaskFiller, items, narrowed, without_zero_fraction};

/// What the rows of a table can be called.
pub(super) struct RowIndex {
    names: HashMap<String, usize>,
    /// Jira names a row by its key, and its parent by another id.
    other_ids: HashMap<String, usize>,
    /// With no ids, a number counts rows. These are their tasks.
    numbered: Vec<usize>,
    /// Where ids look like `3-5`, one that is missing is no range.
    has_ranges: bool,
    pub budget: RangeBudget,
}

impl RowIndex {
    /// `other_ids` has each row's, with the place of its task.
    pub(super) fn of<'a>(
        tasks: &[PlanTask],
        other_ids: impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone,
        has_ids: bool,
    ) -> Self {
        let ids = tasks.iter().enumerate().filter_map(|(at, task)| Some((at, task.id.as_ref()?)));
        let named = ids.clone().chain(tasks.iter().map(|task| &task.name).enumerate());
        let others = other_ids.clone().rev().filter(|(_, id)| !id.is_empty());
        Self {
            names: named.rev().map(|(at, name)| (Reference::folded(name), at)).collect(),
            other_ids: others.map(|(at, id)| (Reference::folded(id), at)).collect(),
            numbered: other_ids.filter(|_| !has_ids).map(|(at, _)| at).collect(),
            has_ranges: !ids.into_iter().any(|(_, id)| pattern!("^[0-9]+-[0-9]+$").is_match(id)),
            budget: RangeBudget::for_tasks(tasks.len()),
        }
    }

    /// Replaces the cells that a task holds, whole, by what they refer to.
    pub(super) fn resolve(&self, task: &mut PlanTask, label: &str, findings: &mut Vec<Finding>) {
        let cells = [take(&mut task.dependencies), take(&mut task.inferred_dependencies)];
        let mut all = |cell| match cell {
            Reference::Id(cell) => self.all(&cell, task, label, findings),
            place => vec![place],
        };
        [task.dependencies, task.inferred_dependencies] =
            cells.map(|cells| cells.into_iter().flat_map(&mut all).collect());
    }

    pub(super) fn resolve_parent(&self, task: &mut PlanTask) {
        if let Some(Reference::Id(parent)) = &task.parent {
            task.parent = self.find(parent).or(task.parent.take());
        }
    }

    /// The tasks that a cell names. One that is not there is listed, and kept as text.
    pub(super) fn places(&self, cell: &str, label: &str, values: &mut TaskFiller) -> Vec<usize> {
        let references = self.all(cell, values.task, label, values.findings);
        let place = |reference| match reference {
            Reference::At(at) => Some(at),
            Reference::Id(id) => self.names.get(&Reference::folded(&id)).copied().or_else(|| {
                values.not_understood(label, &id);
                None
            }),
        };
        references.into_iter().filter_map(place).collect()
    }

    fn find(&self, text: &str) -> Option<Reference> {
        let narrow = narrowed(text);
        let plain = without_zero_fraction(narrow.trim_start_matches('#'));
        let named = [text, plain]
            .into_iter()
            .find(|name| self.names.contains_key(&Reference::folded(name)));
        let row = || self.numbered.get(plain.parse::<usize>().ok()?.checked_sub(1)?).copied();
        let place = || self.other_ids.get(&Reference::folded(plain)).copied().or_else(row);
        named.map(|name| Reference::Id(name.to_owned())).or_else(|| place().map(Reference::At))
    }

    /// `3-5` or `T3~T5`, if both ends are there.
    fn range(&self, text: &str) -> Option<Vec<Reference>> {
        let range = pattern!(r"^([^0-9]*)([0-9]+) ?(?:[-–—~至到]|\.\.|to) ?([^0-9 ]*)([0-9]+)$")
            .captures(text)?;
        let (prefix, width) = (&range[1], range[2].len());
        let (from, to): (usize, usize) = (range[2].parse().ok()?, range[4].parse().ok()?);
        let find = |number: usize| self.find(&format!("{prefix}{number:0width$}"));
        let fits = self.has_ranges
            && ["", prefix].contains(&&range[3])
            && (1..DEPENDENCIES_PER_TASK).contains(&to.checked_sub(from)?);
        find(from).and(find(to)).filter(|_| fits)?;
        Some((from..=to).take_while(|_| self.budget.spend(1)).filter_map(find).collect())
    }

    /// MS Project's `1FS+2d`, and whether it joins a finish to a start as our dependencies do.
    fn link(&self, text: &str) -> Option<(Reference, bool)> {
        let link = pattern!(
            r"(?i)^(.*?[0-9]) ?(?:(FS|SS|FF|SF) ?(?:[+-] ?[0-9].*)?|\+ ?[0-9.]+ ?[^0-9.].*)$"
        )
        .captures(text)?;
        let is_usual = link.get(2).is_none_or(|kind| kind.as_str().eq_ignore_ascii_case("FS"));
        Some((self.find(&link[1])?, is_usual))
    }

    /// A cell is one name, or else a list.
    fn all(
        &self,
        cell: &str,
        task: &mut PlanTask,
        label: &str,
        findings: &mut Vec<Finding>,
    ) -> Vec<Reference> {
        if let Some(one) = self.find(cell) {
            return vec![one];
        }
        let is_run = |item: &str| {
            self.find(item).is_none() && item.split(' ').all(|word| word.contains(char::is_numeric))
        };
        let split = |item| if is_run(item) { item.split(' ').collect() } else { vec![item] };
        let (mut references, mut says_more) = (Vec::new(), false);
        for item in items(cell).flat_map(split) {
            if let Some(one) = self.find(item) {
                references.push(one);
            } else if let Some((one, is_usual)) = self.link(&narrowed(item)) {
                references.push(one);
                says_more = true;
                if !is_usual {
                    findings.push(Finding::new(FindingKind::OtherLink, &task.label(), item));
                }
            } else {
                let unknown = || vec![Reference::Id(item.to_owned())];
                references.extend(self.range(&narrowed(item)).unwrap_or_else(unknown));
            }
        }
        if says_more {
            task.describe_as(label, cell);
        }
        references
    }
}
