//! Copies code from another tree into this one: an idiom, or a part of a sample.
//!
//! What the code declares gets new names, and what it only refers to is bound to variables in scope here.

use espalier_ast::schema::groups::MEMBER;
use espalier_ast::{Field, Flag, Kind, Name, NodeId, Place, Role, Tree};
use rustc_hash::FxHashMap;

use super::Builder;
use crate::idiom::{Hole, IdiomFile};
use crate::knowledge::{Type, Want};
use crate::names::{Purpose, is_counter, name};
use crate::observe::Observations;
use crate::wasm;

/// One copying in progress.
pub struct Graft<'s> {
    pub source: &'s Tree,
    origin: Origin<'s>,
    renames: FxHashMap<Name, Name>,
    /// What the place asks of a value idiom.
    pub wanted: Want,
    pub wasm: Option<wasm::Module>,
}

enum Origin<'s> {
    Idiom(&'s IdiomFile),
    Sample(&'s Observations),
}

impl<'s> Graft<'s> {
    pub fn of_idiom(file: &'s IdiomFile, wanted: Want) -> Self {
        Self { source: &file.tree, origin: Origin::Idiom(file), renames: FxHashMap::default(), wanted, wasm: None }
    }

    pub fn of_sample(source: &'s Tree, observations: &'s Observations) -> Self {
        Self {
            source,
            origin: Origin::Sample(observations),
            renames: FxHashMap::default(),
            wanted: Want::Any,
            wasm: None,
        }
    }

    pub fn renamed(&self, name: Name) -> Option<Name> {
        self.renames.get(&name).copied()
    }

    pub fn hole(&self, node: NodeId) -> Option<Hole> {
        match self.origin {
            Origin::Idiom(file) => file.holes[node.index()],
            Origin::Sample(_) => None,
        }
    }
}

impl Builder<'_> {
    /// Copies statements to the end of a list. All of them are added, or none.
    pub fn graft_statements(&mut self, graft: &mut Graft, statements: &[NodeId], list: &mut Vec<NodeId>) -> Option<()> {
        let (mark, length, used) = (self.scope.mark(), list.len(), self.used.len());
        statements.iter().for_each(|statement| self.rename_declared(graft, *statement));
        let grafted = statements.iter().try_for_each(|statement| self.graft_into(graft, *statement, list));
        if grafted.is_none() {
            self.scope.leave(mark);
            list.truncate(length);
            self.used.truncate(used);
        }
        grafted
    }

    /// Copies a statement, which a hole may turn into several or none.
    pub fn graft_into(&mut self, graft: &mut Graft, statement: NodeId, list: &mut Vec<NodeId>) -> Option<()> {
        match graft.hole(statement) {
            Some(hole) => self.fill_statement_hole(graft, hole, list),
            None => self.push_statement(list, |this| this.graft(graft, statement, Role::Value)),
        }
    }

    pub fn graft(&mut self, graft: &mut Graft, node: NodeId, role: Role) -> Option<NodeId> {
        let kind = graft.source.kind(node);
        let copy = match graft.hole(node) {
            Some(hole) => self.fill_hole(graft, hole, role)?,
            None if self.scope.forbidden_kinds().contains(kind) => return None,
            None if kind == Kind::Identifier && role != Role::Word => {
                self.rebind(graft, graft.source.name(node), role)?
            }
            None => self.copy(graft, node, role, |_, _| true)?,
        };
        self.admit(copy)
    }

    /// Copies a node with those of its children that pass the test.
    pub fn copy(
        &mut self,
        graft: &mut Graft,
        node: NodeId,
        role: Role,
        keeps: impl Fn(&mut Self, NodeId) -> bool,
    ) -> Option<NodeId> {
        let source = graft.source;
        let copy = self.tree.copy_node(source, node);
        for spec in source.kind(node).spec().fields {
            let (entries, role) = (source.entries(node, spec.field), role.enter(source, node, spec.field));
            if entries.iter().all(Option::is_none) && (entries.is_empty() || !spec.is_list()) {
                continue;
            }
            if !spec.is_list() {
                let child = self.within(copy, spec.field, |this| this.graft(graft, entries[0]?, role))?;
                self.tree.set(copy, spec.field, child);
            } else if spec.accepts.contains(Kind::ExpressionStatement) {
                let mut list = Vec::with_capacity(entries.len());
                self.within(copy, spec.field, |this| {
                    source.list(node, spec.field).try_for_each(|statement| this.graft_into(graft, statement, &mut list))
                })?;
                self.tree.set_list(copy, spec.field, list);
            } else {
                for entry in entries {
                    let place =
                        Place { parent: copy, field: spec.field, index: self.tree.entries(copy, spec.field).len() };
                    match *entry {
                        Some(child) if !keeps(self, child) => {}
                        Some(child) => {
                            let child = self.at(place, |this| this.graft(graft, child, role))?;
                            self.tree.push(copy, spec.field, child);
                        }
                        None => self.tree.push(copy, spec.field, None),
                    }
                }
            }
        }
        self.adapt(graft, copy)
    }

    /// Mends what renaming broke, and refuses an idiom's call of a method that the engine lacks.
    fn adapt(&mut self, graft: &Graft, copy: NodeId) -> Option<NodeId> {
        match self.tree.kind(copy) {
            Kind::ObjectProperty => self.tree.set_flag(copy, Flag::Shorthand, false),
            Kind::VariableDeclaration
                if !self.tree.choice(copy).ends_with("using") && !self.allows_properties(copy) =>
            {
                self.draw_choice(copy, |keyword| keyword == "let" || keyword == "var")?;
            }
            Kind::CallExpression if matches!(graft.origin, Origin::Idiom(_)) => {
                let callee = self.tree.child(copy, Field::Callee);
                if self.tree.kind(callee).is(MEMBER) && !self.tree.flag(callee, Flag::Computed) {
                    let method = self.tree.child(callee, Field::Property);
                    // An idiom's own methods have one letter, or are private.
                    let is_own = self.tree.kind(method) != Kind::Identifier || self.tree.name(method).len() == 1;
                    return (is_own || self.catalog.has_method(self.tree.name(method))).then_some(copy);
                }
            }
            _ => {}
        }
        Some(copy)
    }

    /// Gives new names to what a part of a sample declares. An idiom's names are renamed as they come.
    fn rename_declared(&mut self, graft: &mut Graft, root: NodeId) {
        let Origin::Sample(observations) = graft.origin else { return };
        graft.source.variables(root, Role::Value, &mut |id, role| {
            let name = graft.source.name(id);
            if role == Role::Binding && graft.renamed(name).is_none() {
                let fresh = self.rename(graft, name);
                observations.type_of(name, &self.catalog.types).into_iter().for_each(|of| self.scope.assume(fresh, of));
            }
        });
    }

    fn rename(&mut self, graft: &mut Graft, name: Name) -> Name {
        let fresh = self.fresh_name(if is_counter(name) { Purpose::Counter } else { Purpose::Variable });
        graft.renames.insert(name, fresh);
        fresh
    }

    fn rebind(&mut self, graft: &mut Graft, name: Name, role: Role) -> Option<NodeId> {
        if let Some(renamed) = graft.renamed(name) {
            return self.identifier(renamed);
        }
        let is_given = self.catalog.has_global(name) || name == name!("arguments");
        let observations = match graft.origin {
            // Such a name is meant to be looked up on an object, or not to be found.
            Origin::Idiom(_) if name.starts_with("undeclared") => return self.identifier(name),
            Origin::Idiom(file) if file.declared.contains(&name) && (!is_given || role == Role::Binding) => {
                let fresh = self.rename(graft, name);
                return self.identifier(fresh);
            }
            Origin::Sample(observations) if !is_given => observations,
            _ => return is_given.then(|| self.identifier(name))?,
        };
        let of = observations.type_of(name, &self.catalog.types);
        let variable = self.pick_variable(|_, variable| {
            of.is_none_or(|of| of == variable.value.of) && (role == Role::Value || variable.assignable)
        });
        match variable {
            Some(variable) => self.identifier(*graft.renames.entry(name).or_insert(variable.name)),
            None if role == Role::Value => self.plain_expression(Want::of(of.unwrap_or(Type::ANY))),
            None => None,
        }
    }
}
