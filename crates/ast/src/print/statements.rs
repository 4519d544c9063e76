//! Printing of statements.

use super::{Precedence, Printer, Start};
use crate::{Field, Flag, Kind, NodeId};

impl Printer<'_> {
    pub(super) fn statement(&mut self, id: NodeId) {
        let start = self.out.len();
        match self.tree.kind(id) {
            Kind::ExpressionStatement => self.expression_statement(self.tree.child(id, Field::Expression)),
            Kind::BlockStatement => self.block(id, &[Field::Directives, Field::Body]),
            Kind::EmptyStatement => self.write(";"),
            Kind::DebuggerStatement => self.write("debugger;"),
            Kind::ReturnStatement => self.jump("return", id, Field::Argument),
            Kind::ThrowStatement => self.jump("throw", id, Field::Argument),
            Kind::BreakStatement => self.jump("break", id, Field::Label),
            Kind::ContinueStatement => self.jump("continue", id, Field::Label),
            Kind::LabeledStatement => {
                self.field_between("", id, Field::Label, ": ");
                self.statement(self.tree.child(id, Field::Body));
            }
            Kind::IfStatement => self.if_statement(id),
            Kind::SwitchStatement => {
                self.field_between("switch (", id, Field::Discriminant, ") ");
                self.block(id, &[Field::Cases]);
            }
            Kind::TryStatement => {
                self.field_between("try ", id, Field::Block, "");
                self.field_between(" ", id, Field::Handler, "");
                self.field_between(" finally ", id, Field::Finalizer, "");
            }
            Kind::WithStatement => self.head_and_body("with (", id, Field::Object),
            Kind::WhileStatement => self.head_and_body("while (", id, Field::Test),
            Kind::DoWhileStatement => {
                self.write("do");
                self.clause_before_keyword(self.tree.child(id, Field::Body));
                self.field_between("while (", id, Field::Test, ");");
            }
            Kind::ForStatement => self.for_statement(id),
            Kind::ForInStatement => {
                self.for_head(id, Field::Left);
                self.head_and_body(" in ", id, Field::Right);
            }
            Kind::ForOfStatement => {
                self.for_head(id, Field::Left);
                self.operand(" of ", id, Field::Right);
                self.close_head(id);
            }
            Kind::VariableDeclaration => {
                self.variables(id);
                self.write(";");
            }
            Kind::FunctionDeclaration => self.function(id),
            Kind::ClassDeclaration => self.class(id),
            kind => panic!("{kind} is no statement"),
        }
        self.note_span(id, start);
    }

    pub(super) fn switch_case(&mut self, id: NodeId) {
        self.field_between("case ", id, Field::Test, ":");
        self.write_if(self.tree.optional(id, Field::Test).is_none(), "default:");
        self.lines(self.tree.list(id, Field::Consequent), "");
    }

    pub(super) fn catch_clause(&mut self, id: NodeId) {
        self.write("catch ");
        self.field_between("(", id, Field::Param, ") ");
        self.statement(self.tree.child(id, Field::Body));
    }

    pub(super) fn declarator(&mut self, id: NodeId) {
        self.operand("", id, Field::Id);
        self.operand(" = ", id, Field::Init);
    }

    fn expression_statement(&mut self, expression: NodeId) {
        self.mark(Start::Statement);
        let like_directive = self.tree.kind(expression) == Kind::StringLiteral;
        self.expression(expression, if like_directive { Precedence::Parenthesized } else { Precedence::Sequence });
        self.write(";");
    }

    fn jump(&mut self, keyword: &str, id: NodeId, field: Field) {
        self.write(keyword);
        self.field_between(" ", id, field, "");
        self.write(";");
    }

    fn variables(&mut self, id: NodeId) {
        self.write(self.tree.choice(id));
        self.list(" ", id, Field::Declarations, "");
    }

    fn if_statement(&mut self, id: NodeId) {
        let tree = self.tree;
        self.field_between("if (", id, Field::Test, ")");
        let consequent = tree.child(id, Field::Consequent);
        let Some(alternate) = tree.optional(id, Field::Alternate) else { return self.clause(consequent) };
        if tree.captures_else(consequent) {
            self.write(" ");
            self.braces([consequent], "");
            self.write(" ");
        } else {
            self.clause_before_keyword(consequent);
        }
        self.write("else");
        if tree.kind(alternate) == Kind::IfStatement {
            self.write(" ");
            self.statement(alternate);
        } else {
            self.clause(alternate);
        }
    }

    fn for_statement(&mut self, id: NodeId) {
        self.for_head(id, Field::Init);
        for field in [Field::Test, Field::Update] {
            self.write(";");
            self.field_between(" ", id, field, "");
        }
        self.close_head(id);
    }

    /// Prints `for (` and what comes before the first `;`, `in` or `of`.
    fn for_head(&mut self, id: NodeId, field: Field) {
        let tree = self.tree;
        self.write(if tree.flag(id, Flag::Await) { "for await (" } else { "for (" });
        let Some(first) = tree.optional(id, field) else { return };
        let outer = std::mem::replace(&mut self.in_for_head, true);
        self.mark(Start::ForHead);
        match tree.kind(first) {
            Kind::VariableDeclaration => {
                let start = self.out.len();
                self.variables(first);
                self.note_span(first, start);
            }
            // `async of` would begin an arrow function, and some parsers take `yield of` for a `yield`.
            Kind::Identifier if matches!(tree.name(first).as_str(), "async" | "yield") => {
                self.expression(first, Precedence::Parenthesized)
            }
            _ => self.expression(first, Precedence::Sequence),
        }
        self.in_for_head = outer;
    }

    fn head_and_body(&mut self, before: &str, id: NodeId, head: Field) {
        self.field_between(before, id, head, "");
        self.close_head(id);
    }

    fn close_head(&mut self, id: NodeId) {
        self.write(")");
        self.clause(self.tree.child(id, Field::Body));
    }

    fn clause(&mut self, statement: NodeId) {
        match self.tree.kind(statement) {
            Kind::EmptyStatement => self.write(";"),
            Kind::BlockStatement => {
                self.write(" ");
                self.statement(statement);
            }
            _ => self.lines([statement], ""),
        }
    }

    fn clause_before_keyword(&mut self, statement: NodeId) {
        self.clause(statement);
        if self.tree.kind(statement) == Kind::BlockStatement { self.write(" ") } else { self.new_line() }
    }
}
