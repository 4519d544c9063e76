//! Calls and `new`, with a receiver and arguments that suit what is called.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::MEMBER;
use espalier_ast::{Field, KindSet, Name, NodeId, Place};

use super::Builder;
use super::choose::Fit;
use crate::description::Usage;
use crate::knowledge::{BuiltinId, Callee, Form, Key, Owner, PropertyId, Type, Variable, Want};
use crate::model::Feature;
use crate::names::name;
use crate::weights::draw;

/// How often a method is one of a variable in scope, where any result will do.
const ON_A_VARIABLE: f32 = 0.45;
/// How often a generic method is given another receiver.
const BORROWED: f32 = 0.2;
/// How many built-ins are looked at for one that takes a given variable.
const CONSUMER_SEARCH: usize = 12;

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
                let (target, chosen) = this.callee(kind, usage, want)?;
                let inferred = || this.scope.callee(&this.tree, this.scope.infer(&this.tree, target), usage);
                callee = chosen.unwrap_or_else(inferred);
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

    /// Fills a call's arguments. One of them may be `given`.
    pub fn arguments(&mut self, node: NodeId, callee: Callee, given: Option<(usize, Name)>) -> Option<NodeId> {
        let (least, most) = self.arity(callee);
        let is_fixed = matches!(callee, Callee::Fixed(_));
        let count = match self.rng.u8(..10) {
            0 if !is_fixed && self.dares() => self.rng.usize(..=most + 1),
            0..4 => self.rng.usize(least..=most),
            _ if self.is_crowded() => least,
            _ => most,
        };
        let count = count.max(given.map_or(0, |(index, _)| index + 1));
        let built = self.put_list(node, Field::Arguments, Some(count), |this, index| match given {
            Some((position, name)) if position == index => this.identifier(name),
            _ => {
                let argument = this.expression(this.scope.argument_want(&this.tree, callee, index))?;
                (!is_fixed || this.tree.kind(argument) != SpreadElement).then_some(argument)
            }
        });
        if !matches!(self.scope.argument_want(&self.tree, callee, 0), Want::Text(_)) {
            self.match_subject(node);
        }
        (built >= least.min(count) || !is_fixed && self.table_of(node).field(Field::Arguments).exact_count)
            .then_some(node)
    }

    /// A built-in for a want, with the variable that is its receiver, if any.
    pub fn draw_builtin(&mut self, form: Form, want: Want) -> Option<(BuiltinId, Option<Name>)> {
        let catalog = self.catalog;
        let receiver = match want {
            Want::Using(name) => self.scope.variable(name),
            Want::Fresh | Want::Any if !form.global && self.chance(ON_A_VARIABLE) => {
                self.pick_variable(|_, variable| catalog.methods(variable.value.of, form.usage).total() > 0.0)
            }
            _ => None,
        };
        let gives = match want {
            Want::Iterable(_) => *self.rng.choice(&catalog.iterables)?,
            Want::Constructor => Type::ANY,
            _ => want.usual_type(),
        };
        // `call` and its kin would pass a function arguments that it was not written for.
        let suits = |variable: &Variable| {
            variable.value.of != Type::FUNCTION
                || self.scope.frame.guarded
                || self.scope.satisfies(&self.tree, variable.value, Want::FUNCTION)
        };
        let methods = receiver.filter(suits).map(|variable| catalog.methods(variable.value.of, form.usage));
        let methods = methods.filter(|pool| !form.global && pool.total() > 0.0);
        let passed = match want {
            // An object with few methods of its own is more often an argument.
            Want::Using(name) if methods.is_none_or(|pool| self.chance(0.15 + 1.0 / (1.0 + pool.total()))) => {
                Some(name)
            }
            _ => None,
        };
        let (pool, receiver) = match methods.filter(|_| passed.is_none()) {
            Some(methods) => (methods, receiver.map(|variable| variable.name)),
            None => (catalog.producers(gives, form), None),
        };
        let builtin = self.draw_feature(|this| {
            let (guarded, searches) = (this.scope.frame.guarded, if passed.is_some() { CONSUMER_SEARCH } else { 4 });
            let id = (0..searches).find_map(|_| {
                let id = pool.draw(&mut this.rng)?;
                let takes = passed.is_none_or(|name| this.taker(id, name).is_some());
                (takes && (guarded || catalog.builtin(id).succeeds)).then_some(id)
            })?;
            Some((id, this.model.feature(Feature::Builtin(id))))
        })?;
        Some((builtin, receiver))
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

    /// A callee of one kind, and what it is where inference could not tell.
    fn callee(&mut self, kind: Kind, usage: Usage, want: Want) -> Option<(NodeId, Option<Callee>)> {
        let is_users = want.takes_anything() && self.chance(if kind == Identifier { 0.75 } else { 0.3 });
        let users = match kind {
            Identifier if is_users || matches!(want, Want::Using(_)) => self.user_function(usage, want),
            Identifier => None,
            MemberExpression | OptionalMemberExpression if is_users && usage == Usage::Call => {
                let is_method = |tree: &espalier_ast::Tree, private: crate::knowledge::Private| {
                    tree.choice(private.member) == "method"
                };
                let own = self
                    .own_member(kind, is_method)
                    .filter(|node| self.tree.kind(self.tree.child(*node, Field::Object)) != Super);
                own.or_else(|| self.user_method(kind, want))
            }
            MemberExpression | OptionalMemberExpression => None,
            V8IntrinsicIdentifier => {
                let natives =
                    self.catalog.natives.iter().map(|(name, parameters, weight)| ((*name, *parameters), *weight));
                let (name, parameters) = draw(&mut self.rng, natives)?;
                return Some((self.tree.add_name(kind, name), Some(Callee::Fixed(parameters))));
            }
            Import => return Some((self.tree.add(kind), Some(Callee::Fixed(self.model.import_parameters)))),
            Super => return self.scope.frame.context.super_call.then(|| (self.tree.add(kind), Some(Callee::Unknown))),
            _ => {
                let wanted = if usage == Usage::Call { Want::FUNCTION } else { Want::Constructor };
                let suits = kind != if usage == Usage::Call { ClassExpression } else { ArrowFunctionExpression };
                let wanted = if matches!(
                    kind,
                    FunctionExpression | ArrowFunctionExpression | ConditionalExpression | SequenceExpression
                ) {
                    wanted
                } else {
                    Want::Any
                };
                return Some(((suits || self.table().exact).then(|| self.expression_of(kind, wanted))??, None));
            }
        };
        if let Some(node) = users {
            return Some((node, None));
        }
        let (builtin, receiver) = self.draw_builtin(Form { usage, global: kind == Identifier }, want)?;
        let is_method = usage == Usage::Call && matches!(self.catalog.owner(builtin), Owner::Instance(_));
        let is_generic = self.catalog.builtin(builtin).generic;
        if is_method && matches!(want, Want::Fresh) && (is_generic && self.chance(BORROWED) || self.dares()) {
            let node = self.tree.add(kind);
            let method =
                self.put(node, Field::Object, |this| this.builtin_reference(MemberExpression, builtin, receiver))?;
            self.mark_optional(node, method);
            return Some((self.put_key(node, Key::Name(name!("call")))?, Some(Callee::Borrowed(builtin))));
        }
        Some((self.builtin_reference(kind, builtin, receiver)?, Some(Callee::Builtin(builtin))))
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

    /// The fewest and the most arguments that make sense.
    fn arity(&mut self, callee: Callee) -> (usize, usize) {
        match callee {
            Callee::Builtin(id) => {
                let builtin = self.catalog.builtin(id);
                let repeats = if builtin.variadic { self.rng.usize(..3) } else { 0 };
                (builtin.required, builtin.required.max(self.catalog.parameters(id).len() + repeats))
            }
            Callee::Borrowed(id) => {
                let (least, most) = self.arity(Callee::Builtin(id));
                (least + 1, most + 1)
            }
            Callee::Function(node) => {
                let params = self.tree.list(node, Field::Params);
                let needed = |param: &NodeId| !matches!(self.tree.kind(*param), AssignmentPattern | RestElement);
                let least = params.clone().count() - params.clone().rev().take_while(|param| !needed(param)).count();
                (least, params.count() + usize::from(self.rng.u8(..4) == 0))
            }
            Callee::Fixed(parameters) => {
                (self.catalog.wants.parts(parameters).len(), self.catalog.wants.parts(parameters).len())
            }
            Callee::Unknown => (0, 2),
        }
    }

    /// The parameter of a built-in that a variable suits.
    fn taker(&self, builtin: BuiltinId, name: Name) -> Option<usize> {
        let value = self.scope.variable(name)?.value;
        self.catalog.parameters(builtin).iter().position(|want| self.scope.satisfies(&self.tree, value, *want))
    }

    fn mentions(&self, root: NodeId, name: Name) -> bool {
        self.tree.any(root, &mut |node| self.tree.kind(node) == Identifier && self.tree.name(node) == name)
    }

    /// Where a regular expression meets a string literal in a call, makes the string one that it matches.
    fn match_subject(&mut self, call: NodeId) -> Option<()> {
        let target = self.tree.child(call, Field::Callee);
        let operands = [
            self.tree.kind(target).is(MEMBER).then(|| Place::new(target, Field::Object))?,
            Place::new(call, Field::Arguments),
        ];
        let [receiver, first] = [self.tree.at(operands[0])?, self.tree.at(operands[1])?];
        let (place, other) = match (self.tree.kind(receiver), self.tree.kind(first)) {
            (StringLiteral, Identifier | RegExpLiteral) => (operands[0], first),
            (Identifier | RegExpLiteral, StringLiteral) => (operands[1], receiver),
            _ => return None,
        };
        let regexp = self.scope.infer(&self.tree, other).made_by(&self.tree, KindSet::of(&[RegExpLiteral]))?;
        let subject = self.subject(regexp);
        let subject = self.at(place, |this| this.admit(subject))?;
        self.tree.replace(place, subject);
        Some(())
    }
}
