//! The installed copy, and its place on the `PATH`. Shell scripts stand in for other releases.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use workflow_clients::{Client, SearchPath, System, refresh_copy};

use crate::support::Scratch;

/// Written by another process: a file that this one had open could still be held by a fork.
fn bundle(scratch: &Scratch, version: &str) {
    let script =
        format!("#!/bin/sh\necho workflow-manager {version}\nread line; echo {version} $line\n");
    let mut writer = Command::new("sh");
    writer.args(["-c", "printf %s \"$1\" > bundled; chmod +x bundled", "-", &script]);
    assert!(writer.current_dir(scratch.path("")).status().unwrap().success());
}

#[test]
fn an_upgrade_replaces_the_copy_under_a_running_one_and_an_older_app_leaves_it() {
    let scratch = Scratch::on(System::Linux);
    let refresh = || refresh_copy(&scratch.machine, &scratch.path("bundled")).unwrap();
    let copy = scratch.machine.installed_sidecar();
    bundle(&scratch, "0.9.0");
    refresh();
    assert!(!copy.exists());
    scratch.add(&Client::CURSOR.for_user(), None).unwrap();

    let mut old =
        Command::new("sh").arg(&copy).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(old.stdout.take().unwrap()).lines();
    said.next().unwrap().unwrap();
    bundle(&scratch, "0.10.0");
    refresh();
    assert_eq!(scratch.text(&copy), scratch.text("bundled"));
    writeln!(old.stdin.take().unwrap(), "still runs").unwrap();
    assert_eq!(said.next().unwrap().unwrap(), "0.9.0 still runs");
    old.wait().unwrap();

    bundle(&scratch, "0.9.1");
    refresh();
    assert!(scratch.text(&copy).contains("0.10.0"));
    let warnings = scratch.add(&Client::CURSOR.for_user(), None).unwrap().warnings;
    assert!(
        warnings[0].to_string().contains("newer version 0.10.0")
            && scratch.text(&copy).contains("0.10.0")
    );
}

#[test]
fn a_copy_of_its_sources_size_and_date_is_trusted_by_the_app_and_checked_by_an_install() {
    let scratch = Scratch::on(System::Linux);
    let (source, copy) = (scratch.path("bundled"), scratch.machine.installed_sidecar());
    let date = |file: &Path| fs::metadata(file).unwrap().modified().unwrap();
    let set_date = |file: &Path, date| fs::File::open(file).unwrap().set_modified(date).unwrap();
    let install = || drop(scratch.add(&Client::CURSOR.for_user(), None).unwrap());
    let refreshed =
        || refresh_copy(&scratch.machine, &source).map(|()| scratch.text(&copy)).unwrap();
    let damage = |date| {
        scratch.write(&copy, "damaged");
        set_date(&copy, date);
    };
    install();
    assert_eq!(date(&copy), date(&source));
    damage(date(&source));
    assert_eq!(refreshed(), "damaged");
    install();
    assert_eq!(scratch.text(&copy), "program");

    damage(date(&source) + Duration::from_secs(2));
    assert_eq!(refreshed(), "program");
    set_date(&source, UNIX_EPOCH + Duration::from_secs(1));
    damage(date(&source));
    assert_eq!(refreshed(), "program");
}

#[test]
fn each_shell_gets_one_line_in_its_own_file_and_loses_it_again() {
    let cases = [
        (System::Linux, "bash", ".bashrc"),
        (System::MacOs, "bash", ".profile"),
        (System::MacOs, "zsh", ".zshrc"),
        (System::Linux, "fish", ".config/fish/config.fish"),
        (System::Linux, "dash", ".profile"),
    ];
    for (system, shell, file) in cases {
        let scratch = Scratch::with_variables(system, &[("SHELL", shell)]);
        let set = |is_wanted| {
            SearchPath::set(&scratch.machine, &scratch.path("bundled"), is_wanted).unwrap();
            SearchPath::of(&scratch.machine).unwrap()
        };
        scratch.write(file, "# mine\n");
        set(true);
        let path = set(true);
        assert!(path.is_added);
        assert_eq!(scratch.text(file), format!("# mine\n{}\n", path.addition));
        assert!(!set(false).is_added);
        assert_eq!(scratch.text(file), "# mine\n");
    }
}

#[test]
fn a_shell_that_reads_the_line_finds_the_program() {
    let scratch = Scratch::on(System::Linux);
    bundle(&scratch, "1.0.0");
    SearchPath::set(&scratch.machine, &scratch.path("bundled"), true).unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", ". ~/.profile; command -v workflow-manager"]);
    let found =
        shell.env("PATH", "/nowhere").env("HOME", scratch.home.path()).output().unwrap().stdout;
    assert_eq!(
        String::from_utf8(found).unwrap().trim(),
        scratch.machine.installed_sidecar().to_str().unwrap()
    );
}
