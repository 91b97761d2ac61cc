//! A SQL script's tables and columns as declarations.

use super::captures::Role;
use super::declarations::{Declarations, Member, Owner, Scope};
use super::layout::Extracted;
use crate::ddl::overview;
use workflow_base::wording::counted;

pub(super) fn read(script: &str) -> Extracted {
    let overview = overview(script);
    let mut found = Declarations::default();
    for table in overview.tables {
        let owner = Owner::Scope(found.scopes.len());
        let column = |signature| Member { owner: owner.clone(), signature };
        found.fields.extend(table.columns.into_iter().map(column));
        let kind = if table.is_altered { "alter table" } else { "table" };
        found.scopes.push(Scope {
            role: Role::Type,
            signature: format!("{kind} {}", table.name),
            path: table.name.clone(),
            name: table.name,
            parent: Owner::File,
            has_members: true,
        });
    }
    let noun = if found.scopes.is_empty() { "statement" } else { "other statement" };
    Extracted {
        found,
        remark: (overview.other_statements > 0).then(|| counted(overview.other_statements, noun)),
        gap: overview.gap,
    }
}
