//! Outlines of source files. What is particular to a language is its row in `languages` and its
//! file in `queries/`.

mod captures;
mod declarations;
mod imports;
mod languages;
mod layout;
mod parse;
mod quoted;
mod signature;
mod vue;

use std::time::Duration;

use captures::Captures;
use languages::Language;
use layout::counted;
use quoted::Quoted;
use signature::Writer;
use workflow_core::text::{decode, with_unix_newlines};

/// For parsing, and again for the query. Only code that confuses the parser comes near it.
const TIME_PER_STAGE: Duration = Duration::from_secs(3);
/// Nothing is declared deeper in a syntax tree, and queries slow down with depth.
const MAX_DEPTH: usize = 120;

/// In `fields` and `methods`, an entry that ends in a colon names the owner of those after it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// `None` for a binary file, or one of an unknown kind.
    pub language: Option<&'static str>,
    /// One line: the types declared, the length of the file, and whatever the outline lacks.
    pub description: String,
    pub fields: Vec<String>,
    pub methods: Vec<String>,
    pub imports: Vec<String>,
    /// Some of the file could not be parsed.
    pub is_partial: bool,
}

pub fn can_outline(path: &str) -> bool {
    Language::of(path).is_some()
}

/// The declarations of a file, without bodies, comments or literal values. Only the extension of
/// `path` matters.
pub fn outline(path: &str, bytes: &[u8]) -> Outline {
    let Some(text) = decode(bytes) else {
        return plain(format!("Binary file, {}.", counted(bytes.len(), "byte")));
    };
    // Code copied from a web page comes with no-break spaces.
    let text = with_unix_newlines(&text).replace(['\u{a0}', '\0'], " ");
    let language = Language::of(path);
    let lines = counted(text.lines().count(), "line");
    let outline = match language {
        _ if text.trim().is_empty() => plain("Empty file.".to_owned()),
        None => plain(format!("Text file, {lines}; no outline for this kind of file.")),
        Some(language) => outline_code(language, &text, &lines, TIME_PER_STAGE),
    };
    Outline { language: language.map(|language| language.name), ..outline }
}

fn plain(description: String) -> Outline {
    Outline { description, ..Outline::default() }
}

fn outline_code(language: &Language, text: &str, lines: &str, time: Duration) -> Outline {
    let (code, grammar) = language.code_in(text);
    let parsed = grammar.query().zip(parse::parse(&code, grammar, time));
    let Some((query, parsed)) = parsed else {
        let description = format!("{lines}. Partial outline: too complex to parse.");
        return Outline { is_partial: true, ..plain(description) };
    };
    let root = parsed.tree.root_node();
    let captures = Captures::of(query, root, &code, time);
    let quoted = if root.has_error() { Quoted::of(&code, grammar.quotes) } else { Quoted::none() };
    let writer = Writer { code: &code, captures: &captures, quoted: &quoted };
    let found = declarations::find(root, &writer);
    let flaw = if parsed.is_cut_short || captures.is_cut_short {
        Some("too complex to parse to the end".to_owned())
    } else {
        parse::first_error_line(root).map(|line| format!("syntax error near line {line}"))
    };
    layout::lay_out(found, language, lines, flaw)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_time_is_said() {
        let language = Language::of("a.py").unwrap();
        let code = "def f(): pass\n".repeat(5000);
        let outline = outline_code(language, &code, "5000 lines", Duration::ZERO);
        assert!(outline.is_partial);
        assert!(outline.description.contains("too complex"), "{}", outline.description);
    }
}
