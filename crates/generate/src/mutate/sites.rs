//! The places in a program at which a mutator can work, weighted by the configuration and the plan.

use espalier_ast::schema::FieldSpec;
use espalier_ast::schema::groups::{EXPRESSION, LOOP, STATEMENT};
use espalier_ast::{Field, Kind, NodeId, Place, Role, Tree};
use fastrand::Rng;

use super::Mutator;
use super::bound_plan::BoundPlan;
use crate::Program;
use crate::build::Builder;
use crate::config::{Lock, Part};
use crate::steering::{Steering, TablesId};
use crate::weights::{Weights, draw};

/// Code that does not run reaches only the parser and the compiler.
const UNREACHED: f32 = 0.05;
/// A change to a loop's head mostly gives a loop that does not end.
const LOOP_HEAD: f32 = 0.03;
/// A change to what is called leaves arguments that do not suit it.
const CALLEE: f32 = 0.1;
const GUESSES: usize = 100;

/// A node, or a gap in which one can be added.
#[derive(Clone, Copy, Debug)]
pub struct Site<'p> {
    pub place: Place,
    /// For a gap, the node that follows it, if any.
    pub node: Option<NodeId>,
    pub role: Role,
    class: Class,
    /// What suits the program.
    weight: f32,
    /// The user's factor on that.
    steer: f32,
    /// The same for a change to the node's own properties.
    property_weight: f32,
    is_replaceable: bool,
    is_removable: bool,
    mutators: Option<&'p Weights<Mutator>>,
    /// The site of `place.parent`, unless that is the `Program`.
    above: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    StatementGap,
    Gap,
    Statement,
    Expression,
    /// A member of a class or an object, or a case.
    Member,
    Other,
}

impl Site<'_> {
    /// How much a mutator wants this site, before the user's say.
    fn affinity(&self, mutator: Mutator) -> f32 {
        use Mutator::*;
        match (mutator, self.class) {
            (Insert | Idiom | Explore | Splice | Combine, Class::StatementGap) => self.weight,
            (Insert, Class::Gap) => self.weight * 0.3,
            (Replace | Operand, Class::Expression) | (Replace, Class::Statement | Class::Member) => self.weight,
            (Delete | Move, Class::Statement) => self.weight,
            (Delete, Class::Expression | Class::Member | Class::Other) => self.weight * 0.2,
            (Property, _) => self.property_weight,
            _ => 0.0,
        }
    }

    fn steered_affinity(&self, mutator: Mutator) -> f32 {
        let is_allowed = match mutator {
            Mutator::Replace | Mutator::Operand => self.is_replaceable,
            Mutator::Delete | Mutator::Move => self.is_removable,
            _ => true,
        };
        if is_allowed {
            self.affinity(mutator) * self.steer * self.mutators.map_or(1.0, |own| own.get(mutator))
        } else {
            0.0
        }
    }
}

pub struct Sites<'p> {
    sites: Vec<Site<'p>>,
    plan: BoundPlan<'p>,
    is_steered: bool,
    /// How much more or less each mutator has to work on than without a plan or a table of `mutations`.
    scope: [f32; Mutator::COUNT],
}

/// What a node passes down to the sites below it.
#[derive(Clone, Copy)]
struct Inherited<'p> {
    role: Role,
    weight: f32,
    steer: f32,
    mutators: Option<&'p Weights<Mutator>>,
    tables: TablesId,
    above: Option<u32>,
}

struct Survey<'p, 's> {
    program: &'p Program,
    /// Absent where nothing is steered, which is the hot path.
    steering: Option<&'s mut Steering>,
    path: Vec<Place>,
    found: Sites<'p>,
}

impl<'p> Sites<'p> {
    pub fn of(program: &'p Program, steering: &mut Steering) -> Self {
        let is_steered = steering.is_steered() || !program.plan.rules.is_empty();
        let (sites, plan) =
            (Vec::with_capacity(program.tree.capacity() * 3 / 2), BoundPlan::new(&program.plan, &program.tree));
        let found = Self { sites, plan, is_steered, scope: [1.0; Mutator::COUNT] };
        let mut survey = Survey { program, steering: is_steered.then_some(steering), path: Vec::new(), found };
        let start = Inherited {
            role: Role::Value,
            weight: 1.0,
            steer: 1.0,
            mutators: None,
            tables: TablesId::default(),
            above: None,
        };
        if let Some(start) = survey.steer(Tree::ROOT, start) {
            survey.add_below(Tree::ROOT, start);
        }
        let mut found = survey.found;
        for mutator in Mutator::ALL.iter().copied().filter(|_| is_steered) {
            let total = |affinity: fn(&Site<'p>, Mutator) -> f32| {
                found.sites.iter().map(|site| affinity(site, mutator)).sum::<f32>()
            };
            found.scope[mutator as usize] =
                total(Site::steered_affinity) / total(Site::affinity).max(f32::MIN_POSITIVE);
        }
        found
    }

