//! Conversion of statements and declarations.

use oxc_ast::ast::{
    BlockStatement, Declaration, Expression, ForStatementInit, ForStatementLeft, Statement, VariableDeclaration,
};
use oxc_span::GetSpan;

use super::convert::Converter;
use crate::{Flag, Kind, NodeId};

impl<'a> Converter<'a> {
    pub fn statement(&mut self, statement: &Statement<'a>) -> NodeId {
        use Statement as S;
        self.move_to(statement.span());
        match statement {
            S::ExpressionStatement(it) => node!(self, Kind::ExpressionStatement, {
                Expression: self.expression(&it.expression),
            }),
            S::BlockStatement(it) => self.block(it),
            S::EmptyStatement(_) => self.tree.add(Kind::EmptyStatement),
            S::DebuggerStatement(_) => self.tree.add(Kind::DebuggerStatement),
            S::WithStatement(it) => node!(self, Kind::WithStatement, {
                Object: self.expression(&it.object),
                Body: self.statement(&it.body),
            }),
            S::ReturnStatement(it) => node!(self, Kind::ReturnStatement, {
                Argument: self.optional(it.argument.as_ref()),
            }),
            S::LabeledStatement(it) => node!(self, Kind::LabeledStatement, {
                Label: self.identifier(&it.label.name),
                Body: self.statement(&it.body),
            }),
            S::BreakStatement(it) => node!(self, Kind::BreakStatement, {
                Label: it.label.as_ref().map(|label| self.identifier(&label.name)),
            }),
            S::ContinueStatement(it) => node!(self, Kind::ContinueStatement, {
                Label: it.label.as_ref().map(|label| self.identifier(&label.name)),
            }),
            S::IfStatement(it) => node!(self, Kind::IfStatement, {
                Test: self.expression(&it.test),
                Consequent: self.statement(&it.consequent),
                Alternate: it.alternate.as_ref().map(|alternate| self.statement(alternate)),
            }),
            S::SwitchStatement(it) => node!(self, Kind::SwitchStatement, {
                Discriminant: self.expression(&it.discriminant),
                Cases: self.each(&it.cases, |this, case| node!(this, Kind::SwitchCase, {
                    Test: this.optional(case.test.as_ref()),
                    Consequent: this.each(&case.consequent, Self::statement),
                })),
            }),
            S::ThrowStatement(it) => node!(self, Kind::ThrowStatement, { Argument: self.expression(&it.argument) }),
            S::TryStatement(it) => node!(self, Kind::TryStatement, {
                Block: self.block(&it.block),
                Handler: it.handler.as_ref().map(|handler| node!(self, Kind::CatchClause, {
                    Param: handler.param.as_ref().map(|parameter| self.binding(&parameter.pattern)),
                    Body: self.block(&handler.body),
                })),
                Finalizer: it.finalizer.as_ref().map(|finalizer| self.block(finalizer)),
            }),
            S::WhileStatement(it) => node!(self, Kind::WhileStatement, {
                Test: self.expression(&it.test),
                Body: self.statement(&it.body),
            }),
            S::DoWhileStatement(it) => node!(self, Kind::DoWhileStatement, {
                Body: self.statement(&it.body),
                Test: self.expression(&it.test),
            }),
            S::ForStatement(it) => node!(self, Kind::ForStatement, {
                Init: it.init.as_ref().map(|init| match init {
                    ForStatementInit::VariableDeclaration(declaration) => self.variables(declaration),
                    _ => self.expression(init.to_expression()),
                }),
                Test: self.optional(it.test.as_ref()),
                Update: self.optional(it.update.as_ref()),
                Body: self.statement(&it.body),
            }),
            S::ForInStatement(it) => self.for_each(Kind::ForInStatement, &it.left, &it.right, &it.body),
            S::ForOfStatement(it) => {
                let id = self.for_each(Kind::ForOfStatement, &it.left, &it.right, &it.body);
                self.tree.set_flag(id, Flag::Await, it.r#await);
                id
            }
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration),
                None => self.import_or_export(statement.to_module_declaration()),
            },
        }
    }

    pub fn declaration(&mut self, declaration: &Declaration<'a>) -> NodeId {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it),
            Declaration::FunctionDeclaration(it) => self.function(Kind::FunctionDeclaration, it),
            Declaration::ClassDeclaration(it) => self.class(Kind::ClassDeclaration, it),
            _ => self.unsupported("This declaration"),
        }
    }

    fn block(&mut self, block: &BlockStatement<'a>) -> NodeId {
        node!(self, Kind::BlockStatement, { Body: self.each(&block.body, Self::statement) })
    }

    fn variables(&mut self, declaration: &VariableDeclaration<'a>) -> NodeId {
        node!(self, Kind::VariableDeclaration, {
            Declarations: self.each(&declaration.declarations, |this, it| node!(this, Kind::VariableDeclarator, {
                Id: this.binding(&it.id),
                Init: this.optional(it.init.as_ref()),
            })),
        }, [], declaration.kind.as_str())
    }

    fn for_each(
        &mut self,
        kind: Kind,
        left: &ForStatementLeft<'a>,
        right: &Expression<'a>,
        body: &Statement<'a>,
    ) -> NodeId {
        node!(self, kind, {
            Left: match left {
                ForStatementLeft::VariableDeclaration(declaration) => self.variables(declaration),
                _ => self.target(left.to_assignment_target()),
            },
            Right: self.expression(right),
            Body: self.statement(body),
        })
    }
}
