//! Each state has a shape of its own, so that it reads in greyscale.

use workflow_core::model::Status;

use crate::export::sketch::state;
use crate::report::words::Words;

const RING: &str = r#"<circle cx="7" cy="7" r="5.75"/>"#;

/// `place` holds attributes, for an icon inside a drawing.
pub(super) fn icon(status: Status, is_ready: bool, place: &str) -> String {
    let (outline, mark) = match status {
        Status::Completed => (
            r#"<circle class="solid" cx="7" cy="7" r="6.5"/>"#,
            r#"<path class="cut" d="m4.3 7.2 1.9 1.9 3.5-3.9"/>"#,
        ),
        Status::Blocked => (
            r#"<path class="solid" d="M4.3.5h5.4l3.8 3.8v5.4l-3.8 3.8H4.3L.5 9.7V4.3z"/>"#,
            r#"<path class="cut" d="M7 3.8v3.6M7 10.1v.1"/>"#,
        ),
        Status::InProgress => (RING, r#"<path class="solid" d="M7 3.5a3.5 3.5 0 0 1 0 7z"/>"#),
        Status::Review => (RING, r#"<circle class="solid" cx="7" cy="7" r="2.5"/>"#),
        Status::Cancelled => (RING, r#"<path d="m5 5 4 4m0-4-4 4"/>"#),
        Status::Deferred => (RING, r#"<path d="M5.6 5v4m2.8-4v4"/>"#),
        Status::Pending if is_ready => (RING, ""),
        Status::Pending => (r#"<circle cx="7" cy="7" r="5.75" stroke-dasharray="1.2 3.316"/>"#, ""),
    };
    let class = if is_ready { "ready" } else { status.as_str() };
    format!(
        r#"<svg class="icon {class}" width="14" height="14" aria-hidden="true"{place}>{outline}{mark}</svg>"#
    )
}

/// The icon with its word.
pub(super) fn badge(status: Status, is_ready: bool, words: Words) -> String {
    let (icon, word) = (icon(status, is_ready, ""), state(status, is_ready, words));
    format!("<span class=\"badge\">{icon}<span>{word}</span></span>")
}
