//! Conversion of imports and exports.

use oxc_ast::ast::{
    ExportDefaultDeclarationKind, ExportSpecifier, ImportAttributeKey, ImportDeclarationSpecifier, ModuleDeclaration,
    ModuleExportName, WithClause, WithClauseKeyword,
};

use super::convert::Converter;
use crate::{Kind, NodeId};

impl<'a> Converter<'a> {
    pub fn import_or_export(&mut self, declaration: &ModuleDeclaration<'a>) -> NodeId {
        use ModuleDeclaration as M;
        match declaration {
            M::ImportDeclaration(it) if it.phase.is_some() => self.unsupported("An import phase"),
            M::ImportDeclaration(it) => node!(self, Kind::ImportDeclaration, {
                Specifiers: self.each(it.specifiers.as_ref().map_or(&[], |list| list), Self::import_specifier),
                Source: self.string(&it.source),
                Attributes: self.attributes(it.with_clause.as_deref()),
            }),
            M::ExportDeclaration(it) => node!(self, Kind::ExportNamedDeclaration, {
                Declaration: self.declaration(&it.declaration),
            }),
            M::ExportNamedDeclaration(it) => node!(self, Kind::ExportNamedDeclaration, {
                Specifiers: self.each(&it.specifiers, Self::export_specifier),
            }),
            M::ExportFromDeclaration(it) => node!(self, Kind::ExportNamedDeclaration, {
                Specifiers: self.each(&it.specifiers, Self::export_specifier),
                Source: self.string(&it.source),
                Attributes: self.attributes(it.with_clause.as_deref()),
            }),
            M::ExportAllDeclaration(it) => match &it.exported {
                Some(name) => node!(self, Kind::ExportNamedDeclaration, {
                    Specifiers: vec![node!(self, Kind::ExportNamespaceSpecifier, { Exported: self.export_name(name) })],
                    Source: self.string(&it.source),
                    Attributes: self.attributes(it.with_clause.as_deref()),
                }),
                None => node!(self, Kind::ExportAllDeclaration, {
                    Source: self.string(&it.source),
                    Attributes: self.attributes(it.with_clause.as_deref()),
                }),
            },
            M::ExportDefaultDeclaration(it) => node!(self, Kind::ExportDefaultDeclaration, {
                Declaration: self.default_export(&it.declaration),
            }),
            _ => self.unsupported("This export"),
        }
    }

    fn default_export(&mut self, exported: &ExportDefaultDeclarationKind<'a>) -> NodeId {
        match exported {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => self.function(Kind::FunctionDeclaration, it),
            ExportDefaultDeclarationKind::ClassDeclaration(it) => self.class(Kind::ClassDeclaration, it),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(_) => self.unsupported("An interface"),
            _ => self.expression(exported.to_expression()),
        }
    }

    fn import_specifier(&mut self, specifier: &ImportDeclarationSpecifier) -> NodeId {
        match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) => node!(self, Kind::ImportSpecifier, {
                Imported: self.export_name(&it.imported),
                Local: self.variable(&it.local.name, it.local.span),
            }),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => {
                node!(self, Kind::ImportDefaultSpecifier, { Local: self.variable(&it.local.name, it.local.span) })
            }
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => {
                node!(self, Kind::ImportNamespaceSpecifier, { Local: self.variable(&it.local.name, it.local.span) })
            }
        }
    }

    fn export_specifier(&mut self, specifier: &ExportSpecifier) -> NodeId {
        node!(self, Kind::ExportSpecifier, {
            Local: self.export_name(&specifier.local),
            Exported: self.export_name(&specifier.exported),
        })
    }

    fn export_name(&mut self, name: &ModuleExportName) -> NodeId {
        match name {
            ModuleExportName::StringLiteral(literal) => self.string(literal),
            _ => self.identifier(&name.name()),
        }
    }

    fn attributes(&mut self, clause: Option<&WithClause>) -> Vec<NodeId> {
        let Some(clause) = clause else { return Vec::new() };
        if clause.keyword == WithClauseKeyword::Assert {
            self.unsupported("An import assertion");
        }
        self.each(&clause.with_entries, |this, attribute| {
            node!(this, Kind::ImportAttribute, {
                Key: match &attribute.key {
                    ImportAttributeKey::Identifier(key) => this.identifier(&key.name),
                    ImportAttributeKey::StringLiteral(key) => this.string(key),
                },
                Value: this.string(&attribute.value),
            })
        })
    }
}
