//! Kills at random moments. The seed fixes what is done and the delays, not the interleaving.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rusqlite::config::DbConfig;
use serde_json::{Value, json};

use super::ledger::{BATCH, Ledger, whole_batches};
use crate::support::{Scratch, body};

const KILLED: Option<i32> = if cfg!(windows) { Some(1) } else { None };
const WRITERS: usize = 8;
const KILLS_A_STORE: usize = 40;
const OLD_STORES: [&str; 5] = [
    include_str!("../stores/format-1.sql"),
    include_str!("../stores/format-2.sql"),
    include_str!("../stores/format-3.sql"),
    include_str!("../stores/format-4.sql"),
    include_str!("../stores/format-5.sql"),
];
/// Doubles the history, to give an upgrade a length that a kill can fall into.
const BALLAST: &str = "CREATE TEMP TABLE more AS SELECT * FROM history;
    UPDATE more SET position = NULL; INSERT INTO history SELECT * FROM more; DROP TABLE more;";

#[derive(Debug, Default)]
pub struct Tally {
    pub writes: usize,
    pub imports: usize,
    pub backups: usize,
    /// Times that all eight were killed together with an upgrade begun and not committed.
    pub upgrades: usize,
    pub acknowledged: usize,
}

impl Tally {
    pub fn kills(&self) -> usize {
        self.writes + self.imports + self.backups
    }
}

/// Each store starts in an earlier format, is killed through its upgrade, and is then worked.
pub fn among_writers(seed: u64, kills: usize) -> Tally {
    let (mut random, tally) = (Rng::with_seed(seed), Mutex::new(Tally::default()));
    let so_far = || tally.lock().unwrap().kills();
    while so_far() < kills {
        let (scratch, ledger) = (Scratch::new(), Mutex::default());
        tally.lock().unwrap().upgrades += upgrade(&scratch, &mut random);
        scratch.run(&["create", "Plan", "First"]);
        let goal = kills.min(so_far() + KILLS_A_STORE);
        thread::scope(|scope| {
            for _ in 0..WRITERS {
                let mut writer = Writer {
                    scratch: &scratch,
                    ledger: &ledger,
                    tally: &tally,
                    random: random.fork(),
                };
                scope.spawn(move || {
                    let (mut import, mut backup) = (Span::default(), Span::default());
                    while so_far() < goal {
                        writer.work(&mut import, &mut backup);
                    }
                });
            }
        });
        scratch.run(&["check"]);
        let ledger: Ledger = ledger.into_inner().unwrap();
        ledger.assert_kept(&scratch.store());
        // Those that nobody was told of must be whole too.
        for backup in scratch.json(&["backup", "-l"])["backups"].as_array().unwrap() {
            whole_batches(backup["file"].as_str().unwrap().as_ref());
        }
        tally.lock().unwrap().acknowledged += ledger.batches.len() + ledger.completed.len();
    }
    tally.into_inner().unwrap()
}

/// Leaves the log for the product to recover.
fn number(scratch: &Scratch, sql: &str) -> u32 {
    let connection = scratch.connect();
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    connection.query_row(sql, [], |row| row.get(0)).unwrap()
}

/// Kills eight openers ever later, until one has got through. Returns how often that cut it.
fn upgrade(scratch: &Scratch, random: &mut Rng) -> usize {
    let folder = scratch.folder(".workflow-manager");
    let dump = OLD_STORES[random.usize(..OLD_STORES.len())];
    scratch.connect().execute_batch(&[dump, &BALLAST.repeat(8)].concat()).unwrap();
    let rows = "SELECT (SELECT count(*) FROM history) + (SELECT count(*) FROM tasks)";
    let (format, rows_before) = (number(scratch, "PRAGMA user_version"), number(scratch, rows));
    let (mut delay, mut cuts) = (Duration::from_millis(2), 0);
    loop {
        let open = |_| quiet(scratch.command().arg("list")).spawn().unwrap();
        let mut openers: Vec<_> = (0..WRITERS).map(open).collect();
        thread::sleep(delay);
        openers.iter_mut().for_each(|opener| opener.kill().unwrap());
        for opener in openers {
            let output = opener.wait_with_output().unwrap();
            assert!(was_killed(&output) || output.status.success(), "{output:?}");
        }
        assert_eq!(number(scratch, rows), rows_before);
        if number(scratch, "PRAGMA user_version") != format {
            return cuts;
        }
        cuts += usize::from(folder.join("backups").exists());
        delay = delay.mul_f64(1.1 + random.f64() / 2.0);
    }
}

/// A failure has the code of a kill on Windows, but says why.
fn was_killed(output: &Output) -> bool {
    let has_failed = String::from_utf8_lossy(&output.stdout).contains(r#""status":"error""#);
    output.status.code() == KILLED && (cfg!(unix) || (output.stderr.is_empty() && !has_failed))
}

fn quiet(command: &mut Command) -> &mut Command {
    command.stdout(Stdio::piped()).stderr(Stdio::piped())
}

/// How long a command is thought to take. It follows the load, so that kills fall all over it.
struct Span(Duration);

impl Default for Span {
    fn default() -> Self {
        Self(Duration::from_millis(100))
    }
}

impl Span {
    /// What the command printed, which acknowledges it, and whether it was killed.
    fn run(&mut self, command: &mut Command, random: &mut Rng) -> (Option<Value>, bool) {
        let deadline = Instant::now() + self.0.mul_f64(random.f64());
        let mut child = quiet(command.arg("--json")).spawn().unwrap();
        while Instant::now() < deadline && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(500));
        }
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        let was_killed = was_killed(&output);
        assert!(was_killed || output.status.success(), "{output:?}");
        self.0 = self.0.mul_f64(if was_killed { 1.3 } else { 0.6 });
        (serde_json::from_slice(&output.stdout).ok(), was_killed)
    }
}

