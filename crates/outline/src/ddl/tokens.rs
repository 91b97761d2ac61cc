//! Reading a statement's tokens, and writing some of them back as short SQL.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

use super::dialect::Dialect;
use super::limits::{DdlLimit, MAX_NAME_BYTES, MAX_STATEMENT_BYTES, work};
use super::script::is_among;
use super::{Result, SkipReason};

/// Fails too if the parentheses do not pair up.
pub(super) fn tokenize(sql: &str, dialect: Dialect) -> Result<Vec<TokenWithSpan>> {
    DdlLimit::Statement.check(sql.len(), MAX_STATEMENT_BYTES)?;
    work::spend(300 + 60 * sql.len());
    let tokens = Tokenizer::new(dialect.for_tokenizer(), sql).tokenize_with_location();
    let mut tokens = tokens.map_err(|_| SkipReason::Unparsed)?;
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    let depth =
        tokens.iter().try_fold(0_usize, |depth, token| depth.checked_add_signed(nesting(token)));
    if depth == Some(0) { Ok(tokens) } else { Err(SkipReason::Unparsed) }
}

fn nesting(token: &TokenWithSpan) -> isize {
    match token.token {
        Token::LParen | Token::LBracket => 1,
        Token::RParen | Token::RBracket => -1,
        _ => 0,
    }
}

/// The tokens that are yet to be read.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a>(pub &'a [TokenWithSpan]);

impl<'a> Tokens<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn peek(self) -> Option<&'a Token> {
        self.0.first().map(|token| &token.token)
    }

    /// Whether one of the space-separated `words` is next, unquoted.
    pub fn is_at(self, words: &str) -> bool {
        matches!(self.peek(), Some(Token::Word(word))
            if word.quote_style.is_none() && is_among(&word.value, words))
    }

    /// Reads the words of `phrase` if all of them are next.
    pub(crate) fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let is_next = phrase.split(' ').all(|word| ahead.eat_any(word));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub(crate) fn eat_any(&mut self, words: &str) -> bool {
        self.is_at(words) && self.item().is_some()
    }

    pub(crate) fn eat_token(&mut self, token: &Token) -> bool {
        self.peek() == Some(token) && self.item().is_some()
    }

    /// One token, or a pair of brackets with all that is in them.
    pub fn item(&mut self) -> Option<Self> {
        let mut depth = 0;
        let last = self.0.iter().position(|token| {
            depth += nesting(token);
            depth <= 0
        })?;
        let (item, rest) = self.0.split_at(last + 1);
        self.0 = rest;
        Some(Self(item))
    }

    /// Reads items up to the first at which `stops`.
    pub fn until(&mut self, stops: impl Fn(Self) -> bool) -> Self {
        let start = *self;
        while !stops(*self) && self.item().is_some() {}
        start.before(*self)
    }

    pub fn before(self, later: Self) -> Self {
        Self(&self.0[..self.0.len() - later.0.len()])
    }

    /// What is inside the parentheses that come next.
    pub fn group(&mut self) -> Result<Self> {
        let is_next = self.peek() == Some(&Token::LParen);
        let group = is_next.then(|| self.item()).flatten().ok_or(SkipReason::Unparsed)?;
        Ok(Self(&group.0[1..group.0.len() - 1]))
    }

    /// Split at the commas outside brackets.
    pub fn list(mut self) -> Vec<Self> {
        let mut parts = Vec::new();
        while !self.is_empty() {
            parts.push(self.until(|rest| rest.peek() == Some(&Token::Comma)));
            self.item();
        }
        parts.retain(|part| !part.is_empty());
        parts
    }

    pub fn string(&mut self) -> Option<String> {
        let text = match self.peek()? {
            Token::SingleQuotedString(text)
            | Token::DoubleQuotedString(text)
            | Token::NationalStringLiteral(text)
            | Token::EscapedStringLiteral(text) => text,
            Token::DollarQuotedString(quoted) => &quoted.value,
            Token::Word(word) if word.quote_style == Some('"') => &word.value,
            _ => return None,
        };
        self.item();
        Some(text.clone())
    }

    pub fn name(&mut self) -> Result<String> {
        let mut ahead = *self;
        let name = match self.peek() {
            Some(Token::Word(word)) => ahead.item().map(|_| word.value.clone()),
            _ => ahead.string(),
        };
        let name = name.ok_or(SkipReason::Unparsed)?;
        DdlLimit::Name.check(name.len(), MAX_NAME_BYTES)?;
        *self = ahead;
        Ok(name)
    }

    /// The parts of `a.b.c`.
    pub fn path(&mut self) -> Result<Vec<String>> {
        let mut parts = vec![self.name()?];
        while self.eat_token(&Token::Period) {
            parts.push(self.name()?);
        }
        Ok(parts)
    }

    pub(crate) fn last_line(self) -> u64 {
        self.0.last().map_or(0, |token| token.span.end.line)
    }

    /// On one line, with keywords in lower case and without needless quotes or casts of strings.
    pub fn text(self) -> String {
        let mut text = String::new();
        let mut previous: Option<&TokenWithSpan> = None;
        let mut rest = self;
        while let Some((token, after)) = rest.0.split_first() {
            rest.0 = after;
            let is_apart = previous.is_some_and(|previous| previous.span.end != token.span.start);
            let clings = matches!(token.token, Token::RParen | Token::Comma) || text.ends_with('(');
            if is_apart && !clings {
                text.push(' ');
            }
            text += &written(&token.token);
            if matches!(token.token, Token::SingleQuotedString(_)) {
                rest.skip_cast();
            }
            previous = self.before(rest).0.last();
        }
        text
    }

    /// pg_dump casts every string to the column's own type.
    fn skip_cast(&mut self) {
        let mut ahead = *self;
        if ahead.eat_token(&Token::DoubleColon) && !ahead.is_at("interval") && ahead.path().is_ok()
        {
            while ahead.eat_any("varying precision with without time zone") {}
            ahead.eat_token(&Token::LBracket);
            *self = ahead;
        }
    }
}

fn written(token: &Token) -> String {
    match token {
        Token::Word(word) => {
            let is_bare = word.value.chars().all(|c| c.is_alphanumeric() || c == '_');
            match word.quote_style {
                None if word.keyword != Keyword::NoKeyword => word.value.to_lowercase(),
                Some(_) if !is_bare => format!("\"{}\"", word.value),
                _ => word.value.clone(),
            }
        }
        Token::SingleQuotedString(text) | Token::DoubleQuotedString(text) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        other => other.to_string(),
    }
}
