//! Traces one table through a project's scripts, and compares the saved schema with each version.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::Schema;
use super::limits::{DdlLimit, work};
use super::order::place_of;
use super::rows::{SchemaRow, TYPE};
use super::script::is_in_word;
use super::steps::{Key, ScriptSteps, TableEffect};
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

impl TableTrace {
    /// As for scripts that cannot be read.
    fn over_limit() -> Self {
        let account = Some(DdlLimit::Work.text().to_owned());
        Self { account, saved_is: TableMatch::None, latest: None, is_contradicted: true }
    }
}

/// Which of the versions that the scripts give a table is the saved one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TableMatch {
    Latest,
    Earlier,
    None,
}

/// A project's scripts, in the order in which they run.
pub struct Scripts {
    scripts: Vec<Arc<ScriptSteps>>,
    /// Sorted, each with the positions of its script and step.
    keys: Vec<(u64, usize, usize)>,
    /// The steps left to all traces together, besides those that each gets for its saved table.
    work_left: AtomicUsize,
}

impl Scripts {
    pub fn read(mut scripts: Vec<Script>) -> Self {
        scripts.sort_by_cached_key(|script| place_of(&script.path));
        let work_left = work::for_script(scripts.iter().map(|it| it.text.len()).sum()).into();
        let scripts: Vec<_> = scripts.iter().map(ScriptSteps::of).collect();
        let mut keys = Vec::new();
        for (script, steps) in scripts.iter().enumerate() {
            keys.extend(steps.keys.iter().map(|(key, step)| (*key, script, *step)));
        }
        keys.sort_unstable();
        Self { scripts, keys, work_left }
    }

    /// The positions of the steps that may concern the table.
    fn steps_on(&self, saved: &Table) -> BTreeSet<(usize, usize)> {
        let table = saved.name.to_lowercase();
        let own_name = table.rsplit('.').next().unwrap_or_default();
        let word = own_name.split(|c| !is_in_word(c)).max_by_key(|it| it.len()).unwrap_or_default();
        let mut wanted =
            vec![Key::Table.of(&table), Key::IndexStart.of(own_name), Key::Word.of(word)];
        wanted.extend(saved.mentions().map(|name| Key::Mention.of(name)));
        let (mut seen, mut found) = (HashSet::new(), BTreeSet::new());
        while let Some(key) = wanted.pop() {
            if !seen.insert(key) {
                continue;
            }
            let rest = &self.keys[self.keys.partition_point(|it| it.0 < key)..];
            for &(_, script, step) in rest.iter().take_while(|it| it.0 == key && work::left() > 0) {
                work::spend(200);
                let effect = &self.scripts[script].all[step].effect;
                let concerns = match effect {
                    TableEffect::Unread { head, .. } if word != own_name => names(head, own_name),
                    _ => true,
                };
                if concerns && found.insert((script, step)) {
                    wanted.extend(effect.mentions().into_iter().map(|name| Key::Mention.of(name)));
                }
            }
        }
        found
    }

    /// For each script, what it may do to the table.
    fn effects_on(&self, saved: &Table) -> Vec<Vec<&TableEffect>> {
        let steps = Vec::from_iter(self.steps_on(saved));
        let effect = |&(script, step): &(usize, usize)| &self.scripts[script].all[step].effect;
        let mut scripts: Vec<Vec<_>> =
            steps.chunk_by(|a, b| a.0 == b.0).map(|own| own.iter().map(effect).collect()).collect();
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
        let saved = Table::of(name.to_owned(), saved.clone());
        let shared = self.work_left.load(Ordering::Relaxed);
        work::start(shared.saturating_add(work::for_bytes(saved.bytes() + 200)));
        let trace = self.replay(&saved);
        self.work_left.fetch_min(work::left(), Ordering::Relaxed);
        work::check().map_or_else(|_| TableTrace::over_limit(), |()| trace)
    }

    fn replay(&self, saved: &Table) -> TableTrace {
        let scripts = self.effects_on(saved);
        let is_made = scripts.first().is_some_and(|effects| makes_table(effects));
        // Scripts that only alter a table start from the saved one.
        let mut replay =
            TableReplay { table: (!is_made).then(|| saved.clone()), ..TableReplay::default() };
        let mut matched = (!is_made).then_some(0);
        let mut is_latest = true;
        for (at, effects) in scripts.iter().enumerate() {
            if replay.run(effects) {
                is_latest = replay.table.as_ref().is_some_and(|table| table.has_shape_of(saved));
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
                table.keep_notes_of(saved);
            }
            Some(table.into_schema())
        });
        let is_silent = !is_made && is_latest && is_certain;
        let mut ends = replay.rivals;
        let is_dropped = replay.table.is_none();
        ends.extend(replay.table);
        let is_contradicted = is_dropped
            || !replay.unread.is_empty()
            || (!is_silent && ends.iter().any(|end| contradicts(end, saved)));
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
        if work::check().is_err() {
            return false;
        }
        let mut has_changed =
            effects.iter().any(|effect| !matches!(effect, TableEffect::Repoint(_)));
        let mut rival = self.table.as_ref().filter(|_| makes_table(effects)).cloned();
        for effect in effects.iter().take_while(|_| work::check().is_ok()) {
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
                (TableEffect::Unread { quote, .. }, _) => {
                    work::spend(5 * quote.len());
                    self.unread.push(quote);
                }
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
        let is_same = |rival: &Table| self.table.as_ref().is_some_and(|it| it.has_shape_of(rival));
        self.rivals.extend(rival.filter(|rival| !is_same(rival)));
        has_changed
    }
}

fn makes_table(effects: &[&TableEffect]) -> bool {
    effects.iter().any(|effect| matches!(effect, TableEffect::Make(_)))
}

fn names(text: &str, table: &str) -> bool {
    work::spend(2 * text.len());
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
    let (columns, saved) = (&table.columns, &saved.columns);
    let fits = |saved: &SchemaRow| match columns.position(&saved.name) {
        Ok(Some(at)) => words(saved).is_subset(&words(&columns[at])),
        _ => false,
    };
    columns.len() != saved.len() || !saved.iter().all(fits)
}