struct Writer<'a> {
    scratch: &'a Scratch,
    ledger: &'a Mutex<Ledger>,
    tally: &'a Mutex<Tally>,
    random: Rng,
}

impl Writer<'_> {
    fn work(&mut self, import: &mut Span, backup: &mut Span) {
        match self.random.u8(..4) {
            0 => self.import(import),
            1 => self.back_up(backup),
            _ => self.call_tools(),
        }
    }

    fn new_batch(&mut self) -> String {
        format!("batch {:x}", self.random.u64(..))
    }

    fn import(&mut self, span: &mut Span) {
        let batch = self.new_batch();
        let row = |n: usize| {
            let after = if n > 1 { (n - 1).to_string() } else { String::new() };
            format!("{n},{batch}/{n},{after},{}\n", "Some detail. ".repeat(1_000))
        };
        let table = "ID,Name,Depends on,Description\n".to_owned();
        let table = (1..=BATCH).map(row).fold(table, |table, row| table + &row);
        let file = self.scratch.write(&format!("plans/{batch}.csv"), &table);
        let (told, was_killed) =
            span.run(self.scratch.command().arg("import").arg(file), &mut self.random);
        self.ledger.lock().unwrap().batches.extend(told.map(|_| batch));
        self.tally.lock().unwrap().imports += usize::from(was_killed);
    }

    fn back_up(&mut self, span: &mut Span) {
        let batches = self.ledger.lock().unwrap().batches.len();
        let (told, was_killed) = span.run(self.scratch.command().arg("backup"), &mut self.random);
        let file = told.map(|told| told["file"].as_str().unwrap().to_owned());
        self.ledger.lock().unwrap().backups.extend(file.map(|file| (file, batches)));
        self.tally.lock().unwrap().backups += usize::from(was_killed);
    }

    /// A sidecar that writes without a pause until it is killed.
    fn call_tools(&mut self) {
        let mut command = self.scratch.command();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let mut request = |method: &str, params: Value| {
            let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
            input.write_all(format!("{message}\n").as_bytes()).ok()?;
            let mut line = String::new();
            output.read_line(&mut line).ok()?;
            serde_json::from_str::<Value>(&line).ok()
        };
        let client = json!({ "name": "tests", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        request("initialize", hello).unwrap();
        let mut call = |tool: &str, mut arguments: Value| {
            arguments["workflow_id"] = "Plan".into();
            let reply =
                body(&request("tools/call", json!({ "name": tool, "arguments": arguments }))?);
            assert_ne!(reply["status"], "error", "{tool}: {reply}");
            Some(reply)
        };
        self.add_and_complete(&mut call).unwrap();
        let delay = Duration::from_micros(self.random.u64(..200_000));
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(delay);
                child.kill().unwrap();
            });
            while self.add_and_complete(&mut call).is_some() {}
        });
        assert_eq!(child.wait().unwrap().code(), KILLED, "it ended before the kill");
        self.tally.lock().unwrap().writes += 1;
    }

    fn add_and_complete(
        &mut self,
        call: &mut impl FnMut(&str, Value) -> Option<Value>,
    ) -> Option<()> {
        let batch = self.new_batch();
        let name = |n: usize| format!("{batch}/{n}");
        let task = |n: usize| json!({ "name": name(n), "dependencies": Vec::from_iter((n > 1).then(|| name(n - 1))) });
        call("workflow_add_task", json!({ "tasks": (1..=BATCH).map(task).collect::<Vec<_>>() }))?;
        self.ledger.lock().unwrap().batches.push(batch.clone());
        call("workflow_complete_task", json!({ "task_id": name(1), "summary": name(1) }))?;
        self.ledger.lock().unwrap().completed.push(name(1));
        Some(())
    }
}

/// Every other restore is of a damaged store.
pub fn during_restores(seed: u64, kills: usize) {
    let (mut random, mut span, mut killed) = (Rng::with_seed(seed), Span::default(), 0);
    while killed < kills {
        let scratch = Scratch::new();
        let shell = scratch.shell_in(".");
        shell.run(&["create", "Plan", "A"]);
        shell.run(&["backup", "-o", "plans.db"]);
        shell.run(&["add", "Plan", "B"]);
        let is_damaged = killed % 2 == 1;
        if is_damaged {
            fs::write(scratch.store(), DAMAGE).unwrap();
        }
        let (told, was_killed) =
            span.run(&mut shell.command(&["restore", "plans.db"]), &mut random);
        killed += usize::from(was_killed);

        match shell.command(&["check"]).output().unwrap().status.success() {
            true => {
                let tasks = shell.tasks("Plan");
                assert!(tasks == "A" || (tasks == "AB" && told.is_none()), "{tasks}");
            }
            false => assert!(is_damaged && told.is_none()),
        }
        shell.run(&["restore", "plans.db"]);
        assert_eq!(shell.tasks("Plan"), "A");
        let mut files = fs::read_dir(scratch.folder(".workflow-manager")).unwrap().flatten();
        let is_kept = files.any(|file| fs::read(file.path()).is_ok_and(|bytes| bytes == DAMAGE));
        assert_eq!(is_kept, is_damaged);
    }
}

const DAMAGE: &[u8] = b"Not a database, and long enough to be read as one.";
