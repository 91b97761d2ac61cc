//! What a language's query says about the nodes of a tree. `docs/outlines.md` lists the captures.

use std::collections::HashMap;
use std::time::Instant;

use tree_sitter::{
    Node, Query, QueryCursor, QueryCursorOptions, QueryCursorState, QueryMatch, StreamingIterator,
};

use super::budget::OUT_OF_TIME;
use super::parse::until;
use super::{MAX_DEPTH, calls};

const MAX_OPEN_MATCHES: u32 = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Type,
    /// Holds members without being a type: an `impl` block, an object of functions.
    Group,
    /// A package or namespace, which is named but owns nothing.
    Package,
    /// Not listed; its members count as if they stood in its place.
    Wrapper,
    Field,
    Method,
    Import,
    /// An import whose path is a string. It counts anywhere.
    QuotedImport,
}

/// How a node is treated. Of several on one node, the last in this order holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Treatment {
    /// A method whose body is searched for the fields that it sets.
    Constructor,
    /// Written first in its declaration.
    Lead,
    Parenthesised,
    /// Written before each declaration that follows within its parent.
    Prefix,
    /// Written before the next declaration only.
    PrefixOfNext,
    /// Written as an ellipsis, and not searched for declarations.
    Value,
    /// Neither written nor searched.
    Omit,
    /// An exception to the two above.
    Keep,
    /// Written as what it calls.
    Call,
}

/// Where a declaration counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    OutsideBodies,
    InConstructor,
    Anywhere,
}

pub(super) struct Declaration<'tree> {
    pub role: Role,
    pub placement: Placement,
    pub name: Option<Node<'tree>>,
    /// For a member that is declared outside its type.
    pub owner: Option<Node<'tree>>,
    /// In the order of their ids.
    pub members: Vec<Node<'tree>>,
    /// When there are any, only these are written.
    pub parts: Vec<Node<'tree>>,
    pattern: usize,
}

#[derive(Clone, Copy)]
enum Capture {
    Role(Role),
    Treatment(Treatment),
    Name,
    Owner,
    Members,
    Part,
}

fn capture_named(name: &str) -> Option<Capture> {
    Some(match name {
        "type" => Capture::Role(Role::Type),
        "group" => Capture::Role(Role::Group),
        "package" => Capture::Role(Role::Package),
        "wrapper" => Capture::Role(Role::Wrapper),
        "field" => Capture::Role(Role::Field),
        "method" => Capture::Role(Role::Method),
        "import" => Capture::Role(Role::Import),
        "import.quoted" => Capture::Role(Role::QuotedImport),
        "lead" => Capture::Treatment(Treatment::Lead),
        "parenthesised" => Capture::Treatment(Treatment::Parenthesised),
        "prefix" => Capture::Treatment(Treatment::Prefix),
        "prefix.next" => Capture::Treatment(Treatment::PrefixOfNext),
        "keep" => Capture::Treatment(Treatment::Keep),
        "omit" => Capture::Treatment(Treatment::Omit),
        "call" => Capture::Treatment(Treatment::Call),
        "value" => Capture::Treatment(Treatment::Value),
        "constructor" => Capture::Treatment(Treatment::Constructor),
        "name" => Capture::Name,
        "owner" => Capture::Owner,
        "members" => Capture::Members,
        "part" => Capture::Part,
        _ => return None,
    })
}

#[cfg(test)]
pub(super) fn is_known_capture(name: &str) -> bool {
    name.starts_with('_') || capture_named(name).is_some()
}

#[derive(Default)]
pub(super) struct Captures<'tree> {
    declarations: HashMap<usize, Declaration<'tree>>,
    treatments: HashMap<usize, Treatment>,
    /// The limit at which the query stopped.
    pub cut: Option<&'static str>,
    /// Marks may be missing from this offset on, so nothing there is safe to write.
    pub known_until: usize,
}

/// `nodes` are in the order of their ids.
pub(super) fn includes(nodes: &[Node], node: Node) -> bool {
    nodes.binary_search_by_key(&node.id(), Node::id).is_ok()
}

impl<'tree> Captures<'tree> {
    pub fn of(query: &Query, root: Node<'tree>, code: &str, deadline: Instant) -> Self {
        let meanings: Vec<_> = query.capture_names().iter().map(|n| capture_named(n)).collect();
        let mut captures = Self::default();
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(MAX_DEPTH as u32)).set_match_limit(MAX_OPEN_MATCHES);
        let mut is_late = false;
        let mut progress = |_: &QueryCursorState| {
            let flow = until(deadline);
            is_late |= flow.is_break();
            flow
        };
        let options = QueryCursorOptions::new().progress_callback(&mut progress);
        let mut matches = cursor.matches_with_options(query, root, code.as_bytes(), options);
        while let Some(found) = matches.next() {
            captures.add(query, found, &meanings, code);
        }
        drop(matches);
        captures.cut = is_late.then_some(OUT_OF_TIME);
        if cursor.did_exceed_match_limit() {
            // There is no telling which matches were dropped.
            captures.cut = Some("too complex to parse, with over 512 patterns open at once");
            captures.known_until = 0;
        } else if !is_late {
            captures.known_until = usize::MAX;
        }
        captures
    }

    fn add(
        &mut self,
        query: &Query,
        found: &QueryMatch<'_, 'tree>,
        meanings: &[Option<Capture>],
        code: &str,
    ) {
        let (mut declared, mut name, mut owner, mut call) = (None, None, None, None);
        let (mut members, mut parts) = (Vec::new(), Vec::new());
        for capture in found.captures() {
            let node = capture.node;
            self.known_until = self.known_until.max(node.start_byte());
            match meanings[capture.index as usize] {
                Some(Capture::Role(role)) => declared = Some((node, role)),
                Some(Capture::Treatment(treatment)) => {
                    let held = self.treatments.entry(node.id()).or_insert(treatment);
                    *held = treatment.max(*held);
                    call = call.or((treatment == Treatment::Call).then_some(node));
                }
                Some(Capture::Name) => name = Some(node),
                Some(Capture::Owner) => owner = Some(node),
                Some(Capture::Members) => members.push(node),
                Some(Capture::Part) => parts.push(node),
                None => {}
            }
        }
        let Some((node, mut role)) = declared else { return };
        if let Some(call) = call {
            // Only the first level of a nested shape is listed.
            members
                .extend(calls::members(call, code).into_iter().filter(|_| node.kind() != "pair"));
            if !members.is_empty() {
                role = Role::Group;
            } else if calls::wraps_function(call, code) {
                role = Role::Method;
            }
        }
        members.sort_unstable_by_key(Node::id);
        let pattern = found.pattern_index;
        if self.declaration(node).is_none_or(|rival| pattern < rival.pattern) {
            let placement = reach_of(query, pattern);
            let declaration = Declaration { role, placement, name, owner, members, parts, pattern };
            self.declarations.insert(node.id(), declaration);
        }
    }

    pub(crate) fn declaration(&self, node: Node) -> Option<&Declaration<'tree>> {
        self.declarations.get(&node.id())
    }

    pub(crate) fn treatment(&self, node: Node) -> Option<Treatment> {
        self.treatments.get(&node.id()).copied()
    }
}

fn reach_of(query: &Query, pattern: usize) -> Placement {
    match query.property_settings(pattern).first().map(|setting| &*setting.key) {
        Some("anywhere") => Placement::Anywhere,
        Some("in-constructor") => Placement::InConstructor,
        _ => Placement::OutsideBodies,
    }
}
