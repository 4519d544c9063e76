//! What a place asks of the value that stands in it.

use espalier_ast::Name;

use super::{Key, Type, Types};
use crate::description::Shape;
use crate::text::TextKind;

/// A [`Shape`] in a form that is copied freely, and a few more that only the generator asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Want {
    /// The value starts a new variable or is thrown away, so anything will do.
    Fresh,
    /// The same, from an operation on this variable.
    Using(Name),
    /// The value may be converted later, so it should be neither a symbol nor a BigInt.
    #[default]
    Any,
    Type(Type),
    Numeric,
    Integer(i64, i64),
    Textual,
    Text(TextKind),
    Word(Span),
    Source,
    Key,
    /// The first of the span is the result, and the rest are the parameters.
    Callback(Span),
    Constructor,
    Iterable(Span),
    List(Span),
    Tuple(Span),
    Record(Span),
    Dictionary(Span),
    OneOf(Span),
}

/// A run of wants, words or members in [`Wants`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(u32, u32);

impl Span {
    /// A single [`Want::Any`].
    pub const ANY: Self = Self(0, 1);

    fn append<T>(store: &mut Vec<T>, items: Vec<T>) -> Self {
        let start = store.len() as u32;
        store.extend(items);
        Self(start, store.len() as u32)
    }

    fn of<T>(self, store: &[T]) -> &[T] {
        &store[self.0 as usize..self.1 as usize]
    }
}

impl Want {
    pub const FUNCTION: Self = Self::Callback(Span::ANY);
    pub const ITERABLE: Self = Self::Iterable(Span::ANY);
    pub const OBJECT: Self = Self::Type(Type::OBJECT);
    pub const NUMBER: Self = Self::Type(Type::NUMBER);
    pub const BIGINT: Self = Self::Type(Type::BIGINT);
    pub const STRING: Self = Self::Type(Type::STRING);
    pub const INDEX: Self = Self::Integer(0, 9);

    pub fn of(wanted: Type) -> Self {
        match wanted {
            Type::ANY => Self::Any,
            Type::FUNCTION => Self::FUNCTION,
            _ => Self::Type(wanted),
        }
    }

    pub fn takes_anything(self) -> bool {
        matches!(self, Self::Fresh | Self::Using(_) | Self::Any)
    }

    /// The type that a value made for this want most likely has.
    pub fn usual_type(self) -> Type {
        match self {
            Self::Type(wanted) => wanted,
            Self::Numeric | Self::Integer(..) => Type::NUMBER,
            Self::Textual | Self::Text(_) | Self::Word(_) | Self::Source | Self::Key => Type::STRING,
            Self::Callback(_) | Self::Constructor => Type::FUNCTION,
            Self::Iterable(_) | Self::List(_) | Self::Tuple(_) => Type::ARRAY,
            Self::Record(_) | Self::Dictionary(_) => Type::OBJECT,
            Self::Fresh | Self::Using(_) | Self::Any | Self::OneOf(_) => Type::ANY,
        }
    }
}

/// One property of a [`Want::Record`].
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub key: Key,
    pub want: Want,
    pub required: bool,
}

/// The parts of composite wants.
#[derive(Debug)]
pub struct Wants {
    parts: Vec<Want>,
    words: Vec<String>,
    members: Vec<Member>,
}

impl Default for Wants {
    fn default() -> Self {
        Self { parts: vec![Want::Any], words: Vec::new(), members: Vec::new() }
    }
}

impl Wants {
    pub fn parts(&self, span: Span) -> &[Want] {
        span.of(&self.parts)
    }

    pub fn first(&self, span: Span) -> Want {
        self.parts(span)[0]
    }

    /// In escaped form.
    pub fn words(&self, span: Span) -> &[String] {
        span.of(&self.words)
    }

    pub fn members(&self, span: Span) -> &[Member] {
        span.of(&self.members)
    }

    /// Every key that some built-in reads from an argument.
    pub fn member_keys(&self) -> impl Iterator<Item = Key> {
        self.members.iter().map(|member| member.key)
    }

    pub fn add(&mut self, shape: &Shape, types: &Types) -> Want {
        match shape {
            Shape::Any => Want::Any,
            Shape::Type(name) => Want::of(types.named(name)),
            Shape::Numeric => Want::Numeric,
            Shape::Integer { min, max } => Want::Integer(*min, *max.max(min)),
            Shape::Textual => Want::Textual,
            Shape::Text(kind) => TextKind::from_name(kind).map_or(Want::Textual, Want::Text),
            Shape::Word(words) => Want::Word(Span::append(
                &mut self.words,
                words.iter().map(|word| espalier_ast::string::escape(word)).collect(),
            )),
            Shape::Source => Want::Source,
            Shape::Key => Want::Key,
            Shape::Callback { parameters, returns } => {
                let mut parts = vec![self.add(returns, types)];
                parts.extend(parameters.iter().map(|name| Want::of(types.named(name))));
                Want::Callback(Span::append(&mut self.parts, parts))
            }
            Shape::Constructor => Want::Constructor,
            Shape::Iterable(element) => Want::Iterable(self.add_one(element, types)),
            Shape::List(element) => Want::List(self.add_one(element, types)),
            Shape::Dictionary(value) => Want::Dictionary(self.add_one(value, types)),
            Shape::Tuple(shapes) => Want::Tuple(self.add_all(shapes, types)),
            Shape::OneOf(shapes) => Want::OneOf(self.add_all(shapes, types)),
            Shape::Record(members) => {
                let members = members.iter().map(|member| Member {
                    key: Key::from(&member.key),
                    want: self.add(&member.shape, types),
                    required: member.required,
                });
                let members = members.collect();
                Want::Record(Span::append(&mut self.members, members))
            }
        }
    }

    pub fn add_all(&mut self, shapes: &[Shape], types: &Types) -> Span {
        let parts = shapes.iter().map(|shape| self.add(shape, types)).collect();
        Span::append(&mut self.parts, parts)
    }

    fn add_one(&mut self, shape: &Shape, types: &Types) -> Span {
        if *shape == Shape::Any { Span::ANY } else { self.add_all(std::slice::from_ref(shape), types) }
    }
}
