//! One statement's tokens as what it asks for. Only the outline of the grammar is followed and
//! options are passed over, since every database and version has its own.

use sqlparser::tokenizer::Token;

use super::Result;
use super::SkipReason::{self, ColumnsFromQuery, NotAboutShape, Rollback, Unparsed};
use super::change::{Statement, TableChange};
use super::clauses::{ClauseReader, index_body, index_kind};
use super::dialect::Dialect;
use super::script::{RawStatement, Runs, is_among};
use super::tokens::{Tokens, tokenize};

const OTHER_VERBS: &str = "abort analyze attach begin call checkpoint cluster commit copy \
    deallocate declare delete detach do end exec execute explain flush go grant insert load lock \
    merge optimize pragma prepare refresh reindex release replace reset revoke rollback savepoint \
    security select set show source start truncate unlock update use vacuum values with";
const OTHER_OBJECTS: &str = "access aggregate algorithm cast collation column constraint \
    conversion database default definer domain event extension foreign function language large \
    materialized operator or owned policy procedure publication recursive role rule schema \
    sequence server statistics subscription tablespace temp temporary text trigger type user view";

pub(super) fn read(piece: &RawStatement, dialect: Dialect) -> Result<Statement> {
    let read = read_alone(piece, dialect);
    let makes_other_object =
        || is_among(piece.sql.split(' ').next().unwrap_or_default(), "create alter drop comment");
    match (piece.runs, read) {
        (Runs::Always, read) => read,
        (Runs::Unknowably, Err(NotAboutShape)) if makes_other_object() => Err(NotAboutShape),
        (Runs::Unknowably, _) => Err(Unparsed),
        // The condition may be about something else, and a table is too much to lose on a guess.
        (Runs::IfNeeded, Ok(read)) if matches!(read.plain(), Statement::Drop(_)) => Err(Unparsed),
        (_, read) => Ok(Statement::Repeatable(Box::new(read?))),
    }
}

/// The names that a skipped statement may have been meant to give a table. It could not be read,
/// so any name before its first parenthesis counts.
pub(super) fn tables_meant(
    piece: &RawStatement,
    dialect: Dialect,
    reason: SkipReason,
) -> Vec<String> {
    let head = piece.sql.split('(').next().unwrap_or_default();
    let has = |words| head.split_whitespace().take(12).any(|word| is_among(word, words));
    let may_make_table = match reason {
        Rollback => false,
        NotAboutShape => has("create") && has("partition"),
        _ => has("rename") || !has("alter drop index comment") || (has("create") && has("table")),
    };
    if !may_make_table {
        return Vec::new();
    }
    const QUOTES: [char; 5] = ['"', '`', '\'', '[', ']'];
    let bare = head.replace(QUOTES, "");
    let names = bare.split(|c: char| c.is_whitespace() || c == ',').chain(head.split(QUOTES));
    let reader = ClauseReader { dialect, remarks: &[], captions: &[] };
    names
        .map(|name| reader.table_at(&name.split('.').map(str::to_owned).collect::<Vec<_>>()))
        .collect()
}

fn read_alone(piece: &RawStatement, dialect: Dialect) -> Result<Statement> {
    let mut words = piece.sql.split(|c: char| !c.is_alphabetic());
    let verb = words.next().unwrap_or_default();
    if piece.is_rollback {
        return Err(Rollback);
    } else if piece.has_open_quote {
        return Err(Unparsed);
    } else if is_among(verb, OTHER_VERBS) || piece.sql.starts_with('\\') {
        return Err(NotAboutShape);
    }
    let object = words.find(|word| !word.is_empty()).unwrap_or_default();
    let is_other = is_among(verb, "create alter drop") && is_among(object, OTHER_OBJECTS);
    let unread = if is_other { NotAboutShape } else { Unparsed };
    let tokens = tokenize(&piece.sql, dialect)
        .map_err(|reason| if is_other { NotAboutShape } else { reason })?;
    let reader = ClauseReader { dialect, remarks: &piece.remarks, captions: &piece.captions() };
    let mut tokens = Tokens(&tokens);
    if tokens.eat("create") {
        tokens.eat("or replace");
        tokens.eat_any("unlogged foreign virtual");
        match tokens.eat("table") {
            true => reader.create_table(tokens),
            false if is_other => Err(NotAboutShape),
            false => reader.create_index(tokens),
        }
    } else if tokens.eat("alter table") || tokens.eat("alter foreign table") {
        reader.alter_table(tokens)
    } else if tokens.eat("drop table") {
        reader.drop_tables(tokens)
    } else if tokens.eat("rename table") {
        reader.rename_tables(tokens)
    } else if tokens.eat("drop index") {
        reader.drop_indexes(tokens)
    } else if tokens.eat("alter index") {
        reader.rename_index(tokens)
    } else if tokens.eat("comment on") {
        reader.comment(tokens)
    } else {
        Err(unread)
    }
}

