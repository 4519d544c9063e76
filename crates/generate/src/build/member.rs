//! Property keys, and the expressions that read or write properties.

use espalier_ast::Kind::{self, *};
use espalier_ast::{Field, Flag, KindSet, Name, NodeId, Tree};

use super::Builder;
use super::choose::Fit;
use crate::description::Usage;
use crate::knowledge::{Callee, Form, Key, Origin, Private, Type, Value, Want, key_of, member_value, members};
use crate::names::name;
use crate::text::TextKind;
use crate::weights::pick;

/// So few that different objects often share them.
fn plain_keys() -> [Name; 6] {
    [name!("a"), name!("b"), name!("c"), name!("d"), name!("e"), name!("m")]
}

impl Builder<'_> {
    /// Reads a property.
    pub fn member(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        if want == Want::Key {
            let symbols = self.catalog.special_keys.iter().filter(|key| matches!(key, Key::Symbol(_)));
            let key = *pick(&mut self.rng, symbols)?;
            return self.key_expression(key);
        }
        let of_builtin = !want.takes_anything() || kind == MemberExpression && self.chance(0.4);
        match of_builtin.then(|| self.builtin_value(kind, want)).flatten() {
            None if want.takes_anything() => self.free_member(kind, want),
            read => read,
        }
    }

    /// A member expression to assign to or to delete, on the given variable if any.
    pub fn member_target(&mut self, object: Option<Name>, allows_private: bool) -> Option<NodeId> {
        let is_field = |tree: &Tree, private: Private| tree.kind(private.member) == ClassPrivateProperty;
        if let Some(node) =
            (allows_private && object.is_none()).then(|| self.own_member(MemberExpression, is_field)).flatten()
        {
            return Some(node);
        }
        let (node, value) = self.member_of(MemberExpression, object, Want::OBJECT)?;
        let setter = self.catalog.methods(value.of, Usage::Set).draw(&mut self.rng);
        let is_sloppy = !self.scope.frame.context.strict || self.scope.frame.guarded;
        let own_keys = &self.catalog.types.info(value.of).own_keys;
        let key = match (self.rng.u8(..10), setter) {
            (0, Some(setter)) if self.scope.frame.guarded => {
                self.catalog.property(self.catalog.builtin(setter).property).key
            }
            (1, _) if is_sloppy && !own_keys.is_empty() => Key::Name(self.rng.choice(own_keys)?.0),
            _ if value.of.is_object() || is_sloppy => return self.put_free_property(node, value, true),
            _ => return None,
        };
        self.put_key(node, key)
    }

    /// A member expression with its object and no property yet, and what that object is.
    pub fn member_of(&mut self, kind: Kind, variable: Option<Name>, want: Want) -> Option<(NodeId, Value)> {
        let node = self.tree.add(kind);
        let object = self.put(node, Field::Object, |this| match variable {
            Some(name) => this.identifier(name),
            None => this.expression(want),
        })?;
        self.mark_optional(node, object);
        Some((node, self.scope.infer(&self.tree, object)))
    }

    /// As often as its `optional` flag says, a link without a `?.` that continues a chain.
    pub fn chain_link(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        if self.draw_flag(node, Flag::Optional, true) {
            return None;
        }
        // The chain starts at a value that is not there, so that what follows cannot throw.
        let start = |this: &mut Self| {
            let (start, _) = this.member_of(OptionalMemberExpression, Some(name!("undefined")), Want::Any)?;
            this.put_free_key(start, false)
        };
        let field = if kind == OptionalMemberExpression { Field::Object } else { Field::Callee };
        self.put(node, field, |this| {
            if this.rng.bool() {
                this.chain_link(OptionalMemberExpression).or_else(|| start(this))
            } else {
                start(this)
            }
        })?;
        if kind == OptionalMemberExpression {
            self.put_free_key(node, false)
        } else {
            self.arguments(node, Callee::Unknown, None)
        }
    }

    /// A chain must start with a `?.`, and its later links may be plain.
    pub fn mark_optional(&mut self, link: NodeId, base: NodeId) {
        if matches!(self.tree.kind(link), OptionalMemberExpression | OptionalCallExpression) {
            let continues = matches!(self.tree.kind(base), OptionalMemberExpression | OptionalCallExpression);
            let is_optional = self.draw_flag(link, Flag::Optional, true) || !continues;
            self.tree.set_flag(link, Flag::Optional, is_optional);
        }
    }

    /// Now and then, `this.#name` or `super.name`, where a class allows them.
    pub fn own_member(&mut self, kind: Kind, fits: impl Fn(&Tree, Private) -> bool) -> Option<NodeId> {
        let has_super = self.scope.frame.context.super_property;
        if !has_super && self.scope.privates.is_empty() || self.rng.bool() && !self.raised().contains(Super) {
            return None;
        }
        let node = self.tree.add(kind);
        if has_super && (self.scope.privates.is_empty() || self.chance(0.25)) {
            self.put(node, Field::Object, |this| Some(this.tree.add(Super)))?;
            return self.put_free_property(node, Value::ANY, true);
        }
        let object = self.put(node, Field::Object, |this| Some(this.tree.add(ThisExpression)))?;
        self.mark_optional(node, object);
        let (this, dares) = (self.scope.frame.this.origin, self.dares());
        let is_own = |tree: &Tree, private: Private| {
            let is_static = tree.flag(private.member, Flag::Static);
            let owner = if is_static { Origin::Node(private.class) } else { Origin::Instance(private.class) };
            dares || this == owner && tree.choice(private.member) != "set" && fits(tree, private)
        };
        self.put(node, Field::Property, |this| this.private_name(is_own)).and(Some(node))
    }

    /// Refers to a private member that passes the test.
    pub fn private_name(&mut self, fits: impl Fn(&Tree, Private) -> bool) -> Option<NodeId> {
        let fitting = self.scope.privates.iter().filter(|private| fits(&self.tree, **private));
        let member = pick(&mut self.rng, fitting)?.member;
        self.private_named(self.tree.name_of(self.tree.child(member, Field::Key))?)
    }

    pub fn private_named(&mut self, name: Name) -> Option<NodeId> {
        let node = self.tree.add(PrivateName);
        self.put(node, Field::Id, |this| this.identifier(name)).and(Some(node))
    }

    /// Gives a member, or a member expression, a constant key.
    pub fn put_key(&mut self, node: NodeId, key: Key) -> Option<NodeId> {
        let field = self.key_field(node);
        let word = match key {
            Key::Name(name) if is_identifier_name(&name) => Some(name),
            _ => None,
        };
        match word {
            Some(name) if !self.draw_flag(node, Flag::Computed, true) => {
                self.put(node, field, |this| this.identifier(name))
            }
            _ => {
                self.tree.set_flag(node, Flag::Computed, true);
                self.put(node, field, |this| this.key_expression(key))
            }
        }
        .and(Some(node))
    }

    /// Gives a member, or a member expression, any key. One that is `written` must not break its object.
    pub fn put_free_key(&mut self, node: NodeId, written: bool) -> Option<NodeId> {
        let field = self.key_field(node);
        let mut computed = self.draw_flag(node, Flag::Computed, true);
        if self.table_of(node).field(field).exact {
            // The user's table picks the kind, and most kinds can only be computed.
            let prefers_plain = !computed;
            self.put(node, field, |this| {
                this.choose(Fit::ANY, |this, kind| {
                    let plain =
                        (prefers_plain || kind == PrivateName).then(|| this.plain_key_of(kind, written)).flatten();
                    computed = plain.is_none();
                    plain.or_else(|| this.expression_of(kind, Want::Any))
                })
            })?;
            self.tree.set_flag(node, Flag::Computed, computed);
            return Some(node);
        }
        for computed in [computed, !computed] {
            self.tree.set_flag(node, Flag::Computed, computed);
            let key = self
                .put(node, field, |this| if computed { this.computed_key(written) } else { this.plain_key(written) });
            if key.is_some() {
                return Some(node);
            }
        }
        None
    }

    /// Keys that the engine gives a meaning to are written only where a later exception would be caught.
    pub fn free_key(&mut self, written: bool) -> Key {
        let is_special = if written { self.dares() } else { self.chance(0.25) };
        let special = is_special.then(|| self.rng.choice(&self.catalog.special_keys)).flatten().copied();
        special.unwrap_or_else(|| Key::Name(plain_keys()[self.rng.usize(..plain_keys().len())]))
    }

    /// A global, a constant or a getter.
    pub fn builtin_value(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        let usage = if want == Want::Constructor { Usage::Construct } else { Usage::Get };
        let (builtin, receiver) = self.draw_builtin(Form { usage, global: kind == Identifier }, want)?;
        self.builtin_reference(kind, builtin, receiver)
    }

    /// A method of an object literal or a class, on a variable that holds one.
    pub fn user_method(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        let methods = |tree, value| members(tree, value).filter(|member| is_method(tree, *member));
        let variable = match want {
            Want::Using(name) => self.scope.variable(name)?,
            _ => self.pick_variable(|this, variable| {
                members(&this.tree, variable.value).any(|member| is_method(&this.tree, member))
            })?,
        };
        let candidates = methods(&self.tree, variable.value);
        let key = key_of(&self.tree, pick(&mut self.rng, candidates)?)?;
        let (node, _) = self.member_of(kind, Some(variable.name), want)?;
        self.put_key(node, key)
    }

    fn free_member(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        let variable = match want {
            Want::Using(name) => Some(name),
            _ => None,
        };
        if let Some(node) = variable.is_none().then(|| self.own_member(kind, |_, _| true)).flatten() {
            return Some(node);
        }
        let of_object = if kind == OptionalMemberExpression { Want::Any } else { Want::OBJECT };
        let (node, value) = self.member_of(kind, variable, of_object)?;
        let is_safe = variable.is_none() || value.of.has_properties() || self.scope.frame.guarded;
        is_safe.then(|| self.put_free_property(node, value, false))?
    }

    /// Prefers the elements and keys that the object is known to have.
    fn put_free_property(&mut self, node: NodeId, object: Value, written: bool) -> Option<NodeId> {
        let info = self.catalog.types.info(object.of);
        if self.table_of(node).field(Field::Property).exact {
            return self.put_free_key(node, written);
        }
        if self.chance(if info.element.is_some() { 0.7 } else { 0.15 })
            && self.table_of(node).allows_flag(Flag::Computed, true)
        {
            self.tree.set_flag(node, Flag::Computed, true);
            return self.fill(node, Field::Property, Want::INDEX).and(Some(node));
        }
        let variable = self.tree.name_of(self.tree.child(node, Field::Object));
        let observed =
            variable.into_iter().flat_map(|name| self.scope.observations.keys_of(name)).map(|key| Key::Name(*key));
        let own = info.own_keys.iter().filter(|_| !written).map(|(name, _)| Key::Name(*name));
        let known =
            members(&self.tree, object).filter_map(|member| key_of(&self.tree, member)).chain(own).chain(observed);
        match pick(&mut self.rng, known.map(Some).chain([None])).flatten() {
            Some(key) => self.put_key(node, key),
            None => self.put_free_key(node, written),
        }
    }

    fn key_field(&self, node: NodeId) -> Field {
        if self.tree.kind(node).slot(Field::Key).is_some() { Field::Key } else { Field::Property }
    }

    pub fn key_expression(&mut self, key: Key) -> Option<NodeId> {
        match key {
            Key::Name(name) => Some(self.string(&espalier_ast::string::escape(&name))),
            Key::Symbol(name) => {
                let (node, _) = self.member_of(MemberExpression, Some(name!("Symbol")), Want::Any)?;
                self.put_key(node, Key::Name(name))
            }
        }
    }

    fn computed_key(&mut self, written: bool) -> Option<NodeId> {
        if written && self.rng.bool() {
            let key = self.free_key(written);
            return self.key_expression(key);
        }
        self.expression(if written && !self.scope.frame.guarded { Want::INDEX } else { Want::Key })
    }

    fn plain_key(&mut self, written: bool) -> Option<NodeId> {
        let fit = Fit::only(KindSet::of(&[Identifier, NumericLiteral])).rarely(&[StringLiteral, BigIntLiteral]);
        self.choose(fit, |this, kind| this.plain_key_of(kind, written))
    }

    fn plain_key_of(&mut self, kind: Kind, written: bool) -> Option<NodeId> {
        match kind {
            Identifier => {
                let (Key::Name(name) | Key::Symbol(name)) = self.free_key(written);
                is_identifier_name(&name).then(|| self.identifier(name))?
            }
            PrivateName => self.private_name(|_, _| true),
            _ if self.slot().1 == Field::Property => None,
            NumericLiteral | BigIntLiteral => self.literal(kind, Want::Key),
            StringLiteral => self.literal(kind, Want::Text(TextKind::Word)),
            _ => None,
        }
    }
}

fn is_method(tree: &Tree, member: NodeId) -> bool {
    member_value(tree, member).of == Type::FUNCTION && key_of(tree, member).is_some()
}

fn is_identifier_name(name: &str) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'$');
    name.bytes().next().is_some_and(is_letter) && name.bytes().all(|byte| is_letter(byte) || byte.is_ascii_digit())
}
