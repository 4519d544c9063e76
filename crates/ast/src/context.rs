//! What the language allows at one place in a tree.

use crate::schema::groups::{CLASS, CLASS_FIELD, FUNCTION, LOOP, METHOD};
use crate::{Field, Flag, Kind, NodeId, Tree};

/// The grammar's parameters at one place. Generation and the early-error check share it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    pub strict: bool,
    pub module: bool,
    /// `await` is a keyword here, even where it may not be used, as in an async function's parameters.
    pub await_reserved: bool,
    /// The same for `yield`.
    pub yield_reserved: bool,
    pub can_await: bool,
    pub can_yield: bool,
    pub can_return: bool,
    /// Without a label.
    pub can_break: bool,
    pub can_continue: bool,
    pub super_property: bool,
    pub super_call: bool,
    pub new_target: bool,
    /// `arguments` is an error in a class field's initialiser and in a static block.
    pub arguments_forbidden: bool,
    /// The nearest class has an `extends` clause.
    derived: bool,
}

impl Context {
    /// The context of what stands in `field` of `parent`, given that `parent` stands in this one.
    /// The `Program` stands in the default context.
    ///
    /// It reads only the parent's properties and earlier fields, so it serves while a tree is being built.
    #[inline]
    #[must_use]
    pub fn enter(mut self, tree: &Tree, parent: NodeId, field: Field) -> Self {
        let kind = tree.kind(parent);
        match (kind, field) {
            (Kind::Program, _) => {
                self.module = tree.is_module();
                self.strict = self.module || tree.has_use_strict(parent);
                (self.can_await, self.await_reserved) = (self.module, self.module);
            }
            (Kind::BlockStatement, Field::Body) => self.strict |= tree.has_use_strict(parent),
            (Kind::SwitchStatement, Field::Cases) => self.can_break = true,
            (Kind::StaticBlock, _) => self = Self { await_reserved: true, ..self.in_initializer() },
            (_, Field::Value) if kind.is(CLASS_FIELD) => self = self.in_initializer(),
            (_, Field::Body) if kind.is(LOOP) => (self.can_break, self.can_continue) = (true, true),
            (_, Field::Params | Field::Body) if kind.is(FUNCTION) => self = self.in_function(tree, parent, field),
            _ if kind.is(CLASS) => {
                self.strict = true;
                if field == Field::Body {
                    self.derived = tree.optional(parent, Field::SuperClass).is_some();
                }
            }
            _ => {}
        }
        self
    }

    /// What a function or an initialiser with a `this` of its own keeps from around it.
    fn inherited(self) -> Self {
        Self {
            strict: self.strict,
            module: self.module,
            await_reserved: self.module,
            new_target: true,
            ..Self::default()
        }
    }

    fn in_initializer(self) -> Self {
        Self { super_property: true, arguments_forbidden: true, ..self.inherited() }
    }

    fn in_function(self, tree: &Tree, function: NodeId, field: Field) -> Self {
        let kind = tree.kind(function);
        let (is_async, is_generator) = (tree.flag(function, Flag::Async), tree.flag(function, Flag::Generator));
        let in_body = field == Field::Body;
        let outer = match kind {
            Kind::ArrowFunctionExpression if in_body => {
                Self { await_reserved: self.module, yield_reserved: false, ..self }
            }
            Kind::ArrowFunctionExpression => self,
            _ => Self {
                super_property: kind.is(METHOD),
                super_call: self.derived && tree.choice(function) == "constructor",
                ..self.inherited()
            },
        };
        Self {
            await_reserved: outer.await_reserved || is_async,
            yield_reserved: outer.yield_reserved || is_generator,
            can_await: is_async && in_body,
            can_yield: is_generator && in_body,
            can_return: in_body,
            can_break: false,
            can_continue: false,
            ..outer
        }
    }
}

impl Tree {
    /// Whether a `Program` or a `BlockStatement` has the `"use strict"` directive.
    pub fn has_use_strict(&self, id: NodeId) -> bool {
        // `check` asks before it knows that the directives follow the schema.
        let is_use_strict = |(_, value)| self.kind(value) == Kind::DirectiveLiteral && self.text(value) == "use strict";
        self.list(id, Field::Directives).any(|directive| self.children(directive).any(is_use_strict))
    }
}
