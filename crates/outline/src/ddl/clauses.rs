//! The parts that `CREATE TABLE` and `ALTER TABLE` share: columns, keys and constraints.

use std::sync::Arc;

use sqlparser::tokenizer::{Location, Token};

use super::change::{ColumnSpec, IndexSpec, Position, Relation, TableChange};
use super::column::{self, COMMON_TYPES, Definition};
use super::dialect::Dialect;
use super::limits::work;
use super::script::is_among;
use super::tokens::Tokens;
use super::{Result, SkipReason};

/// The schema that a database uses when none is named.
const DEFAULT_SCHEMAS: &str = "public main dbo";

pub(super) struct ClauseReader<'a> {
    pub dialect: Dialect,
    pub remarks: &'a [(u64, String)],
    pub captions: &'a [(Location, String)],
}

impl ClauseReader<'_> {
    pub fn table_name(&self, tokens: &mut Tokens) -> Result<String> {
        Ok(self.table_at(&tokens.path()?))
    }

    pub(crate) fn table_at(&self, path: &[String]) -> String {
        match path {
            // In MySQL the qualifier is the database, which differs between installations.
            // So does a placeholder.
            [.., schema, table]
                if self.dialect != Dialect::MySql
                    && !is_among(schema, DEFAULT_SCHEMAS)
                    && !schema.contains("${") =>
            {
                format!("{schema}.{table}")
            }
            _ => path.last().cloned().unwrap_or_default(),
        }
    }

    /// The comment beside the element, or else the one above it.
    pub(crate) fn remark_on(&self, element: Tokens, next: Option<&Tokens>) -> Option<String> {
        self.remark_beside(element, next).or_else(|| {
            let start = element.0.first()?.span.start;
            let position = self.captions.binary_search_by_key(&start, |(at, _)| *at).ok()?;
            Some(self.captions[position].1.clone())
        })
    }

    /// The comment at the end of one of these lines, unless the next element starts on it.
    fn remark_beside(&self, element: Tokens, next: Option<&Tokens>) -> Option<String> {
        let first_line = |tokens: &Tokens| tokens.0.first().map(|token| token.span.start.line);
        let from = first_line(&element)?;
        let start = self.remarks.partition_point(|(line, _)| *line < from);
        let (line, text) = self.remarks.get(start)?;
        let is_own = *line <= element.last_line() && next.and_then(first_line) != Some(*line);
        is_own.then(|| text.clone())
    }

    /// A column or a table's constraint.
    pub(crate) fn element(
        &self,
        mut tokens: Tokens,
        remark: Option<Arc<str>>,
        changes: &mut Vec<TableChange>,
    ) -> Result<()> {
        let is_column = tokens.eat("column");
        if !is_column && self.is_constraint(tokens) {
            changes.push(self.constraint(tokens)?);
            return Ok(());
        }
        let if_absent = tokens.eat("if not exists");
        let (column, relation) = self.column(tokens, remark)?;
        changes.push(TableChange::AddColumn { column, if_absent });
        changes.extend(relation.map(TableChange::AddRelation));
        Ok(())
    }

    /// Outside MySQL, `key` and `index` are also the names of columns.
    fn is_constraint(&self, mut tokens: Tokens) -> bool {
        if tokens.is_at("constraint primary unique foreign check") {
            return true;
        }
        if !tokens.eat_any("key index fulltext spatial exclude") {
            return false;
        }
        let is_typed = tokens.is_at(COMMON_TYPES);
        tokens.until(|rest| {
            rest.peek() == Some(&Token::LParen) || rest.is_at("references check default")
        });
        let names_columns =
            |list: Tokens| matches!(list.peek(), Some(Token::Word(_) | Token::LParen));
        tokens.group().is_ok_and(names_columns) && (!is_typed || self.dialect == Dialect::MySql)
    }

    pub fn column(
        &self,
        mut tokens: Tokens,
        remark: Option<Arc<str>>,
    ) -> Result<(ColumnSpec, Option<Relation>)> {
        let name = tokens.name()?;
        let data_type = column::data_type(&mut tokens)?;
        let definition = Definition { data_type, constraints: Vec::new() };
        let mut column = ColumnSpec { name, definition, description: remark, position: None };
        let (mut relation, mut label) = (None, None);
        while let Some(mut clause) = column::next_constraint(&mut tokens) {
            work::check()?;
            let constraint = label.take();
            if column::lacks_comma(clause) {
                return Err(SkipReason::Unparsed);
            } else if clause.eat("constraint") {
                label = Some(clause.name()?);
            } else if clause.eat("comment") {
                column.description = Some(clause.string().ok_or(SkipReason::Unparsed)?.into());
            } else if clause.eat("first") {
                column.position = Some(Position::First);
            } else if clause.eat("after") {
                column.position = Some(Position::After(clause.name()?));
            } else if clause.eat("references") {
                let (columns, references) = (vec![column.name.clone()], self.target(clause)?);
                relation = Some(Relation { constraint, columns, references });
            } else if let Some(text) = telling(clause) {
                column.definition.add(text);
            }
        }
        Ok((column, relation))
    }

    fn constraint(&self, mut tokens: Tokens) -> Result<TableChange> {
        let is_named = tokens.eat("constraint") && !tokens.is_at("primary unique foreign check");
        let name = is_named.then(|| tokens.name()).transpose()?;
        if tokens.eat("check") {
            return Ok(TableChange::AddCheck { name, rule: unwrapped(tokens.group()?).text() });
        }
        if tokens.is_at("exclude not") {
            return Ok(TableChange::AddCheck { name, rule: tokens.text() });
        }
        if tokens.eat("foreign key") {
            let constraint = name.or(tokens.name().ok());
            let columns = column_list(tokens.group()?);
            if !tokens.eat("references") {
                return Err(SkipReason::Unparsed);
            }
            let references = self.target(tokens)?;
            return Ok(TableChange::AddRelation(Relation { constraint, columns, references }));
        }
        let mut index = IndexSpec { is_primary: tokens.eat("primary"), ..index_kind(&mut tokens) };
        tokens.eat_any("key index");
        tokens.eat("if not exists");
        let _ = tokens.eat("nulls not distinct") || tokens.eat_any("clustered nonclustered");
        index.name = if tokens.is_at("using") { name } else { tokens.name().ok().or(name) };
        index_body(index, tokens)
    }

    /// What follows `REFERENCES`.
    fn target(&self, mut tokens: Tokens) -> Result<String> {
        let mut text = self.table_name(&mut tokens)?;
        if let Ok(columns) = tokens.group() {
            text += &format!("({})", column_list(columns).join(", "));
        }
        let actions = format!(" {}", tokens.text().to_lowercase());
        let usual = [" on delete no action", " on update no action", " match simple", " not valid"];
        text += usual.iter().fold(actions, |rest, phrase| rest.replace(phrase, "")).trim_end();
        Ok(text)
    }
}

