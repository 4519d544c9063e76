//! Printing of functions, classes and their members.

use super::{Precedence, Printer, Start};
use crate::schema::groups::METHOD;
use crate::shape::PLAIN_KEY;
use crate::{Field, Flag, Kind, NodeId};

impl Printer<'_> {
    pub(super) fn function(&mut self, id: NodeId) {
        self.write_if(self.tree.flag(id, Flag::Async), "async ");
        self.write(if self.tree.flag(id, Flag::Generator) { "function* " } else { "function " });
        self.operand("", id, Field::Id);
        self.parameters_and_body(id);
    }

    pub(super) fn arrow(&mut self, id: NodeId) {
        self.write_if(self.tree.flag(id, Flag::Async), "async ");
        self.list("(", id, Field::Params, ") => ");
        self.mark(Start::ArrowBody);
        self.operand("", id, Field::Body);
    }

    pub(super) fn class(&mut self, id: NodeId) {
        self.write("class ");
        self.field_between("", id, Field::Id, " ");
        if let Some(heritage) = self.tree.optional(id, Field::SuperClass) {
            self.write("extends ");
            // Some parsers take an object's brace for that of the class.
            let is_object = self.tree.kind(heritage) == Kind::ObjectExpression;
            self.expression(heritage, if is_object { Precedence::Parenthesized } else { Precedence::Primary });
            self.write(" ");
        }
        self.node(self.tree.child(id, Field::Body));
    }

    pub(super) fn class_member(&mut self, id: NodeId) {
        let kind = self.tree.kind(id);
        self.write_if(kind == Kind::StaticBlock || self.tree.flag(id, Flag::Static), "static ");
        if kind == Kind::StaticBlock {
            self.block(id, &[Field::Body]);
        } else if kind.is(METHOD) {
            self.method(id);
        } else {
            self.key(id);
            self.operand(" = ", id, Field::Value);
            self.write(";");
        }
    }

    pub(super) fn method(&mut self, id: NodeId) {
        if let accessor @ ("get" | "set") = self.tree.choice(id) {
            self.write_all([accessor, " "]);
        } else {
            self.write_if(self.tree.flag(id, Flag::Async), "async ");
            self.write_if(self.tree.flag(id, Flag::Generator), "*");
        }
        self.key(id);
        self.parameters_and_body(id);
    }

    pub(super) fn key(&mut self, id: NodeId) {
        let key = self.tree.child(id, Field::Key);
        let bracketed = self.tree.flag(id, Flag::Computed) || !self.tree.kind(key).is(PLAIN_KEY);
        self.write_if(bracketed, "[");
        self.expression(key, Precedence::Assignment);
        self.write_if(bracketed, "]");
    }

    fn parameters_and_body(&mut self, id: NodeId) {
        self.list("(", id, Field::Params, ") ");
        self.statement(self.tree.child(id, Field::Body));
    }
}
