use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use workflow_base::Home;
use workflow_clients::{Client, Handshake, InstallOptions, Installation, Machine, Problem, System};

use crate::support::Scratch;

const CLAUDE: Client = Client::CLAUDE_DESKTOP;
const LINUX_FILE: &str = ".config/Claude/claude_desktop_config.json";
const CLASSIC_FILE: &str = "AppData/Roaming/Claude/claude_desktop_config.json";
const PACKAGE: &str = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc";
const PACKAGED_FILE: &str = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
const MOVED_FILE: &str =
    "AppData/Local/Claude-Data/claude_pzs8sxrjxfjjc/claude_desktop_config.json";

fn mark_beside(file: &str) -> String {
    file.replace("claude_desktop_config.json", ".user-data-left.claude_pzs8sxrjxfjjc")
}

impl Scratch {
    fn with_config(text: impl AsRef<[u8]>) -> Self {
        let scratch = Self::on(System::Linux);
        scratch.write(LINUX_FILE, text);
        scratch
    }

    fn servers(&self, name: &str) -> Value {
        serde_json::from_str::<Value>(&self.text(name)).unwrap()["mcpServers"].take()
    }

    fn install(&self) -> Result<Installation, Problem> {
        self.add(&CLAUDE.for_user(), None)
    }

    fn plain_entry(&self) -> Value {
        json!({ "command": self.machine.installed_sidecar(), "args": [] })
    }
}

#[test]
fn each_system_has_its_own_file_and_program_name() {
    let cases = [
        (System::Linux, LINUX_FILE, "workflow-manager"),
        (
            System::MacOs,
            "Library/Application Support/Claude/claude_desktop_config.json",
            "workflow-manager",
        ),
        (System::Windows, CLASSIC_FILE, "workflow-manager.exe"),
    ];
    for (system, file, program) in cases {
        let scratch = Scratch::on(system);
        assert!(!scratch.is_registered(CLAUDE));
        scratch.install().unwrap();
        assert_eq!(scratch.servers(file), json!({ "workflow-manager": scratch.plain_entry() }));
        assert_eq!(scratch.text(format!(".workflow-manager/bin/{program}")), "program");
        assert!(scratch.is_registered(CLAUDE));
    }
}

#[test]
fn the_settings_folder_follows_the_environment() {
    let moved = std::env::temp_dir().join("moved");
    for (system, variable) in [(System::Linux, "XDG_CONFIG_HOME"), (System::Windows, "APPDATA")] {
        let machine = Machine::new(system, Home::new("absent"), |name| {
            (name == variable).then(|| moved.clone())
        });
        assert_eq!(
            CLAUDE.config_files(&machine),
            [moved.join("Claude/claude_desktop_config.json")]
        );
    }
}

#[test]
fn on_windows_each_live_file_is_written_and_no_other() {
    let in_package = format!("{PACKAGE}/LocalCache/");
    let second_package = "AppData/Local/Packages/AnthropicPBC.Claude_fnn82j28hfe8t/LocalCache/Roaming/Claude/claude_desktop_config.json";
    let second_moved =
        "AppData/Local/Claude-Data/anthropicpbc.claude_fnn82j28hfe8t/claude_desktop_config.json";
    let third_party = "AppData/Local/Claude-3p/claude_desktop_config.json";
    let [left_package, left_classic] = [PACKAGED_FILE, CLASSIC_FILE].map(mark_beside);
    let moved_without_file = MOVED_FILE.replace("claude_desktop_config", "config");
    let cases: [(&[&str], &[&str]); 12] = [
        (&[], &[CLASSIC_FILE]),
        (&[&in_package], &[PACKAGED_FILE]),
        (&[&in_package, CLASSIC_FILE], &[CLASSIC_FILE]),
        (&[CLASSIC_FILE, PACKAGED_FILE], &[PACKAGED_FILE, CLASSIC_FILE]),
        (&[second_package], &[second_package]),
        (&[PACKAGED_FILE, &left_package, CLASSIC_FILE, &left_classic, MOVED_FILE], &[MOVED_FILE]),
        (&[&in_package, &moved_without_file], &[MOVED_FILE]),
        (&[PACKAGED_FILE, &left_package], &[MOVED_FILE]),
        (&[MOVED_FILE, second_moved], &[second_moved, MOVED_FILE]),
        (&[&left_package, MOVED_FILE, CLASSIC_FILE], &[MOVED_FILE, CLASSIC_FILE]),
        (&[third_party], &[third_party]),
        (&[MOVED_FILE, third_party], &[MOVED_FILE, third_party]),
    ];
    for (present, expected) in cases {
        let scratch = Scratch::on(System::Windows);
        for path in present {
            match path.ends_with('/') {
                true => fs::create_dir_all(scratch.path(path)).unwrap(),
                false => scratch.write(path, "{}"),
            }
        }
        let written: Vec<_> =
            scratch.install().unwrap().files.into_iter().map(|change| change.file).collect();
        let expected: Vec<_> = expected.iter().map(|file| scratch.path(file)).collect();
        assert_eq!(written, expected, "{present:?}");
    }
}

