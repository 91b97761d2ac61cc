//! Reads a call's arguments against their declarations, dropping nothing in silence.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use serde::de::{DeserializeOwned, Deserializer};
use serde_json::{Map, Value};
use workflow_base::wording::{is_typo, list, nearest, quote};
use workflow_core::model::{Counted, limits};
use workflow_core::{Error, Result};

use super::coerce::{self, is_absent, is_absent_word, is_hollow};
use super::task::{self, TASK_FIELDS};
use super::{Field, Kind, pairs};

/// Where the prose of an unknown argument goes.
#[derive(Clone, Copy)]
pub(crate) enum Prose {
    Refused,
    Joins { field: &'static str, shown_as: &'static str },
}

const INTO_DESCRIPTION: Prose = Prose::Joins { field: "remarks", shown_as: "description" };

/// Arguments under their own names and of their declared types. Absent ones are not there.
#[derive(Clone)]
pub(crate) struct Arguments {
    values: Map<String, Value>,
    unknown_names: BTreeSet<String>,
    /// The texts that were given as `""`.
    pub blank_texts: BTreeSet<&'static str>,
    pub warnings: Vec<String>,
}

impl Arguments {
    pub(crate) fn read(fields: &[Field], prose: Prose, given: Map<String, Value>) -> Result<Self> {
        let mut reader = Reader::default();
        let values = reader.object(fields, prose, given)?;
        let unknown_names = std::mem::take(&mut reader.unknown_names);
        let blank_texts = std::mem::take(&mut reader.blank_texts);
        Ok(Self { values, unknown_names, blank_texts, warnings: reader.warnings() })
    }

    /// For an error about what is missing, which may have come under another name.
    pub(crate) fn with_unknown_names(&self, error: Error) -> Error {
        with_unknown(error, self.unknown_names.iter())
    }

    pub(crate) fn optional(&self, name: &str) -> Option<&str> {
        self.values.get(name)?.as_str()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.values.insert(name.to_owned(), value.into());
    }

    /// The others, in the order of their names.
    pub(crate) fn without(&self, names: &[&str]) -> BTreeMap<&String, &Value> {
        self.values.iter().filter(|(name, _)| !names.contains(&name.as_str())).collect()
    }

    pub(crate) fn longest_list(&self) -> usize {
        self.values.values().filter_map(Value::as_array).map(Vec::len).max().unwrap_or_default()
    }

    /// For an argument declared as required.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.optional(name).unwrap_or_default()
    }

    pub(crate) fn get<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        self.values.get(name).map_or_else(|| Ok(T::default()), typed)
    }

    /// All the arguments as one of the core's requests.
    pub(crate) fn all<T: DeserializeOwned>(&self) -> Result<T> {
        typed(&self.values)
    }
}

fn typed<'a, T: DeserializeOwned>(value: impl Deserializer<'a>) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::invalid(error.to_string()))
}

#[derive(Default)]
struct Reader {
    /// How often each warning arose. A plan can repeat one mistake in every task.
    unknown: BTreeMap<String, usize>,
    unknown_names: BTreeSet<String>,
    blank_texts: BTreeSet<&'static str>,
    /// JSON inside strings escapes the transport's count of nesting.
    nested_tasks: usize,
    /// Counted here too, since a million short tasks fit in a message and cost gigabytes to read.
    tasks: usize,
}

const LISTED_WARNINGS: usize = 10;

impl Reader {
    fn warnings(self) -> Vec<String> {
        let total = self.unknown.len();
        let listed = self.unknown.into_iter().take(LISTED_WARNINGS);
        let listed = listed.map(|(it, n)| if n > 1 { format!("{it} ({n} times)") } else { it });
        let rest =
            (total > LISTED_WARNINGS).then(|| format!("… ({total} unknown arguments in all)"));
        listed.chain(rest).collect()
    }

