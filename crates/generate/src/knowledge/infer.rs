//! The likely value of an expression. It is a guess: a wrong one costs an exception, nothing more.

use espalier_ast::schema::groups::{CLASS, FUNCTION, METHOD};
use espalier_ast::{Field, Flag, Kind, NodeId, Tree};

use super::catalog::{PropertyId, Result};
use super::{BuiltinId, Key, Owner, Scope, Span, Type, Want};
use crate::description::Usage;

/// A class that extends itself, through a shadowed name, must not hang the search for its constructor.
const LONGEST_HERITAGE: usize = 8;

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

/// Whatever says which arguments a call takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Builtin(BuiltinId),
    /// A method that is given another receiver through `call`.
    Borrowed(BuiltinId),
    Function(NodeId),
    /// Exactly these arguments.
    Fixed(Span),
    Unknown,
}

impl Value {
    pub const ANY: Self = Self::of(Type::ANY);

    pub const fn of(of: Type) -> Self {
        Self { of, origin: Origin::Unknown }
    }

    /// The node that made the value, if it is of one of these kinds.
    pub fn made_by(self, tree: &Tree, kinds: espalier_ast::KindSet) -> Option<NodeId> {
        match self.origin {
            Origin::Node(node) if tree.kind(node).is(kinds) => Some(node),
            _ => None,
        }
    }
}

