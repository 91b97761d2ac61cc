//! A script as separate statements. This is the job of a database's command-line client, and it
//! comes before tokenising so that one broken statement cannot take the rest with it.

mod blocks;
mod captions;
mod lexical;
mod scanner;

use std::borrow::Cow;

pub(super) use blocks::with_blocks_opened;
pub(super) use lexical::is_in_word;
pub(super) use scanner::split;

const OPENING_WORDS: usize = 4;
const MAX_OPENING_BYTES: usize = 80;

#[derive(Default)]
pub(super) struct RawStatement {
    pub line: usize,
    /// Without comments, and with every line break kept.
    pub sql: String,
    /// Comments at the end of a line of SQL, by line; the statement's first line is 1.
    pub remarks: Vec<(u64, String)>,
    /// Comments on lines of their own, likewise.
    comments: Vec<(u64, String)>,
    pub is_rollback: bool,
    pub has_open_quote: bool,
    pub runs: Runs,
}

/// What the code around a statement makes of it, from the most certain to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Runs {
    #[default]
    Always,
    /// Its errors are caught.
    Forgiven,
    /// After a look at what the database has.
    IfNeeded,
    Unknowably,
}

impl RawStatement {
    fn drop_start(&mut self, length: usize) {
        let lines = self.sql.drain(..length).filter(|c| *c == '\n').count();
        self.line += lines;
        for notes in [&mut self.remarks, &mut self.comments] {
            notes.retain(|(line, _)| *line > lines as u64);
            notes.iter_mut().for_each(|(line, _)| *line -= lines as u64);
        }
    }

    /// Its first words, up to anything that could be a value.
    pub fn opening(&self) -> String {
        let mut words: Vec<String> = Vec::new();
        // The argument of a psql command may be a key.
        let most = if self.sql.starts_with('\\') { 1 } else { OPENING_WORDS };
        let is_filler = |word: &str| is_among(word, "if not exists only");
        for word in self.sql.split_whitespace().filter(|word| !is_filler(word)).take(most) {
            let names_table = words.last().is_some_and(|w| is_among(w, "table into index view"));
            let is_in_name = |c: char| {
                c.is_alphanumeric()
                    || "_.`[]\\@".contains(c)
                    || ("\"${}:".contains(c) && names_table)
            };
            let name = word.split(|c| !is_in_name(c)).next().unwrap_or_default();
            let ends_here = name.len() < word.len();
            if name.starts_with(|c: char| c.is_ascii_digit()) || name.is_empty() {
                break;
            }
            words.push(name.replace(['`', '"', '[', ']'], ""));
            if ends_here || is_among(name, "values password") {
                break;
            }
        }
        let mut opening = words.join(" ");
        opening.truncate(opening.floor_char_boundary(MAX_OPENING_BYTES));
        opening
    }
}

/// Whether `word` is one of the space-separated `words`, in any letter case.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// Only what is inside code fences, on the same lines, if the text is Markdown.
pub(super) fn without_markdown(text: &str) -> Cow<'_, str> {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    let is_data = |line: &str| is_among(line.split(' ').next().unwrap_or(line), "insert copy");
    // A fence after the first row of data is part of the data.
    if !text.lines().take_while(|line| !is_data(line)).any(is_fence) {
        return text.into();
    }
    // A lone fence is what is left of a careless copy.
    let is_lone = text.lines().filter(|line| is_fence(line)).count() == 1;
    let mut is_inside = false;
    let kept = text.lines().map(|line| {
        if is_fence(line) {
            is_inside = !is_inside;
            ";"
        } else if is_inside || is_lone {
            line
        } else {
            ""
        }
    });
    kept.collect::<Vec<_>>().join("\n").into()
}
