//! Draws the kind of node that stands in a place.

use espalier_ast::{Kind, KindSet, NodeId};

use super::Builder;
use crate::weights::draw;

const FAVOURED: f32 = 10.0;
const RARE: f32 = 0.03;
/// The factor on kinds with children, at each depth of expression or statement.
const DAMPING: [f32; 6] = [1.0, 0.45, 0.25, 0.12, 0.06, 0.03];
const CROWDED: f32 = 0.002;
/// A kind with a huge weight must yield too, or nothing would ever be finished.
const HEAVIEST_WHEN_CROWDED: f32 = 20.0;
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
        let (is_crowded, raised) = (self.is_crowded(), self.steering.tables(self.tables).raised);
        let damping = if exact { 1.0 } else { self.damping() };
        let weigh = |kind: Kind, weight: f32| match () {
            () if fit.favoured.contains(kind) => weight * FAVOURED,
            () if fit.rare.contains(kind) && !raised.contains(kind) => weight * RARE * damping,
            () if SMALL.contains(kind) => weight,
            () if is_crowded => weight.min(HEAVIEST_WHEN_CROWDED) * CROWDED,
            () => weight * damping,
        };
        let (parent, field) = self.slot();
        let (hoisted, used) = (self.hoisted.len(), self.used.len());
        loop {
            self.fuel = self.fuel.checked_sub(1)?;
            let weights = &self.steering.tables(self.tables).node(parent).field(field).weights;
            let kind = draw(&mut self.rng, open.iter().map(|kind| (kind, weigh(kind, weights[kind as usize]))))?;
            if let Some(node) = build(self, kind).and_then(|node| self.admit(node)) {
                return Some(node);
            }
            self.hoisted.truncate(hoisted);
            self.used.truncate(used);
            open = open.without(&[kind]);
        }
    }

    fn damping(&self) -> f32 {
        let frame = &self.scope.frame;
        let level = if self.table().allowed.contains(Kind::ExpressionStatement) {
            frame.nesting
        } else {
            frame.depth / 2 + frame.depth.min(1)
        };
        DAMPING[level.min(DAMPING.len() - 1)]
    }
}
