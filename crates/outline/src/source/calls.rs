//! Names whose value comes from a call, in JavaScript, TypeScript and Python: what is called, the
//! function that it wraps, and the members of a store or schema.

use std::collections::HashMap;

use tree_sitter::Node;

/// For calls within calls, and objects within objects.
const MAX_NESTING: usize = 6;
/// Keys under which a store keeps its members.
const SECTIONS: [&str; 7] =
    ["state", "initialState", "getters", "actions", "mutations", "reducers", "endpoints"];
/// How the names end of functions whose object is a shape, not data.
const SHAPERS: [&str; 7] = ["object", "Object", "Table", "Schema", "Store", "Slice", "create"];
/// How the names start of functions that give something other than the function they are given.
const CONSUMERS: [&str; 7] =
    ["computed", "watch", "useMemo", "useState", "setTimeout", "setInterval", "makeStyles"];

pub(super) fn is_call(node: Node) -> bool {
    matches!(node.kind(), "call_expression" | "new_expression" | "call")
}

pub(super) fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression")
}

pub(super) fn callee(call: Node) -> Option<Node> {
    call.child_by_field_name("function").or_else(|| call.child_by_field_name("constructor"))
}

/// The two sides of `a.b`.
pub(super) fn access(node: Node) -> Option<(Node, Node)> {
    let name =
        node.child_by_field_name("property").or_else(|| node.child_by_field_name("attribute"));
    node.child_by_field_name("object").zip(name)
}

pub(super) fn arguments(call: Node) -> Vec<Node> {
    let list =
        call.child_by_field_name("arguments").filter(|list| list.kind().starts_with("argument"));
    list.map(children).unwrap_or_default()
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn text<'a>(node: Node, code: &'a str) -> &'a str {
    code.get(node.byte_range()).unwrap_or_default()
}

/// `b` of `a.b`.
pub(super) fn last_name<'a>(node: Node, code: &'a str) -> Option<&'a str> {
    let name = access(node).map_or(node, |(_, name)| name);
    name.kind().ends_with("identifier").then(|| text(name, code))
}

/// As `observer(f)` and `React.memo(forwardRef(f))` do, but not `items.map(f)`.
pub(super) fn wraps_function(call: Node, code: &str) -> bool {
    let mut calls = vec![call];
    for _ in 0..MAX_NESTING {
        calls.retain(|call| is_call(*call) && may_wrap(*call, code));
        calls = calls.into_iter().flat_map(arguments).collect();
        if calls.iter().copied().any(is_function) {
            return true;
        }
    }
    false
}

pub(super) fn may_wrap(call: Node, code: &str) -> bool {
    const OF_VALUES: &str = "map flatMap filter reduce find findIndex some every sort then catch \
        finally replace from forEach listen on refine superRefine transform references";
    let name = callee(call).and_then(|callee| last_name(callee, code)).unwrap_or_default();
    call.kind() == "call_expression"
        && callee(call).and_then(callee).is_none_or(|maker| text(maker, code) != "styled")
        && !CONSUMERS.iter().any(|start| name.starts_with(start))
        && !OF_VALUES.split(' ').any(|known| known == name)
}

/// The entries of the first object in a call that is a shape or holds functions.
pub(super) fn members<'tree>(call: Node<'tree>, code: &str) -> Vec<Node<'tree>> {
    members_within(call, code, MAX_NESTING).unwrap_or_default()
}

fn members_within<'tree>(call: Node<'tree>, code: &str, depth: usize) -> Option<Vec<Node<'tree>>> {
    let depth = depth.checked_sub(1).filter(|_| is_call(call))?;
    let called = callee(call)?;
    // `z.object({…}).strict()`
    let earlier = access(called).and_then(|(object, _)| members_within(object, code, depth));
    let name = last_name(callee(called).unwrap_or(called), code).unwrap_or_default();
    let is_shaper = name == "extend"
        || (SHAPERS.iter().any(|end| name.ends_with(end))
            && access(called).is_none_or(|_| name != "create"));
    let own = arguments(call).into_iter().find_map(|argument| {
        let Some(object) = object_of(argument) else {
            return members_within(argument, code, depth);
        };
        let is_opened = is_shaper || children(object).into_iter().any(is_function_entry);
        let is_opened = is_opened && (argument == object || may_wrap(call, code));
        is_opened.then(|| entries(object, code, depth))
    });
    earlier.into_iter().chain(own).reduce(|earlier, own| [earlier, own].concat())
}

/// The object that a node is, or that it returns.
fn object_of(mut node: Node) -> Option<Node> {
    for _ in 0..MAX_NESTING {
        node = match node.kind() {
            "object" => return Some(node),
            "arrow_function" | "function_expression" | "method_definition" => {
                node.child_by_field_name("body")?
            }
            "statement_block" => {
                children(node).pop().filter(|last| last.kind() == "return_statement")?
            }
            "parenthesized_expression"
            | "return_statement"
            | "as_expression"
            | "satisfies_expression" => *children(node).first()?,
            _ => return None,
        };
    }
    None
}

fn is_function_entry(entry: Node) -> bool {
    entry.kind() == "method_definition"
        || entry.child_by_field_name("value").is_some_and(is_function)
}

fn entries<'tree>(object: Node<'tree>, code: &str, depth: usize) -> Vec<Node<'tree>> {
    let locals = locals_beside(object, code);
    let expanded = |entry: Node<'tree>| {
        let key = entry.child_by_field_name("key").or_else(|| entry.child_by_field_name("name"));
        let is_section = depth > 0 && key.is_some_and(|key| SECTIONS.contains(&text(key, code)));
        match object_of(entry.child_by_field_name("value").unwrap_or(entry)) {
            Some(section) if is_section => entries(section, code, depth - 1),
            _ => vec![*locals.get(text(entry, code)).unwrap_or(&entry)],
        }
    };
    children(object).into_iter().flat_map(expanded).collect()
}

/// What the function that returns `object` declares, which `return { a, b }` only names.
fn locals_beside<'tree, 'a>(object: Node<'tree>, code: &'a str) -> HashMap<&'a str, Node<'tree>> {
    let body = object.parent().filter(|p| p.kind() == "return_statement").and_then(|p| p.parent());
    let declared =
        body.into_iter().flat_map(children).flat_map(|statement| match statement.kind() {
            "lexical_declaration" => children(statement),
            _ => vec![statement],
        });
    declared
        .filter_map(|node| Some((text(node.child_by_field_name("name")?, code), node)))
        .collect()
}
