//! Draws the kind of node that stands in a place.

use espalier_ast::{Kind, KindSet, NodeId};

use super::Builder;
use crate::model::Feature;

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

const DETOURS: KindSet = KindSet::of(&[Kind::ConditionalExpression, Kind::SequenceExpression, Kind::LogicalExpression]);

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
        let table = self.table();
        let (exact, hoisted, used) = (table.exact, self.hoisted.len(), self.used.len());
        let fit = if exact { Fit::ANY } else { fit };
        let mut open = table.allowed.intersection(fit.kinds()).minus(self.scope.forbidden_kinds());
        loop {
            let kind = self.draw_kind(open, fit)?;
            if let Some(node) = build(self, kind).and_then(|node| self.admit(node)) {
                return Some(node);
            }
            self.hoisted.truncate(hoisted);
            self.used.truncate(used);
            // What only passes a want on would fail the same way, at much greater cost.
            open =
                open.without(&[kind]).minus(if exact || kind == Kind::Identifier { KindSet::EMPTY } else { DETOURS });
        }
    }

    fn draw_kind(&mut self, open: KindSet, fit: Fit) -> Option<Kind> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.path.len() <= self.roomy_until.1 + OVERRUN)?;
        if open.iter().nth(1).is_none() {
            return open.iter().next();
        }
        if let Some(Feature::Kind(kind)) = self.wish
            && open.contains(kind)
            && !self.table().exact
        {
            return self.wish.take().and(Some(kind));
        }
        let (parent, field) = self.slot();
        let table = self.steering.tables(self.tables).node(parent).field(field);
        let favoured = open.intersection(fit.favoured);
        let rare = open.intersection(fit.rare).minus(favoured).minus(self.raised());
        let usual = open.minus(favoured).minus(rare);
        let damping = if table.exact { 1.0 } else { self.damping() };
        let (large, heaviest) =
            if self.is_crowded() { (CROWDED, HEAVIEST_WHEN_CROWDED) } else { (damping, f32::INFINITY) };
        let bands = [
            (favoured, FAVOURED, f32::INFINITY),
            (usual.intersection(SMALL), 1.0, f32::INFINITY),
            (usual.minus(SMALL), large, heaviest),
            (rare, RARE * damping, f32::INFINITY),
        ];
        let mut running = [(0.0, Kind::Program); Kind::COUNT];
        let (mut total, mut count) = (0.0, 0);
        for (kinds, factor, heaviest) in bands {
            for kind in kinds.iter() {
                total += factor * table.weights[kind as usize].min(heaviest);
                running[count] = (total, kind);
                count += 1;
            }
        }
        let point = self.rng.f32() * total;
        running[..count].iter().find(|(so_far, _)| *so_far >= point).map(|(_, kind)| *kind)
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