impl ClauseReader<'_> {
    fn create_table(&self, mut tokens: Tokens) -> Result<Statement> {
        let if_absent = tokens.eat("if not exists");
        let table = self.table_name(&mut tokens)?;
        if table.starts_with("sqlite_") || tokens.eat("partition of") {
            return Err(NotAboutShape);
        }
        let mut changes = Vec::new();
        let is_virtual = tokens.eat("using");
        if is_virtual {
            changes
                .push(TableChange::Note { heading: "using", text: tokens.name()?.to_lowercase() });
        }
        let (opening_line, is_copy) =
            (Tokens(tokens.0.get(..1).ok_or(Unparsed)?), tokens.is_at("like"));
        let body =
            if is_copy { tokens.until(|_| false) } else { tokens.group().unwrap_or(Tokens(&[])) };
        let elements = body.list();
        if let Some(text) = self.remark_on(opening_line, elements.first()) {
            changes.push(TableChange::Note { heading: "description", text });
        }
        let mut like = None;
        for (position, mut element) in elements.iter().copied().enumerate() {
            let is_option = is_virtual && element.0.get(1).is_some_and(|t| t.token == Token::Eq);
            if element.eat("like") {
                like = Some(self.table_name(&mut element)?);
            } else if !is_option {
                let remark = self.remark_on(element, elements.get(position + 1));
                self.element(element, remark.map(Into::into), &mut changes)?;
            }
        }
        self.table_options(tokens, &mut changes)?;
        if elements.is_empty() && changes.is_empty() {
            return Err(Unparsed);
        }
        // A key may be written before its columns.
        changes.sort_by_key(|change| !matches!(change, TableChange::AddColumn { .. }));
        Ok(Statement::Create { table, like, if_absent, changes })
    }

    pub(crate) fn table_options(
        &self,
        mut tokens: Tokens,
        changes: &mut Vec<TableChange>,
    ) -> Result<()> {
        while let Some(word) = tokens.item() {
            if word.is_at("as select") {
                return Err(ColumnsFromQuery);
            } else if word.is_at("comment") {
                tokens.eat_token(&Token::Eq);
                let text = tokens.string().ok_or(Unparsed)?;
                changes.push(TableChange::Note { heading: "description", text });
            } else if word.is_at("inherits") {
                let text = tokens.group()?.text().replace("public.", "");
                changes.push(TableChange::Note { heading: "inherits", text });
            }
        }
        Ok(())
    }

    fn create_index(&self, mut tokens: Tokens) -> Result<Statement> {
        let mut index = index_kind(&mut tokens);
        if !tokens.eat("index") {
            return Err(Unparsed);
        }
        tokens.eat("concurrently");
        tokens.eat("if not exists");
        if !tokens.is_at("on") {
            index.name = tokens.path()?.pop();
        }
        tokens.until(|rest| rest.is_at("on"));
        tokens.item();
        tokens.eat("only");
        let table = self.table_name(&mut tokens)?;
        Ok(Statement::Alter { table, changes: vec![index_body(index, tokens)?] })
    }

    fn drop_tables(&self, mut tokens: Tokens) -> Result<Statement> {
        let if_exists = tokens.eat("if exists");
        let name = |mut part: Tokens| {
            let name = self.table_name(&mut part)?;
            // With a semicolon missing, the table's new definition may be what follows.
            part.until(|rest| rest.is_at("create"));
            if part.is_empty() { Ok(name) } else { Err(Unparsed) }
        };
        let tables = tokens.list().into_iter().map(name).collect::<Result<_>>()?;
        Ok(Statement::Drop(tables).optional_if(if_exists))
    }

    fn drop_indexes(&self, mut tokens: Tokens) -> Result<Statement> {
        tokens.eat("concurrently");
        let if_exists = tokens.eat("if exists");
        let mut drops = Vec::new();
        for mut part in tokens.list() {
            let path = part.path()?;
            let change = TableChange::DropConstraint {
                name: path.last().cloned().unwrap_or_default(),
                if_exists,
            };
            if part.eat("on") {
                let table = self.table_name(&mut part)?;
                return Ok(Statement::Alter { table, changes: vec![change] });
            }
            drops.push((self.table_at(&path), change));
        }
        Ok(Statement::AlterIndexes(drops).optional_if(if_exists))
    }

    fn rename_tables(&self, tokens: Tokens) -> Result<Statement> {
        let pair = |mut part: Tokens| {
            let from = self.table_name(&mut part)?;
            if part.eat("to") { Ok((from, self.table_name(&mut part)?)) } else { Err(Unparsed) }
        };
        Ok(Statement::Rename(tokens.list().into_iter().map(pair).collect::<Result<_>>()?))
    }

    fn comment(&self, mut tokens: Tokens) -> Result<Statement> {
        let is_column = tokens.eat("column");
        if !is_column && !tokens.eat("table") {
            return Err(NotAboutShape);
        }
        let mut path = tokens.path()?;
        let text = if tokens.eat("is null") {
            String::new()
        } else {
            tokens.eat("is").then(|| tokens.string()).flatten().ok_or(Unparsed)?
        };
        let change = match path.pop_if(|_| is_column) {
            Some(name) => TableChange::DescribeColumn { name, text },
            None => TableChange::Note { heading: "description", text },
        };
        Ok(Statement::Alter { table: self.table_at(&path), changes: vec![change] })
    }

    fn rename_index(&self, mut tokens: Tokens) -> Result<Statement> {
        let if_exists = tokens.eat("if exists");
        let path = tokens.path()?;
        if !tokens.eat("rename to") {
            return Err(NotAboutShape);
        }
        let from = path.last().cloned().unwrap_or_default();
        let change = TableChange::RenameConstraint { from, to: tokens.name()? };
        Ok(Statement::AlterIndexes(vec![(self.table_at(&path), change)]).optional_if(if_exists))
    }
}
