//! Rules for declarations and functions.

use super::{Checked, Checker, EarlyError, Marks, Site, has_strict_body, require};
use crate::schema::groups::METHOD;
use crate::{Field, Flag, Kind, Name, NodeId};

/// How a name is declared, which decides what else may declare it in the same scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Var,
    /// A parameter that may be repeated.
    Parameter,
    UniqueParameter,
    /// A plain function outside strict mode, which a block may declare twice.
    SloppyFunction,
    Function,
    Lexical,
}

#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub name: Name,
    binding: Binding,
    node: NodeId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Block,
    /// Here function declarations behave as `var` does, and no `var` gets out.
    Function,
}

impl Checker<'_> {
    pub(super) fn declare(&mut self, pattern: NodeId, binding: Binding) {
        let tree = self.tree;
        tree.bound_names(pattern, &mut |node| self.declared.push(Declared { name: tree.name(node), binding, node }));
    }

    /// Looks for clashes among the scope's declarations, and passes on those that reach the scope around it.
    pub(super) fn close_scope(&mut self, marks: Marks, scope: Scope) -> Checked {
        let declared = &mut self.declared[marks.declared..];
        if scope == Scope::Function {
            let functions =
                declared.iter_mut().filter(|it| matches!(it.binding, Binding::SloppyFunction | Binding::Function));
            functions.for_each(|function| function.binding = Binding::Var);
        }
        if declared.iter().any(|it| it.binding > Binding::Parameter) {
            declared.sort_unstable_by_key(|it| (it.name.precomputed_hash(), it.name.as_char_ptr(), it.binding));
            let clash = declared.windows(2).find(|pair| pair[0].name == pair[1].name && clash(&pair[0], &pair[1]));
            if let Some(pair) = clash {
                return Err(EarlyError { node: pair[0].node.max(pair[1].node), reason: "this name is declared twice" });
            }
        }
        let ends_here = |it: &mut Declared| scope == Scope::Function || it.binding != Binding::Var;
        self.declared.extract_if(marks.declared.., ends_here).for_each(drop);
        Ok(())
    }

    /// Ends a function, a static block or the program, which neither variables nor jumps can leave.
    pub(super) fn close_function(&mut self, marks: Marks) -> Checked {
        self.close_labels(marks)?;
        self.close_scope(marks, Scope::Function)
    }

    pub(super) fn function(&mut self, id: NodeId, site: &Site, marks: Marks) -> Checked {
        let tree = self.tree;
        let kind = tree.kind(id);
        let parameters = tree.list(id, Field::Params);
        let simple = parameters.clone().all(|parameter| tree.kind(parameter) == Kind::Identifier);
        let strict_body = has_strict_body(tree, id);
        require(simple || !strict_body, id, "\"use strict\" needs simple parameters")?;
        self.rest_comes_last(id, Field::Params)?;
        if kind.is(METHOD) {
            self.method(id)?;
        }
        let has_keyword = matches!(kind, Kind::FunctionDeclaration | Kind::FunctionExpression);
        let may_repeat = has_keyword && simple && !strict_body && !site.context.strict;
        for parameter in parameters {
            self.declare(parameter, if may_repeat { Binding::Parameter } else { Binding::UniqueParameter });
        }
        self.close_function(marks)?;
        self.declare_own_name(id, site)
    }

    /// Declares a function or a class, if it is a declaration.
    pub(super) fn declare_own_name(&mut self, id: NodeId, site: &Site) -> Checked {
        let tree = self.tree;
        let binding = match tree.kind(id) {
            Kind::ClassDeclaration => Binding::Lexical,
            Kind::FunctionDeclaration if site.context.strict || !self.is_plain(id) => Binding::Function,
            Kind::FunctionDeclaration => Binding::SloppyFunction,
            _ => return Ok(()),
        };
        let parent = tree.kind(site.parent);
        let named = tree.optional(id, Field::Id).is_some();
        require(named || parent == Kind::ExportDefaultDeclaration, id, "this declaration needs a name")?;
        let in_clause = matches!(parent, Kind::IfStatement | Kind::LabeledStatement);
        require(!in_clause || binding == Binding::SloppyFunction, id, "this function needs a block around it")?;
        // A function that is the whole clause of an `if` has a scope to itself.
        if parent != Kind::IfStatement {
            self.declare(id, binding);
        }
        Ok(())
    }

    pub(super) fn is_plain(&self, function: NodeId) -> bool {
        !self.tree.flag(function, Flag::Async) && !self.tree.flag(function, Flag::Generator)
    }

    pub(super) fn catch_clause(&mut self, id: NodeId, marks: Marks) -> Checked {
        if let Some(parameter) = self.tree.optional(id, Field::Param) {
            let simple = self.tree.kind(parameter) == Kind::Identifier;
            self.declare(parameter, if simple { Binding::Parameter } else { Binding::Lexical });
        }
        self.close_scope(marks, Scope::Block)
    }

    pub(super) fn variables(&mut self, id: NodeId, site: &Site) -> Checked {
        let tree = self.tree;
        let keyword = tree.choice(id);
        let (is_var, is_using) = (keyword == "var", keyword.ends_with("using"));
        let parent = tree.kind(site.parent);
        if !is_var {
            let in_list = tree.kind(site.parent).field(site.field).is_some_and(|spec| spec.is_list());
            let in_head = matches!(site.field, Field::Init | Field::Left | Field::Declaration);
            require(in_list || in_head, id, "this declaration needs a block around it")?;
        }
        if is_using {
            let misplaced = matches!(parent, Kind::SwitchCase | Kind::ForInStatement | Kind::ExportNamedDeclaration)
                || parent == Kind::Program && !site.context.module;
            require(!misplaced, id, "`using` cannot stand here")?;
            require(keyword == "using" || site.context.can_await, id, "`await` cannot be used here")?;
        }
        for (index, declarator) in tree.list(id, Field::Declarations).enumerate() {
            let target = tree.child(declarator, Field::Id);
            let simple = tree.kind(target) == Kind::Identifier;
            let initialised = tree.optional(declarator, Field::Init).is_some();
            require(simple || !is_using, declarator, "`using` takes no pattern")?;
            if site.field == Field::Left {
                let legacy = is_var && simple && parent == Kind::ForInStatement && !site.context.strict;
                require(index == 0, declarator, "this loop declares one binding only")?;
                require(!initialised || legacy, declarator, "this loop's binding takes no initialiser")?;
                require(keyword != "using" || tree.name(target) != "of", target, "this name is reserved here")?;
            } else {
                let optional = simple && (is_var || keyword == "let");
                require(initialised || optional, declarator, "this binding needs an initialiser")?;
            }
            let first = self.declared.len();
            self.declare(target, if is_var { Binding::Var } else { Binding::Lexical });
            let binds_let = !is_var && self.declared[first..].iter().any(|it| it.name == "let");
            require(!binds_let, declarator, "only `var` can declare `let`")?;
        }
        Ok(())
    }
}

/// Whether two declarations of one name, in the order of [`Binding`], cannot share a scope.
fn clash(first: &Declared, second: &Declared) -> bool {
    !matches!(
        (first.binding, second.binding),
        (Binding::Var, Binding::Var | Binding::Parameter | Binding::UniqueParameter)
            | (Binding::Parameter, Binding::Parameter)
            | (Binding::SloppyFunction, Binding::SloppyFunction)
    )
}
