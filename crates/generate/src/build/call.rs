//! Calls and `new`: what is called.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::MEMBER;
use espalier_ast::{Field, Name, NodeId, Tree};

use super::Builder;
use super::choose::Fit;
use crate::description::Usage;
use crate::knowledge::{Callee, Form, Key, Owner, Private, Want};
use crate::names::name;
use crate::weights::draw;

/// How often a name that is called is one of the program's own functions, and not a global.
const OWN_FUNCTION: f32 = 0.75;
/// The same for a method.
const OWN_METHOD: f32 = 0.3;
/// How often a generic method is given another receiver.
const BORROWED: f32 = 0.2;

impl Builder<'_> {
    pub fn call(&mut self, kind: Kind, usage: Usage, want: Want) -> Option<NodeId> {
        let node = self.tree.add(kind);
        let mut callee = Callee::Unknown;
        let mut kinds = MEMBER.with(&[Identifier]);
        if matches!(want, Want::Fresh | Want::Any) {
            let others =
                [FunctionExpression, ArrowFunctionExpression, ClassExpression, V8IntrinsicIdentifier, Import, Super];
            kinds = kinds.with(&others);
        }
        let target = self.put(node, Field::Callee, |this| {
            this.choose(Fit::only(kinds), |this, kind| {
                let target;
                (target, callee) = this.callee(kind, usage, want)?;
                Some(target)
            })
        })?;
        self.mark_optional(node, target);
        let given = match (want, callee) {
            (Want::Using(name), Callee::Builtin(id)) if !self.mentions(target, name) => {
                Some((self.taker(id, name)?, name))
            }
            _ => None,
        };
        self.arguments(node, callee, given)
    }

    /// Calls a native that takes such a variable first.
    pub fn native_call_on(&mut self, name: Name) -> Option<NodeId> {
        let value = self.scope.variable(name)?.value;
        let takes = |this: &Self, first: Want| first != Want::Any && this.scope.satisfies(&this.tree, value, first);
        let (native, callee) =
            self.native(|this, parameters| parameters.first().is_some_and(|first| takes(this, *first)))?;
        let call = self.tree.add(CallExpression);
        self.put(call, Field::Callee, |_| Some(native))?;
        self.arguments(call, callee, Some((0, name)))
    }

    /// A callee of one kind, and what it calls.
    fn callee(&mut self, kind: Kind, usage: Usage, want: Want) -> Option<(NodeId, Callee)> {
        let target = match kind {
            V8IntrinsicIdentifier => return self.native(|_, _| true),
            Import => return Some((self.tree.add(kind), Callee::Fixed(self.model.import_parameters))),
            Super => self.scope.frame.context.super_call.then(|| self.tree.add(kind)),
            Identifier | MemberExpression | OptionalMemberExpression => match self.own_callee(kind, usage, want) {
                None => return self.builtin_callee(kind, usage, want),
                own => own,
            },
            ClassExpression if usage == Usage::Call && !self.table().exact => None,
            ArrowFunctionExpression if usage == Usage::Construct && !self.table().exact => None,
            FunctionExpression | ArrowFunctionExpression | ConditionalExpression | SequenceExpression => {
                self.expression_of(kind, if usage == Usage::Call { Want::FUNCTION } else { Want::Constructor })
            }
            _ => self.expression_of(kind, Want::Any),
        }?;
        Some((target, self.scope.callee(&self.tree, self.scope.infer(&self.tree, target), usage)))
    }

    /// Now and then, a function or a method of the program's own. What it returns is not known.
    fn own_callee(&mut self, kind: Kind, usage: Usage, want: Want) -> Option<NodeId> {
        if !want.takes_anything() {
            return None;
        }
        if kind == Identifier {
            return (matches!(want, Want::Using(_)) || self.chance(OWN_FUNCTION))
                .then(|| self.user_function(usage, want))?;
        }
        if usage != Usage::Call || !self.chance(OWN_METHOD) {
            return None;
        }
        let private = self.own_member(kind, |tree: &Tree, private: Private| tree.choice(private.member) == "method");
        // What a parent's methods are called is not known.
        let private = private.filter(|node| self.tree.kind(self.tree.child(*node, Field::Object)) != Super);
        private.or_else(|| self.user_method(kind, want))
    }

    fn builtin_callee(&mut self, kind: Kind, usage: Usage, want: Want) -> Option<(NodeId, Callee)> {
        let (builtin, receiver) = self.draw_builtin(Form { usage, global: kind == Identifier }, want)?;
        let is_method = usage == Usage::Call && matches!(self.catalog.owner(builtin), Owner::Instance(_));
        let is_generic = self.catalog.builtin(builtin).generic;
        if !(is_method && want == Want::Fresh && (is_generic && self.chance(BORROWED) || self.dares())) {
            return Some((self.builtin_reference(kind, builtin, receiver)?, Callee::Builtin(builtin)));
        }
        let node = self.tree.add(kind);
        let method =
            self.put(node, Field::Object, |this| this.builtin_reference(MemberExpression, builtin, receiver))?;
        self.mark_optional(node, method);
        Some((self.put_key(node, Key::Name(name!("call")))?, Callee::Borrowed(builtin)))
    }

    /// One of the engine's natives whose parameters pass the test.
    fn native(&mut self, fits: impl Fn(&Self, &[Want]) -> bool) -> Option<(NodeId, Callee)> {
        let catalog = self.catalog;
        let natives = catalog.natives.iter().filter(|native| fits(self, catalog.wants.parts(native.parameters)));
        let weighted: Vec<_> = natives.map(|native| (native, native.weight)).collect();
        let native = draw(&mut self.rng, weighted.into_iter())?;
        Some((self.tree.add_name(V8IntrinsicIdentifier, native.name), Callee::Fixed(native.parameters)))
    }

    fn user_function(&mut self, usage: Usage, want: Want) -> Option<NodeId> {
        let variable = self.pick_variable(|this, variable| {
            let suits = match usage {
                Usage::Call => this.scope.is_callable(&this.tree, variable.value),
                _ => this.scope.is_constructor(&this.tree, variable.value),
            };
            suits && !matches!(want, Want::Using(name) if name != variable.name)
        })?;
        self.identifier(variable.name)
    }

    fn mentions(&self, root: NodeId, name: Name) -> bool {
        self.tree.any(root, &mut |node| self.tree.kind(node) == Identifier && self.tree.name(node) == name)
    }
}
