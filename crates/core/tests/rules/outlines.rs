//! Outlines of a project's real files: when they are made, and that they never lie.

use std::fs;

use crate::support::*;

const USER: &str = "import java.util.List;\nclass User {\n  String name = \"hunter2\";\n  void rename(String to) { name = to; }\n}\n";

#[test]
fn any_file_of_the_project_is_answered_and_nothing_is_stored() {
    let (scratch, sidecar) = with_plan(json!([]));
    let (file, stored) =
        (scratch.write("shop/src/model/AdminUser.java", USER), "src/model/AdminUser.java");
    let before = scratch.dump();
    for path in [stored, "model\\AdminUser.java", "AdminUser.java", file.to_str().unwrap()] {
        let outline = sidecar.file(path);
        assert!(!json!(outline).to_string().contains("hunter2"));
        assert_eq!(outline.file_path, stored);
        assert!(outline.summary.description.contains("User"));
        assert_eq!(outline.summary.fields, ["User:", "String name"]);
        assert_eq!(outline.summary.methods, ["User:", "void rename(String to)"]);
        assert_eq!(outline.summary.dependencies, ["java.util.List"]);
    }
    assert_eq!(scratch.dump(), before);
}

#[test]
fn a_file_that_has_no_outline_gets_a_plain_answer() {
    let (scratch, sidecar) = with_plan(json!([]));
    scratch.write("shop/.env", "KEY=hunter2\n");
    scratch.write("shop/huge.js", &"function a() {}\n".repeat(140_000));
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01";
    fs::write(scratch.home.join("shop/logo.png"), picture).unwrap();
    for (path, word) in [(".env", "Text"), ("huge.js", "2 MiB"), ("logo.png", "Binary")] {
        let answer = sidecar.file(path).summary;
        assert!(answer.description.contains(word), "{answer:?}");
        assert!(answer.fields.is_empty() && answer.methods.is_empty(), "{answer:?}");
        assert!(!json!(answer).to_string().contains("hunter2"));
    }
}

#[test]
fn a_path_that_names_no_one_file_is_refused_with_the_way_on() {
    let (scratch, sidecar) = with_plan(json!([]));
    scratch.write("shop/.gitignore", "\u{feff}/build\r\n");
    scratch.classes(&["a/Cart.java", "b/Cart.java"]);
    scratch.classes(&["a/Only.java", "build/Only.java", "node_modules/Only.java"]);
    assert_eq!(sidecar.file("Only.java").file_path, "a/Only.java");
    assert_eq!(sidecar.file("build/Only.java").file_path, "build/Only.java");
    let ask = |path| sidecar.try_file(path);
    refused!(ask("Cart.java"), Ambiguous::Files { paths, .. } if *paths == ["a/Cart.java", "b/Cart.java"]);
    refused!(ask("a/Onyl.java"), NotFound::File { nearest, .. } if nearest[0] == "'a/Only.java'");
    refused!(ask("a"), NotFound::FolderAsFile { .. });
    let mut desktop = scratch.sidecar_in(None);
    desktop.create("Loose", json!([]));
    refused!(desktop.naming("Loose").try_file("a/Only.java"), NotFound::FileWithoutProject { .. });
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_opened_nor_is_a_pipe() {
    use std::os::unix::fs::symlink;
    let paths =
        ["../elsewhere/Secret.java", "link.java", "linked/Secret.java", "pipe.java", "zero.java"];
    let (scratch, mut sidecar) = with_plan(json!([
        touching("First", &paths),
        { "name": "Secret.java, pipe.java", "files": ["linked/*", "../elsewhere/*", "**/*.java"], "dependencies": [1] },
    ]));
    let secret = scratch.write("elsewhere/Secret.java", "class Hidden { int leaked; }");
    let shop = scratch.folder("shop");
    symlink(&secret, shop.join("link.java")).unwrap();
    symlink(scratch.folder("elsewhere"), shop.join("linked")).unwrap();
    symlink("/dev/zero", shop.join("zero.java")).unwrap();
    // Opening a pipe would wait for ever for its writer.
    let mut mkfifo = std::process::Command::new("mkfifo");
    let made = mkfifo.current_dir(&shop).args(["pipe.java", ".gitignore"]).status();
    assert!(made.unwrap().success());

    for path in paths.into_iter().chain([secret.to_str().unwrap(), "Secret.java"]) {
        assert_eq!(sidecar.try_file(path).unwrap_err().code(), workflow_core::Code::NotFound);
    }
    sidecar.complete(1, json!({ "created_files": paths }));
    assert!(sidecar.briefed_files("2").is_empty());
    for path in paths {
        sidecar.summarise(path, json!({}));
    }
    assert!(!format!("{:?}", sidecar.read(crate::long_views::whole_context)).contains("leaked"));
}

#[cfg(unix)]
#[test]
fn a_store_or_a_link_out_of_the_project_is_never_read() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let files =
        ["shop/.workflow/workflow.db", "elsewhere/secret"].map(|it| scratch.write(it, "one"));
    std::os::unix::fs::symlink(&files[1], scratch.home.join("shop/link")).unwrap();
    for path in [".workflow/workflow.db", "link"] {
        sidecar.summarise(path, json!({}));
    }
    files.iter().for_each(|file| fs::write(file, "changed").unwrap());
    assert!(sidecar.read(views::context_references).stale_files.is_empty());
}

