//! Where a task stands in the order of work. It is finer than its kind, and never shown.

use WorkStage::*;

use super::lexicon::{Cue, NameWord, WordClass, words};
use crate::model::{Task, WorkKind};

/// In the order in which work is usually done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WorkStage {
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

impl WorkStage {
    /// `name` holds the words of the task's name.
    pub(super) fn of(task: &Task, kind: WorkKind, name: &[NameWord]) -> Self {
        let written_type = words(task.kind.as_deref().unwrap_or_default());
        let says_review = |words: &[NameWord]| words.iter().any(|w| w.cue() == Some(Cue::Review));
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
            WorkKind::Backend => layer().unwrap_or(Backend),
            WorkKind::Frontend => Frontend,
            WorkKind::Test => Test,
            WorkKind::Docs => Docs,
            WorkKind::Release => Release,
            WorkKind::Fix => Fix,
            WorkKind::Refactor => Refactor,
            // With a subject it may be a feature, as "Product reviews" is.
            WorkKind::Other if name.iter().any(|word| word.class == WordClass::Subject) => Other,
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
}

fn layer_of(word: &NameWord) -> Option<WorkStage> {
    match word.cue()? {
        Cue::Table => Some(Table),
        Cue::Entity => Some(Entity),
        Cue::Repository => Some(Repository),
        Cue::Service => Some(Service),
        Cue::Endpoint => Some(Endpoint),
        _ => None,
    }
}

/// The layer that a word speaks of, as one in "Order API tests" does.
pub(super) fn named_by(word: &NameWord) -> Option<WorkStage> {
    layer_of(word).or_else(|| match WorkKind::of(None, &word.written) {
        WorkKind::Frontend => Some(Frontend),
        WorkKind::Backend => Some(Endpoint),
        _ => None,
    })
}

/// The last layer of the first phrase.
fn main_layer(words: &[NameWord]) -> Option<WorkStage> {
    let phrase = words.iter().take_while(|word| !WorkKind::ends_phrase(&word.written));
    phrase.fold(None, |before, word| match before {
        // In "UserMapper接口" it is the language's interface.
        Some(Repository | Service) if word.written == "接口" => before,
        _ => layer_of(word).or(before),
    })
}
