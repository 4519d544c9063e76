//! Loops that end: each counts to a small bound, in its head or else at the start of its body.

use espalier_ast::Kind::{self, *};
use espalier_ast::{Field, Flag, KindSet, Name, NodeId, Role};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::{Type, Want};
use crate::names::Purpose;

const MOST_ROUNDS: u8 = 6;

impl Builder<'_> {
    pub fn loop_statement(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        if matches!(kind, ForInStatement | ForOfStatement) {
            self.walking_head(node)?;
            return self.put(node, Field::Body, |this| this.statement(Want::Fresh, true)).and(Some(node));
        }
        let counter = self.fresh_name(Purpose::Counter);
        let (is_declared, is_stepped) =
            if kind == ForStatement { self.counting_head(node, counter) } else { (false, false) };
        let (can_count, mut counts, mut ends) = (is_declared || self.can_hoist(), false, false);
        let test = |this: &mut Self| {
            this.choose(
                if can_count { Fit::ANY } else { Fit::only(KindSet::of(&[BooleanLiteral, NullLiteral])) },
                |this, kind| {
                    let bound = (kind == BinaryExpression && can_count)
                        .then(|| this.bound(counter, !is_stepped, true))
                        .flatten();
                    let bound = bound.and_then(|bound| this.admit(bound));
                    let test = bound.or_else(|| this.expression_of(kind, Want::Any))?;
                    if kind == BooleanLiteral && this.table_of(test).allows_flag(Flag::Value, false) {
                        this.tree.set_flag(test, Flag::Value, false);
                    }
                    counts = bound.is_some();
                    ends =
                        counts || kind == NullLiteral || kind == BooleanLiteral && !this.tree.flag(test, Flag::Value);
                    Some(test)
                },
            )
        };
        match kind {
            ForStatement => ends &= self.put_optional(node, Field::Test, test).is_some(),
            _ => _ = self.put(node, Field::Test, test)?,
        }
        self.put(node, Field::Body, |this| {
            let fit = Fit::only(if ends { KindSet::ALL } else { KindSet::of(&[BlockStatement]) });
            this.choose(fit.rarely(if ends { &[ThrowStatement] } else { &[] }), |this, kind| {
                let body = this.statement_of(kind, Want::Fresh)?;
                if !ends && kind == BlockStatement {
                    counts = can_count && this.put_guard(body, counter).is_some();
                    ends =
                        !counts && this.append(body, Field::Body, |this| Some(this.tree.add(BreakStatement))).is_some();
                }
                // A user who dictates the loop's shape gets it, even if it may not end.
                (ends || counts || this.table().exact).then_some(body)
            })
        })?;
        if !is_declared && (counts || is_stepped) {
            let declaration = self.counter_declaration(counter)?;
            self.hoisted.push(declaration);
        }
        Some(node)
    }

    /// Whether the nearest list of statements takes a declaration that nobody drew.
    fn can_hoist(&self) -> bool {
        let tables = self.steering.tables(self.tables);
        let mut slots = self.path.iter().rev().map(|place| (self.tree.kind(place.parent), place.field));
        let list = slots.find(|(kind, field)| {
            kind.field(*field).is_some_and(|spec| spec.is_list() && spec.accepts.contains(VariableDeclaration))
        });
        list.map(|(kind, field)| tables.node(kind).field(field))
            .is_some_and(|table| !table.exact && table.allowed.contains(VariableDeclaration))
    }

    fn walking_head(&mut self, node: NodeId) -> Option<NodeId> {
        let walks_keys = self.tree.kind(node) == ForInStatement;
        let can_await = self.scope.frame.context.can_await;
        self.draw_flag(node, Flag::Await, !walks_keys && can_await);
        let right = self.fill(node, Field::Right, if walks_keys { Want::OBJECT } else { Want::ITERABLE })?;
        let yields = self.catalog.types.info(self.scope.infer(&self.tree, right).of).yields;
        let of = if walks_keys { Type::STRING } else { yields.unwrap_or(Type::ANY) };
        self.put(node, Field::Left, |this| {
            this.choose(Fit::ANY.rarely(&[ObjectPattern, ArrayPattern]), |this, kind| match kind {
                VariableDeclaration => {
                    let may_dispose = !walks_keys && this.scope.frame.guarded;
                    let fits =
                        |keyword: &str| !keyword.ends_with("using") || may_dispose && (keyword == "using" || can_await);
                    let declaration = this.declaration(fits, Some(1), |this, declarator, keyword| {
                        this.put(declarator, Field::Id, |this| match keyword.ends_with("using") {
                            true => this.pattern_of(Identifier, Role::Binding, of),
                            false => this.pattern_for(Role::Binding, of),
                        })
                    })?;
                    (this.tree.entries(declaration, Field::Declarations).len() == 1).then_some(declaration)
                }
                _ => this.pattern_of(kind, Role::Target, of),
            })
        })
    }

    /// Fills `init` and `update`, and says whether they declare and step the counter.
    fn counting_head(&mut self, node: NodeId, counter: Name) -> (bool, bool) {
        let (mut is_declared, mut is_stepped) = (false, false);
        let init = self.put_optional(node, Field::Init, |this| {
            this.choose(Fit::ANY, |this, kind| {
                let declaration = (kind == VariableDeclaration).then(|| this.counter_declaration(counter)).flatten();
                let declaration = declaration.and_then(|declaration| this.admit(declaration));
                is_declared = declaration.is_some();
                match kind {
                    VariableDeclaration => declaration.or_else(|| this.variable_declaration(Want::Fresh)),
                    _ => this.expression_of(kind, Want::Fresh),
                }
            })
        });
        is_declared &= init.is_some();
        let update = self.put_optional(node, Field::Update, |this| {
            this.choose(Fit::ANY, |this, kind| {
                let step = (kind == UpdateExpression && (is_declared || this.can_hoist()))
                    .then(|| this.step(counter))
                    .flatten()
                    .and_then(|step| this.admit(step));
                is_stepped = step.is_some();
                step.or_else(|| this.expression_of(kind, Want::Fresh))
            })
        });
        (is_declared, is_stepped && update.is_some())
    }

    fn counter_declaration(&mut self, counter: Name) -> Option<NodeId> {
        let fits = |keyword: &str| keyword == "let" || keyword == "var";
        self.declaration(fits, Some(1), |this, declarator, _| {
            let is_first = this.place().index == 0;
            let name = if is_first { counter } else { this.fresh_name(Purpose::Variable) };
            this.put(declarator, Field::Id, |this| this.identifier(name))?;
            this.put(declarator, Field::Init, |this| this.number(0.0))
        })
    }

    fn step(&mut self, counter: Name) -> Option<NodeId> {
        let node = self.tree.add(UpdateExpression);
        self.draw_flag(node, Flag::Prefix, true);
        self.put(node, Field::Argument, |this| this.identifier(counter)).and(Some(node))
    }

    /// A comparison of the counter that is true, or else false, until the loop should end.
    fn bound(&mut self, counter: Name, steps: bool, while_running: bool) -> Option<NodeId> {
        let node = self.tree.add(BinaryExpression);
        let operator = self.draw_choice(node, |operator| matches!(operator, "<" | "<=" | ">" | ">="))?;
        let (near, far) = if operator.starts_with('<') == while_running {
            (Field::Left, Field::Right)
        } else {
            (Field::Right, Field::Left)
        };
        let rounds = self.rng.u8(1..=MOST_ROUNDS);
        self.put(node, near, |this| if steps { this.step(counter) } else { this.identifier(counter) })?;
        self.put(node, far, |this| this.number(rounds.into())).and(Some(node))
    }

    /// Starts a block with `if (counter++ > 3) break;`.
    fn put_guard(&mut self, block: NodeId, counter: Name) -> Option<()> {
        let guard = self.within(block, Field::Body, |this| {
            let node = this.tree.add(IfStatement);
            this.put(node, Field::Test, |this| this.bound(counter, true, false))?;
            this.put(node, Field::Consequent, |this| Some(this.tree.add(BreakStatement)))?;
            let has_room = this.table().allows_count(this.tree.entries(block, Field::Body).len() + 1);
            this.admit(node).filter(|_| has_room)
        })?;
        self.tree.splice(espalier_ast::Place::new(block, Field::Body), 0, [guard]);
        Some(())
    }
}
