//! Traces one table through a project's scripts, and compares the saved schema with each version.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::Schema;
use super::order::place_of;
use super::rows::{SchemaRow, TYPE};
use super::script::is_in_word;
use super::steps::{ScriptSteps, TableEffect};
use super::table::Table;

pub struct Script {
    pub path: String,
    pub text: String,
}

#[derive(Debug)]
pub struct TableTrace {
    /// A text that changes whenever what the scripts say of the table does. `None` if they say
    /// nothing.
    pub account: Option<String>,
    pub saved_is: TableMatch,
    /// The table as they leave it, with the saved notes. `None` if they drop it, disagree on it,
    /// or do something to it that cannot be read.
    pub latest: Option<Schema>,
    /// They leave it with other columns than the saved ones, or may do.
    pub is_contradicted: bool,
}

/// Which of the versions that the scripts give a table is the saved one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TableMatch {
    Latest,
    Earlier,
    None,
}

/// A project's scripts, in the order in which they run.
pub struct Scripts(Vec<Arc<ScriptSteps>>);

impl Scripts {
    pub fn read(mut scripts: Vec<Script>) -> Self {
        scripts.sort_by_cached_key(|script| place_of(&script.path));
        Self(scripts.iter().map(ScriptSteps::of).collect())
    }

    /// For each script, what it may do to the table.
    fn effects_on(&self, table: &str) -> Vec<Vec<&TableEffect>> {
        let table = table.to_lowercase();
        let own_name = table.rsplit('.').next().unwrap_or_default();
        let mut scripts = Vec::new();
        for steps in &self.0 {
            let steps = steps.0.iter().filter(|step| match (&step.table, &step.effect) {
                (Some(named), _) => *named == table,
                (None, TableEffect::Unread { text, head }) => names(&text[..*head], own_name),
                (None, _) => true,
            });
            scripts.push(steps.map(|step| &step.effect).collect::<Vec<_>>());
        }
        scripts.retain(|effects| !effects.is_empty());
        // `schema.sql` runs before the migrations beside it, wherever its name sorts.
        if let Some(first) = scripts.iter().position(|effects| makes_table(effects)) {
            scripts[..=first].rotate_right(1);
            for earlier in &mut scripts[1..=first] {
                earlier.retain(|effect| {
                    matches!(effect, TableEffect::Alter(..) | TableEffect::Unread { .. })
                });
            }
        }
        scripts
    }

    pub fn trace(&self, name: &str, saved: &Schema) -> TableTrace {
        let (scripts, saved) = (self.effects_on(name), Table::of(name.to_owned(), saved.clone()));
        let is_made = scripts.first().is_some_and(|effects| makes_table(effects));
        // Scripts that only alter a table start from the saved one.
        let mut replay =
            TableReplay { table: (!is_made).then(|| saved.clone()), ..TableReplay::default() };
        let (shape, mut matched) = (saved.shape(), (!is_made).then_some(0));
        let mut is_latest = true;
        for (at, effects) in scripts.iter().enumerate() {
            if replay.run(effects) {
                is_latest = replay.table.as_ref().is_some_and(|table| table.shape() == shape);
            }
            matched = if is_latest { Some(at + 1) } else { matched };
        }

        let is_certain = replay.rivals.is_empty() && replay.unread.is_empty();
        let latest = is_certain.then(|| {
            let mut rest = match matched.filter(|_| !is_latest) {
                Some(_) => TableReplay { table: Some(saved.clone()), ..TableReplay::default() },
                None => TableReplay { former: Some(saved.clone()), ..TableReplay::default() },
            };
            let start = matched.filter(|_| !is_latest).unwrap_or(0);
            scripts[start..].iter().for_each(|effects| _ = rest.run(effects));
            let mut table = rest.table?;
            // A file that was edited in place may have renamed a column to what the saved one is.
            if start == 0 {
                table.keep_notes_of(&saved);
            }
            Some(table.into_schema())
        });
        let is_silent = !is_made && is_latest && is_certain;
        let mut ends = replay.rivals;
        let is_dropped = replay.table.is_none();
        ends.extend(replay.table);
        let is_contradicted = is_dropped
            || !replay.unread.is_empty()
            || (!is_silent && ends.iter().any(|end| contradicts(end, &saved)));
        let ends: Vec<Value> = ends.into_iter().map(|end| end.into_schema().into()).collect();
        TableTrace {
            account: (!is_silent).then(|| json!([ends, replay.unread]).to_string()),
            saved_is: match matched {
                Some(_) if !is_latest => TableMatch::Earlier,
                Some(_) if is_made => TableMatch::Latest,
                _ => TableMatch::None,
            },
            latest: latest.flatten(),
            is_contradicted,
        }
    }
}

