//! Finds the names of files and tables in prose.

const MOST_PATHS: usize = 200;

const LONGEST_PATH: usize = 300;

/// For each thing in `text` that ends like a file's name, the places where its path could start,
/// earliest first. Only the project's files can tell: brackets and Chinese may be part of a path,
/// or of the sentence around it.
pub(super) fn paths_in(text: &str) -> Vec<Vec<&str>> {
    let ends = text.match_indices('.').filter_map(|(dot, _)| end_of_extension(text, dot));
    let readings = |end: usize| {
        let near = &text[text.ceil_char_boundary(end.saturating_sub(LONGEST_PATH))..end];
        let word = near.rsplit(char::is_whitespace).next().unwrap_or(near);
        let is_inner = |c: char| c.is_ascii_alphanumeric() || "._-/\\".contains(c);
        // A sign that follows a slash, as in `routes/+page.ts`, is a part of the name.
        let is_sign = |c: char| c.is_ascii() && !is_inner(c);
        let goes_on = |before: &str| {
            before.ends_with(is_inner) || before.trim_end_matches(is_sign).ends_with('/')
        };
        let starts = word.char_indices().filter(|(at, _)| !goes_on(&word[..*at]));
        starts.map(|(at, _)| &word[at..]).collect()
    };
    ends.take(MOST_PATHS).map(readings).collect()
}

fn end_of_extension(text: &str, dot: usize) -> Option<usize> {
    let after = &text[dot + 1..];
    let rest = after.trim_start_matches(is_in_word);
    let goes_on = rest.starts_with(['/', '\\'])
        || rest.strip_prefix('.').is_some_and(|next| next.starts_with(is_in_word));
    let is_extension = after.starts_with(|c: char| c.is_ascii_alphabetic()) && !goes_on;
    is_extension.then_some(text.len() - rest.len())
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// Chinese has no spaces, so any of its characters is a boundary.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, found)| {
        !text[..at].ends_with(is_in_word) && !text[at + found.len()..].starts_with(is_in_word)
    })
}

/// `UserService` and `user_service` are no ordinary words.
pub(super) fn is_compound(name: &str) -> bool {
    let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    name.trim_matches('_').contains('_') || name.as_bytes().windows(2).any(is_hump)
}

/// In lower case. `sales.order_items` is also `order_items`, `OrderItem` and `order items`.
pub(super) fn names_of_table(table: &str) -> Vec<String> {
    let name = table.rsplit('.').next().filter(|last| !last.is_empty()).unwrap_or(table);
    let mut names = vec![name.to_lowercase()];
    if is_compound(name) {
        names.extend(names[0].strip_suffix('s').map(str::to_owned));
        let rejoined = |name: &String| [name.replace('_', ""), name.replace('_', " ")];
        names.extend(names.iter().flat_map(rejoined).collect::<Vec<_>>());
    }
    names
}