#[test]
fn third_party_mode_is_served_on_the_other_systems_too() {
    for (system, settings) in
        [(System::MacOs, "Library/Application Support"), (System::Linux, ".config")]
    {
        let scratch = Scratch::on(system);
        let files = ["Claude", "Claude-3p"]
            .map(|name| scratch.path(format!("{settings}/{name}/claude_desktop_config.json")));
        files.iter().for_each(|file| scratch.write(file, "{}"));
        assert_eq!(CLAUDE.config_files(&scratch.machine), files);
    }
}

#[test]
fn an_entry_in_a_folder_that_it_has_left_is_missing_until_it_is_repaired_or_removed() {
    for repairs in [true, false] {
        let scratch = Scratch::on(System::Windows);
        scratch.install().unwrap();
        let left_behind = scratch.text(CLASSIC_FILE);
        scratch.write(mark_beside(CLASSIC_FILE), "");
        scratch.write(MOVED_FILE, "{}");
        let status = || CLAUDE.for_user().status(&scratch.machine);
        assert!(
            matches!(status().problem, Some(Problem::Vanished { file }) if file.contains("Claude-Data"))
        );
        if repairs {
            scratch.install().unwrap();
            assert_eq!((status().problem, status().entries.len()), (None, 1));
        }
        scratch.remove(&CLAUDE.for_user()).unwrap();
        assert_eq!((status().problem, status().is_installed), (None, false));
        assert_eq!(
            [scratch.text(CLASSIC_FILE), scratch.text(MOVED_FILE)],
            [left_behind, "{}".into()]
        );
    }
}

#[test]
fn both_windows_files_reach_the_same_store_or_neither_is_touched() {
    let scratch = Scratch::on(System::Windows);
    let go = json!({ "mcpServers": { "workflow-manager": { "command": "C:\\go\\workflow-manager.exe", "args": ["-data-dir", "D:\\w"] } } });
    scratch.write(PACKAGED_FILE, "{}");
    scratch.write(CLASSIC_FILE, "{");
    scratch.install().unwrap_err();
    assert_eq!(scratch.text(PACKAGED_FILE), "{}");

    scratch.write(CLASSIC_FILE, go.to_string());
    scratch.install().unwrap();
    assert_eq!(scratch.servers(PACKAGED_FILE), scratch.servers(CLASSIC_FILE));
    assert_eq!(
        scratch.servers(PACKAGED_FILE)["workflow-manager"]["args"],
        json!(["-data-dir", "D:\\w"])
    );
}