    pub fn scope(&self, mutator: Mutator) -> f32 {
        self.scope[mutator as usize]
    }

    pub fn draw(&self, rng: &mut Rng, mutator: Mutator) -> Option<Site<'p>> {
        // Unsteered, no affinity is above 1, and a few guesses cost far less than weighing every site.
        let guess = |_| rng.choice(&self.sites).filter(|site| rng.f32() < site.steered_affinity(mutator));
        let guessed = (0..if self.is_steered { 0 } else { GUESSES }).find_map(guess);
        guessed.or_else(|| draw(rng, self.sites.iter().map(|site| (site, site.steered_affinity(mutator))))).copied()
    }

    /// Enters a site, with all that is declared before it in scope. None where an earlier mutation removed it.
    pub fn visit<T>(
        &self,
        builder: &mut Builder,
        site: Site<'p>,
        work: impl FnOnce(&mut Builder, Site) -> Option<T>,
    ) -> Option<T> {
        let mut chain: Vec<Site> =
            std::iter::successors(Some(site), |site| site.above.map(|above| self.sites[above as usize])).collect();
        builder.under(self.plan.rules(Tree::ROOT), |builder| self.descend(builder, &mut chain, work))
    }

    /// `chain` runs from the site up to the root.
    fn descend<T>(
        &self,
        builder: &mut Builder,
        chain: &mut Vec<Site>,
        work: impl FnOnce(&mut Builder, Site) -> Option<T>,
    ) -> Option<T> {
        let mut site = chain.pop()?;
        let Place { parent, field, .. } = site.place;
        let entries = builder.tree.entries(parent, field);
        let is_end = site.node.is_none() && builder.tree.kind(parent).field(field)?.is_list();
        site.place.index = if is_end { entries.len() } else { entries.iter().position(|entry| *entry == site.node)? };
        let rules =
            site.node.filter(|_| site.class != Class::StatementGap).map_or(&[][..], |node| self.plan.rules(node));
        builder.at(site.place, |builder| {
            for earlier in builder.tree.entries(parent, field)[..site.place.index].iter().flatten() {
                builder.scope.declare(&builder.tree, *earlier);
            }
            builder.under(rules, |builder| {
                if chain.is_empty() { work(builder, site) } else { self.descend(builder, chain, work) }
            })
        })
    }
}

