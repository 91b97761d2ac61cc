//! A project whose folder is renamed, or that is cloned anew.

use std::{env, fs, thread};

use workflow_core::{Caller, transfer};

use crate::support::*;

/// The core starts git with this process's environment. So the calling test is run again with a
/// scratch home and nothing else, and only there does it get a folder to work in.
fn in_own_process() -> Option<Scratch> {
    let scratch = Scratch::new();
    if env::var_os("IS_APART").is_some() {
        return Some(scratch);
    }
    let mut again = scratch.program(env::current_exe().unwrap());
    again.env("IS_APART", "1").args(["--exact", thread::current().name().unwrap()]);
    let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(report.contains(" 1 passed"), "{report}");
    None
}

fn repository(scratch: &Scratch, name: &str) {
    scratch.git(&scratch.folder(name), "init");
    scratch.git(&scratch.folder(name), &format!("commit --allow-empty -m {name}"));
}

/// On Windows, what git started stays in its folder for a moment, which cannot go meanwhile.
fn remove(scratch: &Scratch, folder: &str) {
    let pause = |_: &_| thread::sleep(std::time::Duration::from_millis(50));
    assert!(
        (0..200).any(|_| fs::remove_dir_all(scratch.home.join(folder)).inspect_err(pause).is_ok())
    );
}

fn enter(scratch: &Scratch, folder: &str) -> Client {
    let mut person = scratch.sidecar_in(None);
    person.caller = Caller::person(Some(scratch.project(folder)));
    ops::enter_project(&mut person, &scratch.project(folder)).unwrap();
    person
}

/// A workflow with a standard, a table and a summary, each under `word` as its name.
fn plan(scratch: &Scratch, folder: &str, word: &str) -> Client {
    let mut person = enter(scratch, folder);
    person.create(word, json!(["A"]));
    person.naming(word).standard(word, "Tabs", &[]);
    person.ddl(&format!("CREATE TABLE {word} (id INT)"));
    person.summarise(format!("{word}.rs"), json!({}));
    person
}

/// The names of the workflows that are seen in a folder, and of the newest one's context.
fn seen_in(scratch: &Scratch, folder: &str) -> String {
    let Client { store, caller, .. } = enter(scratch, folder);
    let listed = views::list_workflows(&store, &caller, None, false).unwrap();
    let mut names = each!(listed, feature_name);
    let Some(newest) = names.first() else { return String::new() };
    let context = transfer::export(&store, &caller, Some(newest)).unwrap().context;
    names.extend(context.iter().map(|it| json!(it)["name"].as_str().unwrap().to_owned()));
    names.join(",")
}

#[test]
fn nothing_is_recognised_that_could_be_another_project() {
    let Some(scratch) = in_own_process() else { return };
    ["kit", "unrelated"].iter().for_each(|name| repository(&scratch, name));
    scratch.git(&scratch.folder("unrelated"), "remote add origin /fork");
    let clone = format!("clone {} .", scratch.folder("kit").display());
    // The folder, how it differs from a plain clone, and what goes once it has a plan.
    for (folder, change, gone) in [
        ("copy", "remote remove origin", Some("copy")),
        ("second-copy", "remote remove origin", None),
        ("fork", "remote set-url origin /fork", Some("fork")),
        ("second-fork", "remote set-url origin /other", None),
        ("drive/shop", "remote set-url origin /unplugged", Some("drive")),
        ("local", "remote set-url origin /unplugged", None),
        ("first", "status", None),
        ("second", "status", Some("second")),
        ("third", "status", None),
    ] {
        [&clone, change].iter().for_each(|it| scratch.git(&scratch.folder(folder), it));
        assert_eq!([folder, "unrelated"].map(|it| seen_in(&scratch, it)), [""; 2], "{folder}");
        if gone.is_some() || folder == "first" {
            enter(&scratch, folder).create("Plan", json!([]));
        }
        gone.inspect(|gone| remove(&scratch, gone));
    }
    // The drive is back, and the clone is not on it.
    scratch.folder("drive");
    assert_eq!(seen_in(&scratch, "local"), "Plan");
}

#[test]
fn a_link_joins_what_was_made_in_the_new_folder_first_and_can_be_undone() {
    let scratch = Scratch::new();
    for (folder, word) in [("a", "old"), ("b", "new")] {
        let mut person = plan(&scratch, folder, word);
        person.standard("Style", word, &[]);
        person.summarise("both.rs", json!({ "description": word }));
    }
    fs::remove_dir(scratch.home.join("a")).unwrap();
    let apart = seen_in(&scratch, "b");
    for _again in 0..2 {
        let linked = scratch.link("old", "b");
        warned!(linked, ContextReplaced { names } if *names == ["both.rs"]);
        let names = "new,old,both.rs,new.rs,old.rs,Style,Style (2),new,old,new,old";
        assert_eq!(seen_in(&scratch, "b"), names);
        assert_eq!(enter(&scratch, "b").naming("old").file("both.rs").summary.description, "new");
        enter(&scratch, "b").undo();
        assert_eq!(seen_in(&scratch, "b"), apart);
    }
}

#[test]
fn a_link_to_another_repository_takes_the_workflow_alone() {
    let Some(scratch) = in_own_process() else { return };
    for name in ["blog", "shop"] {
        repository(&scratch, name);
        plan(&scratch, name, name);
    }
    enter(&scratch, "blog").create("Stray", json!([]));
    fs::remove_dir_all(scratch.home.join("blog")).unwrap();
    warned!(scratch.link("Stray", "shop"), ContextStays { project } if project == "blog");
    assert_eq!(seen_in(&scratch, "shop"), "Stray,shop,shop.rs,shop,shop");
}

#[test]
fn a_link_takes_an_archived_workflow() {
    let scratch = Scratch::new();
    plan(&scratch, "a", "old").archive("old");
    fs::remove_dir(scratch.home.join("a")).unwrap();
    scratch.link("old", "b");
    enter(&scratch, "b").create("new", json!([]));
    assert_eq!(seen_in(&scratch, "b"), "new,old.rs,old,old");
}
