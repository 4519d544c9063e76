//! What is known of a value, and what a literal or a class says by itself.

use espalier_ast::schema::groups::{CLASS, FUNCTION, METHOD};
use espalier_ast::{Field, Flag, Kind, KindSet, Name, NodeId, Tree};

use super::{Key, PropertyId, Type};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    pub of: Type,
    pub origin: Origin,
}

/// What is known beyond the type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Unknown,
    /// The literal, function or class that made the value.
    Node(NodeId),
    /// An instance of this class.
    Instance(NodeId),
    /// A built-in function or namespace.
    Builtin(PropertyId),
    /// A small whole number.
    Counter,
}

impl Value {
    pub const ANY: Self = Self::of(Type::ANY);

    pub const fn of(of: Type) -> Self {
        Self { of, origin: Origin::Unknown }
    }

    /// The node that made the value, if it is of one of these kinds.
    pub fn made_by(self, tree: &Tree, kinds: KindSet) -> Option<NodeId> {
        match self.origin {
            Origin::Node(node) if tree.kind(node).is(kinds) => Some(node),
            _ => None,
        }
    }
}

/// The members that a value's object literal or class gives it. A class's constructor counts as its own.
pub fn members(tree: &Tree, value: Value) -> impl Iterator<Item = NodeId> + Clone {
    let body = |class| tree.optional(class, Field::Body).map(|body| tree.entries(body, Field::Body));
    let (entries, is_class) = match value.origin {
        Origin::Node(node) if tree.kind(node) == Kind::ObjectExpression => {
            (Some(tree.entries(node, Field::Properties)), false)
        }
        Origin::Node(class) if tree.kind(class).is(CLASS) => (body(class), true),
        Origin::Instance(class) => (body(class), false),
        _ => (None, false),
    };
    entries.into_iter().flatten().flatten().copied().filter(move |member| {
        let of_class = tree.flag(*member, Flag::Static) || tree.choice(*member) == "constructor";
        of_class == is_class && tree.kind(*member).slot(Field::Key).is_some()
    })
}

/// The value of reading a member of an object literal or a class.
pub fn member_value(tree: &Tree, member: NodeId) -> Value {
    match tree.choice(member) {
        "method" => Value { of: Type::FUNCTION, origin: Origin::Node(member) },
        _ if tree.kind(member).is(METHOD) => Value::ANY,
        _ => tree.optional(member, Field::Value).map_or(Value::ANY, |value| literal_value(tree, value)),
    }
}

/// The constant key of a member or of a member expression.
pub fn key_of(tree: &Tree, node: NodeId) -> Option<Key> {
    let field = if tree.kind(node).slot(Field::Key).is_some() { Field::Key } else { Field::Property };
    let key = tree.optional(node, field)?;
    match tree.kind(key) {
        Kind::Identifier if !tree.flag(node, Flag::Computed) => Some(Key::Name(tree.name(key))),
        Kind::StringLiteral => Name::from_existing(tree.text(key)).map(Key::Name),
        Kind::MemberExpression if tree.name_of(tree.child(key, Field::Object))? == "Symbol" => match key_of(tree, key)?
        {
            Key::Name(name) => Some(Key::Symbol(name)),
            Key::Symbol(_) => None,
        },
        _ => None,
    }
}

/// The value of a node that needs no scope to tell.
pub fn literal_value(tree: &Tree, node: NodeId) -> Value {
    let of = match tree.kind(node) {
        Kind::StringLiteral => Type::STRING,
        Kind::NumericLiteral => Type::NUMBER,
        Kind::BigIntLiteral => Type::BIGINT,
        Kind::BooleanLiteral => Type::BOOLEAN,
        Kind::NullLiteral => Type::NULL,
        Kind::RegExpLiteral => Type::REGEXP,
        Kind::ArrayExpression => Type::ARRAY,
        Kind::ObjectExpression => Type::OBJECT,
        kind if kind.is(FUNCTION.union(CLASS)) => Type::FUNCTION,
        _ => return Value::ANY,
    };
    Value { of, origin: Origin::Node(node) }
}
