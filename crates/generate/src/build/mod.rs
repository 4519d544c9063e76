//! Builds new nodes. Generation and every mutator go through the one [`Builder`].
//!
//! A method that builds a node builds it for the place that the builder has entered, and gives `None`
//! where the language, the configuration or the engine does not allow it. The caller then tries another way.

mod arguments;
mod builtin;
mod call;
mod choose;
mod class;
mod expression;
mod function;
mod gate;
mod graft;
mod holes;
mod literal;
mod loops;
mod member;
mod module;
mod object;
mod operator;
mod pattern;
mod program;
mod source;
mod statement;
mod wish;

use espalier_ast::{Field, Flag, Kind, KindSet, Name, NodeId, Place, Tree};
use fastrand::Rng;

pub use graft::Graft;
pub use operator::compares;

use crate::config::PlanRule;
use crate::knowledge::{Catalog, Scope, Variable};
use crate::learning::{Learning, Use};
use crate::model::{Feature, Model};
use crate::names::{Namer, Purpose};
use crate::observe::Observations;
use crate::steering::{FieldTable, NodeTable, Steering, TablesId};
use crate::weights::draw;

/// Draws that one statement or mutation may make, so that no configuration can make building hang.
const FUEL: u32 = 3000;

pub struct Builder<'a> {
    pub model: &'a Model,
    pub catalog: &'a Catalog,
    pub tree: Tree,
    pub scope: Scope<'a>,
    pub rng: Rng,
    pub used: Vec<Use>,
    pub steering: &'a mut Steering,
    learning: &'a Learning,
    tables: TablesId,
    /// From the root to the place that is being filled.
    path: Vec<Place>,
    slot: (Kind, Field),
    namer: Namer,
    /// Declarations that must come before the statement that is being built.
    hoisted: Vec<NodeId>,
    fuel: u32,
    salt: u64,
    /// Whether this program asks for favourites, and the one that it is waiting to place.
    is_focused: bool,
    wish: Option<Feature>,
    /// Past this capacity of the tree, or this length of the path, only what is needed is built.
    roomy_until: (usize, usize),
}

impl<'a> Builder<'a> {
    pub fn new(
        model: &'a Model,
        steering: &'a mut Steering,
        learning: &'a Learning,
        (tree, namer, observations): (Tree, Namer, &'a Observations),
        seed: u64,
    ) -> Self {
        let mut builder = Self {
            model,
            catalog: &model.catalog,
            tree,
            scope: Scope::new(&model.catalog, observations),
            rng: Rng::with_seed(seed),
            used: Vec::new(),
            steering,
            learning,
            tables: TablesId::default(),
            path: Vec::with_capacity(32),
            slot: (Kind::Program, Field::Body),
            namer,
            hoisted: Vec::new(),
            fuel: FUEL,
            salt: seed.rotate_left(32),
            is_focused: false,
            wish: None,
            roomy_until: (0, 0),
        };
        builder.decide_on_focus();
        builder
    }

    /// Starts on a piece of work that should take about so many nodes.
    pub fn allow(&mut self, nodes: usize) {
        self.fuel = FUEL;
        self.roomy_until = (self.tree.capacity() + nodes, self.path.len() + self.model.config.program.depth);
    }

    /// Builds inside a place.
    pub fn at<T>(&mut self, place: Place, build: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, outer_slot) = (self.tables, self.slot);
        let own = self.tables_of(place.parent);
        self.slot = (self.tree.kind(place.parent), place.field);
        self.path.push(place);
        self.tables = self.steering.narrow(own, &self.tree, &self.path, None);
        let mark = self.scope.enter(&self.tree, place.parent, place.field);
        let built = build(self);
        self.scope.leave(mark);
        self.path.pop();
        (self.tables, self.slot) = (outer, outer_slot);
        built
    }

    /// Builds with the settings of a plan's rules in force.
    pub fn under<T>(&mut self, rules: &[&PlanRule], build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.tables;
        self.tables = rules.iter().fold(outer, |tables, rule| self.steering.overlay(tables, &rule.nodes));
        let built = build(self);
        self.tables = outer;
        built
    }

    pub fn within<T>(&mut self, parent: NodeId, field: Field, build: impl FnOnce(&mut Self) -> T) -> T {
        self.at(Place::new(parent, field), build)
    }

    /// The place that is being filled.
    pub fn place(&self) -> Place {
        *self.path.last().expect("a place was entered")
    }

    /// The kind and field that the place belongs to.
    pub fn slot(&self) -> (Kind, Field) {
        self.slot
    }

    /// The table of the place that is being filled.
    #[inline]
    pub fn table(&self) -> &FieldTable {
        let (kind, field) = self.slot();
        self.steering.tables(self.tables).node(kind).field(field)
    }

    /// The table of a node that stands in this place.
    pub fn table_of(&mut self, node: NodeId) -> &NodeTable {
        let tables = self.tables_of(node);
        self.steering.tables(tables).node(self.tree.kind(node))
    }

    fn tables_of(&mut self, node: NodeId) -> TablesId {
        self.steering.narrow(self.tables, &self.tree, &self.path, Some(node))
    }