    fn object(
        &mut self,
        fields: &[Field],
        prose: Prose,
        given: Map<String, Value>,
    ) -> Result<Map<String, Value>> {
        let takes = |name| fields.iter().any(|field| field.name == name);
        let in_task = if takes("task") { TASK_FIELDS } else { &[] };
        for (name, _) in given.iter().filter(|(_, value)| *value == "") {
            let name = name.to_snake_case();
            let mut texts = fields.iter().chain(in_task).filter(|it| matches!(it.kind, Kind::Text));
            self.blank_texts.extend(texts.find(|it| it.answers_to(&name)).map(|it| it.name));
        }
        let (mut known, mut strays) = sort_by_field(fields, given);
        strays.keys().try_for_each(|name| refuse_typo(fields, name))?;
        if takes("task") {
            task::gather(&mut known, &mut strays, takes("tasks"))?;
        }

        let mut values = Map::new();
        for field in fields {
            let given = known.shift_remove(field.name);
            let value = given.map(|value| self.value(field.kind, value)).transpose();
            match value.map_err(|error| error.at(field.name))?.flatten() {
                Some(value) => drop(values.insert(field.name.to_owned(), value)),
                None if field.stand_in.is_some_and(|other| known.contains_key(other)) => {}
                None if field.is_required => return Err(missing(field, &strays)),
                None => {}
            }
        }
        for (name, value) in strays {
            self.stray(fields, prose, &name, &value, &mut values)?;
        }
        Ok(values)
    }

    fn stray(
        &mut self,
        fields: &[Field],
        prose: Prose,
        name: &str,
        value: &Value,
        values: &mut Map<String, Value>,
    ) -> Result<()> {
        let snake = name.to_snake_case();
        let near = nearest(&snake, fields, |field| field.name);
        let near = list(near.iter().map(|field| field.name));
        let warning = match prose {
            _ if !holds_prose(value) => {
                format!("Ignored the unknown argument {}. Nearest: {near}.", quote(name))
            }
            Prose::Joins { field, shown_as } => {
                let text = coerce::as_text(value.clone()).unwrap_or_else(|_| value.to_string());
                let earlier =
                    values.get(field).and_then(Value::as_str).map(|text| format!("{text}\n\n"));
                values.insert(
                    field.to_owned(),
                    format!("{}{name}: {text}", earlier.unwrap_or_default()).into(),
                );
                format!("The unknown argument {} was added to the {shown_as}.", quote(name))
            }
            Prose::Refused => {
                return Err(Error::invalid(format!(
                    "{} is not an argument here, and its text would be lost. Move the text or \
                     leave it out. Nearest: {near}.",
                    quote(name)
                )));
            }
        };
        *self.unknown.entry(warning).or_default() += 1;
        self.unknown_names.insert(name.to_owned());
        Ok(())
    }

    /// `None` for a value that turns out to hold nothing.
    fn value(&mut self, kind: Kind, value: Value) -> Result<Option<Value>> {
        Ok(Some(match kind {
            Kind::Text => match coerce::as_text(value)? {
                text if text.is_empty() => return Ok(None),
                text => text.into(),
            },
            Kind::Title | Kind::Name => coerce::as_line(value)?.into(),
            Kind::Integer => coerce::as_integer(value, i64::MIN)?.into(),
            Kind::Count => coerce::as_integer(value, 1)?.into(),
            Kind::Seconds => coerce::as_integer(value, 0)?.into(),
            Kind::Minutes => coerce::as_minutes(value)?.into(),
            Kind::Flag => coerce::as_flag(value)?.into(),
            Kind::Word(_, read) => read(&coerce::as_line(value)?)?.into(),
            Kind::TableSchema => coerce::as_table_schema(value)?.into(),
            Kind::Pairs => pairs::read(value)?.into(),
            Kind::Task => {
                self.nested_tasks += 1;
                // Each is an object in a list.
                limits::check(Counted::Nesting, 2 * self.nested_tasks)?;
                let task = self.object(TASK_FIELDS, INTO_DESCRIPTION, coerce::as_task(value)?)?;
                self.nested_tasks -= 1;
                task.into()
            }
            Kind::Texts | Kind::Names | Kind::Tasks => return self.list(kind, value),
        }))
    }

