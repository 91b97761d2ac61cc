//! Git that is killed, hangs, asks or refuses, by scripts that stand in for it or its host.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::json;

use super::{Host, Person, eventually, sync_in_turn, team, team_on, write_script};
use crate::stall::Stall;
use crate::support::{BINARY, assert_mentions, body};

/// A push goes through, and then the line is down for as long as `~/down` exists.
pub const LOSES_REPLY: &str = r#"
case " $* " in
  *" fetch "*) [ -e ~/down ] && exit 128 ;;
  *" push "*) git "$@" >/dev/null 2>&1; touch ~/down; echo "fatal: the remote end hung up" >&2; exit 128 ;;
esac
exec git "$@""#;

/// Where a script stops until the test lets it go on.
struct Gate {
    folder: PathBuf,
}

impl Gate {
    fn shut(person: &Person) -> Self {
        Self { folder: person.scratch.folder("gate") }
    }

    fn script(&self) -> String {
        let folder = self.folder.display();
        format!(
            "touch '{folder}/reached' 2>/dev/null; while [ -d '{folder}' ]; do sleep 0.02; done"
        )
    }

    #[track_caller]
    fn await_arrival(&self) {
        eventually("a script at the gate", || self.folder.join("reached").exists());
    }

    fn open(self) {
        fs::remove_dir_all(self.folder).unwrap();
    }
}

fn begin_sync(person: &Person) -> Child {
    person.program(BINARY, &["sync"]).stdout(Stdio::null()).spawn().unwrap()
}

#[track_caller]
fn kill(mut sync: Child) {
    sync.kill().unwrap();
    assert_eq!(sync.wait().unwrap().signal(), Some(9), "it had ended already");
}

/// Each adds a task and a note, so that the second to sync has to merge.
fn diverge(ann: &Person, bo: &Person, round: usize) {
    for (person, name) in [(ann, "Ann"), (bo, "Bo")] {
        person.run(&["add", "Plan", &format!("{name} {round}")]);
        person.run(&["done", "Plan", "1", "--notes", &format!("{name} {round}")]);
    }
    ann.sync();
}

#[track_caller]
fn assert_nothing_lost_or_repeated(host: &Host, ann: &Person, bo: &Person, rounds: usize) {
    sync_in_turn([bo, ann]);
    assert_eq!(ann.tasks(), bo.tasks());
    assert_eq!(ann.tasks().as_array().unwrap().len(), 1 + 2 * rounds);
    assert_eq!(ann.json(&["conflicts"]), bo.json(&["conflicts"]));
    assert_eq!(ann.status()["conflicts"], rounds, "each round's notes collide once");
    let entries = host.entries();
    assert_eq!(
        BTreeSet::from_iter(entries.iter().map(|it| it["id"].to_string())).len(),
        entries.len()
    );
    let told = |person: &Person| person.run(&["history"]).matches(" added ").count();
    assert_eq!([told(ann), told(bo)], [2 * rounds; 2]);
}

/// Kills one sync at its first call of git, another at its second, and so on.
fn kill_at_each_call_of_git(before_the_kill: &str) {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    for call in 1.. {
        diverge(&ann, &bo, call);
        fs::write(bo.scratch.home.join("calls"), "").unwrap();
        bo.wrap_git(&format!(
            r#"echo >> ~/calls
            if [ $(wc -l < ~/calls) -eq {call} ]; then {before_the_kill} kill -9 $PPID; exit 1; fi
            exec git "$@""#
        ));
        let was_killed = bo.attempt(&["sync"]).status.code().is_none();
        bo.unwrap_git();
        assert_nothing_lost_or_repeated(&host, &ann, &bo, call);
        if !was_killed {
            assert!(call > 8, "a sync has more steps than {call}");
            break;
        }
    }
}

#[test]
fn a_sync_that_is_killed_before_any_call_of_git_loses_and_repeats_nothing() {
    kill_at_each_call_of_git("");
}

