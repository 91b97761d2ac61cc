//! Every limit, met exactly and passed by far, by a program whose memory and processor time are
//! capped. Linux enforces the caps.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::shell::printed;
use crate::support::{BINARY, Scratch, Sidecar, assert_mentions, pluck};

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// For an unoptimised build. It only stops a hang, or a cost that grows with the square.
const PROCESSOR_SECONDS: usize = 600;
const USUAL_MEMORY: usize = 256 * MIB;
const LARGE_MEMORY: usize = 1024 * MIB;

/// A sidecar in a project that has the workflow `Plan`, with the task `A`.
struct Capped {
    sidecar: Sidecar,
    scratch: Scratch,
    memory: usize,
}

fn capped_command(scratch: &Scratch, memory: usize) -> Command {
    let mut command = scratch.command();
    if cfg!(target_os = "linux") {
        let caps = format!("ulimit -d {} && ulimit -t {PROCESSOR_SECONDS}", memory / KIB);
        command = scratch.program("/bin/sh");
        command.args(["-c", &format!(r#"{caps} && exec "$0" "$@""#), BINARY]);
    }
    command.current_dir(scratch.folder("shop")).env("LOG_LEVEL", "error");
    command
}

impl Capped {
    fn to(memory: usize) -> Self {
        let scratch = Scratch::new();
        let mut sidecar = Sidecar::start(&mut capped_command(&scratch, memory));
        sidecar.call("create", json!({ "feature_name": "Plan", "tasks": ["A"] }));
        Self { sidecar, scratch, memory }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.sidecar.call(tool, arguments)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = capped_command(&self.scratch, self.memory);
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> String {
        printed(self.command(arguments).output().unwrap())
    }

    /// Every task of `Plan`, in one piece.
    fn tasks(&self) -> Vec<Value> {
        let mut plan: Value = serde_json::from_str(&self.run(&["show", "Plan", "--json"])).unwrap();
        serde_json::from_value(plan["tasks"].take()).unwrap()
    }

    /// What each page of a read holds at `pointer`.
    fn pages(&mut self, tool: &str, pointer: &str) -> Vec<Value> {
        let pages = self.sidecar.pages(tool, json!({}));
        pages.iter().filter_map(|page| page.pointer(pointer).cloned()).collect()
    }

    /// `send` must be refused with a short message that names the limit, must change nothing, and
    /// must leave the sidecar answering.
    #[track_caller]
    fn assert_refusal(&mut self, limit: usize, send: impl FnOnce(&mut Self) -> Value) {
        let before = self.scratch.dump();
        let reply = send(self);
        assert_eq!(reply["code"], "too_large", "{reply}");
        assert_mentions(&reply["message"], &[&format!("over the limit of {limit}. ")]);
        assert!(reply.to_string().len() < KIB, "{reply}");
        assert!(self.scratch.dump() == before, "{reply}");
        assert_eq!(self.sidecar.workflow_names(), json!(["Plan"]));
    }

    #[track_caller]
    fn assert_refuses(&mut self, limit: usize, tool: &str, arguments: Value) {
        self.assert_refusal(limit, |capped| capped.sidecar.attempt(tool, arguments));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_cap_on_memory_holds() {
    let capped = Capped { memory: 16 * MIB, ..Capped::to(USUAL_MEMORY) };
    capped.scratch.write("shop/plan.md", &"- [ ] A\n".repeat(4 * MIB));
    let output = capped.command(&["import", "plan.md"]).output().unwrap();
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["memory"]);
}

/// A call that adds a task, filled out to a line of `bytes` by an argument that is ignored.
fn send_message_of(capped: &mut Capped, bytes: usize) -> Value {
    let call =
        json!({ "name": "workflow_add_task", "arguments": { "task": "Last", "pad": "HERE" } });
    let line =
        json!({ "jsonrpc": "2.0", "method": "tools/call", "params": call, "id": "a" }).to_string();
    let padding = "x".repeat(bytes + "HERE".len() - line.len());
    capped.sidecar.send_bytes(line.replace("HERE", &padding).as_bytes());
    capped.sidecar.reply()
}

#[test]
fn a_message_holds_8_mib() {
    // The longest line is twice what the program may hold.
    let mut capped = Capped::to(64 * MIB);
    for bytes in [8 * MIB + 1, 128 * MIB] {
        capped.assert_refusal(8 * MIB, |capped| send_message_of(capped, bytes));
    }

    let mut capped = Capped::to(USUAL_MEMORY);
    send_message_of(&mut capped, 8 * MIB);
    assert_eq!(capped.tasks()[1]["name"], "Last");
    let text = "x".repeat(255 * KIB);
    let given = json!({ "tasks": vec![json!({ "name": "T", "description": text }); 32] });
    capped.call("add_task", given);
    assert_eq!(capped.tasks().iter().filter(|task| task["description"] == text).count(), 32);
}

#[test]
fn a_message_nests_64_deep() {
    let mut capped = Capped::to(USUAL_MEMORY);
    // The message, its params, the arguments and the schema are four levels.
    let columns = |depth: usize| format!("{}1{}", "[".repeat(depth - 4), "]".repeat(depth - 4));
    let send = |capped: &mut Capped, depth| {
        let arguments = json!({ "table_name": "t", "schema": { "columns": "HERE" } });
        let call = json!({ "name": "workflow_add_db_schema", "arguments": arguments });
        let line = json!({ "jsonrpc": "2.0", "method": "tools/call", "params": call, "id": "a" });
        capped.sidecar.send_bytes(line.to_string().replace("\"HERE\"", &columns(depth)).as_bytes());
        capped.sidecar.reply()
    };
    for depth in [65, 3_000_000] {
        capped.assert_refusal(64, |capped| send(capped, depth));
    }
    send(&mut capped, 64);
    let saved = capped.pages("get_context", "/db_schemas/t/columns");
    assert_eq!(json!(saved).to_string(), format!("[{}]", columns(64)));

    // Every page would have to repeat the names on the way down.
    let named = |length: usize, depth| {
        (0..depth).fold(json!("x"), |inner, _| json!({ "𠮷".repeat(length): inner }))
    };
    capped.assert_refuses(
        1_000,
        "add_db_schema",
        json!({ "table_name": "t", "schema": named(500, 60) }),
    );
    capped.call("add_db_schema", json!({ "table_name": "t", "schema": named(500, 2) }));
    assert_eq!(capped.pages("get_context", "/db_schemas/t"), [named(500, 2)]);
}

/// A write in which `HERE` stands for the value, then a read and the place of the value in it.
type Name = (&'static str, &'static str, &'static str, &'static str);

const NAMES: &[Name] = &[
    ("create", r#"{"feature_name":"HERE"}"#, "list", "/workflows/0/feature_name"),
    ("add_task", r#"{"name":"HERE"}"#, "get_detail", "/tasks/1/name"),
    ("edit_task", r#"{"task_id":1,"key":"HERE"}"#, "get_detail", "/tasks/0/key"),
    ("edit_task", r#"{"task_id":1,"type":"HERE"}"#, "get_detail", "/tasks/0/type"),
    ("edit_task", r#"{"task_id":1,"group":"HERE"}"#, "get_detail", "/groups/0/name"),
    ("create_task_group", r#"{"name":"HERE","task_ids":[1]}"#, "get_task_groups", "/groups/0/name"),
    ("claim_task", r#"{"agent":"HERE"}"#, "get_current_task", "/in_flight/0/label"),
    ("add_file_summary", r#"{"file_path":"HERE"}"#, "get_context_references", "/available_files/0"),
    (
        "add_db_schema",
        r#"{"table_name":"HERE","schema":{"a":1}}"#,
        "get_context_references",
        "/available_schemas/0",
    ),
    (
        "add_code_standard",
        r#"{"name":"HERE","content":"C"}"#,
        "get_context_references",
        "/available_standards/0",
    ),
];

const TEXTS: &[(&str, &str)] = &[
    ("edit", r#"{"description":"HERE"}"#),
    ("edit_task", r#"{"task_id":1,"description":"HERE"}"#),
    ("edit_task", r#"{"task_id":1,"acceptance":"HERE"}"#),
    ("create_task_group", r#"{"name":"G","task_ids":[],"description":"HERE"}"#),
    ("update_progress", r#"{"task_id":1,"note":"HERE"}"#),
    ("complete_task", r#"{"task_id":1,"notes":"HERE"}"#),
    ("complete_task", r#"{"task_id":1,"summary":"HERE"}"#),
    ("complete_task", r#"{"task_id":1,"decisions":"HERE"}"#),
    ("complete_task", r#"{"task_id":1,"created_files":"HERE"}"#),
    ("add_file_summary", r#"{"file_path":"a","description":"HERE"}"#),
    ("add_file_summary", r#"{"file_path":"a","methods":"HERE"}"#),
    ("add_code_standard", r#"{"name":"a","content":"HERE"}"#),
];

/// Makes the write with a value that is too large, then with one of the limit.
fn with_largest(tool: &str, written: &str, limit: usize, of_size: fn(usize) -> String) -> Capped {
    let mut capped = Capped::to(USUAL_MEMORY);
    let with = |size| serde_json::from_str(&written.replace("HERE", &of_size(size))).unwrap();
    for size in [limit + 1, 2_000_000] {
        capped.assert_refuses(limit, tool, with(size));
    }
    capped.call(tool, with(limit));
    capped
}

#[test]
fn a_name_holds_500_characters() {
    // Each takes four bytes, and as many tokens.
    let name = |characters| "𠮷".repeat(characters);
    for (tool, written, reader, pointer) in NAMES {
        let read = with_largest(tool, written, 500, name).pages(reader, pointer);
        assert_eq!(read, [name(500)], "{tool} {written}");
    }
}

#[test]
fn a_text_holds_256_kib() {
    let text = |bytes| "A sentence. ".repeat(bytes / 12 + 1)[..bytes].to_owned();
    for (tool, written) in TEXTS {
        let export = with_largest(tool, written, 256 * KIB, text).run(&["export", "--json"]);
        assert!(export.contains(&format!("\"{}\"", text(256 * KIB))), "{tool} {written}");
    }
}

#[test]
fn files_of_the_size_of_a_text_are_claimed_and_briefed_whatever_they_spell() {
    let half = 128 * KIB - 1;
    let spellings = [
        vec![format!("{}{}", "{".repeat(half), "}".repeat(half))],
        vec![format!("{}a{}", "{a,".repeat(300), "}".repeat(300))],
        vec!["{a}".repeat(half / 2)],
        vec!["*a".repeat(half)],
        vec!["a/".repeat(half) + "b"],
        vec!["/a".repeat(half)],
        (0..25_000).map(|n| format!("{n}/*.rs")).collect(),
    ];
    for files in spellings {
        let mut capped = Capped::to(USUAL_MEMORY);
        let given = json!({ "name": "S", "content": "C", "applies_to": "*.go" });
        capped.call("add_code_standard", given);
        capped
            .call("add_task", json!({ "tasks": vec![json!({ "name": "T", "files": files }); 2] }));
        for task in ["task-2", "task-3"] {
            assert_eq!(capped.call("claim_task", json!({ "task_id": task }))["task"]["id"], task);
        }
        capped.call("review_plan", json!({}));
        assert!(capped.tasks()[2]["files"] == json!(files));
    }
}

#[test]
fn a_call_adds_5000_tasks() {
    let mut capped = Capped::to(USUAL_MEMORY);
    let names = |count: usize| (0..count).map(|n| n.to_string()).collect::<Value>();
    for count in [5_001, 100_000] {
        for (tool, arguments) in [
            ("add_task", json!({ "tasks": names(count) })),
            ("create", json!({ "feature_name": "B", "tasks": names(count) })),
            ("add_task", json!({ "name": "B", "subtasks": names(count - 1) })),
            ("create_task_group", json!({ "name": "G", "task_ids": names(count) })),
        ] {
            capped.assert_refuses(5_000, tool, arguments);
        }
    }
    let a_full_message = json!({ "tasks": vec!["T"; 2_000_000] });
    Capped::to(LARGE_MEMORY).assert_refuses(5_000, "add_task", a_full_message);
    capped.call("add_task", json!({ "tasks": names(5_000) }));
    assert_eq!(pluck(&json!(capped.tasks()[1..]), "name"), names(5_000));
    let made = capped.call("create", json!({ "feature_name": "B", "tasks": names(5_000) }));
    assert_eq!([&made["task_count"], &made["task_ids_count"]], [5_000; 2]);
    assert_mentions(&made["warnings"], &["task_ids shows the first", "of 5000"]);
}

#[test]
fn a_task_waits_for_1000_others() {
    let mut capped = Capped::to(USUAL_MEMORY);
    capped.call("add_task", json!({ "tasks": vec!["T"; 4_000], "group": "All" }));
    let ids = |count: usize| (1..=count).map(|n| format!("task-{n}")).collect::<Value>();
    for dependencies in [ids(1_001), ids(200_000), json!(vec!["All"; 1_000])] {
        for (tool, arguments) in [
            ("add_task", json!({ "name": "B", "dependencies": dependencies })),
            ("edit_task", json!({ "task_id": 1, "dependencies": dependencies })),
        ] {
            capped.assert_refuses(1_000, tool, arguments);
        }
    }
    let given = json!({ "name": "B", "dependencies": ids(1_000), "subtasks": vec!["S"; 4_000] });
    capped.call("add_task", given);
    assert_eq!(capped.tasks()[4_001]["dependencies"], ids(1_000));
    // Its subtasks do not each list them again.
    assert_eq!(capped.run(&["show"]).matches("waits for task-4002\n").count(), 4_000);

    // Deleting B would hand them on to each subtask.
    capped.assert_refuses(20_000, "delete_task", json!({ "task_id": "B" }));

    // Deleting C would hand them on to a task that has one of its own.
    capped.call("add_task", json!({ "name": "C", "dependencies": ids(1_000) }));
    capped.call("add_task", json!({ "name": "D", "dependencies": ["C", "task-2000"] }));
    capped.assert_refuses(1_000, "delete_task", json!({ "task_id": "C" }));
}

/// Fills a workflow with tasks of the keys `k2`, `k3`, …, and works on it from both ends.
fn check_largest_workflow(shape: fn(usize) -> Value) {
    const MOST: usize = 100_000;
    let mut capped = Capped::to(LARGE_MEMORY);
    capped.call("edit_task", json!({ "task_id": 1, "key": "k1" }));
    let task = |n: usize| {
        let mut task = shape(n);
        (task["name"], task["key"]) = (json!("T"), json!(format!("k{n}")));
        task
    };
    for first in (2..=MOST).step_by(5_000) {
        let tasks: Value = (first..=MOST).take(5_000).map(task).collect();
        capped.call("add_task", json!({ "tasks": tasks }));
    }
    for count in [1, 5_000] {
        capped.assert_refuses(MOST, "add_task", json!({ "tasks": vec!["More"; count] }));
    }

    let tasks = capped.tasks();
    assert_eq!(tasks.len(), MOST);
    for (stored, n) in tasks.iter().zip(1..).skip(1) {
        let links = json!([stored["parent"], stored["dependencies"][0]]).to_string();
        let expected = json!([shape(n)["parent"], shape(n)["dependencies"]]).to_string();
        assert_eq!(links.replace("task-", "k"), expected);
    }
    assert_mentions(capped.run(&["show"]), &["task-100000"]);
    assert_eq!(capped.call("get_current_task", json!({}))["task"]["id"], "task-1");
    assert_eq!(capped.call("report", json!({}))["progress"], "0/100000");
    capped.call("review_plan", json!({}));
    capped.call("get_task_context", json!({ "task_id": MOST }));
    capped.sidecar.refused("edit_task", json!({ "task_id": 1, "dependencies": [MOST] }), "cycle");
    capped.call("complete_task", json!({ "task_id": 1 }));
    capped.call("update_progress", json!({ "task_id": 1, "status": "pending" }));
    capped.call("delete_task", json!({ "task_id": 1 }));
    capped.call("add_task", json!({ "name": "Again", "parent": MOST }));
}

#[test]
fn a_workflow_holds_100000_tasks_each_inside_the_last_and_all_waiting_for_one() {
    check_largest_workflow(|n| {
        let parent = (n > 2).then(|| format!("k{}", n - 1));
        json!({ "parent": parent, "dependencies": "k1", "status": "in_progress" })
    });
}

#[test]
fn a_workflow_holds_100000_tasks_in_one_chain_and_all_under_one_parent() {
    check_largest_workflow(|n| {
        let before = if n > 3 { n - 1 } else { 1 };
        json!({ "parent": (n > 2).then_some("k2"), "dependencies": format!("k{before}") })
    });
}

#[test]
fn an_import_holds_256_mib() {
    let mut capped = Capped::to(LARGE_MEMORY);
    let file = capped.scratch.folder("shop").join("plan.json");
    for bytes in [256 * MIB + 1, 4096 * MIB] {
        File::create(&file).unwrap().set_len(bytes as u64).unwrap();
        capped.assert_refuses(256 * MIB, "create", json!({ "from_file": "plan.json" }));
    }
    capped.assert_refusal(256 * MIB, |capped| {
        let mut import = capped.command(&["import", "-", "--json"]);
        let mut child = import.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut pipe, blanks) = (child.stdin.take().unwrap(), vec![b' '; MIB]);
        assert!((0..4096).any(|_| pipe.write_all(&blanks).is_err()), "all of it was read");
        serde_json::from_slice(&child.wait_with_output().unwrap().stderr).unwrap()
    });

    let (head, tail) = (r#"{"tasks":[{"id":1,"title":"First"},"#, r#"{"id":2,"title":"Last"}]}"#);
    std::fs::write(&file, [head, &" ".repeat(256 * MIB - head.len() - tail.len()), tail].concat())
        .unwrap();
    let id = capped.call("create", json!({ "from_file": "plan.json" }))["workflow_id"].take();
    let tasks = capped.call("get_detail", json!({ "workflow_id": id }))["tasks"].take();
    assert_eq!(pluck(&tasks, "name"), json!(["First", "Last"]));
}

#[test]
fn a_file_is_outlined_up_to_2_mib_and_only_hashed_beyond() {
    // The largest file would not fit in memory.
    let mut capped = Capped::to(64 * MIB);
    for bytes in [2 * MIB, 2 * MIB + 1, 65 * MIB] {
        let code = |name| format!("{}\nfn {name}() {{}}", "/".repeat(bytes - 12));
        let path = json!({ "file_path": "big.rs" });
        capped.scratch.write("shop/big.rs", &code("old"));
        capped.call("add_file_summary", path.clone());
        capped.scratch.write("shop/big.rs", &code("new"));
        let summary = capped.call("get_file_summary", path);
        assert_eq!(summary["stale"], true);
        match bytes > 2 * MIB {
            true => assert_mentions(&summary["description"], &["over 2 MiB is not outlined"]),
            false => assert_eq!(summary["methods"], json!(["new()"])),
        }
    }
}