impl Scope<'_> {
    pub fn infer(&self, tree: &Tree, node: NodeId) -> Value {
        let field = |field| self.infer(tree, tree.child(node, field));
        match tree.kind(node) {
            Kind::Identifier => match self.variable(tree.name(node)) {
                Some(variable) => variable.value,
                None => self.builtin_value(Owner::Global, Key::Name(tree.name(node))).unwrap_or_default(),
            },
            Kind::ThisExpression => self.frame.this,
            Kind::TemplateLiteral => Value::of(Type::STRING),
            Kind::UpdateExpression => Value::of(numeric(field(Field::Argument).of)),
            Kind::UnaryExpression => Value::of(match tree.choice(node) {
                "typeof" => Type::STRING,
                "void" => Type::UNDEFINED,
                "!" | "delete" => Type::BOOLEAN,
                _ => numeric(field(Field::Argument).of),
            }),
            Kind::BinaryExpression => Value::of(match tree.choice(node) {
                "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">=" | "in" | "instanceof" => Type::BOOLEAN,
                "+" => match (field(Field::Left).of, field(Field::Right).of) {
                    (Type::STRING, _) | (_, Type::STRING) => Type::STRING,
                    (left, right) if left == right && left == numeric(left) => left,
                    _ => Type::ANY,
                },
                _ => numeric(field(Field::Right).of),
            }),
            Kind::LogicalExpression => either(field(Field::Left), field(Field::Right)),
            Kind::ConditionalExpression => either(field(Field::Consequent), field(Field::Alternate)),
            Kind::AssignmentExpression if tree.choice(node) == "=" => field(Field::Right),
            Kind::SequenceExpression => {
                tree.list(node, Field::Expressions).next_back().map_or(Value::ANY, |last| self.infer(tree, last))
            }
            Kind::MemberExpression => self.property_value(tree, field(Field::Object), node).unwrap_or_default(),
            Kind::CallExpression => self.result(tree, node, Usage::Call),
            Kind::NewExpression => self.result(tree, node, Usage::Construct),
            _ => literal_value(tree, node),
        }
    }

    /// What a call or a `new` invokes.
    pub fn callee(&self, tree: &Tree, value: Value, usage: Usage) -> Callee {
        let mut value = value;
        for _ in 0..LONGEST_HERITAGE {
            match value.origin {
                Origin::Builtin(id) => {
                    return self.catalog.property(id).used(usage).map_or(Callee::Unknown, Callee::Builtin);
                }
                Origin::Node(node) if tree.kind(node).is(FUNCTION) => return Callee::Function(node),
                Origin::Node(class) if tree.kind(class).is(CLASS) => {
                    let constructor = members(tree, value).find(|member| tree.choice(*member) == "constructor");
                    match (constructor, tree.optional(class, Field::SuperClass)) {
                        (Some(constructor), _) => return Callee::Function(constructor),
                        (None, Some(parent)) => value = self.heritage(tree, parent),
                        (None, None) => break,
                    }
                }
                _ => break,
            }
        }
        Callee::Unknown
    }

    pub fn argument_want(&self, tree: &Tree, callee: Callee, index: usize) -> Want {
        let wanted = match callee {
            Callee::Builtin(id) => {
                let parameters = self.catalog.parameters(id);
                parameters.get(index).or(parameters.last().filter(|_| self.catalog.builtin(id).variadic)).copied()
            }
            Callee::Borrowed(id) if index > 0 => Some(self.argument_want(tree, Callee::Builtin(id), index - 1)),
            Callee::Borrowed(id) => match self.catalog.owner(id) {
                Owner::Instance(Type::STRING) if self.catalog.builtin(id).generic => Some(Want::Textual),
                Owner::Instance(of) if !self.catalog.builtin(id).generic => Some(Want::of(of)),
                _ => Some(Want::OBJECT),
            },
            Callee::Function(node) => {
                tree.list(node, Field::Params).nth(index).map(|param| self.pattern_want(tree, param))
            }
            Callee::Fixed(span) => self.catalog.wants.parts(span).get(index).copied(),
            Callee::Unknown => None,
        };
        wanted.unwrap_or(Want::Any)
    }

    /// What may be assigned to a pattern or a target.
    pub fn pattern_want(&self, tree: &Tree, pattern: NodeId) -> Want {
        match tree.kind(pattern) {
            Kind::Identifier => {
                let name = tree.name(pattern);
                let known = self.variable(name).map(|variable| variable.value.of).or_else(|| self.known_type(name));
                Want::of(known.unwrap_or(Type::ANY))
            }
            Kind::ObjectPattern => Want::OBJECT,
            Kind::ArrayPattern => Want::ITERABLE,
            Kind::AssignmentPattern => self.pattern_want(tree, tree.child(pattern, Field::Left)),
            Kind::MemberExpression => {
                let object = self.infer(tree, tree.child(pattern, Field::Object));
                let property =
                    key_of(tree, pattern).and_then(|key| self.catalog.lookup(Owner::Instance(object.of), key));
                match property.and_then(|id| self.catalog.property(id).used(Usage::Set)) {
                    Some(setter) => self.argument_want(tree, Callee::Builtin(setter), 0),
                    None => match self.property_value(tree, object, pattern).unwrap_or_default().of {
                        // A number that an object already owns is often a length.
                        Type::NUMBER if key_of(tree, pattern).is_some() => Want::INDEX,
                        of => Want::of(of),
                    },
                }
            }
            _ => Want::Any,
        }
    }

    /// Whether a value that already exists will do.
    pub fn satisfies(&self, tree: &Tree, value: Value, want: Want) -> bool {
        let (types, wants) = (&self.catalog.types, &self.catalog.wants);
        match want {
            Want::Fresh | Want::Using(_) => true,
            Want::Any => self.frame.guarded || !matches!(value.of, Type::SYMBOL | Type::BIGINT),
            Want::Type(wanted) => types.is(value.of, wanted),
            Want::Numeric => matches!(value.of, Type::NUMBER | Type::BOOLEAN),
            Want::Integer(min, max) => value.origin == Origin::Counter && min <= 0 && max >= 8,
            Want::Textual => matches!(value.of, Type::STRING | Type::NUMBER),
            Want::Key => matches!(value.of, Type::STRING | Type::SYMBOL) || value.origin == Origin::Counter,
            Want::Callback(signature) => {
                self.is_callable(tree, value) && self.accepts(tree, value, wants.parts(signature))
            }
            Want::Constructor => self.is_constructor(tree, value),
            Want::Iterable(element) => types.info(value.of).yields.is_some_and(|yields| {
                element == Span::ANY
                    || yields != Type::ANY && self.satisfies(tree, Value::of(yields), wants.first(element))
            }),
            Want::List(element) => element == Span::ANY && value.of == Type::ARRAY,
            Want::Dictionary(entry) => entry == Span::ANY && value.of == Type::OBJECT,
            Want::OneOf(options) => wants.parts(options).iter().any(|option| self.satisfies(tree, value, *option)),
            Want::Text(_) | Want::Word(_) | Want::Source | Want::Tuple(_) | Want::Record(_) => false,
        }
    }

    pub fn is_callable(&self, tree: &Tree, value: Value) -> bool {
        match value.origin {
            Origin::Builtin(id) => self.catalog.property(id).used(Usage::Call).is_some(),
            _ => value.of == Type::FUNCTION && value.made_by(tree, CLASS).is_none(),
        }
    }

    pub fn is_constructor(&self, tree: &Tree, value: Value) -> bool {
        match value.origin {
            Origin::Builtin(id) => self.catalog.property(id).used(Usage::Construct).is_some(),
            Origin::Node(node) => match tree.kind(node) {
                Kind::FunctionDeclaration | Kind::FunctionExpression => is_plain(tree, node),
                kind => kind.is(CLASS),
            },
            _ => false,
        }
    }

    /// An instance of a class has the type of the built-in that the class extends.
    pub fn instance(&self, tree: &Tree, class: NodeId) -> Value {
        let parent = |class: &NodeId| Some(self.heritage(tree, tree.optional(*class, Field::SuperClass)?));
        let ancestors = std::iter::successors(parent(&class), |value| parent(&value.made_by(tree, CLASS)?));
        let of = match ancestors.take(LONGEST_HERITAGE).last().map(|root| self.callee(tree, root, Usage::Construct)) {
            Some(Callee::Builtin(id)) => match self.catalog.builtin(id).result {
                Result::Type(of) if of.is_object() => of,
                _ => Type::OBJECT,
            },
            _ => Type::OBJECT,
        };
        Value { of, origin: Origin::Instance(class) }
    }

    /// Anything but a name could lead back to the class itself.
    fn heritage(&self, tree: &Tree, parent: NodeId) -> Value {
        if tree.kind(parent) == Kind::Identifier { self.infer(tree, parent) } else { literal_value(tree, parent) }
    }

    /// Whether a function suits a callback's result and parameters.
    fn accepts(&self, tree: &Tree, function: Value, signature: &[Want]) -> bool {
        let suits = |(index, param)| {
            let wanted = self.pattern_want(tree, param);
            wanted == Want::Any || signature.get(index + 1) == Some(&wanted)
        };
        signature[0] == Want::Any
            && match self.callee(tree, function, Usage::Call) {
                Callee::Function(node) => tree.list(node, Field::Params).enumerate().all(suits),
                Callee::Unknown => true,
                _ => self.frame.guarded,
            }
    }

    fn builtin_value(&self, owner: Owner, key: Key) -> Option<Value> {
        let id = self.catalog.lookup(owner, key)?;
        let property = self.catalog.property(id);
        let of = match property.used(Usage::Get).map(|getter| self.catalog.builtin(getter).result) {
            Some(Result::Type(of)) => of,
            Some(_) => Type::ANY,
            None if property.used(Usage::Call).or(property.used(Usage::Construct)).is_some() => Type::FUNCTION,
            None => Type::ANY,
        };
        Some(Value { of, origin: Origin::Builtin(id) })
    }

    fn property_value(&self, tree: &Tree, object: Value, access: NodeId) -> Option<Value> {
        let info = self.catalog.types.info(object.of);
        let Some(key) = key_of(tree, access) else {
            let index = self.infer(tree, tree.child(access, Field::Property));
            // Past the end there is `undefined`, which does as a number but has no methods.
            return info.element.filter(|of| index.of == Type::NUMBER && *of == numeric(*of)).map(Value::of);
        };
        if let Some(member) = members(tree, object).find(|member| key_of(tree, *member) == Some(key)) {
            return Some(member_value(tree, member));
        }
        let own = info.own_keys.iter().find(|(name, _)| Key::Name(*name) == key).map(|(_, of)| Value::of(*of));
        let of_namespace = || match object.origin {
            Origin::Builtin(id) => self.builtin_value(Owner::Property(id), key),
            _ => None,
        };
        of_namespace().or(own).or_else(|| self.builtin_value(Owner::Instance(object.of), key))
    }

    fn result(&self, tree: &Tree, call: NodeId, usage: Usage) -> Value {
        let target = tree.child(call, Field::Callee);
        let (receiver, function) = if tree.kind(target) == Kind::MemberExpression {
            let receiver = self.infer(tree, tree.child(target, Field::Object));
            (receiver, self.property_value(tree, receiver, target).unwrap_or_default())
        } else {
            (Value::ANY, self.infer(tree, target))
        };
        if let Some(class) = function.made_by(tree, CLASS) {
            return self.instance(tree, class);
        }
        match self.callee(tree, function, usage) {
            Callee::Builtin(id) => match self.catalog.builtin(id).result {
                Result::Type(of) => Value::of(of),
                Result::Receiver => Value::of(receiver.of),
                Result::FirstArgument => {
                    tree.optional(call, Field::Arguments).map_or(Value::ANY, |first| self.infer(tree, first))
                }
            },
            _ if usage == Usage::Construct => Value::of(Type::OBJECT),
            Callee::Function(node) => {
                Value::of(match (tree.flag(node, Flag::Async), tree.flag(node, Flag::Generator)) {
                    (true, true) => Type::ASYNC_GENERATOR,
                    (true, false) => Type::PROMISE,
                    (false, true) => Type::GENERATOR,
                    (false, false) => Type::ANY,
                })
            }
            _ => Value::ANY,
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
        Kind::StringLiteral => espalier_ast::Name::from_existing(tree.text(key)).map(Key::Name),
        Kind::MemberExpression if tree.name_of(tree.child(key, Field::Object))? == "Symbol" => match key_of(tree, key)?
        {
            Key::Name(name) => Some(Key::Symbol(name)),
            Key::Symbol(_) => None,
        },
        _ => None,
    }
}

fn is_plain(tree: &Tree, function: NodeId) -> bool {
    !tree.flag(function, Flag::Async) && !tree.flag(function, Flag::Generator)
}

fn literal_value(tree: &Tree, node: NodeId) -> Value {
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

/// What arithmetic on this type gives.
fn numeric(operand: Type) -> Type {
    if operand == Type::BIGINT { Type::BIGINT } else { Type::NUMBER }
}

fn either(one: Value, other: Value) -> Value {
    // The two may differ in whether they can be called or constructed.
    if one.of == other.of && one.of != Type::FUNCTION { Value::of(one.of) } else { Value::ANY }
}
