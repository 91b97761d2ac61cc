//! The script blocks of a Vue component.

pub(super) struct ScriptBlocks {
    /// Each on the lines that it has in the component.
    pub code: String,
    /// And so without JSX.
    pub is_typescript: bool,
}

pub(super) fn scripts(component: &str) -> ScriptBlocks {
    let lower = component.to_ascii_lowercase();
    let mut scripts = ScriptBlocks { code: String::new(), is_typescript: false };
    let (mut at, mut copied, mut open_templates) = (0, 0, 0_usize);
    let find = |text: &str, from: usize| lower[from..].find(text).map_or(lower.len(), |i| from + i);
    while let Some(offset) = lower[at..].find('<') {
        at += offset + 1;
        let rest = &lower[at..];
        if rest.starts_with("!--") {
            at = find("-->", at);
            continue;
        }
        let name = rest.split(|c: char| c.is_whitespace() || c == '>' || c == '<').next();
        let Some(name @ ("script" | "template" | "/template")) = name else { continue };
        let tag = &rest[..tag_length(rest)];
        at += tag.len();
        match name {
            _ if tag.ends_with("/>") => {}
            "template" => open_templates += 1,
            "/template" => open_templates = open_templates.saturating_sub(1),
            // An unclosed template must not hide the script, which starts a line.
            _ if open_templates > 0 && !lower[..at - tag.len()].ends_with("\n<") => {}
            _ => {
                let end = find("</script", at);
                scripts.code.extend(component[copied..at].matches('\n'));
                scripts.code.push_str(&component[at..end]);
                scripts.is_typescript |= tag
                    .split_once("lang")
                    .and_then(|(_, rest)| {
                        rest.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())
                    })
                    .is_some_and(|lang| matches!(lang, "ts" | "typescript"));
                (at, copied) = (end, end);
            }
        }
    }
    scripts
}

/// An attribute may hold a `>`, as in `generic="T extends Set<string>"`.
fn tag_length(tag: &str) -> usize {
    let mut quote = None;
    for (at, byte) in tag.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return at + 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    tag.len()
}
