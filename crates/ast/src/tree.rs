//! The tree's storage: three flat arrays, so that a clone is three copies.

use std::num::NonZeroU32;

use crate::schema::{Field, Flag, Kind, Leaf, MAX_FIELDS};

/// An interned identifier. It compares and hashes as one word, across trees.
pub type Name = ustr::Ustr;

/// A node of one [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// A dense index below [`Tree::capacity`], for tables beside the tree. A newer node has a higher one.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Where a node stands, or could stand. `index` is 0 unless the field is a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub parent: NodeId,
    pub field: Field,
    pub index: usize,
}

impl Place {
    pub fn new(parent: NodeId, field: Field) -> Self {
        Self { parent, field, index: 0 }
    }
}

/// A stretch of `Tree::edges` or `Tree::text`.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn between(start: usize, end: usize) -> Self {
        Self { start: start as u32, len: (end - start) as u32 }
    }

    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Copy, Debug)]
enum Payload {
    Fields([Span; MAX_FIELDS]),
    Name(Name),
    Number(f64),
    Text(Span, Option<Span>),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    kind: Kind,
    choice: u8,
    flags: u16,
    payload: Payload,
}

/// A program. Edits leave unreachable nodes behind, which [`Tree::compact`] drops.
///
/// Accessors panic when the schema gives the node no such field or value.
#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    /// The contents of every field. A field for one node has one entry; `None` is an absent node or a hole.
    edges: Vec<Option<NodeId>>,
    text: String,
}

impl Default for Tree {
    /// An empty script.
    fn default() -> Self {
        let mut tree = Self { nodes: Vec::new(), edges: Vec::new(), text: String::new() };
        tree.add(Kind::Program);
        tree
    }
}

/// Reading.
impl Tree {
    /// The `Program` node of every tree.
    pub const ROOT: NodeId = NodeId(NonZeroU32::MIN);

    /// How many nodes were ever added, reachable or not.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_module(&self) -> bool {
        self.choice(Self::ROOT) == "module"
    }

    #[inline]
    pub fn kind(&self, id: NodeId) -> Kind {
        self.nodes[id.index()].kind
    }

    /// False for a flag that the node's kind does not have.
    #[inline]
    pub fn flag(&self, id: NodeId, flag: Flag) -> bool {
        self.nodes[id.index()].flags >> flag as u8 & 1 == 1
    }

    /// The node's `operator`, `kind` or `sourceType`; empty where it has none.
    #[inline]
    pub fn choice(&self, id: NodeId) -> &'static str {
        self.kind(id).spec().choice.map_or("", |choice| choice.values[self.choice_index(id)])
    }

    /// The position of [`Tree::choice`] among the schema's values.
    pub fn choice_index(&self, id: NodeId) -> usize {
        usize::from(self.nodes[id.index()].choice)
    }

    #[inline]
    pub fn name(&self, id: NodeId) -> Name {
        match self.nodes[id.index()].payload {
            Payload::Name(name) => name,
            _ => panic!("{} has no name", self.kind(id)),
        }
    }

    pub fn number(&self, id: NodeId) -> f64 {
        match self.nodes[id.index()].payload {
            Payload::Number(number) => number,
            _ => panic!("{} has no number", self.kind(id)),
        }
    }

    /// A leaf's first text: its `value`, `pattern` or `raw`, as [`Leaf`] describes.
    pub fn text(&self, id: NodeId) -> &str {
        self.texts(id).0
    }

    /// A leaf's first text, and its `flags` or `cooked`.
    pub fn texts(&self, id: NodeId) -> (&str, Option<&str>) {
        match self.nodes[id.index()].payload {
            Payload::Text(first, second) => (&self.text[first.range()], second.map(|span| &self.text[span.range()])),
            _ => panic!("{} has no text", self.kind(id)),
        }
    }

    /// A field's entries, holes included. A field for one node has exactly one.
    #[inline]
    pub fn entries(&self, id: NodeId, field: Field) -> &[Option<NodeId>] {
        self.slot_entries(id, self.slot(id, field))
    }

    /// The nodes in a field, without holes.
    #[inline]
    pub fn list(&self, id: NodeId, field: Field) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.entries(id, field).iter().flatten().copied()
    }

    /// The node in a field that may be empty, or the first of a list.
    #[inline]
    pub fn optional(&self, id: NodeId, field: Field) -> Option<NodeId> {
        self.at(Place::new(id, field))
    }

    /// The node in a field that is never empty.
    #[inline]
    pub fn child(&self, id: NodeId, field: Field) -> NodeId {
        self.optional(id, field).unwrap_or_else(|| misuse(self.kind(id), field, "is empty"))
    }

    #[inline]
    pub fn at(&self, place: Place) -> Option<NodeId> {
        *self.entries(place.parent, place.field).get(place.index)?
    }

    #[inline]
    pub(crate) fn slot_entries(&self, id: NodeId, slot: usize) -> &[Option<NodeId>] {
        match &self.nodes[id.index()].payload {
            Payload::Fields(fields) => &self.edges[fields[slot].range()],
            _ => &[],
        }
    }

    #[inline]
    fn slot(&self, id: NodeId, field: Field) -> usize {
        self.kind(id).slot(field).unwrap_or_else(|| misuse(self.kind(id), field, "is not a field"))
    }
}

