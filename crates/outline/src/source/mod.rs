//! Outlines of source files. What is particular to a language is its row in `languages` and its
//! file in `queries/`.

mod branches;
mod calls;
mod captures;
mod declarations;
mod go;
mod imports;
mod languages;
mod layout;
mod parse;
mod quoted;
mod signature;
mod sketch;
mod sql;
mod vue;

use std::time::{Duration, Instant};

use captures::Captures;
use languages::{Code, Grammar, Language};
use layout::{Reading, counted};
use quoted::Quoted;
use signature::Writer;
use workflow_base::text::{decode, with_unix_newlines};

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
    let text = with_unix_newlines(&text).replace('\u{a0}', " ");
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
    let mut reading = read(language, text, time);
    if let Some(line) = branches::first_conflict(text) {
        // Markers that break nothing are in a string or a comment, or outside the code.
        if reading.flaw.is_some() {
            let sides = branches::readings(text, branches::conflict_marker);
            reading = read_all(sides, time, |side| read(language, side, time));
        }
        reading.flaw = Some(format!("merge conflict markers from line {line}"));
    }
    layout::lay_out(reading, language, lines)
}

fn read(language: &Language, text: &str, time: Duration) -> Reading {
    match language.code {
        Code::WholeFile(grammar) => read_tree(text, grammar, time),
        Code::Conditional(grammar) => {
            let choices = branches::readings(text, branches::directive);
            read_all(choices, time, |code| read_tree(code, grammar, time))
        }
        Code::Prepared(prepare) => {
            let (code, grammar) = prepare(text);
            read_tree(&code, grammar, time)
        }
        Code::Sql => sql::read(text),
    }
}

fn read_all(
    choices: branches::Readings,
    time: Duration,
    read: impl Fn(&str) -> Reading,
) -> Reading {
    let (started, mut all) = (Instant::now(), Reading::default());
    let mut is_complete = choices.are_complete;
    for (position, text) in choices.texts.iter().enumerate() {
        if position > 0 && started.elapsed() >= time {
            is_complete = false;
            break;
        }
        let Reading { found, remark, flaw } = read(text);
        all.found.absorb(found);
        (all.remark, all.flaw) = (all.remark.or(remark), all.flaw.or(flaw));
    }
    all.flaw = all.flaw.or_else(|| (!is_complete).then(|| "too many branches to read".to_owned()));
    all
}

fn read_tree(code: &str, grammar: &Grammar, time: Duration) -> Reading {
    let Some((query, parsed)) = grammar.query().zip(parse::parse(code, grammar, time)) else {
        return Reading { flaw: Some("too complex to parse".to_owned()), ..Reading::default() };
    };
    let root = parsed.tree.root_node();
    let captures = Captures::of(query, root, code, time);
    let quoted = if root.has_error() { Quoted::of(code, grammar.quotes) } else { Quoted::none() };
    let writer = Writer { code, captures: &captures, quoted: &quoted };
    let found = declarations::find(root, &writer);
    let flaw = if parsed.is_cut_short || captures.is_cut_short {
        Some("too complex to parse to the end".to_owned())
    } else {
        parse::first_error_line(root).map(|line| format!("syntax error near line {line}"))
    };
    Reading { found, remark: None, flaw }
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
