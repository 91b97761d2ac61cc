//! The runner, killed at random moments.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::support::pluck;

const TASKS: u32 = 12;

/// Each turn writes a line that no other has, and only then tells of it outside. Some conflict
/// and some fail their first check. Each leaves a process behind that has left its group.
const AGENT: &str = r#"setsid sleep 600 < /dev/null > /dev/null 2>&1 &
echo $n-$turn >> work-$n; note $n-$turn
if [ $((n % 3)) = 0 ]; then
  { grep -v "^[<=>]\|^$n\$" list.txt; echo $n; } > "$HOME/list-$n"; mv "$HOME/list-$n" list.txt
fi
[ $((n % 4)) != 0 ] || [ $turn != 1 ] || touch broken
[ $turn = 1 ] || rm -f broken
sleep 0.0$((n % 10))"#;

/// Those that have this home folder, with their command lines.
fn processes(scratch: &Scratch) -> Vec<(String, String)> {
    let own = format!("HOME={}", scratch.home.display());
    let all = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path());
    let read = |folder: &std::path::Path, name| {
        String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
    };
    let found = all.filter(|folder| read(folder, "environ").split('\0').any(|it| it == own));
    found
        .map(|it| (it.file_name().unwrap().to_string_lossy().into_owned(), read(&it, "cmdline")))
        .collect()
}

/// Returns how many kills one plan took.
fn plan_under_kills(random: &mut fastrand::Rng) -> u32 {
    let scratch = Scratch::new();
    let task = |n: u32| json!({ "name": format!("T{n}"), "dependencies": Vec::from_iter((n > 4).then(|| random.u32(1..n))) });
    let project = Project::new(&scratch, (1..=TASKS).map(task).collect());
    project.add_check("touch by-product; sleep 0.02; [ ! -e broken ]", &[]);
    let (mut kills, mut longest) = (0, 400);
    loop {
        let (before, mut running) =
            (project.sh("git for-each-ref"), project.start(AGENT, &["--agents", "4", "--no-wait"]));
        std::thread::sleep(Duration::from_millis(random.u64(..longest)));
        let runner = running.0.as_mut().unwrap();
        if runner.try_wait().unwrap().is_some() {
            let outcome = running.outcome();
            assert_eq!(outcome["exit"], 0, "{outcome}");
            break;
        }
        // With its guard gone too, the next runner has to clear up.
        let guard =
            processes(&scratch).into_iter().find(|it| it.1.contains("--guard") && kills % 5 == 4);
        guard
            .iter()
            .for_each(|(process, _)| drop(project.sh(&format!("kill -9 {process} || true"))));
        drop(running);
        kills += 1;
        // On a busy machine it needs longer to get anywhere.
        longest = if project.sh("git for-each-ref") == before { longest + 40 } else { 400 };
    }
    eventually("every process end", || processes(&scratch).is_empty());

    let mut landed = project.landed();
    landed.sort_unstable();
    assert_eq!(landed, Vec::from_iter(1..=TASKS));
    let work: String = (1..=TASKS).map(|n| project.on_branch(&format!("work-{n}"))).collect();
    for line in project.notes() {
        assert_eq!(work.lines().filter(|it| *it == line).count(), 1, "{line} in {work}");
    }
    let mut list = Vec::from_iter(project.on_branch("list.txt").lines().map(str::to_owned));
    list.sort();
    assert_eq!(list, ["12", "3", "6", "9", "start"]);
    assert_eq!(project.files_on_branch().split(' ').count(), TASKS as usize + 1);
    for n in 1..=TASKS {
        let (output, own) = (project.output(n), format!("work-{n}"));
        let paths = if n % 3 == 0 { json!(["list.txt", own]) } else { json!([own]) };
        assert_eq!(
            (&output["trust"], pluck(&output["evidence"]["changes"], "path")),
            (&json!("checked"), paths),
            "{output}"
        );
    }
    let left = "find .git -name '*.lock'; ls ~/.workflow-manager/runs/*/*/worktrees; git fsck --no-dangling 2>&1";
    assert_eq!((project.sh(left), project.worktrees()), (String::new(), 0));
    kills
}

#[test]
fn two_hundred_kills_lose_no_work_land_nothing_twice_and_leave_nothing_behind() {
    let seed = std::env::var("FAULT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, mut kills) = (fastrand::Rng::with_seed(seed), 0);
    while kills < 200 {
        kills += plan_under_kills(&mut random);
    }
}

#[test]
fn no_agent_or_check_outlives_a_killed_runner() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    project.add_check("setsid sleep 600 & touch ~/checking; sleep 600", &[]);
    let running = project
        .start("touch $n; [ $n = 1 ] || { setsid sleep 600 & touch ~/working; sleep 600; }", &[]);
    ["checking", "working"].iter().for_each(|name| project.await_file(name));
    drop(running);
    eventually("every process end", || processes(&scratch).is_empty());
    let run = project.status();
    assert_eq!(
        (&run["phase"], pluck(&run["tasks"], "stage")),
        (&json!("cut_off"), json!(["interrupted", "interrupted"]))
    );
}
