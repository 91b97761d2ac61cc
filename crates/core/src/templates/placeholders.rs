//! `{{name}}` in a template's texts. `{{{{` stands for a plain `{{`.

pub(super) const FEATURE_NAME: &str = "feature_name";

const OPEN: &str = "{{";

const ESCAPED_OPEN: &str = "{{{{";

pub(super) enum TextPart<'a> {
    Text(&'a str),
    Variable(&'a str),
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

pub(super) fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_name_character)
}

/// Braces around anything but a name, as in `{{ user.email }}`, are text.
pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = TextPart<'_>> {
    std::iter::from_fn(move || {
        let piece;
        (piece, rest) = if let Some(after) = rest.strip_prefix(ESCAPED_OPEN) {
            (TextPart::Text(OPEN), after)
        } else if let Some((name, after)) = leading_variable(rest) {
            (TextPart::Variable(name), after)
        } else {
            let first = rest.chars().next()?.len_utf8();
            let end = rest[first..].find(OPEN).map_or(rest.len(), |at| first + at);
            (TextPart::Text(&rest[..end]), &rest[end..])
        };
        Some(piece)
    })
}

fn leading_variable(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(OPEN)?.trim_start_matches(' ');
    let (name, after) = inside.split_at(inside.find(|c| !is_name_character(c))?);
    Some((name, after.trim_start_matches(' ').strip_prefix("}}")?)).filter(|_| !name.is_empty())
}

pub(super) fn variables_in(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|piece| match piece {
        TextPart::Variable(name) => Some(name),
        TextPart::Text(_) => None,
    })
}

pub(super) fn placeholder(name: &str) -> String {
    [OPEN, name, "}}"].concat()
}

pub(super) fn escape(text: &str) -> String {
    text.replace(OPEN, ESCAPED_OPEN)
}
