//! Draws the kind of node that stands in a place.

use espalier_ast::{Kind, KindSet, NodeId};

use super::Builder;
use crate::weights::draw;

const FAVOURED: f32 = 10.0;
const RARE: f32 = 0.03;
/// The factor on kinds with children, at each depth of expression or statement.
const DAMPING: [f32; 6] = [1.0, 0.45, 0.25, 0.12, 0.06, 0.03];
const CROWDED: f32 = 0.002;
/// How far past the configured depth a node may need to go to be finished.
const OVERRUN: usize = 12;

/// Kinds that add little or nothing below them.
const SMALL: KindSet = KindSet::of(&[
    Kind::Identifier,
    Kind::StringLiteral,
    Kind::NumericLiteral,
    Kind::BigIntLiteral,
    Kind::BooleanLiteral,
    Kind::NullLiteral,
    Kind::RegExpLiteral,
    Kind::ThisExpression,
    Kind::MetaProperty,
    Kind::ExpressionStatement,
    Kind::VariableDeclaration,
    Kind::ReturnStatement,
    Kind::BreakStatement,
    Kind::ContinueStatement,
    Kind::ThrowStatement,
    Kind::EmptyStatement,
    Kind::ObjectProperty,
    Kind::ClassProperty,
]);

/// How well each kind suits a place, beyond what the schema says. A user's own table overrides it.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub favoured: KindSet,
    pub usual: KindSet,
    pub rare: KindSet,
}

impl Fit {
    pub const ANY: Self = Self::only(KindSet::ALL);

    pub const fn only(usual: KindSet) -> Self {
        Self { favoured: KindSet::EMPTY, usual, rare: KindSet::EMPTY }
    }

    pub const fn favour(mut self, kinds: &[Kind]) -> Self {
        self.favoured = self.favoured.with(kinds);
        self
    }

    pub const fn rarely(mut self, kinds: &[Kind]) -> Self {
        self.rare = self.rare.with(kinds);
        self
    }

    pub const fn kinds(self) -> KindSet {
        self.favoured.union(self.usual).union(self.rare)
    }
}

impl Builder<'_> {
    /// Draws kinds from the place's table until one of them can be built.
    pub fn choose(&mut self, fit: Fit, mut build: impl FnMut(&mut Self, Kind) -> Option<NodeId>) -> Option<NodeId> {
        if self.path.len() > self.roomy_until.1 + OVERRUN {
            return None;
        }
        let exact = self.table().exact;
        let fit = if exact { Fit::ANY } else { fit };
        let mut open = self.table().allowed.intersection(fit.kinds()).minus(self.scope.forbidden_kinds());
        let damping = self.damping(exact);
        let factor = |kind: Kind| match () {
            () if fit.rare.contains(kind) => RARE * damping,
            () if fit.favoured.contains(kind) => FAVOURED,
            () if SMALL.contains(kind) => 1.0,
            () => damping,
        };
        let (parent, field) = self.slot();
        let (hoisted, used) = (self.hoisted.len(), self.used.len());
        loop {
            self.fuel = self.fuel.checked_sub(1)?;
            let weights = &self.steering.tables(self.tables).node(parent).field(field).weights;
            let kind = draw(&mut self.rng, open.iter().map(|kind| (kind, weights[kind as usize] * factor(kind))))?;
            if let Some(node) = build(self, kind).and_then(|node| self.admit(node)) {
                return Some(node);
            }
            self.hoisted.truncate(hoisted);
            self.used.truncate(used);
            open = open.without(&[kind]);
        }
    }

    fn damping(&self, exact: bool) -> f32 {
        let frame = &self.scope.frame;
        let level = if self.table().allowed.contains(Kind::ExpressionStatement) {
            frame.nesting
        } else {
            frame.depth / 2 + frame.depth.min(1)
        };
        match () {
            () if self.is_crowded() => CROWDED,
            () if exact => 1.0,
            () => DAMPING[level.min(DAMPING.len() - 1)],
        }
    }
}
