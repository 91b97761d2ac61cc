//! How the names of templates and variables are compared, and how a name becomes a file's.

use std::path::Path;

use workflow_base::platform;

use crate::model::{Result, limits};

pub(super) const EXTENSION: &str = "json";

/// Four bytes each still fit the 255 that file systems allow.
const STEM_CHARACTERS: usize = 60;

fn is_refused_by_windows(c: char) -> bool {
    c.is_control() || r#"<>:"/\|?*"#.contains(c)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '-' | '_' | '.') || is_refused_by_windows(c)
}

/// `Bug fix`, `bug-fix` and `bugfix` fold to the same.
pub(super) fn fold(name: &str) -> String {
    name.chars().filter(|c| !is_separator(*c)).flat_map(char::to_lowercase).collect()
}

/// Windows opens a device for these, whatever the extension.
fn is_device(stem: &str) -> bool {
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|port| port.chars().count() == 1 && port.starts_with(char::is_numeric))
}

/// The name of the file for a title, without its extension. It is safe on every system.
pub(super) fn stem_for(title: &str) -> Result<String> {
    let title = title.to_lowercase();
    let words: Vec<&str> = title.split(is_separator).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(STEM_CHARACTERS).collect();
    match stem.trim_end_matches('-') {
        "" => Err(limits::empty("Give a name with a letter or a digit in it.")),
        stem if is_device(stem) => Ok(format!("{stem}-template")),
        stem => Ok(stem.to_owned()),
    }
}

/// The template's name, if this is the bare name of a template's file. Hidden files are what
/// editors and macOS leave behind.
pub(super) fn stem_of(file_name: &str) -> Option<&str> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    let is_bare = Path::new(file_name).file_name().is_some_and(|bare| bare == file_name);
    let is_refused = platform::HAS_WINDOWS_FILE_NAMES
        && (stem.contains(is_refused_by_windows) || is_device(&stem.to_lowercase()));
    let is_hidden = file_name.starts_with('.');
    (is_bare && !is_refused && !is_hidden && extension.eq_ignore_ascii_case(EXTENSION))
        .then_some(stem)
}
