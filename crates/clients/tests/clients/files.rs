//! Files as people have them, for every client.

use std::fs;

use workflow_clients::{Client, InstallTarget, Problem, System};

use crate::support::Scratch;

const STRICT: [&str; 6] = [
    "",
    "{}",
    "{ \"KEY\": {} }\n",
    "{\"z\":1.50,\"KEY\":{\"other\":{\"command\":\"x\",\"env\":{\"TOKEN\":\"secret\"}}},\"a\":\"\\u00e9 中\"}",
    "{\r\n\t\"theme\": \"dark\",\r\n\r\n\t\"KEY\": {\r\n\t\t\"other\": { \"url\": \"x\" }\r\n\t}\r\n}\r\n",
    "{\n    \"projects\": { \"/a\": { \"KEY\": { \"workflow-manager\": { \"command\": \"x\" } } } }\n}\n",
];
const COMMENTED: [&str; 2] = [
    "// Nothing yet\n",
    "// Mine\n{\n  \"KEY\": {\n    /* first */\n    \"other\": { \"command\": \"x\" } // why\n    // \"old\": {}\n  }\n}\n",
];
const WITH_COMMAS: &str = "{\n  \"KEY\": {\n    \"other\": { \"command\": \"x\", },\n  },\n}\n";
const TOML: [&str; 6] = [
    "",
    "model = 'o3'",
    "# Mine\nmodel = \"o3\" # why\n\n[mcp_servers.other]\ncommand = 'x'\n\n[mcp_servers.other.env]\nTOKEN = \"secret\"\n\n# Last\n[tui]\nbell = true\n# End\n",
    "model = \"o3\"\r\n\r\n[mcp_servers]\r\nother = { command = \"x\" }\r\n",
    "mcp_servers = { other = { command = \"x\" } }\n",
    "mcp_servers.other.command = \"x\"\n",
];

fn samples(target: &InstallTarget) -> Vec<String> {
    let (key, texts) = match target.client.id {
        "codex" => ("", TOML.to_vec()),
        "claude-desktop" | "claude-code" => ("mcpServers", STRICT.to_vec()),
        "gemini" => ("mcpServers", [&STRICT[..], &COMMENTED].concat()),
        id => (
            if id == "vscode" { "servers" } else { "mcpServers" },
            [&STRICT[..], &COMMENTED, &[WITH_COMMAS]].concat(),
        ),
    };
    texts.iter().map(|text| text.replace("KEY", key)).collect()
}

/// Gives `check` each target with each of its samples, on a machine of its own.
fn with_each_sample(check: impl Fn(&Scratch, &InstallTarget, &str)) {
    for at in 0..Scratch::on(System::Linux).targets().len() {
        for sample in samples(&Scratch::on(System::Linux).targets()[at]) {
            let scratch = Scratch::on(System::Linux);
            check(&scratch, &scratch.targets()[at], &sample);
        }
    }
}

fn is_within(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().filter(|c| !c.is_whitespace()).all(|wanted| rest.any(|c| c == wanted))
}

#[test]
fn an_install_only_adds_a_second_changes_nothing_and_an_uninstall_gives_the_file_back() {
    with_each_sample(|scratch, target, sample| {
        let file = scratch.file_of(target);
        for mark in ["", "\u{feff}"] {
            scratch.write(&file, format!("{mark}{sample}"));
            let change = scratch.add(target, None).unwrap().files.remove(0);
            let written = scratch.text(&file);
            assert!(is_within(sample, &written) && !written.contains('\u{feff}'), "{written}");
            assert_eq!(written.contains("\r\n"), sample.contains("\r\n"));
            assert!(!sample.contains('\r') || !written.replace("\r\n", "").contains('\n'));
            assert_eq!(scratch.text(change.backup.unwrap()), format!("{mark}{sample}"));
            assert_eq!(target.status(&scratch.machine).entries, [change.entry]);

            let before = scratch.tree();
            assert!(!scratch.add(target, None).unwrap().files[0].changed);
            assert_eq!(scratch.tree(), before);

            scratch.remove(target).unwrap();
            assert_eq!(scratch.text(&file), sample);
            assert!(!scratch.remove(target).unwrap().files[0].changed);
        }
    });
}

