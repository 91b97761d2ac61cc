//! A declaration as one line. It is built from the leaves of the tree, never from a stretch of
//! source, so whatever the query leaves out cannot come along.

use tree_sitter::Node;

use super::captures::{Captures, Declaration, Role, Treatment, includes};
use super::layout::MAX_ENTRY_BYTES;
use super::quoted::Quoted;
use super::{MAX_DEPTH, imports};

pub(super) const ELLIPSIS: &str = "…";
/// Of a line before it is tidied, which is then still too long for an entry.
const MAX_LINE_BYTES: usize = 4 * MAX_ENTRY_BYTES;

/// Names are copied for each member, so they keep little more than an entry can show. The layout
/// cuts the rest, and says so.
pub(super) fn bounded(text: String) -> String {
    match text.ceil_char_boundary(MAX_ENTRY_BYTES + 1) {
        end if end < text.len() => [&text[..end], ELLIPSIS].concat(),
        _ => text,
    }
}

pub(super) struct SignatureWriter<'a> {
    pub code: &'a str,
    pub captures: &'a Captures<'a>,
    pub quoted: &'a Quoted,
}

impl<'a> SignatureWriter<'a> {
    pub(crate) fn can_write(&self, node: Node) -> bool {
        node.end_byte() <= self.captures.known_until && !self.quoted.contains(node.start_byte())
    }

    pub fn source_of(&self, node: Node) -> &'a str {
        self.code.get(node.byte_range()).unwrap_or_default()
    }

    pub(crate) fn is_unindented(&self, node: Node) -> bool {
        let line_start = node.start_byte().saturating_sub(node.start_position().column);
        !self.code.as_bytes().get(line_start).is_some_and(u8::is_ascii_whitespace)
    }

    pub fn text_of(&self, node: Node) -> String {
        let mut line = SignatureLine::default();
        self.write(node, &[], None, &mut line);
        line.finish()
    }

    /// `path` is written in place of the declaration's name.
    pub(crate) fn signature(
        &self,
        node: Node,
        declaration: &Declaration,
        prefix: &str,
        path: Option<&str>,
    ) -> String {
        let mut line = SignatureLine { lead: prefix.to_owned(), ..SignatureLine::default() };
        let parts = if declaration.parts.is_empty() { &[node] } else { &declaration.parts[..] };
        for part in parts {
            self.write(*part, &declaration.members, declaration.name.zip(path), &mut line);
            line.follows_gap = true;
        }
        line.finish()
    }

    fn write(
        &self,
        top: Node,
        members: &[Node],
        renamed: Option<(Node, &str)>,
        line: &mut SignatureLine,
    ) {
        let mut cursor = top.walk();
        let mut depth = 0;
        // The depths at which the list being written has had a member.
        let mut lists: Vec<usize> = Vec::new();
        while line.text.len() < MAX_LINE_BYTES {
            let node = cursor.node();
            let before = node.start_byte().checked_sub(1).and_then(|i| self.code.as_bytes().get(i));
            line.wants_space |= before.is_some_and(u8::is_ascii_whitespace);
            let treatment = self.captures.treatment(node);
            let role = self.captures.declaration(node).map(|declaration| declaration.role);
            if matches!(role, Some(Role::Field | Role::Method)) {
                if lists.last() == Some(&depth) {
                    line.separate();
                } else {
                    lists.push(depth);
                }
            }
            let is_unsafe = node.is_error()
                || depth >= MAX_DEPTH / 2
                || self.quoted.contains(node.start_byte());
            match (treatment, renamed) {
                _ if node.is_missing() => {}
                _ if includes(members, node) => line.follows_gap = true,
                (Some(Treatment::Omit), _) => line.follows_gap = true,
                _ if role == Some(Role::QuotedImport) => {
                    line.push(
                        imports::unquoted(self.source_of(node)).as_deref().unwrap_or(ELLIPSIS),
                    );
                }
                (Some(Treatment::Value), _) => line.push(ELLIPSIS),
                _ if is_unsafe => line.push(ELLIPSIS),
                (Some(Treatment::Call), _) => line.push(&self.call_text(node)),
                // Comments, and in some grammars preprocessor lines.
                _ if node.is_extra() => {}
                (_, Some((name, path))) if name == node => line.push(path),
                _ if cursor.goto_first_child() => {
                    depth += 1;
                    continue;
                }
                (Some(Treatment::Lead), _) => line.lead.extend([self.source_of(node), " "]),
                (Some(Treatment::Parenthesised), _) => {
                    ["(", self.source_of(node), ")"].into_iter().for_each(|token| line.push(token));
                }
                _ => line.push(self.source_of(node).trim()),
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                lists.pop_if(|list| *list == depth);
                depth -= 1;
            }
        }
    }
}

/// Tokens spaced as in the source, as if it had all been on one line.
#[derive(Default)]
struct SignatureLine {
    lead: String,
    text: String,
    wants_space: bool,
    follows_gap: bool,
}

impl SignatureLine {
    fn push(&mut self, token: &str) {
        match token {
            "" => return,
            "," if self.text.ends_with(['(', ',']) => return,
            ")" | "]" | "}" | ">" if self.text.ends_with([',', ';']) => _ = self.text.pop(),
            // A union of literals, or a list of them, is one ellipsis.
            ELLIPSIS => {
                let shorter = self.text.trim_end_matches([' ', '|', ',']);
                if shorter.ends_with(ELLIPSIS) {
                    self.text.truncate(shorter.len());
                    return;
                }
            }
            _ => {}
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let clings = matches!(token, "," | ";" | ")" | "]" | "}" | ">" | ":")
            || (self.follows_gap && matches!(token, "(" | "<"))
            || (token == "(" && self.text.ends_with(is_word))
            || (self.follows_gap && self.text.ends_with('.'))
            || self.text.is_empty()
            || self.text.ends_with(['(', '[', '{', '<']);

        let would_merge = self.text.ends_with(is_word) && token.starts_with(is_word);
        if would_merge || (self.wants_space && !clings) {
            self.text.push(' ');
        }
        self.text.push_str(&token[..token.ceil_char_boundary(MAX_LINE_BYTES)]);
        (self.wants_space, self.follows_gap) = (false, false);
    }

    /// Between members of an inline type that only a line break kept apart.
    fn separate(&mut self) {
        if !self.text.ends_with([',', ';', '(', '{']) {
            self.text.push(';');
        }
    }

    fn finish(self) -> String {
        let text = self.text.trim_end_matches([';', ',', ':', ' ']);
        bounded(self.lead + &text.replace(" = …", "=…").replace("= | ", "= ").replace(": | ", ": "))
    }
}
