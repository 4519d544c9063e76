//! Statements, and lists of them.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::{IMPORT_OR_EXPORT, LOOP};
use espalier_ast::{Field, KindSet, NodeId, Role};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::{Type, Want};
use crate::names::Purpose;
use crate::weights::pick;

const ABRUPT: [Kind; 3] = [ReturnStatement, BreakStatement, ContinueStatement];
/// Statements that can do something with a given variable.
const USING: KindSet = KindSet::of(&[ExpressionStatement, VariableDeclaration, TryStatement]);

impl Builder<'_> {
    /// Adds about `count` statements to a list, and declares what they declare.
    pub fn statements(&mut self, count: usize, list: &mut Vec<NodeId>) {
        let end = list.len() + count;
        for remaining in (0..count).rev() {
            let before = list.len();
            if before >= end {
                break;
            }
            self.next_statements(remaining == 0, list);
            if self.table().exact_count {
                list.truncate(end);
            }
        }
    }

    /// Adds an idiom or a statement, and then uses what that declared.
    pub fn next_statements(&mut self, is_last: bool, list: &mut Vec<NodeId>) {
        let is_free = !self.table().exact && !self.is_crowded();
        if is_free && self.make_a_wish(list).is_some() {
            return;
        }
        let share = self.model.config.program.idiom_share / (1 + 3 * self.scope.frame.nesting) as f32;
        if is_free && self.chance(share) && self.idiom_statements(list).is_some() {
            return;
        }
        let known = self.scope.variables().len();
        self.push_statement(list, |this| this.statement(Want::Fresh, is_last));
        let Some(newest) = self.scope.variables().get(known).copied().filter(|_| is_free) else { return };
        // A function that is never called reaches only the parser.
        let mut odds = match newest.value.of {
            Type::FUNCTION => 0.95,
            of if of.is_object() => 0.5,
            _ => 0.1,
        };
        let mut used = newest;
        while self.chance(odds) {
            let known = self.scope.variables().len();
            self.push_statement(list, |this| this.statement(Want::Using(used.name), false));
            let result = self.scope.variables().get(known).copied().filter(|result| result.value.of.is_object());
            odds = if used.value.of == Type::FUNCTION && result.is_some() { 0.8 } else { 0.35 };
            used = result.unwrap_or(used);
        }
    }

    /// Adds one statement to a list, after any declarations that it needs.
    pub fn push_statement(
        &mut self,
        list: &mut Vec<NodeId>,
        build: impl FnOnce(&mut Self) -> Option<NodeId>,
    ) -> Option<()> {
        let (hoisted, start) = (self.hoisted.len(), list.len());
        let statement = build(self);
        list.extend(self.hoisted.drain(hoisted..).chain(statement));
        if statement.is_none() || !list[start..].iter().all(|node| self.admit(*node).is_some()) {
            list.truncate(start);
            return None;
        }
        list[start..].iter().for_each(|node| self.scope.declare(&self.tree, *node));
        Some(())
    }

    /// A statement for a place that holds only one, where nothing can be declared before it.
    pub fn lone_statement(&mut self) -> Option<NodeId> {
        let hoisted = self.hoisted.len();
        self.statement(Want::Fresh, true).filter(|_| self.hoisted.split_off(hoisted).is_empty())
    }

    /// `want` is `Fresh`, or names the variable to use. Only the last of a list may well jump away.
    pub fn statement(&mut self, want: Want, is_last: bool) -> Option<NodeId> {
        let fit = self.statement_fit(is_last);
        let fit =
            if want == Want::Fresh { fit } else { Fit { usual: USING, rare: fit.rare.intersection(USING), ..fit } };
        self.choose(fit, |this, kind| this.statement_of(kind, want))
    }

    fn statement_fit(&self, is_last: bool) -> Fit {
        match (is_last, self.scope.frame.guarded) {
            (true, true) => Fit::ANY.favour(&[ThrowStatement]).rarely(&[TryStatement]),
            (true, false) => Fit::ANY.rarely(&[ThrowStatement]),
            (false, true) => Fit::ANY.rarely(&ABRUPT).rarely(&[ThrowStatement, TryStatement]),
            (false, false) => Fit::ANY.rarely(&ABRUPT).rarely(&[ThrowStatement]),
        }
    }

    pub fn statement_of(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        let (parent, field) = self.slot();
        let is_clause = !parent.field(field)?.is_list() && !parent.is(IMPORT_OR_EXPORT);
        match kind {
            ExpressionStatement => self.expression_statement(|this| this.expression(want)),
            VariableDeclaration => self.variable_declaration(want),
            FunctionDeclaration if is_clause && !self.allows_function_clause() => None,
            FunctionDeclaration => self.function(kind, Want::Fresh),
            ClassDeclaration => self.class(kind),
            BlockStatement => self.block(),
            ReturnStatement => self.return_statement(),
            TryStatement => self.try_statement(want),
            SwitchStatement => self.switch_statement(),
            BreakStatement | ContinueStatement => self.jump(kind),
            _ if kind.is(LOOP) => self.loop_statement(kind),
            _ if kind.is(IMPORT_OR_EXPORT) => self.scope.frame.context.module.then(|| self.module_item(kind))?,
            _ => self.simple_statement(kind),
        }
    }

    pub fn expression_statement(&mut self, build: impl FnOnce(&mut Self) -> Option<NodeId>) -> Option<NodeId> {
        let node = self.tree.add(ExpressionStatement);
        self.put(node, Field::Expression, build).and(Some(node))
    }

    pub fn block(&mut self) -> Option<NodeId> {
        let node = self.tree.add(BlockStatement);
        self.put_statements(node, Field::Body);
        Some(node)
    }

    pub fn put_statements(&mut self, parent: NodeId, field: Field) {
        let mut list = Vec::new();
        self.within(parent, field, |this| {
            let count = this.draw_count();
            this.statements(count, &mut list);
        });
        self.tree.set_list(parent, field, list);
    }

    pub fn switch_case(&mut self) -> Option<NodeId> {
        let switch = self.place().parent;
        let has_default =
            self.tree.list(switch, Field::Cases).any(|case| self.tree.optional(case, Field::Test).is_none());
        let want = Want::of(self.scope.infer(&self.tree, self.tree.child(switch, Field::Discriminant)).of);
        let test = |this: &mut Self| this.expression(if want == Want::NUMBER { Want::Integer(0, 3) } else { want });
        let node = self.tree.add(SwitchCase);
        if self.put_optional(node, Field::Test, test).is_none() && has_default {
            self.put(node, Field::Test, test)?;
        }
        self.put_statements(node, Field::Consequent);
        Some(node)
    }

    /// Sloppy code may declare a function in an `if`, or under labels that stand in a list.
    fn allows_function_clause(&self) -> bool {
        let kind_of = |place: &espalier_ast::Place| self.tree.kind(place.parent);
        let outside_labels = self.path.iter().rev().find(|place| kind_of(place) != LabeledStatement);
        let in_list =
            outside_labels.is_some_and(|place| kind_of(place).field(place.field).is_some_and(|spec| spec.is_list()));
        !self.scope.frame.context.strict && (self.slot().0 == IfStatement || in_list)
    }

    fn simple_statement(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        let clause = |this: &mut Self| this.statement(Want::Fresh, true);
        match kind {
            IfStatement => {
                self.fill(node, Field::Test, Want::Any)?;
                let has_alternate = self.put_optional(node, Field::Alternate, clause).is_some();
                self.put(node, Field::Consequent, |this| {
                    this.choose(this.statement_fit(true), |this, kind| {
                        this.statement_of(kind, Want::Fresh)
                            .filter(|inner| !(has_alternate && this.tree.captures_else(*inner)))
                    })
                })?;
            }
            WithStatement => {
                self.fill(node, Field::Object, Want::OBJECT)?;
                self.put(node, Field::Body, clause)?;
            }
            LabeledStatement => {
                let label = self.fresh_name(Purpose::Label);
                self.put(node, Field::Label, |this| this.identifier(label))?;
                self.put(node, Field::Body, clause)?;
            }
            ThrowStatement => _ = self.fill(node, Field::Argument, Want::Any)?,
            _ => {}
        }
        Some(node)
    }

    /// The block is short, since whatever follows an exception in it is lost.
    fn try_statement(&mut self, want: Want) -> Option<NodeId> {
        let node = self.tree.add(TryStatement);
        let finalizer = self.put_optional(node, Field::Finalizer, Self::block);
        match finalizer {
            Some(_) => _ = self.put_optional(node, Field::Handler, Self::catch_clause),
            None => _ = self.put(node, Field::Handler, Self::catch_clause)?,
        }
        self.put(node, Field::Block, |this| {
            if want == Want::Fresh && this.chance(0.3) {
                return this.block();
            }
            let block = this.tree.add(BlockStatement);
            let call = this.append(block, Field::Body, |this| this.expression_statement(|this| this.expression(want)));
            call.and_then(|_| this.admit(block)).or_else(|| this.block())
        })
        .and(Some(node))
    }

    pub fn catch_clause(&mut self) -> Option<NodeId> {
        let node = self.tree.add(CatchClause);
        self.put_optional(node, Field::Param, |this| this.pattern_for(Role::Binding, Type::ANY));
        self.put(node, Field::Body, |this| {
            let empty = this.tree.add(BlockStatement);
            if this.chance(0.9) { this.admit(empty).or_else(|| this.block()) } else { this.block() }
        })
        .and(Some(node))
    }

    fn switch_statement(&mut self) -> Option<NodeId> {
        let node = self.tree.add(SwitchStatement);
        let want = self.rng.choice([Want::Integer(0, 3), Want::Integer(0, 3), Want::STRING, Want::Any])?;
        self.fill(node, Field::Discriminant, want)?;
        self.put_list(node, Field::Cases, None, |this, _| this.switch_case());
        Some(node)
    }

    fn jump(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        let labels = self.scope.labels().iter().filter(|label| kind == BreakStatement || label.of_loop);
        let label = pick(&mut self.rng, labels).map(|label| label.name);
        let put_label = |this: &mut Self| this.identifier(label?);
        if self.put_optional(node, Field::Label, put_label).is_none() && !self.scope.frame.context.can_break {
            self.put(node, Field::Label, put_label)?;
        }
        Some(node)
    }
}