#[test]
fn what_a_summary_leaves_out_is_filled_and_what_it_says_is_kept() {
    let (scratch, mut sidecar) = with_plan(json!(["Edit"]));
    scratch.write("shop/User.java", USER);
    let written = json!({ "description": "A person", "fields": ["name: shown to others"] });
    sidecar.summarise("User.java", written);
    let saved = sidecar.file("User.java");
    assert_eq!(saved.summary.description, "A person");
    assert_eq!(saved.summary.fields, ["name: shown to others"]);
    assert_eq!(saved.summary.methods, ["User:", "void rename(String to)"]);

    scratch.write("shop/User.java", "class User { int age; }");
    sidecar.complete(1, json!({ "modified_files": ["User.java"] }));
    let changed = json!({
        "file_path": "User.java", "description": "A person", "fields": ["User:", "int age"], "methods": [],
        "dependencies": [], "stale": true, "written_before_change": ["name: shown to others"],
    });
    assert_eq!(json!(sidecar.file("User.java")), changed);
    scratch.write("shop/User.java", USER);
    assert_eq!(json!(sidecar.file("User.java")), json!(saved));
}

#[test]
fn a_completed_tasks_files_are_outlined_for_the_projects_next_workflow() {
    let (scratch, mut sidecar) = with_plan(json!([touching("Make", &["Listed.java"]), "Change"]));
    scratch.classes(&["Listed.java", "Made.java", "README.md"]);
    let completion = json!({ "created_files": ["Made.java", "README.md"] });
    sidecar.complete(1, completion.clone());
    scratch.write("shop/Made.java", "class Made { void later() {} }");
    let before = scratch.dump();
    sidecar.complete(1, completion);
    assert_eq!(scratch.dump(), before);
    sidecar.complete(2, json!({ "modified_files": ["Made.java"] }));

    let mut next = scratch.sidecar();
    next.create("Next", json!(["Call Made.java"]));
    let names = next.read(views::context_references);
    assert_eq!(names.available_files, ["Listed.java", "Made.java"]);
    assert!(names.stale_files.is_empty());
    let claim = next.claim();
    let expected = ["Made:", "void later()"];
    assert_eq!(claim.brief().file_summaries["Made.java"].summary.methods, expected);
}

#[test]
fn a_path_into_another_worktree_is_read_there() {
    let (scratch, mut sidecar) = with_plan(json!(["Make"]));
    scratch.classes(&["Pay.java"]);
    let copy = scratch.write("side/Pay.java", "class Pay { void onTheSide() {} }");
    let link = scratch.write("side/.git", "gitdir: ../shop/.git/worktrees/side");
    scratch.write("shop/.git/worktrees/side/gitdir", link.to_str().unwrap());
    assert_eq!(sidecar.file(copy.to_str().unwrap()).summary.methods, ["Pay:", "void onTheSide()"]);

    sidecar.complete(1, json!({ "modified_files": [&copy] }));
    assert!(sidecar.file("Pay.java").stale);
    fs::copy(copy, scratch.home.join("shop/Pay.java")).unwrap();
    assert!(!sidecar.file("Pay.java").stale);
}

#[test]
fn a_projects_context_needs_no_open_workflow() {
    let scratch = Scratch::new();
    scratch.classes(&["Pay.java"]);
    let mut sidecar = scratch.sidecar();
    assert_eq!(sidecar.file("Pay.java").summary.methods, ["A:", "void run()"]);
    sidecar.create("Old", json!(["Charge"]));
    sidecar.summarise("Pay.java", json!({ "description": "Charge" }));
    sidecar.archive("Old");
    assert_eq!(sidecar.file("Pay.java").summary.description, "Charge");
    assert_eq!(each!(sidecar.search("charge"), reference), ["Pay.java"]);
}

#[test]
fn a_completion_outlines_its_files_before_it_takes_the_lock() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    scratch.classes(&["A.java"]);
    // It asks for a cancellation under the lock, before it records anything.
    let file = scratch.home.join("shop/A.java");
    let mut completion: workflow_core::context::Completion =
        from(json!({ "created_files": ["A.java"], "claim_next": true }));
    completion.cancellation = workflow_core::caller::Cancellation::when(move || {
        std::fs::write(&file, "class Later {}").is_err()
    });
    ops::complete_task(&mut sidecar.store, &sidecar.caller, None, "1", &completion).unwrap();
    assert!(sidecar.file("A.java").stale, "it was read under the lock");
}
