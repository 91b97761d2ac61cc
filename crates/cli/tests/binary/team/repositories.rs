//! The kinds of repository, and the settings of git, that people really have.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Host, Person, before_sharing, printed};
use crate::support::{BINARY, Sidecar, assert_mentions};

/// Ann shares a workflow, and Bo joins it and adds to it.
#[track_caller]
fn assert_works_both_ways(ann: &Person, bo: &Person) {
    ann.run(&["create", "Plan", "First"]);
    ann.run(&["share", "Plan", "--yes"]);
    bo.sync();
    bo.run(&["add", "Plan", "Second"]);
    bo.sync();
    ann.sync();
    assert_eq!(ann.names(), json!(["First", "Second"]));
}

#[test]
fn a_shallow_a_partial_and_a_bare_clone_all_sync() {
    for option in ["--depth=1", "--filter=blob:none", "--bare"] {
        let host = Host::new();
        host.git(&["config", "uploadpack.allowFilter", "true"]);
        let (ann, mut bo) = (host.person("Ann"), host.person("Bo"));
        for message in ["One", "Two"] {
            ann.git(&["commit", "--quiet", "--allow-empty", "-m", message]);
        }
        ann.git(&["push", "--quiet", "origin", "HEAD"]);
        let address = format!("file://{}", host.remote.display());
        bo.git(&["clone", "--quiet", option, &address, "../other"]);
        bo.clone = bo.scratch.folder("other");
        assert_works_both_ways(&ann, &bo);
    }
}

#[test]
fn a_repository_of_sha256_objects_syncs() {
    let host = Host::new();
    fs::remove_dir_all(&host.remote).unwrap();
    fs::create_dir(&host.remote).unwrap();
    host.git(&["init", "--quiet", "--bare", "--object-format=sha256"]);
    let [ann, bo] = ["Ann", "Bo"].map(|name| {
        let person = host.person(name);
        // Before 2.41, the clone of an empty repository does not take on its format.
        fs::remove_dir_all(person.clone.join(".git")).unwrap();
        person.git(&["init", "--quiet", "--object-format=sha256"]);
        person.git(&["remote", "add", "origin", host.remote.to_str().unwrap()]);
        person
    });
    assert_works_both_ways(&ann, &bo);
    assert_eq!(host.tip().len(), 64);
}

#[test]
fn the_options_of_a_persons_own_pushes_are_not_sent() {
    let host = Host::new();
    let (ann, bo) = (host.person("Ann"), host.person("Bo"));
    // This remote takes none, and so fails a push that has any.
    bo.git(&["config", "push.pushOption", "merge_request.create"]);
    assert_works_both_ways(&ann, &bo);
}

#[test]
fn the_preview_names_the_address_as_git_rewrites_it() {
    let (_host, ann) = before_sharing("First");
    ann.git(&["config", "url./srv/public/.insteadOf", "work:"]);
    ann.git(&["remote", "set-url", "origin", "work:shop.git"]);
    let mut preview = ann.program(BINARY, &["share", "Plan", "--dry-run", "--json"]);
    // It would have `git config` read that file in place of the repository's.
    preview.env("GIT_CONFIG", ann.scratch.home.join(".gitconfig"));
    assert_mentions(printed(preview.output().unwrap()), &["/srv/public/shop.git"]);
}

#[test]
fn worktrees_beside_a_hidden_bare_repository_are_one_project_named_after_their_folder() {
    let host = Host::new();
    let ann = host.person("Ann");
    ann.git(&["commit", "--quiet", "--allow-empty", "-m", "One"]);
    ann.git(&["clone", "--quiet", "--bare", ".", "../blog/.bare"]);
    for worktree in ["../one", "../two"] {
        ann.git(&["-C", "../blog/.bare", "worktree", "add", "--quiet", worktree]);
    }
    sidecar_in(&ann, "blog/one").call("create", json!({ "feature_name": "Comments" }));
    assert_eq!(sidecar_in(&ann, "blog/two").workflow_names(), json!(["Comments"]));
    let name = ann.scratch.connect().query_row("SELECT name FROM projects", [], |row| row.get(0));
    assert_eq!(name, Ok("blog".to_owned()));
}

