//! Outlines of source files. What is particular to a language is its row in `languages` and its
//! file in `queries/`.

mod branches;
mod budget;
mod call_text;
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
mod sql;
mod vue;

use budget::{Budget, OUT_OF_TIME, TIME_PER_FILE};
use captures::Captures;
use languages::{Grammar, Language, Parsing};
use layout::Extracted;
use quoted::Quoted;
use signature::SignatureWriter;
use workflow_base::text::{decode, with_unix_newlines};
use workflow_base::wording::counted;

/// Nothing is declared deeper in a syntax tree, and queries slow down with depth.
const MAX_DEPTH: usize = 120;

/// In `fields` and `methods`, an entry that ends in a colon names the owner of those after it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline {
    /// One line: the types declared, the length of the file, and whatever the outline lacks.
    pub description: String,
    pub fields: Vec<String>,
    pub methods: Vec<String>,
    pub imports: Vec<String>,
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
    let lines = text.lines().count();
    let (budget, lines) = (Budget::of(text.len(), lines, TIME_PER_FILE), counted(lines, "line"));
    match Language::of(path) {
        _ if text.trim().is_empty() => plain("Empty file.".to_owned()),
        None => plain(format!("Text file, {lines}; no outline for this kind of file.")),
        Some(language) => outline_code(language, &text, &lines, &budget),
    }
}

fn plain(description: String) -> Outline {
    Outline { description, ..Outline::default() }
}

fn outline_code(language: &Language, text: &str, lines: &str, budget: &Budget) -> Outline {
    let mut extracted = read(language, text, budget);
    if let Some(line) = branches::first_conflict(text) {
        // Markers that break nothing are in a string or a comment, or outside the code.
        if extracted.gap.is_some() && budget.allows_another_reading() {
            let sides = branches::variants(text, branches::conflict_marker);
            extracted = read_all(sides, budget, |side| read(language, side, budget));
        }
        let markers = format!("merge conflict markers from line {line}");
        extracted.gap = Some(match budget.allows_another_reading() {
            true => markers,
            false => format!("{markers}, and {OUT_OF_TIME}"),
        });
    }
    layout::lay_out(extracted, language, lines)
}

fn read(language: &Language, text: &str, budget: &Budget) -> Extracted {
    match language.code {
        Parsing::WholeFile(grammar) => read_tree(text, grammar, budget),
        Parsing::Conditional(grammar) => {
            let choices = branches::variants(text, branches::directive);
            read_all(choices, budget, |code| read_tree(code, grammar, budget))
        }
        Parsing::Prepared(prepare) => {
            let (code, grammar) = prepare(text);
            read_tree(&code, grammar, budget)
        }
        Parsing::Sql => sql::read(text),
    }
}

fn read_all(
    choices: branches::Variants,
    budget: &Budget,
    read: impl Fn(&str) -> Extracted,
) -> Extracted {
    let mut all = Extracted::default();
    let mut is_complete = choices.are_complete;
    for (position, text) in choices.texts.iter().enumerate() {
        if position > 0 && !budget.allows_another_reading() {
            is_complete = false;
            break;
        }
        let Extracted { found, remark, gap } = read(text);
        all.found.absorb(found);
        (all.remark, all.gap) = (all.remark.or(remark), all.gap.or(gap));
    }
    all.gap = all.gap.or_else(|| (!is_complete).then(|| "too many branches to read".to_owned()));
    all
}

fn read_tree(code: &str, grammar: &Grammar, budget: &Budget) -> Extracted {
    let query = budget.free_of_charge(|| grammar.query());
    let Some((query, parsed)) = query.zip(parse::parse(code, grammar, budget)) else {
        return Extracted { gap: Some(OUT_OF_TIME.to_owned()), ..Extracted::default() };
    };
    let root = parsed.tree.root_node();
    let captures = Captures::of(query, root, code, budget.deadline(70));
    let quoted =
        if root.has_error() { Quoted::of(code, grammar.quotes) } else { Quoted::default() };
    let writer = SignatureWriter { code, captures: &captures, quoted: &quoted };
    let (found, is_whole) = declarations::find(root, &writer, budget.deadline(100));
    let cut = captures.cut.or(parsed.cut).or((!is_whole).then_some(OUT_OF_TIME));
    let gap = cut.map(str::to_owned).or_else(|| {
        parse::first_error_line(root).map(|line| format!("syntax error near line {line}"))
    });
    Extracted { found, remark: None, gap }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_time_is_said() {
        let language = Language::of("a.py").unwrap();
        let code = "def f(): pass\n".repeat(5000);
        let budget = Budget::of(code.len(), 5000, std::time::Duration::ZERO);
        let outline = outline_code(language, &code, "5000 lines", &budget);
        assert!(
            outline.description.contains("Partial outline: too complex"),
            "{}",
            outline.description
        );
    }
}