    fn list(&mut self, kind: Kind, value: Value) -> Result<Option<Value>> {
        let given = coerce::as_list(value, !matches!(kind, Kind::Texts))?;
        // `[]` clears a list, but `["null"]` is a client's way of saying nothing.
        if !given.is_empty() && given.iter().all(is_absent_word) {
            return Ok(None);
        }
        if matches!(kind, Kind::Tasks) {
            self.tasks += given.len();
            limits::check(Counted::TasksInCall, self.tasks)?;
        }
        let mut items = Vec::with_capacity(given.len());
        for (index, item) in given.into_iter().enumerate() {
            let at = |error: Error| error.at(format_args!("[{index}]"));
            match (kind, item) {
                // Skipping an empty task would shift the positions that dependencies name.
                (Kind::Tasks, item) => items.extend(self.value(Kind::Task, item).map_err(at)?),
                (Kind::Names, item) if is_absent_word(&item) => {}
                (Kind::Names, item) => {
                    let names = coerce::split_ids(coerce::as_line(item).map_err(at)?);
                    items.extend(names.into_iter().map(Value::from));
                }
                (_, item) if is_absent(&item) => {}
                (_, text @ Value::String(_)) => items.push(text),
                (_, other) => items.push(other.to_string().into()),
            }
        }
        Ok(Some(items.into()))
    }
}

/// Splits what was given into declared fields, under their own names, and strays. Where two
/// spellings of a field disagree, its own name wins and the other is a stray.
fn sort_by_field(
    fields: &[Field],
    given: Map<String, Value>,
) -> (Map<String, Value>, Map<String, Value>) {
    let (exact, others): (Vec<_>, Vec<_>) =
        given.into_iter().partition(|(name, _)| fields.iter().any(|field| field.name == name));
    let (mut known, mut strays) = (Map::new(), Map::new());
    for (name, value) in exact.into_iter().chain(others).filter(|(_, value)| !is_absent(value)) {
        let snake = name.to_snake_case();
        match fields.iter().find(|field| field.answers_to(&snake)) {
            Some(field)
                if !matches!(field.kind, Kind::Text | Kind::Title) && is_absent_word(&value) => {}
            Some(field) if !known.contains_key(field.name) => {
                drop(known.insert(field.name.to_owned(), value))
            }
            Some(field) if known[field.name] == value || is_hollow(&value) => {}
            Some(field) if is_hollow(&known[field.name]) => known[field.name] = value,
            _ => drop(strays.insert(name, value)),
        }
    }
    (known, strays)
}

/// Going on without it would drop what the caller meant, such as a review or a dependency.
fn refuse_typo(fields: &[Field], name: &str) -> Result<()> {
    let typed = name.to_snake_case();
    let is_meant = |it: &&Field| it.aliases.iter().chain([&it.name]).any(|it| is_typo(&typed, it));
    match fields.iter().find(is_meant) {
        Some(meant) if !fields.iter().any(|field| field.answers_to(&typed)) => Err(Error::invalid(
            format!("{} is not an argument here. Write {}.", quote(name), meant.name),
        )),
        _ => Ok(()),
    }
}

fn missing(field: &Field, strays: &Map<String, Value>) -> Error {
    let shape = match field.kind {
        Kind::Names => "a list of strings",
        _ => "a string",
    };
    let error = Error::invalid(format!("is required. Pass it as {shape}.")).at(field.name);
    with_unknown(error, strays.keys())
}

fn with_unknown<'a>(error: Error, names: impl Iterator<Item = &'a String>) -> Error {
    match list(names.map(|name| quote(name))) {
        names if names.is_empty() => error,
        names => error.followed_by(format!("Not arguments here: {names}.")),
    }
}

/// Prose is more than one plain word: several words, a link, or a script that has no spaces.
fn holds_prose(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.split_whitespace().nth(1).is_some() || text.contains("://") || !text.is_ascii()
        }
        Value::Array(items) => items.iter().any(holds_prose),
        Value::Object(fields) => fields.values().any(holds_prose),
        _ => false,
    }
}