/// A column's constraint as text, unless it only spells out what holds anyway.
pub(super) fn telling(clause: Tokens) -> Option<String> {
    let mut rest = clause;
    if rest.eat("generated")
        && rest.until(|rest| rest.is_at("identity")).0.len() < clause.0.len() - 1
    {
        // The options of its sequence follow.
        rest.item();
        return Some(clause.before(rest).text());
    }
    let text = clause.text();
    let is_usual = matches!(&*text, "null" | "default null")
        || clause.is_at("character charset")
        || (clause.is_at("collate") && (text.ends_with("_ci") || text.ends_with(".default")));
    (!is_usual).then(|| if text == "unique key" { column::UNIQUE.to_owned() } else { text })
}

pub(super) fn index_kind(tokens: &mut Tokens) -> IndexSpec {
    let is_unique = tokens.eat("unique");
    let method = ["fulltext", "spatial"].into_iter().find(|method| tokens.eat(method));
    IndexSpec { is_unique, method: method.map(str::to_owned), ..IndexSpec::default() }
}

/// An index from after its name and table.
pub(super) fn index_body(mut index: IndexSpec, mut tokens: Tokens) -> Result<TableChange> {
    if tokens.eat("using") {
        index.method = Some(tokens.name()?.to_lowercase()).filter(|method| method != "btree");
    }
    index.columns = column_list(tokens.group()?);
    tokens.until(|rest| rest.is_at("where"));
    index.condition = tokens.eat("where").then(|| unwrapped(tokens).text());
    if index.columns.is_empty() {
        Err(SkipReason::Unparsed)
    } else {
        Ok(TableChange::AddIndex(index))
    }
}

fn column_list(tokens: Tokens) -> Vec<String> {
    let written = |part: Tokens| {
        let mut rest = part;
        match rest.name() {
            // A name keeps its case even if it is a keyword.
            Ok(name) if rest.is_empty() || rest.is_at("asc autoincrement") => name,
            Ok(name) if rest.is_at("desc") => format!("{name} desc"),
            _ => unwrapped(part).text(),
        }
    };
    tokens.list().into_iter().map(written).collect()
}

/// Without the parentheses that dumps put around a whole expression.
fn unwrapped(tokens: Tokens) -> Tokens {
    let mut rest = tokens;
    rest.group().ok().filter(|_| rest.is_empty()).unwrap_or(tokens)
}