/// Building and editing.
impl Tree {
    /// A copy with room for so many more nodes.
    pub fn with_room(&self, nodes: usize) -> Self {
        fn roomy<T: Copy>(items: &[T], room: usize) -> Vec<T> {
            let mut copy = Vec::with_capacity(items.len() + room);
            copy.extend_from_slice(items);
            copy
        }
        let text = String::with_capacity(self.text.len() + nodes) + &self.text;
        Self { nodes: roomy(&self.nodes, nodes), edges: roomy(&self.edges, nodes * 2), text }
    }

    /// Adds a node with empty fields, false flags and the first value of its choice.
    #[inline]
    pub fn add(&mut self, kind: Kind) -> NodeId {
        let payload = match kind.spec().leaf {
            None => {
                let mut fields = [Span::default(); MAX_FIELDS];
                for (span, _) in fields.iter_mut().zip(kind.spec().fields).filter(|(_, spec)| !spec.is_list()) {
                    *span = Span { start: self.edges.len() as u32, len: 1 };
                    self.edges.push(None);
                }
                Payload::Fields(fields)
            }
            Some(Leaf::Name) => Payload::Name(Name::default()),
            Some(Leaf::Number) => Payload::Number(0.0),
            Some(_) => Payload::Text(Span::default(), None),
        };
        self.add_node(kind, payload)
    }

    /// Adds an `Identifier` or a `V8IntrinsicIdentifier`.
    pub fn add_name(&mut self, kind: Kind, name: Name) -> NodeId {
        debug_assert_eq!(kind.spec().leaf, Some(Leaf::Name));
        self.add_node(kind, Payload::Name(name))
    }

    pub fn add_number(&mut self, number: f64) -> NodeId {
        debug_assert!(number.is_sign_positive() && !number.is_nan());
        self.add_node(Kind::NumericLiteral, Payload::Number(number))
    }

    /// Adds a leaf that carries one text or two, as its kind's [`Leaf`] describes.
    pub fn add_text(&mut self, kind: Kind, first: &str, second: Option<&str>) -> NodeId {
        let payload = Payload::Text(self.store_text(first), second.map(|text| self.store_text(text)));
        self.add_node(kind, payload)
    }

    pub fn set_flag(&mut self, id: NodeId, flag: Flag, value: bool) {
        debug_assert!(!value || self.kind(id).spec().flags.contains(&flag), "{} has no {flag}", self.kind(id));
        let flags = &mut self.nodes[id.index()].flags;
        *flags = *flags & !(1 << flag as u8) | u16::from(value) << flag as u8;
    }

    pub fn set_choice(&mut self, id: NodeId, value: &str) {
        let kind = self.kind(id);
        let position = kind.spec().choice.and_then(|choice| choice.values.iter().position(|known| *known == value));
        self.nodes[id.index()].choice = position.unwrap_or_else(|| panic!("{kind} has no choice {value}")) as u8;
    }

    pub fn set_name(&mut self, id: NodeId, name: Name) {
        debug_assert_eq!(self.kind(id).spec().leaf, Some(Leaf::Name));
        self.nodes[id.index()].payload = Payload::Name(name);
    }

    /// Fills or empties a field for one node.
    #[inline]
    pub fn set(&mut self, id: NodeId, field: Field, child: impl Into<Option<NodeId>>) {
        self.replace(Place::new(id, field), child);
    }

