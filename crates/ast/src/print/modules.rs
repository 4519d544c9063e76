//! Printing of imports and exports.

use super::{Printer, Start};
use crate::schema::groups::DECLARATION;
use crate::{Field, Kind, NodeId};

impl Printer<'_> {
    pub(super) fn import_or_export(&mut self, id: NodeId) {
        let tree = self.tree;
        match tree.kind(id) {
            Kind::ImportDeclaration if tree.entries(id, Field::Specifiers).is_empty() => self.source("import ", id),
            Kind::ImportDeclaration => {
                self.write("import ");
                self.specifiers(id);
                self.source(" from ", id);
            }
            Kind::ExportAllDeclaration => self.source("export * from ", id),
            Kind::ExportDefaultDeclaration => {
                self.write("export default ");
                self.mark(Start::DefaultExport);
                self.operand("", id, Field::Declaration);
                self.write_if(!tree.kind(tree.child(id, Field::Declaration)).is(DECLARATION), ";");
            }
            _ if tree.optional(id, Field::Declaration).is_some() => {
                self.field_between("export ", id, Field::Declaration, "");
            }
            _ => {
                self.write("export ");
                self.write_if(tree.entries(id, Field::Specifiers).is_empty(), "{}");
                self.specifiers(id);
                self.source(" from ", id);
            }
        }
    }

    pub(super) fn specifier(&mut self, id: NodeId) {
        match self.tree.kind(id) {
            Kind::ImportSpecifier => self.renaming(id, Field::Imported, Field::Local),
            Kind::ExportSpecifier => self.renaming(id, Field::Local, Field::Exported),
            Kind::ImportDefaultSpecifier => self.operand("", id, Field::Local),
            Kind::ImportNamespaceSpecifier => self.operand("* as ", id, Field::Local),
            Kind::ExportNamespaceSpecifier => self.operand("* as ", id, Field::Exported),
            _ => {
                self.key(id);
                self.operand(": ", id, Field::Value);
            }
        }
    }

    fn renaming(&mut self, id: NodeId, from: Field, to: Field) {
        let name = |field| self.tree.name_of(self.tree.child(id, field));
        let keeps_name = name(from).is_some() && name(from) == name(to);
        self.operand("", id, from);
        if !keeps_name {
            self.operand(" as ", id, to);
        }
    }

    fn specifiers(&mut self, id: NodeId) {
        let mut in_braces = false;
        for (index, specifier) in self.tree.list(id, Field::Specifiers).enumerate() {
            self.write_if(index > 0, ", ");
            if !in_braces && matches!(self.tree.kind(specifier), Kind::ImportSpecifier | Kind::ExportSpecifier) {
                self.write("{ ");
                in_braces = true;
            }
            self.specifier(specifier);
        }
        self.write_if(in_braces, " }");
    }

    /// Prints the module's name, if there is one, and ends the declaration.
    fn source(&mut self, before: &str, id: NodeId) {
        self.operand(before, id, Field::Source);
        if !self.tree.entries(id, Field::Attributes).is_empty() {
            self.list(" with { ", id, Field::Attributes, " }");
        }
        self.write(";");
    }
}
