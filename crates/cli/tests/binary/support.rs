#[path = "../../../core/tests/rules/scratch.rs"]
mod scratch;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rusqlite::types::Value as Cell;
use serde_json::{Value, json};

use crate::shell::{Shell, printed};
pub use scratch::Scratch;

pub const BINARY: &str = env!("CARGO_BIN_EXE_workflow-manager");

/// The fault campaign names an optimised build.
pub fn binary() -> PathBuf {
    std::env::var_os("WORKFLOW_SIDECAR").map_or(BINARY.into(), PathBuf::from)
}

pub fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

impl Scratch {
    pub fn command(&self) -> Command {
        self.program(binary())
    }

    /// What a subcommand prints. It must succeed.
    pub fn run(&self, arguments: &[&str]) -> String {
        printed(self.command().args(arguments).output().unwrap())
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.shell_in(".").json(arguments)
    }

    /// A person's terminal in a project's folder.
    pub fn shell_in(&self, project: &str) -> Shell<'_> {
        Shell { scratch: self, folder: self.folder(project) }
    }

    /// As Claude Desktop starts it.
    pub fn without_project(&self) -> Sidecar {
        Sidecar::start(&mut self.command())
    }

    /// As Claude Code starts it.
    pub fn in_project(&self, name: &str) -> Sidecar {
        Sidecar::start(self.command().current_dir(self.folder(name)))
    }

    pub fn store(&self) -> PathBuf {
        self.home.join(".workflow-manager/workflow.db")
    }

    /// The first write starts it on a thread of its own, and the log cannot start over meanwhile.
    pub fn await_daily_backup(&self) {
        eventually("the day's backup", || self.run(&["backup", "--list"]).contains("daily"));
    }

    pub fn connect(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.store()).unwrap()
    }

    /// Every row in the default store, but for the count of tokens served, which any reply moves.
    pub fn dump(&self) -> Vec<Vec<Cell>> {
        self.rows_except(&["served"])
    }
}

/// A sidecar in the project `shop`, holding one workflow of these tasks.
pub fn with_plan(tasks: Value) -> (Scratch, Sidecar) {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
    (scratch, sidecar)
}

pub struct Sidecar {
    pub child: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

impl Sidecar {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self { child, output, last_id: 0 }
    }

    pub fn start(command: &mut Command) -> Self {
        let mut sidecar = Self::spawn(command);
        sidecar.initialize("2025-11-25", json!({}));
        sidecar
    }

    pub fn initialize(&mut self, version: &str, capabilities: Value) -> Value {
        self.initialize_as("tests", version, capabilities)
    }

    pub fn initialize_as(&mut self, name: &str, version: &str, capabilities: Value) -> Value {
        let client = json!({ "name": name, "version": "1" });
        let reply = self.request("initialize", json!({ "protocolVersion": version, "capabilities": capabilities, "clientInfo": client }));
        self.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        reply["result"].clone()
    }

    pub fn answer_roots(&mut self, uris: &[String]) {
        let question = self.receive();
        assert_eq!(question["method"], "roots/list");
        let roots: Vec<_> = uris.iter().map(|uri| json!({ "uri": uri })).collect();
        self.send(json!({ "jsonrpc": "2.0", "id": question["id"], "result": { "roots": roots } }));
    }

    pub fn send_bytes(&mut self, line: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    pub fn send(&mut self, message: Value) {
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not a protocol line: {line:?}"))
    }

    /// The id goes last, as the TypeScript SDK writes it.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(
            json!({ "method": method, "params": params, "jsonrpc": "2.0", "id": self.last_id }),
        );
        self.last_id
    }

    pub fn begin_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.begin(
            "tools/call",
            json!({ "name": format!("workflow_{tool}"), "arguments": arguments }),
        )
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let reply = self.receive();
        assert_eq!(reply["id"], id, "{reply}");
        reply
    }

    /// `tool` is the name without `workflow_`. The reply may be a failure.
    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.begin_call(tool, arguments);
        let message = self.receive();
        assert_eq!(message["id"], id, "{message}");
        body(&message)
    }

    /// The next reply, to a call that was begun earlier.
    pub fn reply(&mut self) -> Value {
        body(&self.receive())
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.attempt(tool, arguments);
        assert_ne!(reply["status"], "error", "{tool}: {reply}");
        reply
    }

    /// The message of a call that must fail with `code`.
    pub fn refused(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let reply = self.attempt(tool, arguments);
        assert_eq!(reply["code"], code, "{tool}: {reply}");
        reply["message"].as_str().unwrap().to_owned()
    }

    pub fn pages(&mut self, tool: &str, mut arguments: Value) -> Vec<Value> {
        let mut pages = vec![self.call(tool, arguments.clone())];
        while let Some(cursor) = pages[pages.len() - 1].get("next_cursor") {
            arguments["cursor"] = cursor.clone();
            pages.push(self.call(tool, arguments.clone()));
        }
        pages
    }

    pub fn tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.request("tools/list", json!({}))["result"]["tools"].take())
            .unwrap()
    }

    pub fn tasks(&mut self) -> Value {
        by_id(self.call("get_detail", json!({}))["tasks"].take())
    }

    pub fn next_id(&mut self) -> Value {
        self.call("get_current_task_minimal", json!({}))["task"]["id"].clone()
    }

    pub fn workflow_names(&mut self) -> Value {
        pluck(&self.call("list_minimal", json!({}))["workflows"], "feature_name")
    }

    pub fn close(mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Sidecar {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A tool's reply, after checking what holds for every one.
pub fn body(message: &Value) -> Value {
    let result = &message["result"];
    assert_eq!(result["content"].as_array().map(Vec::len), Some(1), "{message}");
    assert!(result.get("structuredContent").is_none());
    let text = result["content"][0]["text"].as_str().unwrap();
    let reply: Value = serde_json::from_str(text).unwrap();
    assert_eq!(text, reply.to_string(), "replies are compact and unescaped");
    assert_eq!(result["isError"] == true, reply["status"] == "error");
    assert!(text.len() <= 8_000 || tokens(text) <= 8_000, "{} tokens", tokens(text));
    reply
}

/// Tasks as they were added, whatever their `order`.
pub fn by_id(mut tasks: Value) -> Value {
    let id = |task: &Value| workflow_core::model::TaskId::parse(task["id"].as_str().unwrap());
    tasks.as_array_mut().unwrap().sort_by_key(id);
    tasks
}

pub fn number(connection: &rusqlite::Connection, sql: &str) -> u32 {
    connection.query_row(sql, [], |row| row.get(0)).unwrap()
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}

pub fn pluck(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

pub fn last_checkpoint(briefing: &Value) -> &str {
    briefing["checkpoints"].as_array().unwrap().last().unwrap().as_str().unwrap()
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

/// The deadline only ends a hang.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(90), "never saw {what}");
        // A look may start a process, so a long wait looks less often.
        std::thread::sleep((start.elapsed() / 5).max(Duration::from_millis(10)));
    }
}