    /// Fills a field for one node.
    pub fn put(
        &mut self,
        parent: NodeId,
        field: Field,
        build: impl FnOnce(&mut Self) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let child = self.within(parent, field, |this| build(this).and_then(|child| this.admit(child)))?;
        self.tree.set(parent, field, child);
        Some(child)
    }

    /// Fills an optional field, or leaves it empty, as its table says.
    pub fn put_optional(
        &mut self,
        parent: NodeId,
        field: Field,
        build: impl FnOnce(&mut Self) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let is_absent = self.within(parent, field, Self::draw_absence);
        if is_absent { None } else { self.put(parent, field, build) }
    }

    /// Fills a list with up to `count` nodes, or as many as the user's table says.
    pub fn put_list(
        &mut self,
        parent: NodeId,
        field: Field,
        count: Option<usize>,
        mut build: impl FnMut(&mut Self, usize) -> Option<NodeId>,
    ) -> usize {
        self.within(parent, field, |this| {
            let count = count.filter(|_| !this.table().exact_count).unwrap_or_else(|| this.draw_count());
            let mut length = 0;
            for _ in 0..count {
                this.path.last_mut().expect("a place was entered").index = length;
                if let Some(child) = build(this, length).and_then(|child| this.admit(child)) {
                    this.tree.push(parent, field, child);
                    length += 1;
                }
            }
            length
        })
    }

    /// Appends to a list.
    pub fn append(
        &mut self,
        parent: NodeId,
        field: Field,
        build: impl FnOnce(&mut Self) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let place = Place { parent, field, index: self.tree.entries(parent, field).len() };
        let child = self.at(place, |this| build(this).and_then(|child| this.admit(child)))?;
        self.tree.push(parent, field, child);
        Some(child)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.rng.f32() < probability
    }

    pub fn draw_absence(&mut self) -> bool {
        self.chance(self.table().absence)
    }

    pub fn draw_count(&mut self) -> usize {
        let FieldTable { count, exact_count, absence, .. } = *self.table();
        if !exact_count && self.slot().1 != Field::Elements && self.chance(absence) {
            return 0;
        }
        let max = if !exact_count && self.is_crowded() { count.min } else { count.max };
        self.rng.usize(count.min..=max)
    }

    /// Sets a flag by its probability. Where it is not `possible`, it stays false.
    pub fn draw_flag(&mut self, node: NodeId, flag: Flag, possible: bool) -> bool {
        let probability = self.table_of(node).flags[flag as usize];
        let value = possible && self.chance(probability);
        self.tree.set_flag(node, flag, value);
        value
    }

    /// Sets an operator or a `kind`, among the values that pass the test.
    pub fn draw_choice(&mut self, node: NodeId, fits: impl Fn(&str) -> bool) -> Option<&'static str> {
        let (kind, tables) = (self.tree.kind(node), self.tables_of(node));
        let weighted = kind.spec().choice?.values.iter().zip(&self.steering.tables(tables).node(kind).choices);
        let value =
            draw(&mut self.rng, weighted.filter(|(value, _)| fits(value)).map(|(value, weight)| (*value, *weight)))?;
        self.tree.set_choice(node, value);
        Some(value)
    }

    pub fn identifier(&mut self, name: Name) -> Option<NodeId> {
        Some(self.tree.add_name(Kind::Identifier, name))
    }

    pub fn fresh_name(&mut self, purpose: Purpose) -> Name {
        self.namer.fresh(purpose)
    }

    /// A variable in scope that passes the test. Newer ones are likelier.
    pub fn pick_variable(&mut self, fits: impl Fn(&Self, &Variable) -> bool) -> Option<Variable> {
        let variables = self.scope.variables();
        let skipped = (self.rng.f32().powi(2) * variables.len() as f32) as usize;
        let (older, newer) = variables.split_at(variables.len() - skipped);
        let fits = |variable: &&Variable| fits(self, variable);
        older.iter().rfind(fits).or_else(|| newer.iter().rfind(fits)).copied()
    }

    /// Draws until what has been learnt lets a feature pass, and notes its use.
    pub fn draw_feature<T: Copy>(&mut self, mut propose: impl FnMut(&mut Self) -> Option<(T, usize)>) -> Option<T> {
        const PROPOSALS: usize = 8;
        for attempt in 1..=PROPOSALS {
            let (item, feature) = propose(self)?;
            let used = Use { feature, guarded: self.scope.frame.guarded };
            if attempt == PROPOSALS || self.chance(self.learning.appeal(used)) {
                self.used.push(used);
                return Some(item);
            }
        }
        None
    }

    /// Whether to choose something that will likely throw.
    fn dares(&mut self) -> bool {
        let program = &self.model.config.program;
        self.chance(if self.scope.frame.guarded { program.caught_risk } else { program.risk })
    }

    /// The kinds whose weight is above the default here.
    fn raised(&self) -> KindSet {
        self.steering.tables(self.tables).raised
    }

    fn is_crowded(&self) -> bool {
        self.tree.capacity() > self.roomy_until.0 || self.path.len() > self.roomy_until.1
    }
}
