//! Go lets the last entry of `const ( … )` and `var ( … )` do without a semicolon. The grammar
//! does not, so it is given one.

pub(super) fn with_lists_ended(code: &str) -> String {
    let mut ended = String::with_capacity(code.len());
    // For each open parenthesis, whether it starts such a list.
    let mut open = Vec::new();
    let mut rest = code;
    while let Some(next) = rest.chars().next() {
        match next {
            '(' => {
                let word =
                    ended.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
                open.push(matches!(word, Some("const" | "var")));
            }
            ')' => {
                let is_list = open.pop() == Some(true);
                if is_list && !ended.trim_end_matches([' ', '\t']).ends_with(['(', ';', '\n']) {
                    ended.push(';');
                }
            }
            _ => {}
        }
        let (passed, after) = rest.split_at(quoted_length(rest).unwrap_or(next.len_utf8()));
        ended += passed;
        rest = after;
    }
    ended
}

/// Of the comment or string that `code` starts with.
fn quoted_length(code: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        code[from..].find(end).map_or(code.len(), |at| from + at + end.len())
    };
    match code.as_bytes() {
        [b'/', b'/', ..] => Some(through(2, "\n")),
        [b'/', b'*', ..] => Some(through(2, "*/")),
        [b'`', ..] => Some(through(1, "`")),
        [quote @ (b'"' | b'\''), inside @ ..] => {
            let mut is_escaped = false;
            let end = inside.iter().position(|byte| {
                let is_end = *byte == b'\n' || (byte == quote && !is_escaped);
                is_escaped = *byte == b'\\' && !is_escaped;
                is_end
            });
            Some(end.map_or(code.len(), |at| at + 2))
        }
        _ => None,
    }
}
