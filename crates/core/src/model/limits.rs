//! The sizes past which input is refused with `too_large`.

use super::error::{At, Cause, Code, Error, Result};

pub const MESSAGE_BYTES: usize = 8 * 1024 * 1024;

pub const NESTING: usize = 64;

pub const NAME_CHARACTERS: usize = 500;

pub const TEXT_BYTES: usize = 256 * 1024;

pub const TASKS_PER_CALL: usize = 5_000;

pub const TASKS_PER_WORKFLOW: usize = 100_000;

pub const DEPENDENCIES_PER_TASK: usize = 1_000;

pub const IMPORT_BYTES: u64 = 256 * 1024 * 1024;

/// Of an id, a note or a position that comes from outside. It leaves room to count on.
pub(crate) const HIGHEST_NUMBER: u32 = 1_000_000_000;

pub(crate) const PEOPLE_PER_WORKFLOW: usize = 1_000;

/// What one commit of a shared workflow may hold.
pub const COMMIT_BYTES: u64 = 256 * 1024 * 1024;

/// A larger file is hashed, and not outlined.
pub const OUTLINED_BYTES: u64 = 2 * 1024 * 1024;

/// Of a task's `files`, how many are held against other globs, each of which costs a comparison.
pub(crate) const COMPARED_FILES: usize = 200;

/// No system opens a longer path, so one is kept as text and never resolved or expanded.
pub(crate) const PATH_BYTES: usize = 4096;

/// The most that a claim's briefing may cost in the worst case, to be sent in one reply.
pub(crate) const WHOLE_REPLY_TOKENS: usize = 6_000;

pub(crate) fn check_count(count: usize, limit: usize, what: &str, fix: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let reason = format!("{count} {what} is over the limit of {limit}. {fix}");
    Err(Error::new(Code::TooLarge, reason).because(Cause::OverLimit { count, limit }))
}

pub fn check_message_size(bytes: usize) -> Result<()> {
    check_count(
        bytes,
        MESSAGE_BYTES,
        "bytes in one message",
        "A message holds 8 MiB: split the call.",
    )
}

pub fn check_nesting(depth: usize) -> Result<()> {
    check_count(depth, NESTING, "levels of nesting", "Flatten it.")
}

pub(crate) fn check_import_size(bytes: u64) -> Result<()> {
    let fix = "An import holds 256 MiB: split it.";
    check_count(bytes as usize, IMPORT_BYTES as usize, "bytes in one import", fix)
}

pub fn check_tasks_in_call(count: usize) -> Result<()> {
    check_count(count, TASKS_PER_CALL, "tasks in one call", "Send the rest in further calls.")
}

/// As much of `text` as a name can hold.
pub fn start_for_name(text: &str) -> &str {
    &text[..text.char_indices().nth(NAME_CHARACTERS).map_or(text.len(), |(at, _)| at)]
}

/// A required name, trimmed.
pub(crate) fn name(raw: &str) -> Result<String> {
    optional_name(Some(raw))?.ok_or_else(|| empty("Give a short name."))
}

pub(crate) fn empty(fix: &str) -> Error {
    Error::invalid(format!("must not be empty. {fix}")).because(Cause::Empty)
}

/// A name that may be absent; a blank one is absent.
pub(crate) fn optional_name(raw: Option<&str>) -> Result<Option<String>> {
    let name = raw.unwrap_or_default().trim();
    let fix = "Shorten it; details belong in the description.";
    check_count(name.chars().count(), NAME_CHARACTERS, "characters", fix)?;
    Ok((!name.is_empty()).then(|| name.to_owned()))
}

pub(crate) fn text(text: &str) -> Result<String> {
    check_text_size(text.len())?;
    Ok(text.to_owned())
}

/// A list of texts, without its blank items. The limit is on the whole list.
pub(crate) fn texts(items: &[String]) -> Result<Vec<String>> {
    check_text_size(items.iter().map(String::len).sum())?;
    Ok(items.iter().filter(|item| !item.trim().is_empty()).cloned().collect())
}

pub(crate) fn check_text_size(bytes: usize) -> Result<()> {
    let fix = "A text field holds 256 KiB: put the rest in a file and name the file.";
    check_count(bytes, TEXT_BYTES, "bytes", fix)
}

pub(crate) fn check_ddl_size(bytes: usize) -> Result<()> {
    let fix = "A text field holds 256 KiB: dump the schema without its data, or send it in parts.";
    check_count(bytes, TEXT_BYTES, "bytes", fix)
}

pub(crate) fn check_dependency_count(count: usize) -> Result<()> {
    let fix = "Gather them under a parent task and depend on that.";
    check_count(count, DEPENDENCIES_PER_TASK, "dependencies on one task", fix).at("dependencies")
}