#[test]
fn an_uninstall_keeps_what_was_changed_since_the_install() {
    with_each_sample(|scratch, target, sample| {
        let file = scratch.file_of(target);
        let edited = |text: &str| match target.client.id {
            "codex" => format!("later = 1\n{text}"),
            _ => text.replacen('{', "{\"later\": 1,", 1),
        };
        if sample.len() < 16 {
            return;
        }
        scratch.write(&file, sample);
        scratch.add(target, None).unwrap();
        scratch.write(&file, edited(&scratch.text(&file)));
        scratch.remove(target).unwrap();
        let packed = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(packed(&scratch.text(&file)), packed(&edited(sample)), "{}", target.client.id);
    });
}

#[test]
fn a_file_that_its_client_would_refuse_is_left_untouched_and_its_line_named() {
    let cases = [
        (Client::CLAUDE_CODE, "{\n// no\n}", 2),
        (Client::GEMINI, "{\n\"a\": 1,\n}", 2),
        (Client::VS_CODE, "{\n\"servers\": {\n\"a\" {}", 3),
        (Client::CURSOR, "{\n\"mcpServers\": []\n}", 2),
        (Client::WINDSURF, "[]", 1),
        (Client::CODEX, "a = 1\n\n[mcp_servers.x\n", 3),
        (Client::CODEX, "a = 1\na = 2\n", 2),
        (Client::CODEX, "a = 1\nmcp_servers = 5\n", 2),
        (Client::CODEX, "a = 1\nmcp_servers = 2020-01-01\n", 2),
        (Client::CODEX, "a = 1\nmcp_servers = 07:30:00\n", 2),
        (Client::CODEX, "a = 1\n[[mcp_servers]]\n", 2),
    ];
    for (client, text, expected) in cases {
        let (scratch, target) = (Scratch::on(System::Linux), client.for_user());
        scratch.write(scratch.file_of(&target), text);
        let before = scratch.tree();
        for result in [scratch.add(&target, None), scratch.remove(&target)] {
            let is_named =
                matches!(result, Err(Problem::UnreadableConfig { line, .. }) if line == expected);
            assert!(is_named, "{text}: {result:?}");
        }
        assert_eq!(scratch.tree(), before);
    }
}

#[test]
fn a_read_only_file_is_refused_by_name() {
    let scratch = Scratch::on(System::Linux);
    for target in scratch.targets() {
        let file = scratch.file_of(&target);
        scratch.write(&file, "");
        let mut permissions = fs::metadata(&file).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&file, permissions).unwrap();
        let refusal = scratch.add(&target, None).unwrap_err().to_string();
        assert!(refusal.contains("read-only") && refusal.contains(file.to_str().unwrap()));
        assert_eq!(scratch.text(&file), "");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_and_no_backup_lands_in_a_project() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::on(System::Linux);
    let mode = |file: &std::path::Path| fs::metadata(file).unwrap().permissions().mode() & 0o777;
    for (target, wanted) in scratch.targets().iter().zip([0o600, 0o640, 0o664].into_iter().cycle())
    {
        let (file, real) = (scratch.file_of(target), scratch.path("dotfiles/real"));
        scratch.write(&real, "\n");
        fs::set_permissions(&real, fs::Permissions::from_mode(wanted)).unwrap();
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        symlink(&real, &file).unwrap();

        let backup = scratch.add(target, None).unwrap().files.remove(0).backup.unwrap();
        assert!(file.is_symlink() && scratch.text(&real).contains("workflow-manager"));
        let in_data_folder = target.project.as_ref().map(|_| 0o600);
        assert_eq!((mode(&real), mode(&backup)), (wanted, in_data_folder.unwrap_or(wanted)));
        assert!(!backup.starts_with(scratch.path("shop")));
        scratch.remove(target).unwrap();
        assert_eq!(
            (file.is_symlink(), mode(&real), scratch.text(&real)),
            (true, wanted, "\n".into())
        );
    }
}

#[test]
fn an_entry_that_was_taken_over_comes_back_and_its_keys_are_never_shown() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CODEX.for_user());
    let old = "[mcp_servers.workflow-manager]\ncommand = \"go\" # mine\nargs = []\nenv = { KEY = \"secret\" }\ntool_timeout_sec = 90\n";
    scratch.write(".codex/config.toml", old);
    assert_eq!(scratch.remove(&target).unwrap().warnings.len(), 1);
    let shown = serde_json::to_string(&scratch.add(&target, None).unwrap()).unwrap();
    assert!(shown.contains("KEY") && !shown.contains("secret"));

    scratch.write(".codex/config.toml", scratch.text(".codex/config.toml") + "# later\n");
    scratch.remove(&target).unwrap();
    assert_eq!(scratch.text(".codex/config.toml"), format!("{old}# later\n"));
}

