//! Leaves paths outside the project out of the log, and keeps them in this copy's rows.

use std::collections::HashSet;

use serde_json::Value;

use super::record::{Key, get, put, set, value_of};
use crate::db::Writer;
use crate::model::{Change, Fields, Result};
use crate::rules::PortablePaths;

const PATH_FIELDS: [&str; 3] = ["files", "created_files", "modified_files"];

fn paths_in(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// For a record's fields on their way out, and for the losing side that a conflict holds.
pub(super) fn leave_out_private(paths: &PortablePaths, fields: &mut Fields) {
    for (name, value) in fields {
        match value {
            Value::Object(lost) if name == "lost" => leave_out_private(paths, lost),
            Value::Array(_) if PATH_FIELDS.contains(&name.as_str()) => {
                *value = paths.portable_of(&paths_in(value)).into();
            }
            _ => {}
        }
    }
}

/// A list that came from the log lacks them, so they are put back. `merged` is all that a merge
/// has changed, in order.
pub(super) fn restore_private<'a>(
    writer: &mut Writer,
    paths: &PortablePaths,
    merged: impl Iterator<Item = &'a Change>,
) -> Result<()> {
    let mut seen = HashSet::new();
    for change in merged {
        for name in PATH_FIELDS.into_iter().filter(|name| change.touches(name)) {
            let key = Key::of(change);
            let is_first = seen.insert((key, name));
            let before = change.before.as_ref().filter(|_| is_first);
            let mut private = before.map_or(Vec::new(), |before| paths_in(value_of(before, name)));
            private.retain(|path| paths.portable(path).is_none());
            if private.is_empty() {
                continue;
            }
            let Some(mut fields) = get(writer, key)? else { continue };
            let now = paths_in(value_of(&fields, name));
            private.retain(|path| !now.contains(path));
            set(&mut fields, name, [now, private].concat().into());
            put(writer, key, Some(fields))?;
        }
    }
    Ok(())
}
