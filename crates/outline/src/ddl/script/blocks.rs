//! Table statements that stand inside other code: `DO` blocks, routines and strings to execute.

use std::collections::HashSet;

use super::lexical::{closing, dollar_tag, is_in_word};
use super::{RawStatement, Runs, is_among, split};
use crate::ddl::dialect::Dialect;

/// A condition that names one of these asks whether the change has been made already.
const SIGNS_OF_GUARD: [&str; 4] = ["information_schema", "pg_", "to_reg", "migration"];

/// Puts the table statements of each `DO` block in its place, and marks the statements that change
/// tables in a way that only running them would show.
pub(in crate::ddl) fn with_blocks_opened(pieces: Vec<RawStatement>) -> Vec<RawStatement> {
    let mut opened = Vec::new();
    let mut altering_routines = HashSet::new();
    for mut piece in pieces {
        let verb = words(&piece.sql).next().unwrap_or_default();
        let alters = || holds_table_statement(&piece.sql);
        let is_opaque = if piece.is_rollback || piece.has_open_quote {
            false
        } else if is_among(verb, "do") {
            match statements_in_block(&piece) {
                Some(inner) if !inner.is_empty() => {
                    opened.extend(inner);
                    continue;
                }
                Some(_) => false,
                None => alters(),
            }
        } else if is_among(verb, "call select") {
            let calls = |name| altering_routines.contains(&name);
            name_before_arguments(&piece.sql).is_some_and(calls) || alters()
        } else if is_among(verb, "create") {
            if words(&piece.sql).take(8).any(|w| is_among(w, "procedure function")) && alters() {
                altering_routines.extend(name_before_arguments(&piece.sql));
            }
            false
        } else {
            is_among(verb, "set prepare execute exec begin declare") && alters()
        };
        if is_opaque {
            piece.runs = Runs::Unknowably;
        }
        opened.push(piece);
    }
    opened
}

fn words(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn name_before_arguments(sql: &str) -> Option<String> {
    words(sql.split('(').next()?).last().map(str::to_lowercase)
}

fn holds_table_statement(sql: &str) -> bool {
    words(sql).zip(words(sql).skip(1)).any(|(verb, noun)| {
        is_among(verb, "create alter drop rename") && is_among(noun, "table index unique")
    })
}

/// `None` if it has no body in dollar quotes.
fn statements_in_block(block: &RawStatement) -> Option<Vec<RawStatement>> {
    let (head, quoted) = block.sql.split_at(block.sql.find(['$', '\''])?);
    let tag = dollar_tag(quoted).filter(|tag| tag.starts_with('$'))?;
    let body = &quoted[tag.len()..closing(quoted, tag, false)? - tag.len()];
    let mut flow = ControlFlow::default();
    let mut statements = Vec::new();
    let lines_before = block.line - 1 + head.matches('\n').count();
    for mut piece in split(body, Dialect::Postgres) {
        let control = piece.sql.len() - flow.pass(&piece.sql).len();
        piece.drop_start(control);
        piece.line += lines_before;
        let verb = words(&piece.sql).next().unwrap_or_default();
        if is_among(verb, "create alter drop comment") {
            piece.runs = flow.runs();
        } else if !is_among(verb, "raise") && holds_table_statement(&piece.sql) {
            piece.runs = Runs::Unknowably;
        } else {
            continue;
        }
        statements.push(piece);
    }
    for piece in statements.iter_mut().filter(|_| flow.catches_errors) {
        piece.runs = piece.runs.max(Runs::Forgiven);
    }
    Some(statements)
}

/// Where a block's statements stand among its `IF`, `LOOP` and `EXCEPTION`.
#[derive(Default)]
struct ControlFlow {
    /// For each construct that is open, the least certain of it and those around it.
    branches: Vec<Runs>,
    catches_errors: bool,
}

impl ControlFlow {
    /// What follows the words of control that `sql` starts with.
    fn pass<'a>(&mut self, mut sql: &'a str) -> &'a str {
        loop {
            sql = sql.trim_start();
            let (word, rest) = sql.split_at(sql.find(|c| !is_in_word(c)).unwrap_or(sql.len()));
            sql = match &*word.to_ascii_lowercase() {
                "declare" => rest,
                "begin" => self.enter(Runs::Always, rest),
                "if" => {
                    let (condition, rest) = split_after(rest, "then");
                    let condition = condition.to_ascii_lowercase();
                    let is_guard = SIGNS_OF_GUARD.iter().any(|sign| condition.contains(sign));
                    self.enter(if is_guard { Runs::IfNeeded } else { Runs::Unknowably }, rest)
                }
                "case" => self.enter(Runs::Unknowably, split_after(rest, "then").1),
                "for" | "foreach" | "while" | "loop" => {
                    self.enter(Runs::Unknowably, split_after(sql, "loop").1)
                }
                "elsif" | "elseif" | "when" => self.turn(split_after(rest, "then").1),
                "else" => self.turn(rest),
                "exception" => {
                    self.catches_errors = true;
                    self.turn(rest)
                }
                "end" => {
                    self.branches.pop();
                    return "";
                }
                _ => return sql,
            };
        }
    }

    fn runs(&self) -> Runs {
        self.branches.last().copied().unwrap_or_default()
    }

    fn enter<'a>(&mut self, runs: Runs, rest: &'a str) -> &'a str {
        self.branches.push(runs.max(self.runs()));
        rest
    }

    /// To another branch of the same construct.
    fn turn<'a>(&mut self, rest: &'a str) -> &'a str {
        self.branches.pop();
        self.enter(Runs::Unknowably, rest)
    }
}

/// At the end of the first `keyword` outside parentheses and strings.
fn split_after<'a>(sql: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let (mut at, mut depth, mut is_in_string) = (0, 0, false);
    for part in sql.split_inclusive(|c| !is_in_word(c)) {
        let word = part.trim_end_matches(|c| !is_in_word(c));
        if depth == 0 && !is_in_string && word.eq_ignore_ascii_case(keyword) {
            return sql.split_at(at + word.len());
        }
        match &part[word.len()..] {
            "'" => is_in_string = !is_in_string,
            "(" if !is_in_string => depth += 1,
            ")" if !is_in_string => depth -= 1,
            _ => {}
        }
        at += part.len();
    }
    (sql, "")
}
