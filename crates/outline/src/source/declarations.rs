//! One pass over a tree that picks the declarations outside bodies, and finds their owners.

use std::time::Instant;

use tree_sitter::Node;

use super::captures::{Declaration, Placement, Role, Treatment, includes};
use super::signature::{SignatureWriter, bounded};
use super::{MAX_DEPTH, imports};

/// A prefix is copied for each declaration under it.
const MAX_PREFIX_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Declarations {
    pub scopes: Vec<Scope>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub imports: Vec<String>,
}

/// A type, group or package.
pub(super) struct Scope {
    pub role: Role,
    pub signature: String,
    pub name: String,
    /// With the names of the types around it.
    pub path: String,
    pub parent: Owner,
    pub has_members: bool,
}

pub(super) struct Member {
    pub owner: Owner,
    pub signature: String,
}

#[derive(Clone, Default)]
pub(super) enum Owner {
    #[default]
    File,
    Scope(usize),
    Named(String),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visibility {
    #[default]
    Open,
    /// Among the pieces of something that did not parse, where locals look like fields.
    Unparsed,
    Constructor,
    Hidden,
}

/// What a node's children inherit.
#[derive(Clone, Default)]
struct Inherited<'a> {
    visibility: Visibility,
    scope: Option<usize>,
    prefix: String,
    is_prefix_for_one: bool,
    /// In a list of imports that lost its end, any string looks like a path.
    follows_error: bool,
    /// The nodes that hold the members of the nearest declaration.
    members: &'a [Node<'a>],
}

/// Also says whether it got to the end in time.
pub(super) fn find<'a>(
    root: Node<'a>,
    writer: &SignatureWriter<'a>,
    deadline: Instant,
) -> (Declarations, bool) {
    let mut found = Declarations::default();
    let mut cursor = root.walk();
    let mut places = vec![Inherited::default()];
    while let Some(place) = places.last_mut().filter(|_| Instant::now() < deadline) {
        let inner = found.visit(cursor.node(), place, writer);
        if places.len() < MAX_DEPTH && cursor.goto_first_child() {
            places.push(inner);
            continue;
        }
        while !cursor.goto_next_sibling() && places.pop().is_some() {
            cursor.goto_parent();
        }
    }
    (found, places.is_empty())
}

impl Declarations {
    /// Adds another reading of the same file. What both have is listed once in the end.
    pub fn absorb(&mut self, mut other: Self) {
        let members = other.fields.iter_mut().chain(&mut other.methods);
        let parents = other.scopes.iter_mut().map(|scope| &mut scope.parent);
        for owner in members.map(|member| &mut member.owner).chain(parents) {
            if let Owner::Scope(index) = owner {
                *index += self.scopes.len();
            }
        }
        self.scopes.extend(other.scopes);
        self.fields.extend(other.fields);
        self.methods.extend(other.methods);
        self.imports.extend(other.imports);
    }

    fn visit<'a>(
        &mut self,
        node: Node<'a>,
        place: &mut Inherited<'a>,
        writer: &SignatureWriter<'a>,
    ) -> Inherited<'a> {
        place.follows_error |= node.is_error() && node.parent().and_then(|p| p.parent()).is_some();
        let mut inner = place.clone();
        if includes(place.members, node) {
            let mut open = Inherited { scope: place.scope, ..Inherited::default() };
            // It holds members, or is one.
            let is_member = writer.captures.declaration(node).is_some();
            return if is_member { self.visit(node, &mut open, writer) } else { open };
        }
        let treatment = writer.captures.treatment(node);
        let declaration = writer.captures.declaration(node);
        let is_omitted = matches!(treatment, Some(Treatment::Omit | Treatment::Value));
        let counts = |declaration: &&Declaration| match (declaration.placement, place.visibility) {
            _ if declaration.role == Role::QuotedImport => !place.follows_error,
            (Placement::Anywhere, _) | (Placement::InConstructor, Visibility::Constructor) => true,
            (Placement::OutsideBodies, Visibility::Open) => !is_omitted,
            (Placement::OutsideBodies, Visibility::Unparsed) => {
                !is_omitted && (declaration.role != Role::Field || writer.is_unindented(node))
            }
            _ => false,
        };
        if let Some(declaration) = declaration.filter(counts).filter(|_| writer.can_write(node)) {
            let scope = self.add(node, declaration, place, writer).or(place.scope);
            if place.is_prefix_for_one {
                place.prefix.clear();
            }
            let members = &declaration.members;
            let visibility = match treatment {
                _ if includes(members, node) => Visibility::Open,
                Some(Treatment::Constructor) => Visibility::Constructor,
                // `self.a = self.b = 0`
                _ if declaration.placement == Placement::InConstructor => Visibility::Constructor,
                _ => Visibility::Hidden,
            };
            return Inherited { visibility, scope, members, ..Inherited::default() };
        }
        let is_prefix = matches!(treatment, Some(Treatment::Prefix | Treatment::PrefixOfNext));
        if is_prefix
            && place.visibility == Visibility::Open
            && place.prefix.len() < MAX_PREFIX_BYTES
        {
            place.is_prefix_for_one = treatment == Some(Treatment::PrefixOfNext);
            place.prefix += &writer.text_of(node);
            place.prefix.push(' ');
        }
        inner.visibility = match place.visibility {
            _ if declaration.is_some_and(|d| d.role != Role::Field) => Visibility::Hidden,
            Visibility::Constructor => Visibility::Constructor,
            _ if is_omitted || declaration.is_some() => Visibility::Hidden,
            Visibility::Open if node.is_error() => Visibility::Unparsed,
            visibility => visibility,
        };
        inner
    }

    /// The index of the scope that the declaration opens, if it opens one.
    fn add(
        &mut self,
        node: Node,
        declaration: &Declaration,
        place: &Inherited,
        writer: &SignatureWriter,
    ) -> Option<usize> {
        let owner = match declaration.owner {
            Some(owner) => Owner::Named(writer.text_of(owner)),
            None => place.scope.map_or(Owner::File, Owner::Scope),
        };
        let signature = |path| writer.signature(node, declaration, &place.prefix, path);
        match declaration.role {
            Role::Wrapper => {}
            Role::Import => self.imports.push(writer.signature(node, declaration, "", None)),
            Role::QuotedImport => self.imports.extend(imports::unquoted(writer.source_of(node))),
            role @ (Role::Field | Role::Method) => {
                let signature = signature(None);
                // A member whose name is a literal leaves nothing to show.
                if signature.contains(char::is_alphanumeric) {
                    self.note_member_of(&owner);
                    let list =
                        if role == Role::Field { &mut self.fields } else { &mut self.methods };
                    list.push(Member { owner, signature });
                }
            }
            role @ (Role::Type | Role::Group | Role::Package) => {
                let name = declaration.name.map(|name| writer.text_of(name));
                let name = name.unwrap_or_else(|| signature(None));
                let outer = place.scope.map(|outer| &self.scopes[outer]);
                let path = match outer.filter(|outer| outer.role == Role::Type) {
                    Some(outer) => bounded(format!("{}.{name}", outer.path)),
                    None => name.clone(),
                };
                let signature = signature((role == Role::Type).then_some(&path));
                self.note_member_of(&owner);
                let scope =
                    Scope { role, signature, name, path, parent: owner, has_members: false };
                self.scopes.push(scope);
                return (role != Role::Package).then_some(self.scopes.len() - 1);
            }
        }
        None
    }

    fn note_member_of(&mut self, owner: &Owner) {
        if let Owner::Scope(index) = owner {
            self.scopes[*index].has_members = true;
        }
    }
}
