//! What a person or a model typed. None of it is syntax, but for a pair of double quotes.

use std::ops::Range;

use crate::db::{Term, compounds, is_unspaced, terms};

/// Each costs a pass over the index.
const MOST_PHRASES: usize = 24;

/// A shorter start is that of too many words.
const SHORTEST_PREFIX: usize = 3;

/// The words of a question that say nothing of its subject.
const FILLERS: &str = "a about an and are be by did do does for how i in is it of on or that the \
                       this to was we were what when where which who why with";

/// Terms that must stand together, in order.
#[derive(Debug, Clone)]
struct Phrase {
    terms: Vec<String>,
    /// The last term may be only the start of a word.
    is_open: bool,
    /// It is the word as typed, and not its stem.
    is_exact: bool,
}

/// Ways to write one word of the query, any of which will do.
type Word = Vec<Phrase>;

#[derive(Debug, Clone)]
pub(super) struct Query(Vec<Word>);

impl Query {
    pub(super) fn of(typed: &str) -> Self {
        let parts: Vec<&str> = typed.split(['"', '“', '”']).collect();
        let mut words = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            match at % 2 == 1 && at + 1 < parts.len() {
                true => words.extend(word(part, false)),
                false => words.extend(part.split(is_break).filter_map(|text| word(text, true))),
            }
        }
        words.truncate(MOST_PHRASES);
        Self(words)
    }

    /// The same with each term for itself, to find what has only some of them. `None` if that
    /// would be no different.
    pub(super) fn loosened(typed: &str) -> Option<Self> {
        let mut words = Vec::new();
        for text in typed.split(is_break) {
            let terms = terms(text);
            if terms.iter().any(|term| term.text.starts_with(is_unspaced)) {
                let is_lone = |term: &&Term| {
                    term.text.starts_with(is_unspaced) && term.text.chars().count() == 1
                };
                let pieces = terms.iter().filter(|term| !is_lone(term));
                words.extend(pieces.filter_map(|term| word(&term.text, true)));
            } else if !matches!(&terms[..], [only] if FILLERS.split(' ').any(|filler| filler == only.text))
            {
                words.extend(word(text, true));
            }
        }
        words.truncate(MOST_PHRASES);
        (!words.is_empty() && (words.len() > 1 || typed.trim().contains(is_break)))
            .then_some(Self(words))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In the syntax of FTS5. A term holds no quote, so nothing typed can act as an operator.
    pub(super) fn expression(&self, operator: &str) -> String {
        let phrase =
            |p: &Phrase| format!("\"{}\"{}", p.terms.join(" "), if p.is_open { "*" } else { "" });
        let word =
            |word: &Word| format!("({})", word.iter().map(phrase).collect::<Vec<_>>().join(" OR "));
        self.0.iter().map(word).collect::<Vec<_>>().join(&format!(" {operator} "))
    }

    /// The bytes of `text` that match, in order, and how many words stand there just as typed.
    pub(super) fn find_in(&self, text: &str) -> (Vec<Range<usize>>, usize) {
        let mut terms = terms(text);
        terms.extend(compounds(&terms).collect::<Vec<_>>());
        let (mut spans, mut exact_words) = (Vec::new(), 0);
        for word in &self.0 {
            let mut is_exact = false;
            for phrase in word {
                for found in terms.windows(phrase.terms.len()).filter(|run| phrase.fits(run)) {
                    spans.push(phrase.span_of(found));
                    is_exact |= phrase.is_exact;
                }
            }
            exact_words += usize::from(is_exact);
        }
        spans.retain(|span| !span.is_empty());
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, span| {
            let overlaps = next.start <= span.end;
            span.end = if overlaps { span.end.max(next.end) } else { span.end };
            overlaps
        });
        (spans, exact_words)
    }
}

fn is_break(c: char) -> bool {
    c.is_whitespace() || ",;，、；。？！".contains(c)
}

fn word(text: &str, may_be_start: bool) -> Option<Word> {
    let cut = terms(text);
    let mut terms: Vec<String> = cut.iter().map(|term| term.text.clone()).collect();
    let last = terms.last()?.clone();
    if last.starts_with(is_unspaced) {
        // An entry may go on where the query stops, so its last character starts a pair there.
        let is_in_pair =
            cut.len() > 1 && cut[cut.len() - 2].span.end == cut[cut.len() - 1].span.end;
        terms.truncate(terms.len() - usize::from(is_in_pair));
        return Some(vec![Phrase { terms, is_open: !is_in_pair, is_exact: true }]);
    }
    let mut ways = vec![Phrase { terms: terms.clone(), is_open: false, is_exact: true }];
    if terms.len() > 1 && may_be_start && text.chars().all(char::is_alphanumeric) {
        ways.push(Phrase { terms: vec![terms.concat()], is_open: false, is_exact: true });
    }
    if may_be_start
        && last.chars().count() >= SHORTEST_PREFIX
        && !last.ends_with(|c: char| c.is_numeric() || c == '+')
    {
        terms.pop();
        terms.push(stem(&last).to_owned());
        ways.push(Phrase { terms, is_open: true, is_exact: false });
    }
    Some(ways)
}

/// Enough of an English word for `caching` to find `cache` and `cached`.
fn stem(word: &str) -> &str {
    let stems = ["ation", "ing", "ies", "ed", "es", "s", "y", "e"]
        .iter()
        .filter_map(|end| word.strip_suffix(end));
    stems.into_iter().find(|stem| stem.len() > SHORTEST_PREFIX).unwrap_or(word)
}

impl Phrase {
    fn fits(&self, run: &[Term]) -> bool {
        self.terms.iter().zip(run).enumerate().all(|(at, (wanted, term))| {
            let is_start = self.is_open && at + 1 == run.len();
            term.text == *wanted || (is_start && term.text.starts_with(wanted))
        })
    }

    fn span_of(&self, run: &[Term]) -> Range<usize> {
        let (last, wanted) = (&run[run.len() - 1], &self.terms[run.len() - 1]);
        let is_half_of_pair = self.is_open && wanted.starts_with(is_unspaced);
        run[0].span.start..if is_half_of_pair {
            last.span.start + wanted.len()
        } else {
            last.span.end
        }
    }
}
