//! Picks one of the engine's built-ins for a want, and names it.

use espalier_ast::Kind::{self, MemberExpression};
use espalier_ast::{Field, Name, NodeId};

use super::Builder;
use crate::knowledge::{BuiltinId, Form, Key, Owner, PropertyId, Type, Variable, Want};
use crate::model::Feature;
use crate::weights::Pool;

/// How often a method is one of a variable in scope, where any result will do.
const ON_A_VARIABLE: f32 = 0.45;
/// How often a variable with many methods of its own is used as an argument instead.
const AS_ARGUMENT: f32 = 0.15;
/// How many built-ins are looked at for one that suits.
const SEARCH: usize = 12;

impl<'a> Builder<'a> {
    /// A built-in for a want, with the variable that is its receiver, if any.
    pub fn draw_builtin(&mut self, form: Form, want: Want) -> Option<(BuiltinId, Option<Name>)> {
        let catalog = self.catalog;
        if let Some((receiver, methods)) = self.receiver(form, want) {
            return Some((self.draw_from(methods, None)?, Some(receiver)));
        }
        let (gives, argument) = match want {
            Want::Iterable(_) => (*self.rng.choice(&catalog.iterables)?, None),
            Want::Using(name) => (Type::ANY, Some(name)),
            Want::Constructor => (Type::ANY, None),
            _ => (want.usual_type(), None),
        };
        Some((self.draw_from(catalog.producers(gives, form), argument)?, None))
    }

    /// An expression that names a built-in, such as `Math.max` or `[1, 2].map`.
    pub fn builtin_reference(&mut self, kind: Kind, builtin: BuiltinId, receiver: Option<Name>) -> Option<NodeId> {
        self.property_reference(kind, self.catalog.builtin(builtin).property, receiver)
    }

    fn property_reference(&mut self, kind: Kind, id: PropertyId, receiver: Option<Name>) -> Option<NodeId> {
        let property = self.catalog.property(id);
        let node = match (property.owner, property.key) {
            (Owner::Global, Key::Name(name)) => return self.identifier(name),
            (Owner::Global, Key::Symbol(_)) => return None,
            (Owner::Instance(of), _) => self.member_of(kind, receiver, Want::of(of))?.0,
            (Owner::Property(holder), _) => {
                let node = self.tree.add(kind);
                let object =
                    self.put(node, Field::Object, |this| this.property_reference(MemberExpression, holder, None))?;
                self.mark_optional(node, object);
                node
            }
        };
        self.put_key(node, property.key)
    }

    /// The parameter of a built-in that a variable suits.
    pub fn taker(&self, builtin: BuiltinId, name: Name) -> Option<usize> {
        let value = self.scope.variable(name)?.value;
        self.catalog.parameters(builtin).iter().position(|want| self.scope.satisfies(&self.tree, value, *want))
    }

    /// A variable to use a method of, and the methods that it has.
    fn receiver(&mut self, form: Form, want: Want) -> Option<(Name, &'a Pool)> {
        let catalog = self.catalog;
        let methods = |variable: &Variable| catalog.methods(variable.value.of, form.usage);
        // `call` and its kin would pass a function arguments that it was not written for.
        let suits = |this: &Self, variable: &Variable| {
            let is_safe =
                variable.value.of != Type::FUNCTION || this.scope.satisfies(&this.tree, variable.value, Want::FUNCTION);
            methods(variable).total() > 0.0 && (is_safe || this.scope.frame.guarded)
        };
        let variable = match want {
            _ if form.global => return None,
            Want::Using(name) => {
                let variable = self.scope.variable(name).filter(|variable| suits(self, variable))?;
                (!self.chance(AS_ARGUMENT + 1.0 / (1.0 + methods(&variable).total()))).then_some(variable)?
            }
            Want::Fresh | Want::Any if self.chance(ON_A_VARIABLE) => self.pick_variable(suits)?,
            _ => return None,
        };
        Some((variable.name, methods(&variable)))
    }

    /// A built-in that can take the `argument`, if one is given. One that always throws is used only where that is caught.
    fn draw_from(&mut self, pool: &Pool, argument: Option<Name>) -> Option<BuiltinId> {
        self.draw_feature(|this| {
            let id = (0..SEARCH).find_map(|_| {
                let id = pool.draw(&mut this.rng)?;
                let is_safe = this.scope.frame.guarded || this.catalog.builtin(id).succeeds;
                (is_safe && argument.is_none_or(|name| this.taker(id, name).is_some())).then_some(id)
            })?;
            Some((id, this.model.feature(Feature::Builtin(id))))
        })
    }
}
