//! Finds where statements end, past strings, comments, routine bodies and blocks of data.

use super::lexical::{
    closing, dollar_tag, is_in_word, name_with_placeholder, next_statement, starts_statement,
};
use super::{RawStatement, is_among};
use crate::ddl::dialect::Dialect;
use crate::ddl::limits::work;

/// As dbmate, goose, sql-migrate, MyBatis and Play mark the halves, without spaces or punctuation.
const UP_MARKS: &str = "migrateup gooseup up ups";
const DOWN_MARKS: &str = "migratedown goosedown down downs undo";
/// How far into a statement its kind is named: `CREATE DEFINER=root@localhost TRIGGER`.
const KIND_WITHIN_WORDS: usize = 6;
/// Left by an export, copied from a web page, or typed with a Chinese input method.
const LOOKALIKES: [(char, char); 8] = [
    ('\0', ' '),
    ('\u{a0}', ' '),
    ('\u{3000}', ' '),
    ('\u{feff}', ' '),
    ('，', ','),
    ('（', '('),
    ('）', ')'),
    ('；', ';'),
];

pub(in crate::ddl) fn split(script: &str, dialect: Dialect) -> Vec<RawStatement> {
    let mut scanner = StatementScanner {
        rest: script,
        dialect,
        delimiter: ";",
        line: 1,
        is_line_blank: true,
        is_rollback: false,
        is_in_conditional: false,
        open: OpenStatement::default(),
        pieces: Vec::new(),
    };
    while let Some(next) = scanner.rest.chars().next() {
        scanner.step(next);
    }
    scanner.end_statement();
    scanner.pieces
}

struct StatementScanner<'a> {
    rest: &'a str,
    dialect: Dialect,
    delimiter: &'a str,
    line: usize,
    /// So far.
    is_line_blank: bool,
    is_rollback: bool,
    /// Within MySQL's `/*!40101 … */`, which is SQL.
    is_in_conditional: bool,
    open: OpenStatement<'a>,
    pieces: Vec<RawStatement>,
}

/// The statement being read.
#[derive(Default)]
struct OpenStatement<'a> {
    piece: RawStatement,
    first_words: Vec<&'a str>,
    last_word: &'a str,
    is_routine: bool,
    blocks: usize,
}

impl<'a> StatementScanner<'a> {
    fn step(&mut self, next: char) {
        let (rest, is_mysql) = (self.rest, self.dialect == Dialect::MySql);
        let is_between = self.open.piece.sql.is_empty();
        work::spend(self.delimiter.len() / 8);
        match next {
            // Quotes that never close send it over the same text again and again.
            _ if work::check().is_err() => self.give_up_quote(rest.len()),
            _ if self.open.blocks == 0 && rest.starts_with(self.delimiter) => {
                self.advance(self.delimiter.len());
                self.end_statement();
            }
            '-' if rest.starts_with("--") => self.line_comment(),
            '#' if is_mysql || self.is_line_blank => self.line_comment(),
            '/' if rest.starts_with("/*") => self.block_comment(),
            '*' if self.is_in_conditional && rest.starts_with("*/") => {
                self.is_in_conditional = false;
                self.advance(2);
            }
            '\\' if is_between => {
                self.keep(self.line_length());
                self.end_statement();
            }
            '\'' | '"' | '`' => {
                let is_escape_string = self.open.last_word.eq_ignore_ascii_case("e")
                    && self.open.piece.sql.ends_with(['e', 'E']);
                self.quoted(&rest[..1], next != '`' && (is_mysql || is_escape_string));
            }
            _ if let Some(length) = name_with_placeholder(rest) => self.keep_as_name(length),
            '$' if !is_mysql && let Some(tag) = dollar_tag(rest) => self.quoted(tag, false),
            _ if is_in_word(next) => self.word(),
            _ if next.is_whitespace() && is_between => _ = self.advance(next.len_utf8()),
            _ if let Some((_, plain)) = LOOKALIKES.iter().find(|(wide, _)| *wide == next) => {
                self.advance(next.len_utf8());
                match plain {
                    ';' => self.end_statement(),
                    _ => self.open.piece.sql.extend((!is_between).then_some(plain)),
                }
            }
            _ => self.keep(next.len_utf8()),
        }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.rest = rest;
        for character in passed.chars() {
            self.line += usize::from(character == '\n');
            self.is_line_blank =
                character == '\n' || (self.is_line_blank && character.is_whitespace());
        }
        passed
    }

    fn keep(&mut self, length: usize) {
        if self.open.piece.sql.is_empty() {
            (self.open.piece.line, self.open.piece.is_rollback) = (self.line, self.is_rollback);
        }
        let kept = self.advance(length);
        self.open.piece.sql.push_str(kept);
    }

    fn keep_as_name(&mut self, length: usize) {
        let quote = if self.dialect == Dialect::MySql { '`' } else { '"' };
        self.keep(length);
        let sql = &mut self.open.piece.sql;
        sql.insert(sql.len() - length, quote);
        sql.push(quote);
    }

    fn line_length(&self) -> usize {
        self.rest.find('\n').unwrap_or(self.rest.len())
    }

    fn end_statement(&mut self) {
        let open = std::mem::take(&mut self.open);
        let is_copy = open.first_words.first().is_some_and(|word| is_among(word, "copy"));
        if is_copy && open.piece.sql.to_ascii_lowercase().contains("from stdin") {
            self.advance(self.rest.find("\n\\.").map_or(self.rest.len(), |end| end + 3));
        }
        if !open.piece.sql.is_empty() {
            work::spend(1500);
            self.pieces.push(open.piece);
        }
    }

