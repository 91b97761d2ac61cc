//! Which database a script is for. It decides how strings, names and comments are written.

use sqlparser::dialect::{MySqlDialect, PostgreSqlDialect, SQLiteDialect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    MySql,
    Postgres,
    Sqlite,
}

/// The banner of a dump outweighs whatever its data holds.
const BANNERS: [(Dialect, &[&str]); 3] = [
    (Dialect::MySql, &["-- mysql dump", "-- mariadb dump", "/*!40"]),
    (Dialect::Postgres, &["-- postgresql database"]),
    (Dialect::Sqlite, &["pragma "]),
];

/// Of dialects with equally many signs, the last is taken.
#[rustfmt::skip]
const SIGNS: [(Dialect, &[&str]); 3] = [
    (Dialect::Sqlite, &["`", "autoincrement", "without rowid", "sqlite_", "table [", "exists [", "on ["]),
    (Dialect::MySql, &[
        "`", "engine=", "engine =", "auto_increment", "/*!", "\ndelimiter ", " comment '",
        " comment \"", " comment=", " unsigned", " modify ", "charset", "\n#", " # ",
    ]),
    (Dialect::Postgres, &["::", "serial", "comment on ", "$$", "owner to", "from stdin", "jsonb", "[]"]),
];

impl Dialect {
    pub fn of(script: &str) -> Self {
        let script = format!("\n{}", script.to_ascii_lowercase());
        let mut head = script.lines().take(12);
        let banner = head.find_map(|line| {
            BANNERS.iter().find(|(_, banners)| banners.iter().any(|b| line.starts_with(b)))
        });
        let count = |signs: &[&str]| signs.iter().filter(|sign| script.contains(**sign)).count();
        let likeliest = banner.or_else(|| SIGNS.iter().max_by_key(|(_, signs)| count(signs)));
        likeliest.map_or(Self::Postgres, |(dialect, _)| *dialect)
    }

    pub(crate) fn for_tokenizer(self) -> &'static dyn sqlparser::dialect::Dialect {
        match self {
            Self::MySql => &MySqlDialect {},
            Self::Postgres => &PostgreSqlDialect {},
            Self::Sqlite => &SQLiteDialect {},
        }
    }
}
