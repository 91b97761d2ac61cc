//! A column's type and constraints, to and from one short text.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::dialect::Dialect;
use super::limits::work;
use super::tokens::{Tokens, tokenize};
use super::{Result, SkipReason};

pub(super) const NOT_NULL: &str = "not null";
pub(super) const PRIMARY_KEY: &str = "primary key";
pub(super) const UNIQUE: &str = "unique";

const CONSTRAINT_WORDS: &str = "not null default primary unique references check constraint \
    comment collate auto_increment autoincrement generated as on charset first after using";
pub(super) const COMMON_TYPES: &str = "int integer bigint smallint tinyint serial bigserial \
    decimal numeric real float double text varchar char boolean bool date datetime timestamp \
    timestamptz json jsonb uuid blob enum";
const SHORTER_TYPES: [(&str, &str); 4] = [
    ("character varying", "varchar"),
    ("character(", "char("),
    (" without time zone", ""),
    ("timestamp with time zone", "timestamptz"),
];

#[derive(Debug, Clone, Default)]
pub(super) struct Definition {
    pub data_type: String,
    pub constraints: Vec<String>,
}

impl Definition {
    /// From a saved `type`, all of which is kept.
    pub(crate) fn of_text(text: &str) -> Result<Self> {
        let dialect = if text.contains('`') { Dialect::Sqlite } else { Dialect::Postgres };
        let tokens = tokenize(text, dialect).map_err(|_| SkipReason::UnfamiliarSchema)?;
        let mut tokens = Tokens(&tokens);
        let data_type = tokens.until(starts_constraint).text();
        let constraints = std::iter::from_fn(|| next_constraint(&mut tokens)).map(Tokens::text);
        Ok(Self { data_type, constraints: constraints.collect() })
    }

    pub fn has(&self, kind: &str) -> bool {
        self.constraints.iter().any(|constraint| constraint.starts_with(kind))
    }

    /// Whether there was such a constraint.
    pub fn remove(&mut self, kind: &str) -> bool {
        let had = self.has(kind);
        self.constraints.retain(|constraint| !constraint.starts_with(kind));
        had
    }

    pub fn add(&mut self, constraint: String) {
        work::spend(self.constraints.len() * (5 + constraint.len() / 16));
        if !self.constraints.contains(&constraint) {
            self.constraints.push(constraint);
        }
    }

    pub fn text(&self) -> String {
        let is_key = self.has(PRIMARY_KEY);
        let is_implied = |constraint: &str| constraint == NOT_NULL && is_key;
        let constraints = self.constraints.iter().filter(|constraint| !is_implied(constraint));
        let words = [&self.data_type].into_iter().chain(constraints).map(String::as_str);
        words.collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}

/// Whether a text is a type and constraints, with no prose among them.
pub(super) fn is_sql(text: &str) -> bool {
    let Ok(tokens) = tokenize(text, Dialect::Postgres) else { return false };
    let mut tokens = Tokens(&tokens);
    let is_prose = |rest: Tokens| match rest.peek() {
        Some(Token::Word(word)) => word.keyword == Keyword::NoKeyword,
        other => matches!(other, Some(Token::Minus | Token::Comma | Token::Colon)),
    };
    let is_typed = tokens.is_empty() || tokens.eat_any(COMMON_TYPES);
    if tokens.group().is_ok_and(|inside| inside.is_at(COMMON_TYPES) || is_prose(inside)) {
        return false;
    }
    tokens.until(is_prose);
    is_typed && tokens.is_empty() && !text.contains("--")
}

/// Empty in SQLite, where a column needs no type.
pub(super) fn data_type(tokens: &mut Tokens) -> Result<String> {
    let written = tokens.until(starts_constraint);
    if lacks_comma(written) || !matches!(written.peek(), None | Some(Token::Word(_))) {
        return Err(SkipReason::Unparsed);
    }
    let text = written.text();
    // The values of an enum keep their case.
    let (name, arguments) = text.split_at(text.find('(').unwrap_or(text.len()));
    let is_quoted = matches!(written.peek(), Some(Token::Word(w)) if w.quote_style.is_some());
    let name = if is_quoted { name.to_owned() } else { name.to_lowercase() };
    let text = name.trim_start_matches("public.").trim_end().to_owned() + arguments;
    Ok(SHORTER_TYPES.iter().fold(text, |text, (long, short)| text.replacen(long, short, 1)))
}

/// A name and a type in the midst of a definition are the next column.
pub(super) fn lacks_comma(mut tokens: Tokens) -> bool {
    tokens.item();
    while let Some(item) = tokens.item() {
        let may_precede_type = item.is_at("big long national default update");
        let is_name = matches!(item.peek(), Some(Token::Word(_))) && !may_precede_type;
        if is_name && tokens.is_at(COMMON_TYPES) {
            return true;
        }
    }
    false
}

fn starts_constraint(mut tokens: Tokens) -> bool {
    tokens.is_at(CONSTRAINT_WORDS) || tokens.eat("character set")
}

pub(super) fn next_constraint<'a>(tokens: &mut Tokens<'a>) -> Option<Tokens<'a>> {
    let start = *tokens;
    if tokens.eat("references") {
        tokens.path().ok();
        // Its actions hold words that otherwise start a constraint.
        let phrases = ["on delete", "on update", "set null", "set default", "not deferrable"];
        while phrases.iter().any(|phrase| tokens.eat(phrase))
            || (!starts_constraint(*tokens) && tokens.item().is_some())
        {}
    } else {
        if tokens.eat("generated") {
            let _ = tokens.eat("always") || tokens.eat("by default");
        } else {
            // The word after these belongs to them, whatever it is.
            tokens.eat_any("not default constraint after collate");
        }
        tokens.item();
        tokens.until(starts_constraint);
    }
    Some(start.before(*tokens)).filter(|constraint| !constraint.is_empty())
}
