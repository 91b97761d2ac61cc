//! One rule for what a path means, in summaries, briefings and overlap.

use workflow_core::review::{self, PlanProblem};

use crate::support::*;

const RUN: &str = "export function run() {}";

fn described(text: &str) -> Value {
    json!({ "description": text })
}

#[test]
fn a_summary_is_found_by_any_spelling_of_its_path_and_replaced_whole() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let file = scratch.write("shop/src/web/Controller.java", "class Controller {}");
    sidecar.summarise(file.display(), json!({ "description": "Old", "fields": ["a"] }));
    sidecar.summarise("./src/x/../web/Controller.java", described("New"));
    let expected = json!({ "file_path": "src/web/Controller.java", "description": "New", "fields": [], "methods": [], "dependencies": [] });
    for path in ["Controller.java", "web\\Controller.java", file.to_str().unwrap()] {
        assert_eq!(json!(sidecar.file(path)), expected);
    }
}

#[test]
fn a_name_serves_unless_it_is_a_real_files_path() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    sidecar.summarise("src/Controller.java", json!({}));
    assert_eq!(sidecar.file("Controller.java").file_path, "src/Controller.java");
    scratch.write("shop/Controller.java", "");
    assert_eq!(sidecar.file("Controller.java").file_path, "Controller.java");
}

#[test]
fn a_short_name_means_the_one_file_that_has_it_summarised_or_not() {
    let (scratch, mut sidecar) = with_plan(json!([touching("Edit", &["Only.java"])]));
    scratch.classes(&["a/Only.java", "a/Page.java", "b/Page.java"]);
    assert_eq!(sidecar.briefed_files("Edit"), ["a/Only.java"]);
    assert_eq!(sidecar.summarise("Only.java", described("Mine")).value, "a/Only.java");
    refused!(sidecar.try_summarise("Page.java", json!({})), Ambiguous::Files { .. });
    refused!(sidecar.try_file("Page.java"), Ambiguous::Files { .. });
    sidecar.summarise("a/Page.java", json!({}));
    refused!(sidecar.try_file("Page.java"), Ambiguous::Files { .. });
    sidecar.summarise("./Page.java", described("New"));
    assert_eq!(sidecar.file("./Page.java").summary.description, "New");
    warned!(sidecar.summarise("a", json!({})), FileNeverOpened { .. });
}

#[test]
fn the_summary_of_a_planned_file_replaces_no_other() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.write("shop/server/config.ts", "export const port = 1;");
    assert_eq!(sidecar.summarise("config.ts", described("The server's")).value, "server/config.ts");
    for path in ["./config.ts".into(), scratch.home.join("shop/config.ts")] {
        assert_eq!(sidecar.summarise(path.display(), described("Planned")).value, "config.ts");
    }
    assert_eq!(sidecar.file("config.ts").summary.description, "Planned");

    let removal = json!({ "remove": ["./config.ts"] });
    sidecar.edit_workflow(removal.clone()).unwrap();
    refused!(sidecar.edit_workflow(removal), NotFound::ToRemove { .. });
    assert_eq!(sidecar.file("config.ts").summary.description, "The server's");
}

#[test]
fn a_path_never_means_a_file_that_merely_ends_like_it() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let real =
        ["src/admin-user.ts", "src/AdminUser.ts", "api/index.ts", "server/config.ts", "page.ts"];
    for path in real {
        scratch.write(&format!("shop/{path}"), RUN);
    }
    let absolute = ["user.ts", "config.ts"].map(|name| scratch.folder("shop").join(name));
    let planned =
        ["user.ts", "User.ts", "./config.ts", "packages/web/api/index.ts", "routes/+page.ts"];
    let planned = planned.into_iter().chain(absolute.iter().map(|path| path.to_str().unwrap()));
    for is_summarised in [false, true] {
        for path in real.iter().filter(|_| is_summarised) {
            sidecar.summarise(path, json!({}));
        }
        for (at, path) in planned.clone().enumerate() {
            refused!(sidecar.try_file(path), NotFound::File { .. });
            let names = ["Listed", "Told", "Later"].map(|it| format!("{it} {at} {is_summarised}"));
            sidecar.add(json!([
                touching(&names[0], &[path]),
                { "name": names[1], "description": format!("Write {path} now.") },
                { "name": names[2], "dependencies": [names[0]] },
            ]));
            for name in names {
                assert_eq!(sidecar.briefed_files(&name), [""; 0], "{name}: {path}");
            }
        }
    }
}

#[test]
fn an_ending_serves_in_a_parents_files_and_a_dependencys() {
    let whole = json!({ "name": "Whole", "files": ["db/User.java"], "subtasks": ["Part"] });
    let (scratch, sidecar) = with_plan(json!([whole, after("Later", &[1])]));
    scratch.classes(&["src/db/User.java", "src/mydb/User.java"]);
    for task in ["Whole", "Part", "Later"] {
        assert_eq!(sidecar.briefed_files(task), ["src/db/User.java"]);
    }
}

