//! Fits names into boxes. SVG does not wrap, and the reader's font is unknown, so widths are
//! estimates that lean wide.

use workflow_base::wording::one_line;

/// More than any box shows.
const LONGEST: usize = 200;

/// At most `most` lines of `width` ems. The last ends with `…` if text is left over.
pub(super) fn wrapped(text: &str, width: f64, most: usize) -> Vec<String> {
    let text = one_line(text, LONGEST);
    let (mut rest, mut lines) = (text.as_str(), Vec::new());
    while !rest.is_empty() {
        let end = fitting(rest, width);
        if end < rest.len() && lines.len() + 1 == most {
            lines.push(format!("{}…", rest[..fitting(rest, width - 1.0)].trim_end()));
            break;
        }
        let (line, after) = rest.split_at(break_before(rest, end));
        lines.push(line.trim_end().to_owned());
        rest = after.trim_start();
    }
    lines
}

/// The bytes that fit, and at least one character.
fn fitting(text: &str, width: f64) -> usize {
    let mut used = 0.0;
    let overflows = |&(at, c): &(usize, char)| {
        used += ems(c);
        at > 0 && used > width
    };
    text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
}

/// Moves a break out of the middle of a word, unless the word fills the line.
fn break_before(text: &str, end: usize) -> usize {
    let ends_word = |c: char| c == ' ' || is_wide(c);
    // A closing mark takes the character before it to the next line.
    if text[end..].starts_with(['，', '。', '、', '：', '；', '！', '？', '）', '》', '」'])
        && let Some((last @ 1.., c)) = text[..end].char_indices().next_back()
        && is_wide(c)
    {
        return last;
    }
    if end == text.len() || text[end..].starts_with(ends_word) {
        return end;
    }
    let last = text[..end].char_indices().rfind(|&(_, c)| ends_word(c) || matches!(c, '-' | '/'));
    last.map_or(end, |(at, c)| at + c.len_utf8())
}

fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

fn ems(c: char) -> f64 {
    match c {
        '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' => 1.3,
        _ if is_wide(c) => 1.0,
        'M' | 'W' | 'm' | 'w' | '@' | '%' | '…' | '—' => 0.95,
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' => 0.29,
        '<' | '>' | '=' | '+' | '#' | '&' | '~' => 0.84,
        'f' | 'r' | 't' | '-' | '/' | '(' | ')' | '[' | ']' => 0.4,
        _ if c.is_uppercase() => 0.72,
        _ => 0.61,
    }
}
