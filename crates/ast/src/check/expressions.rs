//! Rules for expressions and patterns.

use super::names::has_key;
use super::{Checked, Checker, Site, require};
use crate::schema::groups::{EXPRESSION, MEMBER, PATTERN};
use crate::shape::{OPTIONAL_LINK, PLAIN_KEY};
use crate::{Field, Flag, Kind, NodeId, Role};

impl Checker<'_> {
    #[inline]
    pub(super) fn expression(&mut self, id: NodeId, site: &Site) -> Checked {
        let (tree, context) = (self.tree, &site.context);
        let kind_of = |field| tree.kind(tree.child(id, field));
        match tree.kind(id) {
            Kind::Super if site.field == Field::Callee => {
                require(context.super_call, id, "`super()` cannot be used here")
            }
            Kind::Super => require(context.super_property, id, "`super` cannot be used here"),
            Kind::AwaitExpression => require(context.can_await, id, "`await` cannot be used here"),
            Kind::YieldExpression => {
                let complete = !tree.flag(id, Flag::Delegate) || tree.optional(id, Field::Argument).is_some();
                require(complete, id, "`yield*` needs an argument")?;
                require(context.can_yield, id, "`yield` cannot be used here")
            }
            Kind::MetaProperty => {
                let names = [Field::Meta, Field::Property].map(|field| tree.name(tree.child(id, field)).as_str());
                let exists =
                    names == ["new", "target"] && context.new_target || names == ["import", "meta"] && context.module;
                require(exists, id, "this meta property does not exist here")
            }
            Kind::PrivateName => self.private_name(id, site),
            Kind::TemplateLiteral => self.template(id, site),
            Kind::ObjectExpression => {
                let mut prototypes = tree.list(id, Field::Properties).filter(|&it| {
                    tree.kind(it) == Kind::ObjectProperty && has_key(tree, it, "__proto__") && !tree.is_shorthand(it)
                });
                require(prototypes.nth(1).is_none(), id, "an object sets `__proto__` twice")
            }
            Kind::ObjectProperty | Kind::ClassProperty => self.key(id),
            Kind::UnaryExpression if tree.choice(id) == "delete" => self.delete(tree.child(id, Field::Argument), site),
            Kind::AssignmentExpression => {
                require(!kind_of(Field::Left).is(PATTERN) || tree.choice(id) == "=", id, "only `=` takes a pattern")
            }
            Kind::MemberExpression | Kind::OptionalMemberExpression => {
                let (object, property) = (kind_of(Field::Object), kind_of(Field::Property));
                let fits = match property {
                    Kind::Identifier => true,
                    Kind::PrivateName => !tree.flag(id, Flag::Computed) && object != Kind::Super,
                    _ => tree.flag(id, Flag::Computed),
                };
                require(fits, id, "this property cannot be accessed in this way")?;
                self.chain_link(id, object)
            }
            Kind::OptionalCallExpression => self.chain_link(id, kind_of(Field::Callee)),
            Kind::CallExpression => self.call(id, kind_of(Field::Callee), site),
            Kind::ObjectPattern => self.rest_comes_last(id, Field::Properties),
            Kind::ArrayPattern => self.rest_comes_last(id, Field::Elements),
            Kind::RestElement => {
                let nested = tree.kind(site.parent) == Kind::ObjectPattern && kind_of(Field::Argument).is(PATTERN);
                require(!nested, id, "an object's rest takes no pattern")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn key(&self, member: NodeId) -> Checked {
        let key = self.tree.child(member, Field::Key);
        require(
            self.tree.flag(member, Flag::Computed) || self.tree.kind(key).is(PLAIN_KEY),
            key,
            "this key must be computed",
        )
    }

    pub(super) fn rest_comes_last(&self, id: NodeId, field: Field) -> Checked {
        let mut before_last = self.tree.entries(id, field).iter().rev().skip(1).flatten();
        require(before_last.all(|it| self.tree.kind(*it) != Kind::RestElement), id, "a rest element must come last")
    }

    fn private_name(&mut self, id: NodeId, site: &Site) -> Checked {
        if site.field != Field::Key {
            self.private_uses.push(id);
        }
        require(
            site.field != Field::Left || self.tree.choice(site.parent) == "in",
            id,
            "only `in` takes a private name",
        )
    }

    fn template(&self, id: NodeId, site: &Site) -> Checked {
        let tree = self.tree;
        let alternates = tree.entries(id, Field::Quasis).len() == tree.entries(id, Field::Expressions).len() + 1;
        require(alternates, id, "a template needs a text on both sides of each expression")?;
        let cooked = tree.list(id, Field::Quasis).all(|quasi| tree.texts(quasi).1.is_some());
        require(cooked || site.field == Field::Quasi, id, "only a tagged template may have an invalid escape")
    }

    fn delete(&self, argument: NodeId, site: &Site) -> Checked {
        let tree = self.tree;
        let kind = tree.kind(argument);
        require(kind != Kind::Identifier || !site.context.strict, argument, "strict mode cannot delete a variable")?;
        let private = kind.is(MEMBER) && tree.kind(tree.child(argument, Field::Property)) == Kind::PrivateName;
        require(!private, argument, "a private member cannot be deleted")
    }

    fn chain_link(&self, id: NodeId, base: Kind) -> Checked {
        let in_chain = self.tree.flag(id, Flag::Optional) || base.is(OPTIONAL_LINK);
        require(in_chain || !self.tree.kind(id).is(OPTIONAL_LINK), id, "an optional chain starts with `?.`")
    }

    fn call(&self, id: NodeId, callee: Kind, site: &Site) -> Checked {
        if site.role == Role::Target {
            let is_logical = matches!(self.tree.choice(site.parent), "&&=" | "||=" | "??=");
            let allowed = callee.is(EXPRESSION) && !site.context.strict && !is_logical && site.field != Field::Value;
            require(allowed, id, "this call cannot be assigned to")?;
        }
        if !matches!(callee, Kind::Import | Kind::V8IntrinsicIdentifier) {
            return Ok(());
        }
        let mut arguments = self.tree.list(id, Field::Arguments);
        let count = arguments.clone().count();
        require(callee != Kind::Import || matches!(count, 1 | 2), id, "`import()` takes one argument or two")?;
        require(arguments.all(|it| self.tree.kind(it) != Kind::SpreadElement), id, "this call takes no spread")
    }
}
