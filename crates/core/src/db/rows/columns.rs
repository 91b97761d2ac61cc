//! How domain values sit in columns, and the few ways that statements are run.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{OptionalExtension, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::db::Rows;
use crate::db::transaction::run;
use crate::model::{
    Granularity, GroupId, Kind, Letter, NoteKind, Priority, Result, Status, TaskId, Trust,
};

type ReadRow<T> = fn(&Row) -> rusqlite::Result<T>;

impl Rows<'_> {
    pub(in crate::db) fn execute(self, sql: &str, params: impl Params) -> Result<()> {
        run(self.connection, sql, params)
    }

    pub(in crate::db) fn one<T>(
        self,
        sql: &str,
        params: impl Params,
        read: ReadRow<T>,
    ) -> Result<T> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read)?)
    }

    pub(in crate::db) fn optional<T>(
        self,
        sql: &str,
        params: impl Params,
        read: ReadRow<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    pub(in crate::db) fn all<T>(
        self,
        sql: &str,
        params: impl Params,
        read: ReadRow<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }
}

pub(crate) fn first_column<T: FromSql>(row: &Row) -> rusqlite::Result<T> {
    row.get(0)
}

/// A value kept as JSON text.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

pub(super) fn json_column<T: DeserializeOwned>(row: &Row, index: usize) -> rusqlite::Result<T> {
    row.get(index).map(|Json(value)| value)
}

pub(super) fn optional_json_column<T: DeserializeOwned>(
    row: &Row,
    index: usize,
) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<_>>(index)?.map(|Json(value)| value))
}

/// The letter lies above the number, so that an id with none is its number.
fn packed(letter: Letter, number: u32) -> i64 {
    i64::from(letter.0) << 32 | i64::from(number)
}

fn unpacked<T>(id: fn(Letter, u32) -> T) -> impl Fn(i64) -> Option<T> {
    move |column| Some(id(Letter((column >> 32).try_into().ok()?), column as u32))
}

macro_rules! column {
    ($type:ty, $to_column:expr, $from_column:expr) => {
        impl ToSql for $type {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                $to_column(*self).to_sql(column)
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                $from_column(FromSql::column_result(value)?).ok_or(FromSqlError::InvalidType)
            }
        }
    };
}

column!(Letter, |letter: Letter| letter.0, |index| Some(Letter(index)));

column!(TaskId, |id: TaskId| packed(id.letter(), id.number()), unpacked(TaskId::lettered));

column!(GroupId, |id: GroupId| packed(id.letter(), id.number()), unpacked(GroupId::lettered));

column!(Priority, Priority::rank, Priority::from_rank);

column!(Status, Status::as_str, |word: String| word.parse().ok());

column!(Granularity, Granularity::as_str, |word: String| word.parse().ok());

column!(NoteKind, as_word, from_word);

column!(Trust, as_word, from_word);

fn as_word(variant: impl Serialize) -> Option<String> {
    json!(variant).as_str().map(str::to_owned)
}

fn from_word<T: DeserializeOwned>(word: String) -> Option<T> {
    serde_json::from_value(word.into()).ok()
}

column!(Kind, Kind::as_str, |word: String| Kind::ALL
    .into_iter()
    .find(|kind| kind.as_str() == word));
