//! Every call in the README of the Go server that this one replaces. The sidecar is started
//! anew, with that README's options, for each call.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, pluck};

struct Restarting(Scratch, usize);

impl Restarting {
    fn new() -> Self {
        Self(Scratch::new(), 0)
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let project = self.0.folder("project");
        let data = project.join(".workflow").display().to_string();
        let mut command = self.0.command();
        self.1 += 1;
        match self.1 % 3 {
            0 => command.arg(format!("-data-dir={data}")),
            1 => command.args(["-data-dir", &data]),
            _ => command
                .args(["-data-dir", "${workspaceFolder}/.workflow"])
                .env("LOG_LEVEL", "info")
                .current_dir(project),
        };
        let mut sidecar = Sidecar::start(command.stderr(std::process::Stdio::null()));
        let reply = sidecar.call(tool, arguments);
        sidecar.close();
        reply
    }

    fn create(&mut self, arguments: Value) -> Value {
        self.call("create", arguments)["workflow_id"].clone()
    }
}

#[test]
fn the_usage_examples() {
    let mut server = Restarting::new();
    let empty = server.call("create", json!({
        "feature_name": "用户认证系统", "description": "实现完整的用户认证系统，包括注册、登录、密码重置等功能", "granularity": "medium",
    }));
    assert_eq!((&empty["status"], &empty["task_count"]), (&json!("success"), &json!(0)));
    assert!(
        empty["message"].is_string()
            && empty["next_steps"][0].as_str().unwrap().contains("workflow_add_task")
    );
    let with_tasks = server.call(
        "create",
        json!({
            "feature_name": "用户认证系统", "description": "实现完整的用户认证系统",
            "tasks": [{ "name": "设计数据库表结构", "type": "database", "description": "..." }],
        }),
    );
    assert_eq!(with_tasks["task_ids"], json!(["task-1"]));

    let id = &empty["workflow_id"];
    let task = json!({
        "name": "设计数据库表结构", "type": "database", "description": "设计 users 表，包含基本字段和索引",
        "priority": "high", "order": 1, "estimated_minutes": 30,
    });
    let reply = server.call("add_task", json!({ "workflow_id": id, "task": task }));
    assert_eq!(reply["task_id"], "task-1");
    let current = server.call("get_current_task", json!({ "workflow_id": id }));
    for (field, value) in task.as_object().unwrap() {
        assert_eq!(&current["task"][field], value);
    }
    let context =
        server.call("get_task_context", json!({ "workflow_id": id, "task_id": "task-1" }));
    assert_eq!(context["task"], current["task"]);

    let notes = "实现了基本的认证逻辑，使用了 JWT 进行 token 管理";
    let files = json!(["/path/to/file1", "/path/to/file2"]);
    let done = server.call(
        "complete_task",
        json!({ "workflow_id": id, "task_id": "task-1", "created_files": files, "notes": notes }),
    );
    assert_eq!(done, json!({ "status": "success", "task_id": "task-1", "progress": "1/1" }));
    assert_eq!(
        server.call("get_task_output", json!({ "workflow_id": id, "task_id": "task-1" })),
        json!({ "task_id": "task-1", "summary": notes, "key_decisions": [], "notes": notes, "created_files": files,
                "trust": "reported", "evidence": { "not_measured": "it was not claimed in a project's folder, or was completed by hand" } }),
    );
}