#[test]
fn a_large_project_is_searched_to_its_end() {
    let (scratch, sidecar) = with_plan(json!([touching("Edit", &["Deep.java"])]));
    for folder in 0..51 {
        let first = scratch.write(&format!("shop/assets/{folder}/0"), "");
        for at in 1..1_000 {
            std::fs::hard_link(&first, first.with_file_name(at.to_string())).unwrap();
        }
    }
    scratch.classes(&["a/Twice.java", "z/z/z/Twice.java", "z/z/z/Deep.java"]);
    assert_eq!(sidecar.briefed_files("Edit"), ["z/z/z/Deep.java"]);
    assert_eq!(sidecar.file("Deep.java").file_path, "z/z/z/Deep.java");
    refused!(sidecar.try_file("Twice.java"), Ambiguous::Files { .. });
}

#[test]
fn a_completion_finds_its_files_by_their_endings() {
    let (scratch, mut sidecar) = with_plan(json!(["One", "Two"]));
    scratch.write("shop/src/api/cart.ts", "export function total() {}");
    let mut complete = |task: u32, file: &str| {
        sidecar.complete(task, json!({ "notes": "Done.", "created_files": [file] }))
    };
    assert_eq!(complete(1, "cart.ts").warnings, []);
    warned!(complete(2, "./cart.ts"), CreatedFilesAbsent { paths } if paths[0].ends_with("cart.ts"));
    assert_eq!(sidecar.search("total")[0].reference, "src/api/cart.ts");
}

#[test]
fn tasks_overlap_by_the_files_that_their_paths_mean() {
    let scratch = Scratch::new();
    for path in ["shop/src/db/user.ts", "shop/index.ts", "shop/src/index.ts"] {
        scratch.write(path, "");
    }
    let mut sidecar = scratch.sidecar();
    for (one, two, overlaps) in [
        ("user.ts", "src/db/user.ts", true),
        ("db/user.ts", "user.ts", true),
        ("user.ts", "src/db", true),
        ("user.ts", "src/**/*.ts", true),
        ("planned.ts", "src/planned.ts", true),
        ("./planned.ts", "planned.ts", true),
        ("./planned.ts", "src/planned.ts", false),
        ("./user.ts", "src/db/user.ts", false),
        ("b/user.ts", "src/db/user.ts", false),
        ("index.ts", "src/index.ts", false),
    ] {
        for files in [[one, two], [two, one]] {
            let (name, [a, b]) = (format!("{files:?}"), files.map(|it| touching(it, &[it])));
            sidecar.create(&name, json!([a, b, "Free"]));
            let review = sidecar.read(|store, by, plan| review::review_plan(store, by, plan, None));
            let is_clash = |it: &PlanProblem| matches!(it, PlanProblem::SameFiles { .. });
            assert_eq!(review.problems.iter().any(is_clash), overlaps, "{name}");
            let [_, second, third] = ["first", "second", "third"].map(|it| sidecar.claim_as(it));
            assert_eq!(second.name() == "Free", overlaps, "{name}");
            assert_eq!(!third.warnings.is_empty(), overlaps, "{name}");
            sidecar.archive(&name);
        }
    }
}

#[test]
fn overlap_counts_across_the_workflows_of_one_project() {
    let tasks = json!([touching("Same", &["src/user.ts"]), "Free"]);
    let (scratch, mut first) = with_plan(tasks.clone());
    first.claim();
    let claims = |project| {
        let mut sidecar = scratch.sidecar_in(Some(project));
        sidecar.create("Backlog", tasks.clone());
        ["a", "b"].map(|agent| sidecar.naming("Backlog").claim_as(agent))
    };
    let (here, [elsewhere, _]) = (claims("shop"), claims("blog"));
    assert_eq!(each!(here, name()), ["Free", "Same"]);
    let (workflow, path) = (Some("Plan".into()), "src/user.ts".into());
    assert_eq!(here[1].warnings, [Warning::SharedFile { other: id(1), workflow, path }]);
    assert_eq!((elsewhere.name(), elsewhere.warnings.len()), ("Same", 0));
}

#[test]
fn a_summary_that_is_saved_ahead_of_its_file_by_a_short_name_does_not_pass_for_fresh() {
    let (scratch, mut sidecar) = with_plan(json!([touching("One", &["web/cart.ts"])]));
    scratch.write("shop/api/index.ts", RUN);
    for (name, stored) in [("cart.ts", "web/cart.ts"), ("till.ts", "till.ts")] {
        sidecar.summarise(name, described("Planned"));
        scratch.write(&format!("shop/web/{name}"), RUN);
        let found = sidecar.file(name);
        assert_eq!((found.file_path.as_str(), found.stale), (stored, true));
    }
    sidecar.summarise("./index.ts", described("New"));
    assert!(!sidecar.file("./index.ts").stale);
}
