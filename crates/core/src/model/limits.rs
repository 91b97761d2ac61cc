//! The sizes past which input is refused with `too_large`.

use super::{At, Counted, Error, Invalid, Result, TooLarge, Wanted};

pub const MESSAGE_BYTES: usize = 8 * 1024 * 1024;

pub(crate) const NESTING: usize = 64;

pub const NAME_CHARACTERS: usize = 500;

pub(crate) const TEXT_BYTES: usize = 256 * 1024;

pub const TASKS_PER_CALL: usize = 5_000;

pub const TASKS_PER_WORKFLOW: usize = 100_000;

pub const DEPENDENCIES_PER_TASK: usize = 1_000;

/// A group that waits for a group makes one for each pair of their tasks.
pub const DEPENDENCIES_PER_CALL: usize = 20_000;

pub(crate) const IMPORT_BYTES: u64 = 256 * 1024 * 1024;

/// Of an id, a note or a position that comes from outside. It leaves room to count on.
pub(crate) const HIGHEST_NUMBER: u32 = 1_000_000_000;

pub(crate) const PEOPLE_PER_WORKFLOW: usize = 1_000;

/// What one commit of a shared workflow may hold.
pub const COMMIT_BYTES: u64 = 256 * 1024 * 1024;

const FILES_PER_PICK: usize = 2_000;

/// A larger file is not read.
pub(crate) const OUTLINED_BYTES: u64 = 2 * 1024 * 1024;

/// Past this, a briefing or a completion leaves its further files until they are asked for.
pub(crate) const OUTLINED_BYTES_PER_CALL: u64 = 1024 * 1024;

/// Of a task's `files`, how many are held against other globs, each of which costs a comparison.
pub(crate) const COMPARED_FILES: usize = 200;

/// Of a task's changes, how many its evidence and its output name. Its patch holds them all.
pub(crate) const LISTED_CHANGES: usize = 500;

/// No system opens a longer path, so one is kept as text and never resolved or expanded.
pub(crate) const PATH_BYTES: usize = 4096;

/// The most that a claim's briefing may cost in the worst case, to be sent in one reply.
pub(crate) const WHOLE_REPLY_TOKENS: usize = 6_000;

/// Refuses a `count` that is past its limit.
pub fn check(counted: Counted, count: usize) -> Result<()> {
    let limit = match counted {
        Counted::MessageBytes | Counted::TemplateBytes => MESSAGE_BYTES,
        Counted::Nesting => NESTING,
        Counted::NameCharacters | Counted::QueryCharacters => NAME_CHARACTERS,
        Counted::FieldNameCharacters => 2 * NAME_CHARACTERS,
        Counted::TextBytes | Counted::DdlBytes => TEXT_BYTES,
        Counted::ImportBytes => IMPORT_BYTES as usize,
        Counted::CommitBytes => COMMIT_BYTES as usize,
        Counted::TasksInCall | Counted::TasksInTemplate => TASKS_PER_CALL,
        Counted::TasksInWorkflow => TASKS_PER_WORKFLOW,
        // Each copy keeps to the limit, so several that add at once can pass it together.
        Counted::TasksInSharedWorkflow => 2 * TASKS_PER_WORKFLOW,
        Counted::Dependencies => DEPENDENCIES_PER_TASK,
        Counted::DependenciesInCall | Counted::DependenciesHandedOn => DEPENDENCIES_PER_CALL,
        Counted::PickedFiles => FILES_PER_PICK,
    };
    if count <= limit { Ok(()) } else { Err(TooLarge::OverLimit { counted, count, limit }.into()) }
}

/// As much of `text` as a name can hold.
pub fn start_for_name(text: &str) -> &str {
    &text[..text.char_indices().nth(NAME_CHARACTERS).map_or(text.len(), |(at, _)| at)]
}

/// A required name, trimmed.
pub(crate) fn name(raw: &str) -> Result<String> {
    optional_name(Some(raw))?.ok_or_else(|| empty(Wanted::Name))
}

pub(crate) fn empty(wanted: Wanted) -> Error {
    Invalid::Empty { wanted }.into()
}

/// A name that may be absent; a blank one is absent.
pub(crate) fn optional_name(raw: Option<&str>) -> Result<Option<String>> {
    let name = raw.unwrap_or_default().trim();
    check(Counted::NameCharacters, name.chars().count())?;
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

pub(crate) fn text(text: &str) -> Result<String> {
    check(Counted::TextBytes, text.len())?;
    Ok(text.to_owned())
}

/// A list of texts, without its blank items. The limit is on the whole list.
pub(crate) fn texts(items: &[String]) -> Result<Vec<String>> {
    check(Counted::TextBytes, items.iter().map(String::len).sum())?;
    Ok(items.iter().filter(|item| !item.trim().is_empty()).cloned().collect())
}

pub(crate) fn check_dependency_count(count: usize) -> Result<()> {
    check(Counted::Dependencies, count).at("dependencies")
}
