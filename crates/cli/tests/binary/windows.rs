//! Windows's own ways to spell a path.

use serde_json::json;

use crate::support::{Scratch, Sidecar};

fn stored_path(sidecar: &mut Sidecar, written: &str) -> serde_json::Value {
    let summary = json!({ "file_path": written, "description": "The cart" });
    sidecar.call("add_file_summary", summary)["file_path"].take()
}

/// Through the share that Windows has for each drive.
fn on_share(path: &str) -> String {
    format!(r"\\localhost\{}${}", &path[..1], &path[2..])
}

fn in_git_bash(path: &str) -> String {
    format!("/{}{}", path[..1].to_lowercase(), path[2..].replace('\\', "/"))
}

#[test]
fn every_spelling_of_a_folder_is_one_project() {
    let scratch = Scratch::new();
    let shop = scratch.folder("My Shop").display().to_string();
    scratch.in_project("My Shop").call("create", json!({ "feature_name": "Cart" }));
    let spellings = [
        shop.to_lowercase(),
        shop.to_uppercase() + r"\",
        shop.replace('\\', "/"),
        format!(r"\\?\{shop}"),
        format!("file:///{}", shop.replace('\\', "/").replacen(':', "%3A", 1)),
        in_git_bash(&shop),
    ];
    for written in spellings {
        let mut sidecar = Sidecar::start(scratch.command().args(["--project", &written]));
        assert_eq!(sidecar.workflow_names(), json!(["Cart"]), "{written}");
    }
}

#[test]
fn every_spelling_of_a_file_is_one_file() {
    let scratch = Scratch::new();
    let file = scratch.write("shop/src/Cart.ts", "").display().to_string();
    let mut sidecar = scratch.in_project("shop");
    sidecar.call("create", json!({ "feature_name": "Cart" }));
    let spellings = [
        file.clone(),
        file.to_lowercase(),
        file.to_uppercase(),
        format!(r"\\?\{file}"),
        in_git_bash(&file),
        r"src\Cart.ts".into(),
        r".\SRC\cart.ts".into(),
    ];
    for written in spellings {
        assert_eq!(stored_path(&mut sidecar, &written), "src/Cart.ts", "{written}");
        let summary = sidecar.call("get_file_summary", json!({ "file_path": written }));
        assert_eq!(summary["description"], "The cart", "{written}");
    }
    assert_eq!(stored_path(&mut sidecar, r"SRC\Planned.ts"), "src/Planned.ts");
}

/// A sidecar in a project on a share, and the path there of its one file.
fn on_a_share(scratch: &Scratch) -> (Sidecar, String) {
    let file = on_share(&scratch.write("shop/src/Cart.ts", "").display().to_string());
    let shop = on_share(&scratch.folder("shop").display().to_string());
    let mut sidecar = Sidecar::start(scratch.command().args(["--project", &shop]));
    sidecar.call("create", json!({ "feature_name": "Cart" }));
    (sidecar, file)
}

#[test]
fn a_project_may_be_on_a_share() {
    let scratch = Scratch::new();
    assert_eq!(stored_path(&mut on_a_share(&scratch).0, "Cart.ts"), "src/Cart.ts");
}

#[test]
fn a_project_on_a_share_knows_its_files_by_their_absolute_paths() {
    let scratch = Scratch::new();
    let (mut sidecar, file) = on_a_share(&scratch);
    for written in [file.clone(), file.to_uppercase(), file.replace('\\', "/")] {
        assert_eq!(stored_path(&mut sidecar, &written), "src/Cart.ts", "{written}");
    }
}
