//! A scratch home folder. The command line's tests use it too. Each suite adds its own `connect`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rusqlite::types::Value as Cell;

pub struct Scratch {
    pub home: PathBuf,
    _guard: tempfile::TempDir,
}

impl Scratch {
    pub fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        Self { home: dunce::canonicalize(guard.path()).unwrap(), _guard: guard }
    }

    pub fn folder(&self, name: &str) -> PathBuf {
        let folder = name.split('/').fold(self.home.clone(), |path, part| path.join(part));
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let (folder, file) = name.rsplit_once('/').unwrap();
        let file = self.folder(folder).join(file);
        fs::write(&file, text).unwrap();
        file
    }

    /// A program with this home and no other environment, started in no project.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        // Left to look for it, Rust would fork this large process, which is slow.
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut places = std::env::split_paths(&path).map(|folder| folder.join(&program));
        let found = places.find(|place| place.is_file());
        let mut command = Command::new(found.as_deref().unwrap_or(program.as_ref()));
        command.env_clear().current_dir(&self.home);
        command.env("HOME", &self.home).env("USERPROFILE", &self.home);
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
    }

    pub fn git(&self, folder: &Path, arguments: &str) {
        let mut git = self.program("git");
        git.args(["-c", "user.name=Tests", "-c", "user.email=tests@example.com"]);
        let output = git.current_dir(folder).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// Every row of the store's tables, but for those named.
    pub fn rows_except(&self, left_out: &[&str]) -> Vec<Vec<Cell>> {
        let connection = self.connect();
        let rows = |sql: &str| -> Vec<Vec<Cell>> {
            let mut statement = connection.prepare(sql).unwrap();
            let columns = statement.column_count();
            let rows = statement.query_map([], |row| (0..columns).map(|at| row.get(at)).collect());
            rows.unwrap().map(Result::unwrap).collect()
        };
        let all_of = |table: Vec<Cell>| match &table[0] {
            Cell::Text(name) if left_out.contains(&name.as_str()) => Vec::new(),
            Cell::Text(name) => rows(&format!("SELECT * FROM {name}")),
            other => panic!("{other:?}"),
        };
        let tables = rows("SELECT name FROM sqlite_schema WHERE type = 'table'");
        tables.into_iter().flat_map(all_of).collect()
    }
}
