//! Rules for imports and exports.

use rustc_hash::FxHashSet;

use super::scopes::Binding;
use super::{Checked, Checker, Site, require};
use crate::{Field, Kind, NodeId, Tree, string};

impl Checker<'_> {
    pub(super) fn import_or_export(&mut self, id: NodeId, site: &Site) -> Checked {
        use Kind::{ExportNamespaceSpecifier, ExportSpecifier, ImportDefaultSpecifier, ImportNamespaceSpecifier};
        let tree = self.tree;
        require(site.context.module, id, "only a module imports and exports")?;
        let kind = tree.kind(id);
        if kind == Kind::ExportDefaultDeclaration {
            return Ok(());
        }
        let mut keys = FxHashSet::default();
        for attribute in tree.list(id, Field::Attributes) {
            require(
                keys.insert(spelling(tree, tree.child(attribute, Field::Key))),
                attribute,
                "an attribute is repeated",
            )?;
        }
        if kind == Kind::ExportAllDeclaration {
            return Ok(());
        }
        for (_, name) in tree.list(id, Field::Specifiers).flat_map(|specifier| tree.children(specifier)) {
            let well_formed = char::decode_utf16(string::unescape(&spelling(tree, name))).all(|it| it.is_ok());
            require(well_formed, name, "an export's name cannot hold a lone surrogate")?;
        }
        let specifiers: Vec<_> = tree.list(id, Field::Specifiers).map(|specifier| tree.kind(specifier)).collect();
        let has = |field| tree.optional(id, field).is_some();
        let fits = if kind == Kind::ImportDeclaration {
            self.declare(id, Binding::Lexical);
            let rest = specifiers.strip_prefix(&[ImportDefaultSpecifier]).unwrap_or(&specifiers);
            rest == [ImportNamespaceSpecifier] || rest.iter().all(|kind| *kind == Kind::ImportSpecifier)
        } else if has(Field::Declaration) {
            specifiers.is_empty() && !has(Field::Source) && keys.is_empty()
        } else if specifiers.iter().all(|kind| *kind == ExportSpecifier) {
            has(Field::Source) || keys.is_empty()
        } else {
            has(Field::Source) && specifiers == [ExportNamespaceSpecifier]
        };
        require(fits, id, "these parts cannot stand in one import or export")
    }

    /// Checks all of a module's exports, while its declarations are still on the stack.
    pub(super) fn exports(&self) -> Checked {
        let tree = self.tree;
        let declared: FxHashSet<_> = self.declared.iter().map(|it| it.name).collect();
        let mut exports = Vec::new();
        for id in tree.list(Tree::ROOT, Field::Body) {
            match tree.kind(id) {
                Kind::ExportDefaultDeclaration => exports.push(("default".to_owned(), id)),
                Kind::ExportNamedDeclaration => {
                    tree.bound_names(id, &mut |name| exports.push((spelling(tree, name), name)));
                    for specifier in tree.list(id, Field::Specifiers) {
                        exports.push((spelling(tree, tree.child(specifier, Field::Exported)), specifier));
                        let is_declared = || {
                            tree.name_of(tree.child(specifier, Field::Local)).is_some_and(|it| declared.contains(&it))
                        };
                        let exists = tree.optional(id, Field::Source).is_some() || is_declared();
                        require(exists, specifier, "the module does not declare this name")?;
                    }
                }
                _ => {}
            }
        }
        let mut names = FxHashSet::default();
        exports.into_iter().try_for_each(|(name, id)| require(names.insert(name), id, "this name is exported twice"))
    }
}

/// An `Identifier` or a `StringLiteral` in escaped form.
fn spelling(tree: &Tree, id: NodeId) -> String {
    tree.name_of(id).map_or_else(|| tree.text(id).to_owned(), |name| string::escape(&name))
}
