//! Plans that are Markdown with checkboxes: spec-kit's, Kiro's, and any other checklist.
//!
//! They are read line by line. A CommonMark parser would take an item that is nested by one space
//! for a sibling, one that is nested by too many for code, and `[-]` for text.

mod checklist;
pub(super) mod front_matter;
mod kiro;
pub(super) mod lines;
mod mentions;
mod name;
mod numbering;
mod order;
mod outline;
mod spec_kit;
pub(super) mod tasks;

use std::borrow::Cow;
use std::path::Path;

use workflow_core::Result;
use workflow_core::model::SourceFormat;
use workflow_core::transfer::Plan;

use super::ReadOptions;
pub(super) use outline::Outline;

/// A pattern that is compiled on first use.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&[$($part),+].concat()).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
pub(super) use pattern;

/// Without what comes unseen with text from a web page or a terminal, and would hide a box or a
/// heading: no-break spaces, spaces of no width, and colour codes.
pub(super) fn cleaned(text: &str) -> Cow<'_, str> {
    let unseen = pattern!(r"[\u{a0}\u{202f}\u{200b}\u{feff}\x00]|\x1b\[[0-9;]*m");
    unseen.replace_all(text, |found: &regex::Captures| match &found[0] {
        "\u{a0}" | "\u{202f}" => " ",
        _ => "",
    })
}

/// `None` if the text has no checklist item.
pub(super) fn read(
    mut outline: Outline,
    file: &Path,
    options: ReadOptions,
) -> Option<Result<Plan>> {
    outline.first_item()?;
    if spec_kit::is_plan(&outline) {
        return Some(spec_kit::read(&outline, options.infers_order_in(SourceFormat::SpecKit)));
    }
    outline.promote_labels();
    Some(Ok(match kiro::is_plan(&outline, file) {
        true => kiro::read(&outline, options.infers_order_in(SourceFormat::Kiro)),
        false => checklist::read(&outline, options.infers_order_in(SourceFormat::Checklist)),
    }))
}
