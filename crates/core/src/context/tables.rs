//! Saved schemas held against a project's SQL files and migrations as they are now.

use workflow_base::text::decode;
use workflow_outline::{Schema, Script, Scripts, TableMatch, TableTrace, is_script};

use super::sources::Sources;
use crate::caller::Caller;
use crate::db::Store;
use crate::model::{StoredSchema, short_digest};
use crate::rules::workflow_to_read;

/// A saved table as it is to be shown.
#[derive(Clone)]
pub(crate) struct CurrentTable {
    pub stored: StoredSchema,
    /// The files contradict it, and cannot be followed.
    pub stale: bool,
}

impl CurrentTable {
    pub(crate) fn into_schema(self) -> Schema {
        self.stored.marked(self.stale)
    }
}

/// For a write, which must not walk the project while it holds the lock. If there is no such
/// workflow, the write says so.
pub(crate) fn sources_with_scripts(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Option<Sources> {
    let sources =
        store.read(|rows| Sources::of(rows, caller, &workflow_to_read(rows, caller, workflow)?));
    sources.ok().inspect(|sources| _ = sources.migrations())
}

impl Sources {
    fn migrations(&self) -> Option<&Scripts> {
        let read = || {
            self.files.has_root().then_some(())?;
            let script = |path: String| {
                Some(Script { text: decode(&self.files.content(&path)?)?.into_owned(), path })
            };
            let paths = self.files.list("").filter(|path| is_script(path));
            Some(Scripts::read(paths.filter_map(script).collect()))
        };
        self.migrations.get_or_init(read).as_ref()
    }

    pub(crate) fn table(&self, name: &str, stored: StoredSchema) -> CurrentTable {
        let Some(migrations) = self.migrations() else {
            return CurrentTable { stored, stale: false };
        };
        let TableTrace { account, saved_is, latest, is_contradicted } =
            migrations.trace(name, &stored.schema);
        let origin = &stored.origin;
        let has_changed = account.as_deref().map(short_digest) != origin.files;
        let follows = saved_is == TableMatch::Earlier || (has_changed && origin.is_from_files);
        let is_gone = account.is_none() && origin.is_from_files;
        match latest.filter(|_| follows) {
            Some(latest) => CurrentTable { stored: stored.replaced_by_sql(latest), stale: false },
            None => CurrentTable { stale: has_changed && (is_contradicted || is_gone), stored },
        }
    }

    /// Notes what the files say of a table that is being saved, so that only what they say later
    /// can make it stale.
    pub(crate) fn stamp_table(&self, name: &str, stored: &mut StoredSchema) {
        if let Some(migrations) = self.migrations() {
            let trace = migrations.trace(name, &stored.schema);
            stored.origin.files = trace.account.as_deref().map(short_digest);
            stored.origin.is_from_files = trace.saved_is != TableMatch::None;
        }
    }
}