#[test]
fn a_sync_that_is_killed_after_any_call_of_git_loses_and_repeats_nothing() {
    kill_at_each_call_of_git(r#"git "$@";"#);
}

#[test]
fn a_sync_that_is_killed_while_git_transfers_loses_and_repeats_nothing() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    let packer = bo.scratch.home.join("pack");
    let hooks = ["pre-receive", "post-receive"].map(|name| host.remote.join("hooks").join(name));
    write_script(&packer, r#"exec "$@""#);
    bo.git(&["config", "--global", "uploadpack.packObjectsHook", packer.to_str().unwrap()]);
    for (round, hook) in [&packer].into_iter().chain(&hooks).enumerate() {
        diverge(&ann, &bo, round);
        let gate = Gate::shut(&bo);
        write_script(hook, &format!("{}\nexec \"$@\"", gate.script()));
        let sync = begin_sync(&bo);
        gate.await_arrival();
        kill(sync);
        gate.open();
        assert_nothing_lost_or_repeated(&host, &ann, &bo, round + 1);
    }
}

#[test]
fn a_sync_that_is_killed_while_it_writes_to_the_store_loses_and_repeats_nothing() {
    const FOR_MINUTES: u64 = 1_000_000_000;
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    let kill_in = |stall: Stall, sync| {
        kill(sync);
        assert!(stall.is_uncommitted());
        stall.remove();
    };
    // The merge is a sync's first write. Its cache is too large for the stall to show in the log.
    diverge(&ann, &bo, 0);
    let (stall, sync) =
        (Stall::after(&bo.scratch, "INSERT ON tasks", FOR_MINUTES), begin_sync(&bo));
    let mut probe = bo.scratch.connect();
    probe.busy_handler(None::<fn(i32) -> bool>).unwrap();
    eventually("the merge", || probe.execute_batch("BEGIN IMMEDIATE; COMMIT").is_err());
    kill_in(stall, sync);
    assert_eq!(bo.names(), json!(["First", "Bo 0"]));
    assert_nothing_lost_or_repeated(&host, &ann, &bo, 1);

    // Its last write notes that the push went through.
    diverge(&ann, &bo, 1);
    let gate = Gate::shut(&bo);
    write_script(&host.remote.join("hooks/post-receive"), &gate.script());
    let sync = begin_sync(&bo);
    gate.await_arrival();
    let stall = Stall::after(&bo.scratch, "DELETE ON outbox", FOR_MINUTES);
    gate.open();
    stall.await_writer();
    kill_in(stall, sync);
    assert_nothing_lost_or_repeated(&host, &ann, &bo, 2);
}

#[test]
fn a_push_whose_reply_is_lost_is_not_repeated_and_later_edits_follow_it() {
    let host = Host::new();
    let (ann, bo) = (host.person("Ann"), host.person("Bo"));
    let unheard = |person: &Person, arguments: &[&str]| {
        person.wrap_git(LOSES_REPLY);
        person.refused(arguments);
        fs::remove_file(person.scratch.home.join("down")).unwrap();
        person.unwrap_git();
    };
    ann.run(&["create", "Plan", "First"]);
    unheard(&ann, &["share", "Plan", "--yes"]);
    unheard(&bo, &["sync"]);
    sync_in_turn([&ann, &bo]);
    diverge(&ann, &bo, 0);
    unheard(&bo, &["sync"]);
    bo.sidecar().call("edit_task", json!({ "task_id": "task-b1", "name": "Renamed since" }));
    assert_nothing_lost_or_repeated(&host, &ann, &bo, 1);
    assert_eq!(ann.names(), json!(["First", "Ann 0", "Renamed since"]));
}

#[test]
fn lock_files_that_a_killed_git_left_on_our_refs_are_cleared() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    for name in bo.git(&["for-each-ref", "--format=%(refname)"]).lines() {
        fs::write(bo.clone.join(".git").join(format!("{name}.lock")), "").unwrap();
    }
    diverge(&ann, &bo, 0);
    assert_nothing_lost_or_repeated(&host, &ann, &bo, 1);
}