#[test]
fn the_rest_of_the_file_is_kept_to_the_byte_and_a_second_run_changes_nothing() {
    let head = "{\r\n\t\"z\": 12345678901234567890.50,\r\n\t\"mcpServers\": {\r\n\t\t\"其他\": {\"command\": \"\\u0078\"}";
    let tail = "\r\n\t},\r\n\t\"a\": [ ]\r\n}";
    let scratch = Scratch::with_config(format!("{head}{tail}"));
    let backup = scratch.install().unwrap().files.remove(0).backup.unwrap();
    let after = scratch.text(LINUX_FILE);
    assert!(after.starts_with(head) && after.ends_with(tail), "{after}");
    assert_eq!(fs::read_to_string(backup).unwrap(), format!("{head}{tail}"));

    let again = scratch.install().unwrap().files.remove(0);
    assert_eq!((again.changed, again.backup, scratch.text(LINUX_FILE)), (false, None, after));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| "\u{feff}{}".encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let twice =
        r#"{"mcpServers":{"workflow-manager":{"command":"a"},"workflow-manager":{"command":"b"}}}"#;
    let texts = [
        "",
        " \r\n",
        "\u{feff}",
        "\u{feff}{}",
        r#"{"mcpServers":null}"#,
        r#"{"mcpServers":{"workflow-manager":null}}"#,
        twice,
    ];
    for bytes in
        texts.map(Vec::from).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        let scratch = Scratch::with_config(&bytes);
        scratch.install().unwrap();
        assert_eq!(
            scratch.servers(LINUX_FILE),
            json!({ "workflow-manager": scratch.plain_entry() }),
            "{bytes:?}"
        );
    }
}

#[test]
fn an_unreadable_file_is_left_untouched_and_its_line_named() {
    let cases: [(&[u8], u32); 6] = [
        (b"{\n\"a\": 1,\n}", 3),
        (b"{\r\n// a comment\r\n}", 2),
        (b"{\n\n\n\"mcpServers\": []}", 4),
        (b"{\"mcpServers\": {},\n\"mcpServers\": {}}", 2),
        (b"[]", 1),
        (b"{\n\"a\": \"\xd6\xd0\xce\xc4\"}", 2),
    ];
    for (bytes, expected) in cases {
        let scratch = Scratch::with_config(bytes);
        let problem = scratch.install().unwrap_err();
        assert!(
            matches!(problem, Problem::UnreadableConfig { line, .. } if line == expected),
            "{problem}"
        );
        assert_eq!(problem.to_string().contains("comments"), bytes.contains(&b'/'), "{problem}");
        assert_eq!(fs::read(scratch.path(LINUX_FILE)).unwrap(), bytes);
        assert_eq!(fs::read_dir(scratch.path(".config/Claude")).unwrap().count(), 1);
    }
}

#[test]
fn an_entry_of_the_go_server_keeps_its_data_folder_and_environment() {
    let go = json!({ "command": "go", "args": ["run", "main.go", "-data-dir=/p/.workflow"], "env": { "LOG_LEVEL": "info" }, "note": 1 });
    let scratch =
        Scratch::with_config(json!({ "mcpServers": { "workflow-manager": go } }).to_string());
    assert!(!scratch.is_registered(CLAUDE));
    assert!(scratch.install().unwrap().warnings[0].to_string().ends_with("run main.go"));
    assert_eq!(
        scratch.servers(LINUX_FILE)["workflow-manager"],
        json!({ "command": scratch.machine.installed_sidecar(), "args": ["-data-dir=/p/.workflow"], "env": go["env"], "note": 1 }),
    );
}

#[test]
fn a_go_entry_under_another_name_is_inherited_from_and_kept() {
    let go = json!({ "command": "/bin/mcp-workflow-manager", "args": ["-data-dir", "/p"], "env": { "A": "b" } });
    let scratch = Scratch::with_config(json!({ "mcpServers": { "tasks": go } }).to_string());
    assert!(scratch.install().unwrap().warnings[0].to_string().contains("'tasks'"));
    let servers = scratch.servers(LINUX_FILE);
    let ours = &servers["workflow-manager"];
    assert_eq!((&servers["tasks"], &ours["args"], &ours["env"]), (&go, &go["args"], &go["env"]));
}

