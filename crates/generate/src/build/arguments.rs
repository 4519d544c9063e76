//! The arguments of a call.

use espalier_ast::Kind::*;
use espalier_ast::schema::groups::MEMBER;
use espalier_ast::{Field, KindSet, Name, NodeId, Place};

use super::Builder;
use crate::knowledge::{Callee, Want};

impl Builder<'_> {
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
                let count = self.catalog.wants.parts(parameters).len();
                (count, count)
            }
            Callee::Unknown => (0, 2),
        }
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