#[test]
fn the_working_tree_index_branch_tags_and_hooks_are_left_alone() {
    let host = Host::new();
    let (ann, bo) = (host.person("Ann"), host.person("Bo"));
    ann.git(&["commit", "--quiet", "--allow-empty", "-m", "Unpushed"]);
    ann.git(&["tag", "-a", "-m", "Unpushed", "v1"]);
    fs::write(ann.clone.join("staged.txt"), "Staged").unwrap();
    ann.git(&["add", "staged.txt"]);
    for setting in ["fetch.pruneTags", "push.followTags", "remote.origin.mirror", "commit.gpgSign"]
    {
        ann.git(&["config", setting, "true"]);
    }
    for hook in ["pre-push", "reference-transaction", "post-commit", "pre-auto-gc"] {
        write_script(&ann.clone.join(".git/hooks").join(hook), "touch ~/hooked; exit 1");
    }
    let state = || {
        let files = ["index", "HEAD", "config", "FETCH_HEAD"]
            .map(|name| fs::read(ann.clone.join(".git").join(name)).ok());
        let refs = ann.git(&["for-each-ref", "refs/heads", "refs/tags", "refs/remotes"]);
        (files, refs, fs::read_dir(&ann.clone).unwrap().count())
    };
    let before = state();
    ann.run(&["create", "Plan", "First"]);
    // As when it is started from another repository's hook.
    let mut share = ann.program(BINARY, &["share", "Plan", "--yes"]);
    share.env("GIT_DIR", bo.clone.join(".git")).env("GIT_INDEX_FILE", "nowhere");
    assert!(share.output().unwrap().status.success());
    assert_eq!(bo.git(&["for-each-ref"]), "");
    bo.sync();
    diverge(&bo, &ann, 0);
    ann.sync();
    assert_eq!(state(), before);
    assert!(!ann.scratch.home.join("hooked").exists());
    assert_eq!(host.refs().lines().count(), 1);
}

#[test]
fn a_host_that_takes_only_branches_gets_one_and_a_reader_still_gets_news() {
    let host = Host::new();
    let hook = host.remote.join("hooks/update");
    write_script(&hook, r#"case "$1" in refs/heads/*) ;; *) echo "Only branches"; exit 1 ;; esac"#);
    let (host, [ann, bo]) = team_on(host, ["Ann", "Bo"], json!(["First"]));
    assert!(host.refs().starts_with("refs/heads/workflow-manager/"), "{}", host.refs());
    diverge(&ann, &bo, 0);

    write_script(&hook, "echo You may only read; exit 1");
    assert_mentions(bo.refused(&["sync"]), &["refused the push", "You may only read"]);
    assert_eq!(bo.names(), json!(["First", "Ann 0", "Bo 0"]));
    fs::remove_file(hook).unwrap();
    assert_nothing_lost_or_repeated(&host, &ann, &bo, 1);
}

#[test]
fn git_never_asks_and_no_credential_is_shown() {
    let (_host, [ann]) = team(["Ann"], json!(["First"]));
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://secret@{}/shop.git", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let reply = "HTTP/1.1 401 No\r\nWWW-Authenticate: Basic realm=\"x\"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
            let _ = stream.write_all(reply.as_bytes());
        }
    });
    let (ask, ssh) = (ann.scratch.home.join("ask"), ann.scratch.home.join("own/ssh"));
    write_script(&ask, "touch ~/asked; echo password");
    write_script(
        &ssh,
        r#"echo "$@" > ~/ssh-arguments; echo "Permission denied (publickey)." >&2; exit 255"#,
    );
    ann.git(&["config", "core.askPass", ask.to_str().unwrap()]);
    ann.git(&["config", "core.sshCommand", &format!("{} -i own-key", ssh.display())]);
    for address in [&address, "ssh://example.invalid/shop.git"] {
        ann.git(&["remote", "set-url", "origin", address]);
        let said = ann.refused(&["sync"]) + &ann.run(&["share", "Plan", "--dry-run"]);
        assert_mentions(&said, &["wants you to sign in", "in a terminal"]);
        assert!(!said.contains("secret") && !ann.scratch.home.join("asked").exists(), "{said}");
    }
    let arguments = fs::read_to_string(ann.scratch.home.join("ssh-arguments")).unwrap();
    assert!(arguments.starts_with("-i own-key -o BatchMode=yes"), "{arguments}");
}

