//! Imports and exports.

use espalier_ast::Kind::{self, *};
use espalier_ast::{Field, Name, NodeId, Tree};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::Want;
use crate::names::{Purpose, name};

const SPECIFIERS: [&str; 3] = ["./a.mjs", "./b.mjs", "./data.json"];

impl Builder<'_> {
    pub fn module_item(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        match kind {
            ImportDeclaration => {
                self.put_list(node, Field::Specifiers, None, |this, _| this.specifier(false));
                self.put_source(node)
            }
            ExportAllDeclaration => self.put_source(node),
            ExportDefaultDeclaration => {
                let has_default = self.tree.list(Tree::ROOT, Field::Body).any(|item| self.tree.kind(item) == kind);
                let declaration = |this: &mut Self| {
                    this.choose(Fit::ANY, |this, kind| match kind {
                        FunctionDeclaration | ClassDeclaration => this.statement_of(kind, Want::Fresh),
                        _ => this.expression_of(kind, Want::Any),
                    })
                };
                (!has_default).then(|| self.put(node, Field::Declaration, declaration))?.and(Some(node))
            }
            _ => {
                let is_forwarded = self.raised().contains(ExportNamespaceSpecifier)
                    || self.wants_specifiers() && self.scope.variables().is_empty()
                    || !self.within(node, Field::Source, Self::draw_absence);
                // A declaration rules out the rest, so it gives way to what the user has asked of them.
                let gives_way =
                    self.wants_specifiers() || is_forwarded && self.table_of(node).field(Field::Source).exact;
                let declaration = |this: &mut Self| this.statement(Want::Fresh, false);
                if !gives_way && self.put_optional(node, Field::Declaration, declaration).is_some() {
                    return Some(node);
                }
                self.put_list(node, Field::Specifiers, None, |this, _| this.specifier(is_forwarded));
                if is_forwarded { self.put_source(node) } else { Some(node) }
            }
        }
    }

    fn wants_specifiers(&self) -> bool {
        self.raised().contains(ExportSpecifier) || self.raised().contains(ExportNamespaceSpecifier)
    }

    fn put_source(&mut self, node: NodeId) -> Option<NodeId> {
        let specifier = self.rng.choice(SPECIFIERS)?;
        self.put(node, Field::Source, |this| Some(this.string(specifier)))?;
        self.put_list(node, Field::Attributes, None, |this, index| {
            let attribute = this.tree.add(ImportAttribute);
            let key = if index == 0 { name!("type") } else { this.fresh_name(Purpose::Variable) };
            this.put(attribute, Field::Key, |this| this.word(key))?;
            this.put(attribute, Field::Value, |this| Some(this.string("json"))).and(Some(attribute))
        });
        Some(node)
    }

    fn specifier(&mut self, is_forwarded: bool) -> Option<NodeId> {
        let previous =
            self.tree.list(self.place().parent, Field::Specifiers).next_back().map(|node| self.tree.kind(node));
        self.choose(Fit::ANY, |this, kind| {
            let follows = match (previous, kind) {
                (None, ExportNamespaceSpecifier) => is_forwarded,
                (None, _) | (Some(ImportDefaultSpecifier), ImportSpecifier | ImportNamespaceSpecifier) => true,
                (Some(previous), _) => previous == kind && matches!(kind, ImportSpecifier | ExportSpecifier),
            };
            let node = follows.then(|| this.tree.add(kind))?;
            for spec in kind.spec().fields {
                let name = this.fresh_name(Purpose::Variable);
                this.put(node, spec.field, |this| match (kind, spec.field) {
                    (ExportSpecifier, Field::Local) if !is_forwarded => {
                        let local = this.pick_variable(|_, _| true)?;
                        this.identifier(local.name)
                    }
                    _ => this.word(name),
                })?;
            }
            Some(node)
        })
    }

    /// A name, spelt as a string where the field allows it.
    fn word(&mut self, name: Name) -> Option<NodeId> {
        self.choose(
            Fit::ANY,
            |this, kind| if kind == Identifier { this.identifier(name) } else { Some(this.string(&name)) },
        )
    }
}