/// Adds the submodule `shop/NAME`, with the worktree `~/side`. Returns its own checkout.
fn add_submodule(ann: &Person, name: &str) -> PathBuf {
    ann.git(&["commit", "--quiet", "--allow-empty", "-m", "One"]);
    ann.git(&["clone", "--quiet", ".", "../library"]);
    let (library, side) = (ann.scratch.home.join("library"), ann.scratch.home.join("side"));
    let add = ["submodule", "add", "--name", "lib", library.to_str().unwrap(), name];
    ann.git(&[&["-c", "protocol.file.allow=always"][..], &add].concat());
    ann.git(&["-C", name, "worktree", "add", "--quiet", side.to_str().unwrap()]);
    ann.clone.join(name)
}

fn sidecar_in(ann: &Person, folder: impl AsRef<Path>) -> Sidecar {
    Sidecar::start(ann.program(BINARY, &[]).current_dir(ann.scratch.home.join(folder)))
}

#[test]
fn a_submodule_and_its_worktrees_are_one_project_apart_from_the_repository_around_it() {
    // Git quotes a setting that holds `#`.
    for (name, is_sparse) in [("lib", false), ("vendor/C# 库", false), ("lib", true)] {
        let ann = Host::new().person("Ann");
        let checkout = add_submodule(&ann, name);
        if is_sparse {
            ann.git(&["-C", name, "sparse-checkout", "set", "src"]);
        }
        let (mut own, mut side) = (sidecar_in(&ann, &checkout), sidecar_in(&ann, "side"));
        let created = side.call("create", json!({ "feature_name": "Plan" }));
        assert_eq!(own.workflow_names(), json!(["Plan"]), "{name}: {created}");
        assert_eq!(sidecar_in(&ann, "shop").workflow_names(), json!([]));

        let file = ann.scratch.write("side/a.rs", "fn a() {}");
        own.call("add_task", json!({ "name": "A", "files": [file] }));
        assert_eq!(side.tasks()[0]["files"], json!(["a.rs"]));
        let sql = "SELECT group_concat(folder) FROM project_folders";
        let stored = ann.scratch.connect().query_row(sql, [], |row| row.get(0));
        assert_eq!(stored, Ok(dunce::canonicalize(checkout).unwrap().display().to_string()));
    }
}

#[test]
fn a_project_that_is_stored_under_a_submodules_git_folder_is_still_found_and_synced() {
    let host = Host::new();
    let mut ann = host.person("Ann");
    let checkout = add_submodule(&ann, "lib");
    let git_folder = ann.scratch.folder("shop/.git/modules/lib");
    let store_as = |ann: &Person, folder: &Path, name: &str| {
        let sql = "UPDATE project_folders SET folder = ?1
                   WHERE project = (SELECT project FROM workflows WHERE name = ?2)";
        assert_eq!(ann.scratch.connect().execute(sql, [folder.to_str().unwrap(), name]), Ok(1));
    };
    let seen = |ann: &Person| {
        [&checkout, Path::new("side")].map(|folder| sidecar_in(ann, folder).workflow_names())
    };
    ann.clone = ann.scratch.folder("side");
    ann.scratch.write("side/Plan.md", "- [ ] First\n");
    ann.run(&["import", "Plan.md", "--name", "Plan"]);
    store_as(&ann, &git_folder, "Plan");
    assert_mentions(ann.run(&["import", "Plan.md"]), &["Nothing is new"]);
    assert_eq!(seen(&ann), [json!(["Plan"]), json!(["Plan"])]);
    ann.git(&["remote", "set-url", "origin", host.remote.to_str().unwrap()]);
    ann.run(&["share", "Plan", "--yes"]);
    assert_mentions(ann.sync(), &["'Plan': synced"]);

    // Where the checkout had a project too, each keeps its own.
    sidecar_in(&ann, "shop").call("create", json!({ "feature_name": "Own" }));
    store_as(&ann, &checkout, "Own");
    assert_eq!(seen(&ann), [json!(["Own"]), json!(["Plan"])]);
}
