//! Source text for `eval` and its kin. This is the only way in which invalid syntax reaches an engine.

use espalier_ast::string::escape;
use espalier_ast::{Field, Flag, Kind, NodeId, Place, print_node};

use super::Builder;
use crate::knowledge::Want;
use crate::names::name;
use crate::text;

/// Names that some context reserves, and so early errors hang on.
const TOUCHY_NAMES: [&str; 16] = [
    "eval",
    "arguments",
    "yield",
    "await",
    "let",
    "async",
    "static",
    "of",
    "get",
    "constructor",
    "prototype",
    "__proto__",
    "enum",
    "using",
    "implements",
    "undefined",
];

impl Builder<'_> {
    /// A valid program.
    pub fn source(&mut self) -> Option<String> {
        let program = self.source_tree(|this, list| {
            let count = this.rng.usize(1..=2);
            this.statements(count, list);
        })?;
        let printed = print_node(&self.tree, program);
        Some(if self.chance(0.3) { text::respell(&mut self.rng, &printed) } else { printed })
    }

    /// A literal with a program that is nearly valid: it breaks an early-error rule, or its text is damaged.
    pub fn broken_source(&mut self) -> Option<NodeId> {
        let way = self.rng.u8(..4);
        let program = self.source_tree(|this, list| {
            if way == 0 {
                let context = &mut this.scope.frame.context;
                (context.can_await, context.can_yield, context.can_return, context.can_break) =
                    (true, true, true, true);
                (context.can_continue, context.super_property, context.super_call) = (true, true, true);
                (context.new_target, context.module) = (true, this.rng.bool());
            }
            // The syntax with the most rules is rare in other programs.
            let kind = *this.rng.choice(Kind::ALL).expect("there are kinds");
            this.push_statement(list, |this| this.statement_around(kind).or_else(|| this.statement(Want::Fresh, true)));
        })?;
        if way == 1 {
            (0..self.rng.usize(1..4)).for_each(|_| self.break_a_rule(program).unwrap_or_default());
        }
        let prologue = if self.chance(0.25) { "'use strict';" } else { "" };
        let mut source = escape(&format!("{prologue}{}", print_node(&self.tree, program)));
        if way > 1 {
            source = text::damage(&mut self.rng, &source);
        }
        Some(self.string(&source))
    }

    /// A `Program` node outside the tree's own, whose statements see what the place's `eval` would.
    pub fn source_tree(&mut self, build: impl FnOnce(&mut Self, &mut Vec<NodeId>)) -> Option<NodeId> {
        let Place { parent, field, .. } = self.place();
        let is_argument = self.tree.kind(parent) == Kind::CallExpression && field == Field::Arguments;
        let is_direct = is_argument && self.tree.name_of(self.tree.child(parent, Field::Callee)) == Some(name!("eval"));
        let (program, mut list) = (self.tree.add(Kind::Program), Vec::new());
        let outer = self.scope.frame;
        self.within(program, Field::Body, |this| {
            this.scope.restart(outer, is_direct);
            build(this, &mut list);
        });
        self.tree.set_list(program, Field::Body, list.iter().copied());
        (!list.is_empty()).then_some(program)
    }

    fn statement_around(&mut self, kind: Kind) -> Option<NodeId> {
        use espalier_ast::schema::groups::{CLASS_MEMBER, EXPRESSION, PATTERN};
        match kind {
            _ if kind.is(EXPRESSION) => self.expression_statement(|this| this.expression_of(kind, Want::Fresh)),
            _ if kind.is(CLASS_MEMBER) => self.class(Kind::ClassDeclaration),
            _ if kind.is(PATTERN) => self.function(Kind::FunctionDeclaration, Want::Fresh),
            _ => Kind::Program
                .field(Field::Body)?
                .accepts
                .contains(kind)
                .then(|| self.statement_of(kind, Want::Fresh))?,
        }
    }

    fn break_a_rule(&mut self, program: NodeId) -> Option<()> {
        let mut nodes = Vec::new();
        self.tree.walk(program, &mut |_, node| {
            let kind = self.tree.kind(node);
            if kind == Kind::Identifier || kind.spec().choice.is_some() || kind.spec().flags.contains(&Flag::Async) {
                nodes.push(node);
            }
        });
        let (node, other) = (*self.rng.choice(&nodes)?, *self.rng.choice(&nodes)?);
        let spec = self.tree.kind(node).spec();
        match spec.choice {
            _ if self.tree.kind(node) == Kind::Identifier => {
                let duplicate = self.tree.name_of(other).filter(|_| self.rng.bool());
                self.tree.set_name(node, duplicate.or(self.rng.choice(TOUCHY_NAMES).map(Into::into))?);
            }
            Some(choice) if spec.flags.is_empty() || self.rng.bool() => {
                self.tree.set_choice(node, self.rng.choice(choice.values)?)
            }
            _ => {
                let flag = *self.rng.choice(spec.flags).filter(|flag| **flag != Flag::Computed)?;
                self.tree.set_flag(node, flag, !self.tree.flag(node, flag));
            }
        }
        Some(())
    }
}
