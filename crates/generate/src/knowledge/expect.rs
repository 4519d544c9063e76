//! What a place expects, and whether a value meets a want.

use espalier_ast::schema::groups::CLASS;
use espalier_ast::{Field, Flag, Kind, NodeId, Tree};

use super::{Callee, Origin, Owner, Scope, Span, Type, Value, Want, key_of};
use crate::description::Usage;

impl Scope<'_> {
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
}

fn is_plain(tree: &Tree, function: NodeId) -> bool {
    !tree.flag(function, Flag::Async) && !tree.flag(function, Flag::Generator)
}