#[test]
fn only_a_claim_waits_for_a_remote_that_hangs_and_git_is_ended_with_its_children() {
    let (_host, [ann]) = team(["Ann"], json!(["First"]));
    // The child holds a pipe open for as long as it lives.
    let pipe = ann.scratch.home.join("pipe");
    assert!(ann.program("mkfifo", &[pipe.to_str().unwrap()]).status().unwrap().success());
    ann.wrap_git(r#"case " $* " in *" push "*|*" fetch "*) touch ~/hanging; sleep 600 > ~/pipe & wait ;; esac; exec git "$@""#);
    let mut sidecar = ann.sidecar();
    sidecar.begin_call("claim_task", json!({}));
    eventually("git hanging", || ann.scratch.home.join("hanging").exists());
    let mut pipe = fs::File::open(pipe).unwrap();
    let added = sidecar.begin_call("add_task", json!({ "task": "Answered first" }));
    let first = sidecar.receive();
    assert_eq!(first["id"], added, "the claim is still waiting");
    assert_ne!(body(&first)["status"], "error");
    let claim = sidecar.reply();
    assert_eq!(claim["task"]["name"], "First");
    assert_mentions(&claim["warnings"], &["has not heard of this claim", "no answer"]);
    sidecar.close();
    std::io::copy(&mut pipe, &mut std::io::sink()).unwrap();
}

/// The second shows that it waits only by trying the lock file, which takes inotify to see.
#[cfg(target_os = "linux")]
#[test]
fn a_sync_waits_for_the_one_that_is_running() {
    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

    let (_host, [ann]) = team(["Ann"], json!(["First"]));
    let gate = Gate::shut(&ann);
    ann.wrap_git(&format!(
        r#"case " $* " in *" fetch "*) echo in >> ~/calls; {}; echo out >> ~/calls ;; esac; exec git "$@""#,
        gate.script()
    ));
    let calls = || fs::read_to_string(ann.scratch.home.join("calls")).unwrap();
    let first = begin_sync(&ann);
    gate.await_arrival();

    let tries = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).unwrap();
    let lock = ann.scratch.store().with_file_name("sync/lock");
    inotify::add_watch(&tries, lock, WatchFlags::CLOSE_WRITE).unwrap();
    let second = begin_sync(&ann);
    eventually("the second at the lock, or past it", || {
        rustix::io::read(&tries, &mut [0; 256]).is_ok() || calls() != "in\n"
    });
    assert_eq!(calls(), "in\n");

    gate.open();
    for mut sync in [first, second] {
        assert!(sync.wait().unwrap().success());
    }
    assert_eq!(calls(), "in\nout\nin\nout\n");
}

#[test]
fn work_on_a_workflow_that_is_not_shared_starts_no_sync() {
    let (host, [ann]) = team(["Ann"], json!(["First"]));
    ann.run(&["config", "sync_seconds", "86400"]);
    for person in [ann, host.person("Bo")] {
        person.wrap_git(
            r#"case "$*" in *" fetch "*|*" push "*|*" ls-remote "*) touch ~/called;; esac"#,
        );
        let mut sidecar = person.sidecar();
        sidecar.call("create", json!({ "feature_name": "Own", "tasks": ["One", "Two"] }));
        sidecar.call("claim_task", json!({ "workflow_id": "Own" }));
        sidecar.call(
            "complete_task",
            json!({ "workflow_id": "Own", "task_id": 1, "claim_next": true }),
        );
        sidecar.close();
        assert!(!person.scratch.home.join("called").exists());
    }
}

#[test]
fn the_stub_that_macos_has_in_place_of_git_is_no_git() {
    let ann = Host::new().person("Ann");
    ann.run(&["create", "Plan", "First"]);
    ann.wrap_git("echo 'xcode-select: note: No developer tools were found' >&2; exit 1");
    let refusal = ann.refused(&["share", "Plan", "--yes"]);
    assert_mentions(refusal, &["No developer tools", "Install git"]);
}
