//! Which of a project's files shape its tables, and in what order they run.

use super::script::is_among;

const MIGRATION_FOLDERS: &str = "migrations migrate alembic";
const MIGRATION_LANGUAGES: &str = "rb py php js cjs mjs ts cs java kt go exs xml yaml yml";
const BACKWARD: &str = "down undo rollback revert";

/// SQL that is not the way back from a migration, or a migration in a framework's own language.
pub fn is_script(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let lies_in = |names| folders.split('/').any(|folder| is_among(folder, names));
    if !is_among(extension, "sql") {
        return is_among(extension, MIGRATION_LANGUAGES) && lies_in(MIGRATION_FOLDERS);
    }
    // Flyway undoes `V2__x.sql` with `U2__x.sql`.
    let is_undo = stem.strip_prefix('U').is_some_and(|rest| !version_of(rest).is_empty());
    let last_word = stem.rsplit(['.', '_', '-']).next().unwrap_or(stem);
    !is_undo && !is_among(last_word, BACKWARD) && !lies_in(BACKWARD)
}

/// Sorts as migrations run: `V1__a`, `V1.1__b`, `V2__c`, `V10__d`.
pub(super) fn place_of(path: &str) -> Vec<(Vec<u128>, String)> {
    let place = |name: &str| {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let padded = runs.map(|run| match run[0].is_ascii_digit() {
            true => format!("{:0>20}", String::from_utf8_lossy(run)),
            false => String::from_utf8_lossy(run).into_owned(),
        });
        (version_of(name.strip_prefix(['V', 'v']).unwrap_or(name)), padded.collect())
    };
    path.split('/').map(place).collect()
}

fn version_of(name: &str) -> Vec<u128> {
    name.split(['.', '_', '-']).map_while(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_run_in_the_order_of_their_versions() {
        let run =
            ["init.sql", "V1__z.sql", "V1.1__a.sql", "V1_2__a.sql", "V2__a.sql", "V10__a.sql"];
        assert!(run.map(place_of).is_sorted());
        assert!(["step_2.sql", "step_10.sql"].map(place_of).is_sorted());
    }

    #[test]
    fn the_way_back_from_a_migration_is_no_script() {
        for path in ["a.SQL", "1_x.up.sql", "1_countdown.sql", "Users.sql", "db/migrate/1_x.rb"] {
            assert!(is_script(path), "{path}");
        }
        for path in ["1_x.down.sql", "1/down.sql", "U1__x.sql", "revert/x.sql", "app/user.rb"] {
            assert!(!is_script(path), "{path}");
        }
    }
}