    fn line_comment(&mut self) {
        let stands_alone = self.is_line_blank;
        let comment = self.advance(self.line_length());
        let text = comment.trim_start_matches(['-', '#']).trim();
        if !stands_alone {
            return self.remark(text);
        }
        self.comment(comment.strip_prefix("--").unwrap_or(&comment[1..]));
        // dbmate's options follow the mark: `migrate:down transaction:false`.
        let mark = text.split(" transaction:").next().unwrap_or(text);
        let mark =
            mark.trim_end_matches("notransaction").replace(|c: char| !c.is_alphanumeric(), "");
        let is_plain_word = text.chars().all(char::is_alphabetic);
        let is_mark = |marks| is_among(&mark, marks);
        if (is_mark(UP_MARKS) || is_mark(DOWN_MARKS))
            && (self.open.piece.sql.is_empty() || !is_plain_word)
        {
            self.end_statement();
            self.is_rollback = is_mark(DOWN_MARKS);
        }
    }

    fn block_comment(&mut self) {
        if let Some(versioned) = self.rest.strip_prefix("/*!") {
            let sql = versioned.trim_start_matches(|c: char| c.is_ascii_digit());
            if !sql.starts_with('\\') {
                self.is_in_conditional = true;
                self.advance(self.rest.len() - sql.len());
                return;
            }
        }
        let Some(end) = self.rest[2..].find("*/") else {
            work::spend(2 * self.rest.len());
            return self.give_up_quote(next_statement(self.rest).unwrap_or(self.rest.len()));
        };
        let (text, stands_alone) = (&self.rest[2..end + 2], self.is_line_blank);
        if !stands_alone && !text.contains('\n') {
            self.remark(text.trim_matches('*').trim());
        }
        self.advance(end + 4);
        if stands_alone && self.rest.trim_start_matches([' ', '\t']).starts_with('\n') {
            let lines = text.lines().map(|line| line.trim().trim_start_matches("* "));
            self.comment(&lines.filter(|line| *line != "*").collect::<Vec<_>>().join(" "));
        }
        if !self.open.piece.sql.is_empty() {
            self.open.piece.sql.extend(text.matches('\n').chain([" "]));
        }
    }

    fn comment(&mut self, text: &str) {
        let piece = &mut self.open.piece;
        if !piece.sql.is_empty() {
            piece.comments.push(((self.line - piece.line + 1) as u64, text.trim().to_owned()));
        }
    }

    fn remark(&mut self, text: &str) {
        let piece = match self.pieces.last_mut() {
            // After the semicolon, on the same line.
            Some(ended) if self.open.piece.sql.is_empty() => ended,
            _ => &mut self.open.piece,
        };
        if piece.line > 0 && !text.is_empty() {
            piece.remarks.push(((self.line - piece.line + 1) as u64, text.to_owned()));
        }
    }

    fn quoted(&mut self, quote: &str, has_escapes: bool) {
        let end = closing(self.rest, quote, has_escapes);
        let inside = &self.rest[..end.unwrap_or(self.rest.len())];
        work::spend(4 * inside.len());
        // Data and routines may quote whole statements. Elsewhere that means a quote is missing.
        let is_data = self.open.first_words.first().is_some_and(|w| !is_among(w, "create alter"));
        let ends_cleanly = !self.rest[inside.len()..].starts_with(is_in_word);
        let may_hold_sql = quote.len() > 1 || ((is_data || self.open.is_routine) && ends_cleanly);
        match (end, next_statement(inside)) {
            (Some(end), None) => self.keep(end),
            (Some(end), Some(_)) if may_hold_sql => self.keep(end),
            (_, next) => self.give_up_quote(next.unwrap_or(inside.len())),
        }
    }

    fn give_up_quote(&mut self, length: usize) {
        self.keep(length);
        self.open.piece.has_open_quote = true;
        self.end_statement();
    }

    fn word(&mut self) {
        let rest = self.rest;
        let ends = |&(at, c): &(usize, char)| {
            work::spend(self.delimiter.len() / 8);
            !(is_in_word(c) || c == '$')
                || (at > 0 && (rest[at..].starts_with(self.delimiter) || work::check().is_err()))
        };
        let word = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)];
        if self.open.piece.sql.is_empty() && word.eq_ignore_ascii_case("delimiter") {
            let line = self.advance(self.line_length());
            self.delimiter = line.split_whitespace().nth(1).unwrap_or(";");
            return;
        }
        // The statement before lacks its semicolon.
        let is_in_body = self.open.blocks > 0 || (self.open.is_routine && self.delimiter != ";");
        if self.is_line_blank && !is_in_body && starts_statement(rest) {
            self.end_statement();
        }
        self.keep(word.len());
        self.open.note(word, self.rest, self.delimiter == ";");
    }
}

impl<'a> OpenStatement<'a> {
    fn note(&mut self, word: &'a str, after: &str, counts_blocks: bool) {
        if self.first_words.len() < KIND_WITHIN_WORDS {
            self.first_words.push(word);
            self.is_routine |= is_among(word, "trigger procedure function event")
                && is_among(self.first_words[0], "create")
                && !self.first_words.iter().any(|word| is_among(word, "table index view type"));
        }
        if self.is_routine
            && counts_blocks
            && !self.piece.sql[..self.piece.sql.len() - word.len()].ends_with('.')
        {
            let next = after.trim_start().split(|c| !is_in_word(c)).next().unwrap_or_default();
            if is_among(word, "begin case") && !is_among(self.last_word, "end") {
                self.blocks += 1;
            } else if is_among(word, "end") && !is_among(next, "if loop while repeat") {
                self.blocks = self.blocks.saturating_sub(1);
            }
        }
        self.last_word = if after.starts_with(';') { "" } else { word };
    }
}
