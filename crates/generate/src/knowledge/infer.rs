//! The likely value of an expression. It is a guess: a wrong one costs an exception, nothing more.

use espalier_ast::schema::groups::{CLASS, FUNCTION};
use espalier_ast::{Field, Flag, Kind, NodeId, Tree};

use super::catalog::Gives;
use super::value::literal_value;
use super::{BuiltinId, Key, Origin, Owner, Scope, Span, Type, Value, key_of, member_value, members};
use crate::description::Usage;

/// A class that extends itself, through a shadowed name, must not hang the search for its constructor.
const LONGEST_HERITAGE: usize = 8;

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

    /// An instance of a class has the type of the built-in that the class extends.
    pub fn instance(&self, tree: &Tree, class: NodeId) -> Value {
        let parent = |class: &NodeId| Some(self.heritage(tree, tree.optional(*class, Field::SuperClass)?));
        let ancestors = std::iter::successors(parent(&class), |value| parent(&value.made_by(tree, CLASS)?));
        let of = match ancestors.take(LONGEST_HERITAGE).last().map(|root| self.callee(tree, root, Usage::Construct)) {
            Some(Callee::Builtin(id)) => match self.catalog.builtin(id).result {
                Gives::Type(of) if of.is_object() => of,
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

    fn builtin_value(&self, owner: Owner, key: Key) -> Option<Value> {
        let id = self.catalog.lookup(owner, key)?;
        let property = self.catalog.property(id);
        let of = match property.used(Usage::Get).map(|getter| self.catalog.builtin(getter).result) {
            Some(Gives::Type(of)) => of,
            Some(_) => Type::ANY,
            None if property.used(Usage::Call).or(property.used(Usage::Construct)).is_some() => Type::FUNCTION,
            None => Type::ANY,
        };
        Some(Value { of, origin: Origin::Builtin(id) })
    }

    pub(super) fn property_value(&self, tree: &Tree, object: Value, access: NodeId) -> Option<Value> {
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
                Gives::Type(of) => Value::of(of),
                Gives::Receiver => Value::of(receiver.of),
                Gives::FirstArgument => {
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

/// What arithmetic on this type gives.
fn numeric(operand: Type) -> Type {
    if operand == Type::BIGINT { Type::BIGINT } else { Type::NUMBER }
}

fn either(one: Value, other: Value) -> Value {
    // The two may differ in whether they can be called or constructed.
    if one.of == other.of && one.of != Type::FUNCTION { Value::of(one.of) } else { Value::ANY }
}
