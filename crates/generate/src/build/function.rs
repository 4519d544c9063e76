//! Functions of every kind: their flags, parameters and bodies.

use espalier_ast::Kind::{self, *};
use espalier_ast::{Field, Flag, KindSet, NodeId, Role};

use super::Builder;
use super::choose::Fit;
use crate::description::Usage;
use crate::knowledge::{Origin, Type, Value, Want};
use crate::names::Purpose;

/// The types that a function asks of its callers, where nothing else decides them.
const PARAMETER_TYPES: [Type; 10] = [
    Type::ANY,
    Type::ANY,
    Type::NUMBER,
    Type::NUMBER,
    Type::NUMBER,
    Type::STRING,
    Type::STRING,
    Type::OBJECT,
    Type::ARRAY,
    Type::FUNCTION,
];

impl Builder<'_> {
    pub fn function(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        let node = self.tree.add(kind);
        if kind != ArrowFunctionExpression {
            self.put_own_name(node, Purpose::Function)?;
        }
        self.finish_function(node, want)
    }

    /// Names a function or a class, as it must be named or as its table says.
    pub fn put_own_name(&mut self, node: NodeId, purpose: Purpose) -> Option<()> {
        let name = self.fresh_name(purpose);
        let is_declaration = matches!(self.tree.kind(node), FunctionDeclaration | ClassDeclaration);
        if is_declaration && self.slot().0 != ExportDefaultDeclaration {
            self.put(node, Field::Id, |this| this.identifier(name))?;
        } else {
            self.put_optional(node, Field::Id, |this| this.identifier(name));
        }
        Some(())
    }

    /// For a getter, `want` is what it gives. For any other function, it is what the function itself must be.
    pub fn finish_function(&mut self, node: NodeId, want: Want) -> Option<NodeId> {
        let (kind, role) = (self.tree.kind(node), self.tree.choice(node));
        let (returns, given) = match want {
            _ if role == "get" => (want, None),
            Want::Callback(signature) => {
                self.catalog.wants.parts(signature).split_first().map(|(first, rest)| (*first, Some(rest)))?
            }
            Want::Constructor => (Want::Any, Some(&[][..])),
            _ => (Want::Any, None),
        };
        let is_clause = kind == FunctionDeclaration && matches!(self.slot().0, IfStatement | LabeledStatement);
        let may_suspend =
            matches!(role, "" | "method") && returns == Want::Any && want != Want::Constructor && !is_clause;
        // A generator that is only a callback would never run.
        let may_yield = may_suspend && kind != ArrowFunctionExpression && (given.is_none() || self.chance(0.2));
        self.draw_flag(node, Flag::Async, may_suspend);
        self.draw_flag(node, Flag::Generator, may_yield);
        self.parameters(node, given)?;
        self.put(node, Field::Body, |this| {
            this.scope.frame.returns = returns;
            let may_be_concise = kind == ArrowFunctionExpression;
            if may_be_concise && !returns.takes_anything() && !this.table().exact && this.rng.bool() {
                return this.expression(returns);
            }
            let kinds =
                if may_be_concise && returns.takes_anything() { KindSet::ALL } else { KindSet::of(&[BlockStatement]) };
            this.choose(Fit::only(kinds), |this, kind| match kind {
                BlockStatement => this.function_body(node),
                _ => this.expression_of(kind, Want::Any),
            })
        })
        .and(Some(node))
    }

    pub fn return_statement(&mut self) -> Option<NodeId> {
        let node = self.tree.add(ReturnStatement);
        match self.scope.frame.returns {
            Want::Any => _ = self.put_optional(node, Field::Argument, |this| this.expression(Want::Any)),
            returns => _ = self.fill(node, Field::Argument, returns)?,
        }
        Some(node)
    }

    pub fn put_directives(&mut self, parent: NodeId) {
        self.put_list(parent, Field::Directives, None, |this, _| this.directive());
    }

    pub fn directive(&mut self) -> Option<NodeId> {
        let node = self.tree.add(Directive);
        self.put(node, Field::Value, |this| this.literal(DirectiveLiteral, Want::Any)).and(Some(node))
    }

    /// `given` are the arguments of a callback.
    fn parameters(&mut self, function: NodeId, given: Option<&[Want]>) -> Option<()> {
        let role = self.tree.choice(function);
        let count = match (role, given) {
            ("get", _) => return Some(()),
            ("set", _) => Some(1),
            (_, Some(given)) if !given.is_empty() => Some(self.rng.usize(1..=given.len())),
            _ => None,
        };
        let count = self.within(function, Field::Params, |this| {
            count.filter(|count| this.table().allows_count(*count)).unwrap_or_else(|| this.draw_count())
        });
        for index in 0..count {
            let is_last = index + 1 == count && role != "set";
            let of = match given {
                _ if role == "set" => Type::ANY,
                Some(given) => given.get(index).map_or(Type::ANY, |want| want.usual_type()),
                None => self.rng.choice(PARAMETER_TYPES)?,
            };
            let is_destructurable = given.is_none() && role != "set";
            self.append(function, Field::Params, |this| {
                this.element_pattern(Role::Binding, of, is_destructurable, is_last)
            })?;
        }
        (role != "set" || count == 1).then_some(())
    }

    fn function_body(&mut self, function: NodeId) -> Option<NodeId> {
        let body = self.tree.add(BlockStatement);
        if self.tree.list(function, Field::Params).all(|param| self.tree.kind(param) == Identifier) {
            self.put_directives(body);
        }
        let is_constructor = self.tree.choice(function) == "constructor";
        let is_derived = is_constructor && self.scope.frame.context.super_call;
        self.within(body, Field::Body, |this| {
            let mut statements = Vec::new();
            if is_derived {
                statements.push(this.expression_statement(Self::super_call).and_then(|call| this.admit(call))?);
            }
            let must_return = this.scope.frame.returns != Want::Any;
            let returns = must_return || !is_constructor && !this.table().exact && this.chance(0.5);
            let count = this.draw_count().saturating_sub(statements.len() + usize::from(returns));
            this.scope.frame.context.can_return = !is_constructor;
            this.statements(count, &mut statements);
            if returns && this.table().allows_count(statements.len() + 1) {
                let last = this.return_statement().and_then(|statement| this.admit(statement));
                statements.extend(if must_return && !this.table().exact { Some(last?) } else { last });
            }
            this.tree.set_list(body, Field::Body, statements);
            Some(body)
        })
    }

    fn super_call(&mut self) -> Option<NodeId> {
        let Origin::Instance(class) = self.scope.frame.this.origin else { return None };
        let parent = self.scope.infer(&self.tree, self.tree.child(class, Field::SuperClass));
        let callee = self.scope.callee(&self.tree, parent, Usage::Construct);
        let node = self.tree.add(CallExpression);
        self.put(node, Field::Callee, |this| Some(this.tree.add(Super)))?;
        // There is no `this` before the call returns.
        self.scope.frame.context.super_property = false;
        self.scope.frame.this = Value::ANY;
        self.arguments(node, callee, None)
    }
}
