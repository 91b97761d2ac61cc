//! The actions of `ALTER TABLE`.

use std::sync::Arc;

use super::Result;
use super::SkipReason::{NotAboutShape, Unparsed};
use super::change::{ColumnEdit, Statement, TableChange};
use super::clauses::{ClauseReader, telling};
use super::column::{NOT_NULL, data_type};
use super::dialect::Dialect;
use super::tokens::Tokens;

/// How the actions of `ALTER TABLE` start that leave columns and keys alone.
const OTHER_ACTIONS: &str = "algorithm analyze attach auto_increment character charset cluster \
    coalesce collate convert default detach disable discard enable engine exchange force import \
    inherit lock no optimize order owner partition rebuild remove reorganize replica reset \
    row_format set truncate validate";

impl ClauseReader<'_> {
    pub(crate) fn alter_table(&self, mut tokens: Tokens) -> Result<Statement> {
        let if_exists = tokens.eat("if exists");
        tokens.eat("only");
        let table = self.table_name(&mut tokens)?;
        let (actions, mut changes) = (tokens.list(), Vec::new());
        for (position, action) in actions.iter().enumerate() {
            let remark = self.remark_on(*action, actions.get(position + 1));
            self.action(*action, remark.map(Arc::from), &mut changes)?;
        }
        match changes.is_empty() {
            true if actions.is_empty() => Err(Unparsed),
            true => Err(NotAboutShape),
            false => Ok(Statement::Alter { table, changes }.optional_if(if_exists)),
        }
    }

    fn action(
        &self,
        mut tokens: Tokens,
        remark: Option<Arc<str>>,
        changes: &mut Vec<TableChange>,
    ) -> Result<()> {
        if tokens.eat("add partition") || tokens.eat("drop partition") {
            return Ok(());
        } else if tokens.eat("add") {
            let mut listed = tokens;
            listed.eat("column");
            let elements = listed.group().map_or(vec![tokens], Tokens::list);
            return elements.into_iter().try_for_each(|e| self.element(e, remark.clone(), changes));
        } else if tokens.is_at("modify change") {
            let renames = tokens.item().is_some_and(|verb| verb.is_at("change"));
            tokens.eat("column");
            let old_name = renames.then(|| tokens.name()).transpose()?;
            let (column, relation) = self.column(tokens, remark)?;
            let name = old_name.unwrap_or_else(|| column.name.clone());
            changes.push(TableChange::ReplaceColumn { name, column });
            changes.extend(relation.map(TableChange::AddRelation));
        } else if tokens.eat("drop") {
            changes.push(self.drop_action(tokens)?);
        } else if tokens.eat("rename") {
            changes.push(self.rename_action(tokens)?);
        } else if tokens.eat("alter") {
            changes.extend(alter_column(tokens)?);
        } else if tokens.is_at("comment") || tokens.is_at(OTHER_ACTIONS) {
            self.table_options(tokens, changes)?;
        } else {
            return Err(Unparsed);
        }
        Ok(())
    }

    fn drop_action(&self, mut tokens: Tokens) -> Result<TableChange> {
        if tokens.eat("primary key") {
            return Ok(TableChange::DropPrimaryKey);
        }
        let is_constraint = tokens.eat("foreign key")
            || (tokens.0.len() > 1 && tokens.eat_any("constraint index key check"));
        tokens.eat("column");
        let if_exists = tokens.eat("if exists");
        let name = tokens.name()?;
        Ok(match is_constraint {
            true => TableChange::DropConstraint { name, if_exists },
            false => TableChange::DropColumn {
                name,
                if_exists,
                narrows_indexes: self.dialect == Dialect::MySql,
            },
        })
    }

    fn rename_action(&self, mut tokens: Tokens) -> Result<TableChange> {
        let mut ahead = tokens;
        ahead.until(|rest| rest.is_at("to"));
        if tokens.eat_any("to as") || ahead.is_empty() {
            return Ok(TableChange::RenameTable(self.table_name(&mut tokens)?));
        }
        let is_constraint = tokens.0.len() > 3 && tokens.eat_any("constraint index key");
        tokens.eat("column");
        ahead.item();
        let (from, to) = (tokens.name()?, ahead.name()?);
        Ok(match is_constraint {
            true => TableChange::RenameConstraint { from, to },
            false => TableChange::RenameColumn { from, to },
        })
    }
}

fn alter_column(mut tokens: Tokens) -> Result<Option<TableChange>> {
    if tokens.is_at("constraint index check") {
        return Ok(None);
    }
    tokens.eat("column");
    let name = tokens.name()?;
    let edit = if tokens.eat("type") || tokens.eat("set data type") {
        ColumnEdit::Type(data_type(&mut tokens)?)
    } else if tokens.eat("drop default") || tokens.eat("set default null") {
        ColumnEdit::Remove("default")
    } else if tokens.eat("set default") {
        ColumnEdit::Default(tokens.text())
    } else if tokens.eat("set not null") {
        ColumnEdit::Add(NOT_NULL.to_owned())
    } else if tokens.eat("drop not null") {
        ColumnEdit::Remove(NOT_NULL)
    } else if tokens.eat("drop identity") || tokens.eat("drop expression") {
        ColumnEdit::Remove("generated")
    } else if tokens.eat("add") {
        ColumnEdit::Add(telling(tokens).ok_or(Unparsed)?)
    } else if tokens.is_at("set reset restart") {
        return Ok(None);
    } else {
        return Err(Unparsed);
    };
    Ok(Some(TableChange::AlterColumn { name, edit }))
}
