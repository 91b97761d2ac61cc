//! Changes a setting of the store.

use crate::caller::Caller;
use crate::db::{Outcome, Store};
use crate::model::{Action, Result, Setting, StoredSetting};

/// Returns the new value.
pub fn change_setting(store: &mut Store, setting: &Setting, written: &str) -> Result<Outcome<u32>> {
    let after = StoredSetting { name: setting.name.to_owned(), value: setting.parse(written)? };
    store.write(&Caller::person(None), Action::ChangeSetting, |writer| {
        writer.put(writer.stored_setting(setting.name)?.as_ref(), &after)?;
        Ok(after.value)
    })
}
