//! Which comments on lines of their own describe the line below them.

use sqlparser::tokenizer::Location;

use super::{RawStatement, is_among};
use crate::ddl::column::{COMMON_TYPES, is_sql};

/// Types that also end a phrase, as in "birth date".
const PLAIN_WORDS: &str = "date text timestamp json uuid enum blob";
const SECTION_WORDS: &str = "columns fields keys indexes constraints relations timestamps";
const RULES: [&str; 8] = ["--", "==", "**", "##", "~~", "__", "──", "══"];

impl RawStatement {
    /// Each description, with the place where what it describes starts.
    pub(crate) fn captions(&self) -> Vec<(Location, String)> {
        let lines: Vec<_> = self.sql.lines().collect();
        let sql_on = |line: u64| lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or("");
        let is_blank = |line: u64| {
            let is_comment = self.comments.binary_search_by_key(&line, |(at, _)| *at).is_ok();
            sql_on(line).trim().is_empty() && !is_comment
        };
        let caption = |run: &[(u64, String)]| {
            let (first, line) = (run.first()?.0, run.last()?.0 + 1);
            // Set apart, above several columns of which the next has no comment.
            let heads_section = is_blank(first - 1)
                && sql_on(line).trim_end().ends_with(',')
                && starts_column(sql_on(line + 1));
            let start = run.iter().rposition(|(_, text)| !is_prose(text)).map_or(0, |at| at + 1);
            let texts: Vec<_> = run[start..].iter().map(|(_, text)| text.as_str()).collect();
            let indent = sql_on(line).chars().position(|c| !c.is_whitespace() && c != ',')?;
            (!texts.is_empty() && !heads_section)
                .then(|| (Location::new(line, indent as u64 + 1), texts.join(" ")))
        };
        self.comments.chunk_by(|a, b| a.0 + 1 == b.0).filter_map(caption).collect()
    }
}

fn starts_column(sql: &str) -> bool {
    sql.split_whitespace().next().is_some_and(|word| !word.starts_with(')')) && !is_key(sql)
}

fn is_key(sql: &str) -> bool {
    let first = sql.trim_start().split([' ', '(']).next().unwrap_or_default();
    is_among(first, "primary foreign unique key index constraint check") && sql.contains('(')
}

fn is_prose(comment: &str) -> bool {
    let words: Vec<_> = comment.split([' ', ':']).filter(|word| !word.is_empty()).collect();
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    let is_banner = RULES.iter().any(|rule| comment.starts_with(rule) || comment.ends_with(rule))
        || (words.len() <= 3 && is_among(last, SECTION_WORDS));
    !is_banner && !matches!(*first, "TODO" | "FIXME") && !is_commented_out(comment)
}

fn is_commented_out(comment: &str) -> bool {
    let code = comment.split("--").next().unwrap_or(comment).trim_end();
    let has_comma = code.starts_with(',') || code.ends_with(',');
    let code = code.trim_matches([',', ' ']);
    if is_key(code) {
        return code.ends_with(')') || has_comma;
    }
    let Some((name, definition)) = code.split_once(char::is_whitespace) else { return false };
    let definition = definition.trim_start();
    let data_type = definition.split([' ', '(', '[']).next().unwrap_or_default();
    if has_comma {
        let lower = definition.to_ascii_lowercase();
        is_among(data_type, COMMON_TYPES)
            || !definition.contains(' ')
            || [" null", " default ", " references ", " comment '"]
                .iter()
                .any(|w| lower.contains(w))
            || is_among(name, "add drop modify change alter")
    } else {
        let is_phrase = PLAIN_WORDS.split(' ').any(|word| word == definition)
            && name.chars().all(char::is_alphabetic);
        is_sql(definition) && !is_phrase
    }
}