#[test]
fn the_recommended_flow_and_the_context_guide() {
    let mut server = Restarting::new();
    let id =
        &server.create(json!({ "feature_name": "用户管理", "description": "完整的用户CRUD功能" }));
    let first = server.call("add_task", json!({ "workflow_id": id, "task": { "name": "设计数据库", "type": "database", "description": "设计 users 表" } }));
    server.call("add_task", json!({
        "workflow_id": id,
        "task": { "name": "创建 Entity", "type": "backend", "description": "创建 User 实体类", "dependencies": [first["task_id"]] },
    }));
    server.call("add_task", json!({ "workflow_id": id, "task": { "name": "创建 Service" } }));

    let group = server.call(
        "create_task_group",
        json!({ "workflow_id": id, "name": "数据层开发", "task_ids": ["task1", "task2", "task3"] }),
    );
    let about = "数据库、Entity、Repository 相关任务";
    let ids = json!(["task-1", "task-2", "task-3"]);
    let again = server.call(
        "create_task_group",
        json!({ "workflow_id": id, "name": "数据层开发", "description": about, "task_ids": ids }),
    );
    assert_eq!((&group["group_id"], &again["group_id"]), (&json!("group-1"), &json!("group-1")));

    let summary = json!({
        "file_path": "src/entity/User.java", "file_type": "entity", "description": "用户实体类",
        "fields": ["id: Long", "username: String", "email: String"],
        "methods": ["getters/setters", "validate()"], "dependencies": ["UserDTO", "UserRepository"],
    });
    let mut arguments = summary.clone();
    arguments["workflow_id"] = id.clone();
    server.call("add_file_summary", arguments);
    let schema = json!({ "columns": [{ "name": "id", "type": "BIGINT" }], "indexes": ["PRIMARY (id)"], "relations": [] });
    let added = server.call(
        "add_db_schema",
        json!({ "workflow_id": id, "table_name": "users", "schema": schema }),
    );
    assert_eq!(added["tables"], json!(["users"]));

    let reply = server.call("get_current_task", json!({ "workflow_id": id }));
    assert_eq!(reply["db_schemas"]["users"], schema);
    server.call("complete_task", json!({ "workflow_id": id, "task_id": "task1", "created_files": ["User.java"], "notes": "使用 Lombok 简化代码" }));
    let context = server.call("get_context", json!({ "workflow_id": id }));
    assert_eq!(context["task_outputs"]["task-1"]["notes"], "使用 Lombok 简化代码");
    assert_eq!(context["file_summaries"]["src/entity/User.java"], summary);
    assert_eq!(context["db_schemas"]["users"], schema);
    assert_eq!(
        server.call("get_task_groups", json!({ "workflow_id": id }))["groups"],
        json!([{ "id": "group-1", "name": "数据层开发", "status": "in_progress", "progress": "1/3", "description": about, "task_ids": ids }]),
    );
}

#[test]
fn the_task_list_that_it_warns_against_and_the_lean_tools() {
    let mut server = Restarting::new();
    let tasks: Vec<_> = (1..=15).map(|n| json!({ "name": format!("任务{n}"), "description": "...", "dependencies": if n > 1 { vec![n - 1] } else { vec![] } })).collect();
    let id = &server.create(json!({ "feature_name": "用户管理", "tasks": tasks }));
    let given = json!({ "workflow_id": id, "file_path": "Controller.java", "description": "接口" });
    server.call("add_file_summary", given);

    assert_eq!(
        server.call("get_current_task_minimal", json!({ "workflow_id": id })),
        json!({ "task": { "id": "task-1", "name": "任务1", "description": "...", "dependencies": [] }, "progress": "0/15" }),
    );
    assert_eq!(
        server.call("get_context_references", json!({ "workflow_id": id })),
        json!({ "available_files": ["Controller.java"], "available_task_outputs": [], "available_schemas": [], "available_standards": [] }),
    );
    assert_eq!(
        server
            .call("get_file_summary", json!({ "workflow_id": id, "file_path": "Controller.java" }))
            ["description"],
        "接口"
    );
    let notes = format!("关键决策：状态放在 Store 中。{}", "完整的实现说明".repeat(40));
    server.call("complete_task", json!({ "workflow_id": id, "task_id": "task-14", "notes": notes, "created_files": ["Store.ts"] }));
    let output = server.call("get_task_output", json!({ "workflow_id": id, "task_id": "task-14" }));
    assert_eq!(output["summary"], notes.chars().take(200).collect::<String>());
    assert_eq!(output["key_decisions"], json!(["关键决策：状态放在 Store 中。"]));
}

#[test]
fn the_tools_that_it_only_names() {
    let mut server = Restarting::new();
    let id = &server.create(json!({ "feature_name": "功能名称", "description": "详细描述", "tasks": ["甲", "乙", "丙"] }));
    server.call(
        "edit_task",
        json!({ "workflow_id": id, "task_id": "task-3", "task": { "dependencies": ["task-1"] } }),
    );
    server.call("delete_task", json!({ "workflow_id": id, "task_id": "task-2" }));
    assert_eq!(
        pluck(&server.call("get_detail", json!({ "workflow_id": id }))["tasks"], "name"),
        json!(["甲", "丙"])
    );
    assert_eq!(
        server.call("show_dependency_graph", json!({ "workflow_id": id })),
        json!({ "graph": "task-1 [ready] 甲\ntask-3 [pending] 丙 (waits for task-1)", "critical_path": ["task-1", "task-3"] }),
    );
    assert_eq!(server.call("list", json!({}))["workflows"][0]["counts"], json!({ "pending": 2 }));
    assert_eq!(
        server.call("list_minimal", json!({})),
        json!({ "workflows": [{ "workflow_id": id, "feature_name": "功能名称", "progress": "0/2" }] })
    );
    server.call("delete", json!({ "workflow_id": id }));
    assert_eq!(server.call("list", json!({})), json!({ "workflows": [] }));
}
