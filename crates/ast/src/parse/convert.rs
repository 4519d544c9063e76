//! The state and the helpers for turning oxc's tree into ours.

use oxc_allocator::Allocator;
use oxc_ast::ast::{Directive, Program, StringLiteral};
use oxc_span::Span;

use super::call_targets::Patched;
use super::{Refusal, SourceType, nesting};
use crate::{Field, Kind, MAX_DEPTH, Name, NodeId, Tree, string};

/// Adds a node, then its children: `node!(self, kind, { Field: children }, [Flag: value], choice)`.
macro_rules! node {
    ($self:ident, $kind:expr, { $($field:ident: $children:expr),* $(,)? }
        $(, [$($flag:ident: $value:expr),*] $(, $choice:expr)?)?) => {{
        let id = $self.tree.add($kind);
        $($($self.tree.set_flag(id, $crate::Flag::$flag, $value);)* $($self.tree.set_choice(id, $choice);)?)?
        if $self.descend() {
            $($crate::parse::convert::Children::attach($children, &mut $self.tree, id, $crate::Field::$field);)*
        }
        $self.depth -= 1;
        id
    }};
}

/// What can fill a field.
pub(super) trait Children {
    fn attach(self, tree: &mut Tree, parent: NodeId, field: Field);
}

impl Children for NodeId {
    fn attach(self, tree: &mut Tree, parent: NodeId, field: Field) {
        tree.set(parent, field, self);
    }
}

impl Children for Option<NodeId> {
    fn attach(self, tree: &mut Tree, parent: NodeId, field: Field) {
        tree.set(parent, field, self);
    }
}

impl<T: Into<Option<NodeId>>> Children for Vec<T> {
    fn attach(self, tree: &mut Tree, parent: NodeId, field: Field) {
        tree.set_list(parent, field, self);
    }
}

/// Where in the source the nodes start: pairs of a node's index and the offset that holds from that node on.
#[derive(Default)]
pub(super) struct Positions(Vec<(u32, u32)>);

impl Positions {
    pub fn of(&self, id: NodeId) -> usize {
        let after = self.0.partition_point(|(index, _)| *index as usize <= id.index());
        self.0[..after].last().map_or(0, |(_, offset)| *offset as usize)
    }
}

pub(super) struct Converter<'a> {
    pub allocator: &'a Allocator,
    pub source: &'a Patched<'a>,
    pub tree: Tree,
    /// How many nodes lie above the next one.
    pub depth: usize,
    positions: Positions,
    /// The first reason to refuse the program. Once there is one, the tree is left incomplete.
    refusal: Option<Refusal>,
}

pub(super) fn program<'a>(
    allocator: &'a Allocator,
    source: &'a Patched<'a>,
    program: &Program<'a>,
    source_type: SourceType,
) -> Result<(Tree, Positions), Refusal> {
    let mut converter = Converter {
        allocator,
        source,
        tree: Tree::default(),
        depth: 1,
        positions: Positions::default(),
        refusal: None,
    };
    converter.tree.set_choice(Tree::ROOT, source_type.name());
    let interpreter = program.hashbang.as_ref();
    let interpreter = interpreter.map(|line| converter.tree.add_text(Kind::InterpreterDirective, &line.value, None));
    converter.tree.set(Tree::ROOT, Field::Interpreter, interpreter);
    converter.directives(&program.directives).attach(&mut converter.tree, Tree::ROOT, Field::Directives);
    converter.each(&program.body, Converter::statement).attach(&mut converter.tree, Tree::ROOT, Field::Body);
    converter.refusal.map_or(Ok((converter.tree, converter.positions)), Err)
}

impl Converter<'_> {
    /// Says where the next nodes come from.
    pub fn move_to(&mut self, span: Span) {
        self.positions.0.push((self.tree.capacity() as u32, span.start));
    }

    pub fn offset(&self) -> usize {
        self.positions.0.last().map_or(0, |(_, offset)| *offset as usize)
    }

    /// Goes one level down, and says whether to convert what is there.
    pub fn descend(&mut self) -> bool {
        self.depth += 1;
        if self.depth >= MAX_DEPTH {
            self.refuse(nesting::too_deep(self.offset()));
        }
        self.refusal.is_none()
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        self.refusal.get_or_insert(refusal);
    }

    /// Refuses syntax that oxc knows and ECMAScript does not, and gives a node to stand in for it.
    pub fn unsupported(&mut self, what: &str) -> NodeId {
        self.refuse(Refusal::new(self.offset(), format!("{what} is not part of ECMAScript")));
        self.tree.add(Kind::NullLiteral)
    }

    pub fn each<T, U>(&mut self, items: &[T], mut convert: impl FnMut(&mut Self, &T) -> U) -> Vec<U> {
        items.iter().map(|item| convert(self, item)).collect()
    }

    pub fn identifier(&mut self, name: &str) -> NodeId {
        self.tree.add_name(Kind::Identifier, Name::from(name))
    }

    pub fn variable(&mut self, name: &str, span: Span) -> NodeId {
        self.move_to(span);
        self.identifier(name)
    }

    pub fn private_name(&mut self, name: &str) -> NodeId {
        node!(self, Kind::PrivateName, { Id: self.identifier(name) })
    }

    pub fn string(&mut self, literal: &StringLiteral) -> NodeId {
        self.tree.add_text(Kind::StringLiteral, &escape(&literal.value, literal.lone_surrogates), None)
    }

    pub fn directives(&mut self, directives: &[Directive]) -> Vec<NodeId> {
        self.each(directives, |this, it| {
            node!(this, Kind::Directive, { Value: this.tree.add_text(Kind::DirectiveLiteral, &it.directive, None) })
        })
    }
}

/// Where a string has lone surrogates, oxc writes each one, and U+FFFD itself, as U+FFFD and four hex digits.
pub(super) fn escape(value: &str, lone_surrogates: bool) -> String {
    if !lone_surrogates {
        return string::escape(value);
    }
    let mut pieces = value.split(char::REPLACEMENT_CHARACTER);
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.flat_map(|piece| {
        let (digits, text) = piece.split_at_checked(4).unwrap_or(("", piece));
        u16::from_str_radix(digits, 16).into_iter().chain(text.encode_utf16())
    });
    string::escape_units(first.encode_utf16().chain(rest))
}