impl<'p> Survey<'p, '_> {
    /// Applies the rules for a node. None where it is locked whole.
    fn steer(&mut self, node: NodeId, mut inherited: Inherited<'p>) -> Option<Inherited<'p>> {
        let Some(steering) = &mut self.steering else { return Some(inherited) };
        inherited.tables = steering.narrow(inherited.tables, &self.program.tree, &self.path, Some(node));
        for rule in self.found.plan.rules(node) {
            if rule.lock == Some(Lock::Subtree) {
                return None;
            }
            inherited.tables = steering.overlay(inherited.tables, &rule.nodes);
            inherited.mutators = rule.mutators.as_ref().or(inherited.mutators);
            // A place that the user points at is worth changing, whether it runs or not.
            (inherited.weight, inherited.steer) = (1.0, inherited.steer * rule.weight.unwrap_or(1.0));
        }
        Some(inherited)
    }

    /// The share of a node's mutations that its table gives to some of its parts, where it has a table.
    fn share(&self, node: NodeId, tables: TablesId, is_meant: impl Fn(Part) -> bool) -> Option<f32> {
        let table = self.steering.as_ref()?.tables(tables).node(self.program.tree.kind(node)).mutations.as_ref()?;
        let meant: f32 = table.iter().filter(|(part, _)| is_meant(*part)).map(|(_, weight)| weight).sum();
        Some(meant / table.iter().map(|(_, weight)| weight).sum::<f32>())
    }

    fn add_below(&mut self, parent: NodeId, outer: Inherited<'p>) {
        let tree = &self.program.tree;
        for spec in tree.kind(parent).spec().fields {
            let mut inner = Inherited { role: outer.role.enter(tree, parent, spec.field), ..outer };
            if let Some(share) = self.share(parent, outer.tables, |part| part == Part::Field(spec.field)) {
                inner.steer *= share;
            }
            if tree.kind(parent).is(LOOP) && matches!(spec.field, Field::Init | Field::Test | Field::Update) {
                inner.weight *= LOOP_HEAD;
            }
            if inner.role != Role::Word {
                self.add_field(parent, spec, inner);
            }
        }
    }

    fn add_field(&mut self, parent: NodeId, spec: &FieldSpec, outer: Inherited<'p>) {
        let (field, entries) = (spec.field, self.program.tree.entries(parent, spec.field));
        let holds_statements = spec.is_list() && spec.accepts.contains(Kind::ExpressionStatement);
        let mut inherited = outer;
        for (index, node) in entries.iter().enumerate().filter_map(|(index, entry)| Some((index, (*entry)?))) {
            let place = Place { parent, field, index };
            if holds_statements {
                self.add(place, Some(node), Class::StatementGap, inherited);
                if !self.program.observations.is_reached(node) {
                    inherited.weight = outer.weight.min(UNREACHED);
                }
            }
            self.path.push(place);
            if let Some(own) = self.steer(node, inherited) {
                let above = self.add_node(place, spec, node, own);
                self.add_below(node, Inherited { above, ..own });
            }
            self.path.pop();
        }
        if spec.is_list() || entries == [None] {
            let (class, factor) = match field {
                _ if holds_statements => (Class::StatementGap, 1.0),
                Field::Directives | Field::Interpreter | Field::Id => (Class::Gap, 0.1),
                _ => (Class::Gap, 1.0),
            };
            self.add(
                Place::new(parent, field),
                None,
                class,
                Inherited { weight: inherited.weight * factor, ..inherited },
            );
        }
    }

    fn add_node(&mut self, place: Place, spec: &FieldSpec, node: NodeId, mut own: Inherited<'p>) -> Option<u32> {
        let tree = &self.program.tree;
        let (kind, holds_statement) = (tree.kind(node), spec.accepts.contains(Kind::ExpressionStatement));
        let class = match tree.kind(place.parent) {
            _ if kind.is(STATEMENT) && holds_statement => Class::Statement,
            _ if kind.is(EXPRESSION) && own.role == Role::Value => Class::Expression,
            Kind::ClassBody | Kind::ObjectExpression | Kind::SwitchStatement => Class::Member,
            _ => Class::Other,
        };
        let names_callee = |above: u32| {
            self.found.sites[above as usize].place.field == Field::Callee && place.field == Field::Property
        };
        if place.field == Field::Callee || own.above.is_some_and(names_callee) {
            own.weight *= CALLEE;
        }
        let share = self.share(node, own.tables, |part| !matches!(part, Part::Field(_)));
        let rules = self.found.plan.rules(node);
        let (is_pinned, is_locked) = (self.found.plan.is_pinned(node), rules.iter().any(|rule| rule.lock.is_some()));
        let property_weight = match share {
            // A declaration's `kind` decides where its variables are in scope.
            _ if is_locked || is_pinned && kind == Kind::VariableDeclaration => 0.0,
            Some(share) => share * tree.size(node) as f32,
            None => own.weight * telling(kind),
        };
        let is_replaceable = !is_pinned && share.is_none();
        let is_removable = is_replaceable && rules.is_empty() && (spec.is_list() || spec.allows_none());
        let site = self.add(place, Some(node), class, own);
        *site = Site { property_weight, is_replaceable, is_removable, ..*site };
        Some(self.found.sites.len() as u32 - 1)
    }

    fn add(&mut self, place: Place, node: Option<NodeId>, class: Class, inherited: Inherited<'p>) -> &mut Site<'p> {
        let Inherited { role, weight, steer, mutators, above, .. } = inherited;
        let (property_weight, is_replaceable, is_removable) = (0.0, false, false);
        self.found.sites.push_mut(Site {
            place,
            node,
            role,
            class,
            weight,
            steer,
            property_weight,
            is_replaceable,
            is_removable,
            mutators,
            above,
        })
    }
}

/// How much a change to a kind's own properties usually changes.
fn telling(kind: Kind) -> f32 {
    let spec = kind.spec();
    match kind {
        Kind::Identifier | Kind::TemplateElement | Kind::MemberExpression => 0.0,
        Kind::VariableDeclaration => 0.15,
        _ if spec.leaf.is_some() || spec.choice.is_some() || kind == Kind::BooleanLiteral => 1.0,
        _ if spec.flags.is_empty() => 0.0,
        _ => 0.15,
    }
}