    /// Overwrites an entry that exists.
    #[inline]
    pub fn replace(&mut self, place: Place, child: impl Into<Option<NodeId>>) {
        let span = *self.span_mut(place.parent, place.field);
        self.edges[span.range()][place.index] = child.into();
    }

    pub fn set_list(&mut self, id: NodeId, field: Field, entries: impl IntoIterator<Item: Into<Option<NodeId>>>) {
        let start = self.edges.len();
        self.edges.extend(entries.into_iter().map(Into::into));
        *self.span_mut(id, field) = Span::between(start, self.edges.len());
    }

    /// Replaces `removed` entries of a list, from `place` on, with `inserted`.
    pub fn splice(&mut self, place: Place, removed: usize, inserted: impl IntoIterator<Item: Into<Option<NodeId>>>) {
        let old = self.span_mut(place.parent, place.field).range();
        let start = self.edges.len();
        self.edges.extend_from_within(old.start..old.start + place.index);
        self.edges.extend(inserted.into_iter().map(Into::into));
        self.edges.extend_from_within(old.start + place.index + removed..old.end);
        *self.span_mut(place.parent, place.field) = Span::between(start, self.edges.len());
    }

    /// Appends to a list. This copies the list: build a long one with [`Tree::set_list`].
    pub fn push(&mut self, id: NodeId, field: Field, child: impl Into<Option<NodeId>>) {
        let index = self.entries(id, field).len();
        self.splice(Place { parent: id, field, index }, 0, [child]);
    }

    /// Adds a node with the properties of one in `source`, and empty fields.
    pub fn copy_node(&mut self, source: &Tree, id: NodeId) -> NodeId {
        let node = source.nodes[id.index()];
        let copy = match node.payload {
            Payload::Fields(_) => self.add(node.kind),
            Payload::Text(..) => self.add_text(node.kind, source.text(id), source.texts(id).1),
            Payload::Name(_) | Payload::Number(_) => self.add_node(node.kind, node.payload),
        };
        let added = &mut self.nodes[copy.index()];
        (added.choice, added.flags) = (node.choice, node.flags);
        copy
    }

    /// Adds a copy of a subtree of `source`.
    pub fn copy_subtree(&mut self, source: &Tree, id: NodeId) -> NodeId {
        let copy = self.copy_node(source, id);
        self.copy_fields(source, id, copy);
        copy
    }

    /// The same program without unreachable nodes, and with ids in source order.
    pub fn compact(&self) -> Tree {
        let mut tree = Tree::default();
        tree.set_choice(Self::ROOT, self.choice(Self::ROOT));
        tree.copy_fields(self, Self::ROOT, Self::ROOT);
        tree.nodes.shrink_to_fit();
        tree.edges.shrink_to_fit();
        tree.text.shrink_to_fit();
        tree
    }

    fn copy_fields(&mut self, source: &Tree, from: NodeId, to: NodeId) {
        for (slot, spec) in source.kind(from).spec().fields.iter().enumerate() {
            let entries = source.slot_entries(from, slot);
            if spec.is_list() {
                self.set_list(to, spec.field, entries.iter().copied());
            }
            let start = self.span_mut(to, spec.field).start as usize;
            for (index, entry) in entries.iter().enumerate() {
                self.edges[start + index] = entry.map(|child| self.copy_subtree(source, child));
            }
        }
    }

    #[inline]
    fn add_node(&mut self, kind: Kind, payload: Payload) -> NodeId {
        self.nodes.push(Node { kind, choice: 0, flags: 0, payload });
        NodeId(NonZeroU32::new(self.nodes.len() as u32).expect("a node was just added"))
    }

    fn store_text(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        Span::between(start, self.text.len())
    }

    #[inline]
    fn span_mut(&mut self, id: NodeId, field: Field) -> &mut Span {
        let slot = self.slot(id, field);
        match &mut self.nodes[id.index()].payload {
            Payload::Fields(fields) => &mut fields[slot],
            _ => unreachable!("a kind with a field is no leaf"),
        }
    }
}

/// Out of line, so that the accessors stay small enough to inline.
#[cold]
fn misuse(kind: Kind, field: Field, problem: &str) -> ! {
    panic!("{kind}.{field} {problem}")
}
