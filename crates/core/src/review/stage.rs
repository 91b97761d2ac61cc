//! Where a task stands in the order of work. It is finer than its kind, and never shown.

use super::routes;
use super::vocabulary::{Class, Cue, Word, words};
use crate::plan::Task;
use crate::schedule::WorkKind;
use Stage::*;

/// In the order in which work is usually done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Research,
    Setup,
    Table,
    Entity,
    Repository,
    Service,
    /// Of no known layer.
    Backend,
    Endpoint,
    Other,
    Frontend,
    Fix,
    Refactor,
    Test,
    Docs,
    Review,
    Release,
}

impl Stage {
    /// `name` holds the words of the task's name.
    pub(super) fn of(task: &Task, kind: WorkKind, name: &[Word]) -> Self {
        let written_type = words(task.kind.as_deref().unwrap_or_default());
        let says_review = |words: &[Word]| words.iter().any(|w| w.cue() == Some(Cue::Review));
        let layer = || {
            let by_name = WorkKind::of(None, &task.name);
            let tells = matches!(by_name, WorkKind::Database | WorkKind::Backend);
            main_layer(name).filter(|_| tells).or_else(|| main_layer(&written_type))
        };
        match kind {
            WorkKind::Research => Research,
            _ if written_type.last().is_some_and(|last| last.cue() == Some(Cue::Review)) => Review,
            // The verb, which a "Review page" does not start with.
            _ if matches!(name, [verb, next, ..] if verb.written == "review" && next.written == "the") => {
                Review
            }
            WorkKind::Setup => Setup,
            WorkKind::Database => layer().filter(|layer| *layer <= Repository).unwrap_or(Table),
            WorkKind::Backend | WorkKind::Other if routes::is_served_by(&task.name) => Endpoint,
            WorkKind::Backend => layer().unwrap_or(Backend),
            WorkKind::Frontend => Frontend,
            WorkKind::Test => Test,
            WorkKind::Docs => Docs,
            WorkKind::Release => Release,
            WorkKind::Fix => Fix,
            WorkKind::Refactor => Refactor,
            // With a subject it may be a feature, as "Product reviews" is.
            WorkKind::Other if name.iter().any(|word| word.class == Class::Subject) => Other,
            WorkKind::Other if says_review(name) => Review,
            WorkKind::Other => Other,
        }
    }

    pub(super) fn kind(self) -> WorkKind {
        match self {
            Research => WorkKind::Research,
            Setup => WorkKind::Setup,
            Table | Entity | Repository => WorkKind::Database,
            Service | Backend | Endpoint => WorkKind::Backend,
            Frontend => WorkKind::Frontend,
            Fix => WorkKind::Fix,
            Refactor => WorkKind::Refactor,
            Test => WorkKind::Test,
            Docs => WorkKind::Docs,
            Release => WorkKind::Release,
            Other | Review => WorkKind::Other,
        }
    }

    /// Whether it builds on work of the stage `first`, if their subject is one.
    pub(super) fn follows(self, first: Self) -> bool {
        match self {
            Research | Setup => false,
            Table | Entity | Repository | Service => first < self,
            Backend | Other => first <= Repository,
            Endpoint => first <= Service,
            Frontend => first <= Endpoint,
            Fix | Refactor => first == Research,
            Test | Docs => (Table..=Refactor).contains(&first),
            Review => (Table..=Test).contains(&first),
            Release => (Setup..=Review).contains(&first),
        }
    }

    pub(super) fn is_closing(self) -> bool {
        self >= Test
    }

    /// The layers that a name speaks of, as "Order API tests" does of one.
    pub(super) fn named_in(name: &[Word]) -> Vec<Self> {
        if name.iter().any(|word| word.cue() == Some(Cue::BothEnds)) {
            return Vec::new();
        }
        // Only the last of a run counts: a "table component" is no table.
        let runs = name.chunk_by(|a, b| named_by(a).is_some() && named_by(b).is_some());
        runs.filter_map(|run| match named_by(run.last()?)? {
            layer @ (Frontend | Backend) => Some(layer),
            _ => main_layer(run),
        })
        .collect()
    }

    /// Whether it is what a name means by `layer`.
    pub(super) fn is_meant_by(self, layer: Self) -> bool {
        self == layer || (self.kind() == layer.kind() && [self, layer].contains(&Backend))
    }
}

fn layer_of(word: &Word) -> Option<Stage> {
    match word.cue()? {
        Cue::Table => Some(Table),
        Cue::Entity => Some(Entity),
        Cue::Repository => Some(Repository),
        Cue::Service => Some(Service),
        Cue::Endpoint => Some(Endpoint),
        _ => None,
    }
}

fn named_by(word: &Word) -> Option<Stage> {
    layer_of(word).or_else(|| match WorkKind::of(None, &word.written) {
        WorkKind::Frontend => Some(Frontend),
        WorkKind::Backend => Some(Backend),
        _ => None,
    })
}

/// The last layer of the first phrase.
fn main_layer(words: &[Word]) -> Option<Stage> {
    let phrase = words.iter().take_while(|word| !WorkKind::ends_phrase(&word.written));
    phrase.fold(None, |before, word| match before {
        // In "UserMapper接口" it is the language's interface.
        Some(Repository | Service) if word.written == "接口" => before,
        _ => layer_of(word).or(before),
    })
}