#[test]
fn a_file_that_is_read_only_or_changes_meanwhile_is_not_replaced() {
    let scratch = Scratch::with_config("{}");
    let plan = CLAUDE.for_user().install(&scratch.machine, &InstallOptions::default()).unwrap();
    scratch.write(LINUX_FILE, "{ }");
    assert!(matches!(
        plan.apply(&scratch.machine, &scratch.path("bundled")),
        Err(Problem::Overwritten { .. })
    ));

    let mut permissions = fs::metadata(scratch.path(LINUX_FILE)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path(LINUX_FILE), permissions).unwrap();
    assert!(scratch.install().unwrap_err().to_string().contains("read-only"));
    assert_eq!(scratch.text(LINUX_FILE), "{ }");
}

#[test]
fn a_missing_sidecar_registers_nothing_and_a_new_one_replaces_the_old() {
    let scratch = Scratch::with_config("{}");
    let plan = CLAUDE.for_user().install(&scratch.machine, &InstallOptions::default()).unwrap();
    assert!(matches!(
        plan.apply(&scratch.machine, Path::new("absent")),
        Err(Problem::FileAccess { .. })
    ));
    assert_eq!(scratch.text(LINUX_FILE), "{}");

    scratch.install().unwrap();
    scratch.write("bundled", "newer");
    scratch.install().unwrap();
    assert_eq!(scratch.text(".workflow-manager/bin/workflow-manager"), "newer");
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_carry_over_to_the_backup() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::on(System::Linux);
    scratch.write("dotfiles/claude.json", "{}");
    fs::set_permissions(scratch.path("dotfiles/claude.json"), fs::Permissions::from_mode(0o640))
        .unwrap();
    fs::create_dir_all(scratch.path(".config/Claude")).unwrap();
    symlink("../../dotfiles/claude.json", scratch.path(LINUX_FILE)).unwrap();

    let backup = scratch.install().unwrap().files.remove(0).backup.unwrap();
    assert!(scratch.path(LINUX_FILE).is_symlink());
    assert_eq!(scratch.servers("dotfiles/claude.json")["workflow-manager"], scratch.plain_entry());
    for file in [backup, scratch.path("dotfiles/claude.json")] {
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_handshake_needs_our_server_its_tools_and_its_store() {
    let answer = |body: Value| json!({ "content": [{ "text": body.to_string() }] });
    let hello = json!({ "serverInfo": { "name": "workflow-manager", "version": "9" } });
    let tools = json!({ "tools": [{}] });
    let hold = |results: &[&Value]| {
        let mut handshake = Handshake::default();
        results.iter().try_fold(None, |_, result| {
            handshake.receive(json!({ "result": result }).to_string().as_bytes())
        })
    };
    assert_eq!(hold(&[&hello, &tools]), Ok(None));
    assert_eq!(
        hold(&[&hello, &tools, &answer(json!({ "workflows": [] }))]).unwrap().unwrap().version,
        "9"
    );
    let damaged = hold(&[&hello, &tools, &answer(json!({ "message": "Damaged." }))]);
    assert!(damaged.unwrap_err().to_string().ends_with("Damaged."));
    hold(&[&hello, &json!({ "tools": [] })]).unwrap_err();
    hold(&[&json!({ "serverInfo": { "name": "other" } })]).unwrap_err();
    Handshake::default().receive(b"Starting server...").unwrap_err();
}

#[test]
fn a_data_folder_that_the_client_cannot_resolve_is_kept_with_a_warning() {
    let go = json!({ "command": "go", "args": ["-data-dir", "${workspaceFolder}/.workflow"] });
    let scratch =
        Scratch::with_config(json!({ "mcpServers": { "workflow-manager": go } }).to_string());
    assert!(scratch.install().unwrap().warnings[0].to_string().contains("--data-dir FOLDER"));
    assert_eq!(scratch.servers(LINUX_FILE)["workflow-manager"]["args"], go["args"]);
}
