//! Whether a tree is a program: the schema and the language's early errors, in one pass.
//!
//! A node's rules run after its children's, so they may rely on a sound subtree. Declarations, jumps
//! and uses of private names wait on stacks until the node that settles them is reached.

mod classes;
mod expressions;
mod modules;
mod names;
mod scopes;
mod statements;

use self::scopes::{Declared, Scope};
use self::statements::LabelUse;
use crate::schema::groups::{CLASS, FUNCTION, IMPORT_OR_EXPORT, PATTERN, STATEMENT};
use crate::schema::{Arity, FieldSpec};
use crate::{Context, Field, Kind, KindSet, MAX_DEPTH, NodeId, Role, Tree};

/// Why a tree is no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct EarlyError {
    pub node: NodeId,
    pub reason: &'static str,
}

type Checked = Result<(), EarlyError>;

/// Accepts a tree if its printed source parses back to it. Whoever adds a regular expression, a
/// template's text or a big integer answers for its spelling.
pub fn check(tree: &Tree) -> Result<(), EarlyError> {
    let mut checker = Checker { tree, declared: Vec::with_capacity(64), labels: Vec::new(), private_uses: Vec::new() };
    let site = Site { parent: Tree::ROOT, field: Field::Body, role: Role::Value, context: Context::default() };
    checker.node(Tree::ROOT, &site, 1)
}

#[inline]
fn require(holds: bool, node: NodeId, reason: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(EarlyError { node, reason }) }
}

/// Where a node stands.
struct Site {
    parent: NodeId,
    field: Field,
    role: Role,
    context: Context,
}

/// How high the stacks were when a node was entered. What lies above comes from its subtree.
#[derive(Clone, Copy)]
struct Marks {
    declared: usize,
    labels: usize,
    private_uses: usize,
}

struct Checker<'a> {
    tree: &'a Tree,
    declared: Vec<Declared>,
    labels: Vec<LabelUse>,
    /// `PrivateName`s that no class has claimed yet.
    private_uses: Vec<NodeId>,
}

impl Checker<'_> {
    fn node(&mut self, id: NodeId, site: &Site, depth: usize) -> Checked {
        let tree = self.tree;
        let kind = tree.kind(id);
        require(depth <= MAX_DEPTH, id, "the tree is too deep")?;
        require(suits_role(kind, site.role), id, "a pattern and an expression cannot take each other's place")?;
        let marks =
            Marks { declared: self.declared.len(), labels: self.labels.len(), private_uses: self.private_uses.len() };
        for (slot, spec) in kind.spec().fields.iter().enumerate() {
            match tree.slot_entries(id, slot) {
                [] => require(is_long_enough(spec, 0), id, "a list is too short")?,
                [None] => require(spec.allows_none(), id, "a required node is missing")?,
                entries => self.field(id, spec, entries, site, depth)?,
            }
        }
        self.rules(id, site, marks)
    }

    #[inline]
    fn field(
        &mut self,
        id: NodeId,
        spec: &FieldSpec,
        entries: &[Option<NodeId>],
        outer: &Site,
        depth: usize,
    ) -> Checked {
        let tree = self.tree;
        require(is_long_enough(spec, entries.len()), id, "a list is too short")?;
        let (field, role) = (spec.field, outer.role.enter(tree, id, spec.field));
        let site = Site { parent: id, field, role, context: context_in(tree, id, field, outer.context) };
        for entry in entries {
            let Some(child) = *entry else {
                require(spec.allows_none(), id, "a required node is missing")?;
                continue;
            };
            let kind = tree.kind(child);
            require(spec.accepts.contains(kind), child, "the field does not accept this kind of node")?;
            if kind == Kind::Identifier {
                names::identifier(tree, child, &site)?;
            } else {
                self.node(child, &site, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Out of line, so that the rules' variables take no room in each level of the recursion.
    #[inline(never)]
    fn rules(&mut self, id: NodeId, site: &Site, marks: Marks) -> Checked {
        match self.tree.kind(id) {
            Kind::Program => self.program(marks),
            Kind::StaticBlock => self.close_function(marks),
            Kind::ClassBody => self.class_body(id, marks),
            Kind::CatchClause => self.catch_clause(id, marks),
            Kind::Directive => statements::directive(self.tree, id, site),
            kind if kind.is(FUNCTION) => self.function(id, site, marks),
            kind if kind.is(CLASS) => self.declare_own_name(id, site),
            kind if kind.is(STATEMENT) => self.statement(id, site, marks),
            kind if kind.is(IMPORT_OR_EXPORT) => self.import_or_export(id, site),
            _ => self.expression(id, site),
        }
    }

    fn program(&mut self, marks: Marks) -> Checked {
        if let Some(&name) = self.private_uses.first() {
            return Err(EarlyError { node: name, reason: "no enclosing class declares this private name" });
        }
        if self.tree.is_module() {
            self.exports()?;
            self.close_scope(marks, Scope::Block)?;
        }
        self.close_function(marks)
    }
}

fn is_long_enough(spec: &FieldSpec, len: usize) -> bool {
    !matches!(spec.arity, Arity::List { min } if len < min)
}

fn suits_role(kind: Kind, role: Role) -> bool {
    const BINDING: KindSet = PATTERN.with(&[Kind::ObjectProperty]);
    const TARGET: KindSet = BINDING.with(&[Kind::MemberExpression, Kind::CallExpression, Kind::VariableDeclaration]);
    match role {
        Role::Binding => kind.is(BINDING),
        Role::Target => kind.is(TARGET),
        Role::Value | Role::Word => !kind.is(PATTERN),
    }
}

/// [`Context::enter`], and what a function's later parts decide for its name and parameters.
#[inline]
fn context_in(tree: &Tree, parent: NodeId, field: Field, outer: Context) -> Context {
    let kind = tree.kind(parent);
    if !(matches!(field, Field::Id | Field::Params) && kind.is(FUNCTION)) {
        return outer.enter(tree, parent, field);
    }
    let mut context = outer.enter(tree, parent, if kind == Kind::FunctionExpression { Field::Params } else { field });
    context.strict |= has_strict_body(tree, parent);
    context
}

fn has_strict_body(tree: &Tree, function: NodeId) -> bool {
    let body = tree.optional(function, Field::Body);
    body.is_some_and(|body| tree.kind(body) == Kind::BlockStatement && tree.has_use_strict(body))
}
