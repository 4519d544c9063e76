//! Rules for statements, labels and directives.

use super::{Checked, Checker, EarlyError, Marks, Scope, Site, require};
use crate::schema::groups::{FOR, FUNCTION, LOOP};
use crate::{Field, Flag, Kind, Name, NodeId, Tree};

/// A `LabeledStatement`, or a `break` or `continue` whose label has not been reached yet.
pub(super) struct LabelUse {
    name: Name,
    statement: NodeId,
}

impl Checker<'_> {
    pub(super) fn statement(&mut self, id: NodeId, site: &Site, marks: Marks) -> Checked {
        let (tree, context) = (self.tree, &site.context);
        match tree.kind(id) {
            Kind::VariableDeclaration => self.variables(id, site),
            Kind::BlockStatement => {
                let parent = tree.kind(site.parent);
                let directives_fit = parent.is(FUNCTION) || tree.entries(id, Field::Directives).is_empty();
                require(directives_fit, id, "only a function's body has directives")?;
                let shares_scope = parent.is(FUNCTION) || parent == Kind::CatchClause;
                if shares_scope { Ok(()) } else { self.close_scope(marks, Scope::Block) }
            }
            Kind::WithStatement => require(!context.strict, id, "strict mode has no `with`"),
            Kind::ReturnStatement => require(context.can_return, id, "`return` is outside a function"),
            Kind::BreakStatement => self.jump(id, context.can_break),
            Kind::ContinueStatement => self.jump(id, context.can_continue),
            Kind::LabeledStatement => self.labeled(id, site, marks),
            Kind::IfStatement => {
                let has_else = tree.optional(id, Field::Alternate).is_some();
                let captured = has_else && tree.captures_else(tree.child(id, Field::Consequent));
                require(!captured, id, "this `else` would belong to an inner `if`")
            }
            Kind::SwitchStatement => {
                let mut defaults =
                    tree.list(id, Field::Cases).filter(|case| tree.optional(*case, Field::Test).is_none());
                require(defaults.nth(1).is_none(), id, "a `switch` has two `default` cases")?;
                self.close_scope(marks, Scope::Block)
            }
            Kind::TryStatement => {
                let complete = tree.optional(id, Field::Handler).or(tree.optional(id, Field::Finalizer)).is_some();
                require(complete, id, "`try` needs `catch` or `finally`")
            }
            kind if kind.is(FOR) => {
                require(context.can_await || !tree.flag(id, Flag::Await), id, "`await` cannot be used here")?;
                self.close_scope(marks, Scope::Block)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn close_labels(&mut self, marks: Marks) -> Checked {
        let tree = self.tree;
        match self.labels.drain(marks.labels..).find(|it| tree.kind(it.statement) != Kind::LabeledStatement) {
            Some(jump) => Err(EarlyError { node: jump.statement, reason: "no enclosing statement has this label" }),
            None => Ok(()),
        }
    }

    fn jump(&mut self, id: NodeId, has_target: bool) -> Checked {
        let Some(label) = self.tree.optional(id, Field::Label) else {
            return require(has_target, id, "there is nothing here to break or continue");
        };
        self.labels.push(LabelUse { name: self.tree.name(label), statement: id });
        Ok(())
    }

    fn labeled(&mut self, id: NodeId, site: &Site, marks: Marks) -> Checked {
        let tree = self.tree;
        let name = tree.name(tree.child(id, Field::Label));
        // The language allows it, but a sample that holds it could not be read again.
        require(name != "let", id, "the parser cannot read a label named `let`")?;
        let mut body = id;
        while tree.kind(body) == Kind::LabeledStatement {
            body = tree.child(body, Field::Body);
        }
        let parent = tree.kind(site.parent);
        let in_clause = parent.is(LOOP) || matches!(parent, Kind::IfStatement | Kind::WithStatement);
        require(
            !in_clause || tree.kind(body) != Kind::FunctionDeclaration,
            id,
            "this function needs a block around it",
        )?;
        for inner in self.labels.extract_if(marks.labels.., |inner| inner.name == name) {
            let kind = tree.kind(inner.statement);
            require(kind != Kind::LabeledStatement, inner.statement, "this label is already in use")?;
            require(
                kind == Kind::BreakStatement || tree.kind(body).is(LOOP),
                inner.statement,
                "this label is on no loop",
            )?;
        }
        self.labels.push(LabelUse { name, statement: id });
        Ok(())
    }
}

/// A directive keeps its spelling, and so may hold an octal escape.
pub(super) fn directive(tree: &Tree, id: NodeId, site: &Site) -> Checked {
    let mut rest = tree.text(tree.child(id, Field::Value)).as_bytes();
    while let Some(backslash) = rest.iter().position(|byte| *byte == b'\\') {
        let octal = matches!(rest[backslash + 1..], [b'1'..=b'9', ..] | [b'0', b'0'..=b'9', ..]);
        let forbidden = octal && (site.context.strict || tree.has_use_strict(site.parent));
        require(!forbidden, id, "strict mode has no octal escapes")?;
        rest = rest.get(backslash + 2..).unwrap_or_default();
    }
    Ok(())
}