/// One table, as scripts are run on it.
#[derive(Default)]
struct TableReplay<'a> {
    table: Option<Table>,
    /// What it was before it was dropped, for its notes.
    former: Option<Table>,
    /// Versions that a later script made anew without dropping them, as a fixture does.
    rivals: Vec<Table>,
    /// The texts whose effect on it is not known.
    unread: Vec<&'a str>,
}

impl<'a> TableReplay<'a> {
    /// Returns whether it may have changed the table. Most renames are of other tables.
    fn run(&mut self, effects: &[&'a TableEffect]) -> bool {
        let mut has_changed =
            effects.iter().any(|effect| !matches!(effect, TableEffect::Repoint(_)));
        let mut rival = self.table.as_ref().filter(|_| makes_table(effects)).cloned();
        for effect in effects {
            match (effect, &mut self.table) {
                (TableEffect::Make(made), table) => {
                    let mut made = (**made).clone();
                    table.iter().chain(&self.former).for_each(|old| made.keep_notes_of(old));
                    *table = Some(made);
                }
                (TableEffect::Drop { if_exists }, table) => {
                    self.former = table.take().or(self.former.take());
                    rival = rival.filter(|_| *if_exists);
                }
                (TableEffect::Unread { text, .. }, _) => self.unread.push(text),
                (TableEffect::Alter(changes, sql), table) => {
                    if table.as_mut().is_none_or(|table| table.catch_up(changes).is_err()) {
                        self.unread.push(sql);
                    }
                }
                (TableEffect::AlterIndex(index, change), Some(table)) if table.may_own(index) => {
                    _ = table.apply(change.clone());
                }
                (TableEffect::Repoint(renaming), Some(table)) => {
                    has_changed |= table.follow(renaming)
                }
                (TableEffect::AlterIndex(..) | TableEffect::Repoint(_), _) => {}
            }
        }
        let shape = || self.table.as_ref().map(Table::shape);
        self.rivals.extend(rival.filter(|rival| Some(rival.shape()) != shape()));
        has_changed
    }
}

fn makes_table(effects: &[&TableEffect]) -> bool {
    effects.iter().any(|effect| matches!(effect, TableEffect::Make(_)))
}

fn names(text: &str, table: &str) -> bool {
    text.match_indices(table).any(|(at, found)| {
        !text[..at].ends_with(is_in_word) && !text[at + found.len()..].starts_with(is_in_word)
    })
}

/// A schema that a model wrote may say less of a column's type than its SQL does, but nothing else.
fn contradicts(table: &Table, saved: &Table) -> bool {
    let words = |column: &SchemaRow| -> HashSet<String> {
        let words = column.text(TYPE).split(|c| !is_in_word(c)).filter(|word| !word.is_empty());
        words.map(|word| word.to_lowercase().replace("integer", "int")).collect()
    };
    let (columns, saved) = (&table.columns, &saved.columns.rows);
    let fits = |saved: &SchemaRow| match columns.position(&saved.name) {
        Ok(Some(at)) => words(saved).is_subset(&words(&columns.rows[at])),
        _ => false,
    };
    columns.rows.len() != saved.len() || !saved.iter().all(fits)
}
