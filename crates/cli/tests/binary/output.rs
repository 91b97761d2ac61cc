//! What the subcommands print, to a pipe and to a terminal.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::support::{Scratch, assert_mentions, with_plan};

const WIDE_NAMES: [&str; 4] = ["plain", "实现登录", "cafe\u{301}", "👩‍💻 ❤️"];

#[test]
fn columns_line_up_in_any_script() {
    let (scratch, _sidecar) = with_plan(json!(WIDE_NAMES));
    let shown = scratch.run(&["show"]);
    assert_eq!(
        shown.lines().skip(2).collect::<Vec<_>>(),
        [
            "  [ ] task-1  plain     ready",
            "  [ ] task-2  实现登录  ready",
            "  [ ] task-3  cafe\u{301}      ready",
            "  [ ] task-4  👩‍💻 ❤️     ready",
        ]
    );
    for name in WIDE_NAMES {
        scratch.run(&["create", name]);
    }
    let listed = scratch.run(&["list"]);
    let starts = listed.lines().skip(1).map(|line| line.split_once("active").unwrap().0.width());
    assert_eq!(starts.collect::<Vec<_>>(), [listed.find("STATUS").unwrap(); 5]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    shell.pipe(format!("{}\n", "long name ".repeat(40)).repeat(1_000), &["create", "Plan", "-"]);

    let mut head =
        shell.command(&["show"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(head.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_mentions(first, &["Plan  0/1000"]);
    let mut outputs = vec![head.wait_with_output().unwrap()];
    for command in [
        &["show", "--json"][..],
        &["graph"],
        &["list"],
        &["history"],
        &["completions", "zsh"],
        &["--help"],
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        outputs.push(shell.command(command).stdout(closed).output().unwrap());
    }
    for output in outputs {
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn completions_know_the_commands_in_each_shell() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_mentions(scratch.run(&["completions", shell]), &["unarchive", "all-projects"]);
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_subcommands_options_and_their_words() {
    let scratch = Scratch::new();
    let script = scratch.run(&["completions", "bash"]);
    for (typed, offered) in [("send-back --j", "--json"), ("list --status ar", "archived")] {
        let (before, last) = typed.rsplit_once(' ').unwrap();
        let (previous, at) = (before.rsplit(' ').next().unwrap(), typed.split(' ').count());
        let press_tab = format!(
            "{script}\nCOMP_WORDS=(workflow-manager {typed}); COMP_CWORD={at}\n\
             _workflow__manager workflow-manager {last} {previous}; echo $COMPREPLY"
        );
        let file = scratch.write("shell/tab.bash", &press_tab);
        let output = scratch.program("/bin/bash").arg(file).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{output:?}");
    }
}

#[cfg(unix)]
mod on_a_terminal {
    use std::fs::File;
    use std::io::Read;
    use std::process::Command;

    use rustix::fs::{Mode, OFlags};
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
    use rustix::termios::{Winsize, tcsetwinsize};

    use super::*;

    /// What a terminal of that width is sent, and the exit code.
    fn screen(mut command: Command, columns: u16) -> (String, Option<i32>) {
        let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs =
            rustix::fs::open(ptsname(&ours, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
        tcsetwinsize(&theirs, Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        command.stdin(theirs.try_clone().unwrap()).stderr(theirs.try_clone().unwrap());
        let mut child = command.stdout(theirs).spawn().unwrap();
        drop(command);
        let mut shown = Vec::new();
        // Linux reports the end as an error.
        let _ = File::from(ours).read_to_end(&mut shown);
        (String::from_utf8(shown).unwrap().replace("\r\n", "\n"), child.wait().unwrap().code())
    }

    #[test]
    fn colour_is_only_for_a_terminal_that_wants_it_and_adds_no_meaning() {
        let (scratch, _sidecar) = with_plan(json!([{ "name": "A", "status": "done" }, "B"]));
        let show = |variable: &str, value: &str| {
            let mut command = scratch.command();
            command.arg("show").env("TERM", "xterm").env(variable, value);
            command
        };
        let piped =
            String::from_utf8(show("CLICOLOR_FORCE", "1").output().unwrap().stdout).unwrap();
        let (coloured, _) = screen(show("NO_COLOR", ""), 80);
        assert_mentions(&coloured, &["\u{1b}[32mdone\u{1b}[0m"]);
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), piped);
        assert_eq!(screen(show("NO_COLOR", "1"), 80).0, piped);
        assert_eq!(screen(show("TERM", "dumb"), 80).0, piped);
    }

    #[test]
    fn long_cells_are_cut_to_its_width_and_whole_in_a_pipe() {
        let names = WIDE_NAMES.map(|name| name.repeat(20));
        let (scratch, _sidecar) = with_plan(json!(names));
        for columns in [40, 41] {
            let mut show = scratch.command();
            show.arg("show").env("NO_COLOR", "1");
            let (shown, _) = screen(show, columns);
            let rows = shown.lines().filter(|line| line.contains('…') && line.ends_with("ready"));
            assert_eq!(rows.map(|row| row.width()).collect::<Vec<_>>(), [usize::from(columns); 4]);
            assert!(!shown.contains("e…") && !shown.contains("👩…"), "{shown}");
        }
        assert_mentions(scratch.run(&["show"]), &names.each_ref().map(String::as_str));
    }

    #[test]
    fn an_export_never_steers_it_and_is_exact_in_a_pipe() {
        let name = "odd\u{1b}]0;title\u{7}\u{9b}31m\u{202e}\r\u{8}name";
        let (scratch, _sidecar) = with_plan(json!([name]));
        let shell = scratch.shell_in("shop");
        let shown = |format| screen(shell.command(&["export", "-f", format]), 80).0;
        for format in ["json", "markdown", "html", "csv", "mermaid", "dot"] {
            let text = shown(format);
            let steers = |c: char| c != '\n' && (c.is_control() || c == '\u{202e}');
            assert!(text.contains("odd") && !text.contains(steers), "{format}: {text:?}");
        }
        let json: serde_json::Value = serde_json::from_str(&shown("json")).unwrap();
        assert_eq!(json["workflows"][0]["tasks"][0]["name"], name);
        assert_mentions(shell.run(&["export", "-f", "csv"]), &[name]);
    }

    #[test]
    fn nor_does_a_diff_which_keeps_its_tabs() {
        let (scratch, mut sidecar) = with_plan(json!([{ "name": "Edit", "files": ["a.go"] }]));
        sidecar.call("claim_task", json!({}));
        scratch.write("shop/a.go", "\todd\u{1b}[31m\u{202e}\n");
        sidecar.call("complete_task", json!({ "task_id": 1 }));
        let (shown, _) = screen(scratch.shell_in("shop").command(&["diff", "1"]), 80);
        assert_mentions(shown, &["+\todd\\u001b[31m\\u202e\n"]);
    }

    #[test]
    fn add_does_not_wait_for_a_list_that_nobody_is_sending() {
        let (scratch, _sidecar) = with_plan(json!([]));
        let (shown, code) = screen(scratch.shell_in("shop").command(&["add", "Plan"]), 80);
        assert_eq!((shown.contains("Give the task's name"), code), (true, Some(2)));
    }
}
