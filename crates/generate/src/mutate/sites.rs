//! The places in a program at which a mutator can work.

use espalier_ast::schema::groups::{EXPRESSION, LOOP, STATEMENT};
use espalier_ast::{Field, Kind, NodeId, Place, Role, Tree};
use fastrand::Rng;

use crate::Program;
use crate::build::Builder;
use crate::knowledge::Pool;

/// Code that does not run reaches only the parser and the compiler.
const UNREACHED: f32 = 0.05;
/// A change to a loop's head mostly gives a loop that does not end.
const LOOP_HEAD: f32 = 0.03;
/// A change to what is called leaves arguments that do not suit it.
const CALLEE: f32 = 0.1;

/// A node, or the end of a list, or an empty optional field.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub place: Place,
    pub node: Option<NodeId>,
    pub role: Role,
    weight: f32,
    /// The site of `place.parent`, unless that is the `Program`.
    above: Option<u32>,
}

/// Which sites a mutator wants.
#[derive(Clone, Copy, Debug)]
pub enum SiteKind {
    Statement,
    /// Where a statement can be put in a list.
    StatementGap,
    /// Where anything else can be added.
    Gap,
    Expression,
    /// A member of a class or an object, or a case.
    Member,
    /// A node with an operator, a flag or a literal value.
    Propertied,
    /// Anything but a statement that its parent can do without.
    Optional,
}

const SITE_KINDS: usize = 7;

pub struct Sites {
    sites: Vec<Site>,
    pools: [Pool; SITE_KINDS],
}

impl Sites {
    pub fn of(program: &Program) -> Self {
        let mut sites = Self { sites: Vec::with_capacity(program.tree.capacity() * 3 / 2), pools: <_>::default() };
        sites.add_below(program, Tree::ROOT, None, Role::Value, 1.0);
        sites
    }

    pub fn node_count(&self) -> usize {
        self.sites.len()
    }

    /// The chance of each kind is in proportion to its factor, however many sites it has.
    pub fn draw(&self, rng: &mut Rng, kinds: &[(SiteKind, f32)]) -> Option<Site> {
        let available = kinds.iter().copied().filter(|(kind, _)| self.pools[*kind as usize].total() > 0.0);
        let kind = crate::weights::draw(rng, available)?;
        Some(self.sites[self.pools[kind as usize].draw(rng)? as usize])
    }

    /// Enters a site, with all that is declared before it in scope. None where an earlier mutation removed it.
    pub fn visit<T>(
        &self,
        builder: &mut Builder,
        site: Site,
        work: impl FnOnce(&mut Builder, Place) -> Option<T>,
    ) -> Option<T> {
        let mut chain: Vec<Site> =
            std::iter::successors(Some(site), |site| site.above.map(|above| self.sites[above as usize])).collect();
        descend(builder, &mut chain, work)
    }

    fn add_below(&mut self, program: &Program, parent: NodeId, above: Option<u32>, role: Role, weight: f32) {
        let tree = &program.tree;
        let kind = tree.kind(parent);
        for spec in kind.spec().fields {
            let (field, role) = (spec.field, role.enter(tree, parent, spec.field));
            if role == Role::Word {
                continue;
            }
            let is_head = kind.is(LOOP) && matches!(field, Field::Init | Field::Test | Field::Update);
            let weight = weight * if is_head { LOOP_HEAD } else { 1.0 };
            let holds_statements = spec.is_list() && spec.accepts.contains(Kind::ExpressionStatement);
            let entries = tree.entries(parent, field);
            let mut own_weight = weight;
            for (index, node) in entries.iter().enumerate().filter_map(|(index, entry)| Some((index, (*entry)?))) {
                if holds_statements && !program.observations.is_reached(node) {
                    own_weight = weight.min(UNREACHED);
                }
                let site =
                    Site { place: Place { parent, field, index }, node: Some(node), role, weight: own_weight, above };
                let id = self.add_node(tree, site, holds_statements, spec.is_list() || spec.allows_none());
                self.add_below(program, node, Some(id), role, own_weight);
            }
            if spec.is_list() || entries == [None] {
                let index = if spec.is_list() { entries.len() } else { 0 };
                self.sites.push(Site {
                    place: Place { parent, field, index },
                    node: None,
                    role,
                    weight: own_weight,
                    above,
                });
                match field {
                    _ if holds_statements => {
                        self.offer(SiteKind::StatementGap, if above.is_none() { 3.0 } else { 1.0 })
                    }
                    Field::Directives | Field::Interpreter | Field::Id => self.offer(SiteKind::Gap, 0.1),
                    _ => self.offer(SiteKind::Gap, 1.0),
                }
            }
        }
    }

    fn add_node(&mut self, tree: &Tree, site: Site, is_listed_statement: bool, is_optional: bool) -> u32 {
        self.sites.push(site);
        let kind = site.node.map_or(Kind::Program, |node| tree.kind(node));
        let is_called = |site: &Site| site.place.field == Field::Callee;
        if kind.is(STATEMENT)
            && site.place.field != Field::Block
            && (is_listed_statement
                || kind != Kind::BlockStatement && !matches!(site.place.field, Field::Left | Field::Init))
        {
            self.offer(SiteKind::Statement, 1.0);
        } else if kind.is(EXPRESSION) && site.role == Role::Value {
            let of_callee = is_called(&site)
                || site.above.is_some_and(|above| is_called(&self.sites[above as usize]))
                    && site.place.field != Field::Object;
            self.offer(SiteKind::Expression, if of_callee { CALLEE } else { 1.0 });
        } else if matches!(tree.kind(site.place.parent), Kind::ClassBody | Kind::ObjectExpression)
            || kind == Kind::SwitchCase
        {
            self.offer(SiteKind::Member, 1.0);
        }
        if is_listed_statement {
            self.offer(SiteKind::StatementGap, 1.0);
        } else if is_optional {
            self.offer(SiteKind::Optional, 1.0);
        }
        let spec = kind.spec();
        if spec.choice.is_some() || !spec.flags.is_empty() || spec.leaf.is_some() && kind != Kind::Identifier {
            let is_telling = spec.leaf.is_some() || spec.choice.is_some() && kind != Kind::VariableDeclaration;
            self.offer(SiteKind::Propertied, if is_telling { 1.0 } else { 0.15 });
        }
        self.sites.len() as u32 - 1
    }

    /// Offers the newest site to the mutators that want its kind.
    fn offer(&mut self, kind: SiteKind, factor: f32) {
        let id = self.sites.len() - 1;
        self.pools[kind as usize].add(id as u32, self.sites[id].weight * factor);
    }
}

/// `chain` runs from the site up to the root.
fn descend<T>(
    builder: &mut Builder,
    chain: &mut Vec<Site>,
    work: impl FnOnce(&mut Builder, Place) -> Option<T>,
) -> Option<T> {
    let Site { place, node, .. } = chain.pop()?;
    let entries = builder.tree.entries(place.parent, place.field);
    let is_list = builder.tree.kind(place.parent).field(place.field)?.is_list();
    let index =
        if node.is_none() && is_list { entries.len() } else { entries.iter().position(|entry| *entry == node)? };
    let place = Place { index, ..place };
    builder.at(place, |builder| {
        for earlier in builder.tree.entries(place.parent, place.field)[..index].iter().flatten() {
            builder.scope.declare(&builder.tree, *earlier);
        }
        if chain.is_empty() { work(builder, place) } else { descend(builder, chain, work) }
    })
}
