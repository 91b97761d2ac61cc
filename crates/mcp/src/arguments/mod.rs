//! One declaration of each argument gives both its strict schema and its forgiving reader.

mod coerce;
mod pairs;
mod reader;
mod schema;
mod task;

use workflow_core::Result;
use workflow_replies::ToolSet;

pub(crate) use coerce::as_object;
pub(crate) use reader::{Arguments, Prose};
pub(crate) use schema::object_schema;

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub about: &'static str,
    pub is_required: bool,
    /// Another field that may be given in place of a required one. No schema says so.
    stand_in: Option<&'static str>,
    /// A field is read whether or not its schema is listed.
    listed_in: &'static [ToolSet],
    aliases: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// Free text of any length.
    Text,
    /// Free text that names something new.
    Title,
    /// An id, a key, a path or the like, where `"null"` means absent.
    Name,
    Texts,
    Names,
    Integer,
    Count,
    Minutes,
    Seconds,
    Flag,
    /// The words to list, and how to read any spelling of one.
    Word(&'static [&'static str], fn(&str) -> Result<&'static str>),
    Task,
    Tasks,
    TableSchema,
    /// Names with their values. Listed as `name=value` strings, since no client takes an open object.
    Pairs,
}

/// A [`Kind::Word`] for one of the core's vocabularies.
macro_rules! word {
    ($vocabulary:ty) => {
        $crate::arguments::word!($vocabulary, <$vocabulary>::WORDS)
    };
    ($vocabulary:ty, $listed:expr) => {
        $crate::arguments::Kind::Word($listed, |text| text.parse().map(<$vocabulary>::as_str))
    };
}
pub(crate) use word;

pub(crate) const fn field(name: &'static str, kind: Kind) -> Field {
    Field {
        name,
        kind,
        about: "",
        is_required: false,
        stand_in: None,
        listed_in: &[ToolSet::Standard, ToolSet::Lean],
        aliases: &[],
    }
}

impl Field {
    pub(crate) const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(crate) const fn required_without(self, other: &'static str) -> Self {
        Self { stand_in: Some(other), ..self.required() }
    }

    pub(crate) const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub(crate) const fn unlisted(self) -> Self {
        Self { listed_in: &[], ..self }
    }

    pub(crate) const fn not_in_lean(self) -> Self {
        Self { listed_in: &[ToolSet::Standard], ..self }
    }

    fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }
}