#[test]
fn an_entry_that_was_off_comes_back_off() {
    let cases = [
        (Client::CODEX, "[mcp_servers.workflow-manager]\ncommand = \"go\"\nenabled = false\n"),
        (Client::CURSOR, r#"{"mcpServers":{"workflow-manager":{"command":"go","disabled":true}}}"#),
    ];
    for (client, old) in cases {
        let (scratch, target) = (Scratch::on(System::Linux), client.for_user());
        let file = scratch.file_of(&target);
        scratch.write(&file, old);
        scratch.add(&target, None).unwrap();
        scratch.write(&file, scratch.text(&file) + "\n");
        scratch.remove(&target).unwrap();
        assert!(matches!(target.status(&scratch.machine).problem, Some(Problem::Disabled { .. })));
    }
}

#[test]
fn comments_above_our_heading_stay_where_they_are() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CODEX.for_user());
    scratch.add(&target, None).unwrap();
    let (above, below) = ("model = \"x\"\n# model = \"y\"\n\n", "# About b\n[b]\nx = 1\n");
    scratch
        .write(".codex/config.toml", [above, &scratch.text(".codex/config.toml"), below].concat());
    scratch.remove(&target).unwrap();
    assert_eq!(scratch.text(".codex/config.toml"), [above, below].concat());
}

/// Installs, touches the file so that its backup cannot serve, and uninstalls.
fn after_both_edits(client: Client, file: &str, text: &str) -> Result<String, Problem> {
    let (scratch, target) = (Scratch::on(System::Linux), client.for_user());
    scratch.write(file, text);
    let added = scratch.add(&target, client.has_hook().then_some(true));
    added.inspect_err(|_| assert_eq!(scratch.text(file), text))?;
    scratch.write(file, scratch.text(file) + " ");
    scratch.remove(&target)?;
    Ok(scratch.text(file))
}

#[test]
fn line_ends_in_strings_and_any_words_survive_in_toml() {
    let edited = |text| after_both_edits(Client::CODEX, ".codex/config.toml", text);
    for (text, kept) in [
        ("a = \"\"\"x\ny\"\"\"\r\nb = 1\r\n", "x\ny"),
        ("a = \"\"\"x\r\ny\"\"\"\nb = 1\n", "x\r\ny"),
        ("removed = 1 # removed_\n", "removed = 1 # removed_\n"),
    ] {
        assert!(edited(text).unwrap().contains(kept), "{text}");
    }
    let mixed = edited("a = \"\"\"x\r\ny\nz\"\"\"\n");
    assert!(matches!(mixed, Err(Problem::UnreadableConfig { line: 2, .. })), "{mixed:?}");
}

#[test]
fn values_of_any_kind_survive_in_json() {
    let (code, cursor) =
        ((Client::CLAUDE_CODE, ".claude/settings.json"), (Client::CURSOR, ".cursor/mcp.json"));
    for ((client, file), text) in [
        (code, r#"{"hooks":{"SessionStart":[{}]}}"#),
        (code, r#"{"hooks":{"SessionStart":[[]]}}"#),
        (cursor, r#"{"mcpServers":{"workflow-manager":{"command":"go","args":[],"disabled":1}}}"#),
        (cursor, r#"{"mcpServers":{"workflow-manager":{"command":"go","args":[],"url":null}}}"#),
    ] {
        let edited = after_both_edits(client, file, text).unwrap();
        assert_eq!(edited.split_whitespace().collect::<String>(), text);
    }
}

#[test]
fn a_second_list_of_servers_stops_an_install_and_still_hides_the_first_after_an_uninstall() {
    const FILE: &str = ".cursor/mcp.json";
    let refused = after_both_edits(Client::CURSOR, FILE, "{\"mcpServers\":{},\n\"mcpServers\":{}}");
    assert!(matches!(refused, Err(Problem::UnreadableConfig { line: 2, .. })), "{refused:?}");

    let (scratch, target) = (Scratch::on(System::Linux), Client::CURSOR.for_user());
    scratch.add(&target, None).unwrap();
    let hidden = r#"{"mcpServers":{"old":{"command":"x"}},"#;
    scratch.write(FILE, scratch.text(FILE).replacen('{', hidden, 1));
    scratch.remove(&target).unwrap();
    let left: String = scratch.text(FILE).split_whitespace().collect();
    assert_eq!(left, format!(r#"{hidden}"mcpServers":{{}}}}"#));
}
