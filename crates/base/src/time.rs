use serde::{Deserialize, Serialize};

/// Milliseconds since the Unix epoch. Time is for display and housekeeping; history is
/// ordered by position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(transparent)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn now() -> Self {
        Self(jiff::Timestamp::now().as_millisecond())
    }

    /// In UTC, by a `strftime` pattern.
    pub fn format(self, pattern: &str) -> String {
        self.instant().strftime(pattern).to_string()
    }

    /// In UTC, to the second. A year before 0 has a sign and six digits, as in ISO 8601.
    pub fn rfc3339(self) -> String {
        format!("{:.0}", self.instant())
    }

    pub fn serialize_as_rfc3339<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.rfc3339())
    }

    fn instant(self) -> jiff::Timestamp {
        jiff::Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

#[cfg(feature = "rusqlite")]
mod column {
    use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};

    use super::Timestamp;

    impl ToSql for Timestamp {
        fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
            self.0.to_sql(column)
        }
    }

    impl FromSql for Timestamp {
        fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
            i64::column_result(value).map(Self)
        }
    }
}

/// An optional time as RFC 3339 text, to the millisecond.
pub mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Timestamp;

    pub fn serialize<S: Serializer>(
        time: &Option<Timestamp>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        time.map(|time| format!("{:.3}", time.instant())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Timestamp>, D::Error> {
        let read = |text: String| {
            let time: jiff::Timestamp = text.parse().map_err(D::Error::custom)?;
            Ok(Timestamp(time.as_millisecond()))
        };
        Option::<String>::deserialize(deserializer)?.map(read).transpose()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::Serializer;

    use super::{Timestamp, as_text};

    #[test]
    fn a_time_of_any_year_reads_back_as_it_was_written() {
        for (milliseconds, text) in [
            (-377_705_023_201_000, "-009999-01-02T01:59:59.000Z"),
            (-62_167_219_200_001, "-000001-12-31T23:59:59.999Z"),
            (-62_167_219_200_000, "0000-01-01T00:00:00.000Z"),
            (-1, "1969-12-31T23:59:59.999Z"),
            (1_893_499_200_500, "2030-01-01T12:00:00.500Z"),
            (253_402_207_200_000, "9999-12-30T22:00:00.000Z"),
        ] {
            let time = Timestamp(milliseconds);
            let written = as_text::serialize(&Some(time), Serializer).unwrap();
            assert_eq!(written, text);
            assert_eq!(as_text::deserialize(written).unwrap(), Some(time));
            assert_eq!(time.rfc3339(), format!("{}Z", text.split_once('.').unwrap().0));
        }
    }
}
