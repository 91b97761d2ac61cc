//! The table of languages.

use std::sync::OnceLock;

use tree_sitter::Query;
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::{go, vue};

pub(super) struct Language {
    extensions: &'static [&'static str],
    pub code: Parsing,
    /// Imports that differ only after the last of these are listed together.
    pub import_separator: Option<&'static str>,
}

pub(super) enum Parsing {
    WholeFile(&'static Grammar),
    /// With `#if` and `#else`.
    Conditional(&'static Grammar),
    /// Extracted or mended first, with every line left in its place.
    Prepared(fn(&str) -> (String, &'static Grammar)),
    Sql,
}

#[rustfmt::skip]
static LANGUAGES: [Language; 10] = [
    row(&["java"],                    Parsing::WholeFile(&JAVA),       Some(".")),
    row(&["ts", "mts", "cts"],        Parsing::WholeFile(&TYPESCRIPT), None),
    row(&["tsx"],                     Parsing::WholeFile(&TSX),        None),
    // TSX is a superset of JavaScript, and also reads most Flow annotations.
    row(&["js", "jsx", "mjs", "cjs"], Parsing::WholeFile(&TSX),        None),
    row(&["vue"],                     Parsing::Prepared(vue_scripts),  None),
    row(&["py", "pyi", "pyw"],        Parsing::WholeFile(&PYTHON),     None),
    row(&["rs"],                      Parsing::WholeFile(&RUST),       Some("::")),
    row(&["go"],                      Parsing::Prepared(mended_go),    None),
    row(&["cs"],                      Parsing::Conditional(&CSHARP),   Some(".")),
    row(&["sql"],                     Parsing::Sql,                    None),
];

/// Query files come in order of precedence.
macro_rules! grammar {
    ($parser:expr, $quotes:literal, $($query:literal),+) => {
        Grammar {
            parser: || $parser.into(),
            quotes: $quotes,
            patterns: concat!($(include_str!(concat!("../../queries/", $query, ".scm"))),+),
            compiled: OnceLock::new(),
        }
    };
}

static JAVA: Grammar = grammar!(tree_sitter_java::LANGUAGE, b"\"", "java");
static TYPESCRIPT: Grammar = grammar!(LANGUAGE_TYPESCRIPT, b"\"'`", "typescript");
static TSX: Grammar = grammar!(LANGUAGE_TSX, b"\"'`", "typescript");
static VUE: Grammar = grammar!(LANGUAGE_TYPESCRIPT, b"\"'`", "vue", "typescript");
static VUE_WITH_JSX: Grammar = grammar!(LANGUAGE_TSX, b"\"'`", "vue", "typescript");
static PYTHON: Grammar = grammar!(tree_sitter_python::LANGUAGE, b"\"'", "python");
static RUST: Grammar = grammar!(tree_sitter_rust::LANGUAGE, b"\"", "rust");
static GO: Grammar = grammar!(tree_sitter_go::LANGUAGE, b"\"`", "go");
static CSHARP: Grammar = grammar!(tree_sitter_c_sharp::LANGUAGE, b"\"", "csharp");

const fn row(
    extensions: &'static [&'static str],
    code: Parsing,
    import_separator: Option<&'static str>,
) -> Language {
    Language { extensions, code, import_separator }
}

fn vue_scripts(component: &str) -> (String, &'static Grammar) {
    let scripts = vue::scripts(component);
    (scripts.code, if scripts.is_typescript { &VUE } else { &VUE_WITH_JSX })
}

fn mended_go(code: &str) -> (String, &'static Grammar) {
    (go::with_lists_ended(code), &GO)
}

impl Language {
    pub fn of(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let is_same = |known: &&str| known.eq_ignore_ascii_case(extension);
        LANGUAGES.iter().find(|language| language.extensions.iter().any(is_same))
    }
}

pub(super) struct Grammar {
    pub parser: fn() -> tree_sitter::Language,
    /// The characters that open a string.
    pub quotes: &'static [u8],
    patterns: &'static str,
    compiled: OnceLock<Option<Query>>,
}

impl Grammar {
    /// Compiled on first use, which reads the grammar's tables into memory.
    pub fn query(&self) -> Option<&Query> {
        self.compiled.get_or_init(|| Query::new(&(self.parser)(), self.patterns).ok()).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::super::captures::is_known_capture;
    use super::*;

    #[test]
    fn every_query_compiles_and_uses_known_captures() {
        let mut faults = Vec::new();
        for language in &LANGUAGES {
            let grammar = match language.code {
                Parsing::WholeFile(grammar) | Parsing::Conditional(grammar) => grammar,
                Parsing::Prepared(prepare) => prepare("").1,
                Parsing::Sql => continue,
            };
            match Query::new(&(grammar.parser)(), grammar.patterns) {
                Ok(query) => {
                    let unknown = query.capture_names().iter().filter(|n| !is_known_capture(n));
                    faults
                        .extend(unknown.map(|name| format!("{}: @{name}", language.extensions[0])));
                }
                Err(error) => faults.push(format!("{}: {error}", language.extensions[0])),
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
