//! Rows of the store's settings. One that was never changed has no row.

use rusqlite::params;
use uuid::Uuid;

use super::columns::first_column;
use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, Result, Setting, StoredSetting};

impl Rows<'_> {
    pub(crate) fn stored_setting(self, name: &str) -> Result<Option<StoredSetting>> {
        let value =
            self.optional("SELECT value FROM meta WHERE name = ?1", [name], first_column)?;
        Ok(value.map(|value| StoredSetting { name: name.to_owned(), value }))
    }
}

impl Record for StoredSetting {
    const ENTITY: Entity = Entity::Setting;

    fn uuid(&self) -> Uuid {
        let mut bytes = [0; 16];
        bytes.iter_mut().zip(self.name.bytes()).for_each(|(byte, letter)| *byte = letter);
        Uuid::from_bytes(bytes)
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute("REPLACE INTO meta VALUES (?1, ?2)", params![self.name, self.value])
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM meta WHERE name = ?1", [&self.name])
    }
}

impl Setting {
    pub(crate) fn value(&self, rows: Rows) -> Result<u32> {
        Ok(rows.stored_setting(self.name)?.map_or(self.default, |stored| stored.value))
    }
}
