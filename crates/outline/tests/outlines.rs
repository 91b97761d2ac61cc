//! Each file in `samples/` is source code, then the outline that it must get. Whatever an outline
//! must not hold is `hunter2` or `424242` there.

use std::fs;
use std::path::Path;

use workflow_outline::{Outline, can_outline, outline};

const DIVIDER: &str = "=== outline ===\n";

struct Sample {
    name: String,
    source: String,
    expected: String,
}

fn samples() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (source, expected) = text.split_once(DIVIDER).unwrap();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        Sample { name, source: source.to_owned(), expected: expected.to_owned() }
    };
    fs::read_dir(folder).unwrap().map(read).collect()
}

fn shown(outline: &Outline) -> String {
    let mut text = format!("{}\n", outline.description);
    let Outline { fields, methods, imports, .. } = outline;
    for (title, entries) in [("fields", fields), ("methods", methods), ("imports", imports)] {
        text += &format!("{title}\n");
        text.extend(entries.iter().map(|entry| format!("  {entry}\n")));
    }
    text
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn every_language_gets_its_outline() {
    let mut extensions = Vec::new();
    for Sample { name, source, expected } in samples() {
        let outline = outline(&name, source.as_bytes());
        let text = shown(&outline);
        assert!(text == expected, "{name} gets:\n{text}");
        assert!(!text.contains("Partial outline"), "{name}");
        assert!(!text.to_lowercase().contains("hunter2") && !text.contains("424242"), "{text}");
        extensions.push(name.rsplit('.').next().unwrap().to_owned());
    }
    extensions.sort_unstable();
    extensions.dedup();
    assert_eq!(extensions.join(" "), "cs go java js py rs sql ts tsx vue");
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for Sample { name, source, expected } in samples() {
        let marked = format!("\u{feff}{source}");
        let forms = [
            ("CRLF", source.replace('\n', "\r\n").into_bytes()),
            ("CR", source.replace('\n', "\r").into_bytes()),
            ("no-break spaces", source.replace(' ', "\u{a0}").into_bytes()),
            ("GBK", encoding_rs::GBK.encode(&source).0.into_owned()),
            ("UTF-16 LE with BOM", utf16(&marked, u16::to_le_bytes)),
            ("UTF-16 BE with BOM", utf16(&marked, u16::to_be_bytes)),
            ("UTF-8 with BOM", marked.into_bytes()),
        ];
        for (form, bytes) in forms {
            assert_eq!(shown(&outline(&name, &bytes)), expected, "{name} in {form}");
        }
    }
}

#[test]
fn no_literal_leaks_from_code_that_lacks_a_character_or_its_end() {
    let mut leaks = Vec::new();
    for Sample { name, source, .. } in samples() {
        // The space keeps a number from becoming part of a name.
        let source = source.replace("424242", " 424242");
        let source = source.replace("\"hunter2\"", "\"s3cret s3cret; s3cret()\"");
        let source = source.replace("'hunter2'", "'s3cret s3cret; s3cret()'");
        for (at, _) in source.match_indices(|c: char| c.is_ascii_punctuation()) {
            for damaged in [&source[..at], &format!("{}{}", &source[..at], &source[at + 1..])] {
                let text = shown(&outline(&name, damaged.as_bytes()));
                let leaked = text.lines().filter(|l| l.contains("s3cret") || l.contains("424242"));
                leaks.extend(leaked.map(|line| format!("{name} at {at}: {line}")));
            }
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn a_syntax_error_leaves_the_rest() {
    let cases = [
        ("A.java", "class A {\n void before() {}\n void bad() { int = ; }\n void after() {}\n}"),
        ("a.cs", "class A {\n void before() {}\n void bad() { int = ; }\n void after() {}\n}"),
        ("a.py", "def before(): pass\n\nx = = 1\n\ndef after(): pass\n"),
        ("a.ts", "function before() {}\n\nfunction bad() { f(1 2); }\nfunction after() {}\n"),
        ("a.rs", "fn before() {}\n\nfn bad() { let = ; }\nfn after() {}\n"),
        ("a.go", "package a\nfunc before() {}\nfunc bad() { x := := }\nfunc after() {}\n"),
        ("a.vue", "<script>\nfunction before() {}\nf(1 2);\nfunction after() {}\n</script>"),
    ];
    for (name, source) in cases {
        let outline = outline(name, source.as_bytes());
        let text = shown(&outline);
        assert!(text.contains("Partial outline: syntax error near line 3."), "{name}: {text}");
        assert!(text.contains("before()") && text.contains("after()"), "{name}: {text}");
    }
}

#[test]
fn other_files_get_one_plain_line() {
    let cases: [(&str, &[u8], &str); 6] = [
        ("notes.txt", b"a\nb\n", "Text file, 2 lines; no outline for this kind of file."),
        ("Makefile", b"all:", "Text file, 1 line; no outline for this kind of file."),
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Binary file, 16 bytes."),
        ("clip.ts", b"G@\0\x10\0\0\xb0\r\0\x01", "Binary file, 10 bytes."),
        ("unmarked_utf16.py", b"x\0=\x001\0", "Binary file, 6 bytes."),
        ("__init__.py", b"", "Empty file."),
    ];
    for (name, bytes, description) in cases {
        let outline = outline(name, bytes);
        assert_eq!(shown(&outline), format!("{description}\nfields\nmethods\nimports\n"));
    }
}

#[test]
fn the_extension_decides_in_any_case() {
    for path in ["src/A.JAVA", "types.d.ts", "a.mts", "a.cjs", r"ui\App.Vue"] {
        assert!(can_outline(path), "{path}");
    }
    for path in ["go", "a.rs.bak", "next.js/LICENSE", ""] {
        assert!(!can_outline(path), "{path}");
    }
}

#[test]
fn what_does_not_fit_is_counted() {
    let source: String = (0..5000).map(|n| format!("function f{n}(a){{return a}}")).collect();
    let minified = outline("bundle.js", source.as_bytes());
    let left_out = 5000 - minified.methods.len();
    assert_eq!(minified.description, format!("1 line. Shortened: {left_out} methods left out."));
    assert!(minified.methods.concat().len() < 16_000 && !minified.description.contains("Partial"));

    let wide = outline("a.py", format!("def f({}): pass", "参数, ".repeat(500)).as_bytes());
    assert_eq!(wide.description, "1 line. Shortened: 1 long line cut.");
    assert!(wide.methods[0].ends_with("[cut]") && wide.methods[0].len() < 700);
}

#[test]
fn a_huge_file_is_outlined_as_far_as_it_is_parsed() {
    let source = format!("def first(): pass\nx = [{}]\ndef last(): pass", "1,\n".repeat(250_000));
    let outline = outline("a.py", source.as_bytes());
    let gap = "Partial outline: too complex to parse to the end in 400,000 steps";
    assert_eq!(outline.description, format!("250003 lines. {gap}."));
    assert_eq!(outline.methods, ["first()"]);
}

#[test]
fn only_the_start_of_a_bundle_is_parsed() {
    let gap = "Partial outline: minified or over 1 MiB, so parsed for 40,000 steps only.";
    for (count, end) in [(12_000, ""), (60_000, "\n")] {
        let source: String =
            (0..count).map(|n| format!("function f{n}(a){{return a}}{end}")).collect();
        let bundle = outline("bundle.js", source.as_bytes());
        assert!(bundle.description.contains(gap), "{}", bundle.description);
        assert_eq!(bundle.methods[..2], ["f0(a)", "f1(a)"]);
    }
    let source = format!("const image = '{}';\nfunction last() {{}}", "A".repeat(1_500_000));
    let with_data = outline("a.js", source.as_bytes());
    assert_eq!(with_data.description, "2 lines.");
    assert_eq!(with_data.methods, ["last()"]);
}

#[test]
fn a_long_name_is_not_copied_whole_for_each_member() {
    let members: String = (0..10_000).map(|n| format!("int a{n};\n")).collect();
    let source = format!("class {} {{\n{members}}}", "A".repeat(500_000));
    let outline = outline("A.java", source.as_bytes());
    assert_eq!(outline.fields[..2], [format!("{} [cut]:", "A".repeat(600)), "int a0".to_owned()]);
    assert!(outline.description.ends_with("2 long lines cut."), "{}", outline.description);
}

#[test]
fn deep_nesting_needs_little_stack() {
    let nested = |open: &str, close: &str| open.repeat(10_000) + &close.repeat(10_000);
    let cases = [
        ("a.js", format!("function f() {{}} x = {}", nested("[", "]"))),
        ("a.ts", format!("function f() {{}} let x: {}", nested("{a:", "}"))),
        ("a.rs", format!("fn f() {{}} {}", nested("mod a {", "}"))),
        ("A.java", format!("class B {{ void f() {{}} }} {}", nested("class A {", "}"))),
    ];
    let run = move || cases.map(|(name, source)| shown(&outline(name, source.as_bytes())));
    let thread = std::thread::Builder::new().stack_size(512 * 1024).spawn(run).unwrap();
    for text in thread.join().unwrap() {
        assert!(text.contains("f()") && text.len() < 32_000, "{text}");
    }
}

#[test]
fn a_type_s_members_are_told_from_the_file_s() {
    let beside = outline("a.py", b"class A(Exception): pass\nX=1\ndef f(): pass");
    assert_eq!([beside.fields, beside.methods], [["X"], ["f()"]]);
    let within = outline("a.py", b"class A(Exception):\n X=1\n def f(): pass");
    assert_eq!([within.fields, within.methods], [["A:", "X"], ["A:", "f()"]]);
}

#[test]
fn every_branch_of_a_directive_is_listed() {
    let source =
        "#if X\nclass A : B\n#else\nclass A\n#endif\n{\n#if X\n#if Y\nint a;\n#else\nint b;
        #endif\n#elif Z\nint c;\n#else\nint d;\n#endif\nint both;\n}";
    let all = outline("a.cs", source.as_bytes());
    assert_eq!(all.description, "class A: B; class A. 19 lines.");
    assert_eq!(all.fields, ["A:", "int a", "int both", "int b", "int c", "int d"]);

    let many: String = (0..20).map(|n| format!("#elif X{n}\nint a{n};\n")).collect();
    let some = outline("a.cs", format!("class A {{\n#if X\n{many}#endif\n}}").as_bytes());
    assert!(some.description.ends_with("Partial outline: too many branches to read."));
}

#[test]
fn a_go_list_needs_no_last_semicolon() {
    let source =
        "package a\n// const (\nconst ( A = iota; B; C )\nvar ( d = f(\")\"); e int )\nvar ()\n";
    let outline = outline("a.go", source.as_bytes());
    assert_eq!(outline.description, "package a. 5 lines.");
    assert_eq!(outline.fields, ["const A", "const B", "const C", "var d", "var e int"]);
}

#[test]
fn a_merge_conflict_is_said_and_both_sides_are_listed() {
    let conflict = "<<<<<<< HEAD\n a = 1\n||||||| base\n old = 1\n=======\n b = 2\n>>>>>>> feat";
    for (name, start, end) in [("a.ts", "class A {", "}"), ("a.py", "class A:", "")] {
        let outline = outline(name, format!("{start}\n{conflict}\n{end}").as_bytes());
        assert!(
            outline.description.ends_with("Partial outline: merge conflict markers from line 2.")
        );
        assert_eq!(outline.fields, ["A:", "a", "b"], "{name}");
    }
    let quoted = outline("a.py", format!("text = '''\n{conflict}'''\nafter = 1").as_bytes());
    assert_eq!(quoted.fields, ["text", "after"]);
}

#[test]
fn a_script_says_where_it_could_not_be_read() {
    let outline = outline("a.sql", b"CREATE TABLE a (tags text[]);\nCREATE TABLE b (x int y int);");
    let expected =
        "table a. 2 lines. 1 other statement. Partial outline: unread statement at line 2.";
    assert_eq!(outline.description, expected);
    assert_eq!(outline.fields, ["a:", "tags text[]"]);
}
