//! Random edits, commits and dirty starts. `PROPTEST_CASES` sets how many.

use super::*;

const PATHS: [&str; 8] = [
    "a.txt",
    "b.txt",
    "src/c.rs",
    "src/deep/d.rs",
    "src",
    "文档/说明 1.md",
    "q\"uote.txt",
    "skip.log",
];

fn content(random: &mut fastrand::Rng) -> Vec<u8> {
    let end = ["\n", "\n", "\r\n"][random.usize(..3)];
    let lines: String =
        (0..random.usize(..12)).map(|_| format!("line {}{end}", random.u8(..6))).collect();
    match random.u8(..8) {
        0 => (0..random.usize(1..300)).map(|_| random.u8(..)).collect(),
        1 => [lines.as_bytes(), b"caf\xe9, with no line end"].concat(),
        _ => lines.into_bytes(),
    }
}

/// Whatever lies in the way of a new file goes.
fn clear(tree: &Tree, path: &str) -> PathBuf {
    let file = tree.root.join(path);
    for folder in file.ancestors().skip(1).take_while(|it| *it != tree.root) {
        let _ = fs::remove_file(folder);
    }
    let _ = (fs::remove_file(&file), fs::remove_dir_all(&file));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    file
}

fn act(tree: &Tree, random: &mut fastrand::Rng) {
    let [path, other] = [(); 2].map(|()| PATHS[random.usize(..PATHS.len())]);
    let (file, message) = (tree.root.join(path), random.u32(..));
    let try_git = |line: &str| drop(tree.sh(&format!("({line}) >/dev/null 2>&1 || true")));
    match random.u8(..16) {
        0..=4 => fs::write(clear(tree, path), content(random)).unwrap(),
        5 if file.is_file() && !file.is_symlink() => {
            tree.write(path, [fs::read(&file).unwrap(), content(random)].concat())
        }
        6 => drop(fs::remove_file(file)),
        7 if file.is_file() && !file.is_symlink() => {
            let moved = fs::read(&file).unwrap();
            fs::remove_file(file).and_then(|()| fs::write(clear(tree, other), moved)).unwrap();
        }
        8 if file.is_file() => try_git(&format!("chmod +x '{path}'")),
        // `git apply` refuses any patch that moves a link into a folder of its old name.
        9 if path != "src" => std::os::unix::fs::symlink("nowhere", clear(tree, path)).unwrap(),
        10 => try_git(&format!("git add '{path}'")),
        11 => try_git(&format!("git commit -m {message}")),
        12 => try_git(&format!("git add -A; git commit -m {message}")),
        13 => try_git(&format!("git rm --cached '{path}'")),
        14 => try_git(
            ["git commit --amend -m again", "git reset --soft HEAD~", "git reset HEAD~"]
                [random.usize(..3)],
        ),
        _ => try_git(
            &[format!("git checkout -b b{message}"), "git stash".to_owned()][random.usize(..2)],
        ),
    }
}

fn case(seed: u64) {
    let (scratch, random) = (Scratch::new(), &mut fastrand::Rng::with_seed(seed));
    let tree = Tree::empty(&scratch);
    tree.write(".git/info/exclude", "*.log\n");
    let seen =
        |path: &Path| !path.starts_with(".git") && path.extension().is_none_or(|it| it != "log");
    let repository = || files_in(&tree.root, &|_| true);
    (0..random.usize(..14)).for_each(|_| act(&tree, random));
    let mut agent = tree.planned(json!(["One", "Two", "Three"]));
    let before = repository();
    agent.call("claim_task", json!({}));
    assert!(before == repository(), "a claim wrote to the repository");
    for task in 1..=3 {
        let copy = Tree { scratch: &scratch, root: scratch.home.join(format!("copy{task}")) };
        tree.sh(&format!("cp -PR . ../copy{task}; rm -rf ../copy{task}/.git; find ../copy{task} -name '*.log' -delete"));
        (0..random.usize(..10)).for_each(|_| act(&tree, random));
        let before = repository();
        agent.call("complete_task", json!({ "task_id": task, "claim_next": true }));
        assert!(before == repository(), "a completion wrote to the repository");
        let patch = tree.shell().command(&["diff", "Plan", &task.to_string()]).output().unwrap();
        assert!(patch.status.success(), "{patch:?}");
        println!("{}", String::from_utf8_lossy(&patch.stdout));
        fs::write(scratch.home.join("patch"), &patch.stdout).unwrap();
        copy.sh("find . -mindepth 1 -type d -empty -delete; git apply --allow-empty --whitespace=nowarn ../patch");
        assert_eq!(files_in(&copy.root, &seen), files_in(&tree.root, &seen), "task {task}");
    }
}

#[test]
fn a_lone_agents_patch_turns_the_files_at_its_claim_into_those_at_its_completion() {
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |count| count.parse().unwrap());
    for seed in 0..cases {
        println!("Seed {seed}");
        case(seed);
    }
}
