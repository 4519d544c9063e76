//! Picks idioms and fills their holes.

use espalier_ast::string::escape;
use espalier_ast::{Field, Kind, KindSet, NodeId, Role, Tree, print_node};

use super::{Builder, Graft};
use crate::description::Usage;
use crate::idiom::{Body, Hole, Idiom};
use crate::knowledge::{Form, Want};
use crate::model::Feature;
use crate::wasm;
use crate::weights::Pool;

/// Nodes that an idiom's holes may take, however little room was left.
const ROOM: usize = 60;

impl<'a> Builder<'a> {
    pub fn idiom_statements(&mut self, list: &mut Vec<NodeId>) -> Option<&'a Idiom> {
        let idiom = self.draw_idiom(&self.model.idioms.statements)?;
        let built = self.statement_idiom(idiom, list);
        built.or_else(|| self.used.pop().and(None)).and(Some(idiom))
    }

    /// Whether an idiom can be built in an empty program.
    pub fn try_idiom(&mut self, idiom: &Idiom) -> bool {
        self.allow(ROOM);
        self.within(Tree::ROOT, Field::Body, |this| match idiom.body {
            Body::Statements(_) => this.statement_idiom(idiom, &mut Vec::new()).is_some(),
            Body::Value { .. } => {
                let holder = this.tree.add(Kind::VariableDeclarator);
                this.within(holder, Field::Init, |this| this.value_idiom(idiom, Want::Any)).is_some()
            }
        })
    }

    pub(super) fn statement_idiom(&mut self, idiom: &Idiom, list: &mut Vec<NodeId>) -> Option<()> {
        let Body::Statements(statements) = &idiom.body else { return None };
        self.roomy_until.0 = self.roomy_until.0.max(self.tree.capacity() + 3 * ROOM);
        self.graft_statements(&mut Graft::of_idiom(&self.model.idioms.files[idiom.file], Want::Any), statements, list)
    }

    pub fn idiom_value(&mut self, want: Want, should_break: bool) -> Option<NodeId> {
        self.fuel = self.fuel.checked_sub(1)?;
        let idiom = self.draw_idiom(self.model.idioms.values(want, should_break))?;
        self.value_idiom(idiom, want)
    }

    pub(super) fn value_idiom(&mut self, idiom: &Idiom, want: Want) -> Option<NodeId> {
        let Body::Value { expression, stands_for, .. } = idiom.body else { return None };
        if self.path.len() > self.roomy_until.1 {
            return None;
        }
        let wanted = stands_for.wanted(want);
        self.graft(&mut Graft::of_idiom(&self.model.idioms.files[idiom.file], wanted), expression, Role::Value)
    }

    pub fn fill_hole(&mut self, graft: &mut Graft, hole: Hole, role: Role) -> Option<NodeId> {
        let wants = &self.catalog.wants;
        match hole {
            Hole::Value(want) => self.expression(want),
            Hole::Wanted => self.plain_expression(graft.wanted),
            Hole::Element | Hole::Result => match (hole, graft.wanted) {
                (Hole::Element, Want::Iterable(part) | Want::List(part)) | (Hole::Result, Want::Callback(part)) => {
                    self.expression(wants.first(part))
                }
                _ => self.expression(Want::Any),
            },
            Hole::Hostile(want) => self.hostile(want).or_else(|| self.plain_expression(Want::Any)),
            Hole::SpecialKey => {
                let key = *self.rng.choice(&self.catalog.special_keys)?;
                self.key_expression(key)
            }
            Hole::ConstructorOf(of) => {
                let (builtin, _) = self.draw_builtin(Form { usage: Usage::Construct, global: true }, Want::Type(of))?;
                self.builtin_reference(Kind::Identifier, builtin, None)
            }
            Hole::Use(name) => self
                .plain_expression(Want::Using(graft.renamed(name)?))
                .or_else(|| self.identifier(graft.renamed(name)?)),
            Hole::Subject(name) => match self
                .scope
                .variable(graft.renamed(name)?)?
                .value
                .made_by(&self.tree, KindSet::of(&[Kind::RegExpLiteral]))
            {
                Some(regexp) => Some(self.subject(regexp)),
                None => self.plain_expression(Want::STRING),
            },
            Hole::OneOf(call) if graft.source.kind(call) == Kind::CallExpression => self
                .one_of(graft.source.entries(call, Field::Arguments), |this, option| this.graft(graft, option, role)),
            Hole::FirstOf(call) => {
                graft.source.list(call, Field::Arguments).find_map(|option| self.graft(graft, option, role))
            }
            Hole::Wasm => {
                let hex: String = self.wasm_of(graft)?.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                Some(self.string(&hex))
            }
            Hole::WasmResult => {
                self.wasm_of(graft).map(|module| module.import_result).and_then(|it| self.expression(it))
            }
            Hole::WasmCall(callee) => {
                let (call, parameters) = (self.tree.add(Kind::CallExpression), self.wasm_of(graft)?.parameters.clone());
                self.put(call, Field::Callee, |this| this.graft(graft, callee, Role::Value))?;
                self.put_list(call, Field::Arguments, Some(parameters.len()), |this, index| {
                    this.expression(parameters.get(index).copied().unwrap_or_default())
                });
                Some(call)
            }
            Hole::Some(object) => self.copy(graft, object, role, |this, _| this.rng.bool()),
            Hole::Code(block) => {
                let source = graft.source;
                let program = self.source_tree(|this, list| {
                    if source
                        .list(block, Field::Body)
                        .try_for_each(|statement| this.graft_into(graft, statement, list))
                        .is_none()
                    {
                        list.clear();
                    }
                })?;
                Some(self.string(&escape(&print_node(&self.tree, program))))
            }
            // A hole for statements, in a place for one.
            _ if self.table().allowed.contains(Kind::BlockStatement) => {
                let (block, mut list) = (self.tree.add(Kind::BlockStatement), Vec::new());
                self.within(block, Field::Body, |this| this.fill_statement_hole(graft, hole, &mut list))?;
                self.tree.set_list(block, Field::Body, list);
                Some(block)
            }
            _ => None,
        }
    }

    pub fn fill_statement_hole(&mut self, graft: &mut Graft, hole: Hole, list: &mut Vec<NodeId>) -> Option<()> {
        match hole {
            Hole::Statements => {
                let count = self.rng.usize(1..=2);
                self.statements(count, list);
            }
            Hole::Maybe(statement) if self.rng.bool() => _ = self.graft_inline(graft, statement, list),
            Hole::Maybe(_) => {}
            Hole::OneOf(block) => {
                self.one_of(graft.source.entries(block, Field::Body), |this, option| {
                    this.graft_inline(graft, option, list)
                })?;
            }
            Hole::Native(name) => {
                let name = graft.renamed(name)?;
                self.push_statement(list, |this| this.expression_statement(|this| this.native_call_on(name)));
            }
            Hole::Assume(name, of) => self.scope.assume(graft.renamed(name)?, of),
            Hole::AssumeLike(name, other) => {
                self.scope.assume(graft.renamed(name)?, self.scope.variable(graft.renamed(other)?)?.value.of);
            }
            _ => return None,
        }
        Some(())
    }

    /// All of an idiom's holes are about the same module.
    fn wasm_of<'g>(&mut self, graft: &'g mut Graft) -> Option<&'g wasm::Module> {
        graft.wasm = graft.wasm.take().or_else(|| wasm::module(&mut self.rng, &self.model.wasm));
        graft.wasm.as_ref()
    }

    /// Copies a statement, or a block's statements without the block.
    fn graft_inline(&mut self, graft: &mut Graft, statement: NodeId, list: &mut Vec<NodeId>) -> Option<()> {
        match graft.source.kind(statement) {
            Kind::BlockStatement => {
                self.graft_statements(graft, &graft.source.list(statement, Field::Body).collect::<Vec<_>>(), list)
            }
            _ => self.graft_statements(graft, &[statement], list),
        }
    }

    /// Starts at a random option, and goes on to the next until one can be built.
    fn one_of<T>(
        &mut self,
        options: &[Option<NodeId>],
        mut build: impl FnMut(&mut Self, NodeId) -> Option<T>,
    ) -> Option<T> {
        let (before, after) = options.split_at(self.rng.usize(..options.len().max(1)));
        after.iter().chain(before).flatten().find_map(|option| build(self, *option))
    }

    fn draw_idiom(&mut self, pool: &Pool) -> Option<&'a Idiom> {
        let model = self.model;
        self.draw_feature(|this| {
            let index = pool.draw(&mut this.rng)? as usize;
            Some((&model.idioms.all[index], model.feature(Feature::Idiom(index))))
        })
    }
}
